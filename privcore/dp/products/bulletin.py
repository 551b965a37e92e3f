"""A set of cross-tables for one charge, with whole counts that add up."""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from fractions import Fraction
from itertools import product

from privcore.dp import noise
from privcore.dp.budget import Epsilon
from privcore.dp.products.fitting import fit
from privcore.dp.products.marginals import Columns, Counter, trimmed, with_undeclared
from privcore.dp.products.rounding import largest_gap, round_together
from privcore.dp.question import Question
from privcore.dp.rows import Rows
from privcore.dp.schema import Schema
from privcore.dp.theory import Mechanism, Noise
from privcore.errors import BadInput
from privcore.formatting import listed
from privcore.language import constant, tr

UNDECLARED = constant("(other or blank)")
MOST_COLUMNS, MOST_TABLES = 4, 50
_MOST_CELLS_A_TABLE, _MOST_CELLS = 10_000, 50_000
_LARGEST_SCALE = 10**9


@dataclass(frozen=True)
class Cell:
    labels: tuple[str, ...]
    count: int
    noisy_count: int
    interval: tuple[int, int]


@dataclass(frozen=True)
class CrossTable:
    """The counts run through the labels with the last column's changing fastest."""

    columns: Sequence[str]
    labels: Sequence[Sequence[str]]
    counts: Sequence[int]
    noisy_counts: Sequence[int]


@dataclass(frozen=True)
class FittedTables:
    tables: Sequence[CrossTable]
    total: int
    scale: float
    margin_gap: int

    @property
    def half_width(self) -> int:
        return int(Noise(Mechanism.DISCRETE, self.scale).half_width)

    def cells(self, table: CrossTable) -> Iterator[Cell]:
        reach = self.half_width
        figures = zip(product(*table.labels), table.counts, table.noisy_counts, strict=True)
        for labels, count, noisy in figures:
            yield Cell(labels, count, noisy, (max(count - reach, 0), count + reach))

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "FittedTables":
        stored = json.loads(text)
        return cls(**stored | {"tables": [CrossTable(**own) for own in stored["tables"]]})


def request(schema: Schema, tables: Iterable[Iterable[str]], epsilon: Epsilon) -> Question:
    """Whether it is refused depends on the declarations alone."""
    named = tuple(tuple(map(schema.resolve, own)) for own in tables)
    if not 0 < len(named) <= MOST_TABLES:
        raise BadInput(tr("Choose 1 to {most} tables.", most=MOST_TABLES))
    for n, columns in enumerate(named):
        if not 0 < len(columns) == len(set(columns)) <= MOST_COLUMNS:
            raise BadInput(tr("Give each table 1 to {most} different columns.", most=MOST_COLUMNS))
        if set(columns) in map(set, named[:n]):
            raise BadInput(
                tr("The table of {columns} is named twice. Keep one.", columns=listed(columns))
            )
        if (cells := cell_count(schema, [columns])) > _MOST_CELLS_A_TABLE:
            raise BadInput(
                tr(
                    "The table of {columns} has too many cells: {cells:,}, where {most:,} is the "
                    "most. Cross fewer or coarser columns.",
                    columns=listed(columns),
                    cells=cells,
                    most=_MOST_CELLS_A_TABLE,
                )
            )
    if cell_count(schema, named) > _MOST_CELLS:
        raise BadInput(
            tr(
                "The tables have too many cells, over {most:,} in all. Choose fewer.",
                most=_MOST_CELLS,
            )
        )
    question = Question(statistic="bulletin", epsilon=epsilon, tables=named)
    if expected_noise(schema, question).scale > _LARGEST_SCALE:
        raise BadInput(tr("ε is too small for these tables and this cap on rows. Raise it."))
    return question


def cell_count(schema: Schema, tables: Iterable[Columns]) -> int:
    return sum(math.prod(len(schema.labels(name)) for name in columns) for columns in tables)


def expected_noise(schema: Schema, question: Question) -> Noise:
    """In each cell, before fitting."""
    share = Fraction(1, len(question.tables))
    return Noise(Mechanism.DISCRETE, noise.scale_for(schema.max_rows, question.epsilon, share))


def measure(question: Question, rows: Rows) -> FittedTables:
    """Each table gets an equal share of ε, so that one error holds for every cell."""
    tables, share = question.tables, Fraction(1, len(question.tables))
    counter = Counter(rows, {name for columns in tables for name in columns})
    measured = [counter.measure(columns, question.epsilon, share) for columns in tables]
    undeclared = with_undeclared(measured)
    measured = [trimmed(own, undeclared) for own in measured]
    total, fitted = fit(measured)
    whole = round_together(dict(zip(tables, fitted, strict=True)), total)
    published = [
        CrossTable(
            own.columns,
            [[*rows.schema.labels(n), *[UNDECLARED] * (n in undeclared)] for n in own.columns],
            counts.ravel().tolist(),
            own.noisy.ravel().tolist(),
        )
        for own, counts in zip(measured, whole, strict=True)
    ]
    gap = largest_gap(dict(zip(tables, whole, strict=True)))
    return FittedTables(published, total, measured[0].scale, gap)
