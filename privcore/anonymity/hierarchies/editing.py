"""Apply a steward's changes to a hierarchy, and keep it a tree."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from privcore.anonymity.hierarchies.hierarchy import Hierarchy
from privcore.anonymity.hierarchies.levels import Exact, Grouping, Hidden
from privcore.tables.values.cells import tidy_text


def editable_labels(hierarchy: Hierarchy) -> list[dict[str, str]]:
    """Each leaf's label at the levels between exact and hidden; there is always one such level."""
    levels = range(1, hierarchy.top) or [0]
    return [dict(zip(hierarchy.leaves, hierarchy.labels(n), strict=True)) for n in levels]


def edited(hierarchy: Hierarchy, typed: Sequence[Mapping[str, str]]) -> Hierarchy:
    """`typed` has, for each level, labels by value. An empty one repeats the level below.

    A value that moves to a group goes where that group goes. Changing one value's label at a
    higher level moves its whole group.
    """
    levels: list[Grouping] = []
    below = old_below = {leaf: leaf for leaf in hierarchy.leaves}
    for old, own in zip(editable_labels(hierarchy), typed, strict=True):
        parents = {below[leaf]: label for leaf, label in old.items()}
        parents |= {below[v]: label for v, label in old.items() if below[v] == old_below[v]}
        for value, text in own.items():
            if text != old[value]:
                parents[below[value]] = tidy_text(text) or below[value]
        below, old_below = {leaf: parents[below[leaf]] for leaf in old}, old
        levels.append(Grouping(f"your groups {len(levels) + 1}", below))
    return replace(hierarchy, levels=(Exact(), *levels, Hidden()))
