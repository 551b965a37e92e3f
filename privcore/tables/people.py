"""Tell whose row is whose."""

from privcore.tables.kinds import is_missing
from privcore.tables.table import BLANK, Column, Ints, encode


def person_codes(column: Column) -> tuple[int, Ints]:
    """How many codes there are, and each row's; 0 is a blank. An ID typed in two ways is one."""
    ids = (BLANK if is_missing(v) else "".join(v.casefold().split()) for v in column.values)
    distinct, codes = encode([BLANK, *ids])
    return len(distinct), codes[1:][column.codes]
