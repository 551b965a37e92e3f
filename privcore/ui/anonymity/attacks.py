"""What k-anonymity does not stop, and the risk beyond the table."""

import pandas as pd
import streamlit as st

from privcore.api import closer_look
from privcore.api.table_session import TableSession
from privcore.api.types import GeneralizedTable, Role
from privcore.present import text
from privcore.present.glossary import GLOSSARY
from privcore.ui import widgets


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
    if len(classes := closer_look.uniform_classes(generalized)):
        st.markdown("**Classes where everyone with a known value has the same one**, largest first")
        st.dataframe(classes)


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
            choices = closer_look.commonest_values(session, name)
            first = prepared.table[name].cells(slice(1))[0]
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
            choices = closer_look.commonest_values(session, name)
            ruled_out[name] = st.multiselect(
                label, choices, format_func=text.value, key=session.key(f"not:{name}"), width=340
            )
    widgets.verdict(closer_look.neighbour_learns(session, known, ruled_out), large=False)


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
        for title, table in (("Before", session.original), ("After", session.generalized)):
            st.markdown(f"**{title}.** {closer_look.population_risk(table, size)}")
