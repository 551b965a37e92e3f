"""Replace identifiers by keyed codes, and hand over the key."""

from functools import partial

import streamlit as st

from privcore.api.table_session import TableSession
from privcore.language import said, tr
from privcore.present.glossary import GLOSSARY
from privcore.ui import widgets


def choose(session: TableSession) -> None:
    roles = session.prepared.roles
    if not roles.identifiers:
        return
    st.multiselect(
        tr("Replace by codes, so that releases can be joined"),
        roles.identifiers,
        placeholder=tr("Nothing: drop every identifier"),
        help=said(GLOSSARY["Pseudonym"]),
        width=420,
        **widgets.bound(
            session.key("pseudonyms"), list(roles.pseudonyms), partial(_pseudonymize, session)
        ),
    )
    if roles.pseudonyms:
        with st.container(border=True):
            _key(session)


def _pseudonymize(session: TableSession, names: list[str]) -> None:
    with widgets.problems_shown():
        session.pseudonymize(names)


def _key(session: TableSession) -> None:
    made, earlier = st.columns(2, gap="large")
    with earlier:
        key = session.key("earlier key")
        st.file_uploader(
            tr("To match an earlier release, upload its key"),
            key=key,
            on_change=partial(_use_key, session, key),
        )
    with made:
        if session.key_is_new:
            st.warning(
                tr(
                    "**A new key was made, and privcore does not keep it.** Download it now: "
                    "later releases need it for the same codes. Store it apart from the release, "
                    "and never send it along, since it tells whose code is whose."
                ),
                icon=":material/key:",
            )
            st.download_button(
                tr("Download the key"),
                session.key_file,
                "privcore-SECRET.key",
                "text/plain",
                key="key",
                on_click="ignore",
                icon=":material/key:",
            )
        else:
            in_use = tr("Your key is in use, so the codes match its other releases.")
            st.markdown(f":material/key: {in_use}")


def _use_key(session: TableSession, key: str) -> None:
    if file := st.session_state[key]:
        with widgets.problems_shown():
            session.use_key(file.getvalue())
