"""Hold the current table, or its release, against the policy on show."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from privcore.anonymity.generalized import GeneralizedTable
from privcore.compliance import rulings as compliance
from privcore.compliance.rulings import Rulings
from privcore.policy.analysis import Analysis
from privcore.policy.ontology.terms import Label, lexicon
from privcore.present import compliance_text
from privcore.ui import widgets
from privcore.ui.overview import source
from privcore.ui.policy.review import Review
from privcore.ui.table_session import TableSession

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
    review: Review
    recipient: str = _RECIPIENTS[0]
    release: bool = False
    corrections: Mapping[str, str | None] = field(default_factory=dict)
    in_report: bool = True

    def terms(self, analysis: Analysis, *, release: bool) -> dict[str, str | None]:
        prepared = self.session.prepared
        guessed = self.session.remember(
            "terms",
            analysis,
            lambda: {
                c.name: compliance.term_for(c, prepared.suggestions[c.name], analysis)
                for c in prepared.sample.columns
            },
        )
        gone = _withheld(self.session.generalized) if release else ()
        return {
            name: term
            for name, term in (guessed | dict(self.corrections)).items()
            if name not in gone
        }

    def rulings(self, analysis: Analysis, *, release: bool) -> Rulings:
        return compliance.check(
            self.terms(analysis, release=release),
            analysis,
            compliance.recipient_term(self.recipient, analysis),
        )


def _withheld(generalized: GeneralizedTable) -> list[str]:
    hidden = [name for name, column in generalized.labels.items() if column.values == ("*",)]
    return [*generalized.prepared.roles.identifiers, *hidden]


def _change(name: str, value: object) -> None:
    st.session_state["check"] = replace(st.session_state["check"], **{name: value})


def check_table(session: TableSession, review: Review, analysis: Analysis) -> None:
    check: _Check | None = st.session_state.get("check")
    if check is None or check.session is not session or check.review is not review:
        # A sample policy says nothing about a real table, so it stays out of that table's report.
        check = st.session_state["check"] = _Check(
            session, review, in_report=bool(session.sample) or not review.sample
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
    rulings = check.rulings(analysis, release=check.release)
    widgets.verdict(compliance_text.compliance_verdict(rulings, check.recipient), large=False)
    shown = compliance_text.rulings_table(rulings)
    st.dataframe(shown, hide_index=True, height="content" if len(shown) < 20 else 600)
    with st.expander("Correct what a column holds"):
        _edit_terms(check, analysis)


def _edit_terms(check: _Check, analysis: Analysis) -> None:
    terms, key = (
        check.terms(analysis, release=False),
        check.session.key(f"terms:{id(check.review)}"),
    )
    choices = {
        *lexicon(Label.DATA).parents,
        *(s.data for s in analysis.statements),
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


def for_release(session: TableSession) -> tuple[Rulings, str, str] | None:
    """The release's rulings, policy and recipient, if the visitor has made that check."""
    check: _Check | None = st.session_state.get("check")
    if not (check and check.session is session and check.in_report and check.review.analysis):
        return None
    return check.rulings(check.review.analysis, release=True), check.review.name, check.recipient
