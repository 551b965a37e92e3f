"""The figures of a k-anonymity audit, with ARX's definitions."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from privcore.anonymity.risk.classes import Classes
from privcore.errors import BadInput
from privcore.language import tr
from privcore.tables.table import Mask

DEFAULT_K = 5


@dataclass(frozen=True, kw_only=True)
class Disclosure:
    """What the classes reveal about one sensitive column."""

    l: int
    t: float
    uniform_classes: int  # Classes whose known values are all the same.
    uniform_rows: int


@dataclass(frozen=True, kw_only=True)
class RiskMeasures:
    rows: int
    classes: int
    unique_rows: int
    k: int
    average_risk: float
    rows_at_risk: int  # In classes smaller than `target_k`.
    target_k: int
    people: int  # Rows, unless a column tells people apart; so too the next two.
    unique_people: int
    people_at_risk: int
    sensitive: Mapping[str, Disclosure]
    roles: Mapping[str, str] = field(default_factory=dict)
    person: str | None = None
    roles_confirmed: bool = False
    withheld: Mapping[str, str] = field(default_factory=dict)  # The reason for each column.
    pseudonyms: tuple[str, ...] = ()
    # None only on a page, for a streamed file whose ordinary columns have not been counted yet.
    unique_rows_all_columns: int | None = None
    warnings: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()  # Why reaching the target may not mean what it seems to.

    @property
    def l(self) -> int | None:
        return min((column.l for column in self.sensitive.values()), default=None)

    @property
    def t(self) -> float | None:
        return max((column.t for column in self.sensitive.values()), default=None)


def check_k(k: int) -> None:
    if isinstance(k, bool) or not isinstance(k, int | np.integer) or k < 1:
        raise BadInput(tr("k must be a whole number of at least 1, not {k}.", k=k))


def measure(classes: Classes, target_k: int, kept: Mask | None = None) -> RiskMeasures:
    """Audit the classes, or only those `kept`. With none kept, every figure is 0."""
    check_k(target_k)
    kept = np.ones(classes.count, dtype=bool) if kept is None else kept
    rows, sizes = classes.rows[kept], classes.sizes[kept]
    sensitive = {}
    for name, diversity in classes.diversity.items() if kept.any() else ():
        uniform = kept & (diversity == 1)
        sensitive[name] = Disclosure(
            l=int(diversity[kept].min()),
            t=float(classes.distance[name][kept].max()),
            uniform_classes=int(uniform.sum()),
            uniform_rows=int(classes.rows[uniform].sum()),
        )
    return RiskMeasures(
        rows=int(rows.sum()),
        classes=len(rows),
        unique_rows=int(rows[sizes == 1].sum()),
        k=int(sizes.min()) if len(sizes) else 0,
        average_risk=float((rows / sizes).sum() / max(rows.sum(), 1)),
        rows_at_risk=int(rows[sizes < target_k].sum()),
        target_k=target_k,
        people=_people_in(classes, kept),
        unique_people=_people_in(classes, kept & (classes.sizes == 1)),
        people_at_risk=_people_in(classes, kept & (classes.sizes < target_k)),
        sensitive=sensitive,
    )


def _people_in(classes: Classes, chosen: Mask) -> int:
    if classes.people is None:
        return int(classes.rows[chosen].sum())
    present = classes.people.values[chosen[classes.people.groups]]
    return int(np.count_nonzero(np.bincount(present)))
