"""A table with its roles and hierarchies: the one source for the screen and for the release."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from privcore.anonymity.hierarchies.default_hierarchies import build_hierarchy
from privcore.anonymity.hierarchies.hierarchy import Hierarchy
from privcore.anonymity.risk.audit import DEFAULT_K, RiskMeasures, measure
from privcore.anonymity.risk.classes import Classes
from privcore.anonymity.risk.frequency import count_rows
from privcore.anonymity.risk.grouping import Groups, combine
from privcore.formatting import counted, listed
from privcore.tables.roles.assignment import (
    Roles,
    kept_identifiers,
    role_warnings,
)
from privcore.tables.roles.suggestion import Ground, Suggestion
from privcore.tables.roles.suggestions import repeating
from privcore.tables.table import BLANK, Column, Floats, Ints, Mask, Table
from privcore.tables.words.lexicon import Role

# Each quasi-identifier's level: one for the column, or under local recoding one for each cell
# of the frequency table. A column that is not named stays exact.
Levels: TypeAlias = Mapping[str, int | Ints]


class PreparedTable:
    """Counts the rows once; every later question is answered from the frequency table."""

    def __init__(self, table: Table, roles: Roles, suggestions: Mapping[str, Suggestion]) -> None:
        self.table = table
        self.sample = table  # Whole rows with every column, from which warnings are drawn.
        self.roles = roles
        self.suggestions = suggestions
        self.frequency, self.cell_of_row = count_rows(table, roles)
        self.rows = self.frequency.rows
        self._hierarchies: dict[str, Hierarchy] = {}

    def with_hierarchies(self, hierarchies: Mapping[str, Hierarchy]) -> "PreparedTable":
        """The same counts under other hierarchies."""
        other = copy(self)
        other._hierarchies = self._hierarchies | dict(hierarchies)
        return other

    def with_roles(self, roles: Roles) -> "PreparedTable":
        if (roles.by_column, roles.person) != (self.roles.by_column, self.roles.person):
            return self._counted_anew(roles)
        other = copy(self)
        other.roles = roles
        return other

    def _counted_anew(self, roles: Roles) -> "PreparedTable":
        return PreparedTable(self.table, roles, self.suggestions).with_hierarchies(
            self._hierarchies
        )

    def values(self, name: str) -> Column:
        """A column's distinct values and their counts, over all rows."""
        return self.table[name]

    def hierarchy(self, name: str) -> Hierarchy:
        if name not in self._hierarchies:
            self._hierarchies[name] = build_hierarchy(self.table[name])
        return self._hierarchies[name]

    def labelled(self, name: str, level: int | Ints) -> Column:
        """A quasi-identifier's label in each cell of the frequency table."""
        column = self.frequency.quasi[name]
        if not isinstance(level, np.ndarray):
            return self.hierarchy(name).apply(level, column) if level else column
        recodings = self.hierarchy(name).recodings
        starts = np.cumsum([0, *(len(recoding.labels) for recoding in recodings)])
        codes = starts[level] + np.stack([r.codes for r in recodings])[level, column.codes]
        labels = tuple(label for recoding in recodings for label in recoding.labels)
        # Labels that read the same are the same to a recipient, whatever their level.
        return Column(name, labels, codes).relabel(labels)

    def cell_loss(self, name: str, level: int | Ints) -> Floats:
        hierarchy, codes = self.hierarchy(name), self.frequency.quasi[name].codes
        if isinstance(level, np.ndarray):
            return np.stack([recoding.loss for recoding in hierarchy.recodings])[level, codes]
        return hierarchy.recoding(level).loss.take(codes)

    @cached_property
    def exact(self) -> Classes:
        return Classes.of_cells(self.frequency)

    def audit(
        self, classes: Classes, target_k: int = DEFAULT_K, kept: Mask | None = None
    ) -> RiskMeasures:
        return replace(
            measure(classes, target_k, kept),
            roles=dict(self.roles.by_column),
            person=self.roles.person,
            roles_confirmed=self.roles.confirmed,
            withheld=dict(self.roles.withheld),
            warnings=self.warnings,
            doubts=self.doubts,
        )

    def unique_rows(self, classes: Classes, kept: Mask) -> int | None:
        """Kept rows that are unique on all released columns. None if not all are at hand."""
        if not set(self.roles.released).issubset(self.table.names):
            return None
        if self._unchecked.size == 1:
            return int(np.count_nonzero(classes.rows[kept] == 1))
        if len(self.roles.as_is) == 1 and self.roles.sensitive and self._is_tallied_as_written():
            tally = classes.tallies[self.roles.as_is[0]]
            return int(np.count_nonzero(kept.take(tally.groups[tally.counts == 1])))
        of_row = Groups(classes.of_cell.ids.take(self.cell_of_row.ids), classes.count)
        alike = combine([of_row, self._unchecked], len(self.table))
        alone = alike.total(self.table.weights) == 1
        return int(np.count_nonzero(kept.take(of_row.ids[alone.take(alike.ids)])))

    def _is_tallied_as_written(self) -> bool:
        """Whether no two spellings of the sensitive column's values were counted as one."""
        (column,) = self.frequency.sensitive
        return int(np.count_nonzero(column.totals)) == len(self.table[column.name].values)

    @cached_property
    def _unchecked(self) -> Groups:
        """The rows, grouped by the columns that are released as they are."""
        parts = [Groups.of(self.table[name]) for name in self.roles.as_is]
        return parts[0] if len(parts) == 1 else combine(parts, len(self.table))

    @cached_property
    def repeats(self) -> Mapping[str, int]:
        """Columns by which rows seem to repeat people, likeliest first, with their counts."""
        people = repeating(self.suggestions)
        for name in self.roles.identifiers:  # The user may know an identifier for one.
            if not (self.suggestions[name].concept or self.suggestions[name].ground):
                counts = self.values(name).counts[[v != BLANK for v in self.values(name).values]]
                people |= {name: len(counts)} if counts.sum() > len(counts) else {}
        return people

    @cached_property
    def doubts(self) -> tuple[str, ...]:
        doubts = []
        if not self.roles.quasi:
            doubts.append("no column is marked as a quasi-identifier, so nothing was checked")
        if kept := kept_identifiers(self.roles, self.suggestions):
            doubts.append(f"{listed(kept)} may still identify people outright")
        if self.repeats and self.roles.person is None:
            doubts.append(f"{next(iter(self.repeats))} repeats, so these are rows and not people")
        if unclear := [n for n in self.roles.as_is if self.suggestions[n].ground is Ground.UNCLEAR]:
            doubts.append(f"what is in {listed(unclear)} was not understood, and goes out as it is")
        return tuple(doubts)

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        warnings = [*self._people_warnings(), *role_warnings(self.roles, self.suggestions)]
        if not self.roles.quasi:
            warnings.insert(0, "No column is marked as a quasi-identifier, so nothing was checked.")
        if ordinary := self.roles.having(Role.ORDINARY):
            warnings += self._ordinary_warnings(ordinary)
        return tuple(warnings)

    def _ordinary_warnings(self, ordinary: Sequence[str]) -> Iterator[str]:
        released = f"Ordinary columns are released unchecked: {listed(ordinary)}."
        if self.sample is not self.table:
            yield released
            return
        parts = [self.cell_of_row, *(Groups.of(self.table[name]) for name in ordinary)]
        alone = int((combine(parts, len(self.table)).total() == 1).sum())
        if alone > (self.frequency.counts == 1).sum():
            yield (
                f"{released} To someone who knows those too, {counted(alone, 'row')} of the "
                "original would be unique."
            )

    def _people_warnings(self) -> Iterator[str]:
        person = self.roles.person
        if person is None:
            for name, people in list(self.repeats.items())[:1]:
                yield (
                    f"Rows are not people: {name} repeats, with {counted(people, 'value')} in "
                    f"{self.rows:,} rows. A class can hold fewer people than rows, so size "
                    "classes by person."
                )
        elif blanks := int(
            self.table[person].counts[[not v for v in self.table[person].values]].sum()
        ):
            yield (
                f"{person} is blank in {counted(blanks, 'row')}. Such a row may belong to someone "
                "already counted, so it adds nobody to its class."
            )
