"""Choose cross-tables, pay once, and download them as a workbook."""

import streamlit as st

from privcore.api.types import MOST_COLUMNS, MOST_TABLES, Charge, Dataset
from privcore.api.workspace_session import WorkspaceSession
from privcore.language import tr
from privcore.present.text import markdown
from privcore.ui import widgets
from privcore.ui.dp import paying


def make(workspace: WorkspaceSession, dataset: Dataset) -> None:
    st.markdown(tr("A set of tables to publish, with whole counts that add up, for one charge."))
    if not (tables := _tables(dataset)):
        st.caption(tr("Choose the columns of a table. Only declared columns can be counted."))
        return
    epsilon = paying.epsilon(dataset, "bulletin", 0.5)
    quote, expected = workspace.quote_bulletin(dataset, tables, epsilon)
    verbs = tr("Make the bulletin"), tr("Make the bulletin again, and pay for fresh noise")
    if charge := paying.offer(workspace, quote, verbs, expected):
        with st.container(border=True):
            paying.provenance(charge, quote)
            show(workspace, dataset, charge)


def _tables(dataset: Dataset) -> list[list[str]]:
    """An empty box always follows the last one that is filled."""
    declared, tables = dataset.schema.declared, []
    for n in range(MOST_TABLES):
        columns = st.multiselect(
            tr("Table {number}: count by", number=n + 1),
            declared,
            None if n else declared[:2],
            max_selections=MOST_COLUMNS,
            placeholder=tr("Choose columns for another table"),
            **paying.kept(dataset, f"table:{n}"),
        )
        tables += [columns] * bool(columns)
        later = (paying.kept(dataset, f"table:{m}")["key"] for m in range(n + 1, MOST_TABLES))
        if not columns and not any(map(st.session_state.get, later)):
            break
    return tables


def show(workspace: WorkspaceSession, dataset: Dataset, charge: Charge) -> None:
    bulletin = workspace.bulletin(dataset.name, from_id=charge.id)
    st.markdown(markdown(bulletin.summary))
    download(workspace, dataset, charge, "bulletin")
    titles = [f"{n}. {' × '.join(own)}" for n, own in enumerate(charge.question.tables, 1)]
    title = (
        st.selectbox(
            tr("Look at"),
            titles,
            key=f"shown table:{charge.id}",
            placeholder=tr("Choose an option"),
        )
        if titles[1:]
        else titles[0]
    )
    st.dataframe(bulletin.to_frame(titles.index(title)), hide_index=True)


def download(workspace: WorkspaceSession, dataset: Dataset, charge: Charge, key: str) -> None:
    bulletin = workspace.bulletin(dataset.name, from_id=charge.id)
    widgets.download(tr("Download the bulletin"), bulletin.to_bytes, bulletin.file_name, key)
