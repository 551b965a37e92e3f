"""Suggest each column's role from its header and its values, with the reason."""

import re
from collections import Counter
from dataclasses import dataclass

from privcore.phrases import counted, listed
from privcore.tables import recognizers
from privcore.tables.kinds import kind_of
from privcore.tables.lexicon import (
    Concept,
    Kind,
    Role,
    concept,
    header_concept,
    header_has,
    header_numbers_people,
    value_concept,
    words,
)
from privcore.tables.table import BLANK, Column, Table

_MOSTLY_DISTINCT = 0.9


@dataclass(frozen=True)
class Suggestion:
    role: Role
    reason: str
    concept: Concept | None = None
    caution: str = ""  # What the column gives away if it is released.


def suggest(table: Table) -> dict[str, Suggestion]:
    found = {column.name: _by_header_or_values(column) for column in table.columns}
    names = [table[n] for n, s in found.items() if s and s.concept and s.concept.key == "name"]
    nothing_outside = not any(s and s.role is Role.QUASI for s in found.values())
    unknown = (
        Suggestion(Role.QUASI, "Not recognized, and nothing else was: checked to be safe.")
        if nothing_outside
        else Suggestion(Role.ORDINARY, "Not recognized. Change it if outsiders could know this.")
    )
    return {c.name: _with_caution(c, found[c.name] or unknown, names) for c in table.columns}


def _from_header(found: Concept) -> Suggestion:
    return Suggestion(found.role, f"The header suggests {found.says}.", found)


def _from_values(key: str, says: str) -> Suggestion:
    return Suggestion(concept(key).role, f"The values look like {says}.", concept(key))


def _distinct_share(column: Column) -> float:
    return (len(column.values) - (BLANK in column.values)) / max(int(column.filled.sum()), 1)


def _by_header_or_values(column: Column) -> Suggestion | None:
    if not any(column.values):
        return Suggestion(Role.ORDINARY, "The column is empty.")
    named = header_concept(column.name)
    for recognizer in recognizers.RECOGNIZERS:
        if column.mostly(recognizer.fits, 0.5):
            return _from_values(recognizer.concept, recognizer.says)
    if named and named.role is Role.IDENTIFIER and (suggestion := _named_identifier(column, named)):
        return suggestion
    if suggestion := _names_or_numbers(column, named):
        return suggestion
    if named and named.role is not Role.IDENTIFIER:
        dated = named.role is Role.SENSITIVE and kind_of(column) is Kind.DATE
        return _from_values("date", "dates") if dated else _from_header(named)
    return _by_values(column)


def _named_identifier(column: Column, named: Concept) -> Suggestion | None:
    """A header may only mention an identifier, as in "phone type" or an address of U or R."""
    sample = column.sample()
    few = len(sample) <= 30 and _distinct_share(column) <= 0.5
    if named.key == "address" and few and not any(re.search(r"\d", value) for value in sample):
        return Suggestion(Role.QUASI, "An address, but only a few broad values.", concept("place"))
    if named.key != "name" and few and not any(re.search(r"\d\d|@", value) for value in sample):
        return None
    return _from_header(named)


def _names_or_numbers(column: Column, named: Concept | None) -> Suggestion | None:
    """Headers that are identifiers or not, depending on what is named or numbered."""
    header = column.name
    if header_numbers_people(header):
        return _from_header(concept("person_number"))
    if header_has(header, ("name",)):
        of_thing = named or header_concept(header, weak=True) or header_has(header, words("things"))
        if header_has(header, words("people")) or not of_thing or _holds_names(column):
            return _from_header(concept("name"))
    numbered = header_has(header, words("number_words")) and not header_has(header, ("of",))
    if not numbered or (named and named.kind):
        return None
    bare = header.casefold() in words("number_words") - {"code", "num", "number", "代码", "编码"}
    if bare or _distinct_share(column) > (_MOSTLY_DISTINCT if named else 0.5):
        return Suggestion(Role.IDENTIFIER, "A number that points back to the original record.")
    if not named and header_has(header, ("id", "identifier", "编号", "編號")):
        if len(column.values) > 20 and _distinct_share(column) > 0.05:
            return Suggestion(Role.IDENTIFIER, "An ID that few rows share.")
        return Suggestion(Role.QUASI, "An ID that groups of rows share.")
    return None


def _holds_names(column: Column) -> bool:
    sample = column.sample()
    if len(sample) < 2 or any(map(value_concept, sample)):
        return False
    chinese = sum(map(recognizers.is_chinese_name, sample)) / len(sample)
    latin = sum(map(recognizers.is_latin_name, sample)) / len(sample)
    if len(sample) < 8:
        return (
            max(chinese, latin) >= (0.75 if _distinct_share(column) > 0.5 else 1)
            and len(sample) > 2
        )
    return chinese >= 0.8 or latin >= 0.35


def _by_values(column: Column) -> Suggestion | None:
    for test, key, says in (
        (recognizers.is_other_id, "government_id", "ID numbers"),
        (recognizers.is_account_number, "account", "account or device numbers"),
        (recognizers.is_street_address, "address", "street addresses"),
    ):
        if column.mostly(test, 0.6):
            return _from_values(key, says)
    if _holds_names(column):
        return _from_values("name", "people's names")
    sample = column.sample()
    for found, hits in Counter(map(value_concept, sample)).most_common(2):
        if found and hits >= min(2, len(sample)) and hits >= 0.4 * len(sample):
            return _from_values(found.key, found.says)
    kind = kind_of(column)
    if kind is Kind.DATE or column.mostly(re.compile(r"\d\d?([/-])\d\d?\1\d\d").fullmatch):
        return _from_values("date", "dates")
    if (vague := header_concept(column.name, weak=True)) and vague.role is not Role.IDENTIFIER:
        return _from_header(vague)
    if kind is Kind.COORDINATE:
        return _from_values("coordinate", "map coordinates")
    if _is_row_code(column, kind):
        return Suggestion(Role.IDENTIFIER, "A code that differs in nearly every row.")
    if kind is Kind.CODE and column.mostly(recognizers.is_postcode):
        return _from_values("postcode", "postcodes")
    return None


def _is_row_code(column: Column, kind: Kind) -> bool:
    sample = column.sample()
    whole = all(value.isascii() and value.isdigit() for value in sample)
    long_code = (kind is Kind.CODE or whole) and min(map(len, sample)) >= 7
    if len(sample) < 5 or _distinct_share(column) < (0.2 if long_code else _MOSTLY_DISTINCT):
        return False
    if kind is Kind.CODE or long_code:
        return True
    if whole:  # Row numbers fill their range; amounts do not.
        numbers = [int(value) for value in sample]
        return _distinct_share(column) == 1 and max(numbers) - min(numbers) < 2 * len(column.values)
    one_word = all(re.fullmatch(r"[!-~]*[A-Za-z][!-~]*", value) for value in sample)
    return one_word and len(sample) >= 20 and _distinct_share(column) == 1


def _is_free_text(column: Column) -> bool:
    def wordy(text: str) -> bool:
        return text.count(" ") >= 4 or len(re.findall(r"[\u3400-\u9fff]", text)) >= 10

    return column.mostly(wordy, 0.3) and len(column.values) > 3 and _distinct_share(column) > 0.3


def _with_caution(column: Column, suggestion: Suggestion, names: list[Column]) -> Suggestion:
    """Search every value, since one phone number in a comment is enough to name someone."""
    if suggestion.role is Role.IDENTIFIER:
        return suggestion
    free_text = _is_free_text(column)
    held = {r.says: r.rows_holding(column) for r in recognizers.RECOGNIZERS if _may_hold(column, r)}
    if free_text or header_has(column.name, words("text_words")):
        held["names from this table"] = sum(_rows_naming(column, source) for source in names)
    found = [f"{says} in {counted(rows, 'row')}" for says, rows in held.items() if rows]
    if found:
        caution = f"{column.name} holds {listed(found)}. Drop it or clean it before release."
        if suggestion.concept and suggestion.role is Role.QUASI:
            return Suggestion(Role.QUASI, suggestion.reason, suggestion.concept, caution)
        return Suggestion(Role.IDENTIFIER, f"Its text holds {listed(found)}.", None, caution)
    if free_text:
        caution = (
            f"{column.name} is free text, which can describe a person. Read it before release."
        )
        return Suggestion(suggestion.role, suggestion.reason, suggestion.concept, caution)
    return suggestion


def _may_hold(column: Column, recognizer: recognizers.Recognizer) -> bool:
    """Among plain long numbers, a few pass as phones or cards by chance."""
    return recognizer.concept in ("email", "government_id") or not column.mostly(str.isdigit)


def _rows_naming(text: Column, names: Column) -> int:
    """How many rows of text mention anyone in a column of names."""
    known = {name.casefold() for name in names.values if len(name) > (3 if name.isascii() else 1)}
    rows = 0
    for value, count in zip(text.values, text.counts.tolist(), strict=True):
        parts = re.findall(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+", value[:2000].casefold())
        spans = (parts[at : at + size] for size in (1, 2, 3, 4) for at in range(len(parts)))
        rows += count * any(" ".join(span) in known or "".join(span) in known for span in spans)
    return rows
