"""Build the levels that suit a column, so that nobody has to write a hierarchy."""

import re
from collections.abc import Iterable
from decimal import Decimal

from privcore.anonymity.hierarchies.categories.levels import category_levels, is_understood
from privcore.anonymity.hierarchies.hierarchy import Hierarchy
from privcore.anonymity.hierarchies.levels import (
    PERIODS,
    Band,
    Cuts,
    Exact,
    Hidden,
    Level,
    MapCell,
    Period,
    Prefix,
)
from privcore.anonymity.hierarchies.places.levels import place_levels
from privcore.errors import BadInput
from privcore.language import tr
from privcore.tables.table import MISSING_MARK, Column
from privcore.tables.values.dates import parse_date
from privcore.tables.values.kinds import header_of, kind_of
from privcore.tables.values.numbers import parse_number, parse_quantity, usual_unit
from privcore.tables.words.headers import header_kind
from privcore.tables.words.lexicon import Kind

_AGE_WIDTHS = (5, 10, 20)
_MOST_BANDS = 6
_LONGEST_PREFIX = 20


def build_hierarchy(
    column: Column, kind: Kind | None = None, *, address: bool = False
) -> Hierarchy:
    """A street `address` is never left exact. A `kind` overrules what the values look like."""
    levels: Iterable[Level]
    headed = under_telling_header(column)
    if not kind and (places := place_levels(headed, address=address)):
        return Hierarchy(column, (Exact(), *places, Hidden()), finest=int(address))
    match kind or _kind(headed):
        case Kind.AGE:
            levels = _bands(column, map(Decimal, _AGE_WIDTHS))
        case Kind.NUMBER:
            levels = _halves(column) or _bands(column)
        case Kind.CODE:
            width = _code_width(column)
            levels = [Prefix(length, width) for length in range(width - 1, 0, -1)]
        case Kind.DATE:
            levels = _periods(column)
        case Kind.COORDINATE:
            known = max((len(value.rpartition(".")[2]) for value in column.sample()), default=0)
            levels = [MapCell(places) for places in range(min(known - 1, 3), -1, -1)]
        case Kind.CATEGORY:
            levels = category_levels(headed)
    return Hierarchy(column, (Exact(), *levels, Hidden()))


def under_telling_header(column: Column) -> Column:
    """An SPSS or Stata variable's label may say more than its name."""
    return column.renamed(header_of(column)) if column.label else column


def _kind(column: Column) -> Kind:
    """Values such as "18 to 24" and "Year 7" look like numbers or codes, but are categories."""
    kind = kind_of(column)
    doubtful = kind in (Kind.AGE, Kind.NUMBER, Kind.CODE) and header_kind(column.name) != Kind.CODE
    return Kind.CATEGORY if doubtful and is_understood(column) else kind


def choose_level(hierarchy: Hierarchy, spec: str) -> tuple[Hierarchy, int]:
    """The level that a text such as band:20 names, in a new hierarchy if this one lacks it."""
    column = hierarchy.column
    if match := re.fullmatch(r"(?:level:)?([0-9]{1,3})", spec):
        if int(match[1]) > hierarchy.top:
            raise BadInput(
                tr(
                    '"{name}" has levels 0 to {top}, not {level}.',
                    name=column.name,
                    top=hierarchy.top,
                    level=match[1],
                )
            )
        return hierarchy, int(match[1])
    if spec == "*":
        return hierarchy, hierarchy.top
    if spec in (names := [level.name for level in hierarchy.levels]):
        return hierarchy, names.index(spec)
    level = _parse_level(column, spec)
    if any(column.values) and not column.mostly(level.label, 0.5):
        raise BadInput(
            tr(
                'The values of "{name}" do not suit {level}. Choose another level.',
                name=column.name,
                level=spec,
            )
        )
    if level in hierarchy.levels:
        return hierarchy, hierarchy.levels.index(level)
    return Hierarchy(column, (Exact(), level, Hidden())), 1


def _parse_level(column: Column, spec: str) -> Level:
    method, _, argument = spec.partition(":")
    number = parse_number(argument)
    if method == "band" and number is not None and number > 0:
        return _bands(column, [Decimal(f"{number.normalize():f}")])[0]
    if method == "prefix" and re.fullmatch("[1-9][0-9]?", argument):
        return Prefix(int(argument), _code_width(column))
    if method == "round" and re.fullmatch("[0-5]", argument):
        return MapCell(int(argument))
    for period in PERIODS:
        if spec.removeprefix("date:") == period.name:
            return period
    raise BadInput(
        tr(
            '"{level}" is not a level. Use band:WIDTH, prefix:LENGTH, round:PLACES, '
            "date:day, date:month, date:year, date:decade, level:NUMBER, a level's name "
            "or *.",
            level=spec,
        )
    )


def _code_width(column: Column) -> int:
    codes = (value for value in column.values if not value.startswith(MISSING_MARK))
    return min(max(map(len, codes), default=0), _LONGEST_PREFIX + 1)


def _halves(column: Column) -> list[Cuts]:
    """For a few whole numbers, where round bands would put a scale from 1 to 5 into 0–3 and 4–7."""
    unit = usual_unit(column.sample())
    numbers = {n for value in column.sample() if (n := parse_quantity(value, unit)) is not None}
    if len(numbers) < 3 or any(n != int(n) for n in numbers) or max(numbers) - min(numbers) >= 12:
        return []
    pairs = tuple(map(Decimal, range(int(min(numbers)) + 2, int(max(numbers)) + 1, 2)))
    middle = pairs[(len(pairs) - 1) // 2]
    return [Cuts(edges, unit=unit) for edges in dict.fromkeys([pairs, (middle,)])]


def _bands(column: Column, widths: Iterable[Decimal] | None = None) -> list[Band]:
    unit = usual_unit(column.sample())
    numbers = sorted(n for value in column.values if (n := parse_quantity(value, unit)) is not None)
    whole = all(number == int(number) for number in numbers)
    widths = _widths(numbers, whole=whole) if widths is None else widths
    return [Band(width, whole and width == int(width), unit) for width in widths]


def _widths(numbers: list[Decimal], *, whole: bool) -> list[Decimal]:
    """Round widths, each a multiple of the last, to suit the bulk of the values."""
    if len(numbers) < 3:
        return []
    span = numbers[-1] - numbers[0]
    bulk = numbers[len(numbers) * 9 // 10] - numbers[len(numbers) // 10]
    round_widths = (
        Decimal(f"{Decimal(step).scaleb(power):f}") for power in range(-9, 30) for step in (1, 5)
    )
    widths = [w for w in round_widths if bulk / 60 <= w <= span / 2 and (w > 1 or not whole)]
    widths = widths[: _MOST_BANDS - 1]
    return [*widths, 2 * widths[-1]] if widths else []


def _periods(column: Column) -> list[Period]:
    dates = [date for value in column.sample() if (date := parse_date(value, expected=True))]
    periods = [Period("day")] if any(date.time for date in dates) else []
    if any(date.day for date in dates) and sum(bool(date.month) for date in dates) > len(dates) / 2:
        periods.append(Period("month"))
    return [*periods, Period("year"), Period("decade")]
