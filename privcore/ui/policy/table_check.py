"""Hold the current table, or its release, against the policy on show."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from privcore.api.compliance import TableCheck, check_session, session_terms
from privcore.api.policy_review import PolicyReview
from privcore.api.table_session import TableSession
from privcore.api.types import Label
from privcore.ui import widgets
from privcore.ui.overview import source
from privcore.ui.policy.source import is_sample

_RECIPIENTS = (
    "advertiser",
    "research partner",
    "public",
    "service provider",
    "government",
    "affiliate",
)


@dataclass(frozen=True)
class _Check:
    session: TableSession
    review: PolicyReview
    recipient: str = _RECIPIENTS[0]
    release: bool = False
    corrections: Mapping[str, str | None] = field(default_factory=dict)
    in_report: bool = True

    def run(self, *, release: bool) -> TableCheck:
        return check_session(
            self.session, self.review, self.recipient, self.corrections, release=release
        )


def _change(name: str, value: object) -> None:
    st.session_state["check"] = replace(st.session_state["check"], **{name: value})


def check_table(session: TableSession, review: PolicyReview) -> None:
    check: _Check | None = st.session_state.get("check")
    if check is None or check.session is not session or check.review is not review:
        # A sample policy says nothing about a real table, so it stays out of that table's report.
        check = st.session_state["check"] = _Check(
            session, review, in_report=bool(session.sample) or not is_sample()
        )
    source.current_table(session)

    def bound(name: str) -> dict[str, Any]:
        return widgets.bound(f"check:{name}", getattr(check, name), partial(_change, name))

    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        st.selectbox(
            "Who would get it (choose or type)",
            list(dict.fromkeys((*_RECIPIENTS, check.recipient))),
            accept_new_options=True,
            width=280,
            **bound("recipient"),
        )
        st.segmented_control(
            "What they would get",
            (False, True),
            format_func=("The table as it is", "The release").__getitem__,
            required=True,
            **bound("release"),
        )
        st.toggle("Add to the release report", **bound("in_report"))
    result = check.run(release=check.release)
    widgets.verdict(result.verdict, large=False)
    shown = result.to_frame()
    st.dataframe(shown, hide_index=True, height="content" if len(shown) < 20 else 600)
    with st.expander("Correct what a column holds"):
        _edit_terms(check)


def _edit_terms(check: _Check) -> None:
    terms, key = (
        {**session_terms(check.session, check.review), **check.corrections},
        check.session.key(f"terms:{id(check.review)}"),
    )
    choices = {
        *check.review.terms(Label.DATA),
        *(s.data for s in check.review.analysis.statements),
        *filter(None, terms.values()),
    }

    def store() -> None:
        edits = st.session_state[key]["edited_rows"].items()
        _change(
            "corrections",
            {
                **check.corrections,
                **{list(terms)[int(row)]: edit.get("Holds") for row, edit in edits},
            },
        )

    st.data_editor(
        pd.DataFrame(terms.items(), columns=["Column", "Holds"]),
        key=key,
        on_change=store,
        hide_index=True,
        disabled=["Column"],
        column_config={"Holds": st.column_config.SelectboxColumn(options=sorted(choices))},
    )


def for_release(session: TableSession) -> TableCheck | None:
    """The release held against the policy, if the visitor has made that check."""
    check: _Check | None = st.session_state.get("check")
    return (
        check.run(release=True) if check and check.session is session and check.in_report else None
    )
