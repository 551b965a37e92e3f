"""A column's language, and the words in which its labels are written."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
import opencc

from privcore.resources import HIERARCHIES
from privcore.tables.table import Column
from privcore.tables.values.kinds import says_nothing
from privcore.tables.words.vocabulary import HAN, fold, has_han

SAMPLE = 200  # So many values decide what a column holds.
_LATIN_WORD = re.compile("[a-z]{2}")  # Codes such as VIP or 5k belong to no language.


@dataclass(frozen=True, eq=False)
class Language:
    name: str
    file: Mapping[str, Any]  # english.toml explains the keys.
    traditional: bool = False

    def words(self, name: str) -> list[str]:
        return split_list(self.file["words"][name])

    def written(self, text: str) -> str:
        """Text from the data files, in the column's script."""
        return str(_to_traditional().convert(text)) if self.traditional else text

    def say(self, label: str, *parts: str) -> str:
        return self.written(self.file["labels"][label]).format(*parts)

    def either(self, names: Sequence[str]) -> str:
        if len(names) == 1:
            return names[0]
        return self.say("either", self.say("comma").join(names[:-1]), names[-1])

    def is_other(self, value: str) -> bool:
        """Whether a value is an answer such as "Other (please specify)"."""
        return bool(re.fullmatch(self.file["other"], value))

    def admits_others(self, value: str) -> bool:
        """Whether a value, such as "Asian/Other", also stands for what it does not name."""
        return bool(re.search(self.file["or_other"], value))


def split_list(text: str) -> list[str]:
    return [item for part in text.split(",") if (item := part.strip())]


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


@cache
def _to_traditional() -> opencc.OpenCC:
    return opencc.OpenCC("s2tw")


@cache
def language(name: str) -> Language:
    return Language(name, tomllib.loads((HIERARCHIES / f"{name}.toml").read_text("utf-8")))


def commonest(column: Column) -> dict[str, int]:
    """The rows of the commonest values that say something, commonest first."""
    order = np.argsort(-column.counts, kind="stable")[:SAMPLE]
    pairs = zip(order.tolist(), column.counts[order].tolist(), strict=True)
    return {column.values[n]: rows for n, rows in pairs if not says_nothing(column.values[n])}


def is_chinese(column: Column) -> bool:
    return language_of(column).name == "chinese"


def language_of(column: Column) -> Language:
    """The language of most rows, or the header's if the values have no words."""
    rows = commonest(column)
    chinese = [value for value in rows if has_han(value)]
    others = sum(n for value, n in rows.items() if not has_han(value) and _LATIN_WORD.search(value))
    if others > sum(map(rows.__getitem__, chinese)) or not (chinese or has_han(column.name)):
        return language("english")
    text = re.sub(f"[^{HAN}]", "", column.name + "".join(value[:20] for value in chinese[:20]))
    # Simplified text has the odd character that folding changes too.
    changed = sum(map(str.__ne__, text, fold(text)))
    return replace(language("chinese"), traditional=changed > len(text) / 8)
