"""Measure a model of a table for one charge. docs/publishing.md has the method."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

import numpy as np

from privcore.dp import noise
from privcore.dp.budget import Epsilon
from privcore.dp.products.fitting import fit
from privcore.dp.products.marginals import (
    Cells,
    Columns,
    Counter,
    Measurement,
    trimmed,
    with_undeclared,
)
from privcore.dp.question import Question
from privcore.dp.rows import Rows
from privcore.dp.schema import Schema
from privcore.errors import BadInput
from privcore.language import tr

_SELECTION, _PAIRS = Fraction(1, 10), Fraction(6, 10)  # Of ε. The rest measures each column.
_NOISE_PENALTY = 0.45  # For each cell of a pair, in scales of its noise.
_MOST_COLUMNS, _MOST_CELLS = 60, 50_000
_MOST_CELLS_A_PAIR, _MOST_CELLS_A_TRIPLE = 5_000, 500_000
_LARGEST_SCALE = 10**9


@dataclass(frozen=True, eq=False)
class Model:
    """Fitted tables: each column with the target, and the pairs of a tree over the columns."""

    schema: Schema
    target: str | None
    total: int
    tables: dict[Columns, Cells]

    def to_json(self) -> str:
        tables = [[own, cells.round(3).tolist()] for own, cells in self.tables.items()]
        return json.dumps(vars(self) | {"schema": self.schema.to_json(), "tables": tables})

    @classmethod
    def from_json(cls, text: str) -> "Model":
        stored = json.loads(text)
        tables = {tuple(own): np.array(cells) for own, cells in stored["tables"]}
        return cls(Schema.from_json(stored["schema"]), stored["target"], stored["total"], tables)


def request(schema: Schema, target: str | None, epsilon: Epsilon) -> Question:
    """Whether it is refused depends on the declarations alone."""
    target = None if target is None else schema.resolve(target)
    if not 0 < len(schema.declared) <= _MOST_COLUMNS:
        raise BadInput(
            tr(
                "Synthetic rows need 1 to {most} columns with declared categories or bounds. Add "
                "the dataset with those.",
                most=_MOST_COLUMNS,
            )
        )
    if (cells := sum(_size(schema, own) for own in _first_tables(schema, target))) > _MOST_CELLS:
        raise BadInput(
            tr(
                "The model would have too many cells: {cells:,}, where {most:,} is the most. "
                "Declare fewer categories or bins, or choose a column to predict that has fewer.",
                cells=cells,
                most=_MOST_CELLS,
            )
        )
    if noise.scale_for(schema.max_rows * len(schema.declared), epsilon) > _LARGEST_SCALE:
        raise BadInput(tr("ε is too small for these columns and this cap on rows. Raise it."))
    return Question(statistic="synthesis", epsilon=epsilon, column=target)


def measure(question: Question, rows: Rows) -> Model:
    schema, target, epsilon = rows.schema, question.column, question.epsilon
    counter, candidates = Counter(rows, schema.declared), _candidates(schema, target)

    def measured(tables: Sequence[Columns], share: Fraction) -> list[Measurement]:
        weights = [math.isqrt(10_000 * _size(schema, own)) for own in tables]
        return [
            counter.measure(own, epsilon, share * weight / sum(weights))
            for own, weight in zip(tables, weights, strict=True)
        ]

    first = 1 - _SELECTION - _PAIRS if candidates else Fraction(1)
    found = measured(_first_tables(schema, target), first)
    if candidates:
        found += measured(list(_tree(counter, found, candidates, epsilon)), _PAIRS)
    undeclared = with_undeclared(found)
    total, fitted = fit([trimmed(own, undeclared) for own in found])
    return Model(
        schema, target, total, dict(zip((own.columns for own in found), fitted, strict=True))
    )


def _size(schema: Schema, columns: Columns) -> int:
    return math.prod(len(schema.labels(name)) for name in columns)


def _first_tables(schema: Schema, target: str | None) -> list[Columns]:
    given = () if target is None else (target,)
    return [(*given, name) for name in schema.declared if name != target] or [given]


def _candidates(schema: Schema, target: str | None) -> list[Columns]:
    most = min(
        _MOST_CELLS_A_PAIR, _MOST_CELLS_A_TRIPLE // _size(schema, (target,) if target else ())
    )
    pairs = combinations((name for name in schema.declared if name != target), 2)
    return [pair for pair in pairs if _size(schema, pair) <= most]


def _tree(
    counter: Counter,
    first: Sequence[Measurement],
    candidates: Sequence[Columns],
    epsilon: Epsilon,
) -> Iterator[Columns]:
    """Kruskal's tree of the pairs that the first tables predict worst, each by noisy selection."""
    fitted = fit(first)[1]
    by_target = {
        own.columns[-1]: np.atleast_2d(cells) for own, cells in zip(first, fitted, strict=True)
    }
    component = {name: name for pair in candidates for name in pair}
    rounds = len(component) - 1
    penalty = _NOISE_PENALTY * noise.scale_for(counter.cap, epsilon, _PAIRS / rounds)
    scores = {}
    for pair in candidates:
        one, other = (by_target[name] for name in pair)
        predicted = np.einsum("ti,tj,t->ij", one, other, 1 / np.maximum(one.sum(axis=1), 1))
        # In whole numbers, a row moves the distance by exactly 1.
        distance = np.abs(counter.exact(pair) - np.rint(predicted).astype(np.int64)).sum()
        scores[pair] = round(penalty * predicted.size) - int(distance)
    scale = noise.scale_for(2 * counter.cap, epsilon, _SELECTION / rounds)
    while apart := [pair for pair in candidates if component[pair[0]] != component[pair[1]]]:
        chosen = apart[noise.noisy_least([scores[pair] for pair in apart], scale)]
        kept, merged = (component[name] for name in chosen)
        component = {name: kept if own == merged else own for name, own in component.items()}
        yield chosen
