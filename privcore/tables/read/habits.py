"""What a table's first records are like, so that a row that is none can be told from them."""

from collections import Counter
from collections.abc import Callable, Sequence

from privcore.tables.read.grid import Grid, is_figure
from privcore.tables.table import Ints
from privcore.tables.values.kinds import says_nothing
from privcore.tables.words.names import is_person_name, may_hold_name

_LEAST_ROWS = 8
_MOST_ROWS = 100


class Habits:
    def __init__(self, grid: Grid, rows: Ints, positions: Sequence[int]) -> None:
        self._fits: dict[int, Callable[[str], bool]] = {}
        self._categories: dict[int, set[str]] = {}
        for position in positions if len(rows) >= _LEAST_ROWS else ():
            cells = list(filter(None, grid.columns[position].cells(rows[:_MOST_ROWS])))
            if sum(map(is_figure, cells)) >= 0.8 * len(cells):
                self._fits[position] = lambda cell: is_figure(cell) or cell[0].isdigit()
            elif sum(map(is_person_name, cells)) >= 0.7 * len(cells):
                self._fits[position] = lambda cell: is_person_name(cell) or may_hold_name(cell)
            else:
                self._categories[position] = {v for v, n in Counter(cells).items() if n > 1}

    def is_foreign(self, grid: Grid, index: int) -> bool:
        """Whether a row starts with words that do not belong there, and has no usual category."""
        cells = grid.cells(index)
        position, first = next(iter(cells.items()))
        if position not in self._fits or any(
            cells.get(n) in seen for n, seen in self._categories.items()
        ):
            return False
        if position > min(self._fits) and len(cells) > 2:
            return False  # Likelier a record that lacks its first value.
        if any(mark in first for mark in ":：") and not is_figure(first):
            return True
        return not says_nothing(first) and not self._fits[position](first)
