"""The cells of a sheet or text file, before anything is known about its header."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

import numpy as np

from privcore.errors import BadInput
from privcore.language import tr, tr_n
from privcore.tables.table import BLANK, Column, Ints, Mask, Storage
from privcore.tables.values.cells import tidy
from privcore.tables.values.dates import parse_date

# The header is found from so many rows at the top, and the footer from so many at the end.
EDGE_ROWS = 1_000
UNCALCULATED = "#NO RESULT!"  # Stands for a formula that was saved without its result.

_FIGURE = re.compile(r"[-+(]?[$€£¥￥]?\d[\d\s.,:/()+-]*([eE][-+]?\d+|[Xx%])?|\S+@\S+\.\w+")
_LABELLED = re.compile(r"^#\s|^sep=|[:：]($|\s*\S)")


@dataclass(frozen=True)
class Grid:
    """Consecutive rows, tidied. A streamed file comes as several grids."""

    columns: tuple[Column, ...]
    filled: Ints  # For each row, the cells that are not blank.
    widths: Ints | None = None  # For each line of text, the cells that were written.
    above: int = 0  # Rows of the file before these.
    last: bool = True

    @classmethod
    def of(
        cls,
        columns: Sequence[Column],
        widths: Ints | None = None,
        *,
        above: int = 0,
        last: bool = True,
    ) -> "Grid":
        tidied = tuple(map(tidy, columns))
        filled = np.zeros(len(columns[0].codes) if columns else 0, dtype=np.int32)
        for column in tidied:
            filled += column.filled
        return cls(tidied, filled, widths, above, last)

    @classmethod
    def of_rows(cls, rows: Sequence[Sequence[str]]) -> "Grid":
        return cls.of([Column.of(BLANK, cells) for cells in zip(*rows, strict=True)])

    def hiding(self, positions: Container[int]) -> "Grid":
        columns = (
            replace(column, storage=Storage.HIDDEN) if n in positions else column
            for n, column in enumerate(self.columns)
        )
        return replace(self, columns=tuple(columns))

    def row(self, index: int) -> list[str]:
        return [column.values[column.codes[index]] for column in self.columns]

    def cells(self, index: int) -> dict[int, str]:
        """A row's filled cells, by position."""
        return {n: cell for n, cell in enumerate(self.row(index)) if cell}

    def rows_equal_to(self, row: Sequence[str]) -> Mask:
        same = np.ones(len(self.filled), dtype=bool)
        for column, cell in zip(self.columns, row, strict=True):
            same &= column.rows_with(cell)
            if not same.any():
                break
        return same

    def recurs(self, position: int, index: int, among: slice) -> bool:
        codes = self.columns[position].codes
        return bool((codes[among] == codes[index]).any())

    def is_labelled(self, index: int) -> bool:
        """Whether a row reads like "Exported: Monday", as details around a table do."""
        cells = self.cells(index).values()
        return 2 * sum(bool(_LABELLED.search(c)) and not is_figure(c) for c in cells) >= len(cells)


def is_figure(text: str) -> bool:
    """Whether a cell is a number, a date or an e-mail address, as no column's name is."""
    return bool(_FIGURE.fullmatch(text) or parse_date(text)) or text == UNCALCULATED


def ragged_row(number: int, *, cells: int, expected: int) -> BadInput:
    found = tr_n("{count} cell", "{count} cells", cells)
    if cells > expected:
        return BadInput(
            tr(
                "Row {number:,} has {cells} where the table has {expected}. Look there for a "
                "separator inside an unquoted value, or choose another separator or header row.",
                number=number,
                cells=found,
                expected=expected,
            )
        )
    return BadInput(
        tr(
            "Row {number:,} has {cells} where the table has {expected}. Look there for a cut-off "
            "line, or choose another separator or header row.",
            number=number,
            cells=found,
            expected=expected,
        )
    )
