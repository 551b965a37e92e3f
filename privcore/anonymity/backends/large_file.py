"""Count and rewrite a large CSV or Parquet file in embedded DuckDB."""

import hashlib
import os
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from privcore.anonymity.backends.database import Database, open_database
from privcore.anonymity.backends.engine import (
    MAX_COMBINATIONS,
    Keys,
    Rewrite,
    TooManyCombinations,
    checked_counts,
    recount,
)
from privcore.anonymity.backends.output import BETWEEN_CELLS, read_back, write_csv, write_parquet
from privcore.anonymity.backends.spill import Spill, count_unique, open_spill, shuffled
from privcore.anonymity.backends.stream import RowStream
from privcore.anonymity.backends.survey import Survey, ValueCounts, most_values, survey_of
from privcore.errors import BadInput, Refused
from privcore.files.limits import MAX_FILE_BYTES
from privcore.language import tr
from privcore.tables.read.reading import ReadOptions, file_format, respelled
from privcore.tables.table import Column
from privcore.tables.writing import csv_fields, format_of, inert

_MOST_LOADED_ROWS = 2_000_000


def is_large(path: str | os.PathLike[str]) -> bool:
    with suppress(OSError, pa.ArrowException):
        if not Path(path).is_file():
            return False
        with Path(path).open("rb") as file:
            kind = file_format(file.read(64))
        packed = kind == "parquet" and pq.read_metadata(path).num_rows > _MOST_LOADED_ROWS
        return packed or (
            kind in ("text", "parquet") and Path(path).stat().st_size > MAX_FILE_BYTES
        )
    return False


class LargeFile:
    def __init__(
        self,
        path: str | os.PathLike[str],
        options: ReadOptions,
        progress: Callable[[float], None] | None = None,
    ) -> None:
        self._stream, self.progress = RowStream(path, options), progress
        self.path = self._stream.path
        self.sample = respelled(self._stream.first, self._stream.notes, self.options)[0]
        self._survey: Survey | None = None
        self._counted: dict[tuple[str, ...], pa.Table] = {}

    @property
    def options(self) -> ReadOptions:
        return self._stream.options

    def survey(self, likely_keys: Sequence[str] = ()) -> Survey:
        """The pass that gathers the values also counts the likely keys, to spare another."""
        if self._survey is None and likely_keys:
            with suppress(TooManyCombinations):
                self._counted[tuple(likely_keys)] = self.count(Keys(likely_keys, {}))
        if self._survey is None:
            deque(self._parts(), maxlen=0)
        assert self._survey is not None
        return self._survey

    def _parts(self) -> Iterator[dict[str, Column]]:
        first = self._stream.first
        counts = [] if self._survey else [ValueCounts(most_values(len(first))) for _ in first]
        for part in self._stream.parts():
            for values, column in zip(counts, part, strict=False):
                values.add(column)
            if self.progress:
                self.progress(self._stream.done)
            yield {column.name: column for column in part}
        if counts:
            self._survey = survey_of(first, counts, self._stream.notes, self.options)

    def count(self, keys: Keys) -> pa.Table:
        if not keys.merges and tuple(keys.names) in self._counted:
            return self._counted[tuple(keys.names)]
        with open_database() as db:
            rows = _keyed(db, keys, ([part[name] for name in keys.names] for part in self._parts()))
            selected = ", ".join([*(f"k{n}" for n in range(len(keys.names))), "count(*)"])
            limit = MAX_COMBINATIONS + 1
            return checked_counts(
                db.run(f"SELECT {selected} FROM {rows} GROUP BY ALL LIMIT {limit}")
            )

    def _lines(
        self, db: Database, rewrite: Rewrite, spell: Callable[[Column], Column], between: str
    ) -> str:
        """A query for the release, with each row as one text."""
        keys, survey = rewrite.keys.names, self.survey()
        others = [name for name in rewrite.columns if name not in keys]
        mapping = rewrite.mapping
        for n, name in enumerate(mapping.column_names[len(keys) :], len(keys)):
            labels = Column.from_arrow(name, mapping.column(n))
            mapping = mapping.set_column(n, name, spell(labels).to_arrow())
        db.register("mapping", mapping)
        parts = (
            [*(part[n] for n in keys), *(spell(survey.respell(part[n])) for n in others)]
            for part in self._parts()
        )
        rows = _keyed(db, rewrite.keys, parts, len(others))
        cells = ", ".join(
            f"v{keys.index(name)}" if name in keys else f"c{len(keys) + others.index(name)}"
            for name in rewrite.columns
        )
        joined = " AND ".join(f"r.k{n} = mapping.k{n}" for n in range(len(keys)))
        return (
            f"SELECT concat_ws(chr({ord(between)}), {cells}) AS line "
            f"FROM {rows} AS r JOIN mapping ON {joined}"
        )

    def unique_rows(self, rewrite: Rewrite) -> int:
        with open_database() as db, open_spill(db.folder) as hashes:
            deque(_hashed(db, self._lines(db, rewrite, _as_it_is, BETWEEN_CELLS), hashes), maxlen=0)
            return count_unique(hashes)

    def write(self, rewrite: Rewrite, out: Path) -> tuple[str, int]:
        """The file gets its name only after a recount of its own bytes.

        Returns their SHA-256, and the rows that are unique on all columns.
        """
        if format_of(out.name) == "xlsx":
            raise BadInput(tr("A table this large does not fit a sheet. Choose .csv or .parquet."))
        if format_of(out.name) in ("sav", "dta"):
            raise BadInput(
                tr("A streamed table cannot be written for SPSS or Stata. Choose .csv or .parquet.")
            )
        as_csv = format_of(out.name) == "csv"
        alone = len(rewrite.columns) == 1
        spell = (lambda column: csv_fields(column, alone=alone)) if as_csv else _as_it_is
        with open_database(out.parent) as db, open_spill(db.folder) as hashes:
            partial = db.folder / "release"
            query = self._lines(db, rewrite, spell, "," if as_csv else BETWEEN_CELLS)
            lines = shuffled(_hashed(db, query, hashes), db.folder)
            (write_csv if as_csv else write_parquet)(lines, rewrite.columns, partial)
            _check(db, rewrite, partial, as_csv=as_csv)
            with partial.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
            partial.replace(out)
            return digest, count_unique(hashes)


def _as_it_is(column: Column) -> Column:
    return column


def _keyed(db: Database, keys: Keys, parts: Iterable[Sequence[Column]], others: int = 0) -> str:
    """The rows: their cells as c0, c1 and so on, and their keys as k0, k1 and so on."""
    db.register_rows("cells", len(keys.names) + others, parts)
    source, selected = "cells", ["cells.*"]
    for n, name in enumerate(keys.names):
        if name in keys.merges:
            db.register(f"m{n}", keys.merges[name])
            source += f" JOIN m{n} ON c{n} = m{n}.raw"
        selected.append(f"{f'm{n}.alike' if name in keys.merges else f'c{n}'} AS k{n}")
    return f"(SELECT {', '.join(selected)} FROM {source})"


def _hashed(db: Database, query: str, hashes: Spill) -> Iterator[pa.Array]:
    """A query's lines. Their hashes are set aside, to count those that are unique."""
    for batch in db.stream(f"SELECT line, (hash(line) >> 1)::BIGINT FROM ({query})"):
        hashes.deal(batch.column(1), batch.column(1).to_numpy())
        yield batch.column(0)


def _check(db: Database, rewrite: Rewrite, path: Path, *, as_csv: bool) -> None:
    """Refuse a file whose classes are not those that were meant."""
    places = [rewrite.columns.index(name) for name in rewrite.replaced]
    db.register_rows("written", len(places), read_back(path, places, as_csv=as_csv))
    found = recount(db.run("SELECT *, count(*) FROM written GROUP BY ALL"))
    spell = inert if as_csv else str
    expected = Counter[tuple[str, ...]]()
    for key, rows in rewrite.expected.items():
        expected[tuple(map(spell, key))] += rows
    if found != expected:
        raise Refused(tr("The written file did not pass its second audit. Did the table change?"))
