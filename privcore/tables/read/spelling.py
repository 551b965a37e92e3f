"""Give each column's dates and numbers one spelling, so that equal values count as equal."""

import re
from collections.abc import Sequence

from privcore.phrases import listed
from privcore.tables.dates import Date, DateOrder, from_serial, order_shown_by, parse_date
from privcore.tables.lexicon import Kind, header_kind
from privcore.tables.numbers import DecimalMark, marks_shown_by, respell_number
from privcore.tables.table import Column

_ISO_DATE = r"^(\d{4}-\d\d-\d\d( ([01]\d|2[0-3]):[0-5]\d:([0-5][1-9]|[1-5]0))?)?$"
_WHOLE_NUMBER = r"^(-?\d+)?$"


def respell(
    columns: Sequence[Column],
    notes: list[str],
    *,
    date_order: DateOrder | None = None,
    decimal: DecimalMark | None = None,
    likely_decimal: DecimalMark = ".",
) -> tuple[Column, ...]:
    """Columns with ISO dates and plain numbers. Each change and doubt is added to `notes`."""
    shown = [marks_shown_by(c.sample()) if _holds_numbers(c) else set() for c in columns]
    in_file = set().union(*shown)
    usual = in_file.pop() if len(in_file) == 1 else likely_decimal
    remarks: dict[str, list[str]] = {}
    respelled = []
    for column in columns:
        if _holds_dates(column):
            new, remark = _respell_dates(column, date_order)
        elif _holds_numbers(column):
            new, remark = _respell_numbers(column, decimal, usual)
        else:
            new, remark = column, ""
        if remark:
            remarks.setdefault(remark, []).append(column.name)
        respelled.append(new)
    notes += [remark.format(listed(names)) for remark, names in remarks.items()]
    return tuple(respelled)


def _holds_dates(column: Column) -> bool:
    if header_kind(column.name) is Kind.DATE:
        return column.mostly(lambda v: parse_date(v, expected=True) or from_serial(v), 0.5)
    return column.mostly(parse_date, 0.3) and column.mostly(lambda v: parse_date(v, expected=True))


def _holds_numbers(column: Column) -> bool:
    return column.mostly(lambda v: respell_number(v, ".") or respell_number(v, ","))


def _unusual(column: Column, usual: str) -> list[str]:
    return [
        v for v, ok in zip(column.values, column.matches(usual).tolist(), strict=True) if not ok
    ]


def _changed(column: Column, changes: dict[str, str]) -> Column:
    if all(old == new for old, new in changes.items()):
        return column
    return column.relabel(changes.get(value, value) for value in column.values)


def _respell_dates(column: Column, order: DateOrder | None) -> tuple[Column, str]:
    texts = _unusual(column, _ISO_DATE)
    shown = set(map(order_shown_by, texts)) - {None}
    order = order or (shown.pop() if len(shown) == 1 else None)
    dates: dict[str, Date | None] = {
        text: parse_date(text, order, expected=True) or from_serial(text) for text in texts
    }
    new = _changed(column, {text: d.iso() for text, d in dates.items() if d and d.month})
    if any(d and not d.month and parse_date(text) for text, d in dates.items()):
        return new, (
            "Some dates in {} could be day-first or month-first, so they stay as written and "
            "only their year is used. Choose the date order to use their month."
        )
    if any(map(from_serial, texts)):
        return new, "Five-digit numbers in {} were read as Excel's day numbers for dates."
    return new, "" if new is column else "Dates in {} are now written like 2024-03-05."


def _respell_numbers(
    column: Column, chosen: DecimalMark | None, usual: DecimalMark
) -> tuple[Column, str]:
    texts = _unusual(column, _WHOLE_NUMBER)
    shown = marks_shown_by(texts)
    mark = chosen or (next(iter(shown)) if len(shown) == 1 else usual)
    other: DecimalMark = "," if mark == "." else "."
    changes = {
        text: plain
        for text in texts
        if (plain := respell_number(text, mark) or (not chosen and respell_number(text, other)))
    }
    # 12.0 is 12 in a column of whole numbers, but 1.0 and 1.10 may be codes.
    if all(re.fullmatch(r"-?\d+(\.0+)?", plain) for plain in changes.values()):
        changes = {text: plain.partition(".")[0] for text, plain in changes.items()}
    doubtful = not chosen and not shown and any(re.search("[.,]", text) for text in changes)
    if doubtful and (usual == "," or any("," in text for text in changes)):
        example = f"1{mark}250 is 1.25 and 1{other}250 is 1250"
        return _changed(column, changes), (
            f"Numbers in {{}} can be read two ways; here {example}. "
            "Choose the decimal mark if that is wrong."
        )
    new = _changed(column, changes)
    return new, "" if new is column else "Numbers in {} are now written like 1234 or 1234.5."
