"""Answer a question with one draw of noise that costs exactly its ε.

Neighbouring datasets differ by one protected unit: up to `max_rows` rows added or removed.
Groups are disjoint, so all of a question's groups share one charge.
"""

import math
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import product

import numpy as np

from privcore.dp import noise
from privcore.dp.question import Answer, Estimate, Question, rank_note
from privcore.dp.rows import NOWHERE, Rows
from privcore.dp.schema import Bounds, Schema
from privcore.dp.theory import MISS, Mechanism, Noise
from privcore.tables.table import Floats, Ints
from privcore.tables.values.kinds import is_missing

_GRID_DIGITS = 8  # A value is under 10^9 units, so 2 × 10^8 rows add up within 64 bits.


@dataclass(frozen=True)
class _Grid:
    """Whole units for adding up, fixed by the declared bounds: `origin` + n × `unit`."""

    origin: Decimal
    unit: Decimal
    reach: int  # The most units that one row can add.

    @classmethod
    def of(cls, bounds: Bounds, origin: Decimal) -> "_Grid":
        furthest = max(abs(bounds.low - origin), abs(bounds.high - origin))
        unit = Decimal(1).scaleb(furthest.adjusted() - _GRID_DIGITS)
        return cls(origin, unit, math.ceil(furthest / unit))

    def units(self, numbers: Floats) -> Ints:
        scaled = np.rint((numbers - float(self.origin)) / float(self.unit))
        return np.clip(scaled, -self.reach, self.reach).astype(np.int64)


def _grid(question: Question, schema: Schema) -> _Grid:
    bounds = schema.bounds[str(question.column)]
    return _Grid.of(bounds, bounds.low if question.statistic == "mean" else Decimal(0))


def sensitivity(question: Question, schema: Schema) -> int:
    """How far one protected unit can move `totals`: in sum, or for a quantile in each score."""
    match question.statistic:
        case "count" | "histogram":
            return schema.max_rows
        case "sum" | "mean":
            return schema.max_rows * _grid(question, schema).reach
        case _:
            below, whole = _rank(question)
            return schema.max_rows * max(below, whole - below)


def _rank(question: Question) -> tuple[int, int]:
    return Fraction(str(question.quantile)).as_integer_ratio()


def half_width(question: Question, schema: Schema) -> float | None:
    """The 95% error, where it is known beforehand. It depends on no row."""
    if question.statistic not in ("count", "histogram", "sum"):
        return None
    unit = _grid(question, schema).unit if question.statistic == "sum" else 1
    scale = noise.scale_for(sensitivity(question, schema), question.epsilon)
    return float(int(Noise(Mechanism.DISCRETE, scale).half_width) * unit)


def _axes(question: Question) -> list[str]:
    names = (question.group_by, question.column if question.statistic == "histogram" else None)
    return [name for name in names if name]


def totals(question: Question, rows: Rows) -> Ints:
    """The exact figures that get noise, a row for each cell of the answer. Never shown."""
    kept = np.ones(rows.length, dtype=bool)
    for condition in question.filters:
        kept &= condition.keeps(rows.column(condition.column))
    cell, cells = np.zeros(rows.length, dtype=np.int64), 1
    for name in _axes(question):
        places, size = rows.places(name), len(rows.schema.labels(name))
        kept &= places != NOWHERE
        cell, cells = cell * size + places, cells * size
    if question.statistic == "count" and question.column:
        column = rows.column(question.column)
        kept &= ~np.array([is_missing(value) for value in column.values])[column.codes]
    if question.statistic in ("count", "histogram"):
        return np.bincount(cell[kept], minlength=cells)[:, None]
    numbers = rows.clamped(str(question.column))
    kept &= ~np.isnan(numbers)
    cell, numbers = cell[kept], numbers[kept]
    if question.statistic in ("median", "quantile"):
        return _rank_errors(question, rows.schema, numbers, cell, cells)
    grid, sums = _grid(question, rows.schema), np.zeros(cells, dtype=np.int64)
    units = grid.units(numbers)
    if question.statistic == "sum":
        np.add.at(sums, cell, units)
        return sums[:, None]
    # Each row splits `reach` between "above the lowest" and "below the highest". The two totals
    # give the mean and its denominator for the price of one sum.
    np.add.at(sums, cell, np.maximum(units, 0))
    return np.column_stack([sums, np.bincount(cell, minlength=cells) * grid.reach - sums])


def _rank_errors(
    question: Question, schema: Schema, numbers: Floats, cell: Ints, cells: int
) -> Ints:
    """How far each candidate's run of ranks is from the wanted rank; negative if it holds it.

    Scoring the whole run is what keeps the answer right when many rows are tied.
    """
    points = np.array([float(point) for point in schema.bounds[str(question.column)].points])
    nearest = np.searchsorted((points[1:] + points[:-1]) / 2, numbers)
    counts = np.bincount(cell * len(points) + nearest, minlength=cells * len(points)).reshape(
        cells, -1
    )
    up_to = counts.cumsum(axis=1)
    below, whole = _rank(question)
    wanted = below * up_to[:, -1:]
    return np.asarray(np.maximum(whole * (up_to - counts) - wanted, wanted - whole * up_to))


def answer(question: Question, rows: Rows) -> Answer:
    """The question must be `checked`. The caller charges its ε."""
    schema, exact = rows.schema, totals(question, rows)
    labels = list(product(*map(schema.labels, _axes(question))))
    if question.statistic in ("median", "quantile"):
        return _quantiles(question, schema, labels, exact)
    scale = noise.scale_for(sensitivity(question, schema), question.epsilon)
    noisy = np.reshape(noise.laplace(exact.ravel().tolist(), scale), exact.shape).tolist()
    error = int(Noise(Mechanism.DISCRETE, scale).half_width)
    if question.statistic == "mean":
        spans = [_mean(above, below, error, _grid(question, schema)) for above, below in noisy]
    elif question.statistic == "sum":
        unit = _grid(question, schema).unit
        spans = [_rounded((n - error) * unit, n * unit, (n + error) * unit) for (n,) in noisy]
    else:
        spans = [(n - error, n, n + error) for (n,) in noisy]
    return Answer(
        tuple(
            Estimate(own, value, (low, high))
            for own, (low, value, high) in zip(labels, spans, strict=True)
        )
    )


def _mean(above: int, below: int, error: int, grid: _Grid) -> tuple[float, float, float]:
    """From noisy figures alone.

    If the true mean is a share p of the way up, above − p × (above + below) is a weighted average
    of the two noises, and that is within ± `error` at least as often as one noise is.
    """
    whole = max(above + below, grid.reach)  # At least one row.
    shares = [Decimal(above + shift) / whole for shift in (-error, 0, error)]
    if above + below < grid.reach:
        shares = [Decimal(0), Decimal("0.5"), Decimal(1)]
    return _rounded(
        *(
            grid.origin + min(max(share, Decimal(0)), Decimal(1)) * grid.reach * grid.unit
            for share in shares
        )
    )


def _rounded(*span: Decimal) -> tuple[float, float, float]:
    """Drop the digits far below the noise; the interval is rounded outwards."""
    low, value, high = span
    unit = Decimal(1).scaleb((high - low).adjusted() - 2 if high > low else -12)
    low, high = math.floor(low / unit) * unit, math.ceil(high / unit) * unit
    return float(low), float(round(value / unit) * unit), float(high)


def _quantiles(
    question: Question, schema: Schema, labels: list[tuple[str, ...]], errors: Ints
) -> Answer:
    points = schema.bounds[str(question.column)].points
    scale = noise.scale_for(2 * sensitivity(question, schema), question.epsilon)
    chosen = (float(points[noise.noisy_least(row, scale)]) for row in errors.tolist())
    ranks = math.ceil(scale * math.log(len(points) / MISS) / _rank(question)[1])
    return Answer(
        tuple(Estimate(own, value, None) for own, value in zip(labels, chosen, strict=True)),
        rank_note(ranks),
    )
