"""Equivalence classes: the rows that agree on every quasi-identifier once it is generalized."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from privcore.anonymity.risk import disclosure
from privcore.anonymity.risk.frequency import FrequencyTable, Tally
from privcore.anonymity.risk.grouping import Groups
from privcore.tables.table import Floats, Ints


@dataclass(frozen=True, eq=False)
class Classes:
    """Every array here has one entry a class."""

    frequency: FrequencyTable
    of_cell: Groups
    exact: bool = False  # Each cell is its own class, under its own number.

    @classmethod
    def of_cells(cls, frequency: FrequencyTable) -> "Classes":
        cells = len(frequency.counts)
        return cls(frequency, Groups(np.arange(cells), cells), exact=True)

    def _regrouped(self, tally: Tally) -> Tally:
        return tally if self.exact else tally.regroup(self.of_cell)

    @property
    def count(self) -> int:
        return self.of_cell.size

    @cached_property
    def rows(self) -> Ints:
        counts = self.frequency.counts
        return counts if self.exact else self.of_cell.total(counts)

    @cached_property
    def people(self) -> Tally | None:
        people = self.frequency.people
        return people and self._regrouped(people)

    @cached_property
    def sizes(self) -> Ints:
        """Distinct people if a column tells them apart, and otherwise rows."""
        if self.people is None:
            return self.rows
        return np.maximum(disclosure.distinct_values(self.people, self.count), 1)

    @cached_property
    def tallies(self) -> Mapping[str, Tally]:
        return {c.name: self._regrouped(c.tally) for c in self.frequency.sensitive}

    @cached_property
    def diversity(self) -> Mapping[str, Ints]:
        return {n: disclosure.distinct_values(t, self.count) for n, t in self.tallies.items()}

    @cached_property
    def distance(self) -> Mapping[str, Floats]:
        return {
            column.name: disclosure.distance(self.tallies[column.name], column, self.count)
            for column in self.frequency.sensitive
        }

    def rolled_up(self) -> FrequencyTable:
        """A smaller frequency table whose cells are these classes, without their labels."""
        sensitive = tuple(replace(c, tally=self.tallies[c.name]) for c in self.frequency.sensitive)
        return FrequencyTable({}, self.rows, sensitive, self.people)
