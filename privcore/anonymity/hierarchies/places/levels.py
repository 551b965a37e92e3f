"""Coarsen places: a county to its city and province, a country to its part of the world."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from privcore.anonymity.hierarchies.places.columns import (
    PLACED_SHARE,
    Header,
    holds_codes,
    holds_places,
    holds_words,
)
from privcore.anonymity.hierarchies.places.context import Context, find_context
from privcore.anonymity.hierarchies.places.gazetteer import CODE, WORLD, Language, Rank, gazetteer
from privcore.anonymity.hierarchies.places.names import (
    Match,
    match_code,
    match_names,
    misspelt_countries,
    name_key,
)
from privcore.tables.table import Column
from privcore.tables.values.kinds import says_nothing
from privcore.tables.words.headers import header_words
from privcore.tables.words.vocabulary import has_han

_RANKS = {rank.name.lower(): rank for rank in Rank if rank < Rank.WORLD} | {"state": Rank.PROVINCE}
_SAMPLE = 100
# A level is offered if its rank is that of a holder of such shares of the places: of those that
# are no coarser than it, and of all.
_RANK_SHARE, _LEAST_SHARE = 0.3, 0.1


class _Locator:
    """Where each value is. The levels of a column share one, and it is freed with them."""

    def __init__(self, context: Context, codes: bool) -> None:
        self.context = context
        self.codes = codes
        self.found: dict[str, int] = {}

    def locate(self, value: str) -> int:
        if value not in self.found:
            self.add(
                value, match_code(value) if self.codes and value.isdigit() else match_names(value)
            )
        return self.found[value]

    def add(self, value: str, match: Match | None) -> None:
        places, lone = (match.places, match.is_lone) if match else ({}, True)
        if (
            match
            and lone
            and match.mark == CODE
            and not value.isdigit()
            and len(name_key(value)) > 3
        ):
            # Alone at the end of an address, (BS) may be Brescia as well as the Bahamas.
            places = self.context.inside(places)
        expects_country = lone and self.context.rank == Rank.COUNTRY
        if expects_country and Rank.COUNTRY not in map(gazetteer().rank, places):
            places = places | misspelt_countries(value)
        # The lists of codes and of China's divisions are whole, and that of other towns is not.
        listed = match is not None and (not lone or match.mark == CODE or has_han(value))
        self.found[value] = self.context.settle(places, may_be_unlisted=not listed)


@dataclass(frozen=True)
class Place:
    """The place of one rank that holds a value, or the finest above it that is known."""

    name: str  # The rank, such as "city".
    language: Language = "en"
    # What settles an ambiguous name: the area that the column keeps to, such as US-MA or CN-3301,
    # and the rank that its values have.
    within: str = ""
    usual: str = ""
    codes: bool = False  # Whether numbers are division codes.

    def __post_init__(self) -> None:
        texts = (self.name, self.language, self.within, self.usual)
        if not (
            all(type(text) is str for text in texts)
            and type(self.codes) is bool
            and self.name in _RANKS
            and self.language in ("en", "zh")
            and (not self.usual or self.usual in _RANKS)
            and (not self.within or self.within in gazetteer().by_id)
        ):
            raise ValueError(f"{self} is no level of places.")

    def label(self, value: str) -> str | None:
        if not value:
            return None
        place = self._locator.locate(value)
        if place not in self._labels:
            holder = gazetteer().holder(place, _RANKS[self.name], self.language)
            self._labels[place] = gazetteer().label(holder, self.language)
        return self._labels[place]

    @cached_property
    def _locator(self) -> _Locator:
        return _Locator(Context(gazetteer().by_id[self.within], _RANKS.get(self.usual)), self.codes)

    @cached_property
    def _labels(self) -> dict[int, str]:
        return {}


def share_matches(levels: Iterable[object]) -> None:
    """Let a column's levels, as read from a recipe, match each value once between them."""
    first: dict[Place, Place] = {}
    for level in levels:
        if isinstance(level, Place):
            vars(level)["_locator"] = first.setdefault(replace(level, name="town"), level)._locator


def place_levels(column: Column, *, address: bool = False) -> list[Place]:
    """The levels that merge something new, finest first. Empty, unless the column holds places or
    is said to hold addresses. The first level of an address is always its county or town.
    """
    header = Header.of(column.name)
    if header.is_other and not address:
        return []
    sample = [value for value in column.sample(_SAMPLE) if not says_nothing(value)]
    codes = holds_codes(header, sample)
    if not (address or codes or holds_words(sample)):
        return []
    matches = {v: match_code(v) if codes and v.isdigit() else match_names(v) for v in sample}
    found = [match.places for match in matches.values() if match]
    # A few chance hits among street names say nothing of where the streets are.
    mostly_found = len(found) * 2 > len(sample) and not codes
    context = find_context(found, header.ranks) if mostly_found else Context()
    telling = ["".join(header_words(column.name))] if codes or not sample else sample
    chinese = sum(map(has_han, telling)) * 2 > len(telling)
    first = Place(
        "county" if chinese or codes else "town",
        "zh" if chinese else "en",
        gazetteer().ids[context.area],
        "" if context.rank is None else Rank(context.rank).name.lower(),
        codes,
    )
    locator = first._locator
    for value, match in matches.items():
        locator.add(value, match)
    if not address and not (
        (codes or holds_places(header, context, matches, locator.found))
        and _is_mostly_placed(column, locator)
    ):
        return []
    places = Counter(locator.locate(value) for value in column.values if value)
    del places[WORLD]
    names = _merging_ranks(places, first.language, first.name if address else None)
    levels = [replace(first, name=name) for name in names]
    share_matches([first, *levels])
    return levels


def _is_mostly_placed(column: Column, locator: _Locator) -> bool:
    hits = sum(place != WORLD for place in locator.found.values())
    if len(column.values) > 10 * _SAMPLE and hits < len(locator.found) / 4:
        return False  # The sample spares a long column of other text the whole match.
    placed = unplaced = 0
    for value, rows in zip(column.values, column.counts.tolist(), strict=True):
        if locator.locate(value) != WORLD:
            placed += rows
        elif not says_nothing(value):
            unplaced += rows
    return bool(placed and placed >= PLACED_SHARE * (placed + unplaced))


def _merging_ranks(places: Counter[int], language: Language, first: str | None) -> Iterator[str]:
    """`places` counts the distinct values that each place has."""
    tree = gazetteer()
    american = sum(n for place, n in places.items() if tree.by_id["US"] in tree.path(place))
    is_american = american * 2 > places.total()
    labels = places.total()
    holders = list(places)
    for rank in list(Rank)[_RANKS[first] if first else 0 : Rank.WORLD]:
        holders = [tree.holder(holder, rank, language) for holder in holders]
        merged = len(set(holders))
        name = "state" if rank is Rank.PROVINCE and is_american else rank.name.lower()
        if name != first:
            if merged >= labels:
                continue
            below = sum(tree.rank(place) <= rank for place in places)
            fitting = list(map(tree.rank, holders)).count(rank)
            if fitting <= max(_RANK_SHARE * below, _LEAST_SHARE * len(places)):
                continue
        labels = merged
        yield name
