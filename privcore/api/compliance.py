"""Hold a table against a privacy policy."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import pandas as pd

from privcore.api.policies import PolicyAnalysis, PolicySource, analyze_policy
from privcore.api.policy_review import PolicyReview
from privcore.api.sources import Loadable, Suggestions, as_names, load_table
from privcore.api.table_session import TableSession
from privcore.compliance import rulings
from privcore.compliance.judged_rulings import PromiseCheck
from privcore.language import said, tr
from privcore.policy.judge.models import is_installed
from privcore.policy.ontology.terms import Label, lexicon
from privcore.present.compliance_text import compliance_verdict, rulings_table
from privcore.present.verdict import Verdict
from privcore.tables.roles.suggestions import suggest
from privcore.tables.table import Column, Table

_PROMISE_CHECKS = WeakKeyDictionary[PolicyReview, PromiseCheck]()


@dataclass(frozen=True, kw_only=True)
class ColumnRuling:
    """What a policy says about giving one column to the recipient.

    `status` is "denied", "conditional", "disclosed" or "not mentioned", by the policy's `sentence`.
    `data` is the column's term, and `path` leads from it to the term in that sentence.
    """

    column: str
    data: str | None
    status: str
    sentence: str | None
    condition: str | None
    path: list[str]


class TableCheck:
    """Whether a policy lets a table's columns go to a recipient. Made by `check_table`.

    It has the `policy`'s name, the `recipient`'s term, the `verdict`, a ruling for each of the
    `columns`, and the denied ones as `conflicts`. `not_checked` lists what could not be read in the
    policy, and may cover any column. `judged` is whether the judge ran. Printing it gives the
    command's text.
    """

    def __init__(
        self, terms: Mapping[str, str | None], review: PolicyReview, recipient: str
    ) -> None:
        self.policy: str = said(review.name)
        self.recipient: str = rulings.recipient_term(recipient, review.analysis)
        self._rulings = rulings.check(terms, review.analysis, self.recipient)
        if review.scores is not None and is_installed():
            self._rulings = _promise_check(review).tightened(self._rulings, self.recipient)
        self.judged: bool = self._rulings.judged
        self.verdict: Verdict = compliance_verdict(self._rulings, recipient)
        self.columns = tuple(ColumnRuling(**own.to_dict()) for own in self._rulings.columns)
        self.conflicts = tuple(own for own in self.columns if own.status == "denied")
        self.not_checked: tuple[str, ...] = tuple(map(said, self._rulings.not_checked))

    def to_dict(self) -> dict[str, Any]:
        """What `privcore check --json` prints."""
        return {
            "recipient": self.recipient,
            "verdict": str(self.verdict),
            "judged": self.judged,
            "conflicts": [own.to_dict() for own in self._rulings.having("denied")],
            "columns": [own.to_dict() for own in self._rulings.columns],
            "not_checked": list(self.not_checked),
        }

    def to_frame(self) -> pd.DataFrame:
        """The rulings as the page lists them, the denied columns first."""
        return rulings_table(self._rulings)

    def __str__(self) -> str:
        rows = "".join(
            "\n  "
            + tr(
                "{column} ({path}): {ruling}. {sentence}",
                column=column,
                path=path,
                ruling=ruling,
                sentence=sentence,
            )
            for column, ruling, path, sentence in self.to_frame().to_numpy()
        )
        return f"{self.verdict}\n{self.verdict.detail}\n{rows}"


def check_table(
    table: Loadable,
    policy: PolicyAnalysis | PolicySource,
    *,
    recipient: str,
    identifier: Iterable[str] = (),
    map: Mapping[str, str] | None = None,
) -> TableCheck:
    """Ask whether a policy lets each column go to a `recipient`, and give a `TableCheck`.

    `table` is a path, a `Table` or a pandas DataFrame; `policy` a `PolicyAnalysis`, or what
    `analyze_policy` takes. `recipient` is a term such as "advertiser" or "public". `identifier`
    names columns that will be dropped, and `map` says what columns hold, as {"lat": "location"}.
    """
    loaded = load_table(table)
    review = (policy if isinstance(policy, PolicyAnalysis) else analyze_policy(policy))._review
    terms = _guessed_terms(loaded, suggest(loaded), review)
    for name, typed in (map or {}).items():
        terms[loaded.resolve(name)] = lexicon(Label.DATA).term(typed).name
    gone = {*(loaded.resolve(name) for name in as_names(identifier)), *_hidden(loaded.columns)}
    return TableCheck(_without(gone, terms), review, recipient)


def session_terms(session: TableSession, review: PolicyReview) -> dict[str, str | None]:
    """What each column of an open table seems to hold."""
    prepared = session.prepared
    return session.remember(
        "terms",
        review.analysis,
        lambda: _guessed_terms(prepared.sample, prepared.suggestions, review),
    )


def check_session(
    session: TableSession,
    review: PolicyReview,
    recipient: str,
    corrections: Mapping[str, str | None],
    *,
    release: bool,
) -> TableCheck:
    """Check an open table as it is, or its release."""
    prepared = session.prepared
    gone = _hidden(prepared.table.columns)
    if release:
        gone += [*prepared.roles.dropped, *_hidden(session.generalized.labels.values())]
    terms = {**session_terms(session, review), **corrections}
    return TableCheck(_without(gone, terms), review, recipient)


def _promise_check(review: PolicyReview) -> PromiseCheck:
    if review not in _PROMISE_CHECKS:
        _PROMISE_CHECKS[review] = PromiseCheck(review.candidates.promises)
    return _PROMISE_CHECKS[review]


def _guessed_terms(
    table: Table, suggestions: Suggestions, review: PolicyReview
) -> dict[str, str | None]:
    return {
        c.name: rulings.term_for(c, suggestions[c.name], review.analysis) for c in table.columns
    }


def _hidden(columns: Iterable[Column]) -> list[str]:
    return [column.name for column in columns if column.values == ("*",)]


def _without(gone: Collection[str], terms: Mapping[str, str | None]) -> dict[str, str | None]:
    return {name: term for name, term in terms.items() if name not in gone}
