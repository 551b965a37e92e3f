"""Public lists of words, names and places, from data/lexicons/public. Each loads on first use."""

import gzip
import re
import unicodedata
from collections.abc import Mapping
from functools import cache
from typing import Literal

import opencc

from privcore.resources import LEXICONS

HAN = "\u3400-\u9fff"
_HAS_HAN = re.compile(f"[{HAN}]")

ListName = Literal[
    "common-words",
    "rare-words",
    "person-nouns",
    "illnesses",
    "given-names",
    "family-names",
    "frequent-given-names",
    "frequent-family-names",
    "places",
    "place-codes",
]


def _lines(name: str) -> list[str]:
    packed = (LEXICONS / "public" / f"{name}.txt.gz").read_bytes()
    return gzip.decompress(packed).decode().split("\n")


@cache
def public_list(name: ListName) -> frozenset[str]:
    """Its entries are folded."""
    return frozenset(_lines(name))


@cache
def character_table(name: Literal["pinyin", "given-name-characters"]) -> Mapping[str, str]:
    return {line[0]: line[2:] for line in _lines(name)}


@cache
def _simplifier() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")


def has_han(text: str) -> bool:
    return not text.isascii() and bool(_HAS_HAN.search(text))


def fold(text: str) -> str:
    """Lower case, with no accents, and in Simplified characters."""
    if text.isascii():
        return text.lower()
    text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return str(_simplifier().convert(text) if has_han(text) else text).casefold()


def is_common_word(word: str) -> bool:
    return word in public_list("common-words")


def is_word(word: str) -> bool:
    """Whether a folded word is English, and not the name of one person or place."""
    rare = public_list("rare-words")
    return is_common_word(word) or word in rare or word.removesuffix("s") in rare


def is_place(text: str) -> bool:
    return len(text) < 60 and fold(text).replace("-", " ") in public_list("places")
