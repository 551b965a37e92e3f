"""Group a column's values by hand, or load and save a hierarchy in ARX's format."""

from functools import partial

import streamlit as st

from privcore.api import grouping
from privcore.api.table_session import TableSession
from privcore.api.types import Kind
from privcore.language import constant, said, tr
from privcore.ui import widgets

_KINDS = {
    None: constant("Detected"),
    Kind.NUMBER: constant("Number bands"),
    Kind.CODE: constant("Code prefixes"),
    Kind.CATEGORY: constant("Merged categories"),
}


def edit(session: TableSession) -> None:
    name = st.selectbox(
        tr("Column"),
        session.prepared.roles.quasi,
        key=session.key("regroup"),
        width=320,
        placeholder=tr("Choose an option"),
    )
    if session.prepared.suggestions[name].is_address:
        st.caption(
            tr(
                "An address follows the list of places, so that no recipe has to hold one. "
                "For areas of your own, add a column for them to the table."
            )
        )
        return
    by_hand, from_file = st.columns([2, 1], gap="large")
    with by_hand:
        _group_by_hand(session, name)
    with from_file:
        _files(session, name)


def _group_by_hand(session: TableSession, name: str) -> None:
    st.caption(
        tr(
            "Double-click a label to change it. Values with the same label are one group, "
            "and a group moves as a whole."
        )
    )
    groups = grouping.groups(session, name)
    titles = {"Value": tr("Value"), "Rows": tr("Rows")} | {
        header: tr("Level {number}", number=n) for n, header in enumerate(groups.columns[2:], 1)
    }
    edited = st.data_editor(
        groups,
        column_config={header: st.column_config.Column(title) for header, title in titles.items()},
        key=session.key(f"groups:{name}:{id(session.prepared.hierarchy(name))}"),
        hide_index=True,
        disabled=["Value", "Rows"],
    )
    if st.button(tr("Use these groups")):
        grouping.use_groups(session, name, edited)
        st.rerun()


def _files(session: TableSession, name: str) -> None:
    file = st.file_uploader(
        tr("Or load a hierarchy in ARX's format"),
        help=tr("No header, and one row for each value: `value;level 1;…;*`"),
        key=session.key(f"hierarchy:{name}"),
    )
    if file and st.button(tr("Use this file")):
        with widgets.problems_shown():
            grouping.use_file(session, name, file.getvalue())
            st.rerun()
    st.download_button(
        tr("Save the current hierarchy"),
        partial(grouping.as_file, session, name),
        f"{name}.csv",
        "text/csv",
        on_click="ignore",
    )
    st.caption(tr("Or build the levels again as"))
    with st.container(horizontal=True):
        for kind, label in _KINDS.items():
            if st.button(said(label)):
                grouping.use_default(session, name, kind)
                st.rerun()
