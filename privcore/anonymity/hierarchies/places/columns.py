"""Tell a column of places from one of words, names or numbers that only look like them."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from privcore.anonymity.hierarchies.places.context import Context
from privcore.anonymity.hierarchies.places.gazetteer import (
    CODE,
    NATIONALITY,
    WORLD,
    Rank,
    gazetteer,
    place_words,
)
from privcore.anonymity.hierarchies.places.names import CHINESE_FULL_NAME, Match, match_code
from privcore.tables.words.headers import header_concept, header_has, header_words
from privcore.tables.words.vocabulary import fold, has_han, is_common_word, public_list

PLACED_SHARE = 0.7
_NEARLY_ALL = 0.9
# So many distinct values are seldom all places by chance.
_MANY_NAMES = 12
_MANY_CODES = 5
_WELL_KNOWN_PEOPLE = 500_000

_PLACE_CONCEPTS = ("place", "address")
# "Where were you born" reads as a date of birth.
_OPEN_CONCEPTS = (*_PLACE_CONCEPTS, "origin", "postcode", "birth_date")
_HEADER_RANKS = (Rank.COUNTRY, Rank.PROVINCE, Rank.CITY, Rank.COUNTY, Rank.TOWN)
_DIVISION_CODE = re.compile(
    r"(1[1-5]|2[1-3]|3[1-7]|4[1-6]|5[0-4]|6[1-5]|71|8[12])([0-49][0-9]([0-9]{2}([0-9]{3}){0,2})?)?"
)
_WORD = re.compile(r"(?<!\w)[^\W\d_]{2}")


@dataclass(frozen=True)
class Header:
    """What a column's name says."""

    name: str
    ranks: frozenset[int]
    is_place: bool
    is_other: bool

    @classmethod
    def of(cls, name: str) -> "Header":
        ranks = frozenset(rank for rank in _HEADER_RANKS if _has(name, rank.name.lower()))
        concept = header_concept(name)
        hint = concept or header_concept(name, weak=True)
        is_place = bool(ranks or _has(name, "place") or (hint and hint.key in _PLACE_CONCEPTS))
        return cls(name, ranks, is_place, bool(concept and concept.key not in _OPEN_CONCEPTS))


def _has(header: str, phrases: str) -> bool:
    return header_has(header, place_words("headers", phrases))


def holds_words(sample: Sequence[str]) -> bool:
    """Whether the gazetteer is worth loading."""
    return sum(bool(_WORD.search(value) or has_han(value)) for value in sample) * 2 > len(sample)


def holds_codes(header: Header, sample: Sequence[str]) -> bool:
    """Whether a column holds Chinese division codes, or the numbers of countries."""
    if not any(map(str.isdigit, sample)) or _has(header.name, "postcode"):
        return False
    by_country = Rank.COUNTRY in header.ranks
    shaped = [v for v in sample if (len(v) == 3 if by_country else _DIVISION_CODE.fullmatch(v))]
    if len(shaped) < PLACED_SHARE * len(sample) or header.is_other:
        return False
    short = all(len(value) < 6 for value in shaped)
    suits = header.is_place and (not short or by_country or _has(header.name, "large_place"))
    named = suits or _has(header.name, "division_code")
    if short and not named:
        return False
    real = [v for v in shaped if (match := match_code(v)) and not v[match.end : 6].strip("0")]
    # A Chinese table with such a header needs less proof, and may hold retired codes.
    if named and not by_country and has_han("".join(header_words(header.name))):
        return len(real) >= PLACED_SHARE * len(sample)
    # Many postcodes, such as 310000, are also the code of a province or a city, and other
    # countries number their provinces from 11 too.
    telling = [value for value in real if value[4:6] != "00"]
    enough = _MANY_NAMES if short and not by_country else 3 if named else _MANY_CODES
    return len(real) >= _NEARLY_ALL * len(sample) and len(telling) >= enough


def holds_places(
    header: Header, context: Context, matches: Mapping[str, Match | None], places: Mapping[str, int]
) -> bool:
    """Whether the values that were placed are more than chance hits."""
    tree = gazetteer()
    placed = {value: match for value, match in matches.items() if match and places[value] != WORLD}
    nearly_all = len(placed) >= _NEARLY_ALL * len(matches)
    many = nearly_all and len(placed) >= _MANY_NAMES

    def most(test: Callable[[str, Match], object]) -> bool:
        return sum(bool(test(value, match)) for value, match in placed.items()) * 2 > len(placed)

    def is_plain(value: str, match: Match) -> bool:
        """Whether a value is a place under any header."""
        return bool(
            not match.is_lone or (has_han(value) and CHINESE_FULL_NAME.fullmatch(fold(value)))
        ) or (
            match.places.get(places[value], 0) > _WELL_KNOWN_PEOPLE
            and tree.rank(places[value]) != Rank.REGION  # 西南 is also where a window faces.
            and value.lower() not in public_list("frequent-given-names")
        )

    def is_likely(value: str, match: Match) -> bool:
        """Whether it is one under a header that asks for a place."""
        rank = tree.rank(places[value])
        if rank >= Rank.PROVINCE and places[value] in match.places:
            return True
        exact = rank <= Rank.PROVINCE and not is_common_word(value.lower())
        return exact or has_han(value) or is_plain(value, match)

    if most(lambda _, match: match.mark == NATIONALITY):  # They also name languages and cuisines.
        return Rank.COUNTRY in header.ranks
    if most(lambda value, match: match.mark == CODE and value.isalpha()):
        # Two letters in five are some country's code.
        if context.rank is None or (header.ranks and context.rank not in header.ranks):
            return False
        if header.ranks:
            return nearly_all or len(placed) >= len(matches) - 1 >= 3
        enough = many or (header.is_place and nearly_all and len(placed) > 2)
        return enough and most(lambda value, _: value.isupper())
    if len(placed) > 1 and most(is_plain):
        return True
    is_local = nearly_all and tree.rank(context.area) <= Rank.PROVINCE
    if header.is_place and not _has(header.name, "small_place"):
        return most(is_likely) or (is_local and len(placed) > 3)
    return is_local and many
