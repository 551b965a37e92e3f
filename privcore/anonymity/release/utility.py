"""What a release costs its readers: blurred distributions, and groups that lose rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from privcore.anonymity.binning import binning_level
from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.prepared import PreparedTable
from privcore.anonymity.risk.classes import Classes
from privcore.anonymity.risk.grouping import Groups
from privcore.tables.table import Column, Ints, Mask

_MOST_BARS = 100
_MOST_GROUPS = 50
_SMALLEST_GROUP = 10
_LEADING_NUMBER = re.compile(r"[\[<≥]?(-?[0-9]+(?:\.[0-9]+)?)")


@dataclass(frozen=True)
class SuppressedGroup:
    column: str
    label: str
    rows: int
    suppressed: int

    @property
    def share(self) -> float:
        return self.suppressed / self.rows


def distribution(
    generalized: GeneralizedTable,
    name: str,
    *,
    released: bool,
    most: int = _MOST_BARS,
    fewest_people: int = 1,
) -> Sequence[tuple[str, int]]:
    """Rows for each of a column's commonest values; numbers and dates come in their own order."""
    prepared = generalized.prepared
    if released:
        column = generalized.labels[name]
    else:
        usual = prepared.usual_hierarchy(name)
        column = prepared.labelled(name, binning_level(usual, most), usual)
    counts = Groups.of(column).total(
        prepared.frequency.counts * (generalized.kept_cells if released else 1)
    )
    people = _people(prepared, column, generalized.kept_cells | (not released))
    order = np.argsort(-counts)[:_MOST_BARS]
    bars = [(column.values[n], int(counts[n])) for n in order if people[n] >= fewest_people]
    starts = {label: float(m[1]) for label, _ in bars if (m := _LEADING_NUMBER.match(label))}
    if len(starts) > len(bars) * 0.7:
        bars.sort(key=lambda bar: (starts.get(bar[0], np.inf), bar[0][:1] != "<", bar[0]))
    return bars


def _people(prepared: PreparedTable, column: Column, cells: Mask) -> Ints:
    """For each label of a column of cells, the people who have it in the chosen cells."""
    size = len(column.values)
    groups = Groups(np.where(cells, column.codes, size), size + 1)
    classes = Classes(prepared.frequency, groups)
    return np.minimum(classes.sizes, classes.rows)[:size]


def hardest_hit(generalized: GeneralizedTable, most: int = 10) -> list[SuppressedGroup]:
    """The groups that lose the largest share of their rows. Tiny groups are not named."""
    prepared = generalized.prepared
    lost = ~generalized.kept_cells
    found: list[SuppressedGroup] = []

    def add(column: Column, counts: Ints, suppressed: Ints, people: Ints) -> None:
        rows, gone = Groups.of(column).total(counts), Groups.of(column).total(suppressed)
        named = (people >= max(generalized.protection.k, _SMALLEST_GROUP)) & (gone > 0)
        found.extend(
            SuppressedGroup(column.name, column.values[n], int(rows[n]), int(gone[n]))
            for n in np.flatnonzero(named).tolist()
        )

    for name in prepared.roles.quasi if lost.any() else ():
        usual = prepared.usual_hierarchy(name)
        columns = (prepared.labelled(name, n, usual) for n in range(usual.finest, usual.top + 1))
        column = next(column for column in columns if len(column.values) <= _MOST_GROUPS)
        if len(column.values) > 1:
            add(
                column,
                prepared.frequency.counts,
                prepared.frequency.counts * lost,
                _people(prepared, column, lost | True),
            )
    for sensitive in prepared.frequency.sensitive:
        tally = sensitive.tally
        column = Column(sensitive.name, sensitive.values, tally.values)
        counted = prepared.by_people(sensitive.name)
        people = dict(zip(counted.values, counted.counts.tolist(), strict=True))
        sizes = np.array([people.get(value, 0) for value in sensitive.values])
        add(column, tally.counts, tally.counts * lost[tally.groups], sizes)
    return sorted(found, key=lambda group: (-group.share, -group.rows))[:most]
