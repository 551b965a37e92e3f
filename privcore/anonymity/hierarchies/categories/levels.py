"""Levels for a category: runs of a scale, groups of a tree, or else pools of rare values."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import TypeAlias, TypeVar

from privcore.anonymity.hierarchies.categories.language import Language, commonest, language_of
from privcore.anonymity.hierarchies.categories.matching import Fit, best_fit, shared_path
from privcore.anonymity.hierarchies.categories.rarity import RARE_SHARES, rarity_levels, shares_of
from privcore.anonymity.hierarchies.categories.scales import Scale, find_scale
from privcore.anonymity.hierarchies.levels import Grouping
from privcore.tables.table import Column
from privcore.tables.values.kinds import says_nothing
from privcore.tables.values.numbers import PLAIN_NUMBER

Member = TypeVar("Member")
Key = TypeVar("Key", bound=Hashable)
Groups: TypeAlias = list[tuple[str, list[str]]]  # Each group's label and values.
Shares: TypeAlias = Mapping[str, float]

_MOST_LEVELS = 4  # The search visits every combination of levels.
_SMALL_GROUPS = (0.01, 0.03, 0.1)
_MOSTLY = 0.8
_FEW_SILENT = 0.03
_SMALL_SUBGROUPS = (0.01, 0.05)


def category_levels(column: Column) -> list[Grouping]:
    """The levels between exact and hidden, finest first."""
    language, shares = language_of(column), shares_of(column)
    fit = best_fit(column, language)
    if scale := find_scale(column, language, fit):
        noun, known = scale.noun, list(_scale_groups(scale, shares))
    elif fit and not fit.definition.steps:
        noun, known = fit.definition.noun, list(_tree_groups(fit, shares, language))
    else:
        return rarity_levels(column, language)
    recognized = {value for _, values in known[0] for value in values}
    known = _coarsening(known, len(recognized)) or [[(v, [v]) for v in shares if v in recognized]]
    rest = _Rest({v: share for v, share in shares.items() if v not in recognized}, language)
    # Even where the file gives one level, common unknown values first keep their names.
    lower = zip(known[:-1] or known, RARE_SHARES, strict=False)
    levels = [groups + rest.rare_pooled(limit) for groups, limit in lower]
    levels = _coarsening([*levels, known[-1] + rest.all_pooled()], len(shares))
    if not scale:
        pooled = [rest.with_small_groups(known[-1], shares, limit) for limit in _SMALL_GROUPS]
        levels = _coarsening(levels + pooled, len(shares))[: max(len(levels), _MOST_LEVELS - 1)]
    return [_grouping(groups, noun, recognized, column, language) for groups in levels]


def is_understood(column: Column) -> bool:
    """Whether a column holds ranges, or mostly values that a data file knows."""
    if all(map(PLAIN_NUMBER.fullmatch, commonest(column))):
        return False
    language = language_of(column)
    fit = best_fit(column, language)
    return bool((fit and fit.share >= _MOSTLY) or find_scale(column, language, None))


def _coarsening(levels: Sequence[Groups], values: int) -> list[Groups]:
    """Of nested levels, those that merge something new; if too many, those that merge most."""
    kept: list[Groups] = []
    for groups in levels:
        if 1 < len(groups) < (len(kept[-1]) if kept else values):
            kept.append(groups)
    while len(kept) > _MOST_LEVELS:
        gains = [finer / own for finer, own in pairwise([values, *map(len, kept[:-1])])]
        del kept[gains.index(min(gains))]
    return kept


def _grouping(
    groups: Groups, noun: str, recognized: set[str], column: Column, language: Language
) -> Grouping:
    labels = {values[0]: values[0] for _, values in groups if len(values) == 1}
    taken = set(labels)
    for label, values in groups:
        if len(values) > 1:
            while label in taken:  # Two groups under one label would be one group.
                label = language.say("grouped", label)
            taken.add(label)
            labels |= dict.fromkeys(values, label)
    others = sum(not recognized.issuperset(values) for _, values in groups)
    name = f"{len(groups) - others:,} {noun}"  # In English: `level_title` translates it.
    if others:
        name += " and 1 other group" if others == 1 else f" and {others:,} other groups"
    if len(groups) - others == 1:
        name = "one main group and " + ("the rest" if others == 1 else f"{others:,} others")
    return Grouping(name, {value: labels[value] for value in column.values})


def _scale_groups(scale: Scale, shares: Shares) -> Iterator[Groups]:
    size = len(scale.steps)
    before = [0.0, *accumulate(sum(shares[value] for value in step) for step in scale.steps)]
    starts = [[0, *cuts, size] for cuts in scale.cuts if 0 < len(cuts) < size - 1]
    if len({len(cuts) for cuts in starts}) < 2:  # Custom has little to say about these steps.
        starts = starts[:1] or [[0, size]]
        for _ in range(_MOST_LEVELS if len(starts[0]) == 2 else 1):
            starts.insert(0, _halved(starts[0], before, len(starts)))
    if len(starts[-1]) > 3:
        middle = min(starts[-1][1:-1], key=lambda n: abs(before[n] - before[-1] / 2))
        starts.append([0, middle, size])
    for edges in [range(size + 1), *starts]:
        yield [
            (scale.label(first, end - 1), [v for step in scale.steps[first:end] for v in step])
            for first, end in pairwise(edges)
        ]


def _halved(edges: Sequence[int], before: Sequence[float], depth: int) -> list[int]:
    """Split each run where its rows are halved, unless one part would be very small."""
    least = before[-1] / 2**depth / 4 if len(edges) > 2 else 0
    cuts = []
    for first, end in pairwise(edges):
        middle = (before[first] + before[end]) / 2
        near = bisect_left(before, middle, first, end)
        if inner := [n for n in (near - 1, near) if first < n < end]:
            cut = min(inner, key=lambda n: abs(before[n] - middle))
            if min(before[cut] - before[first], before[end] - before[cut]) >= least:
                cuts.append(cut)
    return sorted([*edges, *cuts])


def _tree_groups(fit: Fit, shares: Shares, language: Language) -> Iterator[Groups]:
    paths = _gathered(fit.meanings)

    def group(members: Sequence[tuple[str, ...]], pattern: str = "{}") -> tuple[str, list[str]]:
        shared = shared_path(members)
        label = pattern.format(shared[-1]) if len(members) > 1 else shared[-1]
        return language.written(label), [value for path in members for value in paths[path]]

    for depth in range(max(map(len, paths)), 0, -1):
        branches = _gathered({path: path[:depth] for path in paths}).values()
        for limit in _SMALL_SUBGROUPS if depth == 1 and fit.definition.rare else ():
            groups = []
            for branch in branches:
                rare = [path for path in branch if sum(shares[v] for v in paths[path]) < limit]
                groups += [group([path]) for path in branch if path not in rare]
                if rare:
                    groups.append(group(rare, fit.definition.rare if rare != branch else "{}"))
            yield groups
        yield [group(branch) for branch in branches]


def _gathered(keys: Mapping[Member, Key]) -> dict[Key, list[Member]]:
    members = defaultdict(list)
    for member, key in keys.items():
        members[key].append(member)
    return members


class _Rest:
    """The values that the data file lacks, and the answers that say nothing."""

    def __init__(self, shares: Shares, language: Language) -> None:
        self.shares, self.language = shares, language
        self.silent = [value for value in shares if says_nothing(value)]
        self.unknown = [value for value in shares if not says_nothing(value)]

    def rare_pooled(self, limit: float) -> Groups:
        pool = self.language.say("rare")
        rare = {value: value == pool or self.shares[value] < limit for value in self.unknown}
        groups = [(pool, [value for value in self.unknown if rare[value]])]
        groups += [(value, [value]) for value in self.unknown if not rare[value]]
        return _filled([*groups, (self.language.say("not_stated"), self.silent)])

    def all_pooled(self, more: Sequence[str] = (), limit: float = _FEW_SILENT) -> Groups:
        say, other = self.language.say, [*self.unknown, *more]
        if other and 0 < sum(self.shares[value] for value in self.silent) < limit:
            return [(say("other_or_not_stated"), other + self.silent)]
        return _filled([(say("other"), other), (say("not_stated"), self.silent)])

    def with_small_groups(self, groups: Groups, shares: Shares, limit: float) -> Groups:
        small = {label: sum(shares[v] for v in values) < limit for label, values in groups}
        more = [value for label, values in groups if small[label] for value in values]
        kept = [group for group in groups if not small[group[0]]]
        return kept + self.all_pooled(more, max(limit, _FEW_SILENT)) if kept and more else []


def _filled(groups: Groups) -> Groups:
    return [group for group in groups if group[1]]
