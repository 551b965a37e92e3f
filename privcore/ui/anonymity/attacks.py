"""What k-anonymity does not stop, and the risk beyond the table."""

import pandas as pd
import streamlit as st

from privcore.api import closer_look
from privcore.api.table_session import TableSession
from privcore.api.types import GeneralizedTable, Role
from privcore.language import said, tr
from privcore.present import text
from privcore.present.glossary import GLOSSARY
from privcore.ui import widgets


def homogeneity(generalized: GeneralizedTable) -> None:
    st.caption(tr("A crowd does not help if everyone in it shares the secret."))
    if not generalized.audit.sensitive:
        st.markdown(tr("No released column is marked as sensitive. Mark one on the Overview page."))
        return
    rows = [
        (n, c.l, round(c.t, 3), c.uniform_classes, c.uniform_rows)
        for n, c in generalized.audit.sensitive.items()
    ]
    header = [
        tr("Sensitive column"),
        tr("l-diversity"),
        tr("t-closeness"),
        tr("Classes with one value"),
        tr("Rows in them"),
    ]
    helps = {header[1]: said(GLOSSARY["l"]), header[2]: said(GLOSSARY["t"])}
    config = {str(name): st.column_config.Column(help=meaning) for name, meaning in helps.items()}
    st.dataframe(pd.DataFrame(rows, columns=header), hide_index=True, column_config=config)
    if len(classes := closer_look.uniform_classes(generalized)):
        st.markdown(
            tr("**Classes where everyone with a known value has the same one**, largest first")
        )
        st.dataframe(classes)


def neighbour(session: TableSession) -> None:
    prepared = session.prepared
    st.caption(
        tr("Enter what someone might know about a person, and see what the release tells them.")
    )
    names = st.multiselect(
        tr("The neighbour knows"),
        [
            *prepared.roles.quasi,
            *(() if session.streamed else prepared.roles.having(Role.ORDINARY)),
        ],
        prepared.roles.quasi[:4],
        key=session.key("knows"),
        placeholder=tr("Choose options"),
    )
    known, ruled_out = {}, {}
    example = session.generalized.kept_rows[:1]
    with st.container(horizontal=True):
        for name in names:
            choices = closer_look.commonest_values(session, name)
            first = next(iter(prepared.table[name].take(example).cells()), None)
            known[name] = st.selectbox(
                text.markdown(name),
                choices,
                choices.index(first) if first in choices else 0,
                text.value,
                key=session.key(f"known:{name}"),
                accept_new_options=True,
                placeholder=tr("Choose or add an option"),
                width=220,
            )
    with st.container(horizontal=True):
        for name in prepared.roles.sensitive:
            label = text.markdown(tr("…and that their {name} is not", name=name))
            choices = closer_look.commonest_values(session, name)
            ruled_out[name] = st.multiselect(
                label,
                choices,
                format_func=text.value,
                key=session.key(f"not:{name}"),
                width=340,
                placeholder=tr("Choose options"),
            )
    widgets.verdict(closer_look.neighbour_learns(session, known, ruled_out), large=False)


def population(session: TableSession) -> None:
    st.caption(
        tr(
            "If the table is a random sample, a row that is unique here may have twins "
            "outside it. That only helps against someone who does not know who is in the "
            "table."
        )
    )
    size = st.number_input(
        tr("People in the population it was drawn from"),
        1,
        value=None,
        placeholder=tr("For example {number}", number=100 * session.prepared.rows),
        key=session.key("population"),
        persist_state="session",
        width=360,
    )
    if size:
        for title, table in ((tr("Before"), session.original), (tr("After"), session.generalized)):
            risk = closer_look.population_risk(table, size)
            st.markdown(tr("**{when}.** {risk}", when=title, risk=risk))
