"""One tree of the world's places, and their names. See data/hierarchies/places.md."""

import gzip
import re
import tomllib
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from typing import Any, Literal, TypeAlias

from privcore.resources import HIERARCHIES

Language: TypeAlias = Literal["en", "zh"]

WORLD = 0
FILE = HIERARCHIES / "places.tsv.gz"
COLUMNS = ("id", "parent", "rank", "people", "en", "zh", "names")


class Rank(IntEnum):
    """A branch has only some of the ranks."""

    TOWN = 0
    COUNTY = 1
    CITY = 2  # A Chinese prefecture, which holds counties.
    PROVINCE = 3
    DIVISION = 4
    REGION = 5
    COUNTRY = 6
    SUBREGION = 7
    CONTINENT = 8
    WORLD = 9


# The mark before a name in the file says how the name may be used.
PLAIN = ""
CODE = "="
NATIONALITY = "~"
UNUSUAL = "?"  # Such as "Suffolk" for Suffolk County.
GENERIC = "+"  # Such as 东区, which counts only after a larger place.
_MARKS = CODE + NATIONALITY + UNUSUAL + GENERIC


class Gazetteer:
    """A place is its row number. Fields stay text until they are needed, to load quickly."""

    def __init__(self, text: str) -> None:
        cells = text.replace("\n", "\t").split("\t")
        width = len(COLUMNS)
        self.ids, self._parents, ranks, self._people, english, chinese, names = (
            cells[width + n :: width] for n in range(width)
        )
        self.rank = bytes(map(int, ranks)).__getitem__
        self._own_names = {"en": english, "zh": chinese}
        self.by_id = {id_: place for place, id_ in enumerate(self.ids) if id_} | {"": WORLD}
        self._paths: dict[int, tuple[int, ...]] = {WORLD: (WORLD,)}
        self.names: dict[str, str] = {}
        for place, listed in enumerate(names):
            for name in listed.split():
                key = name.lstrip(_MARKS)
                self.names[key] = f"{self.names.get(key, '')} {name[: -len(key)]}:{place}"
        self._named: dict[str, list[tuple[int, str]]] = {}

    def named(self, key: str) -> list[tuple[int, str]]:
        """The places with one of `names`, each with its mark."""
        if key not in self._named:
            entries = (entry.split(":") for entry in self.names[key].split())
            self._named[key] = [(int(place), mark) for mark, place in entries]
        return self._named[key]

    def path(self, place: int) -> tuple[int, ...]:
        """A place and all that hold it, finest first."""
        if place not in self._paths:
            self._paths[place] = (place, *self.path(int(self._parents[place])))
        return self._paths[place]

    def people(self, place: int) -> float:
        """Roughly how many live there, which says how likely a name is to mean it."""
        return float(self._people[place])

    def holder(self, place: int, rank: int, language: Language) -> int:
        """The finest place on the path that has this rank or above, and a name in the language."""
        names = self._own_names[language]
        while self.rank(place) < rank or not names[place]:
            place = self.path(place)[1]
        return place

    def label(self, place: int, language: Language) -> str:
        names = [self._own_names[language][p] for p in self._label_parts(place, language)]
        return ", ".join(names) if language == "en" else "".join(reversed(names))

    def _label_parts(self, place: int, language: Language) -> Iterator[int]:
        yield place
        if self.rank(place) > Rank.PROVINCE:
            return
        # Readers need no country after Zhejiang, nor in English after Ohio.
        known = ("CN", "HK-MO-TW", "US") if language == "en" else ("CN", "HK-MO-TW")
        for above in self.path(place)[1:]:
            shown = self.rank(above) in (Rank.CITY, Rank.PROVINCE, Rank.COUNTRY)
            if shown and self.ids[above] not in known and self._own_names[language][above]:
                yield above


@cache
def gazetteer() -> Gazetteer:
    return Gazetteer(gzip.decompress(FILE.read_bytes()).decode())


@cache
def _vocabulary() -> dict[str, Any]:
    return tomllib.loads((HIERARCHIES / "places.toml").read_text(encoding="utf-8"))


@cache
def place_words(section: str, name: str) -> frozenset[str]:
    return frozenset(entry.strip() for entry in _vocabulary()[section][name].split(","))


@cache
def chinese_pattern(name: str) -> re.Pattern[str]:
    return re.compile(_vocabulary()["chinese"][name])
