"""What the workbook reader does not tell: the size before loading, and zero-padding formats."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import cache
from xml.etree import ElementTree

from privcore.errors import BadInput
from privcore.tables.limits import MAX_SHEET_CELLS, check_shape, check_unpacked_size

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^>]*?\br="([A-Z]{1,3})(\d{1,9})"[^>]*+(?<!/)>')
_STYLE = re.compile(rb'\ss="(\d+)"')
_ZERO_FORMAT = re.compile(r"(?:\[[^\]]*\])*(00+)(?:_.)?(?:;.*)?")
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ElementTree.ParseError,
    EOFError,
    RuntimeError,
    ValueError,
)


def damaged_workbook() -> BadInput:
    return BadInput(
        "The file is not a workbook, or it is damaged. Open it in a spreadsheet program and save "
        "it again as xlsx or CSV."
    )


class XlsxPackage:
    """Opening one refuses a workbook that is over the limits."""

    def __init__(self, data: bytes) -> None:
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
            check_unpacked_size(sum(member.file_size for member in self._zip.infolist()))
            self._digits = self._padding_by_style()
            self._padded = {name: self._scan(part) for name, part in self._sheet_parts().items()}
        except _DAMAGE:
            raise damaged_workbook() from None

    def zero_padded(self, sheet: str) -> list[tuple[int, int, int]]:
        """Row, column and length of each number that Excel shows with leading zeros."""
        return self._padded.get(sheet, [])

    def _elements(self, part: str, path: str) -> list[ElementTree.Element]:
        if part not in self._zip.namelist():
            return []
        return ElementTree.fromstring(self._zip.read(part)).findall(path)

    def _padding_by_style(self) -> dict[bytes, int]:
        digits = {
            entry.get("numFmtId"): len(zeros[1])
            for entry in self._elements("xl/styles.xml", "{*}numFmts/{*}numFmt")
            if (zeros := _ZERO_FORMAT.fullmatch(entry.get("formatCode", "")))
        }
        styles = [s.get("numFmtId") for s in self._elements("xl/styles.xml", "{*}cellXfs/{*}xf")]
        return {b"%d" % n: digits[style] for n, style in enumerate(styles) if style in digits}

    def _sheet_parts(self) -> dict[str, str]:
        targets = {
            link.get("Id"): "xl/" + link.get("Target", "").removeprefix("/").removeprefix("xl/")
            for link in self._elements("xl/_rels/workbook.xml.rels", "{*}Relationship")
        }
        return {
            sheet.get("name", ""): targets[link]
            for sheet in self._elements("xl/workbook.xml", "{*}sheets/{*}sheet")
            for key, link in sheet.items()
            if key.endswith("}id") and targets.get(link) in self._zip.namelist()
        }

    def _scan(self, part: str) -> list[tuple[int, int, int]]:
        rows = columns = 0
        padded = []
        for xml in self._chunks(part):
            if cells := _FILLED_CELL.findall(xml):
                rows = max(rows, *(int(row) for row in {row for _, row in cells}))
                columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
                check_shape(rows=rows, columns=columns, max_cells=MAX_SHEET_CELLS)
            for cell in _FILLED_CELL.finditer(xml) if self._digits else ():
                style = _STYLE.search(cell[0])
                if style and style[1] in self._digits:
                    place = int(cell[2]) - 1, _column_number(cell[1]) - 1
                    padded.append((*place, self._digits[style[1]]))
        return padded

    def _chunks(self, part: str) -> Iterator[bytes]:
        """The part's XML in pieces that never split a tag."""
        with self._zip.open(part) as stream:
            rest = b""
            while block := stream.read(1 << 22):
                xml, _, rest = (rest[-1000:] + block).rpartition(b">")
                yield xml + b">"


@cache
def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
