"""One cell as text, whatever type the file or frame stored it in."""

import datetime as dt
import json
import math
import re
import unicodedata
from decimal import Decimal

import numpy as np

from privcore.tables.table import BLANK, Column

NESTED_TYPES = (list, tuple, dict, set, frozenset, np.ndarray)

_INVISIBLE = re.compile("[\x00\x1a\u200b\u2060\ufeff\u200e\u200f\u202a-\u202e]")
_ODD_SPACE = re.compile("[\u00a0\u2007\u2009\u202f\u3000]")
# Exporters write ="007" to keep Excel from dropping the zeros.
_TEXT_FORMULA = re.compile(r'="([^"]*)"')
_MAY_BE_UNTIDY = r'^[\s\x0b]|[\s\x0b]$|[^ -~\x{4e00}-\x{9fff}]|^="'


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if value is None:
        return BLANK
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float | np.floating):
        return _float_text(value)
    if isinstance(value, dt.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, bytes):
        return value.decode("utf-8", "backslashreplace")
    if isinstance(value, np.ndarray | set | frozenset):
        value = list(value)
    if isinstance(value, NESTED_TYPES):
        return json.dumps(value, ensure_ascii=False, default=cell_text, skipkeys=True)
    return str(value)


def _float_text(value: float | np.floating) -> str:
    if not math.isfinite(value):
        return BLANK if math.isnan(value) else str(value)
    return format(Decimal(str(value + 0)).normalize(), "f")


def tidy_text(text: str) -> str:
    """Drop the differences that nobody sees: outer spaces, invisible marks, split accents."""
    text = _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text)).strip().replace("\r\n", "\n")
    if wrapped := _TEXT_FORMULA.fullmatch(text):
        text = wrapped[1].strip()
    return unicodedata.normalize("NFC", text)


def tidy(column: Column) -> Column:
    return column.respelled(_MAY_BE_UNTIDY, tidy_text)
