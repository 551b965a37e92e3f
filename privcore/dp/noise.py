"""The only source of real noise: OpenDP, on whole numbers. There is no way to seed it."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from privcore.dp.budget import Epsilon
from privcore.errors import BadInput
from privcore.language import tr

_LARGEST_SCALE = 2**56  # Leaves room in 64 bits for the total and a hundred scales of noise.


@cache
def _opendp() -> Any:
    import opendp.prelude as dp  # Takes a while, and most commands never need it.

    dp.enable_features("contrib")
    return dp


def scale_for(sensitivity: int, epsilon: Epsilon, share: Fraction = Fraction(1)) -> float:
    """sensitivity / (a share of ε), rounded up: plain division often overspends by a hair."""
    # OpenDP rounds each part's cost up, and the parts must still add up to no more than ε.
    exact = sensitivity / (epsilon.exact * (1 if share == 1 else share * (1 - Fraction(1, 10**12))))
    if exact > _LARGEST_SCALE:
        raise BadInput(tr("ε is too small for these bounds and this cap on rows. Raise it."))
    return float(exact) if float(exact) >= exact else math.nextafter(float(exact), math.inf)


def laplace(totals: Sequence[int], scale: float) -> list[int]:
    dp = _opendp()
    space = dp.vector_domain(dp.atom_domain(T="i64")), dp.l1_distance(T="i64")
    return list(dp.m.make_laplace(*space, scale=scale)(list(totals)))


def noisy_least(scores: Sequence[int], scale: float) -> int:
    """The position of a low score. Costs 2 × the scores' sensitivity / scale."""
    dp = _opendp()
    space = dp.vector_domain(dp.atom_domain(T="i64")), dp.linf_distance(T="i64")
    return int(dp.m.make_noisy_max(*space, dp.max_divergence(), scale, negate=True)(list(scores)))
