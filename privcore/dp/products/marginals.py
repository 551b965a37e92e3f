"""Cross-tables of declared columns, and their noisy measurement.

Each column has one more place than it has labels, for the rows whose value is blank or was not
declared. So every row is in every table exactly once.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from privcore.dp import noise
from privcore.dp.budget import Epsilon
from privcore.dp.rows import Rows
from privcore.tables.table import Ints

Columns: TypeAlias = tuple[str, ...]
Cells: TypeAlias = NDArray[Any]  # With an axis for each column.

_SIGNIFICANT = 5  # Standard deviations; Laplace noise has heavy tails.
_FEWEST_UNDECLARED = 1.5  # Rows, so that even without noise one odd value changes no label.


@dataclass(frozen=True, eq=False)
class Measurement:
    columns: Columns
    noisy: Cells
    scale: float


class Counter:
    """Exact counts. Nothing that it gives may leave but through noise."""

    def __init__(self, rows: Rows, names: Iterable[str]) -> None:
        self._length, self.cap = rows.length, rows.schema.max_rows
        self._sizes = {name: len(rows.schema.labels(name)) + 1 for name in names}
        self._places = {
            n: (rows.places(n) % size).astype(np.int16) for n, size in self._sizes.items()
        }

    def exact(self, columns: Columns) -> Ints:
        shape = [self._sizes[name] for name in columns]
        cells = np.zeros(self._length, dtype=np.intp)
        for name, size in zip(columns, shape, strict=True):
            cells *= size
            cells += self._places[name]
        return np.bincount(cells, minlength=math.prod(shape)).reshape(shape)

    def measure(self, columns: Columns, epsilon: Epsilon, share: Fraction) -> Measurement:
        """Costs that share of ε, since a protected unit moves the cells by at most the cap."""
        exact, scale = self.exact(columns), noise.scale_for(self.cap, epsilon, share)
        noisy = noise.laplace(exact.ravel().tolist(), scale)
        return Measurement(columns, np.reshape(noisy, exact.shape), scale)


def margin(cells: Cells, columns: Columns, kept: Columns) -> Cells:
    """The table summed over its other columns, with its axes in the order of `kept`."""
    return np.asarray(np.einsum(cells, list(range(len(columns))), list(map(columns.index, kept))))


def spread(cells: Cells, kept: Columns, columns: Columns) -> Cells:
    """A margin, shaped to be broadcast against the table."""
    ordered = cells.transpose(np.argsort([columns.index(name) for name in kept]).tolist())
    return ordered.reshape([cells.shape[kept.index(n)] if n in kept else 1 for n in columns])


def shared_margins(tables: Sequence[Columns]) -> list[Columns]:
    """Each set of columns that two or more tables have in common, the smallest first."""
    sets = list(map(frozenset, tables))
    found = {one & other for n, one in enumerate(sets) for other in sets[:n]}
    while more := {one & other for one in found for other in sets} - found:
        found |= more
    return sorted({(), *(tuple(sorted(own)) for own in found)}, key=lambda own: (len(own), own))


def with_undeclared(measurements: Sequence[Measurement]) -> set[str]:
    """The columns in whose last place the noisy counts show more rows than noise would."""
    evidence: dict[str, list[tuple[float, float]]] = {}
    for own in measurements:
        for axis, name in enumerate(own.columns):
            cells = own.noisy.take([-1], axis)
            variance = 2 * cells.size * max(own.scale, 1e-3) ** 2
            evidence.setdefault(name, []).append((float(cells.sum()) / variance, 1 / variance))
    sums = {name: np.sum(pairs, axis=0) for name, pairs in evidence.items()}
    return {
        name
        for name, (weighted, weight) in sums.items()
        if weighted / weight > max(_SIGNIFICANT / math.sqrt(weight), _FEWEST_UNDECLARED)
    }


def trimmed(measurement: Measurement, undeclared: set[str]) -> Measurement:
    """Without the last place of the columns where it holds only noise."""
    kept = tuple(slice(None if name in undeclared else -1) for name in measurement.columns)
    return replace(measurement, noisy=measurement.noisy[kept])
