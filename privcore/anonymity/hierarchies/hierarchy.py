"""A column's levels from exact to hidden, and the information that each one loses."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from privcore.anonymity.hierarchies.levels import Level
from privcore.tables.table import Column, Floats, Ints, encode


@dataclass(frozen=True, eq=False)
class Recoding:
    """One level applied to a column's distinct values."""

    labels: tuple[str, ...]
    codes: Ints  # Each value's label.
    loss: Floats  # Each value's loss, from 0 to 1.


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """Each level merges labels of the one before. A value that a level does not cover, such as
    "n/a" among ages, stays as it is and is counted as a value of its own.
    """

    column: Column
    levels: tuple[Level, ...]
    absent: tuple[str, ...] = ()  # Leaves that a hierarchy file lists and the table lacks.
    finest: int = 0  # No search goes below it: a street address is never released exactly.
    drawn_for: str | None = None  # The column that the groups were drawn to predict.
    _recodings: dict[int, Recoding] = field(default_factory=dict, init=False, repr=False)

    @property
    def top(self) -> int:
        return len(self.levels) - 1

    @property
    def leaves(self) -> Sequence[str]:
        return self.column.values + self.absent

    def label(self, value: str, level: int) -> str:
        found = self.levels[level].label(value)
        return value if found is None else found

    def labels(self, level: int) -> list[str]:
        return [self.label(leaf, level) for leaf in self.leaves]

    def recoding(self, level: int) -> Recoding:
        if level not in self._recodings:
            labels = self.labels(level)
            under = Counter(labels)
            used, codes = encode(labels[: len(self.column.values)])
            loss = np.array([under[label] - 1 for label in used]) / max(len(labels) - 1, 1)
            self._recodings[level] = Recoding(used, codes, loss[codes])
        return self._recodings[level]

    @property
    def recodings(self) -> list[Recoding]:
        return [self.recoding(level) for level in range(len(self.levels))]

    def apply(self, level: int, column: Column) -> Column:
        """Generalize a column that has the same distinct values as this hierarchy's."""
        recoding = self.recoding(level)
        return Column(column.name, recoding.labels, recoding.codes.take(column.codes))

    @cached_property
    def examples(self) -> list[tuple[str, str]]:
        """For each level, a value and its label: the commonest value that the level changes."""
        order: list[int] = np.argsort(-self.column.counts, kind="stable")[:200].tolist()
        commonest = [self.column.values[n] for n in order]
        return [
            max(
                ((v, self.label(v, level)) for v in commonest),
                key=lambda p: (bool(p[0]), p[0] != p[1]),
            )
            for level in range(len(self.levels))
        ]
