"""The visitor's workspace, and the sign-in gate that stands before every page."""

import os

import streamlit as st

from privcore.errors import PrivcoreError, Refused
from privcore.present.text import markdown
from privcore.ui import widgets
from privcore.workspace.gate import Caller
from privcore.workspace.network import MODE, OPEN_TO_ALL, is_loopback
from privcore.workspace.store import MemoryStore, Store
from privcore.workspace.workspace import Workspace


def is_demo() -> bool:
    return os.environ.get(MODE) == "demo"


def workspace() -> Workspace:
    if is_demo() and "store:demo" not in st.session_state:
        st.session_state["store:demo"] = MemoryStore()
    store = st.session_state["store:demo"] if is_demo() else Store()
    return Workspace(store, Caller("page", st.session_state.get("account")))


def may_open_paths() -> bool:
    """Only a single user on their own computer may point the server at a file."""
    return not is_demo() and not workspace().has_accounts()


def gate() -> None:
    """Asks the store on every run, so that a changed account takes effect at the next action."""
    if is_demo():
        st.caption("Demo: this workspace is yours alone, and is gone when you leave or reload.")
        return
    store = workspace()
    exposed = os.environ.get(MODE) == "shared" or not is_loopback(st.get_option("server.address"))
    if exposed and not store.has_accounts():
        raise Refused(OPEN_TO_ALL)
    name, role = store.identity()
    # Whatever a visitor had open belongs to the role that they had.
    if st.session_state.get("role", role) != role:
        account = st.session_state.get("account") if role else None
        st.session_state.clear()
        st.session_state["account"] = account
    st.session_state["role"] = role
    if role is None:
        _sign_in()
        st.stop()
    if st.session_state.get("account"):
        with st.container(
            horizontal=True, horizontal_alignment="right", vertical_alignment="center"
        ):
            st.caption(markdown(f"{name}, {role}"), width="content")
            st.button("Sign out", type="tertiary", on_click=st.session_state.clear)


def _sign_in() -> None:
    st.title("Sign in", anchor=False)
    with st.form("sign in", width=420):
        name = st.text_input("Name", autocomplete="username")
        password = st.text_input("Password", type="password", autocomplete="current-password")
        if st.form_submit_button("Sign in", type="primary"):
            try:
                st.session_state["account"] = Workspace(caller=Caller("page")).sign_in(
                    name, password
                )
            except PrivcoreError as refusal:
                widgets.problem(refusal)
            else:
                st.rerun()


def require(permission: str) -> None:
    """Stop a page that is not for this role, and point to one that is."""
    store = workspace()
    if store.may(permission):
        return
    st.title("This page is for another role", anchor=False)
    if store.may("ask"):
        widgets.page_link(
            "differential_privacy",
            "Ask questions and get predictions",
            "📊",
            view="Ask real questions",
        )
    if store.may("read the log"):
        widgets.page_link("log", "Read the log and the ledgers", "🧾")
    st.stop()
