"""The column to predict, counted by cell of the frequency table and by fold."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from privcore.anonymity.risk.frequency import FrequencyTable, Tally, sensitive_values
from privcore.anonymity.risk.grouping import Groups
from privcore.errors import BadInput
from privcore.language import tr
from privcore.tables.people import normalized_id
from privcore.tables.table import Column, Floats, Ints, Table
from privcore.tables.values.kinds import kind_of
from privcore.tables.values.numbers import parse_quantity, usual_unit
from privcore.tables.words.lexicon import Kind

FOLDS = 3
_MOST_CLASSES = 10  # With more, numbers are amounts, and only the commonest categories count.
_SMALLEST_CLASS = 2 * FOLDS
_ROWS_A_LABEL, _FEWEST_LABELS, _MOST_LABELS, _MOST_FEATURES = 5, 16, 100, 1000


@dataclass(frozen=True, eq=False)
class Outcomes:
    """An entry is some rows of one cell that have the same known outcome."""

    cells: Groups
    values: Ints
    counts: Floats  # A row for each fold, a column for each entry.
    # A row for each output: what each value counts as. A class has 0 and 1; amounts have one row.
    outputs: Floats
    is_amount: bool

    @classmethod
    def of(
        cls, table: Table, name: str, person: str | None, frequency: FrequencyTable, cells: Groups
    ) -> "Outcomes":
        values, codes, ordered = sensitive_values(_as_numbers(table[name]))
        totals = Groups(codes, len(values)).total(table.weights)
        is_amount = ordered and len(values) > _MOST_CLASSES + 1
        outputs = _amounts(values, totals) if is_amount else _classes(name, totals)
        if person is None:
            tally = Tally.of(cells, Groups(codes, len(values)), table.weights)
            ids, codes, counts = tally.groups, tally.values, _dealt(tally, frequency)
        else:  # All of a person's rows are held out together.
            people = table[person].relabel(map(normalized_id, table[person].values))
            ids, counts = cells.ids, _hashes(people) % FOLDS == np.arange(FOLDS)[:, None]
            counts = counts * (1.0 if table.weights is None else table.weights)
        known = np.flatnonzero(codes)
        return cls(
            Groups(ids[known], cells.size), codes[known], counts[:, known], outputs, is_amount
        )

    def most_labels(self, columns: int) -> int:
        """For each column of a model. More would fit noise, or take too long."""
        rows = np.bincount(self.values, self.counts.sum(axis=0))
        telling = rows.sum() if self.is_amount else rows.sum() - rows.max()
        bearable = max(int(telling) // (_ROWS_A_LABEL * max(columns, 1)), _FEWEST_LABELS)
        return max(min(bearable, _MOST_LABELS, _MOST_FEATURES // max(columns, 1)), 2)

    def total(self, per_entry: Floats) -> Floats:
        return np.bincount(self.cells.ids, per_entry, self.cells.size).astype(np.float64)

    def each_output(self) -> Iterator[Floats]:
        return (output.take(self.values) for output in self.outputs)


def _as_numbers(column: Column) -> Column:
    """Amounts without their unit. An odd value among them, such as "pending", is not known."""
    if len(column.values) <= _MOST_CLASSES or kind_of(column) not in (Kind.NUMBER, Kind.AGE):
        return column
    unit = usual_unit(column.sample())
    numbers = (parse_quantity(value, unit) for value in column.values)
    return column.relabel("" if number is None else f"{number:f}" for number in numbers)


def _amounts(values: tuple[str, ...], totals: Ints) -> Floats:
    """With mean 0 and variance 1. Value 0 is the blank."""
    numbers = np.array([0.0, *map(float, values[1:])]).clip(-1e100, 1e100)
    numbers -= np.average(numbers[1:], weights=totals[1:])
    return np.array([numbers / (np.sqrt(np.average(numbers[1:] ** 2, weights=totals[1:])) or 1)])


def _classes(name: str, totals: Ints) -> Floats:
    order = 1 + np.argsort(-totals[1:], kind="stable")
    classes = order[totals[order] >= _SMALLEST_CLASS][:_MOST_CLASSES]
    if len(classes) < 2:
        raise BadInput(
            tr(
                '"{name}" cannot be predicted: it needs two values with at least {rows} rows '
                "each, or to be a number. Choose another column.",
                name=name,
                rows=_SMALLEST_CLASS,
            )
        )
    # Of two classes, each is the other's mirror.
    return np.asarray(
        classes[: 1 if len(order) == 2 else None, None] == np.arange(len(totals)), float
    )


def _dealt(tally: Tally, frequency: FrequencyTable) -> Floats:
    """Each row goes to a fold at random, in a way that the order of the rows does not change."""
    keys = np.zeros(len(frequency.counts), dtype=np.uint64)
    for column in frequency.quasi.values():
        keys = keys * np.uint64(31) + _hashes(column)
    order = np.argsort(keys.take(tally.groups) + tally.values.astype(np.uint64))
    counts = np.empty((FOLDS, len(order)))
    shares = np.full(FOLDS, 1 / FOLDS)
    counts[:, order] = np.random.default_rng(0).multinomial(tally.counts[order], shares).T
    return counts


def _hashes(column: Column) -> np.typing.NDArray[np.uint64]:
    return pd.util.hash_array(np.array(column.values, dtype=object)).take(column.codes)
