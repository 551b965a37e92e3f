"""Split CSV and TSV text into a grid of cells, titles and all."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from privcore.errors import BadInput
from privcore.files.encoding import count_lines
from privcore.language import constant, tr
from privcore.tables.limits import check_shape
from privcore.tables.read.grid import Grid, ragged_row
from privcore.tables.read.quotes import cut_rows, without_leading_spaces
from privcore.tables.table import BLANK, Column, Ints

SEPARATORS = {
    ",": constant("comma"),
    ";": constant("semicolon"),
    "\t": constant("tab"),
    "|": constant("bar"),
    "，": constant("full-width comma"),
    " ": constant("space"),
}
_HEAD_ROWS = 200
_BLOCK_BYTES = 1 << 20
_GRID_BLOCKS = 4  # Parsing small blocks saves memory, and tidying large grids saves time.
_LONGEST_RECORD = 1 << 25
_SEP_LINE = re.compile(rb'"?sep=(.)"?[,;\t]*[\r\n]', re.IGNORECASE)
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19]")
_FIRST_NUMBER = 2  # Arrow counts from 1, and counts the line that it skips.
_STAND_IN = "\x1f"  # For a separator such as "，": Arrow splits only at an ASCII character.


def detect_separator(utf8: bytes) -> str:
    """The separator that gives most rows the same number of cells."""
    if declared := _SEP_LINE.match(utf8):
        return declared[1].decode()
    head = utf8[: 1 << 20].decode(errors="ignore").encode()
    fits = {separator: _fit(head, separator) for separator in SEPARATORS if separator != " "}
    best, second = sorted(fits, key=fits.__getitem__, reverse=True)[:2]
    if fits[best] == (0, 0):
        share, width = _fit(head, " ")
        return " " if share == 1 and width > 2 else ","
    if fits[best] == fits[second] and fits[best][0] == 1:
        raise BadInput(
            tr(
                "Both the {first} and the {second} split every row evenly. Choose the separator.",
                first=SEPARATORS[best],
                second=SEPARATORS[second],
            )
        )
    return best


def _fit(head: bytes, separator: str) -> tuple[float, int]:
    """The share of rows with the usual number of cells, and that number."""
    if separator.encode() not in head:
        return 0, 0
    text, mark = _marked(head, separator)
    widths = _first_widths(without_leading_spaces(text, mark), mark)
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
    blocks = (utf8[at : at + _BLOCK_BYTES] for at in range(0, len(utf8) + 1, _BLOCK_BYTES))
    parts = _parse(blocks, separator)
    head = next(parts)
    check_shape(rows=count_lines(utf8), columns=head.cells.num_columns)
    return _grid([head, *parts], above=0, last=True)


def read_rows(utf8: bytes, separator: str) -> Iterator[tuple[str, ...]]:
    """A small text's rows, untidied, and filled out to one width."""
    for cells, _ in _parse([utf8], separator):
        yield from zip(*cells.to_pydict().values(), strict=True)


def read_grids(blocks: Iterable[bytes], separator: str, least_rows: int) -> Iterator[Grid]:
    """Text that comes in blocks, as grids. Each has `least_rows`, unless it is the only one."""
    waiting: list[_Rows] = []
    above = 0
    for number, part in enumerate(_parse(blocks, separator), 1):
        waiting.append(part)
        ready = sum(len(rows.widths) for rows in waiting) - least_rows
        if ready >= least_rows and number % _GRID_BLOCKS == 0:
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
    """Each block's whole rows. What is left of it goes before the next."""
    if len(separator) != 1 or separator in '"\r\n':
        raise BadInput(tr("The separator must be one character, and not a quote or a line break."))
    width, rows, lines, rest = 0, 0, 0, b""
    for block, following in pairwise(chain(blocks, [None])):
        text, last = rest + (block or b""), following is None
        if not lines and not rest and len(_CONTROL.findall(text[:4096])) > len(text[:4096]) / 50:
            raise BadInput(tr("The file is not a table. Save it as CSV, xlsx or Parquet."))
        text, mark = _marked(text + b"\n" * (last and not text.endswith(b"\n")), separator)
        whole, rest = cut_rows(text, mark)
        ended = lines + count_lines(whole) + _lone_returns(whole)
        if len(rest) > (0 if last else _LONGEST_RECORD):
            raise BadInput(
                tr(
                    "A quotation mark on line {line:,} is never closed. Close or remove it.",
                    line=ended + 1,
                )
            )
        if not width:
            if len(widths := _first_widths(whole, mark)) < _HEAD_ROWS and not last:
                rest = whole + rest
                continue
            check_shape(rows=0, columns=(width := max(widths, default=1)))
        cells, counts = _split(whole, mark, width, rows)
        if mark != separator:
            restored = [pc.replace_substring(column, mark, separator) for column in cells.columns]
            cells = pa.table(restored, cells.column_names)
        yield _Rows(cells, counts)
        rows, lines = rows + len(counts), ended


def _lone_returns(utf8: bytes) -> int:
    """The line breaks of an old Mac."""
    codes = np.frombuffer(utf8 + b" " if b"\r" in utf8 else b"", np.uint8)
    return int(np.count_nonzero((codes[:-1] == ord("\r")) & (codes[1:] != ord("\n"))))


def _marked(utf8: bytes, separator: str) -> tuple[bytes, str]:
    """The text with a separator that Arrow takes, and that separator."""
    if "\0" < separator <= "\x7f":
        return utf8, separator
    return utf8.replace(separator.encode(), _STAND_IN.encode()), _STAND_IN


def _first_widths(utf8: bytes, mark: str) -> list[int]:
    """How many cells each of the first rows has, empty lines aside."""
    split: dict[int, int] = {}

    def note(row: pyarrow.csv.InvalidRow) -> str:
        split[row.number - _FIRST_NUMBER] = row.actual_columns
        return "skip" if row.number <= _HEAD_ROWS else "error"

    rows = _HEAD_ROWS
    with suppress(pa.ArrowInvalid):
        rows = min(rows, len(_read(utf8, mark, 1, note, empty_lines=False)) + len(split))
    return [split.get(index, 1) for index in range(rows)]


def _split(utf8: bytes, mark: str, width: int, above: int) -> _Rows:
    """Arrow sets aside rows of another width. They are evened out and put back in place."""
    uneven: list[pyarrow.csv.InvalidRow] = []

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        uneven.append(row)
        return "skip"

    cells = _read(utf8, mark, width, set_aside)
    widths = np.full(len(cells) + len(uneven), width)
    if not uneven:
        return _Rows(cells, widths)
    widths[[row.number - _FIRST_NUMBER for row in uneven]] = [row.actual_columns for row in uneven]
    evened = "".join(_evened(row, mark, above) for row in uneven)
    cells = pa.concat_tables([cells, _read(evened.encode(), mark, width)])
    return _Rows(cells.take(np.argsort(widths != width, kind="stable").argsort()), widths)


def _evened(row: pyarrow.csv.InvalidRow, mark: str, above: int) -> str:
    lacking = row.expected_columns - row.actual_columns
    kept, *beyond = row.text.rsplit(mark, max(-lacking, 0))
    if any(cell.strip() not in ("", '""') for cell in beyond):
        cells, expected = row.actual_columns, row.expected_columns
        raise ragged_row(above + row.number - _FIRST_NUMBER + 1, cells=cells, expected=expected)
    return f"{kept}{mark * lacking}\n"


def _read(
    utf8: bytes,
    mark: str,
    width: int,
    uneven: Callable[[pyarrow.csv.InvalidRow], str] | None = None,
    *,
    empty_lines: bool = True,
) -> pa.Table:
    """On one thread, since only then does Arrow number the uneven rows."""
    # After a line that is skipped, Arrow neither refuses an empty text nor drops a byte-order mark.
    return pyarrow.csv.read_csv(
        pa.BufferReader(b"\n" + utf8),
        pyarrow.csv.ReadOptions(
            column_names=[str(n) for n in range(width)],
            skip_rows=1,
            use_threads=False,
            block_size=len(utf8) + 1,
        ),
        pyarrow.csv.ParseOptions(
            delimiter=mark,
            newlines_in_values=b'"' in utf8,
            ignore_empty_lines=not empty_lines,
            invalid_row_handler=uneven,
        ),
        pyarrow.csv.ConvertOptions(default_column_type=pa.string(), check_utf8=False),
    )
