"""Figures, charts and rows that show where a table's risk lies."""

import streamlit as st

from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.release.utility import distribution, hardest_hit
from privcore.anonymity.risk.attacks import risk_drivers, riskiest_rows
from privcore.present import anonymity_charts as charts
from privcore.present import verdicts
from privcore.present.glossary import GLOSSARY
from privcore.ui import widgets
from privcore.ui.table_session import TableSession


def target_k(session: TableSession) -> None:
    bound = widgets.bound(session.key("k"), session.protection.k, lambda k: session.protect(k=k))
    st.number_input("Target k", 1, 1_000_000, help=GLOSSARY["Target k"], width=150, **bound)


def headline_figures(session: TableSession) -> None:
    figures = verdicts.figures(session.original.audit)
    with st.container(horizontal=True, vertical_alignment="center"):
        elsewhere = ("l", "t", "Unique on all columns")
        widgets.metrics({name: value for name, value in figures.items() if name not in elsewhere})
        target_k(session)


def drivers(session: TableSession) -> None:
    prepared, k = session.prepared, session.protection.k
    widgets.titled(
        "Why removing names is not enough",
        "Each column that an outsider learns singles out more people, with no name needed.",
    )
    steps = session.remember("drivers", (prepared, k), lambda: risk_drivers(prepared, k))
    widgets.chart(charts.drivers(steps, prepared.rows, k), "drivers")


def class_sizes(generalized: GeneralizedTable, key: str) -> None:
    widgets.titled(
        "How large a crowd each row hides in",
        "A class is a group of rows that look alike on every quasi-identifier.",
    )
    widgets.chart(charts.class_sizes(generalized), f"sizes:{key}")


def warnings(generalized: GeneralizedTable) -> None:
    for warning in generalized.audit.warnings:
        widgets.caution(warning)


def riskiest(generalized: GeneralizedTable) -> None:
    rows, sizes = riskiest_rows(generalized)
    st.caption("The rows in the smallest classes, as they would be released.")
    frame = generalized.shown(rows).to_pandas()
    frame.index = sizes.tolist()
    st.dataframe(frame, column_config={"_index": "Class size"})


def distributions(session: TableSession) -> None:
    generalized = session.generalized
    name = st.selectbox(
        "Column", session.prepared.roles.quasi, key=session.key("distribution"), width=320
    )
    for place, released in zip(st.columns(2, gap="large"), (False, True), strict=True):
        with place:
            bars = distribution(generalized, name, released=released)
            widgets.chart(charts.distribution(bars, released=released), f"distribution:{released}")
    st.markdown("**Who is left out most**")
    if groups := hardest_hit(generalized):
        st.caption("Conclusions about these groups will be the least reliable.")
        widgets.chart(charts.hardest_hit(groups), "hardest_hit")
    else:
        st.caption("No group of ten or more loses a row.")
