"""Reduce a column to few enough labels for a model or a cross-table."""

import numpy as np

from privcore.anonymity.hierarchies.hierarchy import Hierarchy
from privcore.anonymity.risk.grouping import Groups
from privcore.tables.table import Column, Ints

_COVERED = 0.9  # Of the rows.


def binning_level(hierarchy: Hierarchy, most: int) -> int:
    """The finest level at which `most` labels hold nearly all rows, short of hiding the column."""
    counts = hierarchy.column.counts
    for level in range(hierarchy.finest, hierarchy.top - 1):
        rows = np.bincount(hierarchy.recoding(level).codes, counts)
        if np.sort(rows)[-most:].sum() >= _COVERED * counts.sum():
            return level
    return max(hierarchy.top - 1, hierarchy.finest)


def commonest(column: Column, counts: Ints | None, most: int) -> Groups:
    """Each item's label, with those beyond the `most` commonest pooled into one."""
    if len(column.values) <= most + 1:
        return Groups(column.codes.astype(np.intp), len(column.values))
    rows = Groups.of(column).total(counts)
    # Ties go by text, so that the order of the rows does not matter.
    order = np.lexsort((np.array(column.values, dtype=object), -rows))
    return Groups(np.minimum(np.argsort(order), most).take(column.codes), most + 1)
