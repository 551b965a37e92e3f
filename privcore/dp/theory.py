"""Formulas and simulated noise for teaching. Nothing here touches real data or a budget."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from privcore.tables.table import Floats

DELTA = 1e-6
MISS = 0.05  # Intervals are for 95%.


class Mechanism(StrEnum):
    LAPLACE = "Laplace"
    DISCRETE = "Discrete Laplace"
    GAUSSIAN = "Gaussian"


@dataclass(frozen=True)
class Noise:
    mechanism: Mechanism
    scale: float  # σ for the Gaussian.

    @classmethod
    def at(cls, mechanism: Mechanism, epsilon: float, sensitivity: float = 1) -> "Noise":
        unit = gaussian_sigma(epsilon) if mechanism is Mechanism.GAUSSIAN else 1 / epsilon
        return cls(mechanism, sensitivity * unit)

    @property
    def mean_error(self) -> float:
        match self.mechanism:
            case Mechanism.LAPLACE:
                return self.scale
            case Mechanism.DISCRETE:
                return 1 / math.sinh(min(1 / self.scale, 700))
            case Mechanism.GAUSSIAN:
                return self.scale * math.sqrt(2 / math.pi)

    @property
    def half_width(self) -> float:
        """The noise is within ± this at least 95% of the time."""
        match self.mechanism:
            case Mechanism.LAPLACE:
                return -self.scale * math.log(MISS)
            case Mechanism.DISCRETE:  # The least k with 2 p^(k+1) / (1 + p) <= MISS.
                p = math.exp(-1 / self.scale)
                return max(math.ceil(self.scale * math.log(2 / (MISS * (1 + p)))) - 1, 0)
            case Mechanism.GAUSSIAN:
                return self.scale * NormalDist().inv_cdf(1 - MISS / 2)

    def density(self, offsets: Floats) -> Floats:
        """For the discrete mechanism, the probability of each whole offset."""
        if self.mechanism is Mechanism.GAUSSIAN:
            return np.exp(-((offsets / self.scale) ** 2) / 2) / (self.scale * math.sqrt(math.tau))
        peak = (
            math.tanh(0.5 / self.scale)
            if self.mechanism is Mechanism.DISCRETE
            else 0.5 / self.scale
        )
        return np.asarray(peak * np.exp(-np.abs(offsets) / self.scale))

    def simulate(self, draws: int, rng: np.random.Generator) -> Floats:
        match self.mechanism:
            case Mechanism.LAPLACE:
                return rng.laplace(0, self.scale, draws)
            case Mechanism.DISCRETE:
                up, down = rng.geometric(-math.expm1(-1 / self.scale), (2, draws))
                return np.asarray(up - down, dtype=np.float64)
            case Mechanism.GAUSSIAN:
                return rng.normal(0, self.scale, draws)


def least(holds: Callable[[float], bool], low: float, high: float) -> float:
    """The least positive number for which a condition holds, given that it then keeps holding."""
    for _ in range(60):
        middle = math.sqrt(low * high)
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high


@lru_cache(256)
def gaussian_sigma(epsilon: float) -> float:
    """The least σ for (ε, δ) at sensitivity 1, by Balle and Wang's exact condition."""

    def tail(x: float) -> float:
        return math.erfc(x / math.sqrt(2)) / 2

    def enough(sigma: float) -> bool:
        shift, spread = epsilon * sigma, 0.5 / sigma
        return tail(shift - spread) - math.exp(epsilon) * tail(shift + spread) <= DELTA

    return least(enough, 1e-3, 1e7)


def epsilon_for(mechanism: Mechanism, half_width: float, sensitivity: float = 1) -> float | None:
    """The least ε whose noise stays within ± `half_width`, 95% of the time; None above 100."""

    def enough(epsilon: float) -> bool:
        return Noise.at(mechanism, epsilon, sensitivity).half_width <= half_width

    return least(enough, 1e-6, 100) if enough(100) else None


def suspicion(epsilon: float, prior: float = 0.5) -> float:
    """The most that a belief about one person can rise to."""
    return prior / (prior + (1 - prior) * math.exp(-epsilon))


def running_average(noise: Noise, truth: float, questions: int, seed: int) -> tuple[Floats, Floats]:
    """Answers to one question asked again and again, and the average of those so far."""
    rngs = np.random.default_rng(seed).spawn(questions)  # So that one more keeps the earlier.
    answers = truth + np.array([noise.simulate(1, rng)[0] for rng in rngs])
    return answers, np.cumsum(answers) / np.arange(1, questions + 1)
