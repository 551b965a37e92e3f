"""The rules that every class of a release must meet."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, get_args

from privcore.anonymity.risk import disclosure
from privcore.anonymity.risk.audit import DEFAULT_K, check_k
from privcore.anonymity.risk.classes import Classes
from privcore.errors import BadInput
from privcore.formatting import listed
from privcore.language import Message, current, said, tr
from privcore.tables.roles.assignment import Roles
from privcore.tables.table import Mask

Diversity = Literal["distinct", "entropy", "recursive"]
DIVERSITIES: tuple[Diversity, ...] = get_args(Diversity)

_ROUNDING = 1e-12  # Lets a class that is exactly at a threshold pass.


@dataclass(frozen=True, kw_only=True)
class Protection:
    """l and t apply to each sensitive column. `suppress` is the share of rows that may go."""

    k: int = DEFAULT_K
    suppress: float = 0.0
    l: float | None = None
    diversity: Diversity = "distinct"
    c: float = 3.0  # For recursive (c, l)-diversity.
    t: float | None = None

    def __post_init__(self) -> None:
        check_k(self.k)
        if not 0 <= self.suppress <= 1:
            raise BadInput(tr("The suppression limit is a share from 0 to 1, such as 0.05 for 5%."))
        if self.diversity not in DIVERSITIES:
            raise BadInput(
                tr("Choose a kind of l-diversity from {choices}.", choices=listed(DIVERSITIES))
            )
        if self.l is not None and not 1 <= self.l < math.inf:
            raise BadInput(tr("l must be at least 1, not {l:g}.", l=self.l))
        if self.l is not None and self.diversity != "entropy" and self.l != int(self.l):
            raise BadInput(
                tr("For {kind} l-diversity, l must be a whole number.", kind=self.diversity)
            )
        if not 0 < self.c < math.inf:
            raise BadInput(tr("c must be above 0, not {c:g}.", c=self.c))
        if self.t is not None and not 0 <= self.t <= 1:
            raise BadInput(tr("t must be between 0 and 1, not {t:g}.", t=self.t))

    def __str__(self) -> str:
        return str(said(self.described))

    @property
    def described(self) -> Message:
        rules = [f"k = {self.k:,}"]
        if self.l is not None:
            kinds = {
                "distinct": f"l = {self.l:g}",
                "entropy": tr("entropy l = {l:g}", l=self.l),
                "recursive": tr("recursive (c = {c:g}) l = {l:g}", c=self.c, l=self.l),
            }
            rules.append(kinds[self.diversity])
        if self.t is not None:
            rules.append(f"t = {self.t:g}")
        # Not `listed`: in Chinese, its "and" would touch the figures on both sides.
        return Message(lambda: "、".join(map(said, rules)) if current() == "zh" else listed(rules))

    @property
    def guards_values(self) -> bool:
        return self.l is not None or self.t is not None

    def check_roles(self, roles: Roles) -> None:
        if self.guards_values and not roles.sensitive:
            raise BadInput(tr("l and t protect sensitive columns, but none is marked. Mark one."))

    def most_suppressed(self, rows: int) -> int:
        """A release keeps at least one row, whatever the limit."""
        return min(math.floor(Fraction(str(self.suppress)) * rows), rows - 1)

    def hopeless(self, classes: Classes) -> Mask:
        """Classes that fail, and whose parts would all fail too. Only these allow pruning."""
        failing = classes.sizes < self.k
        if self.l is not None:
            for distinct in classes.diversity.values():  # Every kind needs l distinct values.
                failing |= distinct < self.l
        return failing

    def failing(self, classes: Classes) -> Mask:
        failing = self.hopeless(classes)
        if self.l is not None and self.diversity != "distinct":
            for tally in classes.tallies.values():
                if self.diversity == "entropy":
                    failing |= (
                        disclosure.entropy(tally, classes.count) < math.log(self.l) - _ROUNDING
                    )
                else:
                    top, tail = disclosure.recursive_counts(tally, classes.count, int(self.l))
                    failing |= top >= self.c * tail * (1 - _ROUNDING)
        if self.t is not None:
            for distance in classes.distance.values():
                failing |= distance > self.t + _ROUNDING
        return failing
