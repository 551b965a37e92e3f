"""Estimate how many people are unique in the population that a table was drawn from."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from privcore.errors import BadInput
from privcore.language import tr
from privcore.tables.table import Ints


@dataclass(frozen=True, kw_only=True)
class PopulationUniques:
    """Estimated shares of the population. None where a model does not fit the table."""

    population: int
    zayatz: float | None
    pitman: float | None


def estimate_uniques(class_sizes: Ints, population: int) -> PopulationUniques:
    sample = int(class_sizes.sum())
    if not sample <= population <= 10**11:
        raise BadInput(
            tr(
                "The population must be between the table's {people:,} and 100 billion.",
                people=sample,
            )
        )
    sizes, counts = np.unique(class_sizes, return_counts=True)
    histogram = dict(zip(sizes.tolist(), counts.tolist(), strict=True))
    if 1 not in histogram:  # Both models reason from the sample's unique rows.
        return PopulationUniques(population=population, zayatz=None, pitman=None)
    return PopulationUniques(
        population=population,
        zayatz=_zayatz(histogram, sample, population),
        pitman=_pitman(histogram, sample, population),
    )


def _zayatz(histogram: dict[int, int], sample: int, population: int) -> float:
    """Bayes' rule, with the sample's class sizes standing in for the population's."""
    others = np.arange(max(histogram) - 1)
    missed = np.cumprod(np.maximum(population - sample - others, 0) / (population - 1 - others))
    # The chance that a class of each size shows up as a unique, relative to a class of one.
    alone = np.r_[1, missed] * np.arange(1, len(others) + 2)
    truly_unique = histogram[1] / sum(count * alone[size - 1] for size, count in histogram.items())
    return float(histogram[1] * truly_unique / sample)


def _pitman(histogram: dict[int, int], sample: int, population: int) -> float | None:
    """Hoshino's estimate, from the maximum-likelihood α and θ of Pitman's sampling formula."""
    classes = sum(histogram.values())
    if classes == sample:
        return None

    def class_sum(alpha: float, theta: float) -> float:
        return (_digamma(theta / alpha + classes) - _digamma(theta / alpha + 1)) / alpha

    def best_theta(alpha: float) -> float:
        def slope(log: float) -> float:
            theta = math.exp(log) - alpha
            return class_sum(alpha, theta) - _digamma(theta + sample) + _digamma(theta + 1)

        return math.exp(_falling_root(slope, -15, 2 * math.log(sample) + 1)) - alpha

    def alpha_slope(alpha: float) -> float:
        theta = best_theta(alpha)
        within = sum(
            n * (_digamma(size - alpha) - _digamma(1 - alpha)) for size, n in histogram.items()
        )
        return (classes - 1 - theta * class_sum(alpha, theta)) / alpha - within

    alpha = _falling_root(alpha_slope, 1e-4, 1 - 1e-9)
    theta = best_theta(alpha)
    log_uniques = math.lgamma(theta + 1) - math.lgamma(theta + alpha) + alpha * math.log(population)
    share = math.exp(log_uniques) / population
    # The formula is a limit for large populations, where uniques are rarer than in the sample.
    return share if alpha > 2e-4 and share <= histogram[1] / sample else None


def _falling_root(function: Callable[[float], float], low: float, high: float) -> float:
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if function(middle) > 0 else (low, middle)
    return (low + high) / 2


def _digamma(x: float) -> float:
    shift = 0.0
    while x < 12:
        shift, x = shift - 1 / x, x + 1
    square = 1 / (x * x)
    return shift + math.log(x) - 0.5 / x - square * (1 / 12 - square * (1 / 120 - square / 252))
