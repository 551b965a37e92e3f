"""Each column's distinct values from the whole of a large table, in bounded memory."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from privcore.tables.read.reading import ReadOptions, respelled
from privcore.tables.read.spelling import Respelling
from privcore.tables.roles.scan import ENOUGH, suspects
from privcore.tables.table import Column, Table

_MOST_VALUES = 400_000  # In all columns together.
_LEAST_VALUES = 1_000


@dataclass(frozen=True)
class Survey:
    sample: Table  # The first rows, with the notes on reading the whole.
    values: Mapping[str, Column]  # Weighted by their rows.
    spelling: Mapping[str, Respelling]

    def respell(self, column: Column) -> Column:
        rule = self.spelling.get(column.name)
        return rule(column) if rule else column


def most_values(columns: int) -> int:
    return max(_MOST_VALUES // max(columns, 8), _LEAST_VALUES)


class ValueCounts:
    """Keeps a column's first values. Later ones are searched, and kept only if they are suspect."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._rows: dict[str, int] = {}
        self._suspects = Counter[str]()

    def add(self, column: Column) -> None:
        rows, unseen = self._rows, {}
        for value, count in zip(column.values, column.counts.tolist(), strict=True):
            if value in rows:
                rows[value] += count
            elif len(rows) < self._most or not value:
                rows[value] = count
            else:
                unseen[value] = count
        values = list(unseen)
        found = suspects(values, lambda kind: self._suspects[kind] >= ENOUGH) if values else {}
        for kind, places in found.items():
            self._suspects[kind] += len(places)
            rows.update((values[place], unseen[values[place]]) for place in places)

    def column(self, like: Column) -> Column:
        weights = np.array(list(self._rows.values()), dtype=np.int64)
        return replace(
            like, values=tuple(self._rows), codes=np.arange(len(weights)), weights=weights
        )


def survey_of(
    first: Sequence[Column], counts: Sequence[ValueCounts], notes: list[str], options: ReadOptions
) -> Survey:
    whole = [values.column(column) for column, values in zip(first, counts, strict=True)]
    table, spelling = respelled(whole, notes, options)
    survey = Survey(table, {column.name: column for column in table.columns}, spelling)
    return replace(survey, sample=Table(tuple(map(survey.respell, first)), table.notes))
