"""What a sheet shows or hides that its cells' values do not tell."""

import io
import re
from dataclasses import dataclass, field
from functools import cache

import xlrd

_CONDITION = re.compile(r"\[(<=?)(\d+)\]")
_DECORATION = re.compile(r'\[[^\]]*\]|[_*].|[\\"]')


@dataclass
class SheetMarks:
    """Rows and columns are counted from 0."""

    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    errors: dict[tuple[int, int], str] = field(default_factory=dict)
    digit_formats: dict[tuple[int, int], str] = field(default_factory=dict)
    uncalculated: list[tuple[int, int]] = field(default_factory=list)


@cache
def _sections(number_format: str) -> list[tuple[float, str]]:
    """Each mask for positive numbers, with the least number that is too large for it."""
    sections = []
    for section in number_format.split(";"):
        bound = _CONDITION.search(section)
        limit = int(bound[2]) + (bound[1] == "<=") if bound else float("inf")
        sections.append((limit, _DECORATION.sub("", section).strip()))
        if not bound:
            break
    return sections


@cache
def shapes_digits(number_format: str) -> bool:
    """Whether a format pads or groups a code's digits, as 00000-0000 does."""
    masks = [mask for _, mask in _sections(number_format)]
    return all(re.fullmatch(r"[0#() -]+", mask) for mask in masks) and any(
        re.search(r"00|[0#][() -]+[0#]", mask) for mask in masks
    )


def format_digits(digits: str, number_format: str) -> str:
    mask = next((m for limit, m in _sections(number_format) if int(digits) < limit), "#")
    first = len(mask) - len(mask.lstrip("() -"))
    shown = []
    for at in reversed(range(len(mask))):
        if mask[at] in "0#":
            taken = digits if at == first else digits[-1:]
            shown.append(taken or mask[at].strip("#"))
            digits = digits[: len(digits) - len(taken)]
        else:
            shown.append(mask[at])
    return "".join(reversed(shown))


def xls_marks(data: bytes, name: str) -> SheetMarks | None:
    """None if the file's formatting cannot be read."""
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, on_demand=True, logfile=io.StringIO()
        )
        sheet = book.sheet_by_name(name)
        formats = [book.format_map[xf.format_key].format_str or "" for xf in book.xf_list]
        marks = SheetMarks(
            {row for row, info in sheet.rowinfo_map.items() if info.hidden},
            {column for column, info in sheet.colinfo_map.items() if info.hidden},
        )
        for row in range(sheet.nrows):
            for column, cell in enumerate(sheet.row(row)):
                if cell.ctype == xlrd.XL_CELL_ERROR:
                    marks.errors[row, column] = xlrd.error_text_from_code[cell.value]
                elif shapes_digits(formats[cell.xf_index]):
                    marks.digit_formats[row, column] = formats[cell.xf_index]
    except Exception:  # xlrd has no class of its own for a file that it cannot parse.
        return None
    return marks
