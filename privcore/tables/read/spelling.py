"""Give each column's dates and numbers one spelling, so that equal values count as equal."""

import re
from collections.abc import Callable, Sequence
from itertools import compress
from typing import Literal, TypeAlias

import numpy as np

from privcore.formatting import listed
from privcore.language import tr
from privcore.tables.table import Column
from privcore.tables.values.dates import Date, DateOrder, from_serial, order_shown_by, parse_date
from privcore.tables.values.kinds import header_of
from privcore.tables.values.numbers import DecimalMark, marks_shown_by, respell_number
from privcore.tables.words.headers import header_kind
from privcore.tables.words.lexicon import Kind

_ISO_DATE = r"^(\d{4}-\d\d-\d\d( ([01]\d|2[0-3]):[0-5]\d:([0-5][1-9]|[1-5]0))?)?$"
_WHOLE_NUMBER = r"^(-?\d+)?$"
_PLAIN_DECIMAL = r"^(-?\d+(\.\d+)?)?$"
_PROVES_POINT = r"^-?(0|[1-9]\d{0,20})\.([1-9]\d?|0[1-9]|\d{3,20}[1-9])$"
_WHOLE_WITH_ZEROS = re.compile(r"^(-?\d+)(?:\.0+)?$")


Respelling: TypeAlias = Callable[[Column], Column]
_Remark = Literal["order", "month", "serial", "dates", "point", "comma", "numbers"]


def respell(
    columns: Sequence[Column],
    notes: list[str],
    *,
    date_order: DateOrder | None = None,
    decimal: DecimalMark | None = None,
    likely_decimal: DecimalMark = ".",
) -> tuple[tuple[Column, ...], dict[str, Respelling]]:
    """Columns with ISO dates and plain numbers, and the rule that gave each, for further rows.

    Each change and doubt is added to `notes`.
    """
    numeric = [_holds_numbers(column) for column in columns]
    shown = [marks_shown_by(c.sample()) for c in compress(columns, numeric)]
    in_file = set().union(*shown)
    usual = in_file.pop() if len(in_file) == 1 else likely_decimal
    remarks: dict[_Remark | None, list[str]] = {}
    respelled = []
    rules: dict[str, Respelling] = {}
    for column, holds_numbers in zip(columns, numeric, strict=True):
        rule: _Dates | _Numbers | None = None
        if _holds_dates(column):
            rule = _Dates(column, date_order)
        elif holds_numbers:
            rule = _Numbers(column, decimal, usual)
        respelled.append(rule.respelled if rule else column)
        if rule:
            rules[column.name] = rule.apply
            remarks.setdefault(rule.remark, []).append(column.name)
    notes += [_note(remark, listed(names)) for remark, names in remarks.items() if remark]
    return tuple(respelled), rules


def _note(remark: _Remark, names: str) -> str:
    match remark:
        case "order":
            return tr(
                "Some dates in {names} could be day-first or month-first, so they stay as written "
                "and only their year is used. Choose the date order to use their month.",
                names=names,
            )
        case "month":
            return tr(
                "In {names}, a month such as 1990.1 could be January or October, so it stays as "
                "written and only its year is used. Write it as 1990-01 or 1990-10.",
                names=names,
            )
        case "serial":
            return tr(
                "Five-digit numbers in {names} were read as Excel's day numbers for dates.",
                names=names,
            )
        case "dates":
            return tr("Dates in {names} are now written like 2024-03-05.", names=names)
        case "point" | "comma":
            mark, other = (".", ",") if remark == "point" else (",", ".")
            return tr(
                "Numbers in {names} can be read two ways; here 1{mark}250 is 1.25 and 1{other}250 "
                "is 1250. Choose the decimal mark if that is wrong.",
                names=names,
                mark=mark,
                other=other,
            )
        case "numbers":
            return tr("Numbers in {names} are now written like 1234 or 1234.5.", names=names)


def _holds_dates(column: Column) -> bool:
    if header_kind(header_of(column)) is Kind.DATE:
        return column.mostly(lambda v: parse_date(v, expected=True) or from_serial(v), 0.5)
    return column.mostly(parse_date, 0.3) and column.mostly(lambda v: parse_date(v, expected=True))


def _holds_numbers(column: Column) -> bool:
    return column.mostly(lambda v: respell_number(v, ".") or respell_number(v, ","))


def _unusual(column: Column, usual: str) -> list[str]:
    return [column.values[n] for n in np.flatnonzero(~column.matches(usual)).tolist()]


def _changed(column: Column, changes: dict[str, str]) -> Column:
    if all(old == new for old, new in changes.items()):
        return column
    return column.relabel(changes.get(value, value) for value in column.values)


class _Dates:
    def __init__(self, column: Column, order: DateOrder | None) -> None:
        texts = _unusual(column, _ISO_DATE)
        shown = set(map(order_shown_by, texts)) - {None}
        self._order = order or (shown.pop() if len(shown) == 1 else None)
        # Excel turns 1990.10 into 1990.1, which is January only where 1990.3 is March.
        padded, bare = (column.matches(rf"^\d{{4}}\.{m}$").any() for m in (r"0\d", "[2-9]"))
        self._point_one = None if padded == bare else 10 if padded else 1
        dates = self._dates(texts)
        self.respelled = _changed(column, _iso(dates))
        unsure = [text for text, date in dates.items() if date and not date.month]
        self.remark: _Remark | None = None
        if any(map(parse_date, unsure)):
            self.remark = "order"
        elif any(text.endswith(".1") for text in unsure):
            self.remark = "month"
        elif any(map(from_serial, texts)):
            self.remark = "serial"
        elif self.respelled is not column:
            self.remark = "dates"

    def _dates(self, texts: list[str]) -> dict[str, Date | None]:
        return {
            text: Date(int(text[:4]), self._point_one)
            if re.fullmatch(r"(19|20)\d\d\.1", text)
            else parse_date(text, self._order, expected=True) or from_serial(text)
            for text in texts
        }

    def apply(self, column: Column) -> Column:
        return _changed(column, _iso(self._dates(_unusual(column, _ISO_DATE))))


def _iso(dates: dict[str, Date | None]) -> dict[str, str]:
    return {text: date.iso() for text, date in dates.items() if date and date.month}


class _Numbers:
    def __init__(self, column: Column, chosen: DecimalMark | None, usual: DecimalMark) -> None:
        # One value such as 12.5 stands for all that are written as plainly.
        proofs = np.flatnonzero(column.matches(_PROVES_POINT))[:1].tolist()
        texts = _unusual(column, _PLAIN_DECIMAL if proofs else _WHOLE_NUMBER)
        texts += [column.values[n] for n in proofs]
        shown = marks_shown_by(texts)
        self._mark = mark = chosen or (next(iter(shown)) if len(shown) == 1 else usual)
        other: DecimalMark = "," if mark == "." else "."
        self._other = chosen or other
        plain = self._plain(texts)
        # 12.0 is 12 in a column of whole numbers, but 1.0 and 1.10 may be codes.
        self._whole = all(_WHOLE_WITH_ZEROS.fullmatch(number) for number in plain.values())
        self.respelled = self.apply(column) if proofs else self._rewritten(column, plain)
        doubtful = not chosen and not shown and any(re.search("[.,]", text) for text in plain)
        self.remark: _Remark | None = None
        if doubtful and (usual == "," or any("," in text for text in plain)):
            self.remark = "point" if mark == "." else "comma"
        elif self.respelled is not column:
            self.remark = "numbers"

    def _plain(self, texts: list[str]) -> dict[str, str]:
        return {
            text: plain
            for text in texts
            if (plain := respell_number(text, self._mark) or respell_number(text, self._other))
        }

    def _rewritten(self, column: Column, plain: dict[str, str]) -> Column:
        if self._whole:
            plain = {text: _WHOLE_WITH_ZEROS.sub(r"\1", number) for text, number in plain.items()}
        return _changed(column, plain)

    def apply(self, column: Column) -> Column:
        usual = _PLAIN_DECIMAL if self._mark == "." and not self._whole else _WHOLE_NUMBER
        return self._rewritten(column, self._plain(_unusual(column, usual)))
