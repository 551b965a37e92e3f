"""Build a question from widgets, pay for it, and show the stored answer."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from privcore.api.types import STATISTICS, Charge, Dataset, Filter
from privcore.api.workspace_session import Quote, WorkspaceSession
from privcore.formatting import plain
from privcore.language import constant, said, tr
from privcore.present import privacy_charts as charts
from privcore.present import privacy_text as words
from privcore.present.text import markdown, value
from privcore.ui import widgets
from privcore.ui.dp import paying

_STATISTICS = {
    "count": constant("count"),
    "sum": constant("sum"),
    "mean": constant("mean"),
    "median": constant("median"),
    "quantile": constant("quantile"),
    "histogram": constant("histogram"),
}


def ask(workspace: WorkspaceSession, dataset: Dataset) -> None:
    quote = _build(workspace, dataset)
    error = quote.half_width
    expected = (
        ""
        if error is None
        else tr("Expect to be within ±{error}, 95% of the time.", error=words.rough(error))
    )
    verbs = tr("Ask"), tr("Ask again, and pay for fresh noise")
    if charge := paying.offer(workspace, quote, verbs, expected):
        with st.container(border=True):
            paying.provenance(charge, quote)
            _show_answer(charge)
            download(charge, "answer")


def download(charge: Charge, key: str) -> None:
    table = words.translated_columns(
        words.history_table([charge]).drop(columns=["Query", "Total ε"])
    )
    widgets.download(
        tr("Download the answer"), partial(words.as_csv, table), f"answer-{charge.id}.csv", key
    )


def _build(workspace: WorkspaceSession, dataset: Dataset) -> Quote:
    schema = dataset.schema

    def kept(name: str) -> dict[str, Any]:
        return paying.kept(dataset, f"question:{name}")

    possible = [
        s
        for s in STATISTICS
        if s == "count" or (schema.declared if s == "histogram" else schema.bounds)
    ]
    column, quantile = None, 0.5
    with st.container(horizontal=True):
        statistic = st.selectbox(
            tr("Statistic"),
            possible,
            format_func=widgets.labels(possible, _STATISTICS.__getitem__),
            placeholder=tr("Choose an option"),
            **kept("statistic"),
        )
        if statistic != "count":
            columns = schema.declared if statistic == "histogram" else tuple(schema.bounds)
            column = st.selectbox(
                tr("Of"),
                columns,
                placeholder=tr("Choose an option"),
                **kept(f"column:{statistic == 'histogram'}"),
            )
        if statistic == "quantile":
            quantile = st.number_input(tr("Percentile"), 1, 99, 90, **kept("quantile")) / 100
        group_by = st.selectbox(
            tr("For each"), schema.declared, None, placeholder=tr("No grouping"), **kept("group")
        )
        epsilon = paying.epsilon(dataset, "question", 0.1)
    names = st.multiselect(
        tr("Only rows where"), schema.declared, placeholder=tr("All rows"), **kept("filters")
    )
    filters = tuple(f for name in names for f in _filters(dataset, name, kept(f"filter:{name}")))
    return workspace.quote(
        dataset,
        statistic,
        column,
        epsilon=epsilon,
        where=filters,
        group_by=group_by,
        quantile=quantile,
    )


def _filters(dataset: Dataset, name: str, kept: dict[str, Any]) -> Iterator[Filter]:
    """Choices come from the declarations, never from the rows."""
    if name in dataset.schema.categories:
        choices = dataset.schema.categories[name]
        if chosen := st.multiselect(
            markdown(tr("{column} is", column=name)),
            choices,
            format_func=value,
            placeholder=tr("Anything"),
            **kept,
        ):
            yield Filter(name, "=", tuple(chosen))
        return
    bounds = dataset.schema.bounds[name]
    points = [plain(point) for point in bounds.points]
    low, high = st.select_slider(
        markdown(tr("{column} is between", column=name)), points, (points[0], points[-1]), **kept
    )
    if low != points[0]:
        yield Filter(name, ">=", (low,))
    if high != points[-1]:
        yield Filter(name, "<=", (high,))


def _show_answer(charge: Charge) -> None:
    answer = charge.answer
    first = answer.estimates[0]
    title = tr("Noisy {question}", question=markdown(str(charge.question)))
    if first.labels:
        st.markdown(f"**{title}**")
        widgets.chart(charts.estimates(answer), "answer")
        rows = [(str(words.label(e)), e.value, str(words.interval(e))) for e in answer.estimates]
        st.dataframe(
            pd.DataFrame(rows, columns=[tr("Group"), tr("Answer"), tr("95% interval")]),
            hide_index=True,
        )
    else:
        st.metric(title, words.number(first.value))
        if first.interval:
            st.markdown(
                tr(
                    "The truth is within **{interval}**, 95% of the time.",
                    interval=words.interval(first),
                )
            )
    if answer.note:
        st.caption(said(answer.note))
    elif any(e.value < 0 for e in answer.estimates) and charge.question.statistic in (
        "count",
        "histogram",
    ):
        st.caption(tr("Noise can push a small count below zero. Rounding it up would bias totals."))
