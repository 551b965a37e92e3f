"""Controls and charts for the simulated ε/error trade-off."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from privcore.api.epsilon_lesson import Lesson
from privcore.api.types import Mechanism
from privcore.formatting import counted
from privcore.present import privacy_charts as charts
from privcore.present import privacy_text as words
from privcore.present.glossary import GLOSSARY
from privcore.ui import widgets

_STOPS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 5.0, 7.0, 10.0)
_MOST_QUESTIONS = 1000


def _lesson() -> Lesson:
    lesson: Lesson = st.session_state.setdefault("lesson", Lesson())
    return lesson


def _set(name: str, value: Any) -> None:
    st.session_state["lesson"] = replace(_lesson(), **{name: value})


def _bound(name: str, widget: str = "") -> dict[str, Any]:
    return widgets.bound(f"lesson:{name}{widget}", getattr(_lesson(), name), partial(_set, name))


def draw() -> None:
    lesson = _lesson()
    noise = lesson.noise
    delta = " The Gaussian also allows a one-in-a-million chance of more." * (
        lesson.mechanism is Mechanism.GAUSSIAN
    )
    st.info(
        f"##### At ε = {lesson.epsilon:g}, a count of {lesson.count:,} is off by about "
        f"{words.rough(noise.mean_error)}, and {words.risk(lesson.epsilon)}.\n\n"
        f"{words.NO_SAFE_EPSILON}{delta} This is a simulation: it uses no real data and spends "
        "nothing.",
        icon=":material/science:",
    )
    _controls(lesson)
    left, right = st.columns(2, gap="large")
    with left:
        widgets.titled(
            "Less privacy buys less error", "Both axes are logarithmic. The dot is your ε."
        )
        widgets.chart(
            charts.error_curve(lesson.mechanism, lesson.epsilon, lesson.sensitivity), "error"
        )
    with right:
        widgets.titled(
            "Could anyone tell that you are in the count?",
            "The more the two overlap, the less an answer says about one person.",
        )
        widgets.chart(charts.neighbours(noise, lesson.count, lesson.sensitivity), "neighbours")
    _table(lesson)
    _reverse(lesson)
    _accumulation(lesson)
    st.header("How this differs from k-anonymity", anchor=False)
    st.markdown(
        "k-anonymity stops someone from **picking a person out of rows**, if they know only the "
        "columns you expected. Differential privacy stops them from **inferring a person from "
        "statistics**, whatever they know, and it keeps count across releases. It gives no rows."
    )


def _controls(lesson: Lesson) -> None:
    slider, typed, kind = st.columns([4, 1.3, 3.2], gap="medium")
    stops = sorted({*_STOPS, lesson.epsilon})
    slider.select_slider(
        "ε, the privacy loss",
        stops,
        format_func="{:g}".format,
        help=GLOSSARY["ε"],
        **_bound("epsilon", ":slider"),
    )
    typed.number_input("Or type it", 0.01, 10.0, step=0.1, format="%g", **_bound("epsilon"))
    kind.segmented_control(
        "Kind of noise",
        list(Mechanism),
        required=True,
        help="Real answers use discrete Laplace noise, which is a whole number.",
        **_bound("mechanism"),
    )


def _table(lesson: Lesson) -> None:
    st.markdown(f"**{lesson.draws:,} simulated {lesson.mechanism} draws at each ε, beside theory**")
    st.table(lesson.errors(), hide_index=True)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input("True count", 1, 10**9, width=170, **_bound("count"))
        st.number_input(
            "Sensitivity",
            1,
            10**6,
            width=170,
            help=GLOSSARY["Sensitivity"],
            **_bound("sensitivity"),
        )
        st.number_input("Draws", 1, 1_000_000, step=1000, width=170, **_bound("draws"))
        st.button("Draw again", on_click=_set, args=("seed", lesson.seed + 1))


def _reverse(lesson: Lesson) -> None:
    st.header("Start from the accuracy you need", anchor=False)
    ask, reply = st.columns([1, 3], vertical_alignment="bottom")
    ask.number_input(
        "I need ± this, 95% of the time", 0.01, 1e9, step=1.0, format="%g", **_bound("needed")
    )
    epsilon = lesson.epsilon_needed()
    if epsilon is None:
        reply.markdown("That takes an ε above 100, which protects nobody.")
    else:
        reply.markdown(
            f"That takes **ε = {words.rounded_up(epsilon)}** with {lesson.mechanism} noise, at "
            f"which {words.risk(epsilon)}."
        )


def _accumulation(lesson: Lesson) -> None:
    st.header("Asking again adds up", anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        st.number_input(
            "ε each time", 0.01, 10.0, step=0.1, format="%g", width=170, **_bound("each")
        )
        st.number_input("Times asked", 1, _MOST_QUESTIONS, width=170, **_bound("asked"))
        for more in (1, 10, 100):
            st.button(
                f"Ask {more} more",
                on_click=_set,
                args=("asked", min(lesson.asked + more, _MOST_QUESTIONS)),
            )
    answers, average = lesson.repeated_answers()
    total = lesson.each * lesson.asked
    st.markdown(
        f"**{counted(lesson.asked, 'query', 'queries')} at {lesson.each:g}: the total is ε = "
        f"{total:g}.** The answers "
        f"average {average[-1]:,.1f} against a truth of {lesson.count:,}, and {words.risk(total)}."
    )
    left, right = st.columns(2, gap="large")
    with left:
        widgets.titled("Noise averages out", "That is why every fresh answer must be paid for.")
        widgets.chart(charts.averaging(answers, average, lesson.count), "averaging")
    with right:
        widgets.titled(
            "The total climbs",
            "The ledger enforces the basic sum, which holds however questions are chosen.",
        )
        widgets.chart(charts.composition(lesson.each, lesson.asked), "composition")
        st.caption(
            "The other three are tighter for many queries, but allow a one-in-a-million failure, "
            "and advanced and optimal composition need every ε fixed beforehand."
        )
