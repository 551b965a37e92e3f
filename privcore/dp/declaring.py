"""Turn a steward's declarations into a schema, and draft them from the data when asked."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from privcore.dp.rows import NOWHERE, Rows, is_scaled, numbers_in
from privcore.dp.schema import Bounds, Schema, comparable
from privcore.errors import BadInput
from privcore.formatting import listed, plain
from privcore.language import tr, tr_n
from privcore.tables.people import person_codes
from privcore.tables.roles.suggestions import repeating, suggest
from privcore.tables.table import Column, Table
from privcore.tables.values.kinds import is_missing, kind_of
from privcore.tables.values.numbers import usual_unit
from privcore.tables.words.headers import header_concept, header_has, header_numbers_people
from privcore.tables.words.lexicon import Kind, Role

_MOST_DRAFTED = 50
_RAREST_DRAFTED = 5


def declare(
    table: Table,
    *,
    bounds: Mapping[str, str],
    categories: Mapping[str, Sequence[str]],
    bins: Mapping[str, str] | None = None,
    person: str | None = None,
    max_rows: int | None = None,
    leave_out: Iterable[str] | None = None,
) -> Schema:
    """Unless `leave_out` is given, undeclared columns with an identifier's header are left out."""
    if (person is None) != (max_rows is None):
        raise BadInput(
            tr("A person column and a cap on each person's rows go together. Give both.")
        )
    bins = {table.resolve(name): text for name, text in (bins or {}).items()}
    bounds = {table.resolve(name): text for name, text in bounds.items()}
    if unbounded := [name for name in bins if name not in bounds]:
        raise BadInput(
            tr("Bins need bounds. Declare bounds for {columns}.", columns=listed(unbounded))
        )
    values = {table.resolve(name): tuple(own) for name, own in categories.items()}
    person = None if person is None else table.resolve(person)
    naming = (c.name for c in table.columns if _names_people(c.name) or _names_people(c.label))
    dropped = {person, *(naming if leave_out is None else leave_out)}
    return Schema(
        columns=tuple(n for n in table.names if n not in dropped or n in bounds or n in values),
        bounds={
            name: Bounds.parse(name, text, bins.get(name, "")) for name, text in bounds.items()
        },
        categories=values,
        person=person,
        max_rows=1 if max_rows is None else max_rows,
    )


def _names_people(header: str) -> bool:
    """By the header alone: which columns can be asked about must not depend on the rows."""
    concept = header_concept(header)
    if concept:
        return concept.role is Role.IDENTIFIER
    return header_numbers_people(header) or header_has(header, ("name",))


@dataclass(frozen=True)
class Draft:
    """A starting point read from the data, which the steward must check before it is public."""

    low: str = ""
    high: str = ""
    categories: tuple[str, ...] = ()


def draft(column: Column) -> Draft:
    """Bounds are rounded outwards and rare categories left out, so that less shows through."""
    numbers = numbers_in(column.values)
    numbers = numbers[np.abs(numbers) < 1e20]
    if kind_of(column) in (Kind.AGE, Kind.NUMBER, Kind.COORDINATE) and len(set(numbers)) > 2:
        low, high = Decimal(str(numbers.min())), Decimal(str(numbers.max()))
        unit = Decimal(1).scaleb(max((high - low).adjusted(), -6))
        whole = not (numbers % 1).any()
        # The top of a short scale, such as 1 to 5, is nobody's secret.
        above = math.floor(high / unit) + (not whole or unit > 1)
        ends = (plain(steps * unit) for steps in (math.floor(low / unit), above))
        lowest, highest = (end if whole or "." in end else f"{end}.0" for end in ends)
        return Draft(lowest, highest)
    if len(column.values) > _MOST_DRAFTED:
        return Draft()
    pairs = zip(column.values, column.counts, strict=True)
    common = {comparable(value): value for value, n in pairs if value and n >= _RAREST_DRAFTED}
    return Draft(categories=tuple(sorted(common.values())))


def cautions(table: Table, schema: Schema, repeats: Iterable[str] | None = None) -> list[str]:
    """For the steward's eyes only: where the declarations do not fit the rows."""
    found: list[str] = []
    if schema.person is None:
        repeating_by = repeating(suggest(table)) if repeats is None else repeats
        found += [
            tr("{column} repeats. Make it the person column to protect people.", column=n)
            for n in repeating_by
        ]
    else:
        rows = np.bincount(person_codes(table[schema.person])[1])
        if dropped := int(np.maximum(rows - schema.max_rows, 0).sum()):
            cap = tr_n("{count} row", "{count} rows", schema.max_rows)
            found.append(
                tr(
                    "The cap of {cap} a person drops {dropped:,} of {rows:,} rows, and answers "
                    "will count only the rest.",
                    cap=cap,
                    dropped=dropped,
                    rows=len(table),
                )
            )
    placed = Rows(schema, len(table), table.__getitem__)
    for name in schema.declared:
        column = table[name]
        known = ~np.array([is_missing(value) for value in column.values])[column.codes]
        if lost := int(np.count_nonzero(known & (placed.places(name) == NOWHERE))):
            found.append(
                _left_out(
                    name, lost, most=2 * lost > int(known.sum()), numbers=name in schema.bounds
                )
            )
        if name in schema.bounds:
            found += _number_cautions(column, schema.bounds[name])
    return found


def _left_out(column: str, lost: int, *, most: bool, numbers: bool) -> str:
    if most and numbers:
        return tr(
            "Most values of {column} are not numbers, and answers will leave them out.",
            column=column,
        )
    if most:
        return tr(
            "Most values of {column} are not among its categories, and answers will leave them "
            "out.",
            column=column,
        )
    if numbers:
        return tr(
            "{lost:,} of the values of {column} are not numbers, and answers will leave them out.",
            lost=lost,
            column=column,
        )
    return tr(
        "{lost:,} of the values of {column} are not among its categories, and answers will leave "
        "them out.",
        lost=lost,
        column=column,
    )


def _number_cautions(column: Column, bounds: Bounds) -> Iterator[str]:
    numbers = numbers_in(column.values)
    if bounds.is_whole and (numbers[np.isfinite(numbers)] % 1).any():
        yield (
            tr(
                "{column} has fractions, but its synthetic values will be whole. For decimals, "
                "write a bound with one, as {high}.0.",
                column=column.name,
                high=plain(bounds.high),
            )
        )
    units = {usual_unit([value]) for value in column.sample() if not is_scaled(value)} - {""}
    if len(units) > 1:
        yield tr(
            "{column} mixes the units {units}, which are not converted.",
            column=column.name,
            units=listed(sorted(units)),
        )
