"""Who did what, and when."""

import streamlit as st

from privcore.api.serving import is_demo
from privcore.ui import visitor, widgets
from privcore.ui.log import views

visitor.require("read the log")
workspace = visitor.workspace()
st.title("Who did what, and when", anchor=False)
widgets.verdict(workspace.verify_log().verdict)

tabs = {
    "Entries": lambda: views.entries(workspace),
    "Ledgers": lambda: views.ledgers(workspace),
    "The chain's head": lambda: views.head(workspace),
}
if workspace.gate.may("manage") and not is_demo():
    tabs["Accounts"] = lambda: views.people(workspace)
widgets.lazy_tabs("log view", tabs)
