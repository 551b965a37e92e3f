"""Read a CSV or Parquet file a part at a time, by the same steps as a file that is loaded."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from privcore.errors import BadInput
from privcore.files.disk import system_reason
from privcore.files.encoding import SAMPLE_BYTES, detect_encoding, guess_notes, utf8_blocks
from privcore.language import tr
from privcore.tables.limits import check_shape
from privcore.tables.read.delimited import detect_separator, read_grids
from privcore.tables.read.grid import EDGE_ROWS
from privcore.tables.read.layout import Layout, no_rows
from privcore.tables.read.reading import (
    ReadOptions,
    file_format,
    refuse_other_formats,
    tidy_columns,
)
from privcore.tables.read.typed import arrow_column, open_parquet
from privcore.tables.read.web import WEB_START
from privcore.tables.table import Column

_BLOCK_BYTES = 1 << 20
_BLOCK_CELLS = 500_000


class RowStream:
    """Its parts are tidied and named, but not respelled: that takes the whole column."""

    def __init__(self, path: str | os.PathLike[str], options: ReadOptions) -> None:
        self.path, self.options = Path(path).resolve(), options
        self.done = 0.0  # The share of the file that the latest pass has read.
        self._given = path
        self._layout: Layout | None = None
        self._naming: list[str] = []
        self._guessed: tuple[str, ...] = ()
        with self._read_errors(), self.path.open("rb") as file:
            head = file.read(SAMPLE_BYTES)
        self._is_text = file_format(head) == "text"
        if file_format(head) == "workbook" or WEB_START.match(head):
            raise BadInput(tr("A workbook cannot be streamed. Save it as CSV."))
        if file_format(head) in ("sav", "dta"):
            raise BadInput(tr("An SPSS or Stata file cannot be streamed. Export it as CSV."))
        refuse_other_formats(head)
        if self._is_text and not options.encoding:
            encoding = detect_encoding(head)
            self.options, self._guessed = replace(options, encoding=encoding), guess_notes(encoding)
        self.first = next(self.parts(), ())
        if not self.first:
            raise no_rows()

    @property
    def notes(self) -> list[str]:
        """Complete once the file has been read to its end."""
        return [*self._guessed, *(self._layout.notes if self._layout else self._naming)]

    def parts(self) -> Iterator[Sequence[Column]]:
        with self._read_errors():
            yield from self._text_parts() if self._is_text else self._parquet_parts()

    @contextmanager
    def _read_errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, pa.ArrowException) as error:
            cause = system_reason(error) if isinstance(error, OSError) else None
            raise BadInput(
                tr(
                    'Cannot read "{path}": {reason}. Check the file.',
                    path=self._given,
                    reason=cause or tr("it is damaged"),
                )
            ) from None

    def _parquet_parts(self) -> Iterator[Sequence[Column]]:
        about, rows = pq.read_metadata(self.path), 0
        check_shape(rows=0, columns=about.num_columns)
        with open_parquet(self.path, about) as file:
            for batch in file.iter_batches(_BLOCK_CELLS // max(about.num_columns, 10)):
                cells = (pa.chunked_array([column]) for column in batch.columns)
                self._naming, rows = [], rows + len(batch)
                self.done = rows / about.num_rows
                yield tidy_columns(list(map(arrow_column, batch.schema.names, cells)), self._naming)

    def _text_parts(self) -> Iterator[Sequence[Column]]:
        assert self.options.encoding
        blocks = utf8_blocks(self._blocks(), self.options.encoding)
        head = next(blocks, b"")
        separator = self.options.separator or detect_separator(head)
        for grid in read_grids(chain([head], blocks), separator, EDGE_ROWS):
            if self._layout is None:
                self._layout = Layout(grid, self.options.header_row)
                row = self._layout.header.row
                self.options = replace(self.options, separator=separator, header_row=row)
            columns = self._layout.columns(grid)
            if len(columns[0].codes):
                yield columns

    def _blocks(self) -> Iterator[bytes]:
        size = max(self.path.stat().st_size, 1)
        with self.path.open("rb") as file:
            for block in iter(partial(file.read, _BLOCK_BYTES), b""):
                self.done = file.tell() / size
                yield block
