"""Denials that were not held against the whole policy, so that finding no clash clears nothing."""

import re
from collections.abc import Iterator, Sequence

from privcore.policy.document.language import HAN
from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.clauses import Reading
from privcore.policy.extract.statements import Statement
from privcore.policy.ontology.terms import PERSONAL, VAGUE, WE, is_person, singular

_COMMON = 3  # A word in more sentences than this is the policy's subject, and says nothing.


def unchecked(
    readings: Sequence[Reading], statements: Sequence[Statement]
) -> dict[Sentence, Sentence | None]:
    """Each denial that could not be read; or that could, with an unread sentence on its data."""
    body = [r for r in readings if not r.sentence.is_heading]
    read = {part for s in statements if s.negated for part in (s.sentence, s.sentence.lead_in)}
    missed = [
        (r.sentence, None)
        for r in body
        if r.sentence not in read and r.words.found("denies", r.sentence.text)
    ]
    found = sorted((*missed, *_echoes(body, statements)), key=lambda pair: pair[0].start)
    return dict({pair[0].text: pair for pair in found}.values())


def _echoes(
    readings: Sequence[Reading], statements: Sequence[Statement]
) -> Iterator[tuple[Sentence, Sentence]]:
    using: dict[str, set[Sentence]] = {}
    for reading in readings:
        for word in _words(reading.sentence.text):
            using.setdefault(word, set()).add(reading.sentence)
    known = [s.data_mention for s in statements if s.data_mention.term.known]
    known += [broader for reading in readings for _, broader in reading.definitions]
    understood = {(m.sentence, word) for m in known for word in _words(m.text)}
    for denial in statements:
        if not (named := _denied_words(denial)):
            continue
        echoes = set.intersection(*(using.get(word, set()) for word in named))
        for echo in sorted(echoes, key=lambda s: -s.start) if len(echoes) <= _COMMON else ():
            read = echo is denial.sentence or (echo, named[-1]) in understood
            if not (read or denial.words.found("no_practice", echo.text)):
                yield denial.sentence, echo


def _denied_words(s: Statement) -> list[str]:
    """The last two telling words, if the owner plainly denies something of one kind of data."""
    plain = s.negated and s.actor == WE and not (s.indirect or s.qualifiers.audience)
    found = _words(s.data_mention.text) if plain and s.data not in (*VAGUE, PERSONAL) else []
    telling = (w for w in found if w not in s.words.words.get("fillers", ()) and not is_person(w))
    return [word for word in telling if word not in ("information", "data", "detail")][-2:]


def _words(text: str) -> list[str]:
    return [] if HAN.search(text) else [singular(w) for w in re.findall(r"\w{3,}", text.lower())]
