"""Why two clashing statements can both be true, where the policy gives a reason."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from privcore.policy.document.language import HAN
from privcore.policy.extract.exception_scope import is_bounded, is_mainly_legal, is_only_legal
from privcore.policy.extract.statements import Statement
from privcore.policy.ontology.graph import Ontology
from privcore.policy.ontology.terms import (
    ANYONE,
    GOVERNMENT,
    MARKETERS,
    THIRD_PARTY,
    TRACKER,
    VAGUE,
)
from privcore.policy.vocabulary import Vocabulary

# For each sense that is denied, the senses that surely break the denial.
_BREAKS = {
    "share": ("share", "sell"),
    "sell": ("sell",),
    "collect": ("collect", "store", "ask", "share", "sell"),
    "store": ("store",),
    "use": ("use",),
    "ask": ("ask",),
}
_DOING = {
    "share": "sharing",
    "sell": "selling",
    "collect": "collecting",
    "store": "storing",
    "use": "using",
    "ask": "asking for it",
}
_THEIRS = re.compile(r"\b(?:their|own)\b|其自")
_HELPERS = frozenset(("service provider", "affiliate", GOVERNMENT))


class Explanation(NamedTuple):
    reason: str
    sure: bool = True  # Otherwise the wording suggests that it does not cover this case.


class Explanations:
    def __init__(
        self, data: Ontology, entities: Ontology, words: Vocabulary, *, short: bool
    ) -> None:
        self.data, self.entities, self.words, self._short = data, entities, words, short

    def find(self, positive: Statement, denial: Statement) -> Explanation | None:
        """The first that is sure, or else the first of all."""
        found = None
        for explanation in self._all(positive, denial):
            if explanation.sure:
                return explanation
            found = found or explanation
        return found

    def _all(self, positive: Statement, denial: Statement) -> Iterator[Explanation]:
        stated = positive.qualifiers
        if not self._breaks(positive, denial):
            yield Explanation(
                f"The denial is of {_DOING[denial.sense]}, and this is {_DOING[positive.sense]}."
            )
        if denial.qualifiers.audience and not stated.audience:
            yield Explanation(
                f"The denial is about children (“{denial.qualifiers.audience}”).",
                not self._has("young", positive),
            )
        yield from self._exceptions(positive, denial)
        if positive.aggregated and not denial.aggregated:
            yield Explanation("This data is aggregated or de-identified.")
        yield from self._limits(positive, denial)
        if stated.scope:
            yield Explanation(f"This is limited (“{stated.scope}”).")
        if stated.consent:
            yield Explanation(
                f"This depends on the user's choice (“{stated.consent}”).",
                not self._has("regardless", positive),
            )
        if stated.exception:
            yield Explanation(
                f"This is a stated exception (“{stated.exception}”).",
                not self._has("regardless", positive),
            )

    def _exceptions(self, positive: Statement, denial: Statement) -> Iterator[Explanation]:
        exception = denial.qualifiers.exception
        if exception:
            covers = self._covers(exception, positive, denial)
            if covers or not self._surely_exceeds(exception, positive, denial):
                yield Explanation(f"The denial has an exception: “{exception}”.", covers)
        for term, words in denial.qualifiers.excepted:
            reason = f"The denial excepts “{words}”."
            if self.data.relation(positive.data, term) or positive.data in VAGUE:
                yield Explanation(reason)
            elif denial.action == "share" and self._may_be(positive.entity, term):
                related = self.entities.relation(positive.entity, term)
                yield Explanation(reason, bool(related) or not self._is_outsider(positive))

    def _limits(self, positive: Statement, denial: Statement) -> Iterator[Explanation]:
        denied, sentence = denial.qualifiers, positive.sentence.quoted
        # Far apart in a long policy, shared words are chance.
        telling = self._short or not (denial.local or positive.local)
        if denied.purpose and not self._same_purpose(positive, denied.purpose):
            marketing = self.words.cues["marketing"].search(denied.purpose)
            alike = (
                self._has("marketing", positive)
                if marketing
                else self._echoes(sentence, denied.purpose)
            )
            yield Explanation(
                f"The denial is only for a purpose: “{denied.purpose}”.", not (telling and alike)
            )
        sweeping = telling and self._has("regardless", positive)
        if denied.condition and not _repeats(
            positive.qualifiers.condition, denied.condition, self.words
        ):
            yield Explanation(f"The denial has a condition: “{denied.condition}”.", not sweeping)
        whole = self.words.cues["whole"].search(denied.scope)
        if (
            denied.scope
            and not (whole and self._short)
            and not _repeats(sentence, denied.scope, self.words)
        ):
            # What a policy states, it does knowingly.
            knowing = self._short and self.words.cues["knowingly"].fullmatch(denied.scope)
            yield Explanation(
                f"The denial is limited: “{denied.scope}”.",
                not (sweeping or knowing or (whole and not denial.local)),
            )

    def _covers(self, exception: str, positive: Statement, denial: Statement) -> bool:
        """Whether what is done seems to fall within the grounds that an exception gives."""
        if self._has("regardless", positive) and (self._short or not denial.local):
            return False
        if not is_bounded(exception, self.words) or self._is_lawful(positive):
            return True
        if denial.action != "share":
            return not (self._short and self._has("marketing", positive))
        if is_mainly_legal(exception, self.words):
            return positive.sense != "sell" and positive.entity in (THIRD_PARTY, ANYONE)
        return (
            not self._is_outsider(positive)
            or self._echoes(positive.sentence.quoted, exception)
            or (denial.local and not self._short)
        )

    def _surely_exceeds(self, exception: str, positive: Statement, denial: Statement) -> bool:
        return (
            denial.action == "share"
            and is_only_legal(exception, self.words)
            and not self._is_lawful(positive)
        )

    def _is_lawful(self, positive: Statement) -> bool:
        return self._has("legal_duty", positive) or GOVERNMENT in self.entities.ancestors(
            positive.entity
        )

    def _is_outsider(self, positive: Statement) -> bool:
        """Whether the recipient seems to get the data for its own ends, and not as a helper."""
        kinds = self.entities.ancestors(positive.entity)
        if positive.sense == "sell" or not MARKETERS.isdisjoint(kinds):
            return True
        return (
            self._short
            and _HELPERS.isdisjoint(kinds)
            and positive.entity not in (THIRD_PARTY, ANYONE)
        )

    def _has(self, cue: str, statement: Statement) -> bool:
        return bool(self.words.cues[cue].search(statement.sentence.quoted))

    def _echoes(self, text: str, limit: str) -> bool:
        return any(stem in text.lower() for stem in _stems(limit, self.words))

    def _breaks(self, positive: Statement, denial: Statement) -> bool:
        """Whether what is done is what was denied."""
        if denial.verb == "process" and not denial.qualifiers.purpose:
            return True  # In law, whatever is done with data is processing.
        if denial.sense == "store" and positive.verb in ("log", "record"):
            return True
        if denial.sense == "collect" and positive.sense == "use":
            return (
                self._short
                and denial.verb in ("collect", "gather")
                and TRACKER not in self.data.ancestors(positive.data)
            )
        return positive.sense in _BREAKS[denial.sense]

    def _may_be(self, entity: str, excepted: str) -> bool:
        """Policies describe their helpers in many ways, so any but a marketer may be the one."""
        if self.entities.relation(entity, excepted):
            return True
        if GOVERNMENT in self.entities.ancestors(excepted):
            return GOVERNMENT in self.entities.ancestors(entity)
        return MARKETERS.isdisjoint(self.entities.ancestors(entity))

    def _same_purpose(self, positive: Statement, purpose: str) -> bool:
        marketing = self.words.cues["marketing"].search
        if marketing(purpose):  # A partner's own marketing is not the owner's.
            stated = positive.qualifiers.purpose
            theirs = _THEIRS.search(purpose) or not self._short
            return bool(marketing(stated) and (not theirs or _THEIRS.search(stated)))
        return _repeats(positive.qualifiers.purpose, purpose, self.words)


def _repeats(text: str, limit: str, words: Vocabulary) -> bool:
    """Whether a sentence has the words that limit a denial, and so falls within it."""
    if (
        words.cues["hedge"].search(limit)
        or words.cues["pointer"].search(limit)
        or re.search(r"\b(?:not|no|than)\b", limit)
    ):
        return False
    if HAN.search(limit):
        return limit in text
    stems = _stems(limit, words)
    return bool(stems) and all(stem in text.lower() for stem in stems)


def _stems(text: str, words: Vocabulary) -> list[str]:
    return [word[:5] for word in set(re.findall(r"\w{4,}", text.lower())) - words.words["links"]]
