"""Find where CSV rows end. Arrow lets a stray quote swallow the rows after it, and says nothing."""

import re

import pyarrow as pa
import pyarrow.compute as pc

_QUOTED = r'"[^"]*(?:""[^"]*)*"'
_QUOTED_LINE = r'"[^"\r\n]*(?:""[^"\r\n]*)*"'


def cut_rows(utf8: bytes, mark: str) -> tuple[bytes, bytes]:
    """The whole rows, and the rest: from the first that is cut off or whose quotes stay open."""
    if mark == " " or b' "' in utf8[(end := _rows_end(utf8, mark)) :]:
        utf8 = without_leading_spaces(utf8, mark)
        end = _rows_end(utf8, mark)
    return utf8[:end], utf8[end:]


def without_leading_spaces(utf8: bytes, mark: str) -> bytes:
    """Arrow takes a quote after a space for text, and each space of a run for a separator."""
    if mark != " " and b' "' not in utf8:
        return utf8
    spaces = rf'(?<![^{_ends(mark)}])(?=[ "]) *((?:{_QUOTED}?)?)'
    return b"".join(re.split(spaces.encode(), utf8))  # Keeps the group, faster than re.sub does.


def _rows_end(utf8: bytes, mark: str) -> int:
    utf8 = utf8.removesuffix(b"\r")  # Its "\n" may be in the next block.
    if b'"' not in utf8:
        return max(utf8.rfind(b"\n"), utf8.rfind(b"\r")) + 1
    ends = _ends(mark)
    plain, between = rf' *(?:[^ "{ends}][^{ends}]*)?', rf"\x{ord(mark):02x}"
    # Text may follow a closing quote only in a row on one line, which cannot hide another.
    cells = f"(?:{_QUOTED}|{plain})", f'(?:{_QUOTED_LINE}(?:[^"{ends}][^{ends}]*)?|{plain})'
    row = "|".join(f"{cell}(?:{between}{cell})*" for cell in cells)
    text = pa.array([utf8], pa.large_binary())
    rest = pc.replace_substring_regex(text, rf"\A(?:(?:{row})[\r\n])*", "")
    return len(utf8) - len(rest[0].as_py())


def _ends(mark: str) -> str:
    return rf"\x{ord(mark):02x}\r\n"
