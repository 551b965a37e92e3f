"""Split CSV and TSV text into a grid of cells, titles and all."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise, zip_longest
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from privcore.errors import BadInput
from privcore.files.encoding import count_lines
from privcore.files.limits import MAX_FILE_BYTES
from privcore.tables.limits import check_shape
from privcore.tables.read.grid import Grid, ragged_row
from privcore.tables.table import BLANK, Column, Ints

SEPARATORS = {
    ",": "comma",
    ";": "semicolon",
    "\t": "tab",
    "|": "bar",
    "，": "full-width comma",
    " ": "space",
}
_HEAD_ROWS = 200
_CHUNK_ROWS = 20_000
_WORTH_THREADS = 1 << 24
_LONGEST_RECORD = 1 << 25
_SEP_LINE = re.compile(rb'"?sep=(.)"?[,;\t]*[\r\n]', re.IGNORECASE)
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19]")

csv.field_size_limit(MAX_FILE_BYTES)


def detect_separator(utf8: bytes) -> str:
    """The separator that gives most rows the same number of cells."""
    if declared := _SEP_LINE.match(utf8):
        return declared[1].decode()
    head = utf8[: 1 << 20].decode(errors="ignore")
    fits = {separator: _fit(head, separator) for separator in SEPARATORS}
    spaces = fits.pop(" ")
    best, second = sorted(fits, key=fits.__getitem__, reverse=True)[:2]
    if fits[best] == (0, 0):
        return " " if spaces[0] == 1 and spaces[1] > 2 else ","
    if fits[best] == fits[second] and fits[best][0] == 1:
        raise BadInput(
            f"Both the {SEPARATORS[best]} and the {SEPARATORS[second]} split every row evenly. "
            "Choose the separator."
        )
    return best


def _fit(head: str, separator: str) -> tuple[float, int]:
    """The share of rows with the usual number of cells, and that number."""
    reader = csv.reader(io.StringIO(head, newline=""), delimiter=separator, skipinitialspace=True)
    widths = [len(row) for row in islice(reader, _HEAD_ROWS) if row]
    split = Counter(width for width in widths if width > 1)
    if not split:
        return 0, 0
    width, rows = max(split.items(), key=lambda item: item[::-1])
    # Commas in a few cells of a one-column file do not make a table.
    if widths[0] == 1 and rows < len(widths) / 2 and widths[-rows:] != [width] * rows:
        return 0, 0
    return rows / len(widths), width


def read_grid(utf8: bytes, separator: str) -> Grid:
    """The whole text as one grid."""
    parts = _parse([utf8], separator)
    head = next(parts)
    check_shape(rows=utf8.count(b"\n"), columns=head.cells.num_columns)
    return _grid([head, *parts], above=0, last=True)


def read_grids(blocks: Iterable[bytes], separator: str, least_rows: int) -> Iterator[Grid]:
    """Text that comes in blocks, as grids. Each has `least_rows`, unless it is the only one."""
    waiting: list[_Rows] = []
    above = 0
    for part in _parse(blocks, separator):
        waiting.append(part)
        if (ready := sum(len(rows.widths) for rows in waiting) - least_rows) >= least_rows:
            cells, widths = _joined(waiting)
            yield _grid([_Rows(cells[:ready], widths[:ready])], above=above, last=False)
            waiting, above = [_Rows(cells[ready:], widths[ready:])], above + ready
    yield _grid(waiting, above=above, last=True)


class _Rows(NamedTuple):
    cells: pa.Table
    widths: Ints


def _joined(parts: list[_Rows]) -> _Rows:
    cells, widths = zip(*parts, strict=True)
    return _Rows(pa.concat_tables(cells), np.concatenate(widths))


def _grid(parts: list[_Rows], *, above: int, last: bool) -> Grid:
    cells, widths = _joined(parts)
    columns = [Column.from_arrow(BLANK, column) for column in cells.columns]
    return Grid.of(columns, widths, above=above, last=last)


def _parse(blocks: Iterable[bytes], separator: str) -> Iterator[_Rows]:
    """Arrow's fast parser takes what is regular, and Python's lenient one the rest."""
    if len(separator) != 1 or separator in '"\r\n':
        raise BadInput("The separator must be one character, and not a quote or a line break.")
    width, rows, lines, rest = None, 0, 0, b""
    for block, following in pairwise(chain(blocks, [None])):
        text, last = rest + (block or b""), following is None
        whole = text if last else text[: _last_line_end(text)]
        offset = 0
        if width is None:
            if len(_CONTROL.findall(text[:4096])) > len(text[:4096]) / 50:
                raise BadInput("The file is not a table. Save it as CSV, xlsx or Parquet.")
            records = Records(whole, separator, last=last)
            head = list(islice(records, _HEAD_ROWS))
            if len(head) == _HEAD_ROWS or last:
                width, offset, rows = max(map(len, head), default=0), records.offset, len(head)
                check_shape(rows=0, columns=width)
                yield _to_arrow(head, width, 0)
        if width is not None and (regular := _read_regular(whole, offset, separator, width)):
            yield _Rows(regular, np.full(len(regular), width))
            offset, rows = len(whole), rows + len(regular)
        elif width is not None:
            above = lines + whole.count(b"\n", 0, offset)
            records = Records(whole[offset:], separator, last=last, above=above)
            while chunk := list(islice(records, _CHUNK_ROWS)):
                yield _to_arrow(chunk, width, rows)
                rows += len(chunk)
            offset += records.offset
        lines, rest = lines + count_lines(text) - count_lines(text[offset:]), text[offset:]
        if len(rest) > _LONGEST_RECORD:
            raise _unclosed_quote(lines + 1)


def _last_line_end(text: bytes) -> int:
    """Where a block's last whole line ends, if possible outside quotes."""
    end = cut = text.rfind(b"\n") + 1 or text.rfind(b"\r", 0, -1) + 1
    inside = b'"' in text and text.count(b'"', 0, end) % 2
    for _ in range(100):
        if not inside:
            return cut or end
        earlier = text.rfind(b"\n", 0, max(cut - 1, 0)) + 1
        inside, cut = inside != text.count(b'"', earlier, cut) % 2, earlier
    return end


def _unclosed_quote(line: int) -> BadInput:
    return BadInput(f"A quotation mark on line {line:,} is never closed. Close or remove it.")


class Records(Iterator[list[str]]):
    """Rows by Python's lenient parser, refusing a stray quote that would swallow other rows.

    Unless the text is the `last` of its file, a row whose quotes are open at its end is left.
    """

    def __init__(self, utf8: bytes, separator: str, *, last: bool = True, above: int = 0) -> None:
        self.offset = 0  # Where the rows given so far end.
        self._separator, self._last, self._above = separator, last, above
        self._lines: list[str] = []
        self._ran_out = False
        self._reader = csv.reader(self._track(utf8), delimiter=separator, skipinitialspace=True)

    def _track(self, utf8: bytes) -> Iterator[str]:
        for line in io.TextIOWrapper(io.BytesIO(utf8), encoding="utf-8", newline=""):
            self._lines.append(line)
            yield line
        self._ran_out = True

    def __next__(self) -> list[str]:
        self._lines.clear()
        row = next(self._reader)
        if self._ran_out and not self._last:
            raise StopIteration
        if len(self._lines) > 1 or self._ran_out:
            self._check_quotes()
        self.offset += len("".join(self._lines).encode())
        return row

    def _check_quotes(self) -> None:
        try:
            list(
                csv.reader(
                    self._lines, delimiter=self._separator, skipinitialspace=True, strict=True
                )
            )
        except csv.Error:
            line = self._above + self._reader.line_num - len(self._lines) + 1
            raise _unclosed_quote(line) from None


def _to_arrow(rows: list[list[str]], width: int, above: int) -> _Rows:
    for number, row in enumerate(rows, above + 1):
        if len(row) > width and "".join(row[width:]).strip():
            raise ragged_row(number, cells=len(row), expected=width)
    columns = list(islice(zip_longest(*rows, fillvalue=BLANK), width))
    columns += [(BLANK,) * len(rows)] * (width - len(columns))
    cells = pa.table({str(n): pa.array(cells, pa.string()) for n, cells in enumerate(columns)})
    return _Rows(cells, np.array([len(row) for row in rows], dtype=int))


def _read_regular(utf8: bytes, offset: int, separator: str, width: int) -> pa.Table | None:
    """The rows from `offset` by Arrow's fast parser, or None if any needs a closer look."""
    quoted = utf8.find(b'"', offset) >= 0
    if not separator.isascii() or separator == " " or not width:
        return None
    text = pa.py_buffer(utf8).slice(offset)
    if quoted and not _is_well_quoted(text, separator):
        return None
    try:
        return pyarrow.csv.read_csv(
            pa.BufferReader(text),
            pyarrow.csv.ReadOptions(
                column_names=[str(n) for n in range(width)], use_threads=text.size > _WORTH_THREADS
            ),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=quoted, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(default_column_type=pa.string(), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None


def _is_well_quoted(text: pa.Buffer, separator: str) -> bool:
    """Whether each cell is wholly in quotes or does not start with one, so that parsers agree."""
    ends = rf"\x{ord(separator):02x}\r\n"
    cell = rf'(?:"(?:[^"]|"")*"| *(?:[^ "{ends}][^{ends}]*)?)'
    offsets = pa.py_buffer(np.array([0, text.size], dtype=np.int64))
    whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, offsets, text])
    return bool(pc.match_substring_regex(whole, rf"\A{cell}(?:[{ends}]{cell})*\z")[0].as_py())
