"""What "this information" and "them" stand for."""

import re
from collections.abc import Sequence
from dataclasses import replace

from privcore.policy.extract.clauses import Mention, Reading
from privcore.policy.ontology.terms import THIRD_PARTY, VAGUE, WE, Label

_PRONOUN = re.compile(
    r"(?i)(?:\b(?:it|them|they|this|that|these|those|both|any|latter|same|foregoing)|^其|^它们?"
    r"|^[二两]者"
    r"|^[他她]们"
    r"|^对方)$"
)
_LOOK_BACK = 2  # Sentences, for "this information".


def is_pronoun(mention: Mention) -> bool:
    return bool(_PRONOUN.search(mention.text))


class References:
    def __init__(self, readings: Sequence[Reading]) -> None:
        self.readings = readings
        self.position = {reading.sentence: n for n, reading in enumerate(readings)}
        clauses = [clause for reading in readings for clause in reading.clauses]
        self.data_names = {m.term.name for clause in clauses for m in clause.data}
        self.recipient_names = {m.term.name for clause in clauses for m in clause.recipients}

    def recipient(self, pronoun: Mention) -> str:
        """For "them", the other party that was last named."""
        at = self.position[pronoun.sentence]
        named = [
            m.term.name
            for reading in self.readings[max(at - 1, 0) : at + 1]
            for m in reading.mentions
            if (m.label is Label.ENTITY or m.term.name in self.recipient_names)
            and m.term.name != WE
            and not is_pronoun(m)
            and (m.sentence is not pronoun.sentence or m.end <= pronoun.start)
        ]
        return named[-1] if named else THIRD_PARTY

    def _as_data(self, mention: Mention) -> Mention:
        """An unknown phrase is data if it is a person's, or is collected or shared elsewhere."""
        if mention.label is Label.OTHER and (mention.owned or mention.term.name in self.data_names):
            return replace(mention, label=Label.DATA)
        return mention

    def meanings(self, mention: Mention) -> list[Mention]:
        """The mention itself, or for "this information" the data last spoken of."""
        if not mention.refers_back or mention.examples:
            return [mention]
        at = self.position[mention.sentence]
        found: list[Mention] = []
        for reading in reversed(self.readings[max(at - 30, 0) : at + 1]):
            stated = [m for clause in reading.clauses for m in clause.data]
            earlier = [
                m
                for top in dict.fromkeys(stated or reading.mentions)
                for m in map(self._as_data, top.with_examples())
                if m.label is Label.DATA
                and not m.refers_back
                and (m.sentence is not mention.sentence or m.end <= mention.start)
            ]
            if reading.sentence is mention.sentence and not earlier:
                earlier = [
                    m
                    for m in map(self._as_data, reading.mentions)
                    if m.label is Label.DATA and not m.refers_back and m.end <= mention.start
                ]
            found = earlier + found
            in_list = (
                reading.sentence.lead_in is not None and reading.sentence is not mention.sentence
            )
            if not in_list and (
                found
                or at - self.position[reading.sentence] >= _LOOK_BACK
                or reading.sentence.is_heading
            ):
                break
        specific = [m for m in found if m.term.name not in VAGUE]
        return specific or found[:1] or ([] if is_pronoun(mention) else [mention])
