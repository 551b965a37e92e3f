"""From a file as people save it to a table of text, with a record of what was detected."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from privcore.errors import BadInput
from privcore.files.encoding import guess_notes, to_utf8
from privcore.files.limits import check_file_size
from privcore.formatting import listed
from privcore.language import constant, tr
from privcore.tables.read.delimited import detect_separator, read_grid
from privcore.tables.read.grid import UNCALCULATED
from privcore.tables.read.header import name_columns
from privcore.tables.read.labelled import labelled_columns
from privcore.tables.read.layout import Layout, no_rows
from privcore.tables.read.readstat import package_of
from privcore.tables.read.spelling import Respelling, respell
from privcore.tables.read.typed import PARQUET_MARK, frame_columns, parquet_columns
from privcore.tables.read.web import WEB_START, read_web_table
from privcore.tables.read.workbook import XLS_MARK, ZIP_MARK, read_sheet
from privcore.tables.table import Column, Table
from privcore.tables.values.cells import tidy, tidy_text
from privcore.tables.values.dates import DateOrder
from privcore.tables.values.numbers import DecimalMark

_NOT_TABLES = {
    rb"%PDF": constant("a PDF document"),
    rb"\x89PNG|\xff\xd8\xff|GIF8": constant("a picture"),
    rb"\x1f\x8b|Rar!|7z\xbc": constant("a compressed archive"),
    rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"': "JSON",
}


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read a file. Whatever is None is detected."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None  # Counted from 1; 0 means that there is no header.
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None


@dataclass(frozen=True)
class Reading:
    table: Table
    used: ReadOptions
    sheets: tuple[str, ...] = ()


def file_format(data: bytes) -> str:
    """By content, since many an "xls" is really text."""
    if data.startswith((ZIP_MARK, XLS_MARK)):
        return "workbook"
    if package := package_of(data):
        return package
    # A Parquet file goes on in binary; a CSV could start with a column named PAR1.
    return "parquet" if data.startswith(PARQUET_MARK) and data[4:5] not in b",;\t|" else "text"


def read_bytes(data: bytes, options: ReadOptions | None = None) -> Reading:
    options = options or ReadOptions()
    check_file_size(len(data))
    notes: list[str] = []
    sheets: tuple[str, ...] = ()
    if package := package_of(data):
        variables, notes, encoding = labelled_columns(data, package, options.encoding)
        options = replace(options, encoding=encoding)
        return Reading(respelled(tidy_columns(variables, notes), notes, options)[0], options)
    match file_format(data):
        case "parquet":
            return Reading(typed_table(parquet_columns(data), options), options)
        case "workbook":
            sheet = read_sheet(data, options.sheet)
            grid, sheets, notes = sheet.grid, (sheet.name, *sheet.others), list(sheet.notes)
            options = replace(options, sheet=sheet.name)
        case _:
            refuse_other_formats(data)
            utf8, encoding = to_utf8(data, options.encoding)
            notes += () if options.encoding else guess_notes(encoding)
            options = replace(options, encoding=encoding)
            if WEB_START.match(utf8):
                grid, tables = read_web_table(utf8)
                if tables > 1:
                    notes.append(
                        tr(
                            "Only the longest of the file's {tables} tables was read.",
                            tables=tables,
                        )
                    )
            else:
                separator = options.separator or detect_separator(utf8)
                grid, options = read_grid(utf8, separator), replace(options, separator=separator)
    layout = Layout(grid, options.header_row)
    columns = layout.columns(grid)
    if not len(columns[0].codes):
        raise no_rows()
    if uncalculated := [column.name for column in columns if UNCALCULATED in column.values]:
        raise BadInput(
            tr(
                "The formulas in {names} were saved without their results. Open the workbook in "
                "Excel or WPS, save it, and choose it again.",
                names=listed(uncalculated),
            )
        )
    options = replace(options, header_row=layout.header.row)
    return Reading(respelled(columns, [*notes, *layout.notes], options)[0], options, sheets)


def from_frame(frame: pd.DataFrame) -> Table:
    return typed_table(frame_columns(frame), ReadOptions())


def refuse_other_formats(data: bytes) -> None:
    for start, what in _NOT_TABLES.items():
        if re.match(start, data):
            raise BadInput(
                tr("The file is {what}, not a table. Save the table as xlsx or CSV.", what=what)
            )


def typed_table(columns: list[Column], options: ReadOptions) -> Table:
    notes: list[str] = []
    return respelled(tidy_columns(columns, notes), notes, options)[0]


def tidy_columns(columns: list[Column], notes: list[str]) -> tuple[Column, ...]:
    """The columns of a source that names them itself, and so has no layout to find."""
    if not columns or not len(columns[0].codes):
        raise BadInput(tr("The table has no rows. Choose one with at least one."))
    tidied = (tidy(column).renamed(" ".join(tidy_text(column.name).split())) for column in columns)
    return name_columns(tidied, notes)


def respelled(
    columns: Sequence[Column], notes: list[str], options: ReadOptions
) -> tuple[Table, dict[str, Respelling]]:
    columns, rules = respell(
        columns,
        notes,
        date_order=options.date_order,
        decimal=options.decimal,
        # Spreadsheets switch to semicolons where the comma is the decimal mark.
        likely_decimal="," if options.separator == ";" else ".",
    )
    return Table(columns, tuple(notes)), rules
