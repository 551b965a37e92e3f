"""Give each sentence to the reader of its language."""

import re
from collections.abc import Sequence
from typing import Protocol

from privcore.language import constant
from privcore.policy.document.language import HAN, Language
from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.chinese import reader as chinese
from privcore.policy.extract.clauses import Reading
from privcore.policy.extract.english.model import ModelMissing
from privcore.policy.vocabulary import vocabulary

ENGLISH_UNREAD = constant(
    "The policy's English sentences were not read. Run `privcore setup` once."
)

# Names such as "Android ID" stand in Chinese text too.
_ENGLISH_PROSE = re.compile(r"[A-Za-z]+,? [a-z'’]+,? [a-z]+|\b[Ww][Ee] [A-Za-z]|(?i:\byour )")


class Reader(Protocol):
    def read(self, sentences: Sequence[Sentence]) -> list[Reading]:
        """A reading for each of a policy's sentences in one language."""


def read(sentences: Sequence[Sentence], main: Language) -> tuple[list[Reading], tuple[str, ...]]:
    """A reading for each sentence, and a warning if a second language could not be read."""
    languages = _languages(sentences, main)
    readings: list[Reading] = []
    unread: tuple[str, ...] = ()
    for language in dict.fromkeys(languages.values()):
        own = [sentence for sentence in sentences if languages[sentence] == language]
        try:
            readings += _reader(language).read(own)
        except ModelMissing:
            if language == main:
                raise
            readings += [Reading(sentence, vocabulary("english")) for sentence in own]
            unread = (ENGLISH_UNREAD,)
    return sorted(readings, key=lambda reading: reading.sentence.start), unread


def _reader(language: Language) -> Reader:
    if language == "zh":
        return chinese
    from privcore.policy.extract.english import reader as english  # spaCy is slow to import.

    return english


def _languages(sentences: Sequence[Sentence], main: Language) -> dict[Sentence, Language]:
    """A sentence that shows neither language has that of its lead-in, or of the one before."""
    found: dict[Sentence, Language] = {}
    language = main
    for sentence in sentences:
        han = len(HAN.findall(sentence.text))
        if _ENGLISH_PROSE.search(sentence.text) and sentence.text.count(" ") * 2 > han:
            language = "en"
        elif han:
            language = "zh"
        elif sentence.lead_in:
            language = found[sentence.lead_in]
        found[sentence] = language
    return found
