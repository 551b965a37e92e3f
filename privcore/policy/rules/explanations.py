"""Why two clashing statements can both be true, where the policy gives a reason."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from privcore.language import constant, tr
from privcore.policy.document.language import HAN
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
from privcore.policy.vocabulary import simplified

# For each sense that is denied, the senses that surely break the denial.
_BREAKS = {
    "share": ("share", "sell"),
    "sell": ("sell",),
    "collect": ("collect", "store", "ask", "share", "sell"),
    "store": ("store",),
    "use": ("use",),
    "ask": ("ask",),
}
_ACTS = {
    "share": constant("sharing"),
    "sell": constant("selling"),
    "collect": constant("collecting"),
    "store": constant("storing"),
    "use": constant("using"),
    "ask": constant("asking"),
}
_HELPERS = frozenset(("service provider", "affiliate", GOVERNMENT))


class Explanation(NamedTuple):
    reason: str
    sure: bool = True  # Otherwise the wording suggests that it does not cover this case.


@dataclass
class Explanations:
    positive: Statement
    denial: Statement
    data: Ontology
    entities: Ontology

    def first(self) -> Explanation | None:
        """The first that is sure, or else the first of all."""
        found = [*self._denial_limits(), *self._exceptions(), *self._practice_limits()]
        return min(found, key=lambda explanation: not explanation.sure, default=None)

    def _denial_limits(self) -> Iterator[Explanation]:
        positive, denial, denied = self.positive, self.denial, self.denial.qualifiers
        stated, sweeping = positive.qualifiers, self._says("regardless")
        if not self._breaks():
            yield Explanation(
                tr(
                    "The denial is of {denied}, and this is {act}.",
                    denied=_ACTS[denial.sense],
                    act=_ACTS[positive.sense],
                )
            )
        if denied.audience and not stated.audience:
            yield Explanation(
                tr("The denial is about children (“{words}”).", words=denied.audience),
                not self._says("young"),
            )
        marketing = denial.words.found("marketing", denied.purpose)
        same = self._repeats(stated.purpose, denied.purpose) or (
            marketing and positive.words.found("marketing", stated.purpose)
        )
        if denied.purpose and not same:
            alike = marketing and self._says("marketing")
            yield Explanation(
                tr("The denial is only for a purpose: “{words}”.", words=denied.purpose), not alike
            )
        if denied.condition and not self._repeats(stated.condition, denied.condition):
            yield Explanation(
                tr("The denial has a condition: “{words}”.", words=denied.condition), not sweeping
            )
        children = denial.words.found("children", denied.scope)  # Weighed above.
        if denied.scope and not (children or self._repeats(positive.sentence.quoted, denied.scope)):
            wide = sweeping or denial.words.found("wide_scope", denied.scope)
            yield Explanation(tr("The denial is limited: “{words}”.", words=denied.scope), not wide)

    def _practice_limits(self) -> Iterator[Explanation]:
        stated, sure = self.positive.qualifiers, not self._says("regardless")
        if self.positive.aggregated and not self.denial.aggregated:
            yield Explanation(tr("This data is aggregated or de-identified."))
        if stated.scope:
            yield Explanation(tr("This is limited (“{words}”).", words=stated.scope))
        if stated.consent:
            yield Explanation(
                tr("This depends on the user's choice (“{words}”).", words=stated.consent), sure
            )
        if stated.exception:
            yield Explanation(
                tr("This is a stated exception (“{words}”).", words=stated.exception), sure
            )

    def _exceptions(self) -> Iterator[Explanation]:
        positive, denial, exception = self.positive, self.denial, self.denial.qualifiers.exception
        kinds = self.entities.ancestors(positive.entity)
        lawful = GOVERNMENT in kinds or self._says("legal_duty")
        named = positive.entity not in (THIRD_PARTY, ANYONE)
        # One that gets the data for its own ends is seldom what an exception is for.
        outsider = positive.sense == "sell" or (named and _HELPERS.isdisjoint(kinds))
        reason = tr("The denial has an exception: “{words}”.", words=exception)
        found = denial.words.found
        is_open = any(found(cue, exception) for cue in ("open_ended", "consent", "marketing"))
        if exception and (is_open or lawful or denial.action != "share"):
            yield Explanation(reason, not self._says("regardless"))
        elif exception:
            legal = found("legal_duty", exception) and not found("errand", exception)
            rest = denial.words.cues["legal_wording"].sub("", simplified(exception))
            exceeded = outsider or (legal and named) or self._says("regardless")
            if not (legal and exceeded) or re.search(r"\w", rest):
                yield Explanation(reason, not exceeded)
        for term, words in denial.qualifiers.excepted:
            reason = tr("The denial excepts “{words}”.", words=words)
            related = self.data.relation(positive.data, term) or positive.data in VAGUE
            # Policies describe their helpers in many ways, but not the authorities.
            may_be = lawful or GOVERNMENT not in self.entities.ancestors(term)
            if related or self.entities.relation(positive.entity, term):
                yield Explanation(reason)
            elif denial.action == "share" and MARKETERS.isdisjoint(kinds) and may_be:
                yield Explanation(reason, not outsider)

    def _breaks(self) -> bool:
        """Whether what is done is what was denied. In law, whatever is done is processing."""
        positive, denial = self.positive, self.denial
        tracker = TRACKER in self.data.ancestors(positive.data)  # Used, but not collected.
        return (
            positive.sense in _BREAKS[denial.sense]
            or (denial.verb in ("collect", "gather") and positive.sense == "use" and not tracker)
            or (denial.verb == "process" and not denial.qualifiers.purpose)
            or (denial.sense == "store" and positive.verb in ("log", "record"))
        )

    def _says(self, cue: str) -> bool:
        return bool(self.positive.words.found(cue, self.positive.sentence.quoted))

    def _repeats(self, text: str, limit: str) -> bool:
        """Whether a text has the words that limit the denial, and so falls within it."""
        words = self.denial.words
        if not limit or words.found("hedge", limit) or words.found("pointer", limit):
            return False
        if HAN.search(limit):
            return limit in text
        telling = set(re.findall(r"\w{4,}", limit.lower())) - words.words["links"]
        return bool(telling) and all(word[:5] in text.lower() for word in telling)
