"""What DuckDB and Spark do for privcore: one group-by and one join."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import pyarrow as pa

from privcore.errors import BadInput
from privcore.tables.table import Table

SAMPLE_ROWS = 20_000
MAX_COMBINATIONS = 3_000_000
# What `tidy_text` strips from the ends of a cell, for columns that pass through uncounted.
SPACES = " \t\r\n\u00a0\u3000\u200b\ufeff"


@dataclass(frozen=True)
class Keys:
    """The columns to group or join by. In Arrow tables they are named k0, k1 and so on.

    `merges` has, for some of them, a table of `raw` values and the `alike` value that stands in.
    """

    names: Sequence[str]
    merges: Mapping[str, pa.Table]


@dataclass(frozen=True)
class Rewrite:
    """Keep the rows whose keys are in `mapping`; its column v0 replaces k0, and so on."""

    keys: Keys
    mapping: pa.Table
    columns: Sequence[str]  # Of the release, in order.
    expected: Mapping[tuple[str, ...], int]  # Rows for each combination of the replaced columns.

    @property
    def replaced(self) -> list[str]:
        return [name for name in self.keys.names if name in self.columns]


class Engine(Protocol):
    @property
    def sample(self) -> Table:
        """The first rows, from which roles are suggested."""

    def count(self, keys: Keys) -> pa.Table:
        """The keys' distinct combinations, with their rows in a last column."""


def checked_counts(counted: pa.Table) -> pa.Table:
    """Refuses too many combinations. Sorts them, as engines return groups in any order."""
    if len(counted) > MAX_COMBINATIONS:
        raise too_many_combinations()
    return counted.sort_by([(name, "ascending") for name in counted.column_names[:-1]])


def too_many_combinations() -> BadInput:
    return BadInput(
        f"The checked columns have over {MAX_COMBINATIONS:,} combinations, which would not fit in "
        "memory. Start from a coarser level, as with --generalize birthday=date:year, or check "
        "fewer sensitive columns at once."
    )


def recount(counted: pa.Table) -> dict[tuple[str, ...], int]:
    *columns, rows = (column.to_pylist() for column in counted.columns)
    found: dict[tuple[str, ...], int] = {}
    for *values, count in zip(*columns, rows, strict=True):
        key = tuple(value or "" for value in values)
        found[key] = found.get(key, 0) + count
    return found
