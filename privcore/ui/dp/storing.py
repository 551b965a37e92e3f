"""Store the current table as a dataset, with declarations that the steward confirms."""

from pathlib import Path

import pandas as pd
import streamlit as st

from privcore.api.table_session import TableSession
from privcore.api.workspace_session import WorkspaceSession, drafts
from privcore.formatting import join_items
from privcore.present import privacy_text as words
from privcore.present.glossary import GLOSSARY
from privcore.present.text import markdown
from privcore.ui import widgets
from privcore.ui.dp import budgets

_BOUNDS, _BINS, _CATEGORIES = "Bounds (from the data)", "Bins", "Categories (from the data)"


def store_table(workspace: WorkspaceSession, session: TableSession) -> None:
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


def _form(workspace: WorkspaceSession, session: TableSession) -> None:
    prepared = session.prepared
    rows = [(n, own.bounds, "", join_items(own.categories)) for n, own in drafts(session).items()]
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
        pd.DataFrame(rows, columns=["Column", _BOUNDS, _BINS, _CATEGORIES], dtype=str),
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
        dataset = workspace.store_table(
            name.strip(),
            session,
            budget=total,
            bounds=_given(edited, _BOUNDS),
            categories=_given(edited, _CATEGORIES),
            bins=_given(edited, _BINS),
            person=person,
            max_rows=max_rows,
            other_people=other_people,
        )
        st.session_state["stored"] = [str(dataset), *dataset.warnings]
        del st.session_state["store"]
        budgets.select(dataset.name)
        st.rerun()


def _given(edited: pd.DataFrame, heading: str) -> dict[str, str]:
    pairs = zip(edited["Column"], edited[heading], strict=True)
    return {name: text for name, text in pairs if text.strip()}
