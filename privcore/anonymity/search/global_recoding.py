"""The best level for each column, by branch and bound. docs/search.md argues the bounds."""

import math
import random
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.prepared import PreparedTable
from privcore.anonymity.risk.classes import Classes
from privcore.anonymity.risk.frequency import FrequencyTable
from privcore.anonymity.risk.grouping import Groups, combine, densify, only_used
from privcore.anonymity.risk.protection import Protection
from privcore.anonymity.search.lattice import Axis, Clock, Goal, Lattice, Node, Progress
from privcore.anonymity.search.refusal import explain_refusal
from privcore.errors import Refused
from privcore.language import tr
from privcore.tables.table import Ints

_TIE = 1e-12
_WIDE = 50_000  # Nodes, above which a rough search helps out
_PATIENCE = 0.1  # once this share of the time is gone.
_WORTH_ROLLING_UP = 1  # Possible cells for each cell; with more, too few would merge.
_MOST_REMEMBERED = 100_000  # Cells. For more, memory matters more than time.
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
                tr(
                    "No release with {protection} was found in {seconds:g} seconds. Allow more "
                    "time or more suppression, or mark fewer quasi-identifiers.",
                    protection=protection.described,
                    seconds=goal.time_limit,
                )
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


@dataclass(eq=False)
class _Cells:
    """A frequency table that all the branches below one point of the search share."""

    frequency: FrequencyTable
    origin: Ints  # For each cell, one of the lattice's own cells that was merged into it.
    _labels: dict[tuple[str, int], Ints] = field(default_factory=dict)

    def labels(self, axis: Axis, at: int) -> Ints:
        if (labels := self._labels.get((axis.name, at))) is None:
            labels = axis.rungs[at].labels.take(axis.codes.take(self.origin))
            if len(labels) <= _MOST_REMEMBERED:
                self._labels[axis.name, at] = labels
        return labels


class _Branch(NamedTuple):
    """The nodes that start with `fixed`."""

    fixed: Node
    share: float  # Of the lattice.
    bound: float  # No node here scores less.
    cells: _Cells
    classes: Classes  # By the fixed columns alone; some may be empty.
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
        # For each depth, the losses of the columns still open when they are at their coarsest.
        self.hidden = [lattice.losses(lattice.top[n:], n) for n in range(len(lattice.axes) + 1)]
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
        whole = Classes(lattice.frequency, combine([], len(cells)))
        stack = [_Branch((), 1, 0, _Cells(lattice.frequency, cells), whole, 0)]
        left, annealed = 1.0, lattice.size <= _WIDE
        while stack:
            if (used := self.clock.used(1 - left)) >= 1:
                return False
            if not annealed and used > _PATIENCE:
                self._anneal()
                annealed = True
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
        axis, cells, before = lattice.axes[depth], branch.cells, branch.classes.of_cell
        mean, worst = lattice.losses(branch.fixed)
        rest_mean, rest_worst = self.hidden[depth + 1]
        children = []
        for at, rung in reversed(list(enumerate(axis.rungs))):
            fixed, own = (*branch.fixed, at), (mean + rung.mean_loss, worst + rung.worst_loss)
            if not self._may_win(self._bound(*own, branch.suppressed)):
                continue
            classes, suppressed = branch.classes, branch.suppressed
            if rung.size > 1:  # Otherwise the classes stay, and this node has been offered.
                ids = before.ids * rung.size
                ids += cells.labels(axis, at)
                groups = Groups(ids, before.size * rung.size)
                if groups.size > 4 * len(ids) or self.protection.guards_values:
                    groups = densify(groups)
                classes = Classes(cells.frequency, groups)
                suppressed = int(classes.rows @ self.protection.hopeless(classes))
                if suppressed > lattice.most_suppressed:
                    break
                coarsest = self._bound(own[0] + rest_mean, own[1] + rest_worst, suppressed)
                if len(fixed) >= self.pinned and self._may_win(coarsest):
                    self._offer(fixed + lattice.top[depth + 1 :], classes, cells.origin)
            if len(fixed) < len(lattice.axes):
                bound = max(self._bound(*own, suppressed), branch.bound)
                share = branch.share / len(axis.rungs)
                children.append(_Branch(fixed, share, bound, cells, classes, suppressed))
        return children

    def _bound(self, mean: float, worst: float, suppressed: int) -> float:
        """The least score of a node that has these losses and suppresses that many rows."""
        if not self.by_loss:
            return suppressed * self.lattice.rows
        return mean + (1 - worst) * suppressed / self.lattice.rows

    def _roll_up(self, branch: _Branch) -> _Branch:
        """Merge the cells that the fixed levels made equal, so that deeper work is smaller."""
        lattice, depth, cells = self.lattice, len(branch.fixed), branch.cells
        classes, used = branch.classes.of_cell, branch.classes.rows > 0
        nothing_merged = not depth or lattice.axes[depth - 1].rungs[branch.fixed[-1]].level == 0
        if 2 * np.count_nonzero(used) < classes.size:
            classes = only_used(classes, used)
        rest = self.open[depth - 1]
        slots = classes.size * rest.size
        if nothing_merged or (self.by_loss and slots > _WORTH_ROLLING_UP * len(cells.origin)):
            if classes is branch.classes.of_cell:
                return branch
            return branch._replace(classes=Classes(cells.frequency, classes))
        groups = densify(Groups(classes.ids * rest.size + rest.ids.take(cells.origin), slots))
        merged, bound = Classes(cells.frequency, groups), branch.bound
        if not self.by_loss:
            # A kept row's class is at least its cell, and at least k; a suppressed one costs more.
            cost = np.maximum(merged.rows, self.protection.k)
            bound = int(cost @ merged.rows) + branch.suppressed * (lattice.rows - int(cost.max()))
            if not self._may_win(bound):
                return branch._replace(bound=bound)
        members = groups.members()
        cells = _Cells(merged.rolled_up(), cells.origin.take(members))
        rolled = Classes(cells.frequency, Groups(classes.ids.take(members), classes.size))
        return branch._replace(bound=bound, cells=cells, classes=rolled)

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
