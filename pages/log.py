"""Who did what, and when."""

import streamlit as st

from privcore.present.audit_log import log_verdict
from privcore.ui import visitor, widgets
from privcore.ui.log import views

visitor.require("read the log")
workspace = visitor.workspace()
st.title("Who did what, and when", anchor=False)
widgets.verdict(log_verdict(workspace.verify_log(), against_head=False))

tabs = {
    "Entries": lambda: views.entries(workspace),
    "Ledgers": lambda: views.ledgers(workspace),
    "The chain's head": lambda: views.head(workspace),
}
if workspace.may("manage") and not visitor.is_demo():
    tabs["Accounts"] = lambda: views.people(workspace)
widgets.lazy_tabs("log view", tabs)
