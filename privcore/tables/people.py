"""Tell whose row is whose."""

import unicodedata

from privcore.tables.table import BLANK, Column, Ints, encode
from privcore.tables.values.kinds import says_nothing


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
    return (text.lstrip("0") or "0") if text.isdigit() else text
