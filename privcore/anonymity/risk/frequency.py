"""The frequency table: all that an audit or a search needs to know about the rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

import numpy as np

from privcore.anonymity.risk.grouping import Groups, combine
from privcore.tables.people import person_codes
from privcore.tables.roles.assignment import Roles
from privcore.tables.table import BLANK, Column, Ints, Table
from privcore.tables.values.kinds import is_ordered, says_nothing, without_code


@dataclass(frozen=True, eq=False)
class Tally:
    """How many rows of each group hold each value; one entry per pair that occurs."""

    groups: Ints
    values: Ints
    counts: Ints
    distinct: int  # Values are numbers below this.

    @classmethod
    def of(cls, groups: Groups, values: Groups, weights: Ints | None) -> "Tally":
        pairs = combine([groups, values], len(groups.ids))
        members = pairs.members()
        return cls(
            groups.ids.take(members), values.ids.take(members), pairs.total(weights), values.size
        )

    def regroup(self, into: Groups) -> "Tally":
        """The tally once groups have merged."""
        groups = Groups(into.ids.take(self.groups), into.size)
        return Tally.of(groups, Groups(self.values, self.distinct), self.counts)

    @cached_property
    def _by_group(self) -> tuple[Ints, Ints]:
        """The entries sorted by group, and where each group starts among them."""
        return np.argsort(self.groups), np.r_[0, np.cumsum(np.bincount(self.groups))]

    def take(self, groups: Ints) -> "Tally":
        """The entries of some groups, which are numbered anew."""
        order, starts = self._by_group
        lengths = starts[groups + 1] - starts[groups]
        renumbered = np.repeat(np.arange(len(groups)), lengths)
        shifts = starts[groups] - (np.cumsum(lengths) - lengths)
        entries = order[np.arange(len(renumbered)) + shifts[renumbered]]
        return Tally(renumbered, self.values[entries], self.counts[entries], self.distinct)

    def without_blanks(self) -> "Tally":
        known = self.values > 0
        if known.all():
            return self
        return Tally(self.groups[known], self.values[known], self.counts[known], self.distinct)


@dataclass(frozen=True, eq=False)
class Sensitive:
    """A sensitive column. Value 0 is the blank; ordered values follow in rising order."""

    name: str
    values: tuple[str, ...]
    ordered: bool
    totals: Ints  # Rows per value in the input, which t-closeness compares against.
    tally: Tally


@dataclass(frozen=True, eq=False)
class FrequencyTable:
    """One cell for each distinct combination of quasi-identifiers."""

    quasi: Mapping[str, Column]  # Each has one entry a cell.
    counts: Ints
    sensitive: tuple[Sensitive, ...]
    people: Tally | None  # Person 0 is the blank.

    @property
    def rows(self) -> int:
        return int(self.counts.sum())

    def take(self, cells: Ints) -> "FrequencyTable":
        """Some of the cells, without their labels."""
        sensitive = tuple(replace(c, tally=c.tally.take(cells)) for c in self.sensitive)
        people = self.people and self.people.take(cells)
        return FrequencyTable({}, self.counts[cells], sensitive, people)


def count_rows(table: Table, roles: Roles) -> tuple[FrequencyTable, Groups]:
    """The frequency table, and the cell that each row falls in."""
    columns = [table[name] for name in roles.quasi]
    cells = combine(map(Groups.of, columns), len(table))
    members = cells.members()
    quasi = {c.name: Column(c.name, c.values, c.codes.take(members)) for c in columns}

    def tally(values: Ints, distinct: int) -> Tally:
        return Tally.of(cells, Groups(values, distinct), table.weights)

    sensitive = []
    for name in roles.sensitive:
        values, codes, ordered = sensitive_values(table[name])
        totals = Groups(codes, len(values)).total(table.weights)
        sensitive.append(Sensitive(name, values, ordered, totals, tally(codes, len(values))))
    people = None
    if roles.person is not None:
        ids, codes = person_codes(table[roles.person])
        people = tally(codes, ids)
    return FrequencyTable(quasi, cells.total(table.weights), tuple(sensitive), people), cells


def meaning(value: str, ordered: bool) -> Decimal | str | None:
    """Flu and flu are one secret, as are 3 and 3.0, and "n/a" is none."""
    return (
        None
        if says_nothing(value)
        else Decimal(value)
        if ordered
        else " ".join(without_code(value).casefold().split())
    )


def sensitive_values(column: Column) -> tuple[tuple[str, ...], Ints, bool]:
    """A value for each meaning, each row's code, and whether the values are ordered."""
    ordered = is_ordered(column)
    meanings = [meaning(value, ordered) for value in column.values]
    spelling = {m: value for m, value in zip(meanings, column.values, strict=True) if m is not None}
    ranks = {m: rank for rank, m in enumerate(sorted(spelling), 1)}
    codes = np.array([0 if m is None else ranks[m] for m in meanings])
    return (BLANK, *(spelling[m] for m in ranks)), codes[column.codes], ordered
