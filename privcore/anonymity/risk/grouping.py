"""Number the distinct combinations of integer codes: the one group-by everything else uses."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from privcore.tables.table import Column, Ints, Mask

_KEY_LIMIT = 2**62
_MOST_SLOTS = 1_000_000


class Groups(NamedTuple):
    """Each item's group, a number below `size`."""

    ids: Ints
    size: int

    @classmethod
    def of(cls, column: Column) -> "Groups":
        return cls(column.codes, len(column.values))

    def total(self, weights: Ints | None = None) -> Ints:
        if weights is None:
            return np.bincount(self.ids, None, self.size).astype(np.int64, copy=False)
        totals = np.zeros(self.size, dtype=np.int64)
        np.add.at(totals, self.ids, weights.astype(np.int64, copy=False))  # bincount needs floats.
        return totals

    def members(self) -> Ints:
        """One item of each group. The groups must be dense."""
        items = np.empty(self.size, dtype=np.intp)
        items[self.ids] = np.arange(len(self.ids))
        return items


def densify(groups: Groups) -> Groups:
    """Renumber so that every number is in use. Each way is the fastest at its sparseness."""
    ids, size = groups
    if size > max(6 * len(ids), _MOST_SLOTS):
        dense, distinct = pd.factorize(ids)
        return Groups(dense, len(distinct))
    if size > 6 * len(ids):
        # Only the slots that are written are read, so the others need no clearing or scanning.
        items, slots = np.arange(len(ids), dtype=np.int32), np.empty(size, dtype=np.int32)
        slots[ids] = items
        members = slots.take(ids)
        return only_used(Groups(members, len(ids)), members == items)
    used = np.zeros(size, dtype=bool)
    used[ids] = True
    return only_used(groups, used)


def only_used(groups: Groups, used: Mask) -> Groups:
    """Dense groups, where it is known which numbers are in use."""
    distinct = used.nonzero()[0]
    numbers = np.empty(groups.size, dtype=np.intp)
    numbers[distinct] = np.arange(len(distinct))
    return Groups(numbers.take(groups.ids), len(distinct))


def combine(parts: Iterable[Groups], length: int) -> Groups:
    """Dense groups of the items that agree in every part, however many parts there are."""
    ids: Ints = np.zeros(length, dtype=np.int64)
    size = 1
    for part in parts:
        if part.size == 1:
            continue
        if size * part.size >= _KEY_LIMIT:
            ids, size = densify(Groups(ids, size))
        ids *= part.size
        ids += part.ids
        size *= part.size
    return densify(Groups(ids, size))
