"""Turn a steward's declarations into a schema, and draft them from the data when asked."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from privcore.dp.rows import NOWHERE, Rows, numbers_in
from privcore.dp.schema import Bounds, Schema, matching_key
from privcore.errors import BadInput
from privcore.formatting import listed, plain
from privcore.tables.roles.suggestions import repeating, suggest
from privcore.tables.table import Column, Table
from privcore.tables.values.kinds import kind_of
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
        raise BadInput("A person column and a cap on each person's rows go together. Give both.")
    bins = {table.resolve(name): text for name, text in (bins or {}).items()}
    bounds = {table.resolve(name): text for name, text in bounds.items()}
    if unbounded := [name for name in bins if name not in bounds]:
        raise BadInput(f"Bins need bounds. Declare bounds for {listed(unbounded)}.")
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

    bounds: str = ""
    categories: tuple[str, ...] = ()


def draft(column: Column) -> Draft:
    """Bounds are rounded outwards and rare categories left out, so that less shows through."""
    numbers = numbers_in(column.values)
    numbers = numbers[np.abs(numbers) < 1e20]
    if kind_of(column) in (Kind.AGE, Kind.NUMBER, Kind.COORDINATE) and len(set(numbers)) > 2:
        low, high = Decimal(str(numbers.min())), Decimal(str(numbers.max()))
        unit = Decimal(1).scaleb(max((high - low).adjusted(), -6))
        return Draft(
            f"{plain(math.floor(low / unit) * unit)}:{plain((math.floor(high / unit) + 1) * unit)}"
        )
    if len(column.values) > _MOST_DRAFTED:
        return Draft()
    pairs = zip(column.values, column.counts, strict=True)
    common = {matching_key(value): value for value, n in pairs if value and n >= _RAREST_DRAFTED}
    return Draft(categories=tuple(sorted(common.values())))


def cautions(table: Table, schema: Schema) -> list[str]:
    """For the steward's eyes only: where the declarations do not fit the rows."""
    found = []
    repeats = repeating(suggest(table))
    if repeats and schema.person is None:
        found.append(f"{next(iter(repeats))} repeats. Make it the person column to protect people.")
    rows = Rows(schema, len(table), table.__getitem__)
    for name in schema.declared:
        if 2 * np.count_nonzero(rows.places(name) != NOWHERE) < table[name].filled.sum():
            what = "numbers" if name in schema.bounds else "among its categories"
            found.append(f"Most values of {name} are not {what}, and answers will leave them out.")
    return found
