"""Choose a table, confirm its columns' roles and read the verdict."""

import streamlit as st

from privcore.language import tr
from privcore.present.anonymity_text import uniqueness
from privcore.ui import visitor, widgets
from privcore.ui.current_table import current_table_session
from privcore.ui.overview import readout, roles, source

visitor.go_to_own_page()
visitor.require("see rows")
st.title(tr("Can people be picked out of your table?"), anchor=False)
source.choose_table()
session = current_table_session()
original = session.original

widgets.verdict(session.table_verdict, beside=uniqueness(original.audit))
readout.headline_figures(session)

left, right = st.columns(2, gap="large")
with left:
    readout.drivers(session)
with right:
    readout.class_sizes(original, key="overview")

st.header(tr("1. Confirm the columns' roles"), anchor=False)
roles.confirm_roles(session)
readout.warnings(original)

st.header(tr("2. Choose the release form"), anchor=False)
rows, statistics, predictions = st.columns(3, border=True)
with rows:
    widgets.page_link("anonymity", tr("**Rows**, coarsened so that nobody stands out"), "👥")
    st.caption(tr("Find the safe release that keeps most, and download it with a report to file."))
with statistics:
    widgets.page_link(
        "differential_privacy", tr("**Statistics**, with noise"), "📊", view="Ask real questions"
    )
    st.caption(
        tr(
            "Store the table, and publish answers, tables or synthetic rows against a "
            "privacy budget."
        )
    )
with predictions:
    widgets.page_link(
        "differential_privacy", tr("**Predictions** only"), "🎯", view="Predictions only"
    )
    st.caption(
        tr("The data stays. Train a private classifier once, and give out only its predictions.")
    )

st.header(tr("3. Keep the trail"), anchor=False)
with st.container(border=True):
    widgets.page_link("log", tr("**Log** of every upload, release, question and refusal"), "🧾")
    st.caption(
        tr(
            "Most leaks come from insiders, and are traced only through logs. "
            "Add accounts there too."
        )
    )
