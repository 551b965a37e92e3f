"""Which rows and columns of a file are the table. Loading and streaming both ask here."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from privcore.errors import BadInput
from privcore.language import tr, tr_n
from privcore.tables.read.grid import EDGE_ROWS, Grid, is_figure, ragged_row
from privcore.tables.read.habits import Habits
from privcore.tables.read.header import find_header, name_columns
from privcore.tables.table import Column, Ints, Mask
from privcore.tables.words.lexicon import layout_pattern

_FOOT_ROWS = 30
_LABEL_COLUMNS = 3  # How far to the right a subtotal's label may stand.
_SEVERAL_WORDS = r"[A-Za-z]\S* +\S|[\x{3400}-\x{9fff}].*[\x{3400}-\x{9fff}]"
_AMOUNT = re.compile(r"[共计計]*\s*[\d.,]+\s*[^\W\d]{1,8}")


class Layout:
    """Drawn from the first rows alone, so that it is the same however the rest is cut up."""

    def __init__(self, first: Grid, header_row: int | None) -> None:
        self.header = header = find_header(first, header_row)
        self._notes = list(header.notes)
        self._left_out: dict[int, Counter[str]] = {}  # By grid, as a file may be read twice.
        self._header_cells = first.row(header.row - 1) if header.row else []
        self._used = [
            n
            for n, column in enumerate(first.columns)
            if header.names[n] or column.filled[header.start :].any()
        ]
        self._columns = name_columns(
            (
                Column(
                    header.labels[n] or header.names[n],
                    (),
                    np.zeros(0, dtype=np.int32),
                    alias=header.names[n] if header.labels[n] else "",
                )
                for n in self._used
            ),
            self._notes,
        )
        top = np.flatnonzero(first.filled[header.start : header.start + EDGE_ROWS]) + header.start
        if not len(top):
            raise no_rows()
        self._usual = float(np.median(first.filled[top]))
        self._always = [n for n in self._used if first.columns[n].filled[top].mean() >= 0.7]
        self._usual_length = [
            np.median([_length(cell) for cell in column.cells(top[:100])])
            for column in first.columns
        ]
        self._habits = Habits(first, top, self._always)
        line = header.row - 1 if header.row else int(top[0])
        self._needed = max(first.cells(line), default=-1) + 1
        self._written = len(first.columns) if first.widths is None else int(first.widths[line])

    @property
    def notes(self) -> list[str]:
        rows = sum(self._left_out.values(), Counter[str]())
        left_out = {
            "repeats": tr_n(
                "Left out {count} repeat of the header.",
                "Left out {count} repeats of the header.",
                rows["repeats"],
            ),
            "totals": tr_n(
                "Left out {count} row of subtotals.",
                "Left out {count} rows of subtotals.",
                rows["totals"],
            ),
            "headings": tr_n(
                "Left out {count} row of headings or page marks between the records.",
                "Left out {count} rows of headings or page marks between the records.",
                rows["headings"],
            ),
            "footer": tr_n(
                "Left out {count} row of totals or notes below the table.",
                "Left out {count} rows of totals or notes below the table.",
                rows["footer"],
            ),
        }
        return [*self._notes, *(note for kind, note in left_out.items() if rows[kind])]

    def columns(self, grid: Grid) -> list[Column]:
        """The records in a grid, as the table's columns."""
        records = self._records(grid)
        if grid.widths is not None:
            self._check_widths(grid, grid.widths, records)
        for position, column in enumerate(grid.columns):
            if position not in self._used and (stray := column.filled[records]).any():
                raise BadInput(
                    tr(
                        "Row {row:,} has a value in column {column}, which has no name and was "
                        "blank until then. Name that column, or clear it.",
                        row=grid.above + records[stray.argmax()] + 1,
                        column=position + 1,
                    )
                )
        columns = [grid.columns[n] for n in self._used]
        if len(records) < len(grid.filled):
            columns = [column.take(records) for column in columns]
        return [
            replace(column, name=named.name, alias=named.alias)
            for column, named in zip(columns, self._columns, strict=True)
        ]

    def _records(self, grid: Grid) -> Ints:
        kept = grid.filled > 0
        kept[: max(self.header.start - grid.above, 0)] = False
        left_out = self._left_out[grid.above] = Counter[str]()
        if sum(map(bool, self._header_cells)) > 1:
            repeats = kept & grid.rows_equal_to(self._header_cells)
            left_out["repeats"], kept = int(repeats.sum()), kept & ~repeats
        if grid.last:
            footer = self._footer(grid, np.flatnonzero(kept))
            left_out["footer"], kept[footer] = len(footer), False
        totals = self._subtotals(grid, kept)
        left_out["totals"], kept[totals] = len(totals), False
        headings = self._headings(grid, kept)
        left_out["headings"], kept[headings] = len(headings), False
        return np.flatnonzero(kept)

    def _headings(self, grid: Grid, kept: Mask) -> list[int]:
        """Section titles, page numbers and signatures, in a column that holds other things."""
        if self._usual < 3:
            return []
        column = grid.columns[self._used[0]]
        worded = column.matches(_SEVERAL_WORDS)[column.codes]
        return [
            index
            for index in np.flatnonzero(kept & worded & (grid.filled < self._usual)).tolist()
            if (grid.filled[index] == 1 or grid.is_labelled(index))
            and self._habits.is_foreign(grid, index)
        ]

    def _subtotals(self, grid: Grid, kept: Mask) -> list[int]:
        """Totals between records. "Total" may be a real value, so all its rows must have gaps."""
        found = []
        for position in self._used[:_LABEL_COLUMNS]:
            column = grid.columns[position]
            labels = column.matches(f"^(?:{layout_pattern('subtotal').pattern})$").copy()
            if not labels.any():
                continue
            gap = ~np.logical_and.reduce([grid.columns[n].filled for n in self._always] or [kept])
            plain = column.matches(f"^(?:{layout_pattern('plain_subtotal').pattern})$")
            labels[column.codes[kept & ~gap]] = False
            rows = kept & (labels | plain)[column.codes]
            found += [
                index
                for index in np.flatnonzero(rows).tolist()
                if _sums_up(grid, index, position) and max(grid.cells(index)) > position
            ]
        return sorted(set(found))

    def _footer(self, grid: Grid, rows: Ints) -> Ints:
        """From the first total or note that only such rows, or sparse ones, follow."""
        size = 0
        for count, index in enumerate(rows[:0:-1][:_FOOT_ROWS].tolist(), 1):
            if self._ends_table(grid, index, max(int(rows[0]), len(grid.filled) - EDGE_ROWS)) or (
                grid.filled[index] < self._usual and self._habits.is_foreign(grid, index)
            ):
                size = count
            elif grid.filled[index] > max(self._usual / 3, self._usual > 1):
                break
        return rows[len(rows) - size :]

    def _ends_table(self, grid: Grid, index: int, top: int) -> bool:
        cells = grid.cells(index)
        position, first = next(iter(cells.items()))
        if grid.recurs(position, index, slice(top, index)):
            return False
        if layout_pattern("total").fullmatch(first):
            return _sums_up(grid, index, position)
        signed = sum(bool(layout_pattern("signature").match(cell)) for cell in cells.values())
        if layout_pattern("signature").match(first) and (signed > 1 or len(cells) < self._usual):
            return True
        if len(cells) == 1 < self._usual and _length(first) > 3 * self._usual_length[position] + 15:
            return True
        sparse = len(cells) == 1 or grid.is_labelled(index)
        return sparse and bool(layout_pattern("footnote").match(first))

    def _check_widths(self, grid: Grid, widths: Ints, records: Ints) -> None:
        """Refuse lines whose cells may have slipped into the wrong columns."""
        wrong = widths[records] < self._needed
        for position, column in enumerate(grid.columns[self._needed :], self._needed):
            # Under a trailing separator, a few filled cells are overflow and not a column.
            if position >= self._written or np.any(widths[records] <= position):
                wrong |= column.filled[records]
        if wrong.any():
            index = int(records[wrong.argmax()])
            raise ragged_row(
                grid.above + index + 1, cells=int(widths[index]), expected=self._needed
            )


def no_rows() -> BadInput:
    return BadInput(tr("The table has a header but no rows. Choose a file with at least one."))


def _length(text: str) -> int:
    return len(text.encode())  # A Chinese character says as much as three letters.


def _sums_up(grid: Grid, index: int, label: int) -> bool:
    """Whether a row holds only amounts after its label, and at most a group's name before it."""
    cells = grid.cells(index)
    after = (cell for position, cell in cells.items() if position > label)
    return sum(position < label for position in cells) <= 1 and all(
        is_figure(cell) or _AMOUNT.fullmatch(cell) or layout_pattern("unit").fullmatch(cell)
        for cell in after
    )
