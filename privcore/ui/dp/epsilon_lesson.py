"""Controls and charts for the simulated ε/error trade-off."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from privcore.api.epsilon_lesson import Lesson
from privcore.api.types import Mechanism
from privcore.language import said, sentences, tr, tr_n
from privcore.present import markup
from privcore.present import privacy_charts as charts
from privcore.present import privacy_text as words
from privcore.present.glossary import GLOSSARY
from privcore.present.style import side_by_side
from privcore.ui import widgets

_STOPS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 5.0, 7.0, 10.0)
_MOST_QUESTIONS = 1000


def _lesson() -> Lesson:
    lesson: Lesson = st.session_state.setdefault("lesson", Lesson())
    return lesson


def _set(name: str, value: Any) -> None:
    st.session_state["lesson"] = replace(_lesson(), **{name: value})


def _change(name: str, value: Any) -> None:
    _set(name, value)
    if name == "mechanism":  # Every part depends on it.
        st.rerun()


def _bound(name: str, widget: str = "") -> dict[str, Any]:
    return widgets.bound(f"lesson:{name}{widget}", getattr(_lesson(), name), partial(_change, name))


def draw() -> None:
    """Each part runs alone, which skips the sign-in gate: none may touch real data."""
    _trade_off()
    _simulation()
    _reverse()
    _accumulation()
    st.header(tr("How this differs from k-anonymity"), anchor=False)
    st.markdown(
        tr(
            "k-anonymity stops someone from **picking a person out of rows**, if they know only "
            "the columns you expected. Differential privacy stops them from **inferring a person "
            "from statistics**, whatever they know, and it keeps count across releases. It gives "
            "no rows."
        )
    )


@st.fragment
def _trade_off() -> None:
    lesson = _lesson()
    noise = lesson.noise
    # Made before anything is sent, so that the browser gets it all at once and draws it once.
    both = side_by_side(
        charts.error_curve(lesson.mechanism, lesson.epsilon, lesson.sensitivity),
        charts.neighbours(noise, lesson.count, lesson.sensitivity),
    )
    errors = words.translated_columns(lesson.errors())
    headline = tr(
        "At ε = {epsilon:g}, a count of {number:,} is off by about {error}, and {risk}.",
        epsilon=lesson.epsilon,
        number=lesson.count,
        error=words.rough(noise.mean_error),
        risk=words.risk(lesson.epsilon),
    )
    delta = tr("The Gaussian also allows a one-in-a-million chance of more.")
    detail = sentences(
        [
            words.NO_SAFE_EPSILON,
            delta if lesson.mechanism is Mechanism.GAUSSIAN else "",
            tr("This is a simulation: it uses no real data and spends nothing."),
        ]
    )
    st.info(f"##### {headline}\n\n{detail}", icon=":material/science:")
    _controls(lesson)
    left, right = st.columns(2, gap="large")
    with left:
        widgets.titled(
            tr("Less privacy buys less error"), tr("Both axes are logarithmic. The dot is your ε.")
        )
    with right:
        widgets.titled(
            tr("Could anyone tell that you are in the count?"),
            tr("The more the two overlap, the less an answer says about one person."),
        )
    widgets.chart(both, "trade-off")
    _table(lesson, errors)


def _controls(lesson: Lesson) -> None:
    slider, typed, kind = st.columns([4, 1.3, 3.2], gap="medium")
    stops = sorted({*_STOPS, lesson.epsilon})
    slider.select_slider(
        tr("ε, the privacy loss"),
        stops,
        format_func="{:g}".format,
        help=said(GLOSSARY["ε"]),
        **_bound("epsilon", ":slider"),
    )
    typed.number_input(tr("Or type it"), 0.01, 10.0, step=0.1, format="%g", **_bound("epsilon"))
    kind.segmented_control(
        tr("Kind of noise"),
        list(Mechanism),
        format_func=widgets.labels(Mechanism, words.mechanism_name),
        required=True,
        help=tr("Real answers use discrete Laplace noise, which is a whole number."),
        **_bound("mechanism"),
    )


def _table(lesson: Lesson, errors: pd.DataFrame) -> None:
    st.markdown(
        tr(
            "**{draws:,} simulated {mechanism} draws at each ε, beside theory**",
            draws=lesson.draws,
            mechanism=words.mechanism_name(lesson.mechanism),
        )
    )
    st.html(markup.table(errors))


def _simulation() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input(tr("True count"), 1, 10**9, width=170, **_bound("count"))
        st.number_input(
            tr("Sensitivity"),
            1,
            10**6,
            width=170,
            help=said(GLOSSARY["Sensitivity"]),
            **_bound("sensitivity"),
        )
        st.number_input(tr("Draws"), 1, 1_000_000, step=1000, width=170, **_bound("draws"))
        st.button(tr("Draw again"), on_click=_set, args=("seed", _lesson().seed + 1))


@st.fragment
def _reverse() -> None:
    lesson = _lesson()
    st.header(tr("Start from the accuracy you need"), anchor=False)
    ask, reply = st.columns([1, 3], vertical_alignment="bottom")
    ask.number_input(
        tr("I need ± this, 95% of the time"), 0.01, 1e9, step=1.0, format="%g", **_bound("needed")
    )
    epsilon = lesson.epsilon_needed()
    if epsilon is None:
        reply.markdown(tr("That takes an ε above 100, which protects nobody."))
    else:
        reply.markdown(
            tr(
                "That takes **ε = {epsilon}** with {mechanism} noise, at which {risk}.",
                epsilon=words.rounded_up(epsilon),
                mechanism=words.mechanism_name(lesson.mechanism),
                risk=words.risk(epsilon),
            )
        )


@st.fragment
def _accumulation() -> None:
    lesson = _lesson()
    st.header(tr("Asking again adds up"), anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        st.number_input(
            tr("ε each time"), 0.01, 10.0, step=0.1, format="%g", width=170, **_bound("each")
        )
        st.number_input(tr("Times asked"), 1, _MOST_QUESTIONS, width=170, **_bound("asked"))
        for more in (1, 10, 100):
            st.button(
                tr("Ask {more} more", more=more),
                on_click=_set,
                args=("asked", min(lesson.asked + more, _MOST_QUESTIONS)),
            )
    answers, average = lesson.repeated_answers()
    total = lesson.each * lesson.asked
    st.markdown(
        tr(
            "**{queries} at {each:g}: the total is ε = {total:g}.** The answers average "
            "{average:,.1f} against a truth of {truth:,}, and {risk}.",
            queries=tr_n("{count} query", "{count} queries", lesson.asked),
            each=lesson.each,
            total=total,
            average=average[-1],
            truth=lesson.count,
            risk=words.risk(total),
        )
    )
    left, right = st.columns(2, gap="large")
    with left:
        widgets.titled(
            tr("Noise averages out"), tr("That is why every fresh answer must be paid for.")
        )
        widgets.chart(charts.averaging(answers, average, lesson.count), "averaging")
    with right:
        widgets.titled(
            tr("The total climbs"),
            tr("The ledger enforces the basic sum, which holds however questions are chosen."),
        )
        widgets.chart(charts.composition(lesson.each, lesson.asked), "composition")
        st.caption(
            tr(
                "The other three are tighter for many queries, but allow a one-in-a-million "
                "failure, and advanced and optimal composition need every ε fixed beforehand."
            )
        )
