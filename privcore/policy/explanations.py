"""Why two clashing statements can both be true, where the policy gives a reason."""

import re

from privcore.policy.exceptions import is_bounded, is_mainly_legal
from privcore.policy.ontology import Ontology
from privcore.policy.statements import Statement
from privcore.policy.terms import ANYONE, GOVERNMENT, HAN, MARKETERS, THIRD_PARTY, TRACKER, VAGUE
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


class Explanations:
    def __init__(
        self, data: Ontology, entities: Ontology, words: Vocabulary, *, short: bool
    ) -> None:
        self.data, self.entities, self.words, self._short = data, entities, words, short

    def find(self, positive: Statement, denial: Statement) -> str:
        denied, stated = denial.qualifiers, positive.qualifiers
        if not self._breaks(positive, denial):
            return f"The denial is of {_DOING[denial.sense]}, and this is {_DOING[positive.sense]}."
        if denied.audience and not stated.audience:
            return f"The denial is about children (“{denied.audience}”)."
        if denied.exception and not self._exceeds(positive, denial):
            return f"The denial has an exception: “{denied.exception}”."
        for term, words in denied.excepted:
            if (
                self.data.relation(positive.data, term)
                or positive.data in VAGUE
                or (denial.action == "share" and self._may_be(positive.entity, term))
            ):
                return f"The denial excepts “{words}”."
        if positive.aggregated and not denial.aggregated:
            return "This data is aggregated or de-identified."
        if denied.purpose and not self._same_purpose(positive, denied.purpose):
            return f"The denial is only for a purpose: “{denied.purpose}”."
        if denied.condition and not _repeats(stated.condition, denied.condition, self.words):
            return f"The denial has a condition: “{denied.condition}”."
        whole = self._short and self.words.cues["whole"].search(denied.scope)
        if (
            denied.scope
            and not whole
            and not _repeats(positive.sentence.quoted, denied.scope, self.words)
        ):
            return f"The denial is limited: “{denied.scope}”."
        if stated.scope:
            return f"This is limited (“{stated.scope}”)."
        if stated.consent:
            return f"This depends on the user's choice (“{stated.consent}”)."
        if stated.exception:
            return f"This is a stated exception (“{stated.exception}”)."
        return ""

    def _exceeds(self, positive: Statement, denial: Statement) -> bool:
        """Whether this sharing goes beyond the grounds that the denial's exception gives."""
        exception, kinds = denial.qualifiers.exception, self.entities.ancestors(positive.entity)
        if (
            denial.action != "share"
            or GOVERNMENT in kinds
            or self.words.cues["legal_duty"].search(positive.sentence.quoted)
        ):
            return False
        if positive.sense == "sell" or not MARKETERS.isdisjoint(kinds):
            return is_bounded(exception, self.words)
        return positive.entity not in (THIRD_PARTY, ANYONE) and is_mainly_legal(
            exception, self.words
        )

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
    telling = set(re.findall(r"\w{4,}", limit.lower())) - words.words["links"]
    stems = [word[:5] for word in telling]
    return bool(stems) and all(stem in text.lower() for stem in stems)
