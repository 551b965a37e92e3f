"""Find the places that a value could name.

A value is read from its coarse end: the start in Chinese, the end in English. Each name must lie in
the one before, and the last must be seen to end, since 南京东路 and "12 Lincoln" name only streets.
"""

import re
import string
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from privcore.anonymity.hierarchies.places.gazetteer import (
    CODE,
    GENERIC,
    NATIONALITY,
    PLAIN,
    UNUSUAL,
    Rank,
    chinese_pattern,
    gazetteer,
    place_words,
)
from privcore.tables.values.kinds import says_nothing
from privcore.tables.words.vocabulary import HAN, fold, has_han

_LONGEST_VALUE = 300
_MOST_NAMES = 7
_MOST_WORDS = 9  # In one name.
_UNUSUAL_SHARE = 0.01
_SHORTEST_MISSPELT = 7

_WORD = re.compile(r"[^\W_]+")
_LATIN_BREAK = re.compile(r"[,;()\[\]|\n\t]|\s\s| [-–] ")
_POSTCODE = re.compile(r"[0-9]{4,}|(?=.*[0-9])(?=.*[a-z])[a-z0-9]{2,7}")
# Marks that may also join a list, as in 北京、上海, end no name.
_CHINESE_JOIN = re.compile(r"[、/&·]")
_CHINESE_PART = re.compile(f"[0-9{HAN}]+")
_CHINESE_NUMBER = re.compile(r"^[0-9]+|[0-9]{5,}")  # A postcode or a telephone number.

CHINESE_FULL_NAME = re.compile(r".+[县市盟旗]|..+(省|区|自治州)")


class Match(NamedTuple):
    places: dict[int, float]  # Each with its people, as the odds that it is meant.
    names: int  # How many agreeing names the value has.
    mark: str  # That of the last name.
    end: int

    @property
    def is_lone(self) -> bool:
        return self.names == 1


@cache
def _spellings() -> dict[str, str]:
    pairs = (entry.partition(" ") for entry in place_words("latin", "spellings"))
    return {word: spelling for word, _, spelling in pairs}


@cache
def _chinese_lengths() -> dict[str, int]:
    """The length of the longest name that starts with each pair of characters."""
    keys = sorted((key for key in gazetteer().names if not key.isascii()), key=len)
    return {key[:2]: len(key) for key in keys}


def _words(folded: str) -> list[str]:
    spellings = _spellings()
    return [spelt for word in _WORD.findall(folded) if (spelt := spellings.get(word, word))]


def name_key(name: str) -> str:
    """What a name is looked up by: folded, and without spaces or punctuation."""
    return "".join(_words(fold(name)))


class _Text:
    """A value's words in the order of reading, and where its parts end."""

    def __init__(self, words: Sequence[str], lengths: list[int], backward: bool) -> None:
        self.words = words[::-1] if backward else words
        self.breaks = list(accumulate(reversed(lengths) if backward else lengths))
        self.backward = backward
        self.gazetteer = gazetteer()

    def names_at(self, start: int) -> list[tuple[str, int]]:
        """The names that start here, longest first, each with its end."""
        raise NotImplementedError

    def next_starts(self, end: int) -> Sequence[int]:
        """Where the next name may start, given words that name no place."""
        raise NotImplementedError

    def ends_name(self, key: str, start: int, match: Match) -> bool:
        raise NotImplementedError

    def read(self, start: int, above: Match | None = None) -> Match | None:
        if start == len(self.words) or (above and above.names == _MOST_NAMES):
            return None
        for at in self.next_starts(start):
            for key, end in self.names_at(at):
                if not (match := self._under(above, key, end)):
                    continue
                if found := self.read(end, match):
                    return found
                if self.ends_name(key, at, match):
                    return self._town_first(match, above) if above else match
        return None

    def _under(self, above: Match | None, key: str, end: int) -> Match | None:
        """The places of this name that lie in those read so far."""
        tree = self.gazetteer
        places, likeliest, its_mark = {}, 0.0, PLAIN
        for place, mark in tree.named(key):
            if above:
                fits = mark != NATIONALITY and not above.places.keys().isdisjoint(tree.path(place))
            else:
                fits = key == self._whole() if mark == NATIONALITY else mark != GENERIC
            if fits:
                places[place] = tree.people(place) * (_UNUSUAL_SHARE if mark == UNUSUAL else 1)
                if places[place] > likeliest:
                    likeliest, its_mark = places[place], mark
        return Match(places, above.names + 1 if above else 1, its_mark, end) if places else None

    def _whole(self) -> str:
        return "".join(self.words[::-1] if self.backward else self.words)

    def _town_first(self, match: Match, above: Match) -> Match:
        """In "New York, NY" the first name is the town's, though "Mexico, MX" repeats itself."""
        rank = self.gazetteer.rank
        repeated = [p for p in match.places if p in above.places and rank(p) == Rank.PROVINCE]
        if repeated and Rank.TOWN in map(rank, match.places):
            return match._replace(
                places={p: n for p, n in match.places.items() if p not in repeated}
            )
        return match


class _Latin(_Text):
    def names_at(self, start: int) -> list[tuple[str, int]]:
        key, found, names, backward = "", [], self.gazetteer.names, self.backward
        for end, word in enumerate(self.words[start : start + _MOST_WORDS], start + 1):
            key = word + key if backward else key + word
            if key in names and not key.isdigit():  # A number in text is a house's, not a code.
                found.append((key, end))
        return found[::-1]

    def next_starts(self, end: int) -> Sequence[int]:
        last, ranks = end, place_words("latin", "ranks")
        while last < min(len(self.words), end + 4) and (
            self.words[last] in ranks or _POSTCODE.fullmatch(self.words[last])
        ):
            last += 1
        return range(end, last + 1)

    def ends_name(self, key: str, start: int, match: Match) -> bool:
        if match.end in self.breaks:
            return True
        if not self.backward:
            return self.words[match.end] in place_words("latin", "ranks")
        before, *earlier = self.words[match.end :]
        if before[0].isdigit():  # A flat's number or a postcode, unless it opens the address.
            return bool(earlier) and (not match.is_lone or len(before) > 4)
        if before in place_words("latin", "streets"):  # Not so in "Oak St NE", "9 Avenue Victoria".
            named_street = bool(earlier) and not earlier[0].isdigit()
            return named_street and not (match.is_lone and match.mark == CODE)
        # An unlisted town, in a part without a house number: "Tinytown OR 97301".
        opening = self.words[min(at for at in self.breaks if at > match.end) - 1]
        has_postcode = start > 0 and bool(_POSTCODE.fullmatch(self.words[start - 1]))
        return match.mark == CODE and has_postcode and not opening[0].isdigit()


class _Chinese(_Text):
    words: str

    def names_at(self, start: int) -> list[tuple[str, int]]:
        longest = _chinese_lengths().get(self.words[start : start + 2], 0)
        ends = range(min(start + longest, len(self.words)), start + 1, -1)
        return [
            (key, end) for end in ends if (key := self.words[start:end]) in self.gazetteer.names
        ]

    def next_starts(self, end: int) -> Sequence[int]:
        starts = [end]
        for name in ("filler", "rank", "filler") if end else ():
            if found := chinese_pattern(name).match(self.words, starts[-1]):
                starts.append(found.end())
        return starts

    def ends_name(self, key: str, start: int, match: Match) -> bool:
        full = CHINESE_FULL_NAME.fullmatch(key)
        if full and len(key) > 2:
            return True
        if chinese_pattern("same_street").match(self.words, match.end):
            return False
        if full or match.end in self.breaks or chinese_pattern("rank").match(self.words, match.end):
            return True
        after = self.names_at(match.end)
        if any(self._under(match, name, end) for name, end in after):
            return True  # 深圳 in 深圳南山科技园, even if 南山 is in doubt.
        # Streets and estates share the short names of counties more often than those of cities.
        large = not match.is_lone or max(map(self.gazetteer.rank, match.places)) >= Rank.CITY
        return large and bool(chinese_pattern("next_street").match(self.words, match.end))


def _texts(value: str) -> Iterator[_Text]:
    """A value in its usual order, and then in the other."""
    folded = fold(value)
    if has_han(folded):
        parts = _CHINESE_PART.findall(_CHINESE_NUMBER.sub(" ", _CHINESE_JOIN.sub("", folded)))
        for order in (parts, parts[::-1]):
            yield _Chinese("".join(order), list(map(len, order)), backward=False)
    else:
        split = [_words(part) for part in _LATIN_BREAK.split(folded)]
        words = [word for part in split for word in part]
        for backward in (True, False):
            yield _Latin(words, list(map(len, split)), backward)


def match_names(value: str) -> Match | None:
    # NA is far more often a missing value than Namibia.
    if len(value) > _LONGEST_VALUE or (len(value) < 10 and says_nothing(value)):
        return None
    texts = _texts(value)
    text = next(texts)
    found = text.read(0)
    if found and (not found.is_lone or found.end == len(text.words)):
        return found
    # Any other way of reading needs two names that agree.
    other = next(texts).read(0)
    if other and not other.is_lone and other.end >= len(text.words) - 1:
        return other
    later = (text.read(at) for at in text.breaks[:3])
    return found or next((match for match in later if match and not match.is_lone), None)


def match_code(value: str) -> Match | None:
    """A Chinese division code or a country's number. A retired code keeps its first digits."""
    if not (value.isascii() and value.isdigit()):
        return None
    tree = gazetteer()
    if len(value) == 3:
        found = [place for place, _ in tree.named(value)] if value in tree.names else []
        return Match({found[0]: 1}, 1, CODE, 3) if found else None
    for length in (6, 4, 2) if len(value) in (2, 4, 6, 9, 12) else ():
        if length <= len(value) and (key := value[:length]) in tree.names:
            return Match({tree.named(key)[0][0]: 1}, 1, CODE, length)
    return None


def misspelt_countries(value: str) -> dict[int, float]:
    """The countries whose names differ from a value by one letter."""
    key, tree = name_key(value), gazetteer()
    if not (key.isascii() and _SHORTEST_MISSPELT <= len(key) <= 30):
        return {}
    edits = {
        key[:at] + letter + key[at + dropped :]
        for at in range(1, len(key))
        for letter in ("", *string.ascii_lowercase)
        for dropped in (0, 1)
    }
    return {
        place: tree.people(place)
        for edit in edits & tree.names.keys()
        for place, mark in tree.named(edit)
        if mark == PLAIN and tree.rank(place) == Rank.COUNTRY
    }
