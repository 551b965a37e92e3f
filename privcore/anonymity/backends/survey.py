"""Each column's distinct values from the whole of a large table, in bounded memory."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from privcore.tables.read.reading import ReadOptions, respelled
from privcore.tables.read.spelling import Respelling
from privcore.tables.roles.scan import ENOUGH, suspects
from privcore.tables.table import BLANK, Column, Table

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
        self._values = pa.array([BLANK], pa.large_string())
        self._rows = np.zeros(1, dtype=np.int64)
        self._suspects = Counter[str]()

    def add(self, column: Column) -> None:
        values, counts = column.arrow_values, column.counts
        places = pc.index_in(values, self._values).fill_null(-1).to_numpy()
        self._rows[places[places >= 0]] += counts[places >= 0]
        room = max(self._most - len(self._values), 0)
        kept, later = np.split(np.flatnonzero(places < 0), [room])
        found = suspects(values.take(later), self._has_enough) if len(later) else {}
        for kind, positions in found.items():
            self._suspects[kind] += len(positions)
            kept = np.union1d(kept, later[positions])
        if len(kept):
            self._values = pa.concat_arrays([self._values, values.take(kept)])
            self._rows = np.concatenate([self._rows, counts[kept]])

    def _has_enough(self, kind: str) -> bool:
        return self._suspects[kind] >= ENOUGH

    def column(self, like: Column) -> Column:
        used = np.flatnonzero(self._rows)
        values = tuple(self._values.take(used).to_pylist())
        return replace(like, values=values, codes=np.arange(len(used)), weights=self._rows[used])


def survey_of(
    first: Sequence[Column], counts: Sequence[ValueCounts], notes: list[str], options: ReadOptions
) -> Survey:
    whole = [values.column(column) for column, values in zip(first, counts, strict=True)]
    table, spelling = respelled(whole, notes, options)
    survey = Survey(table, {column.name: column for column in table.columns}, spelling)
    return replace(survey, sample=Table(tuple(map(survey.respell, first)), table.notes))
