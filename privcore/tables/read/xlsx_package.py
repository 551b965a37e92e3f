"""What the workbook reader does not tell of an xlsx file: sizes before loading, and marks."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from xml.etree import ElementTree

from privcore.errors import BadInput
from privcore.files.limits import check_unpacked_size
from privcore.language import tr
from privcore.tables.limits import MAX_COLUMNS, check_sheet_span
from privcore.tables.read.sheet_marks import SheetMarks, shapes_digits

_TAG = rb"<(?:\w+:)?"
_PLACE = rb'c\s[^>]*?\br="([A-Z]{1,3})(\d{1,9})"'
_FILLED_CELL = re.compile(_TAG + _PLACE + rb"[^>]*+(?<!/)>")
_ANY_FILLED_CELL = re.compile(_TAG + rb"c(?:\s[^>]*+)?(?<!/)>")
_ROW_START = re.compile(_TAG + rb"row[\s>]")
_FORMULA = rb"f\b[^>]*+(?:(?<=/)>|>[^<]*+</[^>]*+>)\s*"
_FORMULA_CELL = re.compile(
    _FILLED_CELL.pattern + rb"\s*" + _TAG + _FORMULA + rb"(?:" + _TAG + rb"v>([^<]*+))?"
)
_ERROR_CELL = re.compile(
    rb'(?=<[^>]*\st="e")'
    + _FILLED_CELL.pattern
    + rb"\s*(?:"
    + _TAG
    + _FORMULA
    + rb")?<[^>]*>(#[^<]*)"
)
_HIDDEN = re.compile(_TAG + rb'(row|col)\s(?=[^>]*\b(?:hidden="(?:1|true)"|width="0"))([^>]*)>')
_STYLE = re.compile(rb'\ss="(\d+)"')


def damaged_workbook() -> BadInput:
    return BadInput(
        tr(
            "The file is not a workbook, or it is damaged. Open it in a spreadsheet program and "
            "save it again as xlsx or CSV."
        )
    )


@contextmanager
def _damage_refused() -> Iterator[None]:
    try:
        yield
    except (
        zipfile.BadZipFile,
        zlib.error,
        ElementTree.ParseError,
        EOFError,
        RuntimeError,
        ValueError,
        KeyError,
    ):
        raise damaged_workbook() from None


class XlsxPackage:
    def __init__(self, data: bytes) -> None:
        with _damage_refused():
            self._zip = zipfile.ZipFile(io.BytesIO(data))
            self._parts = self._sheet_parts()
            self._check_size(None)

    @property
    def lists_sheets(self) -> bool:
        """False for other zipped workbooks, such as ods."""
        return bool(self._parts)

    def _members(self, sheet: str | None) -> list[zipfile.ZipInfo]:
        others = {part for name, part in self._parts.items() if name != sheet}
        return [member for member in self._zip.infolist() if member.filename not in others]

    def _check_size(self, sheet: str | None) -> None:
        check_unpacked_size(sum(member.file_size for member in self._members(sheet)))

    def repacked(self) -> bytes:
        """The same parts in a clean archive, for a reader that minds what Excel does not."""
        check_unpacked_size(sum(member.file_size for member in self._zip.infolist()))
        out = io.BytesIO()
        with _damage_refused(), zipfile.ZipFile(out, "w") as archive:
            for name in dict.fromkeys(self._zip.namelist()):
                archive.writestr(name, self._zip.read(name))
        return out.getvalue()

    def extent(self, sheet: str) -> tuple[int, int]:
        """About how many rows and cells a sheet fills, judged from its first megabytes."""
        if sheet not in self._parts:
            return 0, 0
        with _damage_refused():
            rows = _ROW_START.split(next(self._chunks(sheet), b""))
        cells = [len(_ANY_FILLED_CELL.findall(row)) for row in rows]
        return sum(map(bool, cells)), sum(cells)

    def marks(self, sheet: str) -> SheetMarks:
        """Refuses a sheet that is over the limits."""
        self._check_size(sheet)
        with _damage_refused():
            return self._scan(sheet)

    def _elements(self, part: str, path: str) -> list[ElementTree.Element]:
        if part not in self._zip.namelist():
            return []
        check_unpacked_size(self._zip.getinfo(part).file_size)
        return ElementTree.fromstring(self._zip.read(part)).findall(path)

    def _digit_formats(self) -> dict[bytes, str]:
        formats = {
            entry.get("numFmtId"): code
            for entry in self._elements("xl/styles.xml", "{*}numFmts/{*}numFmt")
            if shapes_digits(code := entry.get("formatCode", ""))
        }
        styles = [s.get("numFmtId") for s in self._elements("xl/styles.xml", "{*}cellXfs/{*}xf")]
        return {b"%d" % n: formats[style] for n, style in enumerate(styles) if style in formats}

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

    def _scan(self, sheet: str) -> SheetMarks:
        marks, formats = SheetMarks(), self._digit_formats()
        rows = columns = filled = 0
        results: dict[tuple[int, int], bytes] = {}
        for xml in self._chunks(sheet):
            if cells := _FILLED_CELL.findall(xml):
                rows = max(rows, *(int(row) for row in {row for _, row in cells}))
                columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
                filled += len(cells)
                check_sheet_span(rows=rows, columns=columns, filled=filled)
            for cell in _FILLED_CELL.finditer(xml) if formats else ():
                if (style := _STYLE.search(cell[0])) and style[1] in formats:
                    marks.digit_formats[_place(cell)] = formats[style[1]]
            for cell in _ERROR_CELL.finditer(xml) if b't="e"' in xml else ():
                marks.errors[_place(cell)] = cell[3].decode()
            for cell in _FORMULA_CELL.finditer(xml) if re.search(rb"[<:]f[ >/]", xml) else ():
                if not re.search(rb'\st="(?:str|inlineStr)"', cell[0]):  # Text may be empty.
                    results[_place(cell)] = cell[3] or b""
            if b'hidden="' in xml or b'width="0"' in xml:
                _add_hidden(marks, xml)
        # Some libraries store 0 for every formula, and ask Excel to calculate on opening.
        stale = self._elements("xl/workbook.xml", "{*}calcPr[@fullCalcOnLoad]")
        zeros = bool(stale) and set(results.values()) == {b"0"}
        marks.uncalculated = [place for place, result in results.items() if zeros or not result]
        return marks

    def _chunks(self, sheet: str) -> Iterator[bytes]:
        """The sheet's XML in pieces that never split a row."""
        with self._zip.open(self._parts[sheet]) as stream:
            rest = b""
            while block := stream.read(1 << 22):
                xml, end, rest = (rest[-(1 << 22) :] + block).rpartition(b"row>")
                yield xml + end
            yield rest


def _add_hidden(marks: SheetMarks, xml: bytes) -> None:
    for tag, attributes in _HIDDEN.findall(xml):
        numbers = {k: int(n) for k, n in re.findall(rb'\b(r|min|max)="(\d{1,9})"', attributes)}
        if tag == b"col":
            last = min(numbers[b"max"], MAX_COLUMNS)
            marks.hidden_columns.update(range(numbers[b"min"] - 1, last))
        elif b"r" in numbers:
            marks.hidden_rows.add(numbers[b"r"] - 1)


def _place(cell: re.Match[bytes]) -> tuple[int, int]:
    return int(cell[2]) - 1, _column_number(cell[1]) - 1


@cache
def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
