"""Text columns from SPSS and Stata files, whose numbers have labels and declared missing values."""

import re
from collections import Counter
from contextlib import suppress

import numpy as np

from privcore.formatting import listed
from privcore.language import tr
from privcore.tables.read.readstat import Cell, Package, Variable, read_variables
from privcore.tables.table import BLANK, Coded, Column
from privcore.tables.values.cells import cell_text, tidy_text
from privcore.tables.values.kinds import as_missing, says_nothing, with_code
from privcore.tables.values.serial_dates import date_reader

_LEADING_ZEROS = re.compile(r"N(\d\d?)|%0(\d\d?)\.0f")
_LONGEST_SCALE = 10
_LABELS, _PARTLY, _SCALE, _SHARED, _MISSING = "labels", "partly", "scale", "shared", "missing"


def labelled_columns(
    data: bytes, package: Package, encoding: str | None = None
) -> tuple[list[Column], list[str], str]:
    """The columns, notes on how they were read, and the encoding."""
    notes: list[str] = []
    variables, encoding = read_variables(data, package, encoding, notes)
    remarks: dict[str, list[str]] = {r: [] for r in (_LABELS, _PARTLY, _SCALE, _SHARED, _MISSING)}
    columns = []
    for variable in variables:
        column, applying = _column(variable)
        columns.append(column)
        for remark in applying:
            remarks[remark].append(column.name)
    notes += [_note(remark, listed(names)) for remark, names in remarks.items() if names]
    return columns, notes, encoding


def _note(remark: str, names: str) -> str:
    if remark == _LABELS:
        return tr("Codes in {names} were read as their labels.", names=names)
    if remark == _PARTLY:
        return tr(
            "In {names}, only some values have labels. The others stay as they are.", names=names
        )
    if remark == _SCALE:
        return tr(
            "In {names}, the labels only mark points on a scale, so the numbers were kept.",
            names=names,
        )
    if remark == _SHARED:
        return tr(
            'In {names}, several codes have one label, and read like "Other [code 3]". They tell '
            "people apart, but count as one sensitive value.",
            names=names,
        )
    return tr(
        'Values declared missing in {names} read like "[missing: Refused]". They tell people '
        "apart, but count neither as numbers nor as sensitive values.",
        names=names,
    )


def _column(variable: Variable) -> tuple[Column, list[str]]:
    """Cells that differ in the file get different texts, as they differ for its recipient."""
    plain = {cell: _plain_text(cell, variable) for cell in variable.values}
    missing = {cell for cell, text in plain.items() if text and variable.is_missing(cell)}
    known = {cell: tidy_text(label) for cell, label in variable.value_labels.items()}
    labels = {cell: known[cell] for cell in plain if known.get(cell)}
    bare = [
        cell for cell, text in plain.items() if text and not (cell in labels or cell in missing)
    ]
    points = _scale_points(variable, bare)
    shown = {cell: label for cell, label in labels.items() if cell not in points}
    texts = plain | shown
    uses = Counter((text, cell in missing) for cell, text in texts.items())
    shared = [cell for cell, label in shown.items() if uses[label, cell in missing] > 1]
    texts |= {cell: with_code(shown[cell], plain[cell]) for cell in shared}
    texts |= {cell: as_missing(texts[cell]) for cell in missing}
    codebook = None
    if variable.storage != "string":
        codebook = {
            texts[cell]: Coded(cell, labels[cell] if cell in points else BLANK)
            for cell in {*labels, *missing}
            if cell is not None
        }
    label = " ".join(tidy_text(variable.label).split())
    column = Column(variable.name, (), variable.codes, label=label, codebook=codebook)
    labelled = shown.keys() - missing
    remarks = {
        _PARTLY if bare else _LABELS: labelled,
        _SCALE: points,
        _SHARED: shared,
        _MISSING: missing,
    }
    column = column.relabel(texts[cell] for cell in variable.values)
    return column, [remark for remark, cells in remarks.items() if cells]


def _plain_text(cell: Cell, variable: Variable) -> str:
    if cell is None:
        return BLANK
    if isinstance(cell, str):
        return cell if variable.storage == "string" else f".{cell}"
    if (read_date := date_reader(variable.display)) and not variable.is_missing(cell):
        with suppress(OverflowError, ValueError):
            return read_date(cell)
    # Stata's usual type holds 1.1 as 1.10000002.
    text = cell_text(np.float32(cell) if variable.storage == "float" and cell % 1 else cell)
    if text.isdigit() and (padded := _LEADING_ZEROS.fullmatch(variable.display)):
        return text.zfill(int(padded[1] or padded[2]))
    return text


def _scale_points(variable: Variable, bare: list[Cell]) -> set[float]:
    """The labelled codes of a rating such as 1 = Never, 2, 3, 4, 5 = Always, which are amounts."""
    points = {
        cell
        for cell, label in variable.value_labels.items()
        if isinstance(cell, int | float) and not (variable.is_missing(cell) or says_nothing(label))
    }
    if not bare or len(points) < 2:
        return set()
    low, high = min(points), max(points)
    spaced = high - low <= _LONGEST_SCALE and not {low + 1, high - 1} & points
    between = all(isinstance(cell, int | float) and low < cell < high for cell in bare)
    return points if spaced and between else set()
