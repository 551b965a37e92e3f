"""Read a table that a web system exported as HTML or as Excel 2003 XML, often named .xls."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from lxml import etree

from privcore.errors import BadInput
from privcore.language import tr
from privcore.tables.limits import MAX_COLUMNS, MAX_SHEET_CELLS, check_shape
from privcore.tables.read.grid import Grid

WEB_START = re.compile(
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|!--|html|table|\?xml|meta|head|style|body|div)"
)


class _Cell(NamedTuple):
    text: str
    across: int
    down: int
    column: int  # Counted from 1; 0 for the next free one.
    hidden: bool


def read_web_table(utf8: bytes) -> tuple[Grid, int]:
    """The table with the most rows, and how many tables there are."""
    root = etree.fromstring(utf8, etree.HTMLParser(encoding="utf-8", huge_tree=True))
    styles = "" if root is None else " ".join(style.text or "" for style in root.iter("style"))
    unseen = set(re.findall(r"\.([\w-]{1,80})\s*\{[^{}]{0,500}?display\s*:\s*none", styles))
    tables: dict[tuple[str, ...], list[list[_Cell]]] = {}  # Pages of one table share their header.
    for table in () if root is None else root.iter("table"):
        if len(rows := list(_rows(table, unseen))) > 1:
            tables.setdefault(tuple(cell.text for cell in rows[0]), []).extend(rows)
    if not tables:
        raise BadInput(
            tr("The file is a web page or XML with no table. Save the table as xlsx or CSV.")
        )
    longest = max(tables.values(), key=len)
    grid = Grid.of_rows(_spread(longest))
    widest = max(longest, key=len)
    ends = accumulate(cell.across for cell in widest)
    return grid.hiding({end - 1 for end, c in zip(ends, widest, strict=True) if c.hidden}), len(
        tables
    )


def _rows(table: etree._Element, unseen: set[str]) -> Iterator[list[_Cell]]:
    for row in table.iter("tr", "row"):
        if next(row.iterancestors("table")) is table:
            yield [_cell(cell, unseen) for cell in row.iterchildren("td", "th", "cell")]


def _cell(cell: etree._Element, unseen: set[str]) -> _Cell:
    def number(name: str) -> int:
        digits = cell.get(name, "").strip()
        return min(int(digits), MAX_COLUMNS) if re.fullmatch("[0-9]{1,9}", digits) else 0

    etree.strip_elements(cell, "script", "style", "comment", with_tail=False)
    for block in cell.iter("br", "p", "div"):
        block.tail = f" {block.tail or ''}"
    return _Cell(
        " ".join("".join(cell.itertext()).split()),
        max(number("colspan"), number("ss:mergeacross") + 1),
        max(number("rowspan"), number("ss:mergedown") + 1),
        number("ss:index"),
        "hidden" in cell.attrib
        or bool(re.search(r"display\s*:\s*none", cell.get("style", "")))
        or not unseen.isdisjoint(cell.get("class", "").split()),
    )


def _spread(rows: Iterable[list[_Cell]]) -> list[list[str]]:
    """As in a sheet, a cell merged downwards holds for each of its rows."""
    lines: list[dict[int, str]] = []
    merged: dict[int, tuple[str, int]] = {}  # By column: the text, and the row that it ends before.
    width = 0
    for number, row in enumerate(rows):
        line = {at: text for at, (text, end) in merged.items() if number < end}
        at = 0
        for cell in row:
            at = max(at, cell.column - 1)
            while at in line:
                at += 1
            for offset in range(cell.across):
                line[at + offset] = "" if offset else cell.text
                if cell.down > 1:
                    merged[at + offset] = (line[at + offset], number + cell.down)
            width = max(width, at + cell.across)
            check_shape(rows=number + 1, columns=width, max_cells=MAX_SHEET_CELLS)
        lines.append(line)
    return [[line.get(at, "") for at in range(width)] for line in lines]
