"""Store the current table as a dataset, with declarations that the steward confirms."""

from pathlib import Path

import pandas as pd
import streamlit as st

from privcore.dp.budget import Epsilon
from privcore.dp.declaring import cautions, declare, draft
from privcore.dp.schema import Schema
from privcore.errors import BadInput
from privcore.formatting import join_items, split_items
from privcore.present import privacy_text as words
from privcore.present.glossary import GLOSSARY
from privcore.present.text import markdown
from privcore.ui import widgets
from privcore.ui.dp import budgets
from privcore.ui.table_session import TableSession
from privcore.workspace.workspace import Workspace

_BOUNDS, _BINS, _CATEGORIES = "Bounds (from the data)", "Bins", "Categories (from the data)"


def store_table(workspace: Workspace, session: TableSession) -> None:
    for message in st.session_state.pop("stored", ()):
        st.info(markdown(message))
    form = st.expander(
        markdown(f"Store your own table ({session.name}) as a dataset"),
        key="store",
        on_change="rerun",
    )
    if form.open:
        with form, widgets.problems_shown():
            _form(workspace, session)


def _drafts(session: TableSession) -> pd.DataFrame:
    prepared = session.prepared
    drafts = {
        c.name: draft(c) for c in prepared.table.columns if c.name not in prepared.roles.identifiers
    }
    rows = [(name, own.bounds, "", join_items(own.categories)) for name, own in drafts.items()]
    return pd.DataFrame(rows, columns=["Column", _BOUNDS, _BINS, _CATEGORIES], dtype=str)


def _form(workspace: Workspace, session: TableSession) -> None:
    prepared = session.prepared
    if session.streamed:
        raise BadInput("A file opened by path cannot be stored. Upload the table instead.")
    with st.container(horizontal=True):
        name = st.text_input(
            "Name",
            Path(session.name).stem,
            80,
            key=session.key("dataset name"),
            help="An existing name makes a new version on the same ledger.",
        )
        total = st.number_input(
            "Total budget (ε)", 0.000001, value=1.0, step=0.5, format="%g", help=GLOSSARY["Budget"]
        )
        likely = prepared.roles.person or next(iter(prepared.repeats), None)
        people = [n for n in prepared.table.names if n in prepared.roles.identifiers or n == likely]
        person = st.selectbox(
            "Person column",
            people,
            people.index(likely) if likely else None,
            placeholder="None: protect each row",
            help="Choose one if a person can have several rows.",
        )
        max_rows = (
            st.number_input(
                "Rows used of each person", 1, 10_000, 3, help="More rows mean more noise."
            )
            if person
            else None
        )
    st.caption(f"Once the whole budget is spent, {words.risk(total)}. Identifiers are not stored.")
    st.warning(
        "Bounds and categories are shown to everyone who asks, without noise. These were "
        "**prefilled from your data**: change any that reveal something, or clear them.",
        icon=":material/error:",
    )
    edited = st.data_editor(
        session.remember("drafts", prepared, lambda: _drafts(session)),
        key=session.key(f"declarations:{people}"),
        hide_index=True,
        disabled=["Column"],
        column_config={
            _BOUNDS: st.column_config.TextColumn(
                help="lowest:highest, as 0:120. Values outside are clamped."
            ),
            _BINS: st.column_config.TextColumn(
                help="For histograms: a number of bins, or edges such as 18, 40, 65."
            ),
            _CATEGORIES: st.column_config.TextColumn(
                help="Separated by commas. Other values are left out."
            ),
        },
    ).fillna("")
    confirmed = st.checkbox(
        "These bounds and categories are public knowledge", key=session.key(f"confirmed:{people}")
    )
    other_people = st.checkbox(
        "These are other people, even if the rows resemble a stored table's",
        key=session.key("other people"),
    )
    if st.button("Store the dataset", type="primary", disabled=not confirmed):
        schema = _schema(session, edited, person, max_rows)
        added = workspace.add_dataset(
            name.strip(),
            prepared.table,
            schema,
            Epsilon.parse(f"{total:.6f}", "The budget"),
            other_people=other_people,
        )
        st.session_state["stored"] = [words.added(added), *cautions(prepared.table, schema)]
        del st.session_state["store"]
        budgets.select(added.dataset.name)
        st.rerun()


def _schema(
    session: TableSession, edited: pd.DataFrame, person: str | None, max_rows: int | None
) -> Schema:
    def given(heading: str) -> dict[str, str]:
        return {
            n: text
            for n, text in zip(edited["Column"], edited[heading], strict=True)
            if text.strip()
        }

    bounds, categories = given(_BOUNDS), given(_CATEGORIES)
    return declare(
        session.prepared.table,
        bounds=bounds,
        categories={name: split_items(text) for name, text in categories.items()},
        bins=given(_BINS),
        person=person,
        max_rows=max_rows,
        leave_out=set(session.prepared.table.names) - set(bounds) - set(categories),
    )
