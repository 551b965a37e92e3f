"""A policy's promises, and the sentences that could break them."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from privcore.policy.document.sentences import Sentence
from privcore.policy.promises.passages import Passage, passages
from privcore.policy.promises.wording import promise_score

_CLAUSE_BREAK = re.compile(
    r"[;；]\s*|,? (?=(?:but|yet|although|though|whereas|and we) )|[，,](?=但|不过|然而|同时|却)"
)
# In bytes. Anything shorter is a fragment, on which the judge only guesses.
_SHORTEST_CLAUSE, _SHORTEST_SENTENCE = 16, 20


@dataclass(frozen=True)
class Candidates:
    promises: Sequence[Passage]
    practices: Sequence[Passage]  # A promise is among them too, as another can break it.

    @classmethod
    def among(
        cls,
        sentences: Sequence[Sentence],
        denying: Collection[Sentence] = (),
        stating: Collection[Sentence] = (),
    ) -> "Candidates":
        """The rules have read the `denying` and `stating` ones, which count even as headings.

        What a policy repeats counts once.
        """
        promises: dict[str, Passage] = {}
        practices: dict[str, Passage] = {}
        for passage in passages(sentences):
            sentence = passage.sentence
            whole = len(passage.as_evidence.encode()) >= _SHORTEST_SENTENCE
            prose = whole and not (sentence.is_heading or passage.text.endswith(("?", "？")))
            if sentence in denying or (prose and promise_score(passage.text) > 0):
                promises.setdefault(passage.as_evidence, passage)
            if prose or sentence in stating:
                practices.setdefault(passage.as_evidence, passage)
        return cls(list(promises.values()), list(practices.values()))


def can_break(promise: Passage, practice: Passage) -> bool:
    """A promise's own list gives its exceptions, and its lead-in is a part of it."""
    own, other = promise.sentence, practice.sentence
    return not (own is other or own is other.lead_in or other is own.lead_in)


def texts_to_read(promise: Passage, practice: Passage) -> tuple[str, str]:
    """Where one leans on the other, it is read without, or it would seem to agree with itself."""
    own, other = (
        replace(one, context="") if one.context and one.context in two.sentence.text else one
        for one, two in ((promise, practice), (practice, promise))
    )
    return own.as_promise, other.as_evidence


def clause_pairs(promise: Passage) -> Iterator[tuple[Passage, Passage]]:
    """A sentence can break its own promise in its next clause."""
    clauses = [c for c in _CLAUSE_BREAK.split(promise.text) if len(c.encode()) >= _SHORTEST_CLAUSE]
    if len(clauses) > 1:
        committing = max(clauses, key=promise_score)
        for clause in clauses:
            if clause != committing and promise_score(clause) < 0:
                yield replace(promise, text=committing), replace(promise, text=clause, context="")
