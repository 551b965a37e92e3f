"""Plotly charts of noise, accumulation, answers and budgets."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import plotly.graph_objects as go

from privcore.dp.budget import Budget
from privcore.dp.composition import COMPOSITIONS
from privcore.dp.products.bulletin import UNDECLARED
from privcore.dp.question import Answer
from privcore.dp.theory import Mechanism, Noise
from privcore.language import said, tr
from privcore.present import privacy_text, text
from privcore.present.style import CAUTION, NEUTRAL, PROTECTED, RISK, figure
from privcore.tables.table import Floats
from privcore.workspace.ledger import Charge

_BAND = "rgba(47, 127, 209, 0.18)"
_DASHES = ("solid", "dash", "dot", "dashdot")
_EPSILON_AXIS = {"type": "log", "tickvals": [0.01, 0.03, 0.1, 0.3, 1, 3, 10]}


def error_curve(chosen: Mechanism, epsilon: float, sensitivity: int) -> go.Figure:
    epsilons = np.geomspace(0.01, 10, 40).tolist()
    floor = sensitivity / 100  # A log axis has no zero.
    widths = [max(Noise.at(chosen, e, sensitivity).half_width, floor) for e in epsilons]
    band = go.Scatter(
        x=epsilons,
        y=widths,
        name=tr("95% of errors"),
        fill="tozeroy",
        fillcolor=_BAND,
        mode="none",
        hovertemplate=tr("95% within ±{error}", error="%{y:.3~r}") + "<extra></extra>",
    )
    curves = [
        go.Scatter(
            x=epsilons,
            y=[Noise.at(mechanism, e, sensitivity).mean_error for e in epsilons],
            name=privacy_text.mechanism_name(mechanism),
            mode="lines",
            line={"color": PROTECTED if mechanism is chosen else NEUTRAL, "dash": dash},
            hovertemplate="ε = %{x:.2~r}: %{y:.3~r}",
        )
        for mechanism, dash in zip(Mechanism, _DASHES, strict=False)
    ]
    here = go.Scatter(
        x=[epsilon],
        y=[max(Noise.at(chosen, epsilon, sensitivity).mean_error, floor)],
        mode="markers",
        marker={"size": 12, "color": PROTECTED},
        showlegend=False,
        hoverinfo="skip",
    )
    span = np.log10([floor, 1000 * sensitivity]).tolist()
    return figure(
        band,
        *curves,
        here,
        x=tr("ε (more private ← → more exact)"),
        y=tr("Mean error"),
        height=320,
        xaxis=_EPSILON_AXIS,
        yaxis={"type": "log", "range": span, "dtick": 1},
    )


def neighbours(noise: Noise, count: int, sensitivity: int) -> go.Figure:
    """The answers with and without one person."""
    reach = 1.4 * noise.half_width + 2 * sensitivity
    answers = np.unique(
        np.r_[
            np.linspace(count - sensitivity - reach, count + reach, 400), count, count - sensitivity
        ]
    )
    discrete = noise.mechanism is Mechanism.DISCRETE
    answers = np.unique(np.rint(answers)) if discrete else answers
    traces = [
        go.Scatter(
            x=answers,
            y=noise.density(answers - truth),
            name=f"{name} ({truth:,})",
            mode="lines",
            fill="tozeroy",
            line={"color": colour, "dash": dash, "shape": "hvh" if discrete else "linear"},
            hoverinfo="skip",
        )
        for name, truth, colour, dash in (
            (tr("With the person"), count, PROTECTED, "solid"),
            (tr("Without"), count - sensitivity, NEUTRAL, "dash"),
        )
    ]
    return figure(
        *traces,
        x=tr("Published answer"),
        y=tr("How likely"),
        height=320,
        yaxis_showticklabels=False,
    )


def averaging(answers: Floats, average: Floats, truth: int) -> go.Figure:
    asked = list(range(1, len(answers) + 1))
    return figure(
        go.Scatter(
            x=asked,
            y=answers,
            name=tr("Each answer"),
            mode="markers",
            marker={"color": NEUTRAL, "size": 6},
        ),
        go.Scatter(
            x=asked,
            y=average,
            name=tr("Average so far"),
            mode="lines",
            line={"color": PROTECTED, "width": 3},
        ),
        go.Scatter(
            x=[0.5, len(answers) + 0.5],
            y=[truth, truth],
            name=tr("Truth"),
            mode="lines",
            line={"color": RISK, "dash": "dot"},
        ),
        x=tr("Times asked"),
        y=tr("Answer"),
        height=320,
    )


def composition(epsilon: float, queries: int) -> go.Figure:
    counts = np.unique(np.linspace(1, queries, 30).round()).astype(int).tolist()
    traces = [
        go.Scatter(
            x=counts,
            y=[total(epsilon, n) for n in counts],
            name=said(name) if position else tr("{name} (enforced)", name=name),
            mode="lines" if len(counts) > 1 else "markers",
            line={
                "color": NEUTRAL if position else PROTECTED,
                "dash": _DASHES[position],
                "width": 2 if position else 3,
            },
            hovertemplate="%{y:.3f}",
        )
        for position, (name, total) in enumerate(COMPOSITIONS.items())
    ]
    return figure(
        *traces,
        x=tr("Times asked"),
        y=tr("Total ε"),
        height=320,
        yaxis_range=[0, 2 * epsilon * queries],
        hovermode="x unified",
    )


def gauge(budget: Budget) -> go.Figure:
    spent, total = float(budget.spent), float(budget.total)
    colour = RISK if spent >= total else CAUTION if spent >= 0.8 * total else PROTECTED
    dial = go.Indicator(
        mode="gauge+number",
        value=spent,
        number={
            "valueformat": ".6~f",
            "suffix": tr(" of {total}", total=budget.total),
            "font": {"size": 28},
        },
        gauge={
            "axis": {"range": [0, total]},
            "bar": {"color": colour, "thickness": 1},
            "bgcolor": "rgba(138, 148, 160, 0.2)",
            "borderwidth": 0,
        },
    )
    return figure(dial, height=170, margin={"l": 30, "r": 30, "t": 25, "b": 5})


def spending(charges: Sequence[Charge], budget: Budget) -> go.Figure:
    totals = [0.0, *map(float, accumulate(charge.epsilon for charge in charges))]
    last = max(len(charges), 10)
    return figure(
        go.Scatter(
            y=totals,
            name=tr("Spent"),
            mode="lines+markers",
            line={"color": PROTECTED, "shape": "hv"},
            hovertemplate=tr("{total} after query {number}", total="%{y}", number="%{x}")
            + "<extra></extra>",
        ),
        go.Scatter(
            x=[0, last],
            y=[float(budget.total)] * 2,
            name=tr("Budget"),
            mode="lines",
            line={"color": RISK, "dash": "dot"},
            hoverinfo="skip",
        ),
        x=tr("Query"),
        y=tr("Total ε"),
        height=220,
    )


def real_and_synthetic(labels: Sequence[str], real: Floats, synthetic: Floats) -> go.Figure:
    shown = len(labels) + bool(real[-1] or synthetic[-1])
    names = [text.plotly(text.value(label), 20) for label in (*labels, UNDECLARED)][:shown]
    bars = (
        go.Bar(
            y=shares[:shown],
            name=name,
            marker_color=colour,
            customdata=names,
            hovertemplate="%{customdata}: %{y:.1%}<extra></extra>",
        )
        for name, colour, shares in (
            (tr("Real"), NEUTRAL, real),
            (tr("Synthetic"), PROTECTED, synthetic),
        )
    )
    step = shown // 24 + 1
    axis = {"tickvals": list(range(0, shown, step)), "ticktext": names[::step]}
    return figure(*bars, y=tr("Share of rows"), xaxis=axis, yaxis_tickformat=".0%")


def estimates(answer: Answer) -> go.Figure:
    spans = [(e.value, *(e.interval or (e.value, e.value))) for e in answer.estimates]
    labels = [text.plotly(privacy_text.label(e), 28) for e in answer.estimates]
    bar = go.Bar(
        y=[value for value, _, _ in spans],
        error_y={
            "array": [high - v for v, _, high in spans],
            "arrayminus": [v - low for v, low, _ in spans],
            "color": NEUTRAL,
            "visible": not answer.note,
        },
        customdata=labels,
        marker_color=PROTECTED,
        hovertemplate="%{customdata}: %{y:,}<extra></extra>",
    )
    step = len(labels) // 24 + 1
    return figure(
        bar,
        y=tr("Noisy answer"),
        xaxis={"tickvals": list(range(0, len(labels), step)), "ticktext": labels[::step]},
    )
