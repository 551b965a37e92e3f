"""The non-negative tables that agree with each other and are nearest to the noisy ones.

This only processes what was measured, and so costs no ε. It needs no joint table.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from privcore.dp.products.marginals import Cells, Measurement, margin, shared_margins, spread

_STANDS_OUT = 1  # Scales above the largest noise to expect in a table.
_MOST_ROUNDS = 500
_CLOSE_ENOUGH = 0.005  # Rows in a cell.


def fit(measurements: Sequence[Measurement]) -> tuple[int, list[Cells]]:
    """The whole grand total, and the tables.

    The noise of many empty cells adds up. It is taken out of the small cells first, or the few
    large cells of a sparse table would have to make up for it.
    """
    large = [
        own.noisy > own.scale * (math.log(own.noisy.size) + _STANDS_OUT) for own in measurements
    ]
    sums = [
        own.noisy[sure].sum() + max(own.noisy[~sure].sum(), 0)
        for own, sure in zip(measurements, large, strict=True)
    ]
    total = round(float(np.average(sums, weights=_weights(measurements))))
    cleaned = []
    for own, sure in zip(measurements, large, strict=True):
        cells = own.noisy.astype(float)
        if not sure.all():
            cells[~sure] = non_negative(cells[~sure], total - cells[sure].sum())
        cleaned.append(replace(own, noisy=cells))
    return total, least_squares(cleaned, total)


def _weights(measurements: Sequence[Measurement]) -> list[float]:
    """A margin's variance grows with the cells that are summed for it."""
    return [1 / (own.noisy.size * max(own.scale, 1e-3) ** 2) for own in measurements]


def least_squares(measurements: Sequence[Measurement], total: int) -> list[Cells]:
    """The nearest tables that are non-negative, have this total and agree, by ADMM."""
    noisy, weights = [own.noisy.astype(float) for own in measurements], _weights(measurements)
    names = [own.columns for own in measurements]
    shared = [
        (kept, [n for n, columns in enumerate(names) if set(kept) <= set(columns)])
        for kept in shared_margins(names)
    ]
    fitted, owed = noisy, [np.zeros_like(cells) for cells in noisy]
    for _ in range(_MOST_ROUNDS):
        agreeing = [(y + z - u) / 2 for y, z, u in zip(noisy, fitted, owed, strict=True)]
        for kept, holders in shared:
            margins = [margin(agreeing[n], names[n], kept) for n in holders]
            mean = np.average(margins, axis=0, weights=[weights[n] for n in holders])
            for n, own in zip(holders, margins, strict=True):
                each = np.asarray((mean - own) * own.size / agreeing[n].size)
                agreeing[n] += spread(each, kept, names[n])
        before = fitted
        fitted = [non_negative(x + u, total) for x, u in zip(agreeing, owed, strict=True)]
        owed = [u + x - z for u, x, z in zip(owed, agreeing, fitted, strict=True)]
        pairs = zip([*agreeing, *before], fitted * 2, strict=True)
        if all(np.abs(one - other).max() < _CLOSE_ENOUGH for one, other in pairs):
            break
    return fitted


def non_negative(cells: Cells, total: float) -> Cells:
    """The nearest table with no negative cell and this total: all cells less one amount."""
    if total <= 0:
        return np.zeros(cells.shape)
    falling = np.sort(cells, axis=None)[::-1]
    amount = ((falling.cumsum() - total) / np.arange(1, cells.size + 1)).max()
    return np.asarray(np.maximum(cells - amount, 0))
