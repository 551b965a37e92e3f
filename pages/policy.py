"""Find where a privacy policy contradicts itself."""

import streamlit as st

from privcore.present.policy_text import policy_verdict
from privcore.present.text import markdown
from privcore.ui import visitor, widgets
from privcore.ui.policy import explorer, findings, table_check
from privcore.ui.policy.review import choose_policy
from privcore.ui.table_session import current_table_session

st.title("Does the privacy policy hold together?", anchor=False)
review, analysis = choose_policy()
st.caption(markdown(review.name))
widgets.verdict(policy_verdict(analysis, review.groups))
if not analysis.statements:
    st.stop()

views = {
    "Findings": lambda: findings.show_findings(review, analysis),
    "Extracted tuples": lambda: explorer.statements(review, analysis),
    "Who gets what": lambda: explorer.flows(analysis),
    "Ontology": lambda: explorer.ontology(review, analysis),
}
if visitor.workspace().may("see rows"):
    views["Check a table against it"] = lambda: table_check.check_table(
        current_table_session(), review, analysis
    )
widgets.lazy_tabs("policy view", views)
findings.exports(review, analysis)
