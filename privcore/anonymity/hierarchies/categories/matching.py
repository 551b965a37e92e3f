"""Find the scale or tree that fits a column, and what each value means in it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from privcore.anonymity.hierarchies.categories.definitions import (
    DECISIVE,
    NEEDS_HEADER,
    RANGE_END,
    WEAK,
    Definition,
    Path,
    Stretch,
    Term,
    definitions,
    grammar,
)
from privcore.anonymity.hierarchies.categories.language import Language, commonest
from privcore.anonymity.hierarchies.categories.phrases import Phrase, phrase_of
from privcore.tables.table import Column
from privcore.tables.values.kinds import says_nothing
from privcore.tables.words.headers import header_has
from privcore.tables.words.vocabulary import HAN, has_han

# The share of rows that must be recognized, with the header's support and without it.
_ENOUGH = {True: 0.5, False: 0.8}
_ENOUGH_VALUES = 0.6  # Without it, so that white and black among colours are no race.
_HEADER_BONUS = 0.25
_BOUNDS = ("below", "up_to", "or_so_below", "above", "at_least", "or_so_above")
_NUMBERING = re.compile(
    rf"^(?:[0-9]{{1,2}}|[A-Za-z])\s*[-.)=:_、．）]\s*+(?![0-9])"
    rf"|^0[0-9]\s*|^[0-9][0-9 ]\s*(?=[{HAN}])"
)
_JOINING = ("conjunctions", "prepositions")
_REMARK = re.compile(r"[(（\[].*?[)）\]]|[:：].*")
_FILLER, _UNKNOWN = Term("fillers"), Term("unknown")


@dataclass(frozen=True)
class Fit:
    definition: Definition
    share: float
    meanings: Mapping[str, Any]  # Each recognized value's Path, or its Stretches on a scale.


class _Piece(NamedTuple):
    term: Term
    after_break: bool


def telling_values(column: Column, language: Language) -> dict[str, int]:
    """The rows of the commonest values that a file could be expected to know."""
    return {value: n for value, n in commonest(column).items() if not language.is_other(value)}


def best_fit(column: Column, language: Language) -> Fit | None:
    """The file that recognizes most rows, if any recognizes enough."""
    rows = telling_values(column, language)
    phrases = {value: phrase_of(value, language.name) for value in rows}

    def share(values: Iterable[str]) -> float:
        return sum(map(rows.__getitem__, values)) / max(sum(rows.values()), 1)

    best, best_score = None, 0.0
    for definition in definitions(language.name):
        lacks = definition.terms.keys().isdisjoint
        hopeful = [value for value, phrase in phrases.items() if not lacks(phrase.spans.values())]
        if share(hopeful) < _ENOUGH[True]:
            continue
        supported = header_has(column.name, definition.headers)
        bonus = _HEADER_BONUS * supported
        if share(hopeful) < _ENOUGH[supported] or share(hopeful) + bonus <= best_score:
            continue
        reader = _Reader(definition, language, supported)
        found = {v: meaning for v in hopeful if (meaning := reader.meaning(v, phrases[v]))}
        if (
            share(found) >= _ENOUGH[supported]
            and (supported or len(found) >= _ENOUGH_VALUES * len(rows))
            and len(set(found.values())) > 1
            and not all(map(str.isdigit, found))  # Numbers are school grades only beside a "K".
            and share(found) + bonus > best_score
        ):
            best, best_score = (reader, found), share(found) + bonus
    if not best:
        return None
    reader, found = best
    rest = (value for value in column.values if value not in rows and not says_nothing(value))
    rarer = {v: m for v in rest if (m := reader.meaning(v, phrase_of(v, language.name)))}
    return Fit(reader.definition, share(found), found | rarer)


def shared_path(paths: Sequence[Path]) -> Path:
    """The narrowest group that holds all of these."""
    first, last = min(paths), max(paths)
    differing = (n for n, pair in enumerate(zip(first, last, strict=False)) if pair[0] != pair[1])
    return first[: next(differing, len(first))]


@dataclass(frozen=True)
class _Reader:
    definition: Definition
    language: Language
    supported: bool  # Whether the header names the topic.

    def meaning(self, value: str, phrase: Phrase) -> Path | tuple[Stretch, ...] | None:
        if self.language.admits_others(value):
            return None
        read = self._stretches if self.definition.steps else self._path
        pieces = self._pieces(phrase)
        if (found := read(pieces)) or any(term.mark == "reservations" for term, _ in pieces):
            return found
        plain = _NUMBERING.sub("", value)
        if self.definition.steps:  # In a tree, a remark can undo the rest: "Female (trans)".
            plain = _REMARK.sub(" ", plain)
        return read(self._pieces(phrase_of(plain, self.language.name))) if plain != value else None

    def _pieces(self, phrase: Phrase) -> list[_Piece]:
        """The longest terms in turn, found from the end where the last one decides."""
        definition, size = self.definition, len(phrase.words)
        backwards = definition.match == "head"
        others = grammar(self.language.name)
        longest: dict[int, tuple[int, Term]] = {}
        for (start, end), key in phrase.spans.items():
            term = definition.terms.get(key)
            if term is None or not self._counts(term, whole=end - start == size):
                term = _FILLER if key in definition.fillers else others.get(key)
            at = size - end if backwards else start
            if term and end - start > longest.get(at, (0,))[0]:
                longest[at] = (end - start, term)
        # A Chinese value may repeat itself in English.
        bilingual = self.language.name == "chinese" and has_han(phrase.spans[0, size])
        pieces, at = [], 0
        while at < size:
            length, term = longest.get(at, (1, _UNKNOWN))
            start = size - at - length if backwards else at
            word = phrase.words[start]
            if term is _UNKNOWN and (
                "#" in definition.fillers if word.isdigit() else bilingual and word.isascii()
            ):
                term = _FILLER
            pieces.append(_Piece(term, start in phrase.breaks))
            at += length
        return pieces[::-1] if backwards else pieces

    def _counts(self, term: Term, *, whole: bool) -> bool:
        if term.mark == NEEDS_HEADER:
            if self.definition.steps:
                return self.supported or not whole  # It may yet stand beside a surer term.
            return self.supported and (whole or self.definition.match == "all")
        return self.supported or term.mark != WEAK

    def _stretches(self, pieces: Sequence[_Piece]) -> tuple[Stretch, ...] | None:
        terms = [term for term, _ in pieces if term.meaning]
        bounds = [term.mark for term, _ in pieces if term.mark in _BOUNDS]
        if len(bounds) > 1 or not _all_known(pieces, _BOUNDS):
            return None
        stretches = tuple(term.meaning for term in terms)
        unsure = (RANGE_END,) if self.supported else (RANGE_END, NEEDS_HEADER)
        if all(term.mark in unsure for term in terms) or not _ends_are_joined(pieces):
            return None
        return self._bounded(stretches, bounds[0]) if bounds else stretches

    def _bounded(self, stretches: Sequence[Stretch], bound: str) -> tuple[Stretch, ...] | None:
        """What "less than high school" or 本科及以上 stands for."""
        lowest, highest = min(stretches), max(stretches, key=lambda stretch: stretch.high)
        last = len(self.definition.steps) - 1
        low, high, named = {
            "below": (0, lowest.low - 1, lowest),
            "up_to": (0, highest.high, highest),
            "or_so_below": (0, highest.high, highest),
            "above": (highest.high + 1, last, highest),
            "at_least": (lowest.low, last, lowest),
            "or_so_above": (lowest.low, last, lowest),
        }[bound]
        name = self.language.file["labels"][bound].format(named.name)
        return (Stretch(low, high, name, bound.startswith("or_so")),) if low <= high else None

    def _path(self, pieces: Sequence[_Piece]) -> Path | None:
        match = self.definition.match
        if (match == "all" or (match == "any" and not self.supported)) and not _all_known(
            pieces, () if match == "all" else ("negations", "negative_prefixes")
        ):
            return None
        pieces = _affirmed(pieces)
        terms = [term for term, _ in pieces if term.mark == DECISIVE]
        if not terms:
            terms = list(_heads(pieces) if match == "head" else _mentions(pieces))
            terms = [term for term in terms if term.mark != WEAK] or terms
        return shared_path([term.meaning for term in terms]) if terms else None


def _all_known(pieces: Sequence[_Piece], roles: Sequence[str]) -> bool:
    return all(term.meaning or term.mark in ("fillers", *_JOINING, *roles) for term, _ in pieces)


def _ends_are_joined(pieces: Sequence[_Piece]) -> bool:
    """Whether each bare number ends a range, as in "9 to 11th grade" and not in "2. College"."""
    marks = ["", *(term.mark for term, _ in pieces), ""]
    ends = (n for n, mark in enumerate(marks) if mark == RANGE_END)
    return all(marks[n - 1] in _JOINING or marks[n + 1] in _JOINING for n in ends)


def _affirmed(pieces: Sequence[_Piece]) -> list[_Piece]:
    """Without what is denied: the term after "non-", and all from "not" to the next punctuation."""
    if pieces and pieces[-1].term.mark == "negations":
        return []  # "Married: no"
    denied = set()
    denying, previous = False, ""
    for term, after_break in pieces:
        denying = term.mark == "negations" or (denying and not after_break)
        if term.meaning and (denying or previous == "negative_prefixes"):
            denied.add(term.meaning)
        previous = term.mark
    return [_Piece(_UNKNOWN, p.after_break) if p.term.meaning in denied else p for p in pieces]


def _mentions(pieces: Sequence[_Piece]) -> Iterator[Term]:
    """Every term, but a weak one that only describes an unknown word, as in "power tools"."""
    for (term, _), following in pairwise([*pieces, _Piece(_UNKNOWN, after_break=True)]):
        describes = following.term is _UNKNOWN and not following.after_break
        if term.meaning and not (term.mark == WEAK and describes):
            yield term


def _heads(pieces: Sequence[_Piece]) -> Iterator[Term]:
    """The last word of each part, if it is known: "manager" in "sales manager for schools"."""
    head, ended = _UNKNOWN, False
    for term, after_break in pieces:
        if after_break or (term.mark == "conjunctions" and not ended):
            yield from [head] if head.meaning else []
            head, ended = _UNKNOWN, False
        ended = ended or term.mark == "prepositions"
        if not ended and term.mark != "fillers":
            head = term
    yield from [head] if head.meaning else []
