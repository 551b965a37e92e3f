"""The visitor's workspace, and the sign-in gate that stands before every page."""

from collections.abc import Callable

import streamlit as st

from privcore.api.serving import check_exposure, is_demo
from privcore.api.types import MemoryStore
from privcore.api.workspace_session import WorkspaceSession
from privcore.errors import BadInput, PrivcoreError
from privcore.language import constant, said, tr
from privcore.present.text import markdown
from privcore.resources import APP_FOLDER
from privcore.ui import language, widgets

ROLE_NAMES = {
    "steward": constant("steward"),
    "analyst": constant("analyst"),
    "auditor": constant("auditor"),
}


def workspace() -> WorkspaceSession:
    if is_demo() and "store:demo" not in st.session_state:
        st.session_state["store:demo"] = MemoryStore()
    store = st.session_state["store:demo"] if is_demo() else None
    return WorkspaceSession.of_page(st.session_state.get("account"), store)


def account_name() -> str:
    """Empty where there are no accounts, since nobody is then known by name."""
    own = workspace().gate
    return own.identity()[0] if own.has_accounts() else ""


def may(permission: str) -> bool:
    return workspace().gate.may(permission)


def may_open_paths() -> bool:
    """Only a single user on their own computer may point the server at a file."""
    return not is_demo() and not workspace().gate.has_accounts()


def may_download() -> bool:
    """Models are for the whole server, so a passing visitor does not fetch them."""
    return not is_demo() and may("manage")


def gate() -> None:
    with st.container(
        horizontal=True, horizontal_alignment="right", vertical_alignment="center", key="visitor"
    ):
        try:
            admitted = _admit()
        finally:
            language.switch()
    if not admitted:
        _sign_in()
        st.stop()


def _admit() -> bool:
    """Asks the store on every run, so that a changed account takes effect at the next action."""
    if is_demo():
        st.caption(tr("Demo: this workspace is yours alone, and is gone when you leave or reload."))
        return True
    check_exposure(workspace(), st.get_option("server.address"))
    name, role = workspace().gate.identity()
    # Whatever a visitor had open belongs to the role that they had.
    if st.session_state.get("role", role) != role:
        account = st.session_state.get("account") if role else None
        language.clear_session()
        st.session_state["account"] = account
    st.session_state["role"] = role
    if role and st.session_state.get("account"):
        who = tr("{name}, {role}", name=name, role=ROLE_NAMES[role])
        st.caption(markdown(who), width="content")
        with st.popover(tr("Change password"), type="tertiary"):
            _change_password()
        st.button(tr("Sign out"), type="tertiary", on_click=language.clear_session)
    return role is not None


def _change_password() -> None:
    with (
        st.form("own password", clear_on_submit=True, border=False, width=320),
        widgets.problems_shown(),
    ):
        current = st.text_input(
            tr("Current password"), type="password", autocomplete="current-password"
        )
        typed = new_password(tr("New password"))
        if st.form_submit_button(tr("Change it")):
            st.session_state["account"] = workspace().oversight.change_own_password(
                current, typed()
            )
            st.markdown(":material/check_circle: " + tr("Your password was changed."))


def new_password(label: str) -> Callable[[], str]:
    """Two boxes, and a call that gives the password if they agree."""
    first, second = (
        st.text_input(said(own), type="password", autocomplete="new-password")
        for own in (label, tr("The same again"))
    )

    def agreed() -> str:
        if first != second:
            raise BadInput(tr("The two passwords differ. Type them again."))
        return first

    return agreed


def _sign_in() -> None:
    st.title(tr("Sign in"), anchor=False)
    with st.form("sign in", width=420):
        name = st.text_input(tr("Name"), autocomplete="username")
        password = st.text_input(tr("Password"), type="password", autocomplete="current-password")
        if st.form_submit_button(tr("Sign in"), type="primary"):
            try:
                st.session_state["account"] = workspace().gate.sign_in(name, password)
            except PrivcoreError as refusal:
                widgets.problem(refusal)
            else:
                st.rerun()


def go_to_own_page() -> None:
    """The first page shows rows, so other roles start where their work is."""
    if may("see rows"):
        return
    if may("ask"):
        view = {"view": "Ask real questions"}
        st.switch_page(APP_FOLDER / "pages" / "differential_privacy.py", query_params=view)
    st.switch_page(APP_FOLDER / "pages" / "log.py")


def require(permission: str) -> None:
    """Stop a page that is not for this role, and point to one that is."""
    if may(permission):
        return
    st.title(tr("This page is for another role"), anchor=False)
    if may("ask"):
        widgets.page_link(
            "differential_privacy",
            tr("Ask questions and get predictions"),
            "📊",
            view="Ask real questions",
        )
    if may("read the log"):
        widgets.page_link("log", tr("Read the log and the ledgers"), "🧾")
    st.stop()
