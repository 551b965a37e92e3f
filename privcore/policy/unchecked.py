"""Denials that were not held against the whole policy, so that finding no clash clears nothing."""

import re
from collections.abc import Iterator, Sequence

from privcore.policy.clauses import Reading
from privcore.policy.sentences import Sentence
from privcore.policy.statements import Statement
from privcore.policy.terms import HAN, PERSONAL, VAGUE, WE, is_person, singular
from privcore.policy.vocabulary import Vocabulary

_COMMON = 3  # A word in more sentences than this is the policy's subject, and says nothing.


def unchecked(
    readings: Sequence[Reading], statements: Sequence[Statement], words: Vocabulary
) -> list[Sentence]:
    sentences = [r.sentence for r in readings if not r.sentence.is_heading]
    denials = [s for s in statements if s.negated]
    read = {sentence for s in denials for sentence in (s.sentence, s.sentence.lead_in)}
    missed = (s for s in sentences if s not in read and words.cues["denies"].search(s.text))
    found = sorted((*missed, *_echoed(sentences, statements, words)), key=lambda s: s.start)
    return list({sentence.text: sentence for sentence in found}.values())


def _echoed(
    sentences: Sequence[Sentence], statements: Sequence[Statement], words: Vocabulary
) -> Iterator[Sentence]:
    """Denials whose data comes up in a sentence that was not read as being about it."""
    using: dict[str, set[Sentence]] = {}
    for sentence in sentences:
        for word in _words(sentence.text):
            using.setdefault(word, set()).add(sentence)
    about: dict[str, set[Sentence]] = {}
    for statement in statements:
        about.setdefault(statement.data, set()).add(statement.sentence)
    idle = words.words.get("fillers", frozenset()) | words.words.get("general", frozenset())
    for denial in filter(_is_specific, statements):
        named = [w for w in _words(denial.data_mention.text) if w not in idle and not is_person(w)]
        echoes = set.intersection(*(using.get(w, set()) for w in named[-2:])) if named else set()
        if len(echoes) <= _COMMON and any(
            not words.cues["negation"].search(echo.text) for echo in echoes - about[denial.data]
        ):
            yield denial.sentence


def _is_specific(denial: Statement) -> bool:
    """Whether the owner plainly denies something of one kind of data."""
    return (
        denial.negated
        and denial.actor == WE
        and denial.data not in (*VAGUE, PERSONAL)
        and not (denial.indirect or denial.qualifiers.audience)
    )


def _words(text: str) -> list[str]:
    return [] if HAN.search(text) else [singular(w) for w in re.findall(r"\w{3,}", text.lower())]
