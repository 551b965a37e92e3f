"""Why only a reader can settle a clash that the policy does not explain."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from privcore.policy.extract.statements import Statement
from privcore.policy.ontology.graph import Ontology
from privcore.policy.ontology.terms import (
    MARKETERS,
    PERSONAL,
    THIRD_PARTY,
    VAGUE,
    WE,
    Label,
    lexicon,
)

_NEAR = 300  # Characters.
_LIMITING = re.compile(r"(?i)\b(?:only|as follows|following)\b")
_OTHER = re.compile(r"(?i)\bother\b")


class Doubts:
    def __init__(
        self,
        statements: Sequence[Statement],
        data: Ontology,
        entities: Ontology,
        *,
        short: bool,
    ) -> None:
        self.data, self.entities, self._short = data, entities, short
        self._sharing = sorted((s for s in statements if s.action == "share"), key=_start)

    def find(self, positive: Statement, denial: Statement, rule: str) -> str:
        if denial.indirect or (positive.indirect and not self._short):
            return "One of the sentences only mentions this in passing."
        if not self._short and (doubt := self._at_length(positive, denial, rule)):
            return doubt
        if positive.action != denial.action and positive.local and denial.entity == WE:
            return "The data may reach its recipient without passing through the policy's owner."
        return ""

    def _at_length(self, positive: Statement, denial: Statement, rule: str) -> str:
        """In a long policy, two sentences are seldom about the same thing."""
        if denial.local or positive.local or _OTHER.search(denial.data_mention.text):
            return "One of the sentences leans on its passage, so read both in their places."
        near = 0 <= positive.sentence.start - denial.sentence.end < _NEAR
        if near and _LIMITING.search(positive.sentence.text):
            return "This follows the denial closely, and may be meant as its exception."
        if self._has_exceptions_nearby(denial):
            return "The sentences beside the denial may be meant as its exceptions."
        path = self.data.path(positive.data, denial.data)
        if any(edge.source == "guess" for edge in path):
            return "The link between the terms is a guess from their wording."
        # "Billing information, such as your name" does not make every name financial.
        if any(
            e.source == "policy" and e.narrower in lexicon(Label.DATA).parents for e in path[:-1]
        ):
            return "The link between the terms rests on an example given elsewhere in the policy."
        if _is_unknown_recipient(positive):
            return "It is not clear who the recipient is."
        if rule == "C5":
            return "The recipients that are meant here may not include the one that is denied."
        if (
            denial.data in VAGUE
            and positive.data not in VAGUE
            and PERSONAL not in self.data.ancestors(positive.data)
        ):
            return "The denial may be meant only of data that identifies someone."
        return ""

    def _has_exceptions_nearby(self, denial: Statement) -> bool:
        """The same denial with an exception, or sharing with helpers that is set beside it."""
        sentence = denial.sentence
        first, last = (
            bisect_left(self._sharing, at, key=_start)
            for at in (sentence.start - _NEAR, sentence.end + _NEAR)
        )
        return any(
            other.qualifiers.exception or other.qualifiers.excepted
            if other.negated
            else MARKETERS.isdisjoint(self.entities.ancestors(other.entity))
            for other in self._sharing[first:last]
            if other.sense == denial.sense
            and other.sentence is not sentence
            and other.sentence.heading == sentence.heading
            and not other.indirect
            and (
                other.data in VAGUE
                or denial.data in VAGUE
                or self.data.relation(other.data, denial.data)
            )
        )


def _start(statement: Statement) -> int:
    return statement.sentence.start


def _is_unknown_recipient(statement: Statement) -> bool:
    named = statement.entity_mention
    return bool(
        statement.action == "share"
        and named
        and named.text.islower()
        and not (named.term.known or named.refers_back)
        and named.term.parent in (None, THIRD_PARTY)
    )
