"""A bulletin as a workbook that is ready to publish."""

import io
from itertools import product

import numpy as np
import pandas as pd
import xlsxwriter
from xlsxwriter.worksheet import Worksheet

from privcore.dp.products.bulletin import UNDECLARED, CrossTable, FittedTables
from privcore.language import said, tr
from privcore.present import product_text
from privcore.present.text import value
from privcore.workspace.ledger import Charge

Row = list[str | int]


def _label(label: str) -> str:
    """A stored label, for display."""
    return str(said(UNDECLARED) if label == UNDECLARED else value(label))


def cross_table(table: CrossTable) -> list[Row]:
    """A header and rows with totals. The last of two or more columns runs across."""
    flat, total = len(table.columns) == 1, str(tr("Total"))
    down = table.labels if flat else table.labels[:-1]
    across = [str(tr("Count"))] if flat else [*map(_label, table.labels[-1]), total]
    counts = np.reshape(table.counts, (-1, 1 if flat else len(table.labels[-1])))
    if not flat:
        counts = np.column_stack([counts, counts.sum(axis=1)])
    stubs = [*(list(map(_label, own)) for own in product(*down)), [total, *[""] * (len(down) - 1)]]
    figures = np.vstack([counts, counts.sum(axis=0)]).tolist()
    body = ([*stub, *own] for stub, own in zip(stubs, figures, strict=True))
    return [[*table.columns[: len(down)], *across], *body]


def cross_frame(table: CrossTable) -> pd.DataFrame:
    header, *body = cross_table(table)
    # A page needs distinct names, and a category may be called as a column is.
    names = [f"{name}{' ' * header[:n].count(name)}" for n, name in enumerate(header)]
    return pd.DataFrame(body, columns=names)


def workbook(charge: Charge, fitted: FittedTables) -> bytes:
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        book.set_properties({"title": tr("Bulletin of {dataset}", dataset=charge.dataset)})
        number = {"num_format": "#,##0"}
        title, quiet = (
            book.add_format({"bold": True, "font_size": 13}),
            book.add_format({"italic": True}),
        )
        head = book.add_format({"bold": True, "bottom": 1, "text_wrap": True, "valign": "top"})
        plain, total = book.add_format(number), book.add_format({"bold": True, "top": 1, **number})
        wrapped = book.add_format({"text_wrap": True, "valign": "top"})

        for n, table in enumerate(fitted.tables, 1):
            sheet, (header, *body, last) = (
                book.add_worksheet(tr("Table {number}", number=n)),
                cross_table(table),
            )
            stubs = max(len(table.columns) - 1, 1)
            _write(
                sheet,
                0,
                [tr("Table {number}. {title}", number=n, title=product_text.title(table.columns))],
                title,
            )
            _write(sheet, 1, [product_text.table_note(fitted)], quiet)
            _write(sheet, 3, header, head)
            for at, row in enumerate([*body, last], 4):
                _write(sheet, at, row, total if row is last else plain)
            sheet.set_column(0, stubs - 1, 24)
            sheet.set_column(stubs, len(header) - 1, 14)
            sheet.freeze_panes(4, stubs)
            sheet.repeat_rows(3)
            sheet.fit_to_pages(1, 0)

        sheet = book.add_worksheet(tr("Method"))
        sheet.set_column(0, 0, 24)
        sheet.set_column(1, 1, 100)
        sheet.fit_to_pages(1, 0)
        _write(sheet, 0, [tr("Method and error")], title)
        for at, pair in enumerate(product_text.method(charge, fitted), 2):
            _write(sheet, at, list(pair), wrapped)

        sheet = book.add_worksheet(tr("All cells"))
        sheet.set_column(0, 5, 14)
        sheet.set_column(1, 1, 44)
        # One message, since "From" alone means something else in the log.
        _write(sheet, 0, [*tr("Table|Cell|Count|From|To|Noisy count").split("|")], head)
        cells = ((n, c) for n, table in enumerate(fitted.tables, 1) for c in fitted.cells(table))
        for at, (n, cell) in enumerate(cells, 1):
            label = " / ".join(map(_label, cell.labels))
            _write(sheet, at, [n, label, cell.count, *cell.interval, cell.noisy_count], plain)
    return out.getvalue()


def _write(sheet: Worksheet, at: int, row: Row, style: object) -> None:
    """Text is written as text, so that none is taken for a formula."""
    for position, cell in enumerate(row):
        write = sheet.write_string if isinstance(cell, str) else sheet.write_number
        write(at, position, cell, style)
