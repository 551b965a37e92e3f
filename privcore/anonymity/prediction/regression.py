"""Ridge regression, linear or logistic, on one-hot columns whose equal rows are counted once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np
from threadpoolctl import ThreadpoolController

from privcore.anonymity.risk.grouping import Groups
from privcore.tables.table import Floats

_RIDGE = 1.0
_MOST_STEPS = 25
_CLOSE_ENOUGH = 0.01  # In log odds. Newton's next step would be about its square.


@dataclass(frozen=True, eq=False)
class Fit:
    """For each column, an array with an entry for each label."""

    intercept: float
    effects: Sequence[Floats]
    information: Sequence[Floats]  # Fisher's: moving an effect by d costs this times d².

    def predict(self, columns: Sequence[Groups], length: int) -> Floats:
        """The mean, or its log odds."""
        total = np.full(length, self.intercept)
        for column, effects in zip(columns, self.effects, strict=True):
            total += effects.take(column.ids)
        return total


def fit(columns: Sequence[Groups], counts: Floats, sums: Floats, *, logistic: bool) -> Fit:
    """Item i stands for `counts[i]` rows, whose outcomes add up to `sums[i]`.

    By Newton's method, whose Hessian also tells what each effect is worth.
    """
    constant = Groups(np.zeros(len(counts), dtype=np.intp), 1)
    design = [constant, *columns]
    starts = np.cumsum([0, *(column.size for column in design)])
    ridge = np.r_[1e-6, np.full(starts[-1] - 1, _RIDGE)]  # The intercept is all but free.
    weights = np.zeros(starts[-1])
    found = Fit(0.0, np.split(weights, starts[1:-1])[1:], [])
    for _ in range(_MOST_STEPS):
        mean, spread = found.predict(columns, len(counts)), counts
        if logistic:
            mean = (1 + np.tanh(mean / 2)) / 2
            spread = counts * mean * (1 - mean)
        residuals = sums - counts * mean
        gradient = np.concatenate([np.bincount(c.ids, residuals, c.size) for c in design])
        gram = _gram(design, starts.tolist(), spread)
        with _thread_pools().limit(limits=1):  # Idle BLAS threads spin, and triple the CPU time.
            step = np.linalg.solve(gram + np.diag(ridge), gradient - ridge * weights)
        weights = weights + step
        effects, information = (np.split(a, starts[1:-1])[1:] for a in (weights, gram.diagonal()))
        found = Fit(float(weights[0]), effects, information)
        if not logistic or np.abs(step).max() < _CLOSE_ENOUGH:
            break
    return found


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def _gram(design: Sequence[Groups], starts: Sequence[int], spread: Floats) -> Floats:
    """XᵀWX. Each block is a cross-table of two columns."""
    totals = np.concatenate([np.bincount(c.ids, spread, c.size) for c in design])
    upper = np.zeros((len(totals), len(totals)))
    upper[0, 1:] = totals[1:]
    for i, j in combinations(range(1, len(design)), 2):
        one, other = design[i], design[j]
        table = np.bincount(one.ids * other.size + other.ids, spread, one.size * other.size)
        upper[starts[i] : starts[i + 1], starts[j] : starts[j + 1]] = table.reshape(one.size, -1)
    return np.asarray(upper + upper.T + np.diag(totals))
