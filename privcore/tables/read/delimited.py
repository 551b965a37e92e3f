"""Split CSV and TSV text into a grid of cells, titles and all."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.csv

from privcore.errors import BadInput
from privcore.tables.limits import MAX_FILE_BYTES, check_shape
from privcore.tables.read.layout import Grid, ragged_row
from privcore.tables.table import BLANK, Column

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
    if len(separator) != 1 or separator in '"\r\n':
        raise BadInput("The separator must be one character, and not a quote or a line break.")
    if len(_CONTROL.findall(utf8[:4096])) > len(utf8[:4096]) / 50:
        raise BadInput("The file is not a table. Save it as CSV, xlsx or Parquet.")
    records = Records(utf8, separator)
    head = list(islice(records, _HEAD_ROWS))
    width = max(map(len, head), default=0)
    check_shape(rows=utf8.count(b"\n"), columns=width)
    parts, widths = [_to_arrow(head, width)], [np.array([len(row) for row in head], dtype=int)]
    if (rest := _read_regular(utf8, records.offset, separator, width)) is not None:
        parts.append(rest)
        widths.append(np.full(len(rest), width))
    else:
        while chunk := list(islice(records, _CHUNK_ROWS)):
            for number, row in enumerate(chunk, sum(map(len, parts)) + 1):
                if "".join(row[width:]).strip():
                    raise ragged_row(number, cells=len(row), expected=width)
            parts.append(_to_arrow(chunk, width))
            widths.append(np.array([len(row) for row in chunk]))
    cells = pa.concat_tables(parts).columns
    return Grid(tuple(Column.from_arrow(BLANK, c) for c in cells), np.concatenate(widths))


class Records(Iterator[list[str]]):
    """Rows by Python's lenient parser, refusing a stray quote that would swallow other rows."""

    def __init__(self, utf8: bytes, separator: str) -> None:
        self.offset = 0
        self._size = len(utf8)
        self._separator = separator
        self._lines: list[str] = []
        self._reader = csv.reader(self._track(utf8), delimiter=separator, skipinitialspace=True)

    def _track(self, utf8: bytes) -> Iterator[str]:
        for line in io.TextIOWrapper(io.BytesIO(utf8), encoding="utf-8", newline=""):
            self.offset += len(line.encode())
            self._lines.append(line)
            yield line

    def __next__(self) -> list[str]:
        self._lines.clear()
        row = next(self._reader)
        if len(self._lines) > 1 or (self.offset == self._size and self._lines[0].count('"') % 2):
            self._check_quotes()
        return row

    def _check_quotes(self) -> None:
        try:
            list(
                csv.reader(
                    self._lines, delimiter=self._separator, skipinitialspace=True, strict=True
                )
            )
        except csv.Error:
            line = self._reader.line_num - len(self._lines) + 1
            raise BadInput(
                f"A quotation mark on line {line:,} is never closed. Close or remove it."
            ) from None


def _to_arrow(rows: list[list[str]], width: int) -> pa.Table:
    columns = list(islice(zip_longest(*rows, fillvalue=BLANK), width))
    columns += [(BLANK,) * len(rows)] * (width - len(columns))
    return pa.table({str(n): pa.array(cells, pa.string()) for n, cells in enumerate(columns)})


def _read_regular(utf8: bytes, offset: int, separator: str, width: int) -> pa.Table | None:
    """The rows from `offset` by Arrow's fast parser, or None if any needs a closer look."""
    spaced_quote = f'{separator} "'.encode()
    if not separator.isascii() or separator == " " or not width or spaced_quote in utf8:
        return None
    try:
        rest = pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(utf8).slice(offset)),
            pyarrow.csv.ReadOptions(column_names=[str(n) for n in range(width)]),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(default_column_type=pa.string()),
        )
    except pa.ArrowInvalid:
        return None
    # With fewer rows than lines, a quote spans lines, and it may be a stray one.
    lines = utf8.count(b"\n", offset, len(utf8.rstrip())) + 1
    return rest if len(rest) == lines and utf8.count(b'"', offset) % 2 == 0 else None
