"""Group a column's values by hand, or load and save a hierarchy in ARX's format."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from privcore.anonymity.hierarchies.default_hierarchies import build_hierarchy, grouped_hierarchy
from privcore.anonymity.hierarchies.hierarchy_files import load_hierarchy, save_hierarchy
from privcore.anonymity.hierarchies.levels import Grouping
from privcore.tables.words.lexicon import Kind
from privcore.ui import widgets
from privcore.ui.table_session import TableSession

_MOST_VALUES = 1000
_KINDS = {
    None: "Detected",
    Kind.NUMBER: "Number bands",
    Kind.CODE: "Code prefixes",
    Kind.CATEGORY: "Merged categories",
}


def edit(session: TableSession) -> None:
    name = st.selectbox(
        "Column", session.prepared.roles.quasi, key=session.key("regroup"), width=320
    )
    by_hand, from_file = st.columns(2, gap="large")
    with by_hand:
        _group_by_hand(session, name)
    with from_file:
        _files(session, name)


def _group_by_hand(session: TableSession, name: str) -> None:
    hierarchy = session.prepared.hierarchy(name)
    column, first = hierarchy.column, hierarchy.levels[1]
    st.caption("Type the same group beside the values that belong together.")
    order = np.argsort(-column.counts, kind="stable")[:_MOST_VALUES].tolist()
    values = [column.values[n] for n in order]
    labels = first.labels if isinstance(first, Grouping) else {}
    groups = ["" if labels.get(value, value) == value else labels[value] for value in values]
    edited = st.data_editor(
        pd.DataFrame({"Value": values, "Rows": column.counts[order], "Group": groups}),
        key=session.key(f"groups:{name}:{id(hierarchy)}"),
        hide_index=True,
        disabled=["Value", "Rows"],
    )
    if st.button("Use these groups"):
        typed = dict(zip(values, edited["Group"].fillna(""), strict=True))
        session.set_hierarchy(grouped_hierarchy(column, {**labels, **typed}))
        st.rerun()


def _files(session: TableSession, name: str) -> None:
    hierarchy = session.prepared.hierarchy(name)
    file = st.file_uploader(
        "Or load a hierarchy in ARX's format",
        help="No header, and one row for each value: `value;level 1;…;*`",
        key=session.key(f"hierarchy:{name}"),
    )
    if file and st.button("Use this file"):
        with widgets.problems_shown():
            session.set_hierarchy(load_hierarchy(hierarchy.column, file.getvalue()))
            st.rerun()
    st.download_button(
        "Save the current hierarchy",
        partial(save_hierarchy, hierarchy),
        f"{name}.csv",
        "text/csv",
        on_click="ignore",
    )
    st.caption("Or build the levels again as")
    with st.container(horizontal=True):
        for kind, label in _KINDS.items():
            if st.button(label):
                session.set_hierarchy(build_hierarchy(hierarchy.column, kind))
                st.rerun()
