"""Choose a table, confirm its columns' roles and read the verdict."""

import streamlit as st

from privcore.present.verdicts import table_verdict
from privcore.ui import readout, roles, source, widgets
from privcore.ui.desk import current_desk

st.title("Can people be picked out of your table?", anchor=False)
source.choose_table()
desk = current_desk()
original = desk.original

widgets.verdict(table_verdict(original))
readout.headline_figures(desk)

left, right = st.columns(2, gap="large")
with left:
    readout.drivers(desk)
with right:
    readout.class_sizes(original, key="overview")

st.header("1. Confirm what each column is", anchor=False)
roles.edit_roles(desk)
roles.choose_person(desk)
readout.warnings(original)

st.header("2. Choose what leaves", anchor=False)
rows, statistics = st.columns(2, border=True)
with rows:
    widgets.page_link("anonymity", "**Rows**, coarsened so that nobody stands out", "👥")
    st.caption("Find the safe release that keeps most, and download it with a report to file.")
with statistics:
    widgets.page_link(
        "differential_privacy", "**Statistics**, with noise", "📊", view="Ask real questions"
    )
    st.caption("Store the table, and publish counts and averages against a privacy budget.")
