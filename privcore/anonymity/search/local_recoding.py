"""Local recoding: coarsen only the rows that need it. docs/search.md gives the method."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.prepared import PreparedTable
from privcore.anonymity.risk.classes import Classes
from privcore.anonymity.risk.grouping import Groups, combine, densify
from privcore.anonymity.risk.protection import Protection
from privcore.anonymity.search.global_recoding import search
from privcore.anonymity.search.lattice import Clock, Goal, Lattice, Progress
from privcore.errors import BadInput, Refused
from privcore.language import tr
from privcore.tables.table import Floats, Ints

_MOST_NODES = 30_000
_BATCH_KEYS = 200_000
_WORTH_SUPPRESSING = 0.001  # The loss that leaving rows out must save.
_OPEN = -1


def recode_locally(
    prepared: PreparedTable, protection: Protection, goal: Goal, progress: Progress | None = None
) -> GeneralizedTable:
    if goal.metric != "loss":
        raise BadInput(
            tr("Local recoding minimizes loss. Choose the global method for discernibility.")
        )
    if not prepared.roles.quasi:
        return search(prepared, protection, goal)
    lattice = Lattice(prepared, protection, goal)
    recoder = _Recoder(lattice)
    recoder.sweep(Clock(goal.time_limit, progress))
    found = [
        GeneralizedTable(prepared, recoder.levels(group), protection, suppress=True)
        for group in recoder.endings()
    ]
    found = [
        generalized
        for generalized in found
        if generalized.suppressed_rows <= lattice.most_suppressed
    ]
    if not found:
        found.append(search(prepared, protection, goal, progress))  # Or it says what to relax.
    elif protection.guards_values or lattice.size > _MOST_NODES:
        with suppress(Refused):  # Here a greedy sweep can end up worse than one level a column.
            found.append(
                search(prepared, protection, replace(goal, time_limit=goal.time_limit / 5))
            )
    best = min(
        found, key=lambda o: _score(lattice, o) + _WORTH_SUPPRESSING * bool(o.suppressed_rows)
    )
    levels = {
        name: np.broadcast_to(level, recoder.group.shape) for name, level in best.levels.items()
    }
    return replace(best, levels=levels, proven_optimal=False)


def _score(lattice: Lattice, generalized: GeneralizedTable) -> float:
    """Loss as the search weighs it."""
    kept, lost = lattice.frequency.counts * generalized.kept_cells, 0.0
    for axis in lattice.axes:
        rungs = np.searchsorted([r.level for r in axis.rungs], generalized.levels[axis.name])
        lost += (np.stack([rung.loss for rung in axis.rungs])[rungs, axis.codes] * kept).sum()
    return (lost + generalized.suppressed_rows) / lattice.rows


class _Recoder:
    """Puts the cells of the frequency table into groups that each meet the rules."""

    def __init__(self, lattice: Lattice) -> None:
        self.lattice = lattice
        self.cells = lattice.frequency
        self.group = np.full(len(self.cells.counts), _OPEN)
        self.groups = 0
        # For each axis: a row for each rung, a column for each distinct value.
        self.labels = [np.stack([rung.labels for rung in axis.rungs]) for axis in lattice.axes]
        self.loss = [np.stack([rung.loss for rung in axis.rungs]) for axis in lattice.axes]
        draw = np.random.default_rng(0)
        self.hashes = [
            draw.integers(0, 2**32, (labels.shape[1],), np.uint32).take(labels)
            for labels in self.labels
        ]

    def sweep(self, clock: Clock) -> None:
        """Visit nodes from least loss to most, closing each class that meets the rules."""
        nodes, k = self._nodes(), self.lattice.protection.k
        at = 0
        while at < len(nodes) and (open_cells := np.flatnonzero(self.group == _OPEN)).size:
            if (used := clock.used(at / len(nodes))) >= 1:
                # Out of time: take a few long strides to the top.
                nodes, at = nodes[at:][:: -max((len(nodes) - at) // 20, 1)][::-1], 0
            # A cell stands for its rows, so a run of k equal keys is a class that may pass.
            entries = np.repeat(open_cells, np.minimum(self.cells.counts[open_cells], k))
            if len(entries) < k:
                return
            batch = nodes[at : at + (1 if used >= 1 else max(_BATCH_KEYS // len(entries), 1))]
            at += len(batch)
            keys = np.zeros((len(batch), len(entries)), dtype=np.uint32)
            for axis, hashes, rungs in zip(self.lattice.axes, self.hashes, batch.T, strict=True):
                keys += hashes.take(axis.codes[entries], axis=1)[rungs]
            ordered = np.sort(keys, axis=1)
            runs = ordered[:, k - 1 :] == ordered[:, : len(entries) - k + 1]
            for n in np.flatnonzero(runs.any(axis=1)).tolist():
                wanted = ordered[n, k - 1 :][runs[n]]
                fits = wanted.take(np.searchsorted(wanted, keys[n]), mode="clip") == keys[n]
                self._close(batch[n], entries[fits])

    def _nodes(self) -> Ints:
        """Every node, or in a large lattice a sample from all heights, by rising loss."""
        axes, top = self.lattice.axes, np.array(self.lattice.top)
        if self.lattice.size <= _MOST_NODES:
            strides = np.cumprod([1, *(top[:-1] + 1)])
            nodes = np.arange(self.lattice.size)[:, None] // strides % (top + 1)
        else:
            draw = np.random.default_rng(0)
            count = min(_MOST_NODES, 2_000_000 // len(axes))
            raised = draw.random((count, len(axes))) < np.linspace(0, 1, count)[:, None]
            nodes = np.vstack(
                [np.unique(raised * draw.integers(top > 0, top + 1, raised.shape), axis=0), top]
            )
        means = [np.array([rung.mean_loss for rung in axis.rungs]) for axis in axes]
        loss = np.sum([mean[rungs] for mean, rungs in zip(means, nodes.T, strict=True)], axis=0)
        return np.take(nodes, np.argsort(loss, kind="stable"), axis=0)

    def _close(self, node: Ints, cells: Ints) -> None:
        """Group candidate cells exactly, since hashes may collide, and keep what passes."""
        cells = cells[self.group[cells] == _OPEN]
        if len(cells) < self.lattice.protection.k:
            return
        cells = cells[np.r_[True, cells[1:] != cells[:-1]]]
        rungs = (
            (axis.codes, axis.rungs[at])
            for axis, at in zip(self.lattice.axes, node.tolist(), strict=True)
        )
        groups = combine(
            (Groups(r.labels[codes[cells]], r.size) for codes, r in rungs if r.size > 1), len(cells)
        )
        passing = ~self.lattice.protection.failing(Classes(self.cells.take(cells), groups))
        closed = passing[groups.ids]
        self.group[cells[closed]] = (np.cumsum(passing) + self.groups - 1)[groups.ids[closed]]
        self.groups += int(passing.sum())

    def endings(self) -> Iterator[Groups]:
        """Two ways to deal with cells that are still open: leave them, or pool them with groups."""
        # Pinned columns divide the table into strata that no group may cross.
        strata = self.lattice.classes(self.lattice.top).of_cell
        ids = np.where(self.group == _OPEN, self.groups + strata.ids, self.group)
        groups = densify(Groups(ids, self.groups + strata.size))
        yield groups
        if groups.size == self.groups:
            return
        members, rows = groups.members(), groups.total(self.cells.counts)
        tightest, stratum = self._tightest(groups), strata.ids[members]
        merged = np.arange(groups.size)
        for leftover in range(self.groups, groups.size):
            near = np.r_[np.flatnonzero(stratum[: self.groups] == stratum[leftover]), leftover]
            costs = self._joining_costs(members[near], rows[near], [own[near] for own in tightest])
            order = near[np.argsort(costs[:-1], kind="stable")]
            merged[self._pool(groups, leftover, order)] = leftover
        yield densify(Groups(merged[groups.ids], groups.size))

    def _pool(self, groups: Groups, leftover: int, order: Ints) -> Ints:
        """Few groups from the front of `order` that meet the rules along with the leftover."""

        def passes(chosen: Ints) -> bool:
            cells = np.flatnonzero(np.isin(groups.ids, np.r_[chosen, leftover]))
            pooled = Classes(self.cells.take(cells), combine([], len(cells)))
            return not self.lattice.protection.failing(pooled)[0]

        for single in order[:20, None]:
            if passes(single):
                return np.asarray(single)
        if not passes(order):
            return order[:0]
        low, high = 1, len(order)
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if passes(order[:middle]) else (middle, high)
        return order[:high]

    def _tightest(self, groups: Groups) -> list[Ints]:
        """For each axis, the finest rung at which all of each group's cells have one label."""
        members = groups.members()
        rungs = []
        for axis, labels in zip(self.lattice.axes, self.labels, strict=True):
            differing = (labels[:, axis.codes] != labels[:, axis.codes[members[groups.ids]]]).sum(
                axis=0
            )
            finest = np.zeros(groups.size, dtype=np.intp)
            np.maximum.at(finest, groups.ids, differing)
            rungs.append(finest)
        return rungs

    def _joining_costs(self, members: Ints, rows: Ints, tightest: list[Ints]) -> Floats:
        """The loss added by joining each of some groups with the last of them."""
        cost = np.zeros(len(members))
        for axis, labels, loss, own in zip(
            self.lattice.axes, self.labels, self.loss, tightest, strict=True
        ):
            values = axis.codes[members]
            apart = (labels[:, values] != labels[:, values[-1:]]).sum(axis=0)
            joint = np.maximum(np.maximum(own, own[-1]), apart)
            cost += loss[joint, values] * (rows + rows[-1]) - loss[own, values] * rows
        return cost

    def levels(self, groups: Groups) -> dict[str, Ints]:
        return {
            axis.name: np.array([rung.level for rung in axis.rungs])[rungs][groups.ids]
            for axis, rungs in zip(self.lattice.axes, self._tightest(groups), strict=True)
        }
