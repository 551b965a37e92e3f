"""How well a model predicts rows that it has not seen, before and after generalizing."""

from dataclasses import dataclass
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np

from privcore.anonymity.binning import binning_level, commonest
from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.prediction.outcomes import Outcomes
from privcore.anonymity.prediction.regression import fit
from privcore.anonymity.risk.grouping import Groups, combine
from privcore.tables.table import Floats

_ORIGINAL_SCORES: WeakKeyDictionary[Outcomes, float | None] = WeakKeyDictionary()


@dataclass(frozen=True)
class Utility:
    """How well the quasi-identifiers predict `column` on held-out rows, `before` and `after`.

    `metric` is "auc" (0.5 is chance and 1 is perfect) or, for amounts, "r2" (0 and 1). A score is
    None where too few rows are left, or the column itself is coarsened.
    """

    column: str
    metric: Literal["auc", "r2"]
    before: float | None
    after: float | None


def utility(generalized: GeneralizedTable) -> Utility | None:
    prepared = generalized.prepared
    if prepared.roles.predicted is None:
        return None
    outcomes = prepared.outcomes
    if outcomes not in _ORIGINAL_SCORES:
        original = GeneralizedTable(prepared, {}, generalized.protection)
        _ORIGINAL_SCORES[outcomes] = held_out_score(original)
    return Utility(
        prepared.roles.predicted,
        "r2" if outcomes.is_amount else "auc",
        _ORIGINAL_SCORES[outcomes],
        None
        if np.any(generalized.levels.get(prepared.roles.predicted, 0))
        else held_out_score(generalized),
    )


def held_out_score(generalized: GeneralizedTable) -> float | None:
    """The mean over folds, on the rows that are kept. Classes count by their rows."""
    outcomes, columns = generalized.prepared.outcomes, _features(generalized)
    alike = combine(columns, outcomes.cells.size)
    members = alike.members()
    columns = [Groups(column.ids.take(members), column.size) for column in columns]
    entries = alike.ids.take(outcomes.cells.ids)
    counts = outcomes.counts * generalized.kept_cells.take(outcomes.cells.ids)

    def by_fold(per_entry: Floats) -> Floats:
        return np.array([np.bincount(entries, own, alike.size) for own in per_entry])

    rows, scores, weights = by_fold(counts), [], []
    for output in outcomes.each_output():
        sums, squares = by_fold(counts * output), (counts * output**2).sum(axis=1)
        for fold, (own_rows, own_sums) in enumerate(zip(rows, sums, strict=True)):
            others = rows.sum(axis=0) - own_rows, sums.sum(axis=0) - own_sums
            predicted = fit(columns, *others, logistic=not outcomes.is_amount).predict(
                columns, alike.size
            )
            if outcomes.is_amount:
                score = r_squared(predicted, own_rows, own_sums, float(squares[fold]))
            else:
                score = auc(predicted, own_sums, own_rows - own_sums)
            if score is not None:
                scores.append(score)
                weights.append(rows.sum() if outcomes.is_amount else sums.sum())
    return float(np.average(scores, weights=weights)) if scores else None


def _features(generalized: GeneralizedTable) -> list[Groups]:
    """The released labels, binned where they are too many for a model."""
    prepared = generalized.prepared
    most, columns = prepared.outcomes.most_labels(len(prepared.roles.predictors)), []
    for name in prepared.roles.predictors:
        level = generalized.levels.get(name, 0)
        hierarchy = prepared.hierarchy(name) if np.any(level) else prepared.usual_hierarchy(name)
        labels = prepared.labelled(
            name, np.maximum(level, binning_level(hierarchy, most)), hierarchy
        )
        columns.append(commonest(labels, prepared.frequency.counts, most))
    return columns


def auc(scores: Floats, positives: Floats, negatives: Floats) -> float | None:
    """The chance that a positive row outscores a negative one; a tie counts half."""
    _, ranks = np.unique(scores.round(9), return_inverse=True)
    positives, negatives = (np.bincount(ranks, own).astype(float) for own in (positives, negatives))
    pairs = positives.sum() * negatives.sum()
    return (
        float((positives * (negatives.cumsum() - negatives / 2)).sum() / pairs) if pairs else None
    )


def r_squared(predicted: Floats, rows: Floats, sums: Floats, squares: float) -> float | None:
    spread = squares - sums.sum() ** 2 / max(rows.sum(), 1)
    error = squares + (predicted * (rows * predicted - 2 * sums)).sum()
    return float(1 - error / spread) if spread > 1e-9 else None
