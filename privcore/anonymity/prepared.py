"""A table with its roles and hierarchies: the one source for the screen and for the release."""

from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from privcore.anonymity import cautions
from privcore.anonymity.hierarchies.default_hierarchies import build_hierarchy
from privcore.anonymity.hierarchies.hierarchy import Hierarchy
from privcore.anonymity.prediction.drawn_hierarchies import drawn_hierarchies
from privcore.anonymity.prediction.effects import Effects, column_effects
from privcore.anonymity.prediction.outcomes import Outcomes
from privcore.anonymity.risk.audit import DEFAULT_K, RiskMeasures, measure
from privcore.anonymity.risk.classes import Classes
from privcore.anonymity.risk.frequency import count_rows
from privcore.anonymity.risk.grouping import Groups, combine
from privcore.errors import BadInput
from privcore.tables.people import counted_by_people, normalized_id
from privcore.tables.roles.assignment import (
    Roles,
)
from privcore.tables.roles.suggestion import Suggestion
from privcore.tables.roles.suggestions import repeating
from privcore.tables.table import BLANK, Column, Floats, Ints, Mask, Table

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
        self.chosen_hierarchies: dict[str, Hierarchy] = {}  # By the user, or by a recipe.
        self._built: dict[str, Hierarchy] = {}

    def with_hierarchies(self, hierarchies: Mapping[str, Hierarchy]) -> "PreparedTable":
        """The same counts under other hierarchies."""
        other = self._copy("effects", "_drawn") if hierarchies else self._copy()
        other.chosen_hierarchies = self.chosen_hierarchies | {
            name: replace(own, finest=1) if self.suggestions[name].is_address else own
            for name, own in hierarchies.items()
        }
        return other

    def with_roles(self, roles: Roles) -> "PreparedTable":
        if not self.counts_alike(roles):
            return self._counted_anew(roles)
        other = self._copy("_unchecked", "repeats", "doubts", "warnings")
        other.roles = roles
        return other

    def counts_alike(self, roles: Roles) -> bool:
        """Whether the cells, and the levels that they can have, are the same under other roles."""
        own = self.roles
        return (roles.by_column, roles.person, roles.predicted) == (
            own.by_column,
            own.person,
            own.predicted,
        )

    def _copy(self, *outdated: str) -> "PreparedTable":
        other = copy(self)
        for name in outdated:
            vars(other).pop(name, None)
        return other

    def _counted_anew(self, roles: Roles) -> "PreparedTable":
        other = PreparedTable(self.table, roles, self.suggestions)
        other.chosen_hierarchies = self.chosen_hierarchies
        other._built = self._built if roles.person == self.roles.person else {}
        return other

    def values(self, name: str) -> Column:
        """A column's distinct values and their counts, over all rows."""
        return self.table[name]

    @property
    def people(self) -> int:
        return measure(self.exact, DEFAULT_K).people

    def by_people(self, name: str) -> Column:
        """A value that few people have must not be named, however many rows they have."""
        return counted_by_people(self.table, name, self.roles.person)

    def hierarchy(self, name: str) -> Hierarchy:
        chosen = self.chosen_hierarchies.get(name)
        return chosen or self._drawn.get(name) or self.usual_hierarchy(name)

    def usual_hierarchy(self, name: str) -> Hierarchy:
        """The one that describes the original: never drawn, and for an address its places."""
        chosen, address = self.chosen_hierarchies.get(name), self.suggestions[name].is_address
        if chosen and not (chosen.drawn_for or address):
            return chosen
        if name not in self._built:
            built = build_hierarchy(self.by_people(name), address=address)
            self._built[name] = replace(built, column=self.table[name])
        return self._built[name]

    @cached_property
    def outcomes(self) -> Outcomes:
        assert self.roles.predicted is not None
        return Outcomes.of(
            self.table, self.roles.predicted, self.roles.person, self.frequency, self.cell_of_row
        )

    @property
    def can_predict(self) -> bool:
        with suppress(BadInput):
            return self.roles.predicted is not None and bool(self.outcomes)
        return False

    @cached_property
    def effects(self) -> Mapping[str, Effects]:
        if self.roles.predicted is None:
            return {}
        usual = {name: self.usual_hierarchy(name) for name in self.roles.predictors}
        return column_effects(self.frequency, usual, self.outcomes)

    @cached_property
    def _drawn(self) -> Mapping[str, Hierarchy]:
        free = (name for name in self.effects if name not in self.chosen_hierarchies)
        usual = {name: (self.usual_hierarchy(name), self.by_people(name)) for name in free}
        return drawn_hierarchies(usual, self.effects, self.roles.predicted or "")

    def labelled(self, name: str, level: int | Ints, hierarchy: Hierarchy | None = None) -> Column:
        """A quasi-identifier's label in each cell of the frequency table."""
        column = self.frequency.quasi[name]
        if not isinstance(level, np.ndarray) and not level:
            return column
        hierarchy = hierarchy or self.hierarchy(name)
        if not isinstance(level, np.ndarray):
            return hierarchy.apply(level, column)
        recodings = hierarchy.recodings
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
            pseudonyms=self.roles.pseudonyms,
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
        columns = (self.table[name] for name in self.roles.as_is)
        parts = [
            Groups.of(
                c.relabel(map(normalized_id, c.values)) if c.name in self.roles.pseudonyms else c
            )
            for c in columns
        ]
        return parts[0] if len(parts) == 1 else combine(parts, len(self.table))

    @cached_property
    def repeats(self) -> Mapping[str, int]:
        """Columns by which rows seem to repeat people, likeliest first, with their counts."""
        people = repeating(self.suggestions)
        for name in self.roles.identifiers:  # The user may know an identifier for one.
            unknown = not (self.suggestions[name].concept or self.suggestions[name].ground)
            if (unknown or name in self.roles.pseudonyms) and (ids := self.distinct_ids(name)):
                people.setdefault(name, ids)
        return people

    def distinct_ids(self, name: str) -> int:
        """How many IDs a column has, if any of them repeats; otherwise 0."""
        column = self.values(name)
        ids = list(map(normalized_id, column.values))
        distinct = len(set(ids) - {BLANK})
        return distinct if column.counts[list(map(bool, ids))].sum() > distinct else 0

    @cached_property
    def doubts(self) -> tuple[str, ...]:
        return tuple(cautions.doubts(self))

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        return tuple(cautions.warnings(self))
