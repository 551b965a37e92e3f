"""Hold a table against the policy that covers it: may each column go to this recipient?"""

import re
import tomllib
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from privcore.errors import BadInput
from privcore.language import constant, said, tr
from privcore.policy.analysis import Analysis
from privcore.policy.document.language import HAN
from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.statements import Statement
from privcore.policy.ontology.graph import Edge
from privcore.policy.ontology.terms import (
    ANYONE,
    INFORMATION,
    PERSONAL,
    PUBLIC,
    THIRD_PARTY,
    VAGUE,
    WE,
    Label,
    lexicon,
)
from privcore.resources import POLICY_DATA
from privcore.tables.roles.suggestion import Suggestion
from privcore.tables.table import Column
from privcore.tables.values.recognizers import RECOGNIZERS

Status = Literal["denied", "conditional", "disclosed", "not mentioned"]
STATUSES: tuple[Status, ...] = ("denied", "conditional", "disclosed", "not mentioned")
_ONLY_SELLING = constant("the denial is of selling, and a release is no sale")
_ONLY_PUBLISHING = constant("the denial is of publishing, and this recipient is not the public")


@dataclass(frozen=True, kw_only=True)
class Ruling:
    column: str
    data: str | None  # None if the column matches no term.
    status: Status
    statement: Statement | None = None
    condition: str = ""
    path: tuple[Edge, ...] = ()  # From the column's term to the statement's.
    promise: Sentence | None = None  # Where the judge ruled, and not the rules.

    @property
    def sentence(self) -> Sentence | None:
        return self.statement.sentence if self.statement else self.promise

    def to_dict(self) -> dict[str, Any]:
        return {
            "column": self.column,
            "data": self.data,
            "status": self.status,
            "sentence": self.sentence.quoted if self.sentence else None,
            "condition": said(self.condition) or None,
            "path": [self.data, *(edge.broader for edge in self.path)] if self.data else [],
        }


@dataclass(frozen=True)
class Rulings:
    columns: Sequence[Ruling]
    unread: Sequence[Sentence]  # Denials that could not be read; any of them may cover a column.
    unread_parts: Sequence[str] = ()
    judged: bool = False

    @property
    def not_checked(self) -> tuple[str, ...]:
        return (*self.unread_parts, *(sentence.quoted for sentence in self.unread))

    def having(self, status: Status) -> list[Ruling]:
        return [ruling for ruling in self.columns if ruling.status == status]


@cache
def _column_terms() -> dict[str, Any]:
    return tomllib.loads((POLICY_DATA / "columns.toml").read_text(encoding="utf-8"))


def term_for(column: Column, suggestion: Suggestion, analysis: Analysis) -> str | None:
    """By the values' shape, the header's own words, or the kind of column, in that order."""
    terms, data = _column_terms(), lexicon(Label.DATA)
    for recognizer in RECOGNIZERS:
        if recognizer.says in terms["values"] and column.mostly(recognizer.fits, 0.5):
            return str(terms["values"][recognizer.says])
    header = re.sub(r"(?<=[a-z])(?=[A-Z])|_|[(（].*", " ", column.name).strip()
    named = data.term(header)
    if named.known or named.name in analysis.ontologies[Label.DATA]:
        return named.name
    endings = (
        data.exact(header[at:])
        for at in range(len(header) - 1)
        if HAN.match(header, at) and not data.is_closed(header[at:])
    )
    parent = next((term for term in (named.parent, *endings) if term and term not in VAGUE), None)
    if parent or suggestion.concept:
        return parent or (terms.get(suggestion.concept.key) if suggestion.concept else None)
    return next(
        (str(term) for says, term in terms["values"].items() if says in suggestion.caution), None
    )


def recipient_term(typed: str, analysis: Analysis) -> str:
    """The entity that a typed recipient means. An unknown one is some third party."""
    if not typed.strip():
        raise BadInput(tr("Name a recipient, such as advertiser, research partner or public."))
    term = lexicon(Label.ENTITY).term(typed.strip())
    return (
        term.name
        if term.known or term.name in analysis.ontologies[Label.ENTITY]
        else term.parent or term.name
    )


def check(terms: Mapping[str, str | None], analysis: Analysis, recipient: str) -> Rulings:
    """A ruling for each column. Where the policy says several things, the strictest counts."""
    if not analysis.statements:
        raise BadInput(
            tr("The policy has no statement about data, so nothing can be checked against it.")
        )
    columns = [
        min(
            _rulings(column, term, analysis, recipient) if term else (),
            key=lambda ruling: (STATUSES.index(ruling.status), len(ruling.path)),
            default=Ruling(column=column, data=term, status="not mentioned"),
        )
        for column, term in terms.items()
    ]
    unread = [denial for denial, echo in analysis.unread.items() if not echo]
    return Rulings(columns, unread, analysis.unread_parts)


def _rulings(column: str, term: str, analysis: Analysis, recipient: str) -> Iterator[Ruling]:
    data = analysis.ontologies[Label.DATA]
    kinds, parties = data.ancestors(term), analysis.ontologies[Label.ENTITY].ancestors(recipient)
    for statement in filter(_is_about_giving, analysis.statements):
        # In a table about people, even an age is personal information.
        personal = statement.negated and statement.data in (*VAGUE, PERSONAL)
        covers = personal or (statement.data in kinds and statement.data != INFORMATION)
        excepted = any(own in kinds or own in parties for own, _ in statement.qualifiers.excepted)
        if covers and not excepted and (ruled := _status(statement, recipient, parties)):
            by_wording = [Edge(Label.DATA, term, statement.data, "wording")]
            path = data.path(term, statement.data) or by_wording * (term != statement.data)
            yield Ruling(
                column=column,
                data=term,
                status=ruled[0],
                statement=statement,
                condition=ruled[1],
                path=tuple(path),
            )


def _is_about_giving(statement: Statement) -> bool:
    """Whether the owner shares, or another party is denied the data: "advertisers never get it"."""
    if statement.actor == WE:
        return statement.action == "share"
    return statement.negated and statement.sense == "collect"


def _status(
    statement: Statement, recipient: str, parties: Container[str]
) -> tuple[Status, str] | None:
    """With its condition, or with why a denial is not counted. `parties` include the recipient."""
    condition = _condition(statement)
    if not statement.negated:
        discloses = (
            statement.entity in parties and statement.names_recipient and not statement.aggregated
        )
        return ("conditional" if condition else "disclosed", condition) if discloses else None
    # What is published reaches everyone, and so each recipient that is denied.
    if statement.entity not in parties and recipient not in (PUBLIC, ANYONE, THIRD_PARTY):
        return ("not mentioned", _ONLY_PUBLISHING) if statement.entity == PUBLIC else None
    if statement.sense == "sell":
        return "not mentioned", _ONLY_SELLING
    return "conditional" if condition else "denied", condition


def _condition(statement: Statement) -> str:
    own = statement.qualifiers
    if not statement.negated:
        return own.consent or own.exception
    if own.exception:
        return own.exception
    if limit := own.purpose or own.condition or own.scope:
        return tr("not {limit}", limit=limit)
    return tr("not if about {audience}", audience=own.audience) if own.audience else ""
