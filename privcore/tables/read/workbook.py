"""Read one sheet of an Excel workbook into a grid of cells."""

import io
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
from privcore.phrases import listed
from privcore.tables.cells import cell_text
from privcore.tables.limits import check_shape
from privcore.tables.read.layout import Grid
from privcore.tables.read.xlsx_package import XlsxPackage, damaged_workbook
from privcore.tables.table import BLANK, Column

ZIP_MARK = b"PK\x03\x04"
XLS_MARK = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Sheet:
    name: str
    grid: Grid
    others: tuple[str, ...]  # The other sheets that hold something.


def read_sheet(data: bytes, name: str | None) -> Sheet:
    package = XlsxPackage(data) if data.startswith(ZIP_MARK) else None
    sheets, hidden = _load(data)
    if not sheets:
        raise BadInput("The workbook is empty. Choose one with a header and at least one row.")
    if name is None:
        name = _first_table({n: s for n, s in sheets.items() if n not in hidden} or sheets)
    elif name not in sheets:
        raise BadInput(f'No sheet "{name}" holds data. Choose from {listed(list(sheets), 12)}.')
    sheet = sheets[name]
    check_shape(rows=sheet.height, columns=sheet.width)
    rows = [[_shown(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
    for row, column, digits in package.zero_padded(name) if package else ():
        if row < len(rows) and column < len(rows[row]) and rows[row][column].isdigit():
            rows[row][column] = rows[row][column].zfill(digits)
    # A cell merged downwards holds for each of its rows, as a class name does for its pupils.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for below in rows[top + 1 : bottom + 1]:
            if left < len(below):
                below[left] = below[left] or rows[top][left]
    columns = tuple(Column.of(BLANK, cells) for cells in zip(*rows, strict=True))
    return Sheet(name, Grid(columns), tuple(other for other in sheets if other != name))


def _load(data: bytes) -> tuple[dict[str, CalamineSheet], set[str]]:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        about = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        sheets = {sheet.name: book.get_sheet_by_name(sheet.name) for sheet in about}
    except BaseException as error:
        # The Rust reader reports some damage as a panic, which is no Exception.
        if not isinstance(error, CalamineError) and type(error).__name__ != "PanicException":
            raise
        if isinstance(error, PasswordError) or "EncryptedPackage".encode("utf-16-le") in data:
            raise BadInput("The workbook has a password. Save a copy without one.") from None
        raise damaged_workbook() from None
    hidden = {sheet.name for sheet in about if sheet.visible != SheetVisibleEnum.Visible}
    return {name: sheet for name, sheet in sheets.items() if sheet.height}, hidden


def _first_table(sheets: dict[str, CalamineSheet]) -> str:
    """The first sheet that is more than a cover or a page of notes."""
    tables = {n: s for n, s in sheets.items() if s.width > 1 and s.height > 1} or sheets
    sizes = {name: sheet.height * sheet.width for name, sheet in tables.items()}
    return next(name for name, size in sizes.items() if size >= min(max(sizes.values()) / 3, 200))


def _shown(cell: object) -> str:
    """Excel shows 15 digits, which hides the binary remainder of sums such as 0.1 + 0.2."""
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else cell_text(float(f"{cell:.15g}"))
    return cell_text(cell)
