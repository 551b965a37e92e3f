"""What k-anonymity does not stop, and the risk beyond the table."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import streamlit as st

from privcore.anonymity.exposure import infer, uniform_classes
from privcore.anonymity.outcome import Outcome
from privcore.anonymity.population import estimate_uniques
from privcore.present import text, verdicts
from privcore.present.glossary import GLOSSARY
from privcore.tables.lexicon import Role
from privcore.tables.table import Column
from privcore.ui import widgets
from privcore.ui.desk import Desk

_MOST_CHOICES = 2000


def homogeneity(outcome: Outcome) -> None:
    st.caption("A crowd does not help if everyone in it shares the secret.")
    if not outcome.audit.sensitive:
        st.markdown("No released column is marked as sensitive. Mark one on the Overview page.")
        return
    rows = [
        (n, c.l, round(c.t, 3), c.uniform_classes, c.uniform_rows)
        for n, c in outcome.audit.sensitive.items()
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
    if classes := uniform_classes(outcome):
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


def neighbour(desk: Desk) -> None:
    study = desk.study
    st.caption("Enter what someone might know about a person, and see what the release tells them.")
    names = st.multiselect(
        "The neighbour knows",
        [*study.roles.quasi, *(() if desk.streamed else study.roles.having(Role.ORDINARY))],
        study.roles.quasi[:4],
        key=desk.key("knows"),
    )
    known, ruled_out = {}, {}
    with st.container(horizontal=True):
        for name in names:
            column = study.table[name]
            choices, first = _choices(column), column.cells(slice(1))[0]
            known[name] = st.selectbox(
                text.markdown(name),
                choices,
                choices.index(first) if first in choices else 0,
                text.value,
                key=desk.key(f"known:{name}"),
                accept_new_options=True,
                width=220,
            )
    with st.container(horizontal=True):
        for name in study.roles.sensitive:
            label = text.markdown(f"…and that their {name} is not")
            choices = _choices(study.table[name])
            ruled_out[name] = st.multiselect(
                label, choices, format_func=text.value, key=desk.key(f"not:{name}"), width=340
            )
    inference = infer(desk.outcome, known, ruled_out)
    widgets.verdict(verdicts.inference_verdict(inference, desk.protection.k), large=False)


def population(desk: Desk) -> None:
    st.caption(
        "If the table is a random sample, a row that is unique here may have twins outside it. "
        "That only helps against someone who does not know who is in the table."
    )
    size = st.number_input(
        "People in the population it was drawn from",
        1,
        value=None,
        placeholder=f"For example {100 * desk.study.rows}",
        key=desk.key("population"),
        persist_state="session",
        width=360,
    )
    if size:
        outcome = desk.outcome
        for title, sizes in (("Before", desk.study.exact.sizes), ("After", outcome.classes.sizes)):
            st.markdown(
                f"**{title}.** {verdicts.population_summary(estimate_uniques(sizes, size))}"
            )
