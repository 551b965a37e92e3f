"""What a choice of levels does to a table: its classes, its risk and its cost."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from privcore.anonymity.hierarchies.levels import Hidden
from privcore.anonymity.hierarchies.places.levels import Place
from privcore.anonymity.prepared import Levels, PreparedTable
from privcore.anonymity.risk.audit import RiskMeasures
from privcore.anonymity.risk.classes import Classes
from privcore.anonymity.risk.grouping import Groups, combine
from privcore.anonymity.risk.protection import Protection
from privcore.language import tr
from privcore.tables.table import Column, Ints, Mask, Table


@dataclass(frozen=True, eq=False)
class GeneralizedTable:
    """With `suppress`, classes that break a rule are left out, however many rows that takes."""

    prepared: PreparedTable
    levels: Levels
    protection: Protection
    suppress: bool = False
    proven_optimal: bool = False
    counted_unique: int | None = None  # From an engine, where the rows are not at hand.

    @property
    def is_local(self) -> bool:
        return any(isinstance(level, np.ndarray) for level in self.levels.values())

    @property
    def is_original(self) -> bool:
        return not any(map(np.any, self.levels.values())) and not self.suppressed_rows

    @property
    def column_levels(self) -> dict[str, int] | None:
        """Each quasi-identifier's level, unless levels differ from row to row."""
        return (
            None
            if self.is_local
            else {n: int(self.levels.get(n, 0)) for n in self.prepared.roles.quasi}
        )

    @cached_property
    def labels(self) -> Mapping[str, Column]:
        return {
            n: self.prepared.labelled(n, self.levels.get(n, 0)) for n in self.prepared.roles.quasi
        }

    @cached_property
    def classes(self) -> Classes:
        if not any(map(np.any, self.levels.values())):
            return self.prepared.exact
        frequency = self.prepared.frequency
        return Classes(
            frequency, combine(map(Groups.of, self.labels.values()), len(frequency.counts))
        )

    @cached_property
    def failing(self) -> Mask:
        return self.protection.failing(self.classes)

    @cached_property
    def kept(self) -> Mask:
        return ~(self.failing & self.suppress)

    @cached_property
    def kept_cells(self) -> Mask:
        return self.kept[self.classes.of_cell.ids]

    @property
    def kept_rows(self) -> Ints:
        return np.flatnonzero(self.kept_cells[self.prepared.cell_of_row.ids])

    @property
    def failing_rows(self) -> int:
        return int(self.classes.rows[self.failing].sum())

    @property
    def suppressed_rows(self) -> int:
        return self.failing_rows if self.suppress else 0

    @property
    def over_limit(self) -> bool:
        """Whether more rows are left out than the protection allows."""
        return self.suppressed_rows > self.protection.most_suppressed(self.prepared.rows)

    @property
    def meets_target(self) -> bool:
        return bool(self.kept.any() and not self.failing[self.kept].any() and not self.over_limit)

    @cached_property
    def audit(self) -> RiskMeasures:
        unique = self.prepared.unique_rows(self.classes, self.kept)
        audit = self.prepared.audit(self.classes, self.protection.k, self.kept)
        exact = [
            tr(
                "{name} is not coarsened to a place, and a street address names a household",
                name=name,
            )
            for name in self.exact_addresses
        ]
        return replace(
            audit,
            doubts=(*exact, *audit.doubts),
            unique_rows_all_columns=self.counted_unique if unique is None else unique,
        )

    @property
    def exact_addresses(self) -> list[str]:
        addresses = (
            n for n in self.prepared.roles.quasi if self.prepared.suggestions[n].is_address
        )
        return [name for name in addresses if not self._is_placed(name)]

    def _is_placed(self, name: str) -> bool:
        levels, used = self.prepared.hierarchy(name).levels, np.unique(self.levels.get(name, 0))
        return all(isinstance(levels[level], Place | Hidden) for level in used)

    @cached_property
    def loss(self) -> float:
        """The mean loss over all cells of quasi-identifiers; a suppressed one costs 1."""
        prepared = self.prepared
        kept = (prepared.frequency.counts * self.kept_cells).astype(np.float64)
        lost = sum(
            np.einsum("i,i", prepared.cell_loss(name, level), kept)
            for name, level in self.levels.items()
            if np.any(level)
        )
        return (
            float(lost / max(len(prepared.roles.quasi), 1) + self.suppressed_rows) / prepared.rows
        )

    @property
    def discernibility(self) -> int:
        rows = self.classes.rows[self.kept]
        return int((rows * rows).sum()) + self.prepared.rows * self.suppressed_rows

    def shown(self, rows: Ints) -> Table:
        """Some rows as they would be released: generalized, with identifiers coded or dropped."""
        roles, cells = self.prepared.roles, self.prepared.cell_of_row.ids[rows]

        def released(column: Column) -> Column:
            if column.name in self.labels:
                return self.labels[column.name].take(cells).described_as(column)
            if column.name not in roles.pseudonyms:
                return column.take(rows)
            assert roles.key is not None
            return roles.key.coded(column.take(rows))

        columns = self.prepared.table.columns
        return Table(tuple(released(c) for c in columns if c.name not in roles.dropped))
