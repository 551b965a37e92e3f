"""What the heading and the sentences around a clause do to its reach."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.clauses import Clause, Reading
from privcore.policy.extract.exception_scope import is_bounded
from privcore.policy.vocabulary import Vocabulary

_NEAR = 2  # Sentences.
_WITH_LIST = 10  # Sentences, so as to reach back past a list.
_ANYONE_ELSE = re.compile(r"\b(?:any(?:one|body) else|no other)\b")


class Passages:
    def __init__(
        self, readings: Sequence[Reading], position: Mapping[Sentence, int], words: Vocabulary
    ) -> None:
        self.readings, self.position, self.words = readings, position, words

    def qualified(self, sentence: Sentence, clause: Clause) -> Clause:
        """The clause, with the audience or exception that its surroundings give it."""
        qualifiers, cues = clause.qualifiers, self.words.cues
        if not clause.negated:
            if sentence.lead_in and cues["exception"].search(sentence.lead_in.text):
                qualifiers = replace(qualifiers, exception=sentence.lead_in.text)
        else:
            if not qualifiers.audience and (children := cues["children"].search(sentence.heading)):
                qualifiers = replace(qualifiers, audience=children[0])
            exception = self._exception(sentence, qualifiers.exception)
            qualifiers = replace(qualifiers, exception=exception)
        return replace(clause, qualifiers=qualifiers)

    def _exception(self, sentence: Sentence, own: str) -> str:
        at = self.position[sentence]
        if (others := _ANYONE_ELSE.search(sentence.text)) and any(
            c.action == "share" and not c.negated for c in self.readings[max(at - 1, 0)].clauses
        ):
            return others[0]
        if own and not is_bounded(own, self.words):
            return own
        carving = (r.sentence.text for r in self._around(sentence, 0, _NEAR) if r.carves_out)
        return " ".join(filter(None, (own, *carving)))

    def is_under_topic(self, sentence: Sentence, *, broad: bool) -> bool:
        """Whether a denial follows talk of cookies, a form or the like."""
        before = [r.sentence.text for r in self._around(sentence, 1, 0)]
        return any(map(self.words.cues["topic"].search, [sentence.heading] * broad + before))

    def is_sale_in_law(self, sentence: Sentence) -> bool:
        """Whether its passage says that "sale" has the law's wide sense, which a denial may not."""
        passage = [sentence, *(r.sentence for r in self._around(sentence, _WITH_LIST, 0))]
        return any(self.words.cues["sale_in_law"].search(s.quoted) for s in passage)

    def _around(self, sentence: Sentence, before: int, after: int) -> list[Reading]:
        at = self.position[sentence]
        near = (*self.readings[max(at - before, 0) : at], *self.readings[at + 1 : at + 1 + after])
        return [reading for reading in near if reading.sentence.heading == sentence.heading]
