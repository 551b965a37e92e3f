"""Read the audit log and the ledgers, and manage accounts."""

from functools import partial

import pandas as pd
import streamlit as st

from privcore.api.types import ACCOUNT_ROLES
from privcore.api.workspace_session import WorkspaceSession
from privcore.errors import BadInput
from privcore.language import constant, sentences, speaking, tr, tr_n
from privcore.present import audit_log, privacy_text
from privcore.present.text import markdown
from privcore.ui import visitor, widgets
from privcore.ui.dp import history

_SHOWN = 2000
_ROLES = constant(
    "A steward sees rows, releases, sets budgets and grants. An analyst gets noisy answers and "
    "predictions from what is granted. An auditor reads the log and the ledgers."
)


def entries(workspace: WorkspaceSession) -> None:
    log = workspace.log()
    table = audit_log.log_table(log)
    with speaking("en"):  # Filters hold English values, and so outlast a switch of language.
        stored = audit_log.log_table(log)
    if table.empty:
        st.markdown(
            tr("Nothing has happened yet. Upload a table or ask a question, and it will be here.")
        )
        return
    filters = {"Who": tr("Who"), "Dataset": tr("Dataset"), "Action": tr("Action")}
    with st.container(horizontal=True):
        chosen = {c: _filter(label, stored[c], table[c]) for c, label in filters.items()}
        days = st.date_input(tr("Between"), [], format="YYYY-MM-DD", key="log filter:days")
    for column, wanted in chosen.items():
        table = table[stored.loc[table.index, column].isin(wanted)] if wanted else table
    if days:
        table = table[table["Time (UTC)"].str[:10].between(str(days[0]), str(days[-1]))]
    newest = table.drop(columns="Hash")[::-1]
    if len(refused := newest[stored.loc[newest.index, "Outcome"] == "refused"]):
        refusals = tr_n(
            "**{count} refusal**, newest first", "**{count} refusals**, newest first", len(refused)
        )
        st.markdown(f":material/block: {refusals}")
        st.dataframe(privacy_text.translated_columns(refused.head(5)), hide_index=True)
    widgets.chart(audit_log.activity(table), "activity")
    counts = table["Action"].value_counts().items()
    actions = markdown(", ".join(f"{name} ({n:,})" for name, n in counts))
    st.markdown(
        tr_n(
            "**{count} entry**: {actions}",
            "**{count} entries**: {actions}",
            len(table),
            actions=actions,
        )
    )
    st.dataframe(privacy_text.translated_columns(newest.head(_SHOWN)), hide_index=True)
    st.download_button(
        tr("Export as CSV"),
        partial(privacy_text.as_csv, privacy_text.translated_columns(table)),
        "log.csv",
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
    )


def _filter(label: str, stored: "pd.Series[str]", shown: "pd.Series[str]") -> list[str]:
    names = dict(zip(stored, shown, strict=True))
    options = sorted(set(names) - {""})
    return st.multiselect(
        label,
        options,
        format_func=widgets.labels(options, names.__getitem__),
        placeholder=tr("Any"),
        key=f"log filter:{stored.name}",
    )


def ledgers(workspace: WorkspaceSession) -> None:
    datasets = workspace.declared()
    rows = [
        (
            d.name,
            d.version,
            str(d.budget.total),
            str(d.budget.spent),
            str(tr("deleted")) if d.deleted else "",
        )
        for d in datasets.values()
    ]
    st.dataframe(
        pd.DataFrame(
            rows, columns=[tr("Dataset"), tr("Version"), tr("Budget"), tr("Spent"), tr("State")]
        ),
        hide_index=True,
    )
    name = st.selectbox(
        tr("Show the charges of"),
        list(datasets),
        width=320,
        key="log ledger",
        placeholder=tr("Choose an option"),
    )
    history.show(workspace, datasets[name])


def head(workspace: WorkspaceSession) -> None:
    about = tr(
        "Each entry's hash covers the one before, so a change in the middle shows. Someone who can "
        "write to the workspace could still rewrite the whole chain."
    )
    st.markdown(sentences([about, audit_log.KEEP_THE_HEAD]))
    if current := workspace.verify_log().head:
        st.code(current, None, wrap_lines=True)
        st.download_button(tr("Export the head"), current, "log-head.txt", on_click="ignore")
    if saved := st.text_input(
        tr("Check the log against a head that you saved earlier"), key="log head"
    ):
        widgets.verdict(workspace.verify_log(saved).verdict, large=False)


def people(workspace: WorkspaceSession) -> None:
    accounts = {account.name: account.role for account in workspace.oversight.accounts()}
    first = tr(
        "With any account, every page asks for sign-in. Start with a steward. Download your work "
        "first: the table and policies that you have open will be closed."
    )
    st.caption(sentences([_ROLES, "" if accounts else first]))
    role_name = widgets.labels(ACCOUNT_ROLES, visitor.ROLE_NAMES.__getitem__)
    if accounts:
        rows = [(name, role_name(role)) for name, role in accounts.items()]
        st.dataframe(pd.DataFrame(rows, columns=[tr("Name"), tr("Role")]), hide_index=True)
    with st.form("account", clear_on_submit=True):
        with st.container(horizontal=True):
            name = st.text_input(tr("Name")).strip()
            role = st.selectbox(
                tr("Role"),
                ACCOUNT_ROLES,
                None if accounts else ACCOUNT_ROLES.index("steward"),
                format_func=role_name,
                placeholder=tr("Choose, or keep"),
            )
            password = visitor.new_password(tr("Password"))
        with st.container(horizontal=True, vertical_alignment="center"):
            add, change, remove = (
                st.form_submit_button(label) for label in (tr("Add"), tr("Change"), tr("Remove"))
            )
            sure = st.checkbox(tr("Yes, remove this account and its grants"))
    if remove and not sure:
        raise BadInput(tr("To remove an account, type its name and tick the box beside Remove."))
    if add and role is None:
        raise BadInput(tr("Choose a role for the new account."))
    if add and role:
        workspace.oversight.add_account(name, role, password())
    elif change:
        workspace.oversight.change_account(name, role=role, password=password() or None)
    elif remove:
        workspace.oversight.remove_account(name)
    if add or change or remove:
        st.rerun()
