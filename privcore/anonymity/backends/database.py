"""A DuckDB that takes its rows from Python, and spills to a private, temporary folder."""

import signal
import tempfile
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from privcore.anonymity.backends.engine import TooManyCombinations
from privcore.errors import BadInput
from privcore.language import tr
from privcore.tables.table import Column

_SETTINGS: dict[str, Any] = {
    "memory_limit": "600MB",
    "threads": 1,  # Python reads the rows in the calling thread, where it can report progress.
    "autoinstall_known_extensions": False,
}
_BATCH_BYTES = 1 << 22


class _Rows:
    """Shows DuckDB a bare stream. Given a reader, it would read ahead without bound."""

    def __init__(self, reader: pa.RecordBatchReader) -> None:
        self._reader = reader

    def __arrow_c_schema__(self) -> object:
        return self._reader.schema.__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._reader.__arrow_c_stream__(requested_schema)


class Database:
    def __init__(self, connection: duckdb.DuckDBPyConnection, folder: Path) -> None:
        self.folder = folder
        self._connection = connection
        self.failure: BaseException | None = None  # Of the Python code that supplies rows.

    def register(self, name: str, table: pa.Table) -> None:
        self._connection.register(name, table)

    def register_rows(self, name: str, width: int, parts: Iterable[Sequence[Column]]) -> None:
        """A table that can be read once, with the columns c0, c1 and so on."""
        text = pa.dictionary(pa.int32(), pa.large_string())
        schema = pa.schema([(f"c{n}", text) for n in range(width)])

        def batches() -> Iterator[pa.RecordBatch]:
            try:
                for part in parts:
                    cells = [
                        pa.DictionaryArray.from_arrays(
                            pa.array(c.codes, pa.int32()), c.arrow_values
                        )
                        for c in part
                    ]
                    yield pa.record_batch(cells, schema=schema)
            except BaseException as error:
                self.failure = error  # DuckDB would pass on only its text.
                raise

        self._connection.register(name, _Rows(pa.RecordBatchReader.from_batches(schema, batches())))

    def run(self, sql: str) -> pa.Table:
        return self._connection.sql(sql).to_arrow_table()

    def stream(self, sql: str) -> Iterator[pa.RecordBatch]:
        """A query's result, a few megabytes at a time."""
        waiting, size = [], 0
        for batch in self._connection.sql(sql).to_arrow_reader(2048):
            waiting.append(batch)
            if (size := size + batch.nbytes) > _BATCH_BYTES:
                yield pa.concat_batches(waiting)
                waiting, size = [], 0
        if waiting:
            yield pa.concat_batches(waiting)


@contextmanager
def open_database(beside: Path | None = None) -> Iterator[Database]:
    database = None
    try:
        with (
            _exit_on_termination(),
            tempfile.TemporaryDirectory(prefix=".privcore-", dir=beside) as folder,
            duckdb.connect(config=_SETTINGS | {"temp_directory": str(Path(folder, "spill"))}) as db,
        ):
            # A stream's length is unknown, so the planner might hold it in memory for a join.
            db.execute("SET disabled_optimizers = 'join_order,build_side_probe_side'")
            db.execute("SET enable_progress_bar = false")
            yield (database := Database(db, Path(folder)))
    except (duckdb.Error, pa.ArrowException, OSError) as error:
        if database and database.failure and not isinstance(database.failure, GeneratorExit):
            raise database.failure from None
        if isinstance(error, duckdb.OutOfMemoryException):
            raise TooManyCombinations(
                tr(
                    "The values of the checked columns do not fit in memory. Start from a "
                    "coarser level, as with --generalize birthday=date:year, or check fewer "
                    "columns at once."
                )
            ) from None
        if isinstance(error, duckdb.InterruptException):
            raise KeyboardInterrupt from None
        raise BadInput(
            tr("A file could not be read or written. Check the paths and the free space.")
        ) from None


@contextmanager
def _exit_on_termination() -> Iterator[None]:
    """By default these signals end Python with no clean-up, which would leave rows on disk."""

    def leave(number: int, _: object) -> None:
        raise SystemExit(128 + number)

    names = ("SIGTERM", "SIGHUP") if threading.current_thread() is threading.main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    numbers = [number for number in numbers if signal.getsignal(number) is signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, leave)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
