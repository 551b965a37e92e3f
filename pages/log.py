"""Who did what, and when."""

import streamlit as st

from privcore.present.trail import log_verdict
from privcore.ui import session, trail, widgets

session.require("read the log")
workspace = session.workspace()
st.title("Who did what, and when", anchor=False)
widgets.verdict(log_verdict(workspace.verify_log(), against_head=False))

views = {
    "Entries": lambda: trail.entries(workspace),
    "Ledgers": lambda: trail.ledgers(workspace),
    "The chain's head": lambda: trail.head(workspace),
}
if workspace.may("manage") and not session.is_demo():
    views["Accounts"] = lambda: trail.people(workspace)
widgets.lazy_tabs("log view", views)
