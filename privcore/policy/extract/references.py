"""What "this information" and "them" stand for."""

import re
from collections.abc import Sequence
from dataclasses import replace

from privcore.policy.extract.clauses import Mention, Reading
from privcore.policy.ontology.terms import THIRD_PARTY, VAGUE, WE, Label

_PRONOUN = re.compile(r"(?i)(?:\b(?:it|them|they|this|that|these|those|both|any)|^其|^它们?)$")
_LOOK_BACK = 2  # Sentences, for "this information".


def is_pronoun(mention: Mention) -> bool:
    return bool(_PRONOUN.search(mention.text))


class References:
    def __init__(self, readings: Sequence[Reading]) -> None:
        self.readings = readings
        self.position = {reading.sentence: n for n, reading in enumerate(readings)}

    def recipient(self, pronoun: Mention) -> str:
        """For "them", the other party that was last named."""
        at = self.position[pronoun.sentence]
        named = [
            m.term.name
            for reading in self.readings[max(at - 1, 0) : at + 1]
            for m in reading.mentions
            if m.label is Label.ENTITY
            and m.term.name != WE
            and not is_pronoun(m)
            and (m.sentence is not pronoun.sentence or m.end <= pronoun.start)
        ]
        return named[-1] if named else THIRD_PARTY

    def meanings(self, mention: Mention) -> list[Mention]:
        """The mention itself, or for "this information" the data last spoken of."""
        if not mention.refers_back or mention.examples:
            return [mention]
        at = self.position[mention.sentence]
        found: list[Mention] = []
        for reading in reversed(self.readings[max(at - 30, 0) : at + 1]):
            stated = [m for clause in reading.clauses for m in clause.data]
            found = (_named(stated, mention) or _named(reading.mentions, mention)) + found
            sentence = reading.sentence
            in_list = sentence.lead_in is not None and sentence is not mention.sentence
            far = at - self.position[sentence] >= _LOOK_BACK
            if not in_list and (found or far or sentence.is_heading):
                break
        specific = [m for m in found if m.term.name not in VAGUE]
        return specific or found[:1] or ([] if is_pronoun(mention) else [mention])


def _named(mentions: list[Mention], pointer: Mention) -> list[Mention]:
    """The data among them that is named before a phrase that points back."""
    return [
        m if m.label is Label.DATA else replace(m, label=Label.DATA)
        for top in dict.fromkeys(mentions)
        for m in top.with_examples()
        if (m.label is Label.DATA or (m.label is Label.OTHER and m.owned))
        and not m.refers_back
        and (m.sentence is not pointer.sentence or m.end <= pointer.start)
    ]
