"""Generalize a table, by search or by hand, and download the release."""

import streamlit as st

from privcore.language import tr
from privcore.present.anonymity_text import uniqueness
from privcore.ui import visitor, widgets
from privcore.ui.anonymity import (
    attacks,
    download,
    evidence,
    finder,
    hierarchies,
    picker,
    sharing,
)
from privcore.ui.current_table import current_table_session
from privcore.ui.overview import readout, source

visitor.require("see rows")
session = current_table_session()
st.title(tr("Make a safe release"), anchor=False)
source.current_table(session)
generalized = session.generalized
widgets.verdict(session.release_verdict, beside=uniqueness(generalized.audit))
sharing.show_grade(session)
if not session.prepared.roles.confirmed:
    widgets.page_link(
        "overview", tr("Confirm the roles on the Overview page"), ":material/checklist:"
    )
if not session.prepared.roles.quasi:
    download.offer(session)
    st.stop()

finder.find_best(session)
picker.choose_levels(session)
picker.before_and_after(session)
evidence.show(session)

st.header(tr("Download"), anchor=False)
download.offer(session)

closer = widgets.lazy_expander(tr("Look closer: class sizes, attacks, your own groups"), "look")
if closer.open:
    with closer:
        widgets.lazy_tabs(
            "closer",
            {
                tr("Class sizes"): lambda: readout.class_sizes(generalized, key="anonymity"),
                tr("Riskiest rows"): lambda: readout.riskiest(generalized),
                tr("Shared secrets"): lambda: attacks.homogeneity(generalized),
                tr("What a neighbour knows"): lambda: attacks.neighbour(session),
                tr("Population risk"): lambda: attacks.population(session),
                tr("Edit the groups"): lambda: hierarchies.edit(session),
            },
        )
