"""Find a table's header among the first rows of a grid."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from privcore.errors import BadInput
from privcore.formatting import listed
from privcore.language import tr, tr_n
from privcore.tables.read.grid import EDGE_ROWS, Grid, is_figure
from privcore.tables.table import Column
from privcore.tables.values.kinds import is_missing
from privcore.tables.words.headers import header_concept
from privcore.tables.words.lexicon import layout_pattern, value_concept
from privcore.tables.words.names import holds_name, is_frequent_name, is_person_name

_HEAD_ROWS = 60
_MOST_DESCRIBING_ROWS = 3


@dataclass(frozen=True)
class Header:
    row: int  # Counted from 1; 0 if there is none.
    start: int  # The index of the first row that may be a record.
    names: tuple[str, ...]
    labels: tuple[str, ...]  # Fuller names from a row beneath, such as a survey's questions.
    notes: tuple[str, ...]


def find_header(grid: Grid, row: int | None) -> Header:
    """The header at the given row, or else the one that the first rows suggest."""
    if not grid.filled.any():
        raise BadInput(tr("The file is empty. Choose a file with a header and at least one row."))
    top = _Top(grid)
    if row is None:
        row, start = top.find_header()
    elif 0 <= row <= len(grid.filled):
        start = row
    else:
        raise BadInput(
            tr("There is no row {row:,}: the file has {rows:,}.", row=row, rows=len(grid.filled))
        )
    notes: list[str] = []
    if not row:
        notes.append(tr("No header was read, so the columns are numbered. Check their roles."))
    if titles := np.count_nonzero(grid.filled[: row - 1 if row else start]):
        notes.append(
            tr_n(
                "Left out {count} title row above the table.",
                "Left out {count} title rows above the table.",
                int(titles),
            )
        )
    names = top.names(row)
    labels = [""] * len(names)
    below: list[int] = (np.flatnonzero(grid.filled[start : start + _HEAD_ROWS]) + start).tolist()
    for index in below[:-2][:_MOST_DESCRIBING_ROWS]:
        if top.gives_units(index):
            notes.append(tr("Left out row {row}, which gives units.", row=index + 1))
        elif row and top.guides(index):
            notes.append(tr("Left out row {row}, which belongs to the header.", row=index + 1))
        elif row and top.describes(index, names):
            notes.append(
                tr("Row {row} describes the columns, so it is not counted.", row=index + 1)
            )
            labels = [
                label or _label(name, cell)
                for label, name, cell in zip(labels, names, grid.row(index), strict=True)
            ]
        else:
            break
        start = index + 1
    return Header(row, start, tuple(names), tuple(labels), tuple(notes))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def _label(name: str, description: str) -> str:
    says_more = _letters(description) != _letters(name) and not description.startswith("{")
    return (
        " ".join(description.split())
        if says_more and name.isascii() and not header_concept(name)
        else ""
    )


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
        notes.append(tr("Repeated column names were numbered: {names}.", names=listed(repeats)))
    return tuple(named.values())


class _Top:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid

    def find_header(self) -> tuple[int, int]:
        """The header's row number, and the index at which records start."""
        grid, filled = self.grid, self.grid.filled
        head: list[int] = np.flatnonzero(filled)[:_HEAD_ROWS].tolist()
        widest = int(filled[head].max())
        at = next(n for n, i in enumerate(head) if filled[i] > widest / 2 or self._is_named(i))
        for below in range(at + 1, min(at + 8, len(head) - 1)):
            if self._gives_way(head[at], head[below]):
                at = below
            elif filled[head[below]] > widest / 2 and not grid.is_labelled(head[below]):
                break
        index = head[at]
        if not self._is_record(index):
            return index + 1, index + 1
        while at and filled[head[at - 1]] > 1 and not grid.is_labelled(head[at - 1]):
            at -= 1  # With no header, a sparse first row is a record too.
        return 0, head[at]

    def _is_named(self, index: int) -> bool:
        """Whether a row, however sparse, holds several well-known column names."""
        cells = [cell for cell in self.grid.row(index) if cell and len(cell) < 20]
        return not self.grid.is_labelled(index) and sum(bool(header_concept(c)) for c in cells) > 2

    def _gives_way(self, upper: int, lower: int) -> bool:
        """Whether `upper` holds only details or group names, and `lower` the column names."""
        above, below = self.grid.row(upper), self.grid.row(lower)
        fills_gap = any(b and not a for a, b in zip(above, below, strict=True))
        fills_gap |= any(cell.endswith((":", "：")) for cell in above) and self._is_named(lower)
        if not (fills_gap or self.grid.is_labelled(upper)) or self.grid.is_labelled(lower):
            return False
        own = [n for n, cell in enumerate(below) if cell and cell != above[n]]
        if not own or any(is_figure(below[n]) or self._recurs(n, lower) for n in own):
            return False
        if any(self._is_like_values(n, lower) for n in own):
            return False
        return any(self._holds_figures(n, lower + 1) or header_concept(below[n]) for n in own)

    def _recurs(self, position: int, index: int) -> bool:
        return self.grid.recurs(position, index, slice(index + 1, EDGE_ROWS))

    def _beneath(self, position: int, start: int) -> list[str]:
        return [c for c in self.grid.columns[position].cells(slice(start, start + 20)) if c]

    def _holds_figures(self, position: int, start: int) -> bool:
        cells = [cell for cell in self._beneath(position, start) if not cell.startswith("{")]
        return sum(map(is_figure, cells)) > 0.7 * len(cells)

    def _is_like_values(self, position: int, index: int) -> bool:
        """Whether a cell is a person's name over other names, or a value such as those beneath."""
        cell, beneath = self.grid.row(index)[position], self._beneath(position, index + 1)
        if header_concept(cell):  # "Disease" is an illness too, and 民族 ends as 汉族 does.
            return False
        if concept := value_concept(cell):
            alike = sum(value_concept(other) is concept for other in beneath)
            return len(cell) > 1 and alike > 0.7 * len(beneath)
        named = holds_name(cell) or is_frequent_name(cell)
        return named and sum(map(is_person_name, beneath)) > 0.5 * len(beneath)

    def _is_record(self, index: int) -> bool:
        """Whether a would-be header is a person's row, which must be counted like the rest."""
        cells = self.grid.cells(index)
        figures = [n for n in cells if self._holds_figures(n, index + 1)]
        if any(not is_figure(cells[n]) and not is_missing(cells[n]) for n in figures):
            return False
        words = [n for n in cells if n not in figures]
        alike = [n for n in words if self._is_like_values(n, index)]
        headings = [n for n in words if n not in alike and header_concept(cells[n])]
        if len(alike) > len(headings) or any(holds_name(cells[n]) for n in alike):
            return True
        recurring = sum(self._recurs(n, index) for n in words)
        if not recurring and headings:
            return False  # Years or question numbers can head columns of figures.
        if figures:
            return bool(recurring) or not all(
                re.fullmatch(r"(19|20)\d\d", cells[n]) or cells[n].isalpha() for n in figures
            )
        return recurring > len(words) / 2 and not headings

    def names(self, header_row: int) -> list[str]:
        grid = self.grid
        if not header_row:
            return [""] * len(grid.columns)
        names = grid.row(header_row - 1)
        # Under a row of group names, a column with no group is named in the upper row.
        if header_row > 1 and grid.filled[header_row - 2] > 1:
            names = [n or upper for n, upper in zip(names, grid.row(header_row - 2), strict=True)]
        return [" ".join(name.split()) for name in names]

    def gives_units(self, index: int) -> bool:
        cells = self.grid.cells(index)
        units = all(layout_pattern("unit").fullmatch(cell) for cell in cells.values())
        return units and any(self._holds_figures(n, index + 1) for n in cells)

    def guides(self, index: int) -> bool:
        """Whether a row under the header rules it off, numbers the columns or gives an example."""
        cells = list(self.grid.cells(index).values())
        numbers = [cell.strip("()（）") for cell in cells if cell not in "甲乙丙丁"]
        if len(numbers) > 3 and numbers == [str(n + 1) for n in range(len(numbers))]:
            return not all(self._holds_figures(n, index + 1) for n in self.grid.cells(index))
        marked = (
            n
            for n, cell in self.grid.cells(index).items()
            if layout_pattern("guide").fullmatch(cell)
        )
        return any(not self._recurs(n, index) for n in marked)

    def describes(self, index: int, names: list[str]) -> bool:
        """Whether a row under the header holds questions or labels, as surveys' exports do."""
        cells = self.grid.cells(index)
        if len(cells) < max(sum(map(bool, names)), 2):
            return False
        if any(is_figure(c) or is_missing(c) or self._recurs(n, index) for n, c in cells.items()):
            return False
        signs = sum(
            self._holds_figures(n, index + 1)
            + (cell.endswith(("?", "？")) or _letters(cell) == _letters(names[n]))
            + (cell.startswith("{") or bool(header_concept(cell) and not value_concept(cell))) / 2
            for n, cell in cells.items()
        )
        return signs >= 1.5
