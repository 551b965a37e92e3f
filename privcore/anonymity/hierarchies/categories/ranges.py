"""Ranges written as text, such as "[70-80)", "65+" or 3000元以下, and labels for their unions."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from privcore.anonymity.hierarchies.categories.definitions import singular
from privcore.anonymity.hierarchies.categories.language import (
    Language,
    capitalized,
    language,
    split_list,
)
from privcore.anonymity.hierarchies.categories.phrases import LONGEST_VALUE
from privcore.tables.words.vocabulary import fold

_ENDLESS = Decimal("Infinity")
_LOWER_BOUNDS = ("above", "at_least", "or_so_above")
_UPPER_BOUNDS = ("below", "up_to", "or_so_below")
_MOST_SINGLE_NUMBERS = 12  # Ages up to "90+" are numbers, and get bands.
_NUMBERING = re.compile(r"^(?:[a-z][.):、]\s*|[0-9]{1,2}(?:[.):]\s+|、))")
_NAMED = re.compile(r"[^0-9(]+\(([^()]*[0-9][^()]*)\)|[^0-9:]+: ?(.+)")  # Young (18-24)
_INTERVAL = re.compile(r"([\[(])([^()\[\]]+)([\])])([^0-9]*)")
_MIRRORED = re.compile(r"([0-9][0-9,.]*) ?<(=?)")
_WORDS = re.compile(r"[^\W0-9_]*(?:[ /.][^\W0-9_]*)*%?")


class End(NamedTuple):
    number: Decimal  # Multiplied out, so that ends can be compared.
    digits: str = ""
    multiplier: str = ""
    unit: str = ""
    excluded: bool = False


class Range(NamedTuple):
    low: End
    high: End
    prefix: str = ""
    currency: str = ""
    text: str = ""

    @property
    def is_single(self) -> bool:
        return self.low.number == self.high.number

    @property
    def order(self) -> tuple[Decimal, bool, Decimal]:
        return self.low.number, self.low.excluded, self.high.number


@dataclass(frozen=True)
class _Notation:
    """How one language writes ranges."""

    number: re.Pattern[str]
    spelling: re.Pattern[str]
    bound: re.Pattern[str]
    roles: Mapping[str, str]
    file: Mapping[str, Mapping[str, str]]

    def words_and_roles(self, text: str) -> tuple[str, set[str]]:
        if (word := text.strip()) in self.roles or not word:
            return "", {self.roles[word]} if word else set()
        roles = {self.roles[word] for word in self.bound.findall(text)}
        return " ".join(self.bound.sub(" ", text).split()).strip(". "), roles


def _any_of(words: Sequence[str]) -> str:
    longest_first = sorted(words, key=len, reverse=True)
    return "|".join(
        "(?<![a-z])" * ("a" <= word[0] <= "z")
        + re.escape(word)
        + "(?![a-z])" * ("a" <= word[-1] <= "z")
        for word in longest_first
    )


@cache
def _notation(language_name: str) -> _Notation:
    words = language(language_name)
    file = words.file["ranges"]
    roles = {word: role for role in _LOWER_BOUNDS + _UPPER_BOUNDS for word in words.words(role)}
    roles |= {word: role for role in ("between", "fillers") for word in split_list(file[role])}
    roles |= {"+": "at_least", ",": "fillers"}
    number = (
        r"([$€£¥₹]?) ?((?:(?:^|(?<=[,<>=])|(?<=, )|(?<=to ))-)?"
        r"[0-9]{1,15}(?:(?:,[0-9]{2})*(?:,[0-9]{3})+)?(?:\.[0-9]{1,15})?)"
        rf"( ?(?:{_any_of(list(file['multipliers']))}))?"
    )
    return _Notation(
        re.compile(number),
        re.compile(_any_of(list(file["spellings"]))),
        re.compile(_any_of(list(roles))),
        roles,
        file,
    )


def parse_range(value: str, words: Language) -> Range | None:
    if len(value) > LONGEST_VALUE:
        return None
    notation = _notation(words.name)
    text = _NUMBERING.sub("", fold(value).replace("_", " "))
    text = notation.spelling.sub(lambda word: notation.file["spellings"][word[0]], text)
    text = (named[1] or named[2]) if (named := _NAMED.fullmatch(text)) else text
    brackets = ""
    if interval := _INTERVAL.fullmatch(text):
        brackets, text = interval[1] + interval[3], interval[2] + interval[4]
        text = text.replace(",", " to ") if text.count(",") == 1 else text.replace(", ", " to ")
        text = text.replace("to  ", "to ")
    elif re.search(r"[1-9]\.[0-9]{3}(?![0-9])", text):
        return None  # In much of Europe, 1.500 is more than 900.
    if mirrored := _MIRRORED.fullmatch(text):  # 55<= is short for 55 <= x.
        text = ">" + mirrored[2] + mirrored[1]
    parts = notation.number.split(text)
    if len(parts) not in (5, 9) or re.search("[<>≤≥]", parts[-1]):
        return None
    gaps, roles = zip(*map(notation.words_and_roles, parts[::4]), strict=True)
    if not all(map(_WORDS.fullmatch, gaps)):
        return None
    ends = [(parts[n + 1], parts[n + 2] or "", gaps[n // 4 + 1]) for n in range(1, len(parts), 4)]
    if len(ends) == 1:
        found = _open_range(_end(*ends[0], notation), roles[0] | roles[1])
    else:
        found = _closed_range(ends, roles, brackets, notation)
    return Range(*found, gaps[0], parts[1] or parts[-4], value) if found else None


def _end(digits: str, multiplier: str, unit: str, notation: _Notation) -> End:
    number = Decimal(digits.replace(",", ""))
    number *= Decimal(notation.file["multipliers"].get(multiplier.strip(), 1))
    number *= Decimal(notation.file["durations"].get(singular(unit), 1))
    return End(number, str(int(digits)) if digits.isdigit() else digits, multiplier, unit)


def _open_range(end: End, roles: set[str]) -> tuple[End, End] | None:
    lower, upper = roles.intersection(_LOWER_BOUNDS), roles.intersection(_UPPER_BOUNDS)
    if lower and not upper:
        return end._replace(excluded=lower == {"above"}), End(_ENDLESS)
    if upper and not lower:
        return End(-_ENDLESS), end._replace(excluded=upper == {"below"})
    return None if roles - {"fillers"} else (end, end)


def _closed_range(
    ends: Sequence[tuple[str, str, str]],
    roles: Sequence[set[str]],
    brackets: str,
    notation: _Notation,
) -> tuple[End, End] | None:
    before, between, after = roles
    if not between - {"fillers"} or after.intersection(_LOWER_BOUNDS):
        return None
    if before.intersection(_UPPER_BOUNDS):
        return None
    (digits, multiplier, unit), high = ends[0], _end(*ends[1], notation)
    if _unit_kind(unit, notation) not in ("", _unit_kind(high.unit, notation)):
        return None
    low = _end(digits, multiplier or high.multiplier, unit or high.unit, notation)
    if not 0 < low.number < high.number:  # 1-2万 starts at 1万, and 5000-1万 at 5000.
        low = _end(digits, multiplier, unit or high.unit, notation)
    if low.number >= high.number:
        return None
    return (
        low._replace(excluded="above" in before or brackets == "(]"),
        high._replace(excluded="below" in between or brackets == "[)"),
    )


def _unit_kind(unit: str, notation: _Notation) -> str:
    unit = singular(unit)
    return "duration" if unit in notation.file["durations"] else unit


def _form(parsed: Range, notation: _Notation) -> tuple[str, str, str]:
    """What ranges must share to be compared. The m in "500 m" may be metres."""
    end = parsed.high if parsed.high.digits else parsed.low
    unit = end.unit or "m" * (end.multiplier.strip() == "m" and not parsed.currency)
    return singular(parsed.prefix), parsed.currency, _unit_kind(unit, notation)


def ranges_of(values: Sequence[str], words: Language) -> dict[str, Range]:
    """The values that are ranges of the same thing, or none if they are merely numbers."""
    notation = _notation(words.name)
    found = {value: parsed for value in values if (parsed := parse_range(value, words))}
    forms = {value: _form(parsed, notation) for value, parsed in found.items()}
    parts = [Counter(part) for part in zip(*forms.values(), strict=True)]
    usual = [max(filter(None, part), key=part.__getitem__, default="") for part in parts]
    # Only a range may bring words that most values lack: "65+ years", but not "8a" or "not yet 18".
    unusual = [part[""] > len(forms) / 2 for part in parts]
    found = {
        value: found[value]
        for value, form in forms.items()
        if all(
            not own or (own == shared and not (odd and found[value].is_single))
            for own, shared, odd in zip(form, usual, unusual, strict=True)
        )
    }
    singles = sum(r.is_single for r in found.values())
    numbers = singles == len(found) or singles > max(_MOST_SINGLE_NUMBERS, len(found) / 2)
    if numbers and set(usual).isdisjoint(split_list(words.file["ranges"]["ranks"])):
        return {}
    return _in_one_unit(found, notation)


def _in_one_unit(ranges: dict[str, Range], notation: _Notation) -> dict[str, Range]:
    """A bare "18-24" beside "65+ years" is in years."""
    units = Counter(end.unit for r in ranges.values() for end in (r.low, r.high) if end.unit)
    if not units:
        return ranges
    unit = max(units, key=units.__getitem__)

    def filled(end: End) -> End:
        if end.unit or not end.digits:
            return end
        return _end(end.digits, end.multiplier, unit, notation)._replace(excluded=end.excluded)

    return {
        value: r
        if r.low.unit or r.high.unit
        else r._replace(low=filled(r.low), high=filled(r.high))
        for value, r in ranges.items()
    }


def join_overlapping(ranges: Mapping[str, Range]) -> list[tuple[Range, list[str]]]:
    """In rising order. 18-25 and 25-35 only touch, but 25 lies within either."""
    joined: list[tuple[Range, list[str]]] = []
    for value in sorted(ranges, key=lambda value: ranges[value].order):
        new = ranges[value]
        if joined and _overlap(old := joined[-1][0], new):
            high = max(old.high, new.high, key=lambda end: (end.number, not end.excluded))
            joined[-1] = (old._replace(high=high), joined[-1][1])
            joined[-1][1].append(value)
        else:
            joined.append((new, [value]))
    return joined


def _overlap(lower: Range, upper: Range) -> bool:
    if upper.low.number != lower.high.number:
        return upper.low.number < lower.high.number
    return (lower.is_single or upper.is_single) and not (lower.high.excluded or upper.low.excluded)


def range_label(first: Range, last: Range, words: Language, *, of_ages: bool) -> str:
    """From the start of one range to the end of another."""
    low, high = first.low, last.high
    currency, prefix = first.currency or last.currency, first.prefix or last.prefix
    space = " " * (words.name == "english")

    def as_typed(word: str) -> str:
        text = f"{first.text} {last.text}"
        start = text.lower().find(word)
        return text[start : start + len(word)] if start >= 0 else words.written(word)

    def written(end: End, *, multiplier: bool = True, unit: bool = True) -> str:
        name = singular(end.unit) if end.digits == "1" else end.unit
        name = space * (name != "%") + as_typed(name) if name and unit else ""
        suffix = end.multiplier.upper() if len(end.multiplier) == 1 else end.multiplier
        return currency + end.digits + words.written(suffix * multiplier) + name

    if not (low.digits or high.digits):
        return words.say("any_amount")
    if not high.digits:
        bound = "more_than" if low.excluded else "or_older" if of_ages else "or_more"
        label = words.say(bound, written(low))
    elif not low.digits or low.number == high.number:
        bound = "less_than" if high.excluded else "or_younger" if of_ages else "or_less"
        label = written(high) if low.digits else words.say(bound, written(high))
    else:
        same_unit = singular(low.unit) == singular(high.unit)
        if of_ages and high.excluded and same_unit and (high.digits + high.multiplier).isdigit():
            # An age is counted in completed years.
            high = high._replace(digits=str(int(high.digits) - 1), excluded=False)
        shared = same_unit and low.multiplier == high.multiplier and not currency
        start, end = written(low, multiplier=not shared, unit=not same_unit), written(high)
        if low.excluded or high.excluded or low.number < 0:
            start = words.say("more_than", start) if low.excluded else start
            label = words.say(
                "from_to", start, words.say("less_than", end) if high.excluded else end
            )
        else:
            label = f"{start}–{end}"
    return capitalized(as_typed(prefix) + space * bool(prefix) + label)
