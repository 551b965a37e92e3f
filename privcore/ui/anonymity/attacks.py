"""What k-anonymity does not stop, and the risk beyond the table."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import streamlit as st

from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.risk.attacks import infer, uniform_classes
from privcore.anonymity.risk.population import estimate_uniques
from privcore.present import text, verdicts
from privcore.present.glossary import GLOSSARY
from privcore.tables.table import Column
from privcore.tables.words.lexicon import Role
from privcore.ui import widgets
from privcore.ui.table_session import TableSession

_MOST_CHOICES = 2000


def homogeneity(generalized: GeneralizedTable) -> None:
    st.caption("A crowd does not help if everyone in it shares the secret.")
    if not generalized.audit.sensitive:
        st.markdown("No released column is marked as sensitive. Mark one on the Overview page.")
        return
    rows = [
        (n, c.l, round(c.t, 3), c.uniform_classes, c.uniform_rows)
        for n, c in generalized.audit.sensitive.items()
    ]
    header = [
        "Sensitive column",
        "l-diversity",
        "t-closeness",
        "Classes with one value",
        "Rows in them",
    ]
    helps = {"l-diversity": GLOSSARY["l"], "t-closeness": GLOSSARY["t"]}
    config = {name: st.column_config.Column(help=meaning) for name, meaning in helps.items()}
    st.dataframe(pd.DataFrame(rows, columns=header), hide_index=True, column_config=config)
    if classes := uniform_classes(generalized):
        st.markdown("**Classes where everyone with a known value has the same one**, largest first")
        frame = pd.DataFrame([c.labels for c in classes])
        frame.index = pd.MultiIndex.from_tuples(
            [(c.size, f"{c.column}: {c.value}") for c in classes],
            names=["Class size", "Gives away"],
        )
        st.dataframe(frame)


def _choices(column: Column) -> Sequence[str]:
    commonest = np.argsort(-column.counts, kind="stable")[:_MOST_CHOICES].tolist()
    return sorted(column.values[n] for n in commonest)


def neighbour(session: TableSession) -> None:
    prepared = session.prepared
    st.caption("Enter what someone might know about a person, and see what the release tells them.")
    names = st.multiselect(
        "The neighbour knows",
        [
            *prepared.roles.quasi,
            *(() if session.streamed else prepared.roles.having(Role.ORDINARY)),
        ],
        prepared.roles.quasi[:4],
        key=session.key("knows"),
    )
    known, ruled_out = {}, {}
    with st.container(horizontal=True):
        for name in names:
            column = prepared.table[name]
            choices, first = _choices(column), column.cells(slice(1))[0]
            known[name] = st.selectbox(
                text.markdown(name),
                choices,
                choices.index(first) if first in choices else 0,
                text.value,
                key=session.key(f"known:{name}"),
                accept_new_options=True,
                width=220,
            )
    with st.container(horizontal=True):
        for name in prepared.roles.sensitive:
            label = text.markdown(f"…and that their {name} is not")
            choices = _choices(prepared.table[name])
            ruled_out[name] = st.multiselect(
                label, choices, format_func=text.value, key=session.key(f"not:{name}"), width=340
            )
    inference = infer(session.generalized, known, ruled_out)
    widgets.verdict(verdicts.inference_verdict(inference, session.protection.k), large=False)


def population(session: TableSession) -> None:
    st.caption(
        "If the table is a random sample, a row that is unique here may have twins outside it. "
        "That only helps against someone who does not know who is in the table."
    )
    size = st.number_input(
        "People in the population it was drawn from",
        1,
        value=None,
        placeholder=f"For example {100 * session.prepared.rows}",
        key=session.key("population"),
        persist_state="session",
        width=360,
    )
    if size:
        generalized = session.generalized
        for title, sizes in (
            ("Before", session.prepared.exact.sizes),
            ("After", generalized.classes.sizes),
        ):
            st.markdown(
                f"**{title}.** {verdicts.population_summary(estimate_uniques(sizes, size))}"
            )
