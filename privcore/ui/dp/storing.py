"""Store the current table as a dataset, with declarations that the steward confirms."""

from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from privcore.api import declarations as form
from privcore.api.table_session import TableSession
from privcore.api.workspace_session import WorkspaceSession
from privcore.language import constant, english, said, tr
from privcore.present import privacy_text as words
from privcore.present.glossary import GLOSSARY
from privcore.present.text import markdown
from privcore.ui import widgets
from privcore.ui.dp import budgets

_NO_PERSON = constant("None: protect each row")
_EACH_ROW = english(_NO_PERSON)
_KINDS = {
    form.NUMBERS: constant("Numbers"),
    form.CATEGORIES: constant("Categories"),
    form.LEFT_OUT: constant("Leave out"),
}


def store_table(workspace: WorkspaceSession, session: TableSession) -> None:
    for message in st.session_state.pop("stored", ()):
        st.info(markdown(message))
    first = not session.sample and all(known.sample for known in workspace.declared().values())
    label = markdown(tr("Store your own table ({name}) as a dataset", name=session.name))
    box = widgets.lazy_expander(label, "store", opened=first)
    if box.open:
        with box, widgets.problems_shown():
            _form(workspace, session)


def _kept(session: TableSession, name: str) -> dict[str, Any]:
    return {"key": session.key(f"dataset:{name}"), "persist_state": "session"}


def _form(workspace: WorkspaceSession, session: TableSession) -> None:
    frame = _declarations(session)
    with st.container(horizontal=True):
        name = st.text_input(
            tr("Name of the dataset"), Path(session.name).stem, 80, **_kept(session, "name")
        ).strip()
        total = st.number_input(
            tr("Total budget (ε)"),
            0.000001,
            value=1.0,
            step=0.5,
            format="%g",
            help=said(GLOSSARY["Budget"]),
            **_kept(session, "budget"),
        )
        person, max_rows = _unit(session)
    risk = words.risk(total, "person" if person else "row")
    st.caption(tr("Once the whole budget is spent, {risk}. Identifiers are not stored.", risk=risk))
    st.warning(
        tr(
            "Bounds and categories are shown to everyone who asks, without noise. These were "
            "**prefilled from your data**: change any that reveal something, or leave the "
            "column out."
        ),
        icon=":material/error:",
    )
    _edit(session, frame)
    schema = form.schema_of(session, frame, person, max_rows)
    st.markdown("".join(f"\n- {markdown(remark)}" for remark in form.remarks(session, schema)))
    ready = st.checkbox(
        tr("These bounds and categories are public knowledge (tick to store)"),
        **_kept(session, f"confirmed:{list(frame[form.COLUMN])}"),
    )
    earlier = workspace.declared().get(name)
    if earlier and not earlier.deleted:
        ready &= st.checkbox(
            markdown(
                tr(
                    'Replace the rows of "{name}" with this table, as version {version} on the '
                    "same budget",
                    name=name,
                    version=earlier.version + 1,
                )
            ),
            key=session.key(f"replace:{earlier.id}"),
        )
    other_people = st.checkbox(
        tr("These are other people, even if the rows resemble a stored table's"),
        **_kept(session, "other people"),
    )
    if st.button(tr("Store the dataset"), type="primary", disabled=not ready):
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
        tr("Person column"),
        people,
        people.index(roles.person or _EACH_ROW),
        format_func=widgets.labels(people, lambda own: _NO_PERSON if own == _EACH_ROW else own),
        help=tr("Choose one if a person can have several rows."),
        placeholder=tr("Choose an option"),
        **_kept(session, f"person:{people}:{roles.person}"),
    )
    if person == _EACH_ROW:
        return None, None
    return person, st.number_input(
        tr("Rows used of each person"),
        1,
        10_000,
        3,
        help=tr("More rows mean more noise."),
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
            form.COLUMN: text(tr("Column")),
            form.KIND: st.column_config.SelectboxColumn(
                tr("Store as"),
                options=form.KINDS,
                format_func=lambda kind: said(_KINDS[str(kind)]),
                required=True,
                width=110,
            ),
            form.LOW: text(
                tr("Lowest"),
                help=tr("Smaller numbers count as this. For decimals, write 0.0."),
                width=90,
            ),
            form.HIGH: text(tr("Highest"), help=tr("Larger numbers count as this."), width=90),
            form.BINS: text(
                tr("Bins"), help=tr("A number of bins, or edges such as 18, 40, 65."), width=110
            ),
            form.VALUES: text(
                tr("Categories"),
                help=tr("Separated by commas. Other values are not told apart."),
                width=560,
            ),
        },
    )
