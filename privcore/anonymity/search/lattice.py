"""The choices of one level a column, and the score of each."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from time import monotonic
from typing import Literal, NamedTuple, TypeAlias, get_args

import numpy as np

from privcore.anonymity.prepared import PreparedTable
from privcore.anonymity.risk.classes import Classes
from privcore.anonymity.risk.frequency import FrequencyTable
from privcore.anonymity.risk.grouping import Groups, combine
from privcore.anonymity.risk.protection import Protection
from privcore.errors import BadInput
from privcore.formatting import listed
from privcore.language import tr
from privcore.tables.table import Floats, Ints

Metric = Literal["loss", "discernibility"]
METRICS: tuple[Metric, ...] = get_args(Metric)
Progress: TypeAlias = Callable[[float], None]  # Is given the share done.
Node: TypeAlias = tuple[int, ...]  # For each axis, a position in its rungs.

# With a column to predict, the rest of the score is ordinary loss, so that other uses remain.
_PREDICTION_SHARE = 0.7


@dataclass(frozen=True, kw_only=True)
class Goal:
    """What makes one release better than another, and how long to look."""

    metric: Metric = "loss"
    pins: Mapping[str, int] = field(default_factory=dict)
    weights: Mapping[str, float] = field(default_factory=dict)  # 1 for columns not named.
    time_limit: float = 30.0

    def __post_init__(self) -> None:
        if self.metric not in METRICS:
            raise BadInput(tr("Choose a score from {choices}.", choices=listed(METRICS)))
        if not all(0 < weight < math.inf for weight in self.weights.values()):
            raise BadInput(tr("Weights must be numbers above 0."))
        if not self.time_limit > 0:
            raise BadInput(tr("The time limit must be a number of seconds above 0."))


class Clock:
    def __init__(self, seconds: float, progress: Progress | None) -> None:
        self._start = self._reported = monotonic()
        self._seconds = seconds
        self._progress = progress

    def used(self, done: float = 0.0) -> float:
        """The share of the time that is gone. Reports progress a few times a second."""
        now = monotonic()
        used = (now - self._start) / self._seconds
        if self._progress and now - self._reported > 0.25:
            self._reported = now
            self._progress(min(max(used, done), 1.0))
        return used


class Rung(NamedTuple):
    """One level of one column. The arrays have an entry for each distinct value."""

    level: int
    labels: Ints
    size: int
    loss: Floats  # Weighted, so that a row's losses add up to at most 1.
    mean_loss: float
    worst_loss: float


class Axis(NamedTuple):
    name: str
    codes: Ints  # Each cell's value.
    rungs: Sequence[Rung]  # Finest first.


class Lattice:
    def __init__(self, prepared: PreparedTable, protection: Protection, goal: Goal) -> None:
        protection.check_roles(prepared.roles)
        if not prepared.roles.quasi:
            raise BadInput(
                tr("No column is marked as a quasi-identifier. Mark what outsiders could know.")
            )
        if strangers := [n for n in (*goal.pins, *goal.weights) if n not in prepared.roles.quasi]:
            raise BadInput(
                tr(
                    "Only quasi-identifiers can be pinned or weighted, not {names}.",
                    names=listed(strangers),
                )
            )
        if prepared.roles.predicted is not None and goal.metric != "loss":
            raise BadInput(
                tr("Keeping a column predictable needs the loss metric. Choose that one.")
            )
        self.protection = protection
        self.metric = goal.metric
        self.rows = prepared.frequency.rows
        self.most_suppressed = protection.most_suppressed(self.rows)
        self.frequency: FrequencyTable = (
            prepared.frequency
            if protection.guards_values
            else replace(prepared.frequency, sensitive=())
        )
        total = sum(goal.weights.get(name, 1) for name in prepared.roles.quasi)
        effect = sum(e.total * goal.weights.get(n, 1) for n, e in prepared.effects.items())
        share = _PREDICTION_SHARE if effect else 0.0
        pins = pins_of(prepared, goal)
        axes = [
            _axis(
                prepared,
                name,
                pins.get(name),
                (1 - share) * weight / total,
                share * weight / (effect or 1),
            )
            for name in sorted(prepared.roles.quasi)
            for weight in [goal.weights.get(name, 1)]
        ]
        # Any order gives the same optimum; these tighten each score's bound soonest.
        axes.sort(key=lambda axis: -axis.rungs[0].size)
        axes.sort(
            key=lambda axis: len(axis.rungs) if goal.metric == "loss" else len(axis.rungs) > 1
        )
        self.axes = axes
        self.top: Node = tuple(len(axis.rungs) - 1 for axis in self.axes)
        self.size = math.prod(len(axis.rungs) for axis in self.axes)

    def levels(self, node: Node) -> dict[str, int]:
        return {axis.name: axis.rungs[at].level for axis, at in zip(self.axes, node, strict=True)}

    def losses(self, part: Node, start: int = 0) -> tuple[float, float]:
        """A row's mean and worst loss in the columns that a part of a node covers."""
        mean = worst = 0.0
        for axis, at in zip(self.axes[start:], part, strict=False):
            mean += axis.rungs[at].mean_loss
            worst += axis.rungs[at].worst_loss
        return mean, worst

    def mean_loss(self, node: Node) -> float:
        """A node's loss before suppression."""
        return self.losses(node)[0]

    def classes(self, node: Node) -> Classes:
        chosen = ((axis.codes, axis.rungs[at]) for axis, at in zip(self.axes, node, strict=True))
        parts = (
            Groups(rung.labels.take(codes), rung.size) for codes, rung in chosen if rung.size > 1
        )
        return Classes(self.frequency, combine(parts, len(self.frequency.counts)))

    def score(self, node: Node, classes: Classes, origin: Ints) -> float:
        """Infinity if too many rows fail. `origin` maps the classes' cells to the lattice's."""
        failing = self.protection.failing(classes)
        suppressed = int(classes.rows @ failing)
        if suppressed > self.most_suppressed:
            return math.inf
        if self.metric == "discernibility":
            kept = classes.rows * ~failing
            return int(kept @ kept) + self.rows * suppressed
        cells = failing.take(classes.of_cell.ids).nonzero()[0]
        origin, extra = origin.take(cells), np.ones(len(cells))
        for axis, at in zip(self.axes, node, strict=True):
            extra -= axis.rungs[at].loss.take(axis.codes.take(origin))
        extra *= classes.frequency.counts.take(cells)
        return self.mean_loss(node) + float(extra.sum()) / self.rows


def pins_of(prepared: PreparedTable, goal: Goal) -> dict[str, int]:
    """A quasi-identifier that is to be predicted stays as fine as it may, unless it is pinned."""
    name = prepared.roles.predicted or ""
    kept = {name: prepared.hierarchy(name).finest} if name in prepared.roles.quasi else {}
    return kept | dict(goal.pins)


def _axis(
    prepared: PreparedTable, name: str, pin: int | None, weight: float, effect_weight: float
) -> Axis:
    hierarchy, effects = prepared.hierarchy(name), prepared.effects.get(name)
    if pin is not None and not 0 <= pin <= hierarchy.top:
        raise BadInput(
            tr(
                '"{name}" has levels 0 to {top}, not {level}.',
                name=name,
                top=hierarchy.top,
                level=pin,
            )
        )
    shares = hierarchy.column.counts / prepared.rows
    rungs: list[Rung] = []
    for level in range(hierarchy.finest, hierarchy.top + 1) if pin is None else [pin]:
        recoding = hierarchy.recoding(level)
        # A level that merges nothing new can only lose more than the one below it.
        if not rungs or len(recoding.labels) < rungs[-1].size:
            lost = effects.lost(recoding.codes) if effects else 0.0
            loss = recoding.loss * weight + lost * effect_weight
            codes = recoding.codes.astype(np.intp)
            rungs.append(
                Rung(
                    level,
                    codes,
                    len(recoding.labels),
                    loss,
                    float((loss * shares).sum()),
                    float(loss.max()),
                )
            )
    return Axis(name, prepared.frequency.quasi[name].codes.astype(np.intp), rungs)
