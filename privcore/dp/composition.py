"""The total ε of n queries of ε each. All but the basic sum also spend δ = one in a million."""

import math
from collections.abc import Callable

import numpy as np

from privcore.dp.theory import DELTA, least
from privcore.language import constant


def basic(epsilon: float, queries: int) -> float:
    return epsilon * queries


def advanced(epsilon: float, queries: int) -> float:
    """Dwork, Rothblum and Vadhan's bound."""
    drift = queries * epsilon * math.expm1(epsilon)
    return epsilon * math.sqrt(-2 * queries * math.log(DELTA)) + drift


def zcdp(epsilon: float, queries: int) -> float:
    """Through ρ = n ε² / 2, converted at the best Rényi order as OpenDP does."""
    rho = queries * epsilon**2 / 2
    above_one = least(lambda a: rho * a * a + math.log(DELTA * (a + 1)) >= 0, 1e-9, 1e9)
    order = above_one + 1
    return max(order * rho + math.log1p(-1 / order) - math.log(DELTA * order) / above_one, 0)


def optimal(epsilon: float, queries: int) -> float:
    """Exact for the worst case, which is n rounds of randomized response."""
    lies = np.arange(queries + 1)
    ways = np.r_[0, np.cumsum(np.log((queries - lies[:-1]) / lies[1:]))]
    chances = np.exp(ways - lies * epsilon - queries * math.log1p(math.exp(-epsilon)))
    losses = (queries - 2 * lies) * epsilon

    def enough(total: float) -> bool:
        return bool((chances * -np.expm1(np.minimum(total - losses, 0))).sum() <= DELTA)

    return least(enough, 1e-9, queries * epsilon)


COMPOSITIONS: dict[str, Callable[[float, int], float]] = {
    constant("Basic sum"): basic,
    constant("Advanced"): advanced,
    "zCDP": zcdp,
    constant("Optimal"): optimal,
}
