"""Figures, charts and rows that show where a table's risk lies."""

import streamlit as st

from privcore.api import closer_look
from privcore.api.table_session import TableSession
from privcore.api.types import GeneralizedTable
from privcore.language import english, tr
from privcore.present import anonymity_charts as charts
from privcore.present import anonymity_text
from privcore.ui import widgets


def headline_figures(session: TableSession) -> None:
    figures = anonymity_text.figures(session.original.audit)
    elsewhere = ("l", "t", "Unique on all columns")
    widgets.metrics({name: own for name, own in figures.items() if english(name) not in elsewhere})


def drivers(session: TableSession) -> None:
    widgets.titled(
        tr("Why removing names is not enough"),
        tr("Each column that an outsider learns singles out more people, with no name needed."),
    )
    widgets.chart(closer_look.risk_drivers(session), "drivers")


def class_sizes(generalized: GeneralizedTable, key: str) -> None:
    widgets.titled(
        tr("How large a crowd each row hides in"),
        tr("A class is a group of rows that look alike on every quasi-identifier."),
    )
    widgets.chart(charts.class_sizes(generalized), f"sizes:{key}")


def warnings(generalized: GeneralizedTable) -> None:
    for warning in generalized.audit.warnings:
        widgets.caution(warning)


def riskiest(generalized: GeneralizedTable) -> None:
    st.caption(tr("The rows in the smallest classes, as they would be released."))
    st.dataframe(closer_look.riskiest_rows(generalized), column_config={"_index": tr("Class size")})
