"""Find the promises that a privacy policy breaks."""

from collections.abc import Callable

import streamlit as st

from privcore.language import tr
from privcore.ui import visitor, widgets
from privcore.ui.current_table import current_table_session
from privcore.ui.policy import explorer, judge_status, promises, table_check
from privcore.ui.policy.source import choose_policy, current_batch

st.title(tr("Does the privacy policy hold together?"), anchor=False)
review = choose_policy()
verdict = st.container()
# Before the result is taken, so that a judge that ends in between makes the page run again.
judge_status.show(current_batch())
result = review.result
with verdict:
    widgets.verdict(result.verdict)
if result.found_nothing_to_check and not result.promises:
    st.stop()

views: dict[str, Callable[[], None]] = {
    tr("Promises"): lambda: promises.show_promises(review, result)
}
if review.analysis.statements:
    views |= {
        tr("Extracted tuples"): lambda: explorer.statements(review),
        tr("Who gets what"): lambda: explorer.flows(review.analysis),
        tr("Ontology"): lambda: explorer.ontology(review),
    }
if review.analysis.statements and visitor.may("see rows"):
    views[tr("Check a table against it")] = lambda: table_check.check_table(
        current_table_session(), review
    )
widgets.lazy_tabs("policy view", views)
promises.exports(review)
