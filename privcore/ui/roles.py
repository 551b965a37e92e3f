"""The table in which a user confirms each column's role."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from privcore.present.glossary import GLOSSARY
from privcore.present.text import markdown, shorten
from privcore.present.verdicts import ROLE_NAMES
from privcore.tables.lexicon import Role
from privcore.tables.roles.assignment import Roles
from privcore.ui import widgets
from privcore.ui.desk import Desk

_ROLES = {name: role for role, name in ROLE_NAMES.items()}


def edit_roles(desk: Desk) -> None:
    for place, name in zip(st.columns(len(_ROLES)), _ROLES, strict=True):
        place.caption(f"**{name}.** {GLOSSARY[name]}")
    study = desk.study
    rows = []
    for column in study.sample.columns:
        role, suggested = study.roles.by_column[column.name], study.suggestions[column.name]
        why = (
            suggested.reason
            if role is suggested.role
            else f"Your choice. Suggested: {ROLE_NAMES[suggested.role].lower()}."
        )
        examples = ", ".join(shorten(value, 20) for value in column.values[:3] if value)
        rows.append((column.name, ROLE_NAMES[role], why, examples))
    key = desk.key("roles")
    st.data_editor(
        pd.DataFrame(rows, columns=["Column", "Role", "Why", "Examples"]),
        key=key,
        on_change=partial(_apply_edits, desk, key),
        hide_index=True,
        height="content" if len(rows) <= 16 else 600,
        disabled=["Column", "Why", "Examples"],
        column_config={
            "Role": st.column_config.SelectboxColumn(
                "Role (double-click to change)", options=list(_ROLES), required=True
            )
        },
    )


def _apply_edits(desk: Desk, key: str) -> None:
    roles, names = desk.study.roles, desk.study.sample.names
    edits = st.session_state[key]["edited_rows"].items()
    changed = {names[int(row)]: _ROLES[edit["Role"]] for row, edit in edits if edit.get("Role")}
    by_column = dict(roles.by_column) | changed
    person = roles.person if by_column.get(roles.person or "") is Role.IDENTIFIER else None
    with widgets.problems_shown():
        desk.set_roles(Roles(by_column, person))


def choose_person(desk: Desk) -> None:
    study = desk.study
    if not study.repeats and study.roles.person is None:
        return
    candidates = list(dict.fromkeys([*study.repeats, *study.roles.identifiers]))
    with st.container(border=True):
        st.markdown(
            f"**Rows are not people.** {markdown(candidates[0])} repeats, so a class of five rows "
            "could be one person five times."
        )
        st.selectbox(
            "Size classes by person, using this column",
            candidates,
            None,
            placeholder="No: count each row as a person",
            width=420,
            **widgets.bound(
                desk.key("person"),
                study.roles.person,
                lambda name: desk.set_roles(replace(study.roles, person=name)),
            ),
        )
