"""How strongly pairs of columns go together, before and after generalizing."""

import math
from dataclasses import dataclass

import numpy as np

from privcore.anonymity.binning import binning_level, commonest
from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.risk.grouping import Groups
from privcore.tables.table import Floats

_MOST_LABELS, _ROWS_A_CELL = 20, 5
_MOST_ROWS, _MOST_COLUMNS = 50_000, 60
_NOTICEABLE = 0.03
_SIGNIFICANT = 3  # Standard deviations above what chance gives.


@dataclass(frozen=True)
class Association:
    columns: tuple[str, str]
    before: float
    after: float


def changed_associations(generalized: GeneralizedTable, most: int = 6) -> list[Association]:
    """The pairs with a quasi-identifier whose association changed most."""
    prepared, roles = generalized.prepared, generalized.prepared.roles
    table = prepared.table
    others = [n for n in roles.as_is if n in table.names and n not in roles.pseudonyms]
    names = [*roles.quasi, *sorted(others, key=lambda n: n != roles.predicted)][:_MOST_COLUMNS]
    rows = np.arange(len(table))
    if len(rows) > _MOST_ROWS:
        rows = np.random.default_rng(0).choice(rows, _MOST_ROWS, replace=False)
    cells = prepared.cell_of_row.ids[rows]
    weights = np.asarray(
        np.ones(len(rows)) if table.weights is None else table.weights[rows], float
    )
    kept = weights * generalized.kept_cells[cells]
    labels = min(max(math.isqrt(int(weights.sum()) // _ROWS_A_CELL), 2), _MOST_LABELS)

    def binned(name: str, *, released: bool) -> Groups:
        level = generalized.levels.get(name, 0) if released else 0
        hierarchy = prepared.hierarchy(name) if np.any(level) else prepared.usual_hierarchy(name)
        least = binning_level(hierarchy, labels)
        if name in roles.quasi:
            column = prepared.labelled(name, np.maximum(level, least), hierarchy)
            groups = commonest(column, prepared.frequency.counts, labels)
            return Groups(groups.ids[cells], groups.size)
        groups = commonest(hierarchy.apply(least, table[name]), table.weights, labels)
        return Groups(groups.ids[rows], groups.size)

    before = [binned(name, released=False) for name in names]
    after = [
        binned(n, released=True) if n in roles.quasi else own
        for n, own in zip(names, before, strict=True)
    ]
    found = (
        Association(
            (names[i], names[j]),
            strength(before[i], before[j], weights),
            strength(after[i], after[j], kept),
        )
        for i in range(min(len(roles.quasi), len(names)))
        for j in range(i + 1, len(names))
    )
    changed = [own for own in found if abs(own.before - own.after) >= _NOTICEABLE]
    return sorted(changed, key=lambda own: -abs(own.before - own.after))[:most]


def strength(one: Groups, other: Groups, weights: Floats) -> float:
    """Linfoot's informational correlation, less what chance gives, from 0 to 1.

    Unlike Cramér's V it cannot grow by merging labels, and for normal numbers it is |r|.
    """
    counts = np.bincount(one.ids * other.size + other.ids, weights, one.size * other.size)
    counts = counts.reshape(one.size, other.size)
    across, down, total = counts.sum(axis=1), counts.sum(axis=0), counts.sum()
    freedom = (np.count_nonzero(across) - 1) * (np.count_nonzero(down) - 1)
    seen = counts > 0
    g = 2 * (counts[seen] * np.log(counts[seen] * total / np.outer(across, down)[seen])).sum()
    if not (total and freedom) or g < freedom + _SIGNIFICANT * math.sqrt(2 * freedom):
        return 0.0
    return math.sqrt(1 - math.exp(-(g - freedom) / total))
