"""Choose a stored dataset; see its budget and history, and manage it."""

import streamlit as st

from privcore.api.types import Dataset
from privcore.api.workspace_session import WorkspaceSession
from privcore.present import privacy_charts as charts
from privcore.present import privacy_text as words
from privcore.present.glossary import GLOSSARY
from privcore.present.text import markdown
from privcore.ui import widgets


def choose_dataset(workspace: WorkspaceSession) -> Dataset:
    """The choice is kept in the address, so that a reload shows the same budget."""
    datasets = {name: own for name, own in workspace.declared().items() if not own.deleted}
    wanted = st.query_params.get("dataset") or st.session_state.get("dataset")
    if wanted and wanted not in datasets:
        widgets.problem(
            f'Refused: "{wanted}" was deleted or is not open to you. Nothing was charged.'
        )
        _forget()
    if not datasets:
        st.info("No dataset is open to you yet. Ask a steward to grant you one.")
        st.stop()
    name = st.session_state["dataset"] = wanted if wanted in datasets else next(iter(datasets))
    picker, about = st.columns([1, 2], vertical_alignment="bottom")
    picker.selectbox("Dataset", list(datasets), **widgets.bound("dataset:picker", name, select))
    dataset = datasets[name]
    kind = "A synthetic sample." if dataset.sample else f"Version {dataset.version}."
    (about.warning if dataset.other_units else about.caption)(
        markdown(f"{kind} {words.protected_unit(dataset)}")
    )
    return dataset


def select(name: str) -> None:
    st.session_state["dataset"] = st.query_params["dataset"] = name


def _forget() -> None:
    st.query_params.pop("dataset", None)
    st.session_state.pop("dataset", None)


def gauge(workspace: WorkspaceSession, dataset: Dataset) -> None:
    budget = dataset.budget
    st.markdown(
        f"**Budget: {budget.spent} of {budget.total} spent**, {budget.remaining} left",
        help=GLOSSARY["Budget"],
    )
    widgets.chart(charts.gauge(budget), "gauge")
    if dataset.share:
        st.markdown(f"Your share: **{dataset.share.spent} of {dataset.share.total}** spent.")
    if budget.spent.millionths and not dataset.other_units:
        st.caption(words.guarantee(dataset, float(budget.spent)))
    widgets.chart(charts.spending(workspace.charges(dataset.name), budget), "spending")


def _grants(workspace: WorkspaceSession, dataset: Dataset) -> None:
    analysts = [
        account.name for account in workspace.oversight.accounts() if account.role == "analyst"
    ]
    if not analysts:
        st.markdown("There are no analysts yet. Add accounts on the Log page.")
        return
    for name, share in workspace.oversight.grants(dataset.name).items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"{name}: {f'a share of ε = {share}' if share else 'the whole budget'}")
            if st.button("Revoke", key=f"revoke:{name}"):
                workspace.oversight.revoke(dataset.name, name)
                st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        analyst = st.selectbox("Analyst", analysts)
        amount = st.number_input(
            "Personal share of the budget",
            0.000001,
            value=None,
            step=0.1,
            format="%g",
            placeholder="No limit of their own",
        )
        if st.button("Grant"):
            workspace.grant(dataset.name, analyst, amount)
            st.rerun()


def manage(workspace: WorkspaceSession, dataset: Dataset) -> None:
    if not workspace.gate.may("manage"):
        return
    with st.expander("Who may ask"), widgets.problems_shown():
        _grants(workspace, dataset)
    if st.button("View stored rows", help="Each look is logged."):
        st.dataframe(workspace.rows(dataset.name), hide_index=True)
    if dataset.sample:
        if st.button(
            "Reset the sample's budget", help="A real dataset's budget can never be reset."
        ):
            workspace.reset_budget(dataset.name)
            st.rerun()
        return
    with st.expander("Change the budget, or delete this dataset"), widgets.problems_shown():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            total = st.number_input(
                "Total budget",
                0.000001,
                value=float(dataset.budget.total),
                step=0.5,
                format="%g",
                width=200,
                key=f"total:{dataset.id}",
            )
            if st.button("Change the budget"):
                workspace.set_budget(dataset.name, total)
                st.rerun()
        st.caption(markdown(words.guarantee(dataset, total)))
        sure = st.checkbox(
            "Delete the stored rows. What was spent is remembered.", key=f"delete:{dataset.id}"
        )
        if st.button("Delete", disabled=not sure):
            workspace.delete_dataset(dataset.name)
            _forget()
            st.rerun()
