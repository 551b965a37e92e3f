"""What DuckDB and Spark do for privcore: one group-by and one join."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import pyarrow as pa

from privcore.anonymity.backends.survey import Survey
from privcore.errors import BadInput
from privcore.language import tr
from privcore.tables.table import Table

MAX_COMBINATIONS = 3_000_000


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
        """The first rows. They may suggest roles, but they clear no column."""

    def survey(self, likely_keys: Sequence[str] = ()) -> Survey:
        """Every column's values, from all rows."""

    def count(self, keys: Keys) -> pa.Table:
        """The keys' distinct combinations, with their rows in a last column."""

    def unique_rows(self, rewrite: Rewrite) -> int:
        """How many rows of a release are unique on all its columns."""


class TooManyCombinations(BadInput):
    pass


def checked_counts(counted: pa.Table) -> pa.Table:
    """Refuses too many combinations. Sorts them, as engines return groups in any order."""
    if len(counted) > MAX_COMBINATIONS:
        raise TooManyCombinations(
            tr(
                "The checked columns have over {most:,} combinations, which would not fit in "
                "memory. Start from a coarser level, as with --generalize "
                "birthday=date:year, check fewer sensitive columns at once, or count "
                "--by-rows if there are that many people.",
                most=MAX_COMBINATIONS,
            )
        )
    return counted.sort_by([(name, "ascending") for name in counted.column_names[:-1]])


def recount(counted: pa.Table) -> dict[tuple[str, ...], int]:
    *columns, rows = (column.to_pylist() for column in counted.columns)
    found: dict[tuple[str, ...], int] = {}
    for *values, count in zip(*columns, rows, strict=True):
        key = tuple(value or "" for value in values)
        found[key] = found.get(key, 0) + count
    return found
