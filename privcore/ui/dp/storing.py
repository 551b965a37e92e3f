"""Store the current table as a dataset, with declarations that the steward confirms."""

from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from privcore.api import declarations as form
from privcore.api.table_session import TableSession
from privcore.api.workspace_session import WorkspaceSession
from privcore.present import privacy_text as words
from privcore.present.glossary import GLOSSARY
from privcore.present.text import markdown
from privcore.ui import widgets
from privcore.ui.dp import budgets

_EACH_ROW = "None: protect each row"


def store_table(workspace: WorkspaceSession, session: TableSession) -> None:
    for message in st.session_state.pop("stored", ()):
        st.info(markdown(message))
    box = st.expander(
        markdown(f"Store your own table ({session.name}) as a dataset"),
        key="store",
        on_change="rerun",
    )
    if box.open:
        with box, widgets.problems_shown():
            _form(workspace, session)


def _kept(session: TableSession, name: str) -> dict[str, Any]:
    return {"key": session.key(f"dataset:{name}"), "persist_state": "session"}


def _form(workspace: WorkspaceSession, session: TableSession) -> None:
    frame = _declarations(session)
    with st.container(horizontal=True):
        name = st.text_input("Name", Path(session.name).stem, 80, **_kept(session, "name")).strip()
        total = st.number_input(
            "Total budget (ε)",
            0.000001,
            value=1.0,
            step=0.5,
            format="%g",
            help=GLOSSARY["Budget"],
            **_kept(session, "budget"),
        )
        person, max_rows = _unit(session)
    risk = words.risk(total, "person" if person else "row")
    st.caption(f"Once the whole budget is spent, {risk}. Identifiers are not stored.")
    st.warning(
        "Bounds and categories are shown to everyone who asks, without noise. These were "
        "**prefilled from your data**: change any that reveal something, or leave the column out.",
        icon=":material/error:",
    )
    _edit(session, frame)
    schema = form.schema_of(session, frame, person, max_rows)
    st.markdown("".join(f"\n- {markdown(remark)}" for remark in form.remarks(session, schema)))
    ready = st.checkbox(
        "These bounds and categories are public knowledge",
        **_kept(session, f"confirmed:{list(frame[form.COLUMN])}"),
    )
    earlier = workspace.declared().get(name)
    if earlier and not earlier.deleted:
        ready &= st.checkbox(
            markdown(
                f'Replace the rows of "{name}" with this table, as version '
                f"{earlier.version + 1} on the same budget"
            ),
            key=session.key(f"replace:{earlier.id}"),
        )
    other_people = st.checkbox(
        "These are other people, even if the rows resemble a stored table's",
        **_kept(session, "other people"),
    )
    if st.button("Store the dataset", type="primary", disabled=not ready):
        dataset = workspace.store_table(
            name, session.prepared.table, schema, budget=total, other_people=other_people
        )
        st.session_state["stored"] = [str(dataset), *dataset.warnings]
        del st.session_state["store"]
        budgets.select(dataset.name)
        st.rerun()


def _unit(session: TableSession) -> tuple[str | None, int | None]:
    """It starts as the Overview page has it."""
    roles = session.prepared.roles
    people = [*dict.fromkeys([*filter(None, [roles.person]), *roles.identifiers]), _EACH_ROW]
    person = st.selectbox(
        "Person column",
        people,
        people.index(roles.person or _EACH_ROW),
        help="Choose one if a person can have several rows.",
        **_kept(session, f"person:{people}:{roles.person}"),
    )
    if person == _EACH_ROW:
        return None, None
    return person, st.number_input(
        "Rows used of each person",
        1,
        10_000,
        3,
        help="More rows mean more noise.",
        **_kept(session, "cap"),
    )


def _declarations(session: TableSession) -> pd.DataFrame:
    """Edits are kept outside the widget, which forgets them when it is folded away."""
    prepared = session.prepared
    frame = session.remember(
        "drafts", prepared.roles.identifiers, partial(form.drafted, session)
    ).copy()
    for (column, heading), text in st.session_state.get(session.key("declared"), {}).items():
        frame.loc[frame[form.COLUMN] == column, heading] = text
    return frame


def _edit(session: TableSession, frame: pd.DataFrame) -> None:
    key, text = session.key(f"declarations:{list(frame[form.COLUMN])}"), st.column_config.TextColumn

    def keep() -> None:
        edits = st.session_state.setdefault(session.key("declared"), {})
        for row, changes in st.session_state[key]["edited_rows"].items():
            name = frame[form.COLUMN].iloc[int(row)]
            edits |= {(name, heading): own or "" for heading, own in changes.items()}

    st.data_editor(
        frame,
        key=key,
        on_change=keep,
        hide_index=True,
        disabled=[form.COLUMN],
        column_config={
            form.KIND: st.column_config.SelectboxColumn(
                options=form.KINDS, required=True, width=110
            ),
            form.LOW: text(
                help="Smaller numbers count as this. For decimals, write 0.0.", width=90
            ),
            form.HIGH: text(help="Larger numbers count as this.", width=90),
            form.BINS: text(help="A number of bins, or edges such as 18, 40, 65.", width=110),
            form.VALUES: text(
                help="Separated by commas. Other values are not told apart.", width=560
            ),
        },
    )
