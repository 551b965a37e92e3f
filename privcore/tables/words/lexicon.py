"""The concepts that a column can hold and the words for them, from data/lexicons."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Any

from privcore.language import constant
from privcore.resources import LEXICONS
from privcore.tables.words.vocabulary import fold, has_han, public_list


class Role(StrEnum):
    IDENTIFIER = "identifier"
    QUASI = "quasi"
    SENSITIVE = "sensitive"
    ORDINARY = "ordinary"


class Kind(StrEnum):
    """What sort of values a column holds, which decides how they are generalized."""

    AGE = "age"
    NUMBER = "number"
    CODE = "code"
    DATE = "date"
    COORDINATE = "coordinate"
    CATEGORY = "category"


@dataclass(frozen=True)
class Concept:
    """columns.toml explains the fields."""

    key: str
    says: str
    role: Role
    kind: Kind | None = None
    personal: bool = False
    anywhere: bool = False


@cache
def _load(name: str) -> dict[str, Any]:
    return tomllib.loads((LEXICONS / f"{name}.toml").read_text(encoding="utf-8"))


def _split(entries: str) -> list[str]:
    return [entry.strip() for entry in entries.split(",") if entry.strip()]


@cache
def words(name: str) -> frozenset[str]:
    if name == "people":
        return words("subjects") | words("other_people")
    return frozenset(_split(_load("words")[name]))


@cache
def abbreviations() -> dict[str, str]:
    return dict(entry.split(" ", 1) for entry in words("abbreviations"))


@cache
def layout_pattern(name: str) -> re.Pattern[str]:
    return re.compile(_load("words")["layout"][name])


@cache
def value_pattern(name: str) -> re.Pattern[str]:
    return re.compile(_load("words")["values"][name])


@cache
def concept(key: str) -> Concept:
    entry = _load("columns")[key]
    kind = Kind(entry["kind"]) if "kind" in entry else None
    flags = (entry.get(flag, False) for flag in ("personal", "anywhere"))
    return Concept(key, constant(entry["says"]), Role(entry["role"]), kind, *flags)


def concept_phrases(field: str) -> Iterator[tuple[str, Concept]]:
    for key, entry in _load("columns").items():
        for phrase in _split(entry.get(field, "")):
            yield phrase, concept(key)


@cache
def _value_phrases(field: str) -> dict[str, Concept]:
    return dict(concept_phrases(field))


def value_concept(value: str) -> Concept | None:
    """The concept that a cell gives away: as a whole, or by its last word."""
    if len(value) > 60:
        return None
    text = " ".join(re.split(r"[\s_-]+", fold(value)))
    if found := _value_phrases("values").get(text):
        return found
    if text in public_list("illnesses"):
        return concept("health")
    if has_han(text):
        endings = [text[-size:] for size in (4, 3, 2, 1) if size < len(text)]
    else:
        endings = text.split()[1:][-1:]
    return next(filter(None, map(_value_phrases("value_endings").get, endings)), None)
