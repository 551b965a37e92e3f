"""Build a question from widgets, pay for it, and show the stored answer."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from privcore.api.types import STATISTICS, Charge, Dataset, Filter
from privcore.api.workspace_session import Quote, WorkspaceSession
from privcore.formatting import plain
from privcore.present import privacy_charts as charts
from privcore.present import privacy_text as words
from privcore.present.text import markdown, value
from privcore.ui import widgets
from privcore.ui.dp import paying


def ask(workspace: WorkspaceSession, dataset: Dataset) -> None:
    quote = _build(workspace, dataset)
    error = quote.half_width
    expected = (
        "" if error is None else f"Expect to be within ±{words.rough(error)}, 95% of the time."
    )
    if charge := paying.offer(workspace, quote, "Ask", expected):
        with st.container(border=True):
            paying.provenance(charge, quote)
            _show_answer(charge)
            download(charge, "answer")


def download(charge: Charge, key: str) -> None:
    table = words.history_table([charge]).drop(columns=["Query", "Total ε"])
    widgets.download(
        "Download the answer", partial(words.as_csv, table), f"answer-{charge.id}.csv", key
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
        statistic = st.selectbox("Statistic", possible, **kept("statistic"))
        if statistic != "count":
            columns = schema.declared if statistic == "histogram" else tuple(schema.bounds)
            column = st.selectbox("Of", columns, **kept(f"column:{statistic == 'histogram'}"))
        if statistic == "quantile":
            quantile = st.number_input("Percentile", 1, 99, 90, **kept("quantile")) / 100
        group_by = st.selectbox(
            "For each", schema.declared, None, placeholder="No grouping", **kept("group")
        )
        epsilon = paying.epsilon(dataset, "question", 0.1)
    names = st.multiselect(
        "Only rows where", schema.declared, placeholder="All rows", **kept("filters")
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
            markdown(f"{name} is"), choices, format_func=value, placeholder="Anything", **kept
        ):
            yield Filter(name, "=", tuple(chosen))
        return
    bounds = dataset.schema.bounds[name]
    points = [plain(point) for point in bounds.points]
    low, high = st.select_slider(
        markdown(f"{name} is between"), points, (points[0], points[-1]), **kept
    )
    if low != points[0]:
        yield Filter(name, ">=", (low,))
    if high != points[-1]:
        yield Filter(name, "<=", (high,))


def _show_answer(charge: Charge) -> None:
    answer = charge.answer
    first = answer.estimates[0]
    if first.labels:
        st.markdown(f"**Noisy {markdown(str(charge.question))}**")
        widgets.chart(charts.estimates(answer), "answer")
        rows = [(words.label(e), e.value, words.interval(e)) for e in answer.estimates]
        st.dataframe(
            pd.DataFrame(rows, columns=["Group", "Answer", "95% interval"]), hide_index=True
        )
    else:
        st.metric(f"Noisy {markdown(str(charge.question))}", words.number(first.value))
        if first.interval:
            st.markdown(f"The truth is within **{words.interval(first)}**, 95% of the time.")
    if answer.note:
        st.caption(answer.note)
    elif any(e.value < 0 for e in answer.estimates) and charge.question.statistic in (
        "count",
        "histogram",
    ):
        st.caption("Noise can push a small count below zero. Rounding it up would bias totals.")
