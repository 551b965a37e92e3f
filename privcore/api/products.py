"""Bulletins and synthetic tables, as programs and the command line get them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from privcore.api.release_files import check_outputs
from privcore.api.sources import FilePath
from privcore.dp.products.bulletin import FittedTables
from privcore.dp.products.drawing import draw
from privcore.dp.products.synthesis import Model
from privcore.errors import BadInput
from privcore.files.disk import save
from privcore.language import Message, said, sentences, tr
from privcore.present import bulletin_workbook, privacy_text, product_text
from privcore.tables.writing import Format, check_row_count, write_table
from privcore.workspace.queries import Receipt

BULLETIN_FORMATS: tuple[Format, ...] = ("xlsx",)
SYNTHETIC_FORMATS: tuple[Format, ...] = ("csv", "xlsx", "parquet")


def format_among(path: FilePath, formats: Iterable[Format]) -> Format:
    by_ending = {f".{own}": own for own in formats}
    if found := by_ending.get(Path(path).suffix.lower()):
        return found
    raise BadInput(
        tr(
            '"{name}" must end in {endings}.',
            name=Path(path).name,
            endings=Message(lambda: tr(" or ").join(by_ending)),
        )
    )


def check_size(rows: int | None, file_format: Format) -> None:
    check_row_count(rows or 0, file_format)


def check_output(path: str, formats: Iterable[Format], rows: int | None = None) -> None:
    """Refuse, before anything is charged, a file that could not be written."""
    check_size(rows, format_among(path, formats))
    check_outputs([], path)


class _Product:
    def __init__(self, receipt: Receipt, *, paid: bool) -> None:
        self._charge, budget = receipt.charge, receipt.budget
        self.id, self.epsilon = receipt.charge.id, float(receipt.charge.epsilon) * paid
        self.budget, self.spent = float(budget.total), float(budget.spent)
        self.remaining = float(budget.remaining)
        self._cost = privacy_text.cost(receipt, paid=paid)

    def _figures(self, *more: str) -> dict[str, Any]:
        names = ("id", "epsilon", "budget", "spent", "remaining", *more)
        return {name: getattr(self, name) for name in names}

    def _file_name(self, kind: str, file_format: Format) -> str:
        stem = "".join(c if c.isalnum() or c in " -_" else "_" for c in self._charge.dataset)
        return f"{stem}-{kind}-{self.id}.{file_format}"


class Bulletin(_Product):
    """Cross-tables of whole counts that add up. Made by `Workspace.bulletin`.

    Each of `tables` has `columns` and `cells`; a cell has `labels`, `count`, `noisy_count` and
    `interval`. Every table sums to `total`, and shared margins differ by at most `margin_gap`.
    `id` finds it again. `epsilon` was charged, which leaves `remaining` of the `budget`, with
    `spent` in all. Printing it gives the command's text.
    """

    def __init__(self, receipt: Receipt, fitted: FittedTables, *, paid: bool) -> None:
        super().__init__(receipt, paid=paid)
        self._fitted, self.total, self.margin_gap = fitted, fitted.total, fitted.margin_gap
        self.file_name = self._file_name("bulletin", "xlsx")
        self.summary = sentences(
            [product_text.table_note(fitted), product_text.consistency(fitted)]
        )

    @property
    def tables(self) -> list[dict[str, Any]]:
        """As plain JSON values."""
        return [
            {
                "columns": list(table.columns),
                "cells": [
                    vars(cell) | {"labels": list(cell.labels), "interval": list(cell.interval)}
                    for cell in self._fitted.cells(table)
                ],
            }
            for table in self._fitted.tables
        ]

    def to_dict(self) -> dict[str, Any]:
        """What `privcore bulletin --json` prints."""
        return self._figures("total", "margin_gap", "tables")

    def to_frame(self, position: int = 0) -> pd.DataFrame:
        """One of the tables, laid out with its totals."""
        return bulletin_workbook.cross_frame(self._fitted.tables[position])

    def to_bytes(self) -> bytes:
        """The workbook: a sheet for each table, one on method and error, and one of all cells."""
        return bulletin_workbook.workbook(self._charge, self._fitted)

    def save(self, path: FilePath) -> None:
        """Write that workbook as .xlsx. `file_name` suggests a name."""
        format_among(path, BULLETIN_FORMATS)
        save(path, self.to_bytes())

    def __str__(self) -> str:
        title = tr("Bulletin {number}.", number=self.id)
        return f"{sentences([title, self.summary])}\n\n{said(self._cost)}"


class SyntheticTable(_Product):
    """Rows drawn from a private model of a dataset. Made by `Workspace.synthesize`.

    It has `rows` rows, and `id` draws more, free. `epsilon` was charged, which leaves `remaining`
    of the `budget`, with `spent` in all. Printing it gives the command's text.
    """

    def __init__(self, receipt: Receipt, model: Model, rows: int | None, *, paid: bool) -> None:
        super().__init__(receipt, paid=paid)
        self._model, self._table = model, draw(model, rows)
        self.rows, self.target = len(self._table), model.target
        self.file_name = self._file_name("synthetic", "csv")

    def to_dict(self) -> dict[str, Any]:
        """What `privcore synthesize --json` prints."""
        return self._figures("rows", "target")

    def to_frame(self) -> pd.DataFrame:
        """The rows as text."""
        return self._table.to_pandas()

    def to_bytes(self, file_format: Format) -> bytes:
        """The file. In "xlsx" and "parquet" its metadata says that it is synthetic."""
        return write_table(self._table, file_format, product_text.synthetic_note(self._charge))

    def save(self, path: FilePath) -> None:
        """Write .csv, .xlsx or .parquet. `file_name` suggests a name that marks it as synthetic."""
        save(path, self.to_bytes(format_among(path, SYNTHETIC_FORMATS)))

    def __str__(self) -> str:
        about = product_text.about_synthesis(self._model)
        title = tr("Synthesis {number}: {rows:,} rows.", number=self.id, rows=self.rows)
        return f"{sentences([title, about])}\n\n{said(self._cost)}"
