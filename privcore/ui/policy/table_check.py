"""Hold the current table, or its release, against the policy on show."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from privcore.api.compliance import TableCheck, check_session, session_terms
from privcore.api.policy_review import PolicyReview
from privcore.api.table_session import TableSession
from privcore.api.types import Label
from privcore.language import tr
from privcore.present.policy_text import data_name, entity_name
from privcore.ui import widgets
from privcore.ui.overview import source
from privcore.ui.policy.source import current_batch

_RECIPIENTS = (
    "advertiser",
    "research partner",
    "public",
    "service provider",
    "government",
    "affiliate",
)


@dataclass(frozen=True)
class _Choices:
    """They hold for whichever policy is on show."""

    session: TableSession
    recipient: str = _RECIPIENTS[0]
    release: bool = False
    corrections: Mapping[str, str | None] = field(default_factory=dict)
    chose_report: bool | None = None

    @property
    def in_report(self) -> bool:
        """A sample policy says nothing about a real table, nor does a recipient nobody chose."""
        fitting = bool(self.session.sample) or not current_batch().current.sample
        return fitting and bool(self.chose_report)

    def run(self, review: PolicyReview, *, release: bool) -> TableCheck:
        return check_session(
            self.session, review, self.recipient, self.corrections, release=release
        )


def _change(name: str, value: object) -> None:
    check = replace(st.session_state["check"], **{name: value})
    if name == "recipient" and check.chose_report is None:
        check = replace(check, chose_report=True)
    st.session_state["check"] = check


def check_table(session: TableSession, review: PolicyReview) -> None:
    check: _Choices = st.session_state.setdefault("check", _Choices(session))
    if check.session is not session:
        check = st.session_state["check"] = _Choices(session, check.recipient)
    source.current_table(session)

    def bound(name: str) -> dict[str, Any]:
        return widgets.bound(f"check:{name}", getattr(check, name), partial(_change, name))

    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        st.selectbox(
            tr("Who would get it (choose or type)"),
            list(dict.fromkeys((*_RECIPIENTS, check.recipient))),
            format_func=entity_name,
            placeholder=tr("Choose or add an option"),
            accept_new_options=True,
            width=280,
            **bound("recipient"),
        )
        st.segmented_control(
            tr("What they would get"),
            (False, True),
            format_func=(tr("The table as it is"), tr("The release")).__getitem__,
            required=True,
            **bound("release"),
        )
        st.toggle(
            tr("Add to the release report"),
            disabled=not replace(check, chose_report=True).in_report,
            help=tr("A sample policy is not filed with a table of your own."),
            **widgets.bound("check:report", check.in_report, partial(_change, "chose_report")),
        )
    with st.spinner(tr("Checking each column…")):
        result = check.run(review, release=check.release)
    widgets.verdict(result.verdict, large=False)
    shown = result.to_frame()
    st.dataframe(shown, hide_index=True, height="content" if len(shown) < 20 else 600)
    with st.expander(tr("Correct what a column holds")):
        _edit_terms(check, review)


def _edit_terms(check: _Choices, review: PolicyReview) -> None:
    terms, key = (
        {**session_terms(check.session, review), **check.corrections},
        check.session.key(f"terms:{id(review)}"),
    )
    choices = {
        *review.terms(Label.DATA),
        *(s.data for s in review.analysis.statements),
        *filter(None, terms.values()),
    }

    def store() -> None:
        edits = st.session_state[key]["edited_rows"].items()
        _change(
            "corrections",
            {
                **check.corrections,
                **{list(terms)[int(row)]: edit.get("Holds") for row, edit in edits},
            },
        )

    st.data_editor(
        pd.DataFrame(terms.items(), columns=["Column", "Holds"]),
        key=key,
        on_change=store,
        hide_index=True,
        disabled=["Column"],
        column_config={
            "Column": st.column_config.Column(tr("Column")),
            "Holds": st.column_config.SelectboxColumn(
                tr("Holds"), options=sorted(choices), format_func=lambda term: data_name(str(term))
            ),
        },
    )


def for_release(session: TableSession) -> TableCheck | None:
    """The release held against the policy now on show, if the visitor has made that check."""
    check: _Choices | None = st.session_state.get("check")
    if not (check and check.session is session and check.in_report):
        return None
    review = current_batch().current.review
    return check.run(review, release=True) if review and review.analysis.statements else None
