"""The ε/error trade-off, simulated. It reads no table and spends nothing."""

from dataclasses import dataclass

import pandas as pd

from privcore.dp import theory
from privcore.dp.theory import Mechanism, Noise
from privcore.present.privacy_text import error_table
from privcore.tables.table import Floats

_USUAL = (0.1, 0.5, 1.0, 2.0)


@dataclass(frozen=True)
class Lesson:
    epsilon: float = 1.0
    mechanism: Mechanism = Mechanism.LAPLACE
    count: int = 120
    sensitivity: int = 1
    draws: int = 2000
    seed: int = 0
    needed: float = 5.0  # The half-width of the 95% interval that the reader asks for.
    each: float = 0.1  # The ε of a question that is asked again and again.
    asked: int = 10

    @property
    def noise(self) -> Noise:
        return Noise.at(self.mechanism, self.epsilon, self.sensitivity)

    def errors(self) -> pd.DataFrame:
        table = error_table(
            self.mechanism,
            [*_USUAL, *({self.epsilon} - set(_USUAL))],
            count=self.count,
            sensitivity=self.sensitivity,
            draws=self.draws,
            seed=self.seed,
        )
        return table.sort_values("ε", key=lambda column: column.astype(float))

    def epsilon_needed(self) -> float | None:
        return theory.epsilon_for(self.mechanism, self.needed, self.sensitivity)

    def repeated_answers(self) -> tuple[Floats, Floats]:
        """Each answer, and the average of those so far."""
        noise = Noise.at(self.mechanism, self.each, self.sensitivity)
        return theory.running_average(noise, self.count, self.asked, self.seed)
