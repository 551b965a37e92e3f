"""Figures, charts and rows that show where a table's risk lies."""

import streamlit as st

from privcore.anonymity.exposure import risk_drivers, riskiest_rows
from privcore.anonymity.outcome import Outcome
from privcore.anonymity.utility import distribution, hardest_hit
from privcore.present import anonymity_charts as charts
from privcore.present import verdicts
from privcore.present.glossary import GLOSSARY
from privcore.ui import widgets
from privcore.ui.desk import Desk


def target_k(desk: Desk) -> None:
    bound = widgets.bound(desk.key("k"), desk.protection.k, lambda k: desk.protect(k=k))
    st.number_input("Target k", 1, 1_000_000, help=GLOSSARY["Target k"], width=150, **bound)


def headline_figures(desk: Desk) -> None:
    figures = verdicts.figures(desk.original.audit)
    with st.container(horizontal=True, vertical_alignment="center"):
        elsewhere = ("l", "t", "Unique on all columns")
        widgets.metrics({name: value for name, value in figures.items() if name not in elsewhere})
        target_k(desk)


def drivers(desk: Desk) -> None:
    study, k = desk.study, desk.protection.k
    widgets.titled(
        "Why removing names is not enough",
        "Each column that an outsider learns singles out more people, with no name needed.",
    )
    steps = desk.remember("drivers", (study, k), lambda: risk_drivers(study, k))
    widgets.chart(charts.drivers(steps, study.rows, k), "drivers")


def class_sizes(outcome: Outcome, key: str) -> None:
    widgets.titled(
        "How large a crowd each row hides in",
        "A class is a group of rows that look alike on every quasi-identifier.",
    )
    widgets.chart(charts.class_sizes(outcome), f"sizes:{key}")


def warnings(outcome: Outcome) -> None:
    for warning in outcome.audit.warnings:
        widgets.caution(warning)


def riskiest(outcome: Outcome) -> None:
    rows, sizes = riskiest_rows(outcome)
    st.caption("The rows in the smallest classes, as they would be released.")
    frame = outcome.shown(rows).to_pandas()
    frame.index = sizes.tolist()
    st.dataframe(frame, column_config={"_index": "Class size"})


def distributions(desk: Desk) -> None:
    outcome = desk.outcome
    name = st.selectbox("Column", desk.study.roles.quasi, key=desk.key("distribution"), width=320)
    for place, released in zip(st.columns(2, gap="large"), (False, True), strict=True):
        with place:
            bars = distribution(outcome, name, released=released)
            widgets.chart(charts.distribution(bars, released=released), f"distribution:{released}")
    st.markdown("**Who is left out most**")
    if groups := hardest_hit(outcome):
        st.caption("Conclusions about these groups will be the least reliable.")
        widgets.chart(charts.hardest_hit(groups), "hardest_hit")
    else:
        st.caption("No group of ten or more loses a row.")
