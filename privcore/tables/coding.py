"""How a column is stored in an SPSS or Stata file: as numbers, dates, labelled codes or text.

Codes and labels are drawn from the values that are written, and never follow the rows' order.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from string import ascii_lowercase

from privcore.errors import BadInput
from privcore.language import tr
from privcore.tables.read.readstat import Cell, Package
from privcore.tables.table import Column
from privcore.tables.values.cells import cell_text
from privcore.tables.values.kinds import header_of, says_nothing, without_missing_mark
from privcore.tables.values.numbers import PLAIN_NUMBER
from privcore.tables.values.serial_dates import serial_number
from privcore.tables.words.headers import header_kind
from privcore.tables.words.lexicon import Kind

_LONGEST_LABEL = {"sav": 120, "dta": 32_000}  # In bytes.
_DATE_FORMATS = {"sav": ("SDATE10", "DATETIME20"), "dta": ("%td", "%tc")}
_MOST_CATEGORIES = 1_000
_LARGEST_CODE = 999_999  # A longer code could be an ID, which nothing has checked behind its label.
# Postcodes, pseudonyms and months are matched across files by their text. 20-29 is a band.
_MATCHED_AS_TEXT = re.compile(r"(?!\d{1,3}-\d{1,3}$)(?=.*\d)[\w*./:-]+", re.ASCII)


@dataclass(frozen=True, repr=False)
class Coding:
    """What is stored for each value that is not blank. A letter is one of Stata's .a to .z."""

    cells: Mapping[str, Cell]
    labels: Mapping[Cell, str] = field(default_factory=dict)
    missing: Sequence[Cell] = ()
    date_format: str = ""
    is_category: bool = False


def coding_of(column: Column, package: Package) -> Coding | None:
    """None for a column that is stored as text."""
    filled = [value for value in column.values if value]
    declared = {value for value in filled if without_missing_mark(value) != value}
    # Among numbers, "n/a" can only be stored as a missing value.
    silent = {v for v in filled if says_nothing(v) and _number(v) is None} - set(
        column.codebook or ()
    )
    real = [value for value in filled if value not in declared]
    amounts = [value for value in real if value not in silent]
    coding = None
    if amounts or not real:
        coding = _as_numbers(column, amounts) or _as_dates(amounts, package)
    if coding is None and (coding := _as_categories(column, real)) is None:
        return None
    coding = _with_missing(coding, column, [v for v in filled if v not in coding.cells], package)
    longest = max((len(label.encode()) for label in coding.labels.values()), default=0)
    return coding if longest <= _LONGEST_LABEL[package] else None


def _number(text: str) -> float | None:
    exact = PLAIN_NUMBER.fullmatch(text) and Decimal(repr(float(text))) == Decimal(text)
    return float(text) if exact else None


def _as_numbers(column: Column, values: list[str]) -> Coding | None:
    """Plain numbers, and labels under the codes that they came with."""
    if column.codebook is None and header_kind(header_of(column)) is Kind.CODE:
        return None
    book = {
        value: coded
        for value, coded in (column.codebook or {}).items()
        if not isinstance(coded.code, str) and not coded.code % 1
        if abs(coded.code) <= _LARGEST_CODE
    }
    cells = {value: book[value].code if value in book else _number(value) for value in values}
    if None in cells.values() or len(set(cells.values())) < len(cells):
        return None
    labels: dict[Cell, str] = {cells[v]: book[v].label or v for v in values if v in book}
    return Coding(cells, labels, is_category=0 < len(labels) == len(cells))


def _as_dates(values: list[str], package: Package) -> Coding | None:
    display = _DATE_FORMATS[package][any(" " in value for value in values)]
    cells = {value: serial_number(value, display) for value in values}
    return None if not cells or None in cells.values() else Coding(cells, date_format=display)


def _as_categories(column: Column, values: list[str]) -> Coding | None:
    shared = len(values) <= min(max(len(column.codes) / 2, 20), _MOST_CATEGORIES)
    if not shared or (not column.codebook and column.mostly(_MATCHED_AS_TEXT.fullmatch)):
        return None
    cells = {value: n for n, value in enumerate(_in_order(column, values), 1)}
    return Coding(cells, {n: value for value, n in cells.items()}, is_category=True)


def _in_order(column: Column, values: list[str]) -> list[str]:
    """By a leading number, as bands have; then by the source's codes; then by their text."""

    def place(value: str) -> tuple[int, float, str]:
        if leading := re.match(r"[\[(<≥]?(-?[0-9]+(?:\.[0-9]+)?)", value):
            return 0, float(leading[1]), "" if value[0] == "<" else value
        coded = (column.codebook or {}).get(value)
        if coded and not isinstance(coded.code, str):
            return 1, coded.code, value
        return 2 + says_nothing(value), 0, value

    return sorted(values, key=place)


def _with_missing(coding: Coding, column: Column, values: list[str], package: Package) -> Coding:
    """Missing values keep their codes where the format can declare those."""
    if not values:
        return coding
    values, book = _in_order(column, values), column.codebook or {}
    own = [book[value].code for value in values if value in book]
    codes: Sequence[Cell]
    if package == "dta":
        if len(values) > len(ascii_lowercase):
            raise BadInput(
                tr(
                    '"{column}" has more than the 26 kinds of missing value that Stata allows. '
                    "Choose another format.",
                    column=column.name,
                )
            )
        letters = [code for code in own if isinstance(code, str)]
        codes = letters if len(letters) == len(values) else list(ascii_lowercase[: len(values)])
    else:
        numbers = [code for code in own if not isinstance(code, str)]
        used = [cell for cell in coding.cells.values() if isinstance(cell, int | float)]
        codes = numbers
        if len(numbers) < len(values) or not _can_declare(numbers, used):
            # -1, -2 and so on, or from below the lowest number.
            first = min(2 * int(min(used, default=0)), 0) - 1
            codes = [first * n for n in range(1, len(values) + 1)]
    stored = dict(zip(values, codes, strict=True))
    labels = {
        code: label
        for value, code in stored.items()
        if (label := without_missing_mark(value)) not in (cell_text(code), f".{code}")
        or (isinstance(code, str) and label == code)
    }
    return Coding(
        {**coding.cells, **stored},
        {**coding.labels, **labels},
        codes,
        coding.date_format,
        coding.is_category,
    )


def _can_declare(missing: Sequence[float], used: Sequence[float]) -> bool:
    """SPSS takes three missing values, or a range."""
    if len(missing) <= 3:
        return set(missing).isdisjoint(used)
    return not any(min(missing) <= number <= max(missing) for number in used)
