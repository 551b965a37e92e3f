"""A DuckDB that takes its rows from Python, and spills to a private, temporary folder."""

import signal
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import duckdb
import pyarrow as pa

from privcore.errors import BadInput, PrivcoreError
from privcore.tables.table import Column

T = TypeVar("T")

_MEMORY = "256MB"
_BATCH_BYTES = 1 << 23


class _Rows:
    """Shows DuckDB a bare stream. Given a reader, it would read ahead without bound."""

    def __init__(self, reader: pa.RecordBatchReader) -> None:
        self._reader = reader

    def __arrow_c_schema__(self) -> object:
        return self._reader.schema.__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._reader.__arrow_c_stream__(requested_schema)


class Database:
    def __init__(
        self, connection: duckdb.DuckDBPyConnection, folder: Path, report: Callable[[], None]
    ) -> None:
        self.folder = folder
        self._connection, self._report = connection, report
        self._failure: PrivcoreError | None = None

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
                            pa.array(c.codes, pa.int32()), pa.array(c.values, pa.large_string())
                        )
                        for c in part
                    ]
                    yield pa.record_batch(cells, schema=schema)
            except PrivcoreError as error:
                self._failure = error  # DuckDB would pass on only its text.
                raise

        self._connection.register(name, _Rows(pa.RecordBatchReader.from_batches(schema, batches())))

    def run(self, sql: str) -> pa.Table:
        return self._watched(lambda: self._connection.sql(sql).to_arrow_table())

    def shuffled(self, lines: str) -> Iterator[pa.Array]:
        """The one column of a query, in random order and a few megabytes at a time."""
        self._connection.execute("SET preserve_insertion_order = true")
        query = f"SELECT * FROM ({lines}) ORDER BY uuid()"
        reader = self._watched(lambda: self._connection.sql(query).to_arrow_reader(2048))
        waiting, size = [], 0
        for batch in reader:
            waiting.append(batch.column(0))
            if (size := size + batch.nbytes) > _BATCH_BYTES:
                yield pa.concat_arrays(waiting)
                waiting, size = [], 0
        if waiting:
            yield pa.concat_arrays(waiting)
        self._connection.execute("SET preserve_insertion_order = false")

    def _watched(self, work: Callable[[], T]) -> T:
        """Work in another thread, so that this one can report progress and be interrupted."""
        with ThreadPoolExecutor(1) as thread:
            running = thread.submit(work)
            try:
                while wait([running], 0.5).not_done:
                    self._report()
            finally:
                if not running.done():
                    self._connection.interrupt()
        if self._failure:
            raise self._failure
        return running.result()


@contextmanager
def open_database(beside: Path | None, report: Callable[[], None]) -> Iterator[Database]:
    try:
        with (
            _exit_on_termination(),
            tempfile.TemporaryDirectory(prefix=".privcore-", dir=beside) as folder,
            duckdb.connect(
                config={
                    "memory_limit": _MEMORY,
                    "threads": 2,  # Each needs memory of its own, and one reads the file.
                    "temp_directory": str(Path(folder, "spill")),
                    "autoinstall_known_extensions": False,
                    "preserve_insertion_order": False,
                }
            ) as connection,
        ):
            connection.execute("SET enable_progress_bar = false")
            yield Database(connection, Path(folder), report)
    except duckdb.OutOfMemoryException:
        raise BadInput(
            f"The work did not fit in {_MEMORY} of memory, because the rows are too wide. Drop "
            "columns that the release does not need."
        ) from None
    except (duckdb.IOException, OSError):
        raise BadInput(
            "A file could not be read or written. Check the paths and the free space."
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
