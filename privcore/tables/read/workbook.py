"""Read one sheet of an Excel workbook into a grid of cells."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from privcore.errors import BadInput
from privcore.formatting import listed
from privcore.language import tr, tr_n
from privcore.tables.limits import check_shape
from privcore.tables.read.grid import UNCALCULATED, Grid
from privcore.tables.read.sheet_marks import SheetMarks, format_digits, xls_marks
from privcore.tables.read.xlsx_package import XlsxPackage, damaged_workbook
from privcore.tables.values.cells import cell_text
from privcore.tables.words.lexicon import layout_pattern

ZIP_MARK = b"PK\x03\x04"
XLS_MARK = b"\xd0\xcf\x11\xe0"

_SUMMARY_ROWS = 20  # A shorter sheet beside a much longer one is a cover or a summary.


@dataclass(frozen=True)
class Sheet:
    name: str
    grid: Grid
    others: tuple[str, ...]  # The other sheets that hold something.
    notes: tuple[str, ...]


def read_sheet(data: bytes, name: str | None) -> Sheet:
    package = XlsxPackage(data) if data.startswith(ZIP_MARK) else None
    with _failures_explained(data):
        book = _open(data, package)
        about = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        package = package if package and package.lists_sheets else None
        extents = {
            s.name: package.extent(s.name) if package else _extent(book.get_sheet_by_name(s.name))
            for s in about
        }
        extents = {title: extent for title, extent in extents.items() if extent[0]}
        if not extents:
            raise BadInput(
                tr("The workbook is empty. Choose one with a header and at least one row.")
            )
        if name is None:
            visible = {s.name for s in about if s.visible == SheetVisibleEnum.Visible}
            name = _first_table({n: e for n, e in extents.items() if n in visible} or extents)
        elif name not in extents:
            raise BadInput(
                tr(
                    'No sheet "{name}" holds data. Choose from {names}.',
                    name=name,
                    names=listed(list(extents), 12),
                )
            )
        marks = package.marks(name) if package else xls_marks(data, name)
        sheet = book.get_sheet_by_name(name)
    check_shape(rows=sheet.height, columns=sheet.width)
    others = tuple(other for other in extents if other != name)
    notes: list[str] = []
    if others:
        notes.append(
            tr("Only the sheet {name} was read, not {others}.", name=name, others=listed(others))
        )
    if marks is None:
        notes.append(
            tr("Hidden rows and columns cannot be told in this file. Save it as xlsx to see.")
        )
    return Sheet(name, _grid(sheet, marks or SheetMarks(), notes), others, tuple(notes))


def _open(data: bytes, package: XlsxPackage | None) -> CalamineWorkbook:
    try:
        return CalamineWorkbook.from_filelike(io.BytesIO(data))
    except CalamineError:
        if package is None:
            raise
        return CalamineWorkbook.from_filelike(io.BytesIO(package.repacked()))


@contextmanager
def _failures_explained(data: bytes) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # The Rust reader reports some damage as a panic, which is no Exception.
        if not isinstance(error, CalamineError) and type(error).__name__ != "PanicException":
            raise
        if isinstance(error, PasswordError) or "EncryptedPackage".encode("utf-16-le") in data:
            raise BadInput(tr("The workbook has a password. Save a copy without one.")) from None
        raise damaged_workbook() from None


def _extent(sheet: CalamineSheet) -> tuple[int, int]:
    return sheet.height, sheet.height * sheet.width


def _first_table(extents: Mapping[str, tuple[int, int]]) -> str:
    """The first sheet that is more than a cover, a summary or a page of notes."""
    tables = {n: rows for n, (rows, cells) in extents.items() if cells > rows > 1}
    tables = tables or {n: rows for n, (rows, _) in extents.items()}
    return next(
        name
        for name, rows in tables.items()
        if rows > max(tables.values()) * 0.6
        or (rows >= _SUMMARY_ROWS and not layout_pattern("summary_sheet").search(name))
    )


def _grid(sheet: CalamineSheet, marks: SheetMarks, notes: list[str]) -> Grid:
    cells = sheet.to_python(skip_empty_area=False)
    rows = [[_shown(cell) for cell in row] for row in cells]
    for (row, column), number_format in marks.digit_formats.items():
        inside = row < len(rows) and column < len(rows[row])
        if inside and rows[row][column].isdigit() and not isinstance(cells[row][column], str):
            rows[row][column] = format_digits(rows[row][column], number_format)
    # The reader gives these cells as blanks, and ends the sheet before those at its edge.
    unread = marks.errors | dict.fromkeys(marks.uncalculated, UNCALCULATED)
    width = max([len(rows[0]) if rows else 0, *(column + 1 for _, column in unread)])
    rows += [[] for _ in range(len(rows), max((row + 1 for row, _ in unread), default=0))]
    for line in rows:
        line += [""] * (width - len(line))
    for (row, column), text in unread.items():
        rows[row][column] = text
    # A cell merged downwards holds for each of its rows, as a class name does for its pupils.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for below in rows[top + 1 : bottom + 1] if left < width else ():
            below[left] = below[left] or rows[top][left]
    if errors := sorted(set(marks.errors.values())):
        found = tr_n("{count} cell", "{count} cells", len(marks.errors))
        notes.append(
            tr(
                "Excel shows an error ({errors}) in {cells}. Such a cell is kept as written, and "
                "counts as a missing value.",
                errors=listed(errors),
                cells=found,
            )
        )
    if hidden := sum(any(rows[row]) for row in marks.hidden_rows if row < len(rows)):
        notes.append(
            tr_n(
                "The sheet has {count} hidden or filtered-out row. They are counted and released "
                "like the rest; delete them from a copy of the file to leave them out.",
                "The sheet has {count} hidden or filtered-out rows. They are counted and released "
                "like the rest; delete them from a copy of the file to leave them out.",
                hidden,
            )
        )
    return Grid.of_rows(rows).hiding(marks.hidden_columns)


def _shown(cell: object) -> str:
    """Excel shows 15 digits, which hides the binary remainder of sums such as 0.1 + 0.2."""
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else cell_text(float(f"{cell:.15g}"))
    return cell_text(cell)
