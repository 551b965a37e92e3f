"""Ask how the data will be shared, which sets k, and show the grade."""

from functools import partial
from typing import Any

import streamlit as st

from privcore.api.table_session import TableSession
from privcore.api.types import FACTORS, WAYS
from privcore.language import said, tr
from privcore.present import grade_text
from privcore.present.glossary import GLOSSARY
from privcore.present.text import markdown
from privcore.ui import widgets


def ask_way(session: TableSession) -> None:
    st.segmented_control(
        tr("How will it be shared?"),
        WAYS,
        format_func=lambda way: said(grade_text.WAY_NAMES[way]),
        help=said(GLOSSARY["Sharing"]),
        **_bound(session, "way"),
    )


def ask_about_recipient(session: TableSession) -> None:
    if not session.sharing or session.sharing.way == "public":
        return
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        for name, choices in FACTORS.items():
            st.selectbox(
                said(grade_text.FACTOR_NAMES[name]),
                choices,
                None,
                format_func=lambda choice: said(grade_text.CHOICE_NAMES[choice]),
                placeholder=tr("Not known, so {worst}", worst=grade_text.CHOICE_NAMES[choices[-1]]),
                **_bound(session, name),
            )


def offer_least_k(session: TableSession) -> None:
    least = session.k_for_sharing
    if session.protection.k < least:
        st.button(
            tr("Go back to k = {k}, which this way of sharing sets", k=least),
            icon=":material/undo:",
            on_click=partial(session.protect, k=least),
        )


def _bound(session: TableSession, name: str) -> dict[str, Any]:
    stated = getattr(session.sharing, name, None)
    return widgets.bound(session.key(f"sharing:{name}"), stated, partial(_share, session, name))


def _share(session: TableSession, name: str, choice: str | None) -> None:
    session.share(**{name: choice})


def show_grade(session: TableSession) -> None:
    if grade := session.grade:
        st.markdown(
            f":material/workspace_premium: {markdown(grade_text.summary(grade))}",
            help=said(grade_text.NO_CERTIFICATE),
        )
