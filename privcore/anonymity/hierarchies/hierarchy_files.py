"""Hierarchies in ARX's format: no header, and one row a value, as `value;level 1;…;*`."""

import csv
import io
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from privcore.anonymity.hierarchies.hierarchy import Hierarchy
from privcore.anonymity.hierarchies.levels import Exact, Grouping, Hidden
from privcore.errors import BadInput
from privcore.files.disk import load_bytes
from privcore.files.encoding import ENCODINGS, detect_encoding, to_utf8
from privcore.files.limits import check_file_size
from privcore.formatting import listed
from privcore.language import tr
from privcore.tables.read.delimited import detect_separator, read_rows
from privcore.tables.read.spelling import respell
from privcore.tables.table import BLANK, Column
from privcore.tables.values.cells import tidy_text

_MOST_LEVELS = 50
# A few short rows full of ";" and "*" can pass for UTF-16 that has no byte-order mark.
_ENCODINGS = ENCODINGS.keys() - {"UTF-16LE", "UTF-16BE"}


def load_hierarchy(column: Column, data: bytes) -> Hierarchy:
    try:
        check_file_size(len(data))
        utf8, encoding = to_utf8(data, detect_encoding(data, _ENCODINGS))
        rows = _rows(column, utf8)
        _check_tree(list(rows.values()))
    except BadInput as error:
        raise BadInput(
            tr(
                'The hierarchy for "{name}" was not loaded. {reason}',
                name=column.name,
                reason=error.message,
            )
        ) from None
    depth = len(next(iter(rows.values())))
    if missing := [value for value in column.values if value and value not in rows]:
        values = listed([tr('"{value}"', value=value) for value in missing])
        if encoding == "UTF-8":
            raise BadInput(
                tr(
                    'The hierarchy for "{name}" lacks {values}. Add a row for each.',
                    name=column.name,
                    values=values,
                )
            )
        raise BadInput(
            tr(
                'The hierarchy for "{name}" lacks {values}. Add a row for each, or save it '
                'as "CSV UTF-8" if it is not {encoding}.',
                name=column.name,
                values=values,
                encoding=encoding,
            )
        )
    levels = [
        Grouping(f"level {level}", {leaf: row[level] for leaf, row in rows.items()})
        for level in range(1, depth)
    ]
    if levels and len(set(levels[-1].labels.values())) == 1:
        levels.pop()  # Whatever the file calls its root, it is the hidden level.
    present = set(column.values)
    absent = tuple(leaf for leaf in rows if leaf not in present)
    hierarchy = Hierarchy(column, (Exact(), *levels, Hidden()), absent)
    if BLANK in present and BLANK not in rows and any(BLANK in g.labels.values() for g in levels):
        raise BadInput(
            tr('The hierarchy for "{name}" has an empty label. Fill it in.', name=column.name)
        )
    return hierarchy


def _rows(column: Column, utf8: bytes) -> dict[str, list[str]]:
    lines = utf8.strip().splitlines()[:20]
    separator = ";" if all(b";" in line for line in lines) else detect_separator(utf8)
    rows = [row for cells in read_rows(utf8, separator) if any(row := list(map(tidy_text, cells)))]
    if not rows:
        raise BadInput(tr("The file is empty."))
    for row in rows:
        while not row[-1]:
            row.pop()
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]) or len(row) > _MOST_LEVELS:
            raise BadInput(
                tr(
                    "Row {row:,} has {levels} levels. Give every row the same number, at most "
                    "{most}.",
                    row=number,
                    levels=len(row),
                    most=_MOST_LEVELS,
                )
            )
    # The table's dates and numbers were given one spelling, so the file's get the same.
    (respelled,), _ = respell([Column.of(column.name, (row[0] for row in rows))], [])
    present = set(column.values)
    by_leaf: dict[str, list[str]] = {}
    for row, spelling in zip(rows, respelled.cells(), strict=True):
        row[0] = row[0] if row[0] in present else spelling
        if by_leaf.setdefault(row[0], row) != row:
            raise BadInput(tr('"{value}" has two different rows. Keep one.', value=row[0]))
    return by_leaf


def _check_tree(rows: Sequence[Sequence[str]]) -> None:
    """The search relies on coarser levels never splitting what finer ones joined."""
    for level in range(1, len(rows[0]) - 1):
        parents: dict[str, str] = {}
        for row in rows:
            if parents.setdefault(row[level], row[level + 1]) != row[level + 1]:
                raise BadInput(
                    tr(
                        '"{value}" is under both "{first}" and "{second}". Put it under one.',
                        value=row[level],
                        first=parents[row[level]],
                        second=row[level + 1],
                    )
                )


def save_hierarchy(hierarchy: Hierarchy) -> bytes:
    out = io.StringIO()
    rows = zip(*map(hierarchy.labels, range(len(hierarchy.levels))), strict=True)
    csv.writer(out, delimiter=";", lineterminator="\n").writerows(sorted(rows))
    return out.getvalue().encode("utf-8-sig")  # Without the mark, Excel garbles Chinese.


def column_for_file(file_name: str, names: Iterable[str]) -> str | None:
    """The column that COLUMN.csv or ANYTHING_COLUMN.csv is for; the longest name wins."""
    stem = tidy_text(Path(file_name).stem).casefold()
    fitting = [n for n in names if stem == n.casefold() or stem.endswith(f"_{n.casefold()}")]
    return max(fitting, key=len, default=None)


def load_folder(
    folder: str | os.PathLike[str], names: Sequence[str], quasi: Mapping[str, Column]
) -> Mapping[str, Hierarchy]:
    if not Path(folder).is_dir():
        raise BadInput(
            tr('"{folder}" is not a folder. Name the one with the hierarchy files.', folder=folder)
        )
    paths: dict[str, Path] = {}
    for path in sorted(Path(folder).iterdir()):
        name = column_for_file(path.name, names) if path.suffix.lower() == ".csv" else None
        if name and name in quasi and paths.setdefault(name, path) != path:
            raise BadInput(
                tr(
                    '{first} and {second} are both for "{name}". Keep one.',
                    first=paths[name].name,
                    second=path.name,
                    name=name,
                )
            )
    return {name: load_hierarchy(quasi[name], load_bytes(path)) for name, path in paths.items()}
