"""A table of text. Each distinct value is stored once, so most work skips the rows."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from enum import Enum
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from privcore.errors import BadInput
from privcore.formatting import listed
from privcore.language import tr

Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Floats: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]

BLANK = ""
# Starts a value that an SPSS or Stata file declares missing. As text, it stays so in any release.
MISSING_MARK = "[missing: "


def encode(texts: Iterable[str]) -> tuple[tuple[str, ...], Ints]:
    """The distinct texts, and each text's position among them."""
    seen: dict[str, int] = {}
    codes = np.fromiter((seen.setdefault(text, len(seen)) for text in texts), dtype=np.int32)
    return tuple(seen), codes


class Storage(Enum):
    """How a file held a column, where that is a reason to withhold it."""

    HIDDEN = "hidden"
    NESTED = "nested"


class Coded(NamedTuple):
    """How an SPSS or Stata file stored a value."""

    code: float | str  # A letter is one of Stata's missing values.
    label: str = ""  # Where the value reads as its number all the same.


@dataclass(frozen=True, eq=False, repr=False)
class Column:
    """Row i holds `values[codes[i]]`. Values are distinct, and each is in use."""

    name: str
    values: tuple[str, ...]
    codes: Ints
    # In a table of counted combinations, the rows that each stands for.
    weights: Ints | None = None
    storage: Storage | None = None
    alias: str = ""  # The file's own short name, where a label under it names the column.
    label: str = ""  # What an SPSS or Stata file says that the variable holds.
    # For a variable of numbers in such a file, its labelled and missing values by their text.
    codebook: Mapping[str, Coded] | None = None
    # The values as Arrow gave them, since converting them back costs more than most tests do.
    _converted: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, name: str, cells: Iterable[str]) -> "Column":
        return cls(name, *encode(cells))

    @classmethod
    def from_arrow(cls, name: str, cells: pa.ChunkedArray) -> "Column":
        encoded = pc.dictionary_encode(
            pc.fill_null(cells, BLANK) if cells.null_count else cells
        ).combine_chunks()
        values = encoded.dictionary.cast(pa.large_string())
        column = cls(name, tuple(values.to_numpy(zero_copy_only=False)), encoded.indices.to_numpy())
        column._converted.update(values=column.values, arrow=values)
        return column

    @property
    def arrow_values(self) -> pa.Array:
        if self._converted.get("values") is not self.values:
            return pa.array(self.values, pa.large_string())
        return self._converted["arrow"]

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes, self.weights, len(self.values)).astype(np.int64, copy=False)

    @property
    def filled(self) -> Mask:
        """Which rows are not blank."""
        return self.rows_with(BLANK) ^ True

    def rows_with(self, value: str) -> Mask:
        if value not in self.values:
            return np.zeros(len(self.codes), dtype=bool)
        return np.equal(self.codes, self.values.index(value))

    def matches(self, pattern: str) -> Mask:
        """Which distinct values hold an RE2 pattern."""
        found = pc.match_substring_regex(self.arrow_values, pattern)
        return np.asarray(found, dtype=bool)

    def sample(self, size: int = 400) -> list[str]:
        """Distinct values that are neither blank nor declared missing, from all over the column."""
        step = max(1, len(self.values) // size)
        return [v for v in self.values[::step] if v and not v.startswith(MISSING_MARK)]

    def mostly(self, test: Callable[[str], object], share: float = 0.8) -> bool:
        """Whether most of the column passes a test, by distinct values or by rows."""
        sample = self.sample()
        passing = {value for value in sample if test(value)}
        if not passing or len(passing) >= share * len(sample):
            return bool(passing)
        if len(self.values) >= 800:
            return False
        rows = dict(zip(self.values, self.counts.tolist(), strict=True))
        return bool(sum(rows[value] for value in passing) >= share * sum(rows[v] for v in sample))

    def cells(self, rows: Ints | slice = slice(None)) -> list[str]:
        return [self.values[code] for code in self.codes[rows].tolist()]

    def relabel(self, labels: Iterable[str]) -> "Column":
        """Give each distinct value a new text; values that get the same text merge."""
        values, merged = encode(labels)
        return replace(self, values=values, codes=merged[self.codes], _converted={})

    def respelled(self, pattern: str, spell: Callable[[str], str]) -> "Column":
        """Respell the values that hold an RE2 pattern; the others need no look."""
        suspects = self.matches(pattern)
        if not suspects.any():
            return self
        pairs = zip(self.values, suspects.tolist(), strict=True)
        return self.relabel(spell(value) if suspect else value for value, suspect in pairs)

    def take(self, rows: Ints) -> "Column":
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.values)) > 0
        values = tuple(self.values[code] for code in np.flatnonzero(used).tolist())
        codes = (np.cumsum(used, dtype=np.int32) - 1)[codes]
        return replace(self, values=values, codes=codes, weights=None, _converted={})

    def renamed(self, name: str) -> "Column":
        return replace(self, name=name)

    def described_as(self, source: "Column") -> "Column":
        """With what the file said of the column that this one was made from."""
        return replace(self, alias=source.alias, label=source.label, codebook=source.codebook)

    def to_arrow(self) -> pa.Array:
        return self.arrow_values.take(self.codes)


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Named `columns` of text, with `notes` on how they were read. Made by `read_table`.

    `len` gives its number of rows, and `table[name]` one column.
    """

    columns: tuple[Column, ...]
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.columns[0].codes) if self.columns else 0

    def __getitem__(self, name: str) -> Column:
        return self._by_name[name]

    def __repr__(self) -> str:
        return f"Table({len(self):,} rows, {len(self.columns):,} columns)"

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def names(self) -> tuple[str, ...]:
        """The columns' names, in order."""
        return tuple(self._by_name)

    @property
    def weights(self) -> Ints | None:
        """How many rows each row stands for, in a table of counts; otherwise None."""
        return self.columns[0].weights if self.columns else None

    def resolve(self, name: str) -> str:
        """The name of the column that a typed name means; case and outer spaces may differ."""
        aliases = {c.alias: c.name for c in self.columns if c.alias and c.alias not in self.names}
        return aliases.get(name) or resolve_name(name, self.names)

    def take(self, rows: Ints) -> "Table":
        """A table of the rows at these positions."""
        return Table(tuple(column.take(rows) for column in self.columns))

    def to_pandas(self) -> pd.DataFrame:
        """The table as a frame of text; a blank is an empty string."""
        return pd.DataFrame({c.name: pd.Series(c.to_arrow(), dtype="str") for c in self.columns})


def resolve_name(name: str, names: Sequence[str]) -> str:
    """The column that a typed name means; case and outer spaces may differ."""
    if name in names:
        return name
    alike = [n for n in names if n.casefold() == name.strip().casefold()]
    if len(alike) == 1:
        return alike[0]
    if close := get_close_matches(name, names, n=1):
        raise BadInput(
            tr(
                'The table has no column "{name}". Did you mean "{close}"?',
                name=name,
                close=close[0],
            )
        )
    if not names:
        raise BadInput(tr('The table has no column "{name}". It has none.', name=name))
    raise BadInput(
        tr('The table has no column "{name}". It has {names}.', name=name, names=listed(names, 12))
    )


def random_order(rows: int) -> Ints:
    """From the system's randomness: row order can link a table to its source."""
    return np.argsort(np.frombuffer(os.urandom(8 * rows), dtype=np.uint64))
