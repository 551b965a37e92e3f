"""Plotly charts of risk and of what protection costs."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.release.associations import Association
from privcore.anonymity.release.utility import SuppressedGroup
from privcore.anonymity.risk.attacks import Step
from privcore.formatting import listed
from privcore.language import tr
from privcore.present import text
from privcore.present.class_sizes import size_buckets, size_names
from privcore.present.style import CAUTION, NEUTRAL, PROTECTED, RISK, TONES, figure


def class_sizes(generalized: GeneralizedTable) -> go.Figure:
    buckets = size_buckets(generalized)
    hover = tr("{rows} rows in classes of {size}", rows="%{y:,}", size="%{x}")
    traces = [
        go.Bar(
            x=[label for label, _ in bars],
            y=[rows for _, rows in bars],
            name=name,
            marker_color=TONES[tone],
            texttemplate="%{y:,}",
            textposition="outside",
            cliponaxis=False,
            hovertemplate=f"{hover}<extra></extra>",
        )
        for tone, name in size_names(generalized.protection.k).items()
        if (bars := [(label, rows) for label, rows, own in buckets if own == tone])
    ]
    return figure(*traces, x=tr("Class size"), y=tr("Rows"), xaxis_type="category", barmode="stack")


def _ranking(labels: Sequence[str], *traces: go.Bar, x: str, **layout: Any) -> go.Figure:
    """Bars from top to bottom. Positions are numbers, so equal labels stay apart."""
    axis = {"tickvals": list(range(len(labels))), "ticktext": list(labels), "autorange": "reversed"}
    height = max(280, 90 + 26 * len(labels))
    return figure(*traces, x=x, height=height, yaxis=axis, barmode="stack", **layout)


def drivers(steps: Sequence[Step], rows: int, target_k: int) -> go.Figure:
    labels = [("+ " if n else "") + text.plotly(step.column, 24) for n, step in enumerate(steps)]
    unique = [step.unique_rows for step in steps]
    small = [max(step.rows_at_risk - step.unique_rows, 0) for step in steps]
    traces = [
        go.Bar(
            x=counts,
            name=name,
            marker_color=colour,
            orientation="h",
            text=[f"{n:,}" if n else "" for n in counts],
            textangle=0,
            hoverinfo="x+name",
        )
        for counts, name, colour in (
            (unique, tr("Unique"), RISK),
            (small, tr("Others under k = {k}", k=target_k), CAUTION),
        )
    ]
    return _ranking(labels, *traces, x=tr("Rows"), xaxis_range=[0, rows])


def frontier(options: Sequence[GeneralizedTable], current: GeneralizedTable) -> go.Figure:
    hover = tr(
        "k = {k}: keeps {share}, leaves out {rows} rows",
        k="%{x}",
        share="%{y:.1%}",
        rows="%{customdata[1]:,}",
    )
    best = go.Scatter(
        x=[option.protection.k for option in options],
        y=[1 - option.loss for option in options],
        customdata=[[n, option.suppressed_rows] for n, option in enumerate(options)],
        name=tr("Best release for each k (click one)"),
        mode="lines+markers",
        marker={"size": 13, "color": PROTECTED},
        unselected={"marker": {"opacity": 1}},
        hovertemplate=f"{hover}<extra></extra>",
    )
    reached = current.protection.k if current.meets_target else max(current.audit.k, 1)
    chosen = go.Scatter(
        x=[reached],
        y=[1 - current.loss],
        name=tr("Your choice"),
        mode="markers",
        marker={
            "size": 24,
            "symbol": "diamond-open",
            "line": {"width": 3},
            "color": PROTECTED if current.meets_target else RISK,
        },
        unselected={"marker": {"opacity": 1}},
        hoverinfo="skip",
    )
    ticks = sorted({1, reached, *(option.protection.k for option in options)})
    return figure(
        best,
        chosen,
        x=tr("k: everyone hides among at least this many"),
        y=tr("Information kept"),
        height=320,
        xaxis={"type": "log", "tickvals": ticks},
        yaxis={"tickformat": ".0%", "range": [0, 1.08]},
        hovermode="closest",
    )


def distribution(bars: Sequence[tuple[str, int]], *, released: bool) -> go.Figure:
    labels = [text.plotly(text.value(label), 20) for label, _ in bars]
    hover = tr("{label}: {rows} rows", label="%{customdata}", rows="%{y:,}")
    bar = go.Bar(
        y=[rows for _, rows in bars],
        customdata=labels,
        marker_color=PROTECTED if released else NEUTRAL,
        hovertemplate=f"{hover}<extra></extra>",
    )
    step = len(bars) // 16 + 1
    axis = {"tickvals": list(range(0, len(bars), step)), "ticktext": labels[::step]}
    return figure(bar, x=tr("After") if released else tr("Before"), y=tr("Rows"), xaxis=axis)


def associations(changed: Sequence[Association]) -> go.Figure:
    labels = [listed([text.plotly(name, 24) for name in own.columns]) for own in changed]
    bars = [
        go.Bar(
            x=strengths,
            name=name,
            marker_color=colour,
            orientation="h",
            texttemplate="%{x:.2f}",
            hoverinfo="skip",
        )
        for name, colour, strengths in (
            (tr("Before"), NEUTRAL, [own.before for own in changed]),
            (tr("After"), PROTECTED, [own.after for own in changed]),
        )
    ]
    chart = _ranking(labels, *bars, x=tr("Strength of the link"), xaxis_range=[0, 1])
    chart.update_layout(barmode="group", height=110 + 44 * len(labels))
    return chart


def hardest_hit(groups: Sequence[SuppressedGroup]) -> go.Figure:
    labels = [
        text.plotly(tr("{name}: {value}", name=group.column, value=text.value(group.label)))
        for group in groups
    ]
    bar = go.Bar(
        x=[group.share for group in groups],
        text=[
            tr("{left_out:,} of {rows:,}", left_out=group.suppressed, rows=group.rows)
            for group in groups
        ],
        orientation="h",
        marker_color=CAUTION,
        hoverinfo="skip",
    )
    return _ranking(labels, bar, x=tr("Share of the group's rows left out"), xaxis_tickformat=".0%")
