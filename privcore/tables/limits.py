"""How large a table may be. Each limit is checked before the work that it bounds."""

from privcore.errors import BadInput
from privcore.language import tr

MAX_COLUMNS = 2_000
MAX_CELLS = 200_000_000
MAX_SHEET_CELLS = 50_000_000  # The workbook reader holds empty cells too.
MAX_LABELLED_CELLS = 50_000_000  # pyreadstat makes an object of each cell.
_MOSTLY_EMPTY_CELLS = 4_000_000


def check_shape(*, rows: int, columns: int, max_cells: int = MAX_CELLS) -> None:
    if columns > MAX_COLUMNS:
        raise BadInput(
            tr(
                "The table has {columns:,} columns, over the limit of {limit:,}. Remove columns "
                "you will not release.",
                columns=columns,
                limit=MAX_COLUMNS,
            )
        )
    if rows * columns > max_cells:
        raise BadInput(
            tr(
                "The table spans {rows:,} rows by {columns:,} columns, over the limit of "
                "{limit:,} cells. Remove stray cells, or columns you will not release.",
                rows=rows,
                columns=columns,
                limit=max_cells,
            )
        )


def check_sheet_span(*, rows: int, columns: int, filled: int) -> None:
    check_shape(rows=rows, columns=columns, max_cells=MAX_SHEET_CELLS)
    if rows * columns > max(_MOSTLY_EMPTY_CELLS, 200 * filled):
        raise BadInput(
            tr(
                "The sheet spans {rows:,} rows by {columns:,} columns, and nearly all of it is "
                "empty. Press Ctrl+End in Excel, remove the stray cells there, and save it again.",
                rows=rows,
                columns=columns,
            )
        )
