"""The step in which a user checks and confirms each column's role."""

import unicodedata
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from privcore.api.table_session import TableSession
from privcore.api.types import Role
from privcore.language import constant, english, said, sentences, tr, tr_n
from privcore.present.anonymity_text import ROLE_NAMES
from privcore.present.glossary import GLOSSARY
from privcore.present.text import markdown, shorten
from privcore.ui import visitor, widgets

_ROLES = {english(name): role for role, name in ROLE_NAMES.items()}
_LONGEST_IN_TABLE = 80  # Width of a reason, beyond which the table cuts it off.
_BY_ROWS = constant("None: each row is a person")


def confirm_roles(session: TableSession) -> None:
    for place, name in zip(st.columns(len(_ROLES)), _ROLES, strict=True):
        place.caption(tr("**{role}.** {meaning}", role=_role_name(name), meaning=GLOSSARY[name]))
    _edit_roles(session)
    _bring_back(session)
    _choose_person(session)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        if session.prepared.roles.confirmed:
            confirmed = tr("You have confirmed these roles.")
            st.markdown(f":material/check_circle: {confirmed}", width="content")
            widgets.page_link(
                "anonymity", tr("Next: make a safe release"), ":material/arrow_forward:"
            )
        else:
            confirm = partial(session.confirm_roles, visitor.account_name())
            st.button(
                tr("Confirm these roles"), type="primary", on_click=confirm, key="confirm_roles"
            )
            st.caption(tr("Until you do, every verdict holds only if the suggestions are right."))


def _role_name(name: str) -> str:
    return str(said(ROLE_NAMES[_ROLES[name]]))


def _edit_roles(session: TableSession) -> None:
    prepared = session.prepared
    names = sorted(prepared.sample.names, key=lambda name: prepared.suggestions[name].sure)
    unsure = sum(not prepared.suggestions[name].sure for name in names)
    if unsure and not prepared.roles.confirmed:
        st.markdown(
            tr_n(
                "Look first at the **{count} column marked ⚠**, at the top.",
                "Look first at the **{count} columns marked ⚠**, at the top.",
                unsure,
            )
        )
    rows = []
    for name in names:
        role, suggested = prepared.roles.by_column[name], prepared.suggestions[name]
        if role is suggested.role:
            why = f"{'' if suggested.sure else '⚠ '}{said(suggested.reason)}"
        else:
            instead = said(ROLE_NAMES[suggested.role]).lower()
            chosen = tr("Your choice. Suggested: {role}.", role=instead)
            why = str(sentences([chosen, suggested.reason]))
        examples = [shorten(value, 14) for value in prepared.sample[name].values[:4] if value]
        rows.append((name, english(ROLE_NAMES[role]), why, ", ".join(examples[:3])))
    key = session.key(f"roles:{session.role_resets}")
    st.data_editor(
        pd.DataFrame(rows, columns=["Column", "Role", "Why", "Examples"]),
        key=key,
        on_change=partial(_apply_edits, session, names, key),
        hide_index=True,
        height="content" if len(rows) <= 16 else 600,
        disabled=["Column", "Why", "Examples"],
        column_config={
            "Column": st.column_config.Column(tr("Column"), width=150),
            "Role": st.column_config.SelectboxColumn(
                tr("Role (double-click to change)"),
                options=list(_ROLES),
                format_func=lambda role: _role_name(str(role)),
                required=True,
                width=190,
            ),
            "Why": st.column_config.Column(tr("Why"), width=530),
            "Examples": st.column_config.Column(tr("Examples"), width=280),
        },
    )


def _apply_edits(session: TableSession, names: list[str], key: str) -> None:
    edits = st.session_state[key]["edited_rows"].items()
    chosen = {names[int(row)]: _ROLES[edit["Role"]] for row, edit in edits if edit.get("Role")}
    with widgets.problems_shown():
        session.choose_roles(chosen)


def _bring_back(session: TableSession) -> None:
    prepared = session.prepared
    withheld = [name for name, s in prepared.suggestions.items() if s.role is Role.IDENTIFIER]
    kept = [name for name in withheld if name not in prepared.roles.identifiers]

    def keep(names: list[str]) -> None:
        session.role_resets += 1  # Or the table would go on showing an earlier edit.
        with widgets.problems_shown():
            session.choose_roles(
                {
                    name: _kept_as(session, name) if name in names else Role.IDENTIFIER
                    for name in set(names).symmetric_difference(kept)
                }
            )

    if withheld:
        st.pills(
            tr("**Withheld from the release**, for the reasons above. Click a column to keep it."),
            withheld,
            selection_mode="multi",
            wrap=True,
            format_func=lambda name: markdown(shorten(name)),
            **widgets.bound(session.key("kept"), kept, keep),
        )
    for name in withheld:
        if prepared.suggestions[name].is_address:
            st.caption(
                markdown(
                    tr(
                        "{name}: if you keep it, it is coarsened to its county, city or province.",
                        name=name,
                    )
                )
            )
        elif _width(reason := said(prepared.suggestions[name].reason)) > _LONGEST_IN_TABLE:
            st.caption(markdown(tr("{name}: {reason}", name=name, reason=reason)))


def _width(text: str) -> int:
    return len(text) + sum(unicodedata.east_asian_width(char) in "WF" for char in text)


def _kept_as(session: TableSession, name: str) -> Role:
    return Role.QUASI if session.prepared.suggestions[name].is_address else Role.ORDINARY


def _choose_person(session: TableSession) -> None:
    prepared, person = session.prepared, session.prepared.roles.person
    candidates = [*filter(None, [person]), *prepared.repeats, *prepared.roles.identifiers]
    candidates = [name for name in dict.fromkeys(candidates) if name not in prepared.roles.quasi]
    if not candidates:
        return
    repeats, by_rows = next(iter(prepared.repeats), None), said(_BY_ROWS)
    with (
        st.container(border=True)
        if repeats
        else st.expander(tr("Can a person have several rows?"), type="compact")
    ):
        if repeats:
            st.markdown(
                tr_n(
                    "**Rows are not people.** {name} repeats, with {count} value in {rows:,} "
                    "rows, so a class of five rows could be one person five times.",
                    "**Rows are not people.** {name} repeats, with {count} values in {rows:,} "
                    "rows, so a class of five rows could be one person five times.",
                    prepared.repeats[repeats],
                    name=markdown(repeats),
                    rows=prepared.rows,
                )
            )
        st.selectbox(
            tr("Size classes by person, using this column"),
            [*candidates, _BY_ROWS],
            format_func=lambda name: by_rows if name == _BY_ROWS else name,
            placeholder=tr("Choose an option"),
            width=420,
            **widgets.bound(
                session.key("person"), person or _BY_ROWS, partial(_use_person, session)
            ),
        )


def _use_person(session: TableSession, name: str) -> None:
    with widgets.problems_shown():
        session.set_roles(
            replace(session.prepared.roles, person=None if name == _BY_ROWS else name)
        )
