"""Run ReadStat on standard input, and pickle what it finds to standard output.

This is a script, because some damaged files crash ReadStat and would take a dashboard with them.
It imports nothing of privcore, so that it starts quickly.
"""

import io
import pickle
import sys
from contextlib import suppress
from typing import Any

import numpy as np
import pyreadstat

_MOST_MEMORY = 6 << 30  # One long text that every row refers to unpacks without bound.


def _limit_process() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A crash must not put rows on disk.
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))


def _distinct(cells: list[Any]) -> tuple[list[Any], np.ndarray]:
    places = {cell: n for n, cell in enumerate(dict.fromkeys(cells))}
    codes = np.fromiter(map(places.__getitem__, cells), np.int32, len(cells))
    cells.clear()
    return list(places), codes


def _parse(data: bytes, file_format: str, limits: list[int]) -> dict[str, Any]:
    """The file's metadata, and its `cells` unless they are over a limit."""

    def read(**options: Any) -> Any:
        reader: Any = pyreadstat.read_sav if file_format == "sav" else pyreadstat.read_dta
        return reader(
            io.BytesIO(data),
            user_missing=True,
            disable_datetime_conversion=True,
            output_format="dict",
            **options,
        )

    try:
        declared = (read(metadataonly=True)[1].file_encoding or "").upper()
    except (pyreadstat.ReadstatError, UnicodeError):
        declared = ""
    # Latin-1 hands every byte over as it is, for the caller to decode.
    about, cells = read(metadataonly=True, encoding="ISO-8859-1")[1], None
    most_columns, most_cells, most_bytes = limits
    width = sum(about.variable_storage_width.values())
    most_rows = min(most_cells // max(about.number_columns, 1), most_bytes // max(width, 1))
    if about.number_columns <= most_columns and (about.number_rows or 0) <= most_rows:
        # A file need not say how many rows it has.
        columns, about = read(encoding="ISO-8859-1", row_limit=most_rows + 1)
        cells = list(map(_distinct, columns.values()))
    return {**vars(about), "file_encoding": declared, "cells": cells}


if __name__ == "__main__":
    _limit_process()
    found: dict[str, Any] | str
    try:
        found = _parse(sys.stdin.buffer.read(), sys.argv[1], list(map(int, sys.argv[2:])))
    except Exception as error:
        found = type(error).__name__  # Its message may quote a cell.
    pickle.dump(found, sys.stdout.buffer)
