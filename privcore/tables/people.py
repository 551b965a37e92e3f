"""Tell whose row is whose."""

import re
import unicodedata
from dataclasses import replace

import numpy as np

from privcore.tables.table import BLANK, Column, Ints, Table, encode
from privcore.tables.values.kinds import says_nothing

_GROUPED_NUMBER = re.compile(r"([0-9]{1,3}(?:[.,'’][0-9]{3})+|[0-9]+)(?:[.,]00?)?")


def person_codes(column: Column) -> tuple[int, Ints]:
    """How many codes there are, and each row's; 0 is a blank. An ID typed in two ways is one."""
    distinct, codes = encode([BLANK, *map(normalized_id, column.values)])
    return len(distinct), codes[1:][column.codes]


def normalized_id(text: str) -> str:
    """Saving through Excel drops leading zeros, so 00123 and 123 may well be one person.

    Pseudonyms are made from this, so a change here would part a person from their code.
    """
    text = text if text.isascii() else unicodedata.normalize("NFKC", text)
    text = BLANK if says_nothing(text) else "".join(text.casefold().split())
    # The reader respells such numbers or not, as the column's other values suggest.
    if number := _GROUPED_NUMBER.fullmatch(text):
        text = re.sub(r"\D", "", number[1])
    return (text.lstrip("0") or "0") if text.isdigit() else text


def counted_by_people(table: Table, name: str, person: str | None) -> Column:
    """A column's distinct values, each counted by the people who have it."""
    column = table[name]
    if person is None:
        return column
    size, people = person_codes(table[person])
    pairs = np.unique(column.codes.astype(np.int64) * size + people)
    counts = np.bincount(pairs // size, minlength=len(column.values))
    return replace(column, codes=np.arange(len(counts)), weights=counts)
