"""What headers mean, from the word lists in data/lexicons."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Any

from privcore.resources import LEXICONS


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
    key: str
    says: str
    role: Role
    kind: Kind | None = None
    personal: bool = False


@cache
def _load(name: str) -> dict[str, Any]:
    return tomllib.loads((LEXICONS / f"{name}.toml").read_text(encoding="utf-8"))


def _split(entries: str) -> list[str]:
    return [entry.strip() for entry in entries.split(",") if entry.strip()]


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(_split(_load("words")[name]))


@cache
def layout_pattern(name: str) -> re.Pattern[str]:
    return re.compile(_load("words")["layout"][name])


@cache
def concept(key: str) -> Concept:
    entry = _load("columns")[key]
    kind = Kind(entry["kind"]) if "kind" in entry else None
    return Concept(key, entry["says"], Role(entry["role"]), kind, entry.get("personal", False))


@cache
def _phrases(field: str) -> dict[str, Concept]:
    return {
        (phrase if field == "values" else "".join(_tokens(phrase))): concept(key)
        for key, entry in _load("columns").items()
        for phrase in _split(entry.get(field, ""))
    }


def _tokens(header: str) -> list[str]:
    """Latin words, split at camelCase too, and single Chinese characters."""
    header = unicodedata.normalize("NFKC", header[:120]).replace("'", "").replace("#", " no ")
    header = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", header)
    return re.findall(r"[\u3400-\u9fff]|[^\W\d_\u3400-\u9fff]+", header.casefold())


def _spans(tokens: list[str]) -> Iterator[tuple[int, int, str]]:
    for start in range(len(tokens)):
        for end in range(start + 1, min(start + 6, len(tokens)) + 1):
            phrase = "".join(tokens[start:end])
            yield start, end, phrase
            if len(phrase) > 3 and phrase.endswith("s"):
                yield start, end, phrase[:-1]


def header_has(header: str, phrases: Iterable[str]) -> bool:
    """Whether a header holds one of the phrases, alone or run together with a word for people."""
    found = {phrase for _, _, phrase in _spans(_tokens(header))}
    found |= {p[len(who) :] for p in found for who in words("people") if p.startswith(who)}
    return not found.isdisjoint(phrases)


def header_numbers_people(header: str) -> bool:
    """Whether a header reads like "patient id" or 学生编号."""
    whole = "".join(_tokens(header))
    return any(
        whole.endswith(who + number) or whole == number + who != "number" + who
        for who in words("people")
        if who in whole
        for number in words("number_words")
    )


def header_concept(header: str, *, weak: bool = False) -> Concept | None:
    """The concept that a header names. `weak` allows vague words such as "class"."""
    tokens = _tokens(header)
    if whole := _phrases("whole").get("".join(tokens)):
        return whole
    if found := _head_concept(tokens, _phrases("headers")):
        return found
    for ending, found in _phrases("endings").items():
        if tokens and tokens[-1].endswith(ending):
            return found
    return _head_concept(tokens, _phrases("weak")) if weak else None


def _head_concept(tokens: list[str], phrases: dict[str, Concept]) -> Concept | None:
    matches = [(start, end, phrases[p]) for start, end, p in _spans(tokens) if p in phrases]
    matches = [
        (start, end, found)
        for start, end, found in matches
        if not any(s <= start and end <= e and e - s > end - start for s, e, _ in matches)
    ]
    if not matches:
        return None
    cut = next((n for n, token in enumerate(tokens) if token in words("prepositions")), len(tokens))
    return max(
        matches,
        key=lambda m: (
            m[2].role is Role.IDENTIFIER,
            m[0] < cut,
            m[2].key == "email",  # "Email address" is no street.
            m[1],
        ),
    )[2]


def header_kind(header: str) -> Kind | None:
    found = header_concept(header)
    return found.kind if found else None


def value_concept(value: str) -> Concept | None:
    return _phrases("values").get(value.casefold())
