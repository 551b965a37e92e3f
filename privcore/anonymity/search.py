"""The best level for each column, by branch and bound. docs/search.md argues the bounds."""

import math
import random
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from privcore.anonymity.classes import Classes
from privcore.anonymity.frequency import FrequencyTable
from privcore.anonymity.grouping import Groups, combine, densify
from privcore.anonymity.lattice import Clock, Goal, Lattice, Node, Progress
from privcore.anonymity.outcome import Outcome
from privcore.anonymity.protection import Protection
from privcore.anonymity.refusal import explain_refusal
from privcore.anonymity.study import Study
from privcore.errors import Refused
from privcore.tables.table import Floats, Ints, Mask

_TIE = 1e-12
_WIDE = 50_000  # Nodes, above which a rough search comes first.
_ROUGH_SHARE = 0.4
_ROUGH_STEPS = 20_000


def search(
    study: Study, protection: Protection, goal: Goal, progress: Progress | None = None
) -> Outcome:
    lattice = Lattice(study, protection, goal)
    run = _Search(lattice, Clock(goal.time_limit, progress))
    finished = run.run()
    if run.best is None:
        if not finished:
            raise Refused(
                f"No release with {protection} was found in {goal.time_limit:g} seconds. Allow "
                "more time or more suppression, or mark fewer quasi-identifiers."
            )
        raise explain_refusal(study, protection, goal)
    return Outcome(
        study, lattice.levels(run.best), protection, suppress=True, proven_optimal=finished
    )


class _Branch(NamedTuple):
    """The nodes that start with `fixed`. Cells are distinct in class and in what is still open."""

    fixed: Node
    share: float  # Of the lattice.
    cells: FrequencyTable
    classes: Groups  # Of the cells, by the fixed columns alone.
    rest: Ints  # Each cell's combination of exact values in the open columns.
    loss: Floats  # Of a row in each class, in the fixed columns.
    hopeless: Mask  # Classes that are suppressed at every node of the branch.
    bound: float
    promise: float
    merged: bool = False  # Whether equal cells have been rolled up.


class _Search:
    def __init__(self, lattice: Lattice, clock: Clock) -> None:
        self.lattice = lattice
        self.clock = clock
        self.best: Node | None = None
        self.best_scores = (math.inf, math.inf)
        self.by_loss = lattice.metric == "loss"
        axes = lattice.axes
        self.pinned = sum(len(axis.rungs) == 1 for axis in axes)
        self.top_loss = np.cumsum([0, *(axis.rungs[-1].mean_loss for axis in reversed(axes))])[::-1]
        # Number the combinations in each tail of the columns, as a first value and a rest.
        cells = len(lattice.frequency.counts)
        rest = combine([], cells)
        self.tails: list[tuple[Ints, Groups]] = []
        for axis in reversed(axes):
            tail = combine([Groups(axis.codes, int(axis.codes.max()) + 1), rest], cells)
            members = tail.members()
            self.tails.insert(
                0, (axis.codes[members].astype(np.intp), Groups(rest.ids[members], rest.size))
            )
            rest = tail
        nothing = np.zeros(1, dtype=bool)
        self.root = _Branch(
            (), 1, lattice.frequency, combine([], cells), rest.ids, np.zeros(1), nothing, 0, 0, True
        )

    def run(self) -> bool:
        """Search, and tell whether every node was accounted for."""
        classes, loss = self.lattice.classes(self.lattice.top)
        if (
            self._suppressed(classes, self.lattice.protection.hopeless(classes))
            > self.lattice.most_suppressed
        ):
            return True
        self._offer(self.lattice.top, classes, loss)
        if self.lattice.size > _WIDE:
            self._anneal()
        stack = [self.root]
        left = 1.0
        while stack:
            if self.clock.used(1 - left) >= 1:
                return False
            branch = stack.pop()
            children = self._expand(branch) if self._may_win(branch.bound) else []
            left += sum(child.share for child in children) - branch.share
            stack += sorted(children, key=lambda child: -child.promise)
        return True

    def _may_win(self, bound: float) -> bool:
        return bound <= self.best_scores[0] + _TIE

    @staticmethod
    def _suppressed(classes: Classes, failing: Mask) -> int:
        return int(classes.rows @ failing)

    def _offer(self, node: Node, classes: Classes, loss: Floats) -> float:
        """Keep a node if it is the best so far. Returns its score, or infinity."""
        failing = self.lattice.protection.failing(classes)
        if self._suppressed(classes, failing) > self.lattice.most_suppressed:
            return math.inf
        scores = self.lattice.scores(classes.rows, loss, failing)
        tied = abs(scores[0] - self.best_scores[0]) <= _TIE
        if scores[tied] < self.best_scores[tied]:
            self.best, self.best_scores = node, scores
        return scores[0]

    def _expand(self, branch: _Branch) -> list[_Branch]:
        """Fix the next column, from coarse to fine until too many rows would be suppressed."""
        lattice, depth = self.lattice, len(branch.fixed)
        if not branch.merged:
            branch = self._roll_up(branch)
            if not self._may_win(branch.bound):
                return []
        first, after = self.tails[depth]
        values, rest = first.take(branch.rest), after.ids.take(branch.rest)
        rungs = lattice.axes[depth].rungs
        fixed_loss = sum(
            axis.rungs[at].mean_loss for axis, at in zip(lattice.axes, branch.fixed, strict=False)
        )
        children = []
        for at, rung in reversed(list(enumerate(rungs))):
            if self.by_loss and not self._may_win(fixed_loss + rung.mean_loss - _TIE):
                continue
            node, share = (*branch.fixed, at), branch.share / len(rungs)
            if rung.size == 1:  # The classes stay as they are, and this node has been offered.
                groups, hopeless, loss = branch.classes, branch.hopeless, branch.loss + rung.loss[0]
                classes = Classes(branch.cells, groups)
            else:
                keys = branch.classes.ids * rung.size + rung.labels.take(values)
                groups = densify(Groups(keys, branch.classes.size * rung.size))
                classes = Classes(branch.cells, groups)
                hopeless = lattice.protection.hopeless(classes)
            suppressed = self._suppressed(classes, hopeless)
            least = suppressed / lattice.rows if self.by_loss else suppressed * lattice.rows
            if suppressed > lattice.most_suppressed or not self._may_win(least):
                break
            if rung.size > 1:
                members = groups.members()
                loss = branch.loss[branch.classes.ids[members]] + rung.loss[values[members]]
                if len(node) >= self.pinned:
                    whole = (*node, *lattice.top[len(node) :])
                    self._offer(whole, classes, loss + self.top_loss[len(node)])
            if len(node) == len(lattice.axes):
                continue
            bound = (
                lattice.scores(classes.rows, loss, hopeless)[0]
                if self.by_loss
                else max(least, branch.bound)
            )
            promise = self._promise(bound, suppressed, classes)
            merged = rung.level == 0
            children.append(
                _Branch(
                    node, share, branch.cells, groups, rest, loss, hopeless, bound, promise, merged
                )
            )
        return children

    def _promise(self, bound: float, suppressed: int, classes: Classes) -> float:
        """Lower is searched sooner. Any order gives the same optimum."""
        return bound if self.by_loss else -classes.count

    def _roll_up(self, branch: _Branch) -> _Branch:
        """Merge the cells that the fixed levels made equal, so that deeper work is smaller."""
        lattice = self.lattice
        size = self.tails[len(branch.fixed) - 1][1].size
        groups = densify(
            Groups(branch.classes.ids * size + branch.rest, branch.classes.size * size)
        )
        members = groups.members()
        cells = Classes(branch.cells, groups).rolled_up()
        classes = Groups(branch.classes.ids.take(members), branch.classes.size)
        bound = branch.bound
        if not self.by_loss:
            # A row's class can only grow from its cell, and is suppressed unless it reaches k.
            cost = np.maximum(cells.counts, lattice.protection.k)
            cost[branch.hopeless.take(classes.ids)] = lattice.rows
            bound = int(cost @ cells.counts)
        return branch._replace(
            cells=cells, classes=classes, rest=branch.rest.take(members), bound=bound
        )

    def _anneal(self) -> None:
        """Wander among feasible nodes, so that a good release is at hand if time runs out."""
        lattice, draw = self.lattice, random.Random(0)
        free = range(self.pinned, len(lattice.axes))
        node, score = lattice.top, self.best_scores[0]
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
                seen[other] = self._offer(other, *lattice.classes(other))
            warmth = (0.01 if self.by_loss else 0.1) * (1 - done)
            if seen[other] <= score * (1 + warmth * draw.expovariate(1)):
                node, score = other, seen[other]


def frontier_targets(k: int) -> list[int]:
    return sorted({2, 3, 5, 10, 20, 50, k})


def frontier(
    study: Study, protection: Protection, goal: Goal, progress: Progress | None = None
) -> list[Outcome]:
    """The best release for each of several k, within the goal's time limit in all."""
    targets = [k for k in frontier_targets(protection.k) if k <= len(study.table)]
    each = replace(goal, time_limit=goal.time_limit / max(len(targets), 1))
    found = []
    for done, k in enumerate(targets):
        if progress:
            progress(done / len(targets))
        try:
            found.append(search(study, replace(protection, k=k), each))
        except Refused:
            break
    return found
