"""Group the values that say the same about the column to predict, by Ward's method."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import ROUND_FLOOR, Decimal
from itertools import filterfalse, groupby, pairwise

import numpy as np

from privcore.anonymity.hierarchies.categories.language import is_chinese
from privcore.anonymity.hierarchies.categories.rarity import FEWEST_NAMED
from privcore.anonymity.hierarchies.categories.scales import Scale, scale_of
from privcore.anonymity.hierarchies.default_hierarchies import under_telling_header
from privcore.anonymity.hierarchies.hierarchy import Hierarchy
from privcore.anonymity.hierarchies.levels import Band, Cuts, Exact, Grouping, Hidden, Level
from privcore.anonymity.prediction.effects import Effects
from privcore.tables.table import MISSING_MARK, Column, Floats
from privcore.tables.values.numbers import parse_quantity

# Each level has the fewest groups that keep this share of the column's effect.
_KEPT_SHARES = (0.98, 0.9, 0.0)
_WORTH_DRAWING = 0.02  # Of all columns' effects. Below it, the usual groups read better.
_BY_CHANCE = 6  # The deviance, for each output, that a split of mere noise can seem to be worth.
_MOST_NAMED = 24

Partition = list[list[int]]


def drawn_hierarchies(
    usual: Mapping[str, tuple[Hierarchy, Column]], effects: Mapping[str, Effects], target: str
) -> dict[str, Hierarchy]:
    """New ones for the numbers, scales and categories that matter. The others keep theirs.

    `usual` has each column's hierarchy, and its values counted by people.
    """
    least = _WORTH_DRAWING * sum(own.total for own in effects.values())
    drawn = (
        (hierarchy.column, _levels(hierarchy, people, effects[name]))
        for name, (hierarchy, people) in usual.items()
        if effects[name].total >= least
    )
    return {
        column.name: Hierarchy(column, (Exact(), *levels, Hidden()), drawn_for=target)
        for column, levels in drawn
        if levels
    }


def _levels(usual: Hierarchy, people: Column, effects: Effects) -> list[Level]:
    column, first = under_telling_header(people), usual.levels[1]
    if isinstance(first, Band | Cuts):
        return list(_cuts(column, effects, first.unit))
    if not isinstance(first, Grouping | Hidden):
        return []
    if scale := scale_of(column):
        return list(_runs(column, effects, scale))
    return list(_sets(column, effects, usual))


def _cuts(column: Column, effects: Effects, unit: str) -> Iterator[Cuts]:
    parsed = ((parse_quantity(value, unit), n) for n, value in enumerate(column.values))
    numbers = sorted((number, n) for number, n in parsed if number is not None)
    whole = all(number == int(number) for number, _ in numbers)
    distinct = [list(own) for _, own in groupby(numbers, key=lambda pair: pair[0])]
    # Neighbours that the model took together start together.
    steps = [
        [pair for equal in run for pair in equal]
        for _, run in groupby(distinct, key=lambda own: effects.effects[:, own[0][1]].tolist())
    ]
    edges = [_roundest(low[-1][0], high[0][0]) for low, high in pairwise(steps)]
    for runs in _partitions([[n for _, n in step] for step in steps], effects, ordered=True):
        yield Cuts(tuple(edges[run[0] - 1] for run in runs[1:]), whole, unit)


def _roundest(above: Decimal, at_most: Decimal) -> Decimal:
    """An edge between two values that, where it can, is nobody's own value."""
    powers = range(max(above.adjusted(), at_most.adjusted()) + 1, -30, -1)
    rounded = (at_most.scaleb(-n).to_integral_value(ROUND_FLOOR).scaleb(n) for n in powers)
    return Decimal(f"{next((edge for edge in rounded if edge > above), at_most):f}")


def _runs(column: Column, effects: Effects, scale: Scale) -> Iterator[Grouping]:
    return _groupings(
        column, effects, scale.steps, lambda run: scale.label(run[0], run[-1]), ordered=True
    )


def _sets(column: Column, effects: Effects, usual: Hierarchy) -> Iterator[Grouping]:
    """A label lists its members, so many values first take their usual groups."""
    level = next((n for n in range(usual.top) if len(usual.recoding(n).labels) <= _MOST_NAMED), 0)
    members: dict[str, list[str]] = {}
    rows = dict(zip(column.values, column.counts.tolist(), strict=True))
    for value in sorted(filterfalse(_is_unknown, rows), key=lambda value: (-rows[value], value)):
        members.setdefault(usual.label(value, level).casefold(), []).append(value)
    ranked = sorted(members.values(), key=lambda own: -sum(map(rows.__getitem__, own)))
    items = [own for own in ranked[:_MOST_NAMED] if sum(map(rows.__getitem__, own)) >= FEWEST_NAMED]
    names = [usual.label(own[0], level) for own in items]
    if rare := [value for own in ranked[len(items) :] for value in own]:
        items, names = [*items, rare], [*names, _other(column, names)]
    return _groupings(
        column, effects, items, lambda group: " / ".join(names[n] for n in group), ordered=False
    )


def _groupings(
    column: Column,
    effects: Effects,
    items: Sequence[Sequence[str]],
    name: Callable[[list[int]], str],
    *,
    ordered: bool,
) -> Iterator[Grouping]:
    position = {value: n for n, value in enumerate(column.values)}
    other = _other(column, ())
    rest = {value: value if _is_unknown(value) else other for value in position}
    for groups in _partitions(
        [[position[v] for v in item] for item in items], effects, ordered=ordered
    ):
        labels = {value: name(group) for group in groups for n in group for value in items[n]}
        yield Grouping(f"{len(groups)} groups", {v: labels.get(v, rest[v]) for v in position})


def _is_unknown(value: str) -> bool:
    return not value or value.startswith(MISSING_MARK)


def _other(column: Column, taken: Sequence[str]) -> str:
    plain, rare = ("其他", "其他（少见）") if is_chinese(column) else ("Other", "rare values")
    return rare if plain.casefold() in map(str.casefold, taken) else plain


def _partitions(items: Partition, effects: Effects, *, ordered: bool) -> list[Partition]:
    """Nested groups of the items, finest first. An item is the positions of some values."""
    if len(items) < 3:
        return []
    labels = np.full(effects.effects.shape[1], len(items))
    for n, item in enumerate(items):
        labels[item] = n
    merged = effects.merged(labels)
    steps = list(
        _merges(merged.effects[:, : len(items)], merged.information[:, : len(items)], ordered)
    )
    lost = np.cumsum([cost for cost, _ in steps])
    chosen = (np.searchsorted(lost[:-1], (1 - share) * lost[-1], "right") for share in _KEPT_SHARES)
    noise = sum(cost < _BY_CHANCE * len(effects.effects) for cost, _ in steps[:-1])
    return [steps[n - 1][1] for n in sorted({max(int(n), noise) for n in chosen}) if n]


def _merges(means: Floats, weights: Floats, ordered: bool) -> Iterator[tuple[float, Partition]]:
    """Join the two groups that lose least by it, until one is left."""
    means, weights = means.copy(), weights.copy()
    groups = [[n] for n in range(means.shape[1])]
    while (count := len(groups)) > 1:
        one, two = (
            (np.arange(count - 1), np.arange(1, count)) if ordered else np.triu_indices(count, 1)
        )
        joint = weights[:, one] + weights[:, two]
        costs = weights[:, one] * weights[:, two] / joint * (means[:, one] - means[:, two]) ** 2
        best = costs.sum(axis=0).argmin()
        i, j = int(one[best]), int(two[best])
        means[:, i] = (weights[:, i] * means[:, i] + weights[:, j] * means[:, j]) / joint[:, best]
        weights[:, i] = joint[:, best]
        means, weights = np.delete(means, j, axis=1), np.delete(weights, j, axis=1)
        groups = [sorted(g + groups[j]) if n == i else g for n, g in enumerate(groups) if n != j]
        yield float(costs[:, best].sum()), groups
