"""Find where a privacy policy contradicts itself."""

import streamlit as st

from privcore.present.policy_text import policy_verdict
from privcore.present.text import markdown
from privcore.ui import findings, policy_explorer, session, table_check, widgets
from privcore.ui.desk import current_desk
from privcore.ui.review import choose_policy

st.title("Does the privacy policy hold together?", anchor=False)
review, analysis = choose_policy()
st.caption(markdown(review.name))
widgets.verdict(policy_verdict(analysis, review.groups))
if not analysis.statements:
    st.stop()

views = {
    "Findings": lambda: findings.show_findings(review, analysis),
    "Extracted tuples": lambda: policy_explorer.statements(review, analysis),
    "Who gets what": lambda: policy_explorer.flows(analysis),
    "Ontology": lambda: policy_explorer.ontology(review, analysis),
}
if session.workspace().may("see rows"):
    views["Check a table against it"] = lambda: table_check.check_table(
        current_desk(), review, analysis
    )
widgets.lazy_tabs("policy view", views)
findings.exports(review, analysis)
