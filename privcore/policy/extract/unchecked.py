"""Denials that were not held against the whole policy, so that finding no clash clears nothing."""

import re
from collections.abc import Iterator, Sequence

from privcore.policy.document.language import HAN
from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.clauses import Reading
from privcore.policy.extract.statements import Statement
from privcore.policy.ontology.terms import PERSONAL, VAGUE, WE, is_person, singular
from privcore.policy.vocabulary import Vocabulary

_COMMON = 3  # A word in more sentences than this is the policy's subject, and says nothing.


def unchecked(
    readings: Sequence[Reading], statements: Sequence[Statement], words: Vocabulary
) -> dict[Sentence, Sentence | None]:
    """Each denial that could not be read; or that could, with an unread sentence on its data."""
    sentences = [r.sentence for r in readings if not r.sentence.is_heading]
    denials = [s for s in statements if s.negated]
    read = {sentence for s in denials for sentence in (s.sentence, s.sentence.lead_in)}
    missed = ((s, None) for s in sentences if s not in read and words.cues["denies"].search(s.text))
    found = sorted((*missed, *_echoes(readings, statements, words)), key=lambda pair: pair[0].start)
    return dict({pair[0].text: pair for pair in found}.values())


def _echoes(
    readings: Sequence[Reading], statements: Sequence[Statement], words: Vocabulary
) -> Iterator[tuple[Sentence, Sentence]]:
    denials = [(s, named) for s in statements if _is_specific(s) and (named := _name(s, words))]
    if not denials:
        return  # Indexing every word is the costly part.
    using: dict[str, set[Sentence]] = {}
    for sentence in (r.sentence for r in readings if not r.sentence.is_heading):
        for word in _words(sentence.text):
            using.setdefault(word, set()).add(sentence)
    understood: dict[Sentence, set[str]] = {}
    for mention in (
        *(s.data_mention for s in statements if s.data_mention.term.known),
        *(broader for reading in readings for _, broader in reading.definitions),
    ):
        understood.setdefault(mention.sentence, set()).update(_words(mention.text))
    for denial, named in denials:
        echoes = set.intersection(*(using.get(w, set()) for w in named))
        if len(echoes) > _COMMON:
            continue
        for echo in sorted(echoes - {denial.sentence}, key=lambda s: s.start):
            if named[-1] not in understood.get(echo, ()) and not words.cues["no_practice"].search(
                echo.text
            ):
                yield denial.sentence, echo
                break


def _is_specific(denial: Statement) -> bool:
    """Whether the owner plainly denies something of one kind of data."""
    return (
        denial.negated
        and denial.actor == WE
        and denial.data not in (*VAGUE, PERSONAL)
        and not (denial.indirect or denial.qualifiers.audience)
    )


def _name(denial: Statement, words: Vocabulary) -> list[str]:
    """The last two telling words of what is denied."""
    found = _words(denial.data_mention.text)
    telling = (w for w in found if w not in words.words.get("fillers", ()) and not is_person(w))
    return [word for word in telling if word not in ("information", "data", "detail")][-2:]


def _words(text: str) -> list[str]:
    return [] if HAN.search(text) else [singular(w) for w in re.findall(r"\w{3,}", text.lower())]
