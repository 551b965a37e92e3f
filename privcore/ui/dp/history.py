"""A ledger's charges, and a download of each stored result."""

from functools import partial

import streamlit as st

from privcore.api.types import Charge, Dataset
from privcore.api.workspace_session import WorkspaceSession
from privcore.language import tr
from privcore.present import privacy_text as words
from privcore.present.text import shorten
from privcore.ui import widgets
from privcore.ui.dp import bulletins, questions, synthetic

_DOWNLOADS = {"bulletin": bulletins.download, "synthesis": synthetic.download}


def show(workspace: WorkspaceSession, dataset: Dataset) -> None:
    if not (charges := workspace.charges(dataset.name)):
        return
    st.header(tr("History"), anchor=False)
    table = words.history_table(charges)
    widths = {"Query": 55, "Question": 260, "ε": 55, "Total ε": 65, "Group": 170}
    headings = dict(zip(table.columns, words.translated_columns(table).columns, strict=True))
    config = {
        name: st.column_config.Column(heading, width=widths.get(name))
        for name, heading in headings.items()
    }
    newest = table.sort_values("Query", key=lambda numbers: -numbers.astype(int), kind="stable")
    st.dataframe(newest, hide_index=True, column_config=config)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        widgets.download(
            tr("Download the history"),
            partial(words.as_csv, words.translated_columns(table)),
            "history.csv",
            "history",
        )
        if workspace.gate.may("ask"):
            _stored_result(workspace, dataset, charges)


def _stored_result(workspace: WorkspaceSession, dataset: Dataset, charges: list[Charge]) -> None:
    results = {
        n: charge
        for n, charge in enumerate(charges, 1)
        if charge.answer.estimates or charge.question.kind in _DOWNLOADS
    }
    chosen = st.selectbox(
        tr("Or one stored result"),
        list(results)[::-1],
        None,
        format_func=widgets.labels(
            results, lambda n: f"{n}. {shorten(str(results[n].question), 60)}"
        ),
        placeholder=tr("Choose one"),
        width=380,
        key=f"stored result:{dataset.id}",
    )
    if not (charge := results.get(chosen or 0)):
        return
    if download := _DOWNLOADS.get(charge.question.kind):
        download(workspace, dataset, charge, "stored result")
    else:
        questions.download(charge, "stored result")
