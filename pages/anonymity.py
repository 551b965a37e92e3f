"""Generalize a table, by search or by hand, and download the release."""

import streamlit as st

from privcore.present.verdicts import release_verdict, uniqueness
from privcore.ui import (
    attacks,
    download,
    finder,
    hierarchies,
    picker,
    readout,
    session,
    source,
    trade_off,
    widgets,
)
from privcore.ui.desk import current_desk

session.require("see rows")
desk = current_desk()
st.title("Make a safe release", anchor=False)
source.current_table(desk)
outcome = desk.outcome
widgets.verdict(release_verdict(outcome), beside=uniqueness(outcome.audit))
if not desk.study.roles.confirmed:
    widgets.page_link("overview", "Confirm the roles on the Overview page", ":material/checklist:")
if not desk.study.roles.quasi:
    download.offer(desk)
    st.stop()

finder.find_best(desk)
picker.choose_levels(desk)
picker.before_and_after(desk)
trade_off.draw(desk)

st.header("Download", anchor=False)
download.offer(desk)

st.header("Look closer", anchor=False)
widgets.lazy_tabs(
    "closer",
    {
        "Class sizes": lambda: readout.class_sizes(outcome, key="anonymity"),
        "Riskiest rows": lambda: readout.riskiest(outcome),
        "Shared secrets": lambda: attacks.homogeneity(outcome),
        "What a neighbour knows": lambda: attacks.neighbour(desk),
        "What readers lose": lambda: readout.distributions(desk),
        "Population risk": lambda: attacks.population(desk),
        "Your own groups": lambda: hierarchies.edit(desk),
    },
)
