"""Write a table as an SPSS or Stata file."""

import re
import tempfile
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from privcore.errors import BadInput
from privcore.language import tr
from privcore.tables.coding import Coding, coding_of
from privcore.tables.limits import MAX_LABELLED_CELLS
from privcore.tables.read.readstat import PROGRAMS, Package, check_installed
from privcore.tables.table import Column, Table
from privcore.tables.values.cells import cell_text

_ILLEGAL = {"sav": r"[^\w.$#@]+", "dta": r"\W+"}
_RESERVED = {
    "sav": r"(?i)all|and|by|eq|ge|gt|le|lt|ne|not|or|to|with",
    "dta": r"byte|double|float|if|in|int|long|str\d*|strL|using|with",
}
_SPSS_NAME_BYTES, _SPSS_LABEL_BYTES, _SPSS_TEXT_BYTES = 64, 255, 32_767
_STATA_NAME, _STATA_LABEL = 32, 80
_STATA_VERSION = 14  # The first with Unicode.


def write_labelled(table: Table, package: Package) -> bytes:
    check_installed()
    import pyreadstat

    if len(table) * len(table.columns) > MAX_LABELLED_CELLS:
        raise BadInput(
            tr(
                "At most {limit:,} cells are written for {program}. Choose CSV or Parquet.",
                limit=MAX_LABELLED_CELLS,
                program=PROGRAMS[package],
            )
        )
    codings = [coding_of(column, package) for column in table.columns]
    names = _legal_names(table.columns, codings, package)
    columns = dict(zip(names, table.columns, strict=True))
    coded = {name: coding for name, coding in zip(names, codings, strict=True) if coding}
    frame = pd.DataFrame({n: _cells(c, coded.get(n), package) for n, c in columns.items()})
    options: dict[str, Any] = {
        "column_labels": [_label(column, name, package) for name, column in columns.items()],
        "variable_value_labels": {
            name: dict(sorted(c.labels.items(), key=lambda p: (isinstance(p[0], str), p[0])))
            for name, c in coded.items()
        },
        "variable_format": {name: _display(c, package) for name, c in coded.items()},
    }
    try:
        # pyreadstat writes only to a path. The folder is this user's alone.
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "release"
            if package == "sav":
                pyreadstat.write_sav(frame, path, **options, **_spss_options(names, coded))
            else:
                missing: Any = {name: list(c.missing) for name, c in coded.items() if c.missing}
                pyreadstat.write_dta(
                    frame, path, version=_STATA_VERSION, missing_user_values=missing, **options
                )
            return path.read_bytes()
    except (OSError, pyreadstat.ReadstatError, pyreadstat.PyreadstatError):
        raise BadInput(
            tr(
                "The {program} file could not be written. Check that the folder for temporary "
                "files has room, or choose another format.",
                program=PROGRAMS[package],
            )
        ) from None


def _spss_options(names: Sequence[str], coded: dict[str, Coding]) -> dict[str, Any]:
    missing: dict[str, list[Any]] = {name: list(c.missing) for name, c in coded.items()}
    scales = {name for name, coding in coded.items() if not coding.is_category}
    return {
        "row_compress": True,
        "missing_ranges": {
            name: sorted(codes) if len(codes) <= 3 else [{"lo": min(codes), "hi": max(codes)}]
            for name, codes in missing.items()
        },
        "variable_measure": {name: "scale" if name in scales else "nominal" for name in names},
    }


def _cells(column: Column, coding: Coding | None, package: Package) -> "pd.Series[Any]":
    if coding is None:
        longest = max((len(value.encode()) for value in column.values), default=0)
        if package == "sav" and longest > _SPSS_TEXT_BYTES:
            raise BadInput(
                tr('A value in "{column}" is too long for SPSS. Choose CSV.', column=column.name)
            )
        return pd.Series(column.cells(), dtype="str")
    cells = [coding.cells.get(value) for value in column.values]
    if package == "dta" and coding.missing:
        cells = [float(cell) if isinstance(cell, int) else cell for cell in cells]
        return pd.Series(np.array(cells, dtype=object)[column.codes], dtype=object)
    return pd.Series(np.array(cells, dtype=np.float64)[column.codes])


def _display(coding: Coding, package: Package) -> str:
    """Wide enough for every number, since both programs round what they show."""
    if coding.date_format:
        return coding.date_format
    parts = [cell_text(cell).partition(".") for cell in coding.cells.values()]
    decimals = min(max((len(part[2]) for part in parts), default=0), 6)
    width = max(max((len(part[0]) for part in parts), default=0) + decimals + 1, 8)
    return f"F{width}.{decimals}" if package == "sav" else f"%{width}.{decimals}f"


def _label(column: Column, name: str, package: Package) -> str | None:
    label = ": ".join(filter(None, (column.name * (column.name != name), column.label)))
    return (_cut(label, _SPSS_LABEL_BYTES) if package == "sav" else label[:_STATA_LABEL]) or None


def _cut(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")


def _legal_names(
    columns: Sequence[Column], codings: Sequence[Coding | None], package: Package
) -> list[str]:
    fold = str.casefold if package == "sav" else str
    own = {fold(column.name) for column in columns}
    names: dict[str, str] = {}
    label_sets: set[str] = set()
    for column, coding in zip(columns, codings, strict=True):
        # pyreadstat names a Stata variable's labels after it, with a running number. That name
        # too must be short enough, and the only one.
        number = str(len(label_sets)) if package == "dta" and coding and coding.labels else ""
        for copy in count(1):
            name = _legal(column.alias or column.name, f"_{copy}" * (copy > 1), package, number)
            free = fold(name) not in names and (name == column.name or fold(name) not in own)
            if free and not (number and name + number in label_sets):
                break
        names[fold(name)] = name
        label_sets |= {name + number} if number else set()
    return list(names.values())


def _legal(name: str, ending: str, package: Package, reserved: str) -> str:
    legal = re.sub(_ILLEGAL[package], "_", name)
    # Python's \w also takes in signs such as ² and ①.
    legal = "".join(c if c.isascii() or c.isalpha() else "_" for c in legal)
    legal = legal if legal == name else legal.strip("_")
    if not legal[:1].isalpha() or re.fullmatch(_RESERVED[package], legal):
        legal = f"v_{legal}"
    if package == "sav":
        return _cut(legal, _SPSS_NAME_BYTES - len(ending)).rstrip(".") + ending
    return legal[: _STATA_NAME - len(ending + reserved)] + ending
