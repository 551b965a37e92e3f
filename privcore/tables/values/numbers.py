"""Numbers in the spellings that people use. Anything with a leading zero is a code."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Literal

DecimalMark = Literal[".", ","]

PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,29})(?:\.[0-9]{1,30})?")
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．，－−", "0123456789.,--")
_SPELLINGS = {
    mark: re.compile(
        rf"-?(?:0|[1-9][0-9]{{0,29}}"
        rf"|[1-9][0-9]{{0,2}}([{group} '’])[0-9]{{3}}(?:\1[0-9]{{3}}){{0,3}})"
        # A larger exponent is a long code whose digits Excel has already lost.
        rf"(?:[{mark}][0-9]{{1,30}})?(?:[eE](?:\+0?[0-9]|-[01]?[0-9]))?"
    )
    for mark, group in ((".", ","), (",", "."))
}
_QUANTITY = re.compile(r"([$€£¥￥]?) ?(-?[0-9][0-9,.]*) ?([^\W\d_]{1,6}|[%$€£℃])?")


def respell_number(text: str, mark: DecimalMark) -> str | None:
    """The number in plain digits with a decimal point, or None if it is no number."""
    text = text.translate(_FULL_WIDTH)
    if not (match := _SPELLINGS[mark].fullmatch(text)):
        return None
    text = (text.replace(match[1], "") if match[1] else text).replace(",", ".")
    return format(Decimal(text).normalize(), "f") if "e" in text.lower() else text


def marks_shown_by(texts: Iterable[str]) -> set[DecimalMark]:
    """The decimal marks that values prove: 12,5 proves one, 1,250 does not."""
    shown: set[DecimalMark] = set()
    for text in texts:
        point, comma = respell_number(text, "."), respell_number(text, ",")
        if (point is None) != (comma is None):
            shown.add("," if point is None else ".")
    return shown


def parse_number(text: str) -> Decimal | None:
    return Decimal(text) if PLAIN_NUMBER.fullmatch(text) else None


def parse_quantity(text: str, unit: str) -> Decimal | None:
    """A number, alone or with the column's unit: 45, 45岁, ¥1,200, 07."""
    match = _QUANTITY.fullmatch(text)
    if not match or match[1] + (match[3] or "") not in ("", unit):
        return None
    digits = re.sub(r"^0+(?=[0-9])", "", match[2])
    return parse_number(respell_number(digits, ".") or respell_number(digits, ",") or "")


def usual_unit(texts: Sequence[str]) -> str:
    """The unit typed beside a column's numbers, if there is one."""
    units = Counter(m[1] + (m[3] or "") for m in map(_QUANTITY.fullmatch, texts) if m)
    del units[""]
    return units.most_common(1)[0][0] if len(units) == 1 or units.total() > len(texts) / 2 else ""
