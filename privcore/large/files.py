"""Stream a large CSV or Parquet file through embedded DuckDB."""

import codecs
import hashlib
import io
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

from privcore.errors import BadInput, Refused
from privcore.large.engine import (
    MAX_COMBINATIONS,
    SAMPLE_ROWS,
    SPACES,
    Keys,
    Rewrite,
    checked_counts,
    recount,
    too_many_combinations,
)
from privcore.tables.cells import tidy
from privcore.tables.limits import MAX_FILE_BYTES
from privcore.tables.numbers import PLAIN_NUMBER
from privcore.tables.read.delimited import Records, read_grid
from privcore.tables.read.encoding import ENCODINGS, to_utf8
from privcore.tables.read.reading import ReadOptions, file_format, read_bytes, typed_table
from privcore.tables.read.typed import arrow_column
from privcore.tables.writing import format_of, inert

_MOST_LOADED_ROWS = 2_000_000
_HEAD_BYTES = 1 << 21
_MEMORY = "600MB"


def is_large(path: str | os.PathLike[str]) -> bool:
    with suppress(OSError, pa.ArrowException):
        if not Path(path).is_file():
            return False
        with Path(path).open("rb") as file:
            kind = file_format(file.read(8))
        packed = kind == "parquet" and pq.read_metadata(path).num_rows > _MOST_LOADED_ROWS
        return packed or (kind != "workbook" and Path(path).stat().st_size > MAX_FILE_BYTES)
    return False


def _text(value: object) -> str:
    return "'" + str(value).replace("'", "''") + "'"


def _name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _path(path: Path) -> str:
    """DuckDB would read * ? and [ in a name as a pattern, and so other files."""
    return _text(re.sub(r"[*?\[]", r"[\g<0>]", str(path)))


class LargeFile:
    """In SQL its columns are c0, c1 and so on."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        options: ReadOptions,
        progress: Callable[[float], None] | None = None,
    ) -> None:
        self.path, self.progress, self.options = Path(path).resolve(), progress, options
        try:
            with self.path.open("rb") as file:
                head = file.read(_HEAD_BYTES)
            self._kind = file_format(head)
            if self._kind == "workbook":
                raise BadInput("A workbook cannot be streamed. Save it as CSV.")
            self._open_parquet() if self._kind == "parquet" else self._open_text(head)
        except (OSError, pa.ArrowException) as error:
            cause = getattr(error, "strerror", None) or "it is damaged"
            raise BadInput(f'Cannot read "{path}": {cause}. Check the file.') from None

    def _open_parquet(self) -> None:
        with pq.ParquetFile(self.path) as file:
            first = pa.Table.from_batches(
                islice(file.iter_batches(SAMPLE_ROWS), 1), file.schema_arrow
            )
        self.sample = typed_table(
            list(map(arrow_column, first.column_names, first.columns)), self.options
        )
        self._width = first.num_columns
        self._columns = {name: f"c{n}" for n, name in enumerate(self.sample.names)}

    def _open_text(self, head: bytes) -> None:
        if len(head) == _HEAD_BYTES:  # End at a whole line, and at a whole UTF-16 character.
            cut = head.rfind(b"\n") + 1
            head = head[: cut + (cut % 2 and head[cut : cut + 1] == b"\0")]
        utf8, encoding = to_utf8(head, self.options.encoding)
        if utf8.count(b'"') % 2 and len(head) > _HEAD_BYTES // 2:  # That line ended inside a cell.
            utf8 = utf8[: utf8.rfind(b"\n", 0, utf8.rfind(b'"')) + 1]
        reading = read_bytes(utf8, replace(self.options, encoding="UTF-8"))
        self.options, self.sample = replace(reading.used, encoding=encoding), reading.table
        separator, header = str(self.options.separator), self.options.header_row or 0
        records = Records(utf8, separator)
        above = list(islice(records, header))
        self._skip = len(io.StringIO(utf8[: records.offset].decode(), newline="").readlines())
        grid = [tidy(column) for column in read_grid(utf8, separator).columns]
        self._width = len(above[-1]) if above else len(grid)
        used = [
            n
            for n, column in enumerate(grid[: self._width])
            if column.filled[max(header - 1, 0) :].any()
        ]
        if len(used) != len(self.sample.names):
            raise BadInput("The header of a large file must be one row. Remove the rows above it.")
        self._columns = {name: f"c{n}" for name, n in zip(self.sample.names, used, strict=True)}

    def _source(self, db: duckdb.DuckDBPyConnection) -> str:
        names = [f"c{n}" for n in range(self._width)]
        if self._kind == "parquet":
            return _parquet(self.path, names)
        if self.options.encoding == "UTF-8":
            types = ", ".join(f"{name}: 'VARCHAR'" for name in names)
            return (
                f"read_csv({_path(self.path)}, auto_detect = false, header = false, skip = "
                f"{self._skip}, hive_partitioning = false, "
                f"delim = {_text(self.options.separator)}, quote = '\"', escape = '\"', columns "
                f"= {{{types}}}) AS t"
            )
        encoding = ENCODINGS.get(str(self.options.encoding), self.options.encoding)
        batches = pyarrow.csv.open_csv(  # DuckDB reads other encodings only with a download.
            self.path,
            pyarrow.csv.ReadOptions(column_names=names, skip_rows=self._skip, encoding=encoding),
            pyarrow.csv.ParseOptions(delimiter=self.options.separator, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(default_column_type=pa.string()),
        )
        db.register("batches", batches)
        return "batches AS t"

    def _keyed(self, db: duckdb.DuckDBPyConnection, keys: Keys) -> str:
        """The rows, with their keys as further columns."""
        source, selected = self._source(db), []
        for n, name in enumerate(keys.names):
            column = self._columns[name]
            if name in keys.merges:
                db.register(f"m{n}", keys.merges[name])
                source += f" JOIN m{n} ON {column} IS NOT DISTINCT FROM m{n}.raw"
            selected.append(f"{f'm{n}.alike' if name in keys.merges else column} AS k{n}")
        # A row of bare separators is no record. The first test is the cheap one.
        cells = ", ".join(self._columns.values())
        filled = (
            f"CASE WHEN ascii({next(iter(self._columns.values()))}) BETWEEN 33 AND 126 THEN true "
            f"ELSE trim(concat({cells}), {_text(SPACES)}) <> '' END"
        )
        return (
            f"(SELECT t.*, {', '.join(selected)} FROM "
            f"{source}{f' WHERE {filled}' * (self._kind == 'text')})"
        )

    @contextmanager
    def _database(
        self, folder: Path | None = None
    ) -> Iterator[tuple[duckdb.DuckDBPyConnection, Path]]:
        try:
            with (
                tempfile.TemporaryDirectory(prefix=".privcore-", dir=folder) as scratch,
                duckdb.connect() as db,
            ):
                db.execute(
                    f"SET memory_limit = '{_MEMORY}'; SET temp_directory = "
                    f"{_text(Path(scratch, 'spill'))}; "
                    "SET autoinstall_known_extensions = false; "
                    "SET preserve_insertion_order = false; "
                    "SET enable_progress_bar = true; SET enable_progress_bar_print = false"
                )
                yield db, Path(scratch)
        except duckdb.OutOfMemoryException:
            raise too_many_combinations() from None
        except (duckdb.IOException, OSError):
            raise BadInput(
                "A file could not be read or written. Check the paths and the free space."
            ) from None
        except (duckdb.Error, pa.ArrowException) as error:  # Its text quotes the line.
            line = re.search(r"Line: (\d+)", str(error))
            raise BadInput(
                f"{f'Line {int(line[1]):,}' if line else 'A line'} of the file is broken: it has "
                "the wrong number of cells, an unclosed quote, another kind of line ending or "
                "another encoding. Mend it, or name the encoding."
            ) from None

    def _run(self, db: duckdb.DuckDBPyConnection, sql: str) -> pa.Table:
        with ThreadPoolExecutor(1) as thread:
            running = thread.submit(
                lambda: None if (result := db.sql(sql)) is None else result.to_arrow_table()
            )
            try:
                while wait([running], 0.5).not_done:
                    if self.progress:
                        self.progress(max(db.query_progress(), 0) / 100)
            finally:
                if not running.done():
                    db.interrupt()
            return running.result()

    def count(self, keys: Keys) -> pa.Table:
        with self._database() as (db, _):
            columns = ", ".join(f"k{n}" for n in range(len(keys.names)))
            counted = self._run(
                db,
                f"SELECT {columns}, count(*) FROM {self._keyed(db, keys)} GROUP BY ALL LIMIT "
                f"{MAX_COMBINATIONS + 1}",
            )
        return checked_counts(counted)

    def write(self, rewrite: Rewrite, out: Path) -> str:
        """The file gets its name only after a recount of its own bytes. Returns their SHA-256."""
        as_csv = format_of(out.name) == "csv"
        if format_of(out.name) == "xlsx":
            raise BadInput("A table this large does not fit a sheet. Choose .csv or .parquet.")
        spell = inert if as_csv else str
        with self._database(out.parent) as (db, scratch):
            db.register("mapping", rewrite.mapping)
            keys, partial = rewrite.keys.names, scratch / "release"
            joined = " AND ".join(
                f"r.k{n} IS NOT DISTINCT FROM mapping.k{n}" for n in range(len(keys))
            )
            cells = (
                f"v{keys.index(name)}"
                if name in keys
                else f"trim({self._columns[name]}::VARCHAR, {_text(SPACES)})"
                for name in rewrite.columns
            )
            selected = ", ".join(
                f"nullif({_inert(cell) if as_csv else cell}, '') AS {_name(spell(name))}"
                for cell, name in zip(cells, rewrite.columns, strict=True)
            )
            layout = "FORMAT csv, HEADER false" if as_csv else "FORMAT parquet"
            if as_csv:
                header = ",".join(_name(inert(name)) for name in rewrite.columns)
                layout += (
                    f", PREFIX {_text(codecs.BOM_UTF8.decode() + header + chr(10))}, SUFFIX "
                    f"{_text(chr(10))}"
                )
            db.execute("SET preserve_insertion_order = true")
            self._run(
                db,
                f"COPY (SELECT {selected} FROM {self._keyed(db, rewrite.keys)} AS r JOIN mapping "
                f"ON {joined} ORDER BY uuid()) TO {_text(partial)} ({layout})",
            )
            names = [f"w{n}" for n in range(len(rewrite.columns))]
            types = ", ".join(f"{name}: 'VARCHAR'" for name in names)
            written = (
                f"read_csv({_path(partial)}, auto_detect = false, header = true, quote = '\"', "
                f"escape = '\"', columns = {{{types}}}, hive_partitioning = false)"
                if as_csv
                else _parquet(partial, names)
            )
            checked = ", ".join(names[rewrite.columns.index(name)] for name in rewrite.replaced)
            found = recount(
                self._run(db, f"SELECT {checked}, count(*) FROM {written} GROUP BY ALL")
            )
            if found != {tuple(map(spell, key)): rows for key, rows in rewrite.expected.items()}:
                raise Refused(
                    "The written file did not pass its second audit. Did the table change?"
                )
            with partial.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
            partial.replace(out)
            return digest


def _parquet(path: Path, names: list[str]) -> str:
    return f"read_parquet({_path(path)}, hive_partitioning = false) AS t({', '.join(names)})"


def _inert(cell: str) -> str:
    """`inert`, in SQL."""
    formula = (
        f"regexp_matches({cell}, '^[=+@\\t\\r＝＋－＠]|^-.') AND NOT regexp_full_match({cell}, "
        f"{_text(PLAIN_NUMBER.pattern)})"
    )
    return f"CASE WHEN {formula} THEN '''' || {cell} ELSE {cell} END"
