"""Choose a stored dataset; see its budget and history, and manage it."""

import streamlit as st

from privcore.api.types import Dataset
from privcore.api.workspace_session import WorkspaceSession
from privcore.language import said, sentences, tr
from privcore.present import privacy_charts as charts
from privcore.present import privacy_text as words
from privcore.present.glossary import GLOSSARY
from privcore.present.text import markdown
from privcore.ui import widgets


def choose_dataset(workspace: WorkspaceSession) -> Dataset:
    """The choice is kept in the address, so that a reload shows the same budget."""
    sample = workspace.sample_name()
    datasets = {name: own for name, own in workspace.declared().items() if not own.deleted}
    wanted = st.query_params.get("dataset") or st.session_state.get("dataset")
    if wanted and wanted not in datasets:
        widgets.problem(
            tr(
                'Refused: "{name}" was deleted or is not open to you. Nothing was charged.',
                name=wanted,
            )
        )
        _forget()
    if not datasets:
        st.info(tr("No dataset is open to you yet. Ask a steward to grant you one."))
        st.stop()
    first = min(datasets, key=lambda name: (datasets[name].sample, name != sample))
    name = st.session_state["dataset"] = wanted if wanted in datasets else first
    picker, about = st.columns([1, 2], vertical_alignment="bottom")
    picker.selectbox(
        tr("Dataset"),
        list(datasets),
        placeholder=tr("Choose an option"),
        **widgets.bound("dataset:picker", name, select),
    )
    dataset = datasets[name]
    kind = (
        tr("A synthetic sample.")
        if dataset.sample
        else tr("Version {version}.", version=dataset.version)
    )
    (about.warning if dataset.other_units else about.caption)(
        markdown(sentences([kind, words.protected_unit(dataset)]))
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
        tr(
            "**Budget: {spent} of {total} spent**, {remaining} left",
            spent=budget.spent,
            total=budget.total,
            remaining=budget.remaining,
        ),
        help=said(GLOSSARY["Budget"]),
    )
    widgets.chart(charts.gauge(budget), "gauge")
    if share := dataset.share:
        st.markdown(
            tr("Your share: **{spent} of {total}** spent.", spent=share.spent, total=share.total)
        )
    if budget.spent.millionths and not dataset.other_units:
        st.caption(words.guarantee(dataset, float(budget.spent)))
    widgets.chart(charts.spending(workspace.charges(dataset.name), budget), "spending")


def _grants(workspace: WorkspaceSession, dataset: Dataset) -> None:
    analysts = [
        account.name for account in workspace.oversight.accounts() if account.role == "analyst"
    ]
    if not analysts:
        st.markdown(tr("There are no analysts yet. Add accounts on the Log page."))
        return
    for name, share in workspace.oversight.grants(dataset.name).items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(
                tr("{name}: a share of ε = {share}", name=name, share=share)
                if share
                else tr("{name}: the whole budget", name=name)
            )
            if st.button(tr("Revoke"), key=f"revoke:{name}"):
                workspace.oversight.revoke(dataset.name, name)
                st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        analyst = st.selectbox(
            tr("Analyst"),
            analysts,
            key=f"grant:analyst:{dataset.id}",
            placeholder=tr("Choose an option"),
        )
        amount = st.number_input(
            tr("Personal share of the budget"),
            0.000001,
            value=None,
            step=0.1,
            format="%g",
            placeholder=tr("No limit of their own"),
            key=f"grant:share:{dataset.id}",
        )
        if st.button(tr("Grant")):
            workspace.grant(dataset.name, analyst, amount)
            st.rerun()


def manage(workspace: WorkspaceSession, dataset: Dataset) -> None:
    if not workspace.gate.may("manage"):
        return
    with st.expander(tr("Who may ask")), widgets.problems_shown():
        _grants(workspace, dataset)
    if st.button(tr("View stored rows"), help=tr("Each look is logged.")):
        st.dataframe(workspace.rows(dataset.name), hide_index=True)
    if dataset.sample:
        if st.button(
            tr("Reset the sample's budget"), help=tr("A real dataset's budget can never be reset.")
        ):
            workspace.reset_budget(dataset.name)
            st.rerun()
        return
    with st.expander(tr("Change the budget, or delete this dataset")), widgets.problems_shown():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            total = st.number_input(
                tr("Total budget"),
                0.000001,
                value=float(dataset.budget.total),
                step=0.5,
                format="%g",
                width=200,
                key=f"total:{dataset.id}",
            )
            if st.button(tr("Change the budget")):
                workspace.set_budget(dataset.name, total)
                st.rerun()
        st.caption(markdown(words.guarantee(dataset, total)))
        sure = st.checkbox(
            tr("Delete the stored rows. What was spent is remembered."), key=f"delete:{dataset.id}"
        )
        if st.button(tr("Delete"), disabled=not sure):
            workspace.delete_dataset(dataset.name)
            _forget()
            st.rerun()
