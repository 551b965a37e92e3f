"""Buttons that spend from a budget, once for each press."""

import secrets
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from privcore.api.types import Charge, Dataset
from privcore.api.workspace_session import Quote, WorkspaceSession
from privcore.errors import PrivcoreError
from privcore.language import said, sentences, tr
from privcore.present.glossary import GLOSSARY
from privcore.present.text import markdown
from privcore.ui import widgets


def kept(dataset: Dataset, name: str) -> dict[str, Any]:
    """Arguments by which a widget keeps its value while another tab is open."""
    return {"key": f"{name}:{dataset.id}", "persist_state": "session"}


def epsilon(dataset: Dataset, name: str, usual: float) -> float:
    return st.number_input(
        tr("ε to spend"),
        0.000001,
        value=usual,
        step=0.1,
        format="%g",
        help=said(GLOSSARY["ε"]),
        width=170,
        **kept(dataset, f"{name}:epsilon"),
    )


def button(
    label: str, dataset: Dataset, pay: Callable[[str], None], *, name: str, primary: bool = True
) -> bool:
    """Tells whether the press was refused.

    Paying changes the button's key, so a second click on the old one does nothing, and app.py
    makes the new one ignore clicks for a moment. A rerun that interrupts the payment replays its
    token, which is charged once. A click meant for another dataset finds no button.
    """
    token = st.session_state.setdefault("token", secrets.token_hex(8))
    key = f"pay-{name}-{dataset.id}-{token}"
    if not st.button(label, key=key, type="primary" if primary else "secondary"):
        return False
    try:
        with st.spinner(tr("Adding noise…")):
            pay(token)
    except PrivcoreError as refusal:
        widgets.problem(refusal)
        return True
    del st.session_state["token"]
    return st.rerun()


def offer(
    workspace: WorkspaceSession, quote: Quote, verbs: tuple[str, str], expected: str = ""
) -> Charge | None:
    """State the cost and offer to pay. Gives the stored result to show, if there is one.

    The verbs label the button, for a first time and for a repeat.
    """
    dataset, asked = quote.dataset, quote.question
    if asked.epsilon > dataset.available:
        cost = tr(
            "This costs **ε = {epsilon}**, more than the {remaining} that remains.",
            epsilon=asked.epsilon,
            remaining=dataset.available,
        )
    else:
        cost = tr(
            "This costs **ε = {epsilon}** and leaves **{remaining}**.",
            epsilon=asked.epsilon,
            remaining=dataset.available - asked.epsilon,
        )
    st.markdown(sentences([cost, expected]))
    label = verbs[bool(quote.earlier)]
    if button(
        label, dataset, partial(workspace.pay, quote), name="quote", primary=not quote.earlier
    ):
        return None
    charges = reversed(workspace.charges(dataset.name))
    return quote.earlier or next((c for c in charges if c.question.kind == asked.kind), None)


def provenance(charge: Charge, quote: Quote) -> None:
    which = (
        tr("Stored, and free to read again.")
        if quote.earlier
        else tr("The latest, from an earlier request.")
    )
    facts = {"epsilon": charge.epsilon, "version": charge.version, "dataset": charge.dataset}
    if (charge.dataset, charge.version) == (quote.dataset.name, quote.dataset.version):
        source = tr("It cost ε = {epsilon}, and is from version {version} of {dataset}.", **facts)
    else:
        source = tr(
            "It cost ε = {epsilon}, and is from version {version} of {dataset}, which is not the "
            "table now chosen.",
            **facts,
        )
    st.caption(markdown(sentences([which, source])))
