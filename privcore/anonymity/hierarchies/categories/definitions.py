"""The scales and trees in data/hierarchies, whose README explains the files."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any, NamedTuple, TypeAlias

from privcore.anonymity.hierarchies.categories.language import language, split_list
from privcore.resources import HIERARCHIES

Path: TypeAlias = tuple[str, ...]  # A group of a tree, under its broader groups.

NEEDS_HEADER, WEAK, DECISIVE, RANGE_END = MARKS = ("?", "~", "!", "&")

_PLURAL = re.compile(r"s\b(?<=[a-z]{2}[a-rt-z]s)")
_IRREGULAR = re.compile(r"(?:ies(?<=[a-z]{2}ies)|es(?<=(?:ch|sh|ss)es))\b")
_CHOICES = re.compile(r"\(([^)]*)\)")
_NO_LETTER = re.compile(r"\W+")


class Stretch(NamedTuple):
    """The steps of a scale, from `low` to `high`, that a name stands for."""

    low: int
    high: int
    name: str
    vague: bool = False


class Term(NamedTuple):
    mark: str  # One of MARKS, or the role of a word that has no meaning, such as "fillers".
    meaning: Any = None  # A Path in a tree, a Stretch on a scale.


@dataclass(frozen=True, eq=False)
class Definition:
    noun: str
    headers: frozenset[str]
    match: str
    terms: Mapping[str, Term]
    fillers: frozenset[str]
    text: str  # All of the terms as they are written.

    rare: str = ""  # Of a tree. The rest are of a scale.
    steps: tuple[Stretch, ...] = ()
    runs: tuple[Stretch, ...] = ()
    cuts: tuple[tuple[int, ...], ...] = ()
    own_words: bool = False


def singular(text: str) -> str:
    if "s" not in text:
        return text
    text = _IRREGULAR.sub(lambda ending: "y" * (ending[0] == "ies"), text)
    return _PLURAL.sub("", text)


def term_keys(text: str) -> Iterator[str]:
    """A list's terms, in the singular and without spaces, and with each (choice|option) made."""
    for term in "".join(singular(text).split()).split(","):
        if "(" in term:
            choices = (part.split("|") for part in _CHOICES.split(term))
            yield from map("".join, product(*choices))
        elif term:
            yield term


@cache
def definitions(language_name: str) -> tuple[Definition, ...]:
    """Scales come first, so that they win a tie."""
    paths = sorted((HIERARCHIES / language_name).glob("*.toml"), key=lambda path: path.stem)
    found = [_definition(tomllib.loads(path.read_text("utf-8"))) for path in paths]
    return tuple(sorted(found, key=lambda definition: not definition.steps))


@cache
def grammar(language_name: str) -> Mapping[str, Term]:
    """The words that join, negate or bound terms."""
    words = language(language_name).file["words"]
    return {key: Term(role) for role, text in words.items() for key in term_keys(text)}


@cache
def _headers() -> Mapping[str, frozenset[str]]:
    topics = tomllib.loads((HIERARCHIES / "headers.toml").read_text("utf-8"))
    return {topic: frozenset(split_list(text.replace(" ", ""))) for topic, text in topics.items()}


def _definition(file: Mapping[str, Any]) -> Definition:
    position = {step: n for n, step in enumerate(file.get("steps", ()))}

    def stretches(table: str) -> dict[Stretch, str]:
        return {
            Stretch(position[low], position[high], label, table == "spans"): terms
            for label, (low, high, terms) in file.get(table, {}).items()
        }

    steps = {Stretch(n, n, step): file["steps"][step] for step, n in position.items()}
    runs = stretches("runs")
    listed = [(s.name, s, text) for s, text in (steps | stretches("spans") | runs).items()]
    listed_groups = [(path[-1], path, text) for path, text in _groups(file.get("groups", {}))]
    terms: dict[str, Term] = {}
    for label, meaning, text in [*listed, *listed_groups]:
        # A label is a term too, since a release may be read again.
        key = _NO_LETTER.sub("", singular(label.lower().replace("'", "")))
        terms.setdefault(key, Term("", meaning))
        marked = {mark: Term(mark, meaning) for mark in ("", *MARKS)}
        for key in term_keys(text):
            mark = key[0] if key[0] in MARKS else ""
            terms[key.removeprefix(mark)] = marked[mark]
    return Definition(
        file["noun"],
        _headers()[file["topic"]],
        file.get("match", "all"),
        terms,
        frozenset(term_keys(file.get("fillers", ""))),
        " ".join(text for _, _, text in [*listed, *listed_groups]),
        file.get("rare", ""),
        tuple(steps),
        tuple(runs),
        tuple(tuple(map(position.__getitem__, cuts)) for cuts in file.get("cuts", ())),
        file.get("own_words", False),
    )


def _groups(table: Mapping[str, Any], above: Path = ()) -> Iterator[tuple[Path, str]]:
    for label, inside in table.items():
        if isinstance(inside, dict):
            yield (*above, label), inside.get("terms", "")
            yield from _groups(inside, (*above, label))
        elif label != "terms":
            yield (*above, label), inside
