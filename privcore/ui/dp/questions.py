"""Build a question from widgets, pay for it, and show the stored answer."""

import secrets
from collections.abc import Iterator
from typing import Any

import pandas as pd
import streamlit as st

from privcore.api.types import STATISTICS, Charge, Dataset, Filter
from privcore.api.workspace_session import Quote, WorkspaceSession
from privcore.errors import PrivcoreError
from privcore.formatting import plain
from privcore.present import privacy_charts as charts
from privcore.present import privacy_text as words
from privcore.present.glossary import GLOSSARY
from privcore.present.text import markdown, value
from privcore.ui import widgets


def ask(workspace: WorkspaceSession, dataset: Dataset) -> None:
    quote = _build(workspace, dataset)
    question, earlier, error, left = (
        quote.question,
        quote.earlier,
        quote.half_width,
        dataset.available,
    )
    expected = (
        "" if error is None else f" Expect to be within ±{words.rough(error)}, 95% of the time."
    )
    if question.epsilon > left:
        st.markdown(f"This costs **ε = {question.epsilon}**, more than the {left} that remains.")
    else:
        st.markdown(
            f"This costs **ε = {question.epsilon}** and leaves "
            f"**{left - question.epsilon}**.{expected}"
        )
    label = "Ask again, and pay for fresh noise" if earlier else "Ask"
    if st.button(label, key="ask", type="secondary" if earlier else "primary"):
        # A rerun that interrupts this one replays the same id, and is not charged twice.
        try:
            workspace.pay(quote, st.session_state.setdefault("request", secrets.token_hex(16)))
        except PrivcoreError as refusal:
            widgets.problem(refusal)
            return
        del st.session_state["request"]
        st.rerun()
    history = [c for c in workspace.charges(dataset.name) if c.question.statistic in STATISTICS]
    if earlier:
        show_answer(earlier, "This question has a stored answer, which is free to read again.")
    elif history:
        show_answer(history[-1], "The latest answer, to an earlier question.")


def _build(workspace: WorkspaceSession, dataset: Dataset) -> Quote:
    schema = dataset.schema

    def kept(name: str) -> dict[str, Any]:
        return {"key": f"question:{name}:{dataset.id}", "persist_state": "session"}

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
        epsilon = st.number_input(
            "ε to spend",
            0.000001,
            value=0.1,
            step=0.1,
            format="%g",
            help=GLOSSARY["ε"],
            **kept("epsilon"),
        )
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


def show_answer(charge: Charge, remark: str) -> None:
    answer = charge.answer
    with st.container(border=True):
        st.caption(f"{remark} It cost ε = {charge.epsilon}.")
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
