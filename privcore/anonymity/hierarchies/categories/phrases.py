"""A value split into words, in the spelling in which the data files list their terms."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from privcore.anonymity.hierarchies.categories.definitions import definitions, singular
from privcore.anonymity.hierarchies.categories.language import language, split_list
from privcore.tables.words.vocabulary import HAN, fold, is_word

LONGEST_VALUE = 160
_LONGEST_TERM = 9  # In words or Chinese characters. A longer one counts only as a whole value.
_TOKEN = re.compile(rf"[{HAN}]|[a-z]+|[0-9]+|[<>]=?|[≤≥&]|[-+]$|[,;:/|、()\[\]]| - |[^\W_]")
_PUNCTUATION = frozenset([*",;:/|、()[]", " - "])
_SIGNS = {"&": "and", "+": singular("plus"), "-": singular("minus")}
_CAMEL_CASE = re.compile("(?<=[a-z]{2})(?=[A-Z][a-z])")


class Phrase(NamedTuple):
    words: Sequence[str]
    breaks: frozenset[int]  # The words that follow punctuation.
    spans: Mapping[tuple[int, int], str]  # Each run of words that may be a term.


def phrase_of(value: str, language_name: str) -> Phrase:
    text = _CAMEL_CASE.sub(" ", value) if len(value) <= LONGEST_VALUE else ""
    words: list[str] = []
    breaks = set()
    for token in _TOKEN.findall(singular(fold(text).replace("'", "").replace("’", ""))):
        if token in _PUNCTUATION:
            breaks.add(len(words))
        elif token.isdigit():  # Terms have no spaces, so "1-2" must not become 12.
            words += ["to", token] if words and words[-1].isdigit() else [token]
        elif token in _SIGNS:
            words.append(_SIGNS[token])
        elif language_name == "english":
            words += _spelled_out(token)
        else:
            words.append(token)
    spans = {(0, len(words)): "".join(words)}
    for start in range(len(words)):
        key = ""
        for end, word in enumerate(words[start : start + _LONGEST_TERM], start + 1):
            spans[start, end] = key = key + word
    return Phrase(words, frozenset(breaks), spans)


def _spelled_out(token: str) -> Sequence[str]:
    """The word that a token abbreviates, by leaving out its end or its vowels."""
    if token in _abbreviations():
        return _abbreviations()[token]
    if len(token) < 4 or is_word(token):
        return [token]
    outlines, outline = _outlines(), _outline(token)
    near = outlines[bisect_left(outlines, (outline,)) : bisect_left(outlines, (outline + "~",))]
    fitting = [word for _, word in near if _shortens(token, word)]
    if fitting and all(word.startswith(min(fitting, key=len)[:-2]) for word in fitting):
        return [max(fitting, key=_listed_words().__getitem__)]  # Academic, rather than academia.
    return [token]


def _shortens(token: str, word: str) -> bool:
    """Whether a token with a word's first consonants has vowels only where it copies the word."""
    return word.startswith(token.rstrip("bcdfghjklmnpqrstvwxyz"))


def _outline(word: str) -> str:
    return word[0] + word[1:].translate(dict.fromkeys(b"aeiou"))


@cache
def _listed_words() -> Counter[str]:
    text = singular(" ".join(definition.text for definition in definitions("english")))
    return Counter(re.findall("[a-z]{4,}", text))


@cache
def _outlines() -> list[tuple[str, str]]:
    return sorted((_outline(word), word) for word in _listed_words())


@cache
def _abbreviations() -> Mapping[str, Sequence[str]]:
    entries = map(str.split, split_list(singular(language("english").file["abbreviations"])))
    return {short: full for short, *full in entries}
