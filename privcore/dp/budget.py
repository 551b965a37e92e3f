"""ε as a whole number of millionths, so that ten times 0.1 is exactly 1."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from privcore.errors import BadInput, Refused
from privcore.language import sentences, tr

_MILLION = 1_000_000


@dataclass(frozen=True, order=True)
class Epsilon:
    millionths: int

    @classmethod
    def parse(cls, typed: str | float, what: str = "ε") -> "Epsilon":
        """A positive amount, from its decimal spelling."""
        try:
            amount = Decimal(str(typed))
            if Decimal("0.000001") <= amount <= 10**9:  # Comparing NaN raises.
                millionths = Fraction(amount) * _MILLION
                if millionths.denominator == 1:
                    return cls(millionths.numerator)
        except ArithmeticError:
            pass
        raise BadInput(
            tr("{what} must be a number above 0 with at most six decimals, such as 0.1.", what=what)
        )

    @property
    def exact(self) -> Fraction:
        return Fraction(self.millionths, _MILLION)

    def __add__(self, other: "Epsilon") -> "Epsilon":
        return Epsilon(self.millionths + other.millionths)

    def __sub__(self, other: "Epsilon") -> "Epsilon":
        return Epsilon(self.millionths - other.millionths)

    def __float__(self) -> float:
        return self.millionths / _MILLION

    def __str__(self) -> str:
        return f"{(Decimal(self.millionths) / _MILLION).normalize():f}"


def overspending(cost: str, remaining: str, total: str, *, share: bool) -> str:
    """From text, so that a refusal in the log can be said again."""
    amounts = {"cost": cost, "remaining": remaining, "total": total}
    refusal = (
        tr(
            "Refused: this costs ε = {cost}, but only {remaining} of your share of {total} "
            "remains.",
            **amounts,
        )
        if share
        else tr(
            "Refused: this costs ε = {cost}, but only {remaining} of the budget of {total} "
            "remains.",
            **amounts,
        )
    )
    cure = tr("Earlier answers stay free.") if remaining == "0" else tr("Ask with a smaller ε.")
    return sentences([refusal, cure])


class BudgetExceeded(Refused):
    def __init__(self, requested: Epsilon, budget: "Budget", *, share: bool) -> None:
        self.requested, self.remaining = requested, budget.remaining
        super().__init__(
            overspending(str(requested), str(self.remaining), str(budget.total), share=share)
        )


@dataclass(frozen=True, kw_only=True)
class Budget:
    total: Epsilon
    spent: Epsilon

    @property
    def remaining(self) -> Epsilon:
        return max(self.total - self.spent, Epsilon(0))

    def check(self, cost: Epsilon, *, share: bool = False) -> None:
        if cost.millionths <= 0:
            raise BadInput(tr("ε must be above 0."))
        if cost > self.remaining:
            raise BudgetExceeded(cost, self, share=share)
