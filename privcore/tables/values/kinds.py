"""Tell ages, numbers, codes, dates, coordinates and categories apart."""

import re

from privcore.tables.table import MISSING_MARK, Column
from privcore.tables.values.dates import parse_date
from privcore.tables.values.numbers import parse_number, parse_quantity, usual_unit
from privcore.tables.values.recognizers import is_coordinate, is_postcode
from privcore.tables.words.headers import (
    header_concept,
    header_has,
    header_kind,
    is_opaque,
    numbered_thing,
)
from privcore.tables.words.lexicon import Kind, value_pattern

_CODE = re.compile(r"(?=.*[0-9])[A-Za-z0-9][A-Za-z0-9 ._/-]{1,39}")
_RANGE = re.compile(r"[0-9]{1,3} ?- ?[0-9]{1,3}")
_WITH_CODE = re.compile(r" \[code [^\]]*\]$")


def header_of(column: Column) -> str:
    """Of a column's name and its label, the one that better tells what kind of values it has."""
    name, label = column.name, column.label
    if not label or header_kind(name):
        return name
    if header_kind(label):
        return label
    return name if header_concept(name) or numbered_thing(name) is not None else label


def kind_of(column: Column) -> Kind:
    header = header_of(column)
    concept = header_concept(header, weak=True)
    named = concept.kind if concept else None
    # Codes that were read as their labels are codes no longer.
    if named is Kind.CODE and not (column.codebook and column.mostly(column.codebook.get)):
        return Kind.CODE
    expected = named is Kind.DATE
    if column.mostly(lambda v: (d := parse_date(v, expected=expected)) and (d.month or len(v) > 5)):
        return Kind.DATE
    unit = usual_unit(column.sample())
    if column.mostly(lambda v: parse_quantity(v, unit) is not None, 0.6):
        if named in (Kind.AGE, Kind.COORDINATE):
            return named
        opaque = not concept and is_opaque(header)
        if not _numbers_are_codes(column, vague_header=opaque):
            return Kind.COORDINATE if opaque and column.mostly(is_coordinate) else Kind.NUMBER
    if column.mostly(is_coordinate):
        return Kind.COORDINATE
    coded = column.mostly(lambda v: _CODE.fullmatch(v) and not _RANGE.fullmatch(v))
    return Kind.CODE if coded else Kind.CATEGORY


def _numbers_are_codes(column: Column, *, vague_header: bool) -> bool:
    sample = column.sample()
    if any(re.fullmatch(r"0[0-9]{2,}", value) for value in sample):
        return True
    if numbered_thing(header_of(column)) is not None:
        return any(len(value) > 2 and "." not in value for value in sample)
    one_length = len(set(map(len, sample))) == 1
    return vague_header and one_length and column.mostly(is_postcode)


def is_ordered(column: Column) -> bool:
    """Whether a column holds amounts, whose values can be near to or far from each other."""
    known = [value for value in column.values if not says_nothing(value)]
    if not known or any(parse_number(value) is None for value in known):
        return False
    # A diagnosis of 250 is not almost a diagnosis of 251.
    coded = ("code", "id", "diagnosis", "disease", "编码", "代码", "诊断", "病种")
    headers = filter(None, (column.name, column.label))
    return not any(header_kind(h) is Kind.CODE or header_has(h, coded) for h in headers)


def as_missing(text: str) -> str:
    """How a value reads that its file declares missing."""
    return f"{MISSING_MARK}{text}]"


def without_missing_mark(value: str) -> str:
    return value[len(MISSING_MARK) : -1] if _is_marked(value) else value


def _is_marked(value: str) -> bool:
    return value.startswith(MISSING_MARK) and value.endswith("]")


def with_code(label: str, code: str) -> str:
    """How a value reads whose label other codes have too."""
    return f"{label} [code {code}]"


def without_code(value: str) -> str:
    return _WITH_CODE.sub("", value) if value.endswith("]") else value


def is_missing(value: str) -> bool:
    return not value or _is_marked(value) or bool(value_pattern("missing").fullmatch(value))


def says_nothing(value: str) -> bool:
    """Whether a value is missing, or an answer such as "Prefer not to say"."""
    if value[:1].isdigit():
        return False
    value = without_code(value)
    return is_missing(value) or bool(value_pattern("no_answer").fullmatch(value))
