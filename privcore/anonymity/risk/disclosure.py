"""What a class reveals about a sensitive column: l-diversity and t-closeness, class by class.

A blank adds no diversity, so the l measures look at known values only.
"""

import numpy as np

from privcore.anonymity.risk.frequency import Sensitive, Tally
from privcore.tables.table import Floats, Ints


def _sums(tally: Tally, amounts: Floats | Ints, classes: int) -> Floats:
    return np.bincount(tally.groups, amounts, classes).astype(np.float64, copy=False)


def _shares(tally: Tally, classes: int) -> Floats:
    return tally.counts / _sums(tally, tally.counts, classes)[tally.groups]


def distinct_values(tally: Tally, classes: int) -> Ints:
    return np.bincount(tally.without_blanks().groups, minlength=classes)


def entropy(tally: Tally, classes: int) -> Floats:
    """In nats; minus infinity for a class with no known value."""
    known = tally.without_blanks()
    shares = _shares(known, classes)
    sums = _sums(known, -shares * np.log(shares), classes)
    return np.where(distinct_values(known, classes) > 0, sums, -np.inf)


def recursive_counts(tally: Tally, classes: int, l: int) -> tuple[Floats, Floats]:
    """r1 and r_l + … + r_m, where r_i counts a class's i-th commonest value."""
    known = tally.without_blanks()
    order = np.lexsort((-known.counts, known.groups))
    groups, counts = known.groups[order], known.counts[order]
    rank = np.arange(len(groups)) - np.searchsorted(groups, groups)
    ranked = Tally(groups, rank, counts, known.distinct)
    return _sums(ranked, counts * (rank == 0), classes), _sums(
        ranked, counts * (rank >= l - 1), classes
    )


def distance(tally: Tally, column: Sensitive, classes: int) -> Floats:
    """Each class's earth mover's distance from the column's distribution in the input."""
    overall = column.totals / column.totals.sum()
    if not column.ordered:
        # Half the L1 distance is the sum of the shares in excess.
        return _sums(tally, np.maximum(_shares(tally, classes) - overall[tally.values], 0), classes)
    ordered = _ordered_distance(tally.without_blanks(), column.totals[1:], classes)
    # A blank has no place in the order, so its share is compared on its own.
    blanks = _sums(tally, _shares(tally, classes) * (tally.values == 0), classes)
    return np.maximum(ordered, np.abs(blanks - float(overall[0])))


def _ordered_distance(tally: Tally, totals: Ints, classes: int) -> Floats:
    """Σ|P − Q| / (m − 1) over the m cumulative shares, without a classes × values matrix.

    A class's cumulative share P is constant between its own values, and Q only rises, so each
    stretch splits where Q passes P, and prefix sums of Q give both parts.
    """
    m = len(totals)
    if m < 2 or not len(tally.groups):
        return np.zeros(classes)
    order = np.argsort(tally.groups * tally.distinct + tally.values)
    groups, start, counts = tally.groups[order], tally.values[order] - 1, tally.counts[order]
    first = np.r_[True, groups[1:] != groups[:-1]]
    end = np.where(np.r_[first[1:], True], m, np.r_[start[1:], m])
    sizes = np.bincount(groups, counts, classes)
    p = (np.cumsum(counts) - (np.cumsum(sizes) - sizes)[groups]) / sizes[groups]
    q = np.cumsum(totals) / totals.sum()
    below = np.r_[0, np.cumsum(q)]
    split = np.clip(np.searchsorted(q, p), start, end)
    stretch = p * (2 * split - start - end) + below[start] + below[end] - 2 * below[split]
    return np.maximum(np.bincount(groups, stretch + first * below[start], classes) / (m - 1), 0)
