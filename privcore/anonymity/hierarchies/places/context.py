"""Settle which place an ambiguous name means, by the column's other values.

A name is as likely to mean a place as that has people, and far likelier if the place has the area
and the rank that the column keeps to. It is given the finest place that holds nearly all the odds.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from privcore.anonymity.hierarchies.places.gazetteer import WORLD, Rank, gazetteer

_SURE = 0.95
_STRAY = 0.02  # The odds of a value outside the column's area, or of another rank.
_ANY_RANK = 1 / 3  # The odds of each rank, in a column that mixes them.
_HEADER_ODDS = 1000
_COVERED = 0.85  # The share of values that must have a place in the area.
_UNLISTED_PEOPLE = (
    1000  # A lone name may also be that of a street, or of a place too small to list.
)


class Context(NamedTuple):
    area: int = WORLD
    rank: int | None = None

    def odds(self, places: Mapping[int, float]) -> dict[int, float]:
        tree = gazetteer()
        inside = tree.people(WORLD) / tree.people(self.area)
        return {
            place: people
            * (inside if self.area in tree.path(place) else _STRAY)
            * (1 if self.rank is None or self.rank == tree.rank(place) else _STRAY)
            for place, people in places.items()
        }

    def inside(self, places: Mapping[int, float]) -> dict[int, float]:
        """Those in the area, if that is small enough to vouch for them."""
        tree = gazetteer()
        is_small = tree.rank(self.area) <= Rank.SUBREGION
        return {p: people for p, people in places.items() if is_small and self.area in tree.path(p)}

    def settle(self, places: Mapping[int, float], *, may_be_unlisted: bool) -> int:
        """WORLD if nothing can be said."""
        if len(places) == 1 and not may_be_unlisted:
            return next(iter(places))
        return _holder(self.odds(places) | {WORLD: _UNLISTED_PEOPLE * may_be_unlisted})


def _holder(odds: Mapping[int, float]) -> int:
    path, needed = gazetteer().path, _SURE * sum(odds.values())
    likeliest = max(odds, key=odds.__getitem__)
    if odds[likeliest] >= needed:
        return likeliest
    held: dict[int, float] = defaultdict(float)
    for place, share in odds.items():
        for above in path(place):
            held[above] += share
    return next(above for above in path(likeliest) if held[above] >= needed)


def find_context(values: Sequence[Mapping[int, float]], header_ranks: Collection[int]) -> Context:
    """The area and the rank that explain the values best, as far as no others come close."""
    tree = gazetteer()
    if not values:
        return Context()
    # One entry for each place that a value may mean.
    value = np.repeat(np.arange(len(values)), [len(places) for places in values])
    people = np.array([count for places in values for count in places.values()])
    paths = [tree.path(place) for places in values for place in places]
    ranks = np.array([tree.rank(path[0]) for path in paths])
    usual = [
        r for r in set(ranks.tolist()) if len(set(value[ranks == r].tolist())) * 2 > len(values)
    ]
    rank_odds = {rank: np.where(ranks == rank, 1, _STRAY) for rank in usual}
    areas = Counter(a for places in values for a in set().union(*map(tree.path, places)))
    scores = {}
    for area, count in areas.items():
        if count < _COVERED * len(values) or (area != WORLD and not tree.ids[area]):
            continue
        inside = np.array([area in path for path in paths])
        odds = people * np.where(inside, tree.people(WORLD) / tree.people(area), _STRAY)
        for rank in (None, *usual):
            each = np.bincount(value, odds * (_ANY_RANK if rank is None else rank_odds[rank]))
            prior = tree.people(area) * (_HEADER_ODDS if rank in header_ranks else 1)
            scores[Context(area, rank)] = math.log(prior) + float(np.log(each).sum())
    best = max(scores, key=scores.__getitem__)
    shares = {context: math.exp(score - scores[best]) for context, score in scores.items()}
    by_area: dict[int, float] = defaultdict(float)
    for context, share in shares.items():
        by_area[context.area] += share
    same_rank = sum(share for context, share in shares.items() if context.rank == best.rank)
    is_sure = same_rank >= _SURE * sum(shares.values())
    return Context(_holder(by_area), best.rank if is_sure else None)
