"""Find where a privacy policy contradicts itself."""

import streamlit as st

from privcore.ui import visitor, widgets
from privcore.ui.current_table import current_table_session
from privcore.ui.policy import explorer, findings, table_check
from privcore.ui.policy.source import choose_policy

st.title("Does the privacy policy hold together?", anchor=False)
review = choose_policy()
widgets.verdict(review.verdict)
if not review.analysis.statements:
    st.stop()

views = {
    "Findings": lambda: findings.show_findings(review),
    "Extracted tuples": lambda: explorer.statements(review),
    "Who gets what": lambda: explorer.flows(review.analysis),
    "Ontology": lambda: explorer.ontology(review),
}
if visitor.may("see rows"):
    views["Check a table against it"] = lambda: table_check.check_table(
        current_table_session(), review
    )
widgets.lazy_tabs("policy view", views)
findings.exports(review)
