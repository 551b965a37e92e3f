"""The best level for each column, by branch and bound. docs/search.md argues the bounds."""

import math
import random
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.prepared import PreparedTable
from privcore.anonymity.risk.classes import Classes
from privcore.anonymity.risk.frequency import FrequencyTable
from privcore.anonymity.risk.grouping import Groups, combine, densify
from privcore.anonymity.risk.protection import Protection
from privcore.anonymity.search.lattice import Clock, Goal, Lattice, Node, Progress
from privcore.anonymity.search.refusal import explain_refusal
from privcore.errors import Refused
from privcore.tables.table import Ints

_TIE = 1e-12
_WIDE = 50_000  # Nodes, above which a rough search comes first.
_WORTH_ROLLING_UP = 4  # Open columns, to repay the work.
_ROUGH_SHARE = 0.4
_ROUGH_STEPS = 20_000


def search(
    prepared: PreparedTable, protection: Protection, goal: Goal, progress: Progress | None = None
) -> GeneralizedTable:
    if not prepared.roles.quasi and not prepared.roles.confirmed:
        return _only_dropped(prepared, protection, goal)
    lattice = Lattice(prepared, protection, goal)
    run = _Search(lattice, Clock(goal.time_limit, progress))
    finished = run.run()
    if run.best is None:
        if not finished:
            raise Refused(
                f"No release with {protection} was found in {goal.time_limit:g} seconds. Allow "
                "more time or more suppression, or mark fewer quasi-identifiers."
            )
        raise explain_refusal(prepared, protection, goal)
    return GeneralizedTable(
        prepared, lattice.levels(run.best), protection, suppress=True, proven_optimal=finished
    )


def _only_dropped(prepared: PreparedTable, protection: Protection, goal: Goal) -> GeneralizedTable:
    """Where no quasi-identifier was found, dropping the identifiers is all that can be done."""
    protection.check_roles(prepared.roles)
    generalized = GeneralizedTable(prepared, {}, protection, suppress=True, proven_optimal=True)
    if not generalized.meets_target:
        raise explain_refusal(prepared, protection, goal)
    return generalized


class _Branch(NamedTuple):
    """The nodes that start with `fixed`."""

    fixed: Node
    share: float  # Of the lattice.
    bound: float  # No node here scores less.
    cells: FrequencyTable
    origin: Ints  # For each cell, one of the lattice's own cells that was merged into it.
    classes: Groups  # Of the cells, by the fixed columns alone; some numbers may be unused.
    suppressed: int  # Rows that are suppressed at every node here.


class _Search:
    def __init__(self, lattice: Lattice, clock: Clock) -> None:
        self.lattice = lattice
        self.protection = lattice.protection
        self.clock = clock
        self.best: Node | None = None
        self.best_score = math.inf
        self.by_loss = lattice.metric == "loss"
        self.pinned = sum(len(axis.rungs) == 1 for axis in lattice.axes)
        # For each depth, the cells grouped by their exact values in the columns still open.
        self.open = [combine([], len(lattice.frequency.counts))]
        for axis in reversed(lattice.axes[1:]):
            values = Groups(axis.codes, len(axis.rungs[0].labels))
            self.open.insert(0, combine([values, self.open[0]], len(axis.codes)))

    def run(self) -> bool:
        """Search, and tell whether every node was accounted for."""
        lattice, top = self.lattice, self.lattice.classes(self.lattice.top)
        if top.rows @ self.protection.hopeless(top) > lattice.most_suppressed:
            return True
        cells = np.arange(len(lattice.frequency.counts))
        self._offer(lattice.top, top, cells)
        if lattice.size > _WIDE:
            self._anneal()
        stack = [_Branch((), 1, 0, lattice.frequency, cells, combine([], len(cells)), 0)]
        left = 1.0
        while stack:
            if self.clock.used(1 - left) >= 1:
                return False
            branch = stack.pop()
            children = self._expand(branch) if self._may_win(branch.bound) else []
            left += sum(child.share for child in children) - branch.share
            stack += children  # The finest is searched first.
        return True

    def _may_win(self, bound: float) -> bool:
        return bound <= self.best_score + _TIE

    def _offer(self, node: Node, classes: Classes, origin: Ints) -> float:
        """Keep a node if it is the best so far. Returns its score, or infinity."""
        lattice = self.lattice
        score = lattice.score(node, classes, origin)
        if score < self.best_score - _TIE or (
            self.best
            and self._may_win(score)
            and lattice.mean_loss(node) < lattice.mean_loss(self.best)
        ):
            self.best, self.best_score = node, score
        return score

    def _expand(self, branch: _Branch) -> list[_Branch]:
        """Fix the next column, from coarse to fine until too many rows would be suppressed."""
        lattice, depth = self.lattice, len(branch.fixed)
        branch = self._roll_up(branch)
        if not self._may_win(branch.bound):
            return []
        axis = lattice.axes[depth]
        values = axis.codes.take(branch.origin)
        children = []
        for at, rung in reversed(list(enumerate(axis.rungs))):
            fixed = (*branch.fixed, at)
            if not self._may_win(self._bound(fixed, branch.suppressed)):
                continue
            groups, suppressed = branch.classes, branch.suppressed
            if rung.size > 1:  # Otherwise the classes stay, and this node has been offered.
                groups = Groups(
                    groups.ids * rung.size + rung.labels.take(values), groups.size * rung.size
                )
                if groups.size > 4 * len(values) or self.protection.guards_values:
                    groups = densify(groups)
                classes = Classes(branch.cells, groups)
                suppressed = int(classes.rows @ self.protection.hopeless(classes))
                if suppressed > lattice.most_suppressed:
                    break
                node = fixed + lattice.top[depth + 1 :]
                if len(fixed) >= self.pinned and self._may_win(self._bound(node, suppressed)):
                    self._offer(node, classes, branch.origin)
            if len(fixed) < len(lattice.axes):
                bound = max(self._bound(fixed, suppressed), branch.bound)
                share = branch.share / len(axis.rungs)
                children.append(
                    _Branch(fixed, share, bound, branch.cells, branch.origin, groups, suppressed)
                )
        return children

    def _bound(self, fixed: Node, suppressed: int) -> float:
        """The least score of a node that starts with `fixed` and suppresses that many rows."""
        lattice = self.lattice
        if not self.by_loss:
            return suppressed * lattice.rows
        mean = worst = 0.0
        for axis, at in zip(lattice.axes, fixed, strict=False):
            mean += axis.rungs[at].mean_loss
            worst += axis.rungs[at].worst_loss
        return mean + (1 - worst) * suppressed / lattice.rows

    def _roll_up(self, branch: _Branch) -> _Branch:
        """Merge the cells that the fixed levels made equal, so that deeper work is smaller."""
        lattice, depth = self.lattice, len(branch.fixed)
        classes = densify(branch.classes)
        nothing_merged = not depth or lattice.axes[depth - 1].rungs[branch.fixed[-1]].level == 0
        if nothing_merged or (self.by_loss and len(lattice.axes) - depth < _WORTH_ROLLING_UP):
            return branch._replace(classes=classes)
        rest = self.open[depth - 1]
        groups = densify(
            Groups(classes.ids * rest.size + rest.ids.take(branch.origin), classes.size * rest.size)
        )
        members = groups.members()
        cells = Classes(branch.cells, groups).rolled_up()
        bound = branch.bound
        if not self.by_loss:
            # A kept row's class is at least its cell, and at least k; a suppressed one costs more.
            cost = np.maximum(cells.counts, self.protection.k)
            bound = int(cost @ cells.counts) + branch.suppressed * (lattice.rows - int(cost.max()))
        classes = Groups(classes.ids.take(members), classes.size)
        return branch._replace(
            bound=bound, cells=cells, origin=branch.origin.take(members), classes=classes
        )

    def _anneal(self) -> None:
        """Wander among feasible nodes, so that a good release is at hand if time runs out."""
        lattice, draw = self.lattice, random.Random(0)
        free = range(self.pinned, len(lattice.axes))
        node, score = lattice.top, self.best_score
        cells = np.arange(len(lattice.frequency.counts))
        seen: dict[Node, float] = {}
        for step in range(_ROUGH_STEPS):
            done = max(step / _ROUGH_STEPS, self.clock.used() / _ROUGH_SHARE)
            if done >= 1:
                return
            moved = list(node)
            finer = draw.choice([axis for axis in free if node[axis]] or free)
            moved[finer] = draw.randrange(max(node[finer], 1))
            for _ in range(draw.choice((0, 1, 1, 2))):
                coarser = draw.choice([a for a in free if node[a] < lattice.top[a]] or free)
                moved[coarser] = draw.randint(node[coarser], lattice.top[coarser])
            if (other := tuple(moved)) not in seen:
                seen[other] = self._offer(other, lattice.classes(other), cells)
            warmth = (0.01 if self.by_loss else 0.1) * (1 - done)
            if seen[other] <= score * (1 + warmth * draw.expovariate(1)):
                node, score = other, seen[other]


def frontier_targets(k: int) -> list[int]:
    return sorted({2, 3, 5, 10, 20, 50, k})


def frontier(
    prepared: PreparedTable, protection: Protection, goal: Goal, progress: Progress | None = None
) -> list[GeneralizedTable]:
    """The best release for each of several k, within the goal's time limit in all."""
    targets = [k for k in frontier_targets(protection.k) if k <= prepared.rows]
    each = replace(goal, time_limit=goal.time_limit / max(len(targets), 1))
    found = []
    for done, k in enumerate(targets):
        if progress:
            progress(done / len(targets))
        try:
            found.append(search(prepared, replace(protection, k=k), each))
        except Refused:
            break
    return found
