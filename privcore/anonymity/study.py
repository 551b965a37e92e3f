"""A table with its roles and hierarchies: the one source for the screen and for the release."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from privcore.anonymity.audit import DEFAULT_K, Audit, measure
from privcore.anonymity.classes import Classes
from privcore.anonymity.frequency import count_rows
from privcore.anonymity.grouping import Groups, combine
from privcore.anonymity.hierarchy import Hierarchy
from privcore.anonymity.ladders import build_hierarchy
from privcore.phrases import counted, listed
from privcore.tables.lexicon import Role
from privcore.tables.roles.assignment import (
    Roles,
    kept_identifiers,
    repeated_identifiers,
    role_warnings,
)
from privcore.tables.roles.suggestions import Suggestion
from privcore.tables.table import Column, Floats, Ints, Mask, Table

# Each quasi-identifier's level: one for the column, or under local recoding one for each cell
# of the frequency table. A column that is not named stays exact.
Levels: TypeAlias = Mapping[str, int | Ints]


class Study:
    """Counts the rows once; every later question is answered from the frequency table."""

    def __init__(self, table: Table, roles: Roles, suggestions: Mapping[str, Suggestion]) -> None:
        self.table = table
        self.sample = table  # Whole rows with every column, from which warnings are drawn.
        self.roles = roles
        self.suggestions = suggestions
        self.frequency, self.cell_of_row = count_rows(table, roles)
        self.rows = self.frequency.rows
        self._hierarchies: dict[str, Hierarchy] = {}

    def with_hierarchies(self, hierarchies: Mapping[str, Hierarchy]) -> "Study":
        """The same counts under other hierarchies."""
        other = copy(self)
        other._hierarchies = self._hierarchies | dict(hierarchies)
        return other

    def with_roles(self, roles: Roles) -> "Study":
        return Study(self.table, roles, self.suggestions).with_hierarchies(self._hierarchies)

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
        cells = len(self.frequency.counts)
        return Classes(self.frequency, Groups(np.arange(cells), cells))

    def audit(self, classes: Classes, target_k: int = DEFAULT_K, kept: Mask | None = None) -> Audit:
        return replace(
            measure(classes, target_k, kept),
            roles=dict(self.roles.by_column),
            person=self.roles.person,
            warnings=self.warnings,
            doubts=self.doubts,
        )

    @cached_property
    def repeats(self) -> Mapping[str, int]:
        return repeated_identifiers(self.sample, self.roles, self.suggestions)

    @cached_property
    def doubts(self) -> tuple[str, ...]:
        doubts = []
        if not self.roles.quasi:
            doubts.append("no column is marked as a quasi-identifier, so nothing was checked")
        if self.repeats and self.roles.person is None:
            doubts.append(f"{next(iter(self.repeats))} repeats, so these are rows and not people")
        if kept := kept_identifiers(self.roles, self.suggestions):
            doubts.append(f"{listed(kept)} may still identify people outright")
        return tuple(doubts)

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        warnings = role_warnings(self.sample, self.roles, self.suggestions)
        if not self.roles.quasi:
            warnings.insert(0, "No column is marked as a quasi-identifier, so nothing was checked.")
        ordinary = self.roles.having(Role.ORDINARY)
        parts = (Groups.of(self.table[name]) for name in ordinary)
        if ordinary and self.sample is not self.table:
            warnings.append(f"Ordinary columns are released unchecked: {listed(ordinary)}.")
        elif ordinary:
            alone = int((combine([self.cell_of_row, *parts], len(self.table)).total() == 1).sum())
            if alone > (self.frequency.counts == 1).sum():
                warnings.append(
                    f"Ordinary columns are released unchecked: {listed(ordinary)}. To someone who "
                    f"knows those too, {counted(alone, 'row')} of the original would be unique."
                )
        return tuple(warnings)
