"""Write a table as CSV, xlsx, Parquet, SPSS or Stata, and read those bytes back exactly."""

import codecs
import io
import re
from functools import partial
from typing import Literal, get_args

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq
import xlsxwriter
from python_calamine import CalamineWorkbook

from privcore.errors import BadInput
from privcore.language import said, tr
from privcore.tables.labelled_writing import write_labelled
from privcore.tables.read.labelled import labelled_columns
from privcore.tables.read.typed import parquet_columns
from privcore.tables.table import BLANK, Column, Table
from privcore.tables.values.cells import cell_text
from privcore.tables.values.kinds import as_missing, header_of
from privcore.tables.values.numbers import PLAIN_NUMBER
from privcore.tables.words.headers import header_kind
from privcore.tables.words.lexicon import Kind

Format = Literal["csv", "xlsx", "parquet", "sav", "dta"]
FORMATS: tuple[Format, ...] = get_args(Format)

_FORMULA_STARTS = tuple("=+-@\t\r＝＋－＠")
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')
_MAY_NEED_CARE = r'[",;\t\r\n]|^[-=+@＝＋－＠]'
_XLSX_ROWS = 1_048_575
_XLSX_CELL_LENGTH = 32_767
_SHEET_NAME_LENGTH = 31


def format_of(file_name: str) -> Format:
    extension = file_name.rpartition(".")[2].lower()
    if extension not in FORMATS:
        raise BadInput(
            tr(
                '"{file_name}" must end in .csv, .xlsx, .parquet, .sav or .dta.',
                file_name=file_name,
            )
        )
    return extension


def inert(text: str) -> str:
    """Text that a spreadsheet will not run as a formula when it opens a CSV file."""
    runs = text.startswith(_FORMULA_STARTS) and text != "-" and not PLAIN_NUMBER.fullmatch(text)
    return f"'{text}" if runs else text


def as_stored(text: str) -> str:
    """How a value reads once it has been stored as a number: 1.50 is 1.5."""
    return cell_text(float(text)) if PLAIN_NUMBER.fullmatch(text) else text


def spellings(column: Column) -> dict[str, str]:
    """A column's values, by each text that they may have when a file is read back."""
    labels = {coded.label: v for v, coded in (column.codebook or {}).items() if coded.label}
    spells = (as_missing, inert, as_stored, str)
    return labels | {spell(value): value for spell in spells for value in column.values}


def check_row_count(rows: int, file_format: Format) -> None:
    if file_format == "xlsx" and rows > _XLSX_ROWS:
        raise BadInput(
            tr("A sheet holds at most {limit:,} rows. Choose CSV or Parquet.", limit=_XLSX_ROWS)
        )


def write_table(table: Table, file_format: Format, note: str = "") -> bytes:
    """A `note` goes into the metadata of xlsx and Parquet. Its first clause names the sheet."""
    check_row_count(len(table), file_format)
    if file_format == "sav" or file_format == "dta":
        return write_labelled(table, file_format)
    if file_format == "csv":
        return _csv(table)
    return (_xlsx if file_format == "xlsx" else _parquet)(table, str(said(note)))


def read_written(data: bytes, file_format: Format) -> list[Column]:
    """What a recipient sees: every row as written, with nothing tidied or detected."""
    if file_format == "sav" or file_format == "dta":
        return labelled_columns(data, file_format, "UTF-8")[0]
    if file_format == "parquet":
        return parquet_columns(data)
    if file_format == "xlsx":
        sheet = CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(0)
        columns = zip(*sheet.to_python(skip_empty_area=False), strict=True)
        return [Column.of(str(name), map(cell_text, cells)) for name, *cells in columns]
    read = pyarrow.csv.read_csv(
        pa.BufferReader(data),
        pyarrow.csv.ReadOptions(block_size=1 << 26),
        pyarrow.csv.ParseOptions(newlines_in_values=True),
        pyarrow.csv.ConvertOptions(default_column_type=pa.string()),
    )
    return [Column.from_arrow(*pair) for pair in zip(read.column_names, read.columns, strict=True)]


def csv_field(text: str, *, alone: bool = False) -> str:
    """A blank that is `alone` in its row is quoted, so that the row stays a row."""
    text = inert(text)
    # Any separator is quoted, as some locales split on semicolons or tabs.
    plain = not _NEEDS_QUOTES.search(text) and (text or not alone)
    return text if plain else '"' + text.replace('"', '""') + '"'


def csv_fields(column: Column, *, alone: bool) -> Column:
    return column.respelled(_MAY_NEED_CARE + "|^$" * alone, partial(csv_field, alone=alone))


def _csv(table: Table) -> bytes:
    columns = [csv_fields(column, alone=len(table.columns) == 1) for column in table.columns]
    values, out = [column.arrow_values for column in columns], io.BytesIO()
    out.write(codecs.BOM_UTF8 + ",".join(map(csv_field, table.names)).encode() + b"\r\n")
    for start in range(0, len(table), 50_000):
        cells = (
            own.take(c.codes[start : start + 50_000])
            for c, own in zip(columns, values, strict=True)
        )
        lines = pc.binary_join_element_wise(*cells, pa.scalar(",", pa.large_string()))
        out.write("\r\n".join([*lines.to_pylist(), ""]).encode())
    return out.getvalue()


def _numbers(column: Column) -> list[float | None] | None:
    """The distinct values as numbers, unless they are codes or would lose digits."""
    if header_kind(header_of(column)) is Kind.CODE or not any(column.values):
        return None
    for value in filter(None, column.values):
        if len(value) > 15 or not PLAIN_NUMBER.fullmatch(value):
            return None
    numbers = [float(value) if value else None for value in column.values]
    return numbers if len(set(numbers)) == len(numbers) else None


def _xlsx(table: Table, note: str) -> bytes:
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:  # No temporary file of rows.
        title = re.split("[,，。；：]", note)[0][:_SHEET_NAME_LENGTH] or "Release"
        book.set_properties({"title": title, "comments": note} if note else {})
        sheet, bold = book.add_worksheet(title), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(table.columns) - 1, 16)
        columns = []
        for position, column in enumerate(table.columns):
            if max(map(len, (column.name, *column.values))) > _XLSX_CELL_LENGTH:
                raise BadInput(
                    tr(
                        'A value in "{column}" is too long for xlsx. Choose CSV.',
                        column=column.name,
                    )
                )
            sheet.write_string(0, position, column.name, bold)
            columns.append((_numbers(column) or column.values, column.codes.tolist()))
        # Row by row, so that the shared strings are numbered in the shuffled order.
        for row in range(len(table)):
            for position, (values, codes) in enumerate(columns):
                if isinstance(value := values[codes[row]], float):
                    sheet.write_number(row + 1, position, value)
                elif value or position == 0:  # An empty row must stay a row.
                    sheet.write_string(row + 1, position, value or BLANK)
    return out.getvalue()


def _parquet(table: Table, note: str) -> bytes:
    arrays = []
    for column in table.columns:
        if numbers := _numbers(column):
            whole = not any("." in value for value in column.values)
            distinct = pa.array(numbers, pa.float64()).cast(pa.int64() if whole else pa.float64())
        else:
            distinct = pa.array([value or None for value in column.values], pa.large_string())
        arrays.append(distinct.take(column.codes))
    out = io.BytesIO()
    pq.write_table(
        pa.table(arrays, names=table.names, metadata={"note": note} if note else None), out
    )
    return out.getvalue()
