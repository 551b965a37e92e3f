"""Find the table in a grid of cells: its header, and which rows are records."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from privcore.errors import BadInput
from privcore.phrases import counted, listed
from privcore.tables.cells import tidy
from privcore.tables.dates import parse_date
from privcore.tables.lexicon import header_concept, layout_pattern
from privcore.tables.table import Column, Ints, Mask, Table

_HEAD_ROWS = 60
_FOOT_ROWS = 10
_FIGURE = re.compile(r"[-+(]?[$€£¥￥]?\d[\d\s.,:/()+-]*([eE][-+]?\d+|[Xx%])?|\S+@\S+\.\w+")
_LABELLED = re.compile(r"^#\s|^sep=|[:：]($|\s*\S)")


@dataclass(frozen=True)
class Grid:
    """Every cell of a sheet or text file. `widths` counts the cells written in each line."""

    columns: tuple[Column, ...]
    widths: Ints | None = None


def ragged_row(number: int, *, cells: int, expected: int) -> BadInput:
    cause = "a separator inside an unquoted value" if cells > expected else "a cut-off line"
    return BadInput(
        f"Row {number:,} has {counted(cells, 'cell')} where the table has {expected}. "
        f"Look there for {cause}, or choose another separator or header row."
    )


def extract_table(grid: Grid, header_row: int | None) -> tuple[Table, int]:
    """The table, and its header's row number: counted from 1, or 0 for no header."""
    sheet = _Sheet([tidy(column) for column in grid.columns])
    if not sheet.filled.any():
        raise BadInput("The file is empty. Choose a file with a header and at least one row.")
    notes: list[str] = []
    if header_row is None:
        header_row, start = sheet.find_header()
    elif 0 <= header_row <= len(sheet.filled):
        start = header_row
    else:
        raise BadInput(f"There is no row {header_row:,}: the file has {len(sheet.filled):,}.")
    if not header_row:
        notes.append("No header was read, so the columns are numbered. Check their roles.")
    if titles := np.count_nonzero(sheet.filled[: header_row - 1 if header_row else start]):
        notes.append(f"Left out {counted(int(titles), 'title row')} above the table.")
    header = sheet.names(header_row)
    records = sheet.find_records(start, header, notes)
    if grid.widths is not None:
        _check_widths(sheet, grid.widths, records, header_row)
    if not len(records):
        raise BadInput("The table has a header but no rows. Choose a file with at least one.")
    columns = [c.take(records).renamed(name) for c, name in zip(sheet.columns, header, strict=True)]
    columns = [column for column in columns if column.name or any(column.values)]
    return Table(name_columns(columns, notes), tuple(notes)), header_row


def name_columns(columns: Iterable[Column], notes: list[str]) -> tuple[Column, ...]:
    """Give every column a name of its own."""
    columns = list(columns)
    written = {column.name for column in columns}
    named: dict[str, Column] = {}
    repeats = []
    for position, column in enumerate(columns, 1):
        name = base = column.name or f"Column {position}"
        copy = 1
        while name in named or (name != column.name and name in written):
            copy += 1
            name = f"{base} ({copy})"
        if column.name and name != column.name:
            repeats.append(name)
        named[name] = column.renamed(name)
    if repeats:
        notes.append(f"Repeated column names were numbered: {listed(repeats)}.")
    return tuple(named.values())


def _is_figure(text: str) -> bool:
    return bool(_FIGURE.fullmatch(text) or parse_date(text))


class _Sheet:
    def __init__(self, columns: list[Column]) -> None:
        self.columns = columns
        self.filled: Ints = np.zeros(len(columns[0].codes) if columns else 0, dtype=np.int32)
        for column in columns:
            self.filled += column.filled
        self.rows = np.flatnonzero(self.filled)

    def row(self, index: int) -> list[str]:
        return [column.values[column.codes[index]] for column in self.columns]

    def find_header(self) -> tuple[int, int]:
        """The header's row number, and the index at which records start."""
        head: list[int] = self.rows[:_HEAD_ROWS].tolist()
        widest = int(self.filled[head].max())
        at = next(n for n, i in enumerate(head) if self.filled[i] > widest / 2 or self._is_named(i))
        for below in range(at + 1, min(at + 8, len(head) - 1)):
            if self._gives_way(head[at], head[below]):
                at = below
            elif self.filled[head[below]] > widest / 2 and not self._is_labelled(head[below]):
                break
        index = head[at]
        return (0, index) if self._is_record(index) else (index + 1, index + 1)

    def _is_named(self, index: int) -> bool:
        """Whether a row, however sparse, holds several well-known column names."""
        cells = [cell for cell in self.row(index) if cell and len(cell) < 20]
        return not self._is_labelled(index) and sum(bool(header_concept(c)) for c in cells) > 2

    def _is_labelled(self, index: int) -> bool:
        """Whether a row reads like "Exported: Monday", as details above a table do."""
        cells = [cell for cell in self.row(index) if cell]
        return 2 * sum(bool(_LABELLED.search(c)) and not _is_figure(c) for c in cells) >= len(cells)

    def _gives_way(self, upper: int, lower: int) -> bool:
        """Whether `upper` holds only details or group names, and `lower` the column names."""
        above, below = self.row(upper), self.row(lower)
        fills_gap = any(b and not a for a, b in zip(above, below, strict=True))
        if not (fills_gap or self._is_labelled(upper)) or self._is_labelled(lower):
            return False
        own = [n for n, cell in enumerate(below) if cell and cell != above[n]]
        if not own or any(_is_figure(below[n]) or self._recurs(n, lower) for n in own):
            return False
        return any(self._holds_figures(n, lower + 1) or header_concept(below[n]) for n in own)

    def _recurs(self, position: int, index: int) -> bool:
        column = self.columns[position]
        return bool((column.codes[index + 1 :] == column.codes[index]).any())

    def _holds_figures(self, position: int, start: int) -> bool:
        cells = [c for c in self.columns[position].cells(slice(start, start + 20)) if c]
        return sum(map(_is_figure, cells)) > 0.7 * len(cells)

    def _is_record(self, index: int) -> bool:
        """Whether a would-be header is a person's row, which must be counted like the rest."""
        cells = {n: cell for n, cell in enumerate(self.row(index)) if cell}
        figures = [n for n in cells if self._holds_figures(n, index + 1)]
        if any(not _is_figure(cells[n]) for n in figures):
            return False
        words = [n for n in cells if n not in figures]
        recurring = sum(self._recurs(n, index) for n in words)
        if not recurring and any(header_concept(cells[n]) for n in words):
            return False  # Years or question numbers can head columns of figures.
        if figures:
            return bool(recurring) or not all(
                re.fullmatch(r"(19|20)\d\d", cells[n]) for n in figures
            )
        return recurring > len(words) / 2 and not any(header_concept(cells[n]) for n in words)

    def names(self, header_row: int) -> list[str]:
        if not header_row:
            return [""] * len(self.columns)
        names = self.row(header_row - 1)
        # Under a row of group names, a column with no group is named in the upper row.
        if header_row > 1 and self.filled[header_row - 2] > 1:
            names = [
                name or upper for name, upper in zip(names, self.row(header_row - 2), strict=True)
            ]
        return [" ".join(name.split()) for name in names]

    def find_records(self, start: int, header: list[str], notes: list[str]) -> Ints:
        rows = self.rows[self.rows >= start]
        if any(header) and (repeats := self._repeats(start - 1)[rows]).any():
            notes.append(f"Left out {counted(int(repeats.sum()), 'repeat')} of the header.")
            rows = rows[~repeats]
        if len(rows) > 2 and self._is_units(rows[0]):
            notes.append(f"Left out row {rows[0] + 1}, which gives units.")
            rows = rows[1:]
        foot = 0
        while foot < min(_FOOT_ROWS, len(rows) - 1) and self._is_footer(rows[-1 - foot], start):
            foot += 1
        if foot:
            notes.append(f"Left out {counted(foot, 'row')} of totals or notes below the table.")
        return rows[: len(rows) - foot]

    def _repeats(self, index: int) -> Mask:
        same = np.full(len(self.filled), self.filled[index] > 1)
        for column in self.columns:
            same &= column.codes == column.codes[index]
        return same

    def _is_units(self, index: int) -> bool:
        cells = {n: cell for n, cell in enumerate(self.row(index)) if cell}
        units = all(layout_pattern("unit").fullmatch(cell) for cell in cells.values())
        return units and any(self._holds_figures(n, index + 1) for n in cells)

    def _is_footer(self, index: int, start: int) -> bool:
        (position, first), *others = [(n, cell) for n, cell in enumerate(self.row(index)) if cell]
        column = self.columns[position]
        if np.count_nonzero(column.codes[start:] == column.codes[index]) > 1:
            return False
        if layout_pattern("total").fullmatch(first):
            return all(_is_figure(c) or layout_pattern("unit").fullmatch(c) for _, c in others)
        sparse = not others or self._is_labelled(index)
        return sparse and bool(layout_pattern("footnote").match(first))


def _check_widths(sheet: _Sheet, widths: Ints, records: Ints, header_row: int) -> None:
    """Refuse lines whose cells may have slipped into the wrong columns."""
    if not len(records):
        return
    first = header_row - 1 if header_row else int(records[0])
    written = int(widths[first])
    needed = max((n + 1 for n, cell in enumerate(sheet.row(first)) if cell), default=0)
    wrong = widths[records] < needed
    for position, column in enumerate(sheet.columns[needed:], needed):
        # Under a trailing separator, a few filled cells are overflow and not a column.
        filled = column.filled[records]
        if position >= written or np.any(widths[records] <= position):
            wrong |= filled
    if wrong.any():
        index = int(records[wrong.argmax()])
        raise ragged_row(index + 1, cells=int(widths[index]), expected=needed)
