"""Read the audit log and the ledgers, and manage accounts."""

from functools import partial

import pandas as pd
import streamlit as st

from privcore.api.types import ACCOUNT_ROLES
from privcore.api.workspace_session import WorkspaceSession
from privcore.errors import BadInput
from privcore.formatting import counted
from privcore.present import audit_log, privacy_text
from privcore.present.text import markdown
from privcore.ui import visitor, widgets
from privcore.ui.dp import history

_SHOWN = 2000
_ROLES = (
    "A steward sees rows, releases, sets budgets and grants. An analyst gets noisy answers and "
    "predictions from what is granted. An auditor reads the log and the ledgers."
)


def entries(workspace: WorkspaceSession) -> None:
    table = audit_log.log_table(workspace.log())
    if table.empty:
        st.markdown(
            "Nothing has happened yet. Upload a table or ask a question, and it will be here."
        )
        return
    with st.container(horizontal=True):
        chosen = {
            c: st.multiselect(
                c, sorted(set(table[c]) - {""}), placeholder="Any", key=f"log filter:{c}"
            )
            for c in ("Who", "Dataset", "Action")
        }
        days = st.date_input("Between", [], format="YYYY-MM-DD")
    for column, wanted in chosen.items():
        table = table[table[column].isin(wanted)] if wanted else table
    if days:
        table = table[table["Time (UTC)"].str[:10].between(str(days[0]), str(days[-1]))]
    newest = table.drop(columns="Hash")[::-1]
    if len(refused := newest[newest["Outcome"] == "refused"]):
        st.markdown(f":material/block: **{counted(len(refused), 'refusal')}**, newest first")
        st.dataframe(refused.head(5), hide_index=True)
    widgets.chart(audit_log.activity(table), "activity")
    actions = ", ".join(f"{name} ({n:,})" for name, n in table["Action"].value_counts().items())
    st.markdown(f"**{counted(len(table), 'entry', 'entries')}**: {markdown(actions)}")
    st.dataframe(newest.head(_SHOWN), hide_index=True)
    st.download_button(
        "Export as CSV",
        partial(privacy_text.as_csv, table),
        "log.csv",
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
    )


def ledgers(workspace: WorkspaceSession) -> None:
    datasets = workspace.declared()
    rows = [
        (
            d.name,
            d.version,
            str(d.budget.total),
            str(d.budget.spent),
            "deleted" if d.deleted else "",
        )
        for d in datasets.values()
    ]
    st.dataframe(
        pd.DataFrame(rows, columns=["Dataset", "Version", "Budget", "Spent", "State"]),
        hide_index=True,
    )
    history.show(
        workspace, datasets[st.selectbox("Show the charges of", list(datasets), width=320)]
    )


def head(workspace: WorkspaceSession) -> None:
    st.markdown(
        "Each entry's hash covers the one before, so a change in the middle shows. Someone who can "
        f"write to the workspace could still rewrite the whole chain. {audit_log.KEEP_THE_HEAD}"
    )
    if current := workspace.verify_log().head:
        st.code(current, None, wrap_lines=True)
        st.download_button("Export the head", current, "log-head.txt", on_click="ignore")
    if saved := st.text_input("Check the log against a head that you saved earlier"):
        widgets.verdict(workspace.verify_log(saved).verdict, large=False)


def people(workspace: WorkspaceSession) -> None:
    accounts = {account.name: account.role for account in workspace.oversight.accounts()}
    st.caption(
        _ROLES
        if accounts
        else f"{_ROLES} With any account, every page asks for sign-in. Start with a steward."
    )
    if accounts:
        st.dataframe(pd.DataFrame(accounts.items(), columns=["Name", "Role"]), hide_index=True)
    with st.form("account", clear_on_submit=True):
        with st.container(horizontal=True):
            name = st.text_input("Name").strip()
            role = st.selectbox("Role", ACCOUNT_ROLES, None, placeholder="Choose, or keep")
            password = visitor.new_password("Password")
        with st.container(horizontal=True, vertical_alignment="center"):
            add, change, remove = (
                st.form_submit_button(label) for label in ("Add", "Change", "Remove")
            )
            sure = st.checkbox("Yes, remove this account and its grants")
    if remove and not sure:
        raise BadInput("To remove an account, type its name and tick the box beside Remove.")
    if add and role is None:
        raise BadInput("Choose a role for the new account.")
    if add and role:
        workspace.oversight.add_account(name, role, password())
    elif change:
        workspace.oversight.change_account(name, role=role, password=password() or None)
    elif remove:
        workspace.oversight.remove_account(name)
    if add or change or remove:
        st.rerun()
