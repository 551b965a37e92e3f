"""Ways to coarsen a value. Every label contains the values it stands for."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Context, Decimal, localcontext
from typing import Literal, TypeAlias

from privcore.anonymity.hierarchies.places.levels import Place
from privcore.language import Message, constant, english, tr, tr_n
from privcore.tables.table import MISSING_MARK
from privcore.tables.values.dates import parse_date
from privcore.tables.values.numbers import parse_quantity

STAR = "*"
_EXACT = Context(prec=100)


@dataclass(frozen=True)
class Exact:
    name = "exact"

    def label(self, value: str) -> str | None:
        return value


@dataclass(frozen=True)
class Hidden:
    name = "hidden"

    def label(self, value: str) -> str | None:
        return STAR


@dataclass(frozen=True)
class Band:
    """Ranges of equal width. Whole numbers read 20–39; others [20, 40), which leaves out 40."""

    width: Decimal
    whole: bool = True
    unit: str = ""

    @property
    def name(self) -> str:
        return f"bands of {self.width:,f}"

    def label(self, value: str) -> str | None:
        number = parse_quantity(value, self.unit)
        if number is None:
            return None
        with localcontext(_EXACT):
            low = (number // self.width - (number % self.width < 0)) * self.width + 0
            return _span(number, low, low + self.width, whole=self.whole) + self.unit


@dataclass(frozen=True)
class Cuts:
    """Ranges between rising edges, open at both ends. An edge belongs to the range above it."""

    edges: tuple[Decimal, ...]
    whole: bool = True
    unit: str = ""

    @property
    def name(self) -> str:
        return f"{len(self.edges) + 1} ranges"

    def label(self, value: str) -> str | None:
        number = parse_quantity(value, self.unit)
        if number is None:
            return None
        at = bisect_right(self.edges, number)
        if at in (0, len(self.edges)):
            return (f"≥{self.edges[-1]:f}" if at else f"<{self.edges[0]:f}") + self.unit
        low, high = self.edges[at - 1 : at + 1]
        with localcontext(_EXACT):
            single = self.whole and number == low == high - 1
            return (
                f"{low:f}" if single else _span(number, low, high, whole=self.whole)
            ) + self.unit


def _span(number: Decimal, low: Decimal, high: Decimal, *, whole: bool) -> str:
    if not whole or number > high - 1:
        return f"[{low:f}, {high:f})"
    # A leading minus would look like a formula to a spreadsheet.
    return f"{low:f}–{high - 1:f}" if low >= 0 else f"[{low:f}, {high - 1:f}]"


@dataclass(frozen=True)
class MapCell:
    """Coordinates, alone or as a pair, rounded down so that finer cells nest in coarser ones."""

    places: int

    @property
    def name(self) -> str:
        metres = 100_000 // 10**self.places if self.places >= 0 else 1_000_000
        return f"about {metres // 1000:,} km" if metres >= 1000 else f"about {metres} m"

    def label(self, value: str) -> str | None:
        band = Band(Decimal(1).scaleb(-self.places), whole=False)
        labels = [band.label(part) or "" for part in re.split(r"[,; ]+", value.strip("()"))]
        return " × ".join(labels) if all(labels) else None


@dataclass(frozen=True)
class Prefix:
    """The first characters of a code. Labels have one width, so that they hide its length."""

    length: int
    width: int

    @property
    def name(self) -> str:
        return "first character" if self.length == 1 else f"first {self.length} characters"

    def label(self, value: str) -> str | None:
        if not value or value.startswith(MISSING_MARK):
            return None
        return value[: self.length].ljust(max(self.width, self.length + 1), STAR)


@dataclass(frozen=True)
class Period:
    name: Literal["day", "month", "year", "decade"]

    def label(self, value: str) -> str | None:
        date = parse_date(value, expected=True)
        if date is None:
            return None
        if self.name == "decade":
            return f"{date.year // 10 * 10:04}–{date.year // 10 * 10 + 9:04}"
        return date.iso()[: {"day": 10, "month": 7, "year": 4}[self.name]]


PERIODS = (Period("day"), Period("month"), Period("year"), Period("decade"))


@dataclass(frozen=True)
class Grouping:
    """Labels listed value by value: merged categories, or a level of a hierarchy file."""

    name: str
    labels: Mapping[str, str]

    def label(self, value: str) -> str | None:
        return self.labels.get(value)


# `label` gives None for a value that the level does not cover.
Level: TypeAlias = Exact | Hidden | Band | Cuts | MapCell | Prefix | Period | Place | Grouping

_TITLES = {
    str(title): title
    for title in (
        constant("exact"),
        constant("hidden"),
        constant("day"),
        constant("month"),
        constant("year"),
        constant("decade"),
        constant("town"),
        constant("county"),
        constant("city"),
        constant("province"),
        constant("state"),
        constant("division"),
        constant("region"),
        constant("country"),
        constant("subregion"),
        constant("continent"),
        constant("first character"),
        constant("one main group and the rest"),
    )
}
_NUMBER = re.compile(r"[0-9][0-9,.]*")
_NAMED_GROUPS = re.compile(r"([0-9,]+) ([a-z ]+?)(?: and ([0-9][0-9,]{0,12}) other groups?)?")


def level_title(level: Level) -> Message:
    """A level's name for people. Its `name` is for recipes and flags, and stays English.

    A recipe stores only that name, so the title is found from it.
    """
    name = level.name
    if name in _TITLES:
        return tr(_TITLES[name])
    if found := _NUMBER.search(name):
        for title in _numbered_titles(found[0]):
            if english(title) == name:
                return title
    if not (match := _NAMED_GROUPS.fullmatch(name)):
        return Message(lambda: name)
    number, noun, others = match.groups()
    if others is None:
        return tr("{number} {noun}", number=number, noun=tr(noun))
    return tr_n(
        "{number} {noun} and {count} other group",
        "{number} {noun} and {count} other groups",
        int(others.replace(",", "")),
        number=number,
        noun=tr(noun),
    )


def _numbered_titles(number: str) -> tuple[Message, ...]:
    return (
        tr("bands of {number}", number=number),
        tr("{number} ranges", number=number),
        tr("about {number} km", number=number),
        tr("about {number} m", number=number),
        tr("first {number} characters", number=number),
        tr("level {number}", number=number),
        tr("your groups {number}", number=number),
        tr("{number} groups", number=number),
        tr("merge those under {number}%", number=number),
        tr("one main group and {number} others", number=number),
    )
