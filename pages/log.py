"""Who did what, and when."""

from collections.abc import Callable

import streamlit as st

from privcore.api.serving import is_demo
from privcore.language import tr
from privcore.ui import visitor, widgets
from privcore.ui.log import views

visitor.require("read the log")
workspace = visitor.workspace()
st.title(tr("Who did what, and when"), anchor=False)
widgets.verdict(workspace.verify_log().verdict)

tabs: dict[str, Callable[[], None]] = {
    tr("Entries"): lambda: views.entries(workspace),
    tr("Ledgers"): lambda: views.ledgers(workspace),
    tr("The chain's head"): lambda: views.head(workspace),
}
if workspace.gate.may("manage") and not is_demo():
    tabs[tr("Accounts")] = lambda: views.people(workspace)
widgets.lazy_tabs("log view", tabs)
