"""Recognize the same rows again, however they were sorted, renamed or saved."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from privcore.dp.schema import matching_key
from privcore.tables.roles.suggestions import suggest
from privcore.tables.table import Column, Table

_SKETCH_SIZE = 128
_ALIKE = 0.7
_MARGIN = 2.5  # Standard deviations of the estimate, so that a true 70% is seldom missed.
_FEWEST_AGREEING = 8  # Up to about half as many agree by chance.


@dataclass(frozen=True)
class Fingerprint:
    """Part of the stored format: it outlives deleted rows, so it can never be computed anew."""

    digest: str
    sketch: bytes  # A MinHash cut to one byte an entry, too little to recover a row from.
    size: int | None  # Rows, where they were recorded.

    @classmethod
    def of(cls, table: Table) -> "Fingerprint":
        # Row numbers change when a table is sorted. The digest must not depend on a lexicon,
        # but the sketch may, to know a table again once its names are removed.
        exact = _row_hashes(table, [c for c in table.columns if not _numbers_rows(c)])
        roles = suggest(table)
        rows = _row_hashes(table, [c for c in table.columns if not roles[c.name].identifies])
        repeat = np.arange(len(rows)) - np.searchsorted(rows, rows)
        distinct = _mix(rows + repeat.astype(np.uint64))
        salts = _mix(np.arange(1, _SKETCH_SIZE + 1, dtype=np.uint64))
        sketch = bytes(int(((distinct ^ salt) * (salt | 1)).min()) >> 24 & 0xFF for salt in salts)
        return cls(hashlib.sha256(exact.astype("<u8").tobytes()).hexdigest(), sketch, len(table))

    def is_like(self, other: "Fingerprint") -> bool:
        """Whether most rows of the smaller table are in the other, by Jaccard's index."""
        sizes = (self.size, other.size) if self.size and other.size else (1, 1)
        index = _ALIKE * min(sizes) / (sum(sizes) - _ALIKE * min(sizes))
        needed = _SKETCH_SIZE * index - _MARGIN * math.sqrt(_SKETCH_SIZE * index * (1 - index))
        agreeing = sum(a == b for a, b in zip(self.sketch, other.sketch, strict=True))
        return agreeing >= max(needed, _FEWEST_AGREEING)


def _numbers_rows(column: Column) -> bool:
    rows = len(column.codes)
    return len(column.values) == rows and all(
        v.isdecimal() and len(v) < 10 and int(v) <= rows for v in column.values
    )


def _row_hashes(table: Table, columns: Sequence[Column]) -> NDArray[np.uint64]:
    """Sorted, and blind to the order and the names of the columns."""
    rows = np.zeros(len(table), dtype=np.uint64)
    for column in columns or table.columns:
        rows += np.array([_hash(value) for value in column.values], dtype=np.uint64)[column.codes]
    return np.sort(rows)


def _hash(value: str) -> int:
    if not value:
        return 0
    # Saving through Excel drops leading zeros.
    key = matching_key(value.lstrip("0") or "0" if value.isdigit() else value)
    return int.from_bytes(hashlib.blake2b(key.encode(), digest_size=8).digest(), "little")


def _mix(numbers: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The SplitMix64 finalizer."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        numbers = (numbers ^ numbers >> np.uint64(shift)) * np.uint64(factor)
    return numbers
