"""A dataset's rows, read by one fixed rule a cell, so that no cell can raise an error."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from privcore.dp.schema import Schema, comparable
from privcore.tables.people import person_codes
from privcore.tables.table import Column, Floats, Ints, Table, random_order
from privcore.tables.values.numbers import parse_quantity, usual_unit

NOWHERE = -1

# Not "m", which may be metres or months.
_FACTORS = {"k": 10**3, "千": 10**3, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_SCALED = re.compile(rf"(?i)(.*\d) ?([{''.join(_FACTORS)}])[元块人]?")


def is_scaled(text: str) -> bool:
    """Whether a number is written in thousands or the like, as 1.5k and 2万 are."""
    return bool(_SCALED.fullmatch(text))


def numbers_in(values: Sequence[str]) -> Floats:
    """Each value as a number; NaN where it is none."""

    def number(text: str) -> float:
        try:
            return float(text)
        except ValueError:
            sign = -1 if text.startswith(("-", "−")) else 1  # It may stand before a currency.
            text = text[sign < 0 :]
            scaled = _SCALED.fullmatch(text)
            text, factor = (scaled[1], _FACTORS[scaled[2].lower()]) if scaled else (text, 1)
            quantity = parse_quantity(text, usual_unit([text]))
            return np.nan if quantity is None else float(sign * factor * quantity)

    return np.fromiter(map(number, values), dtype=np.float64, count=len(values))


def contributions(table: Table, schema: Schema) -> Table:
    """The rows to store: shuffled, and at most `max_rows` of each person's, chosen at random.

    Rows with no person all count as one person's, since they might be.
    """
    rows = random_order(len(table))
    if schema.person is not None:
        people = person_codes(table[schema.person])[1][rows]
        by_person = np.argsort(people, kind="stable")
        nth = np.arange(len(rows)) - np.searchsorted(people[by_person], people[by_person])
        rows = rows[np.sort(by_person[nth < schema.max_rows])]
    # A dataset that can only be counted still needs a column to have rows.
    columns = [table[name] for name in schema.columns] or [Column.of("", [""] * len(table))]
    return Table(tuple(columns)).take(rows)


@dataclass(frozen=True, repr=False)
class Rows:
    """Columns are fetched when a question needs them."""

    schema: Schema
    length: int
    column: Callable[[str], Column]

    @classmethod
    def of(cls, table: Table, schema: Schema) -> "Rows":
        kept = contributions(table, schema)
        return cls(schema, len(kept), kept.__getitem__)

    def clamped(self, name: str) -> Floats:
        """Each row's number within its bounds; NaN where it has none."""
        column, bounds = self.column(name), self.schema.bounds[name]
        return np.clip(numbers_in(column.values), float(bounds.low), float(bounds.high))[
            column.codes
        ]

    def places(self, name: str) -> Ints:
        """Each row's category or bin, or NOWHERE."""
        column = self.column(name)
        if name in self.schema.categories:
            known = {comparable(v): n for n, v in enumerate(self.schema.categories[name])}
            places = np.array([known.get(comparable(value), NOWHERE) for value in column.values])
        else:
            numbers, inner = numbers_in(column.values), self.schema.bounds[name].edges[1:-1]
            places = np.searchsorted([float(edge) for edge in inner], numbers, side="right")
            places[np.isnan(numbers)] = NOWHERE
        return places.take(column.codes)
