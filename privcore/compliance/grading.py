"""Grade de-identification by the method of GB/T 42460-2023. docs/grades.md has the formulas."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, get_args

import numpy as np

from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.release.recipe import Recipe
from privcore.anonymity.release.recipe_file import damaged_key
from privcore.errors import BadInput
from privcore.formatting import listed
from privcore.language import tr
from privcore.tables.roles.assignment import kept_identifiers
from privcore.tables.words.lexicon import Role

Way = Literal["public", "controlled", "enclave"]
Strength = Literal["strong", "medium", "weak"]
Motive = Literal["low", "medium", "high"]
WAYS: tuple[Way, ...] = get_args(Way)
FACTORS: Mapping[str, tuple[str, ...]] = {  # The worst value is last.
    "controls": get_args(Strength),
    "motive": get_args(Motive),
    "security": get_args(Strength),
}

ACCEPTABLE = Fraction(1, 20)
_SMALLEST_CLASS = {"public": 20, "controlled": 5, "enclave": 3}  # 1 / τ
_ATTACK = ((5, 10, 20), (20, 30, 40), (40, 50, 60))  # Per cent, by controls and then by motive.
_BREACH = (14, 27, 55)
_MOST_ACQUAINTANCES = 10_000


@dataclass(frozen=True)
class Sharing:
    """How data is handed over. A factor that is not stated takes its worst value."""

    way: Way
    controls: Strength | None = None
    motive: Motive | None = None
    security: Strength | None = None
    population: int | None = None
    acquaintances: int | None = None

    def __post_init__(self) -> None:
        if self.way not in WAYS:
            raise BadInput(tr("Choose a way of sharing from {choices}.", choices=listed(WAYS)))
        for name, choices in FACTORS.items():
            if getattr(self, name) not in (None, *choices):
                raise BadInput(
                    tr("Choose the {name} from {choices}.", name=name, choices=listed(choices))
                )
        if self.acquaintances is not None:
            if self.population is None:
                raise BadInput(
                    tr("Acquaintances count only with the population's size. Give both.")
                )
            if not 0 <= self.acquaintances <= _MOST_ACQUAINTANCES:
                raise BadInput(
                    tr("Give 0 to {most:,} acquaintances, such as 150.", most=_MOST_ACQUAINTANCES)
                )

    @classmethod
    def of_recipe(cls, recipe: Recipe) -> "Sharing | None":
        if recipe.sharing is None:
            return None
        counts = (recipe.sharing.get(name) for name in ("population", "acquaintances"))
        with suppress(TypeError, BadInput):
            if all(count is None or type(count) is int for count in counts):
                return cls(**recipe.sharing)
        raise damaged_key("sharing")

    @property
    def threshold(self) -> Fraction:
        return Fraction(1, _SMALLEST_CLASS[self.way])

    def factor(self, name: str) -> str:
        return getattr(self, name) or FACTORS[name][-1]

    def chances(self, people: int) -> dict[str, Fraction]:
        """Of an attempt to identify someone. The public is sure to try."""
        if self.way == "public":
            return {}
        controls, motive, security = (own.index(self.factor(n)) for n, own in FACTORS.items())
        found = {
            "attack": Fraction(_ATTACK[controls][motive], 100),
            "breach": Fraction(_BREACH[security], 100),
        }
        if self.acquaintances is not None and self.population is not None:
            if self.population < people:
                raise BadInput(
                    tr(
                        "The population must be at least the table's {people:,} people.",
                        people=people,
                    )
                )
            found["acquaintance"] = (
                1 - (1 - Fraction(people, self.population)) ** self.acquaintances
            )
        return found

    def context(self, people: int) -> Fraction:
        return max(self.chances(people).values(), default=Fraction(1))

    def least_k(self, people: int) -> int:
        """The least that guarantees level 3."""
        return max(_SMALLEST_CLASS[self.way], math.floor(self.context(people) / ACCEPTABLE) + 1)


@dataclass(frozen=True, kw_only=True)
class Grade:
    """A table's `level` from 1 to 4, computed by the method of GB/T 42460-2023. No certificate.

    `risk` is the overall risk R. `r_a` is the share of classes over the threshold, `r_b` the
    largest risk of a class and `r_c` their mean; `context` is the chance of an attempt.
    """

    level: int
    risk: float
    r_a: float
    r_b: float
    r_c: float
    context: float
    sharing: Sharing = field(repr=False)
    people: int = field(repr=False)
    # The columns that keep it at level 1, or at level 2 whatever its risk.
    identifiers: tuple[str, ...] = ()
    pseudonyms: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()
    roles_confirmed: bool = False

    def to_dict(self) -> dict[str, Any]:
        """The key `grade` of the commands' JSON."""
        return {n: getattr(self, n) for n in ("level", "risk", "r_a", "r_b", "r_c", "context")}


def grade(generalized: GeneralizedTable, sharing: Sharing, *, released: bool) -> Grade:
    """A table that is not `released` still has its identifiers."""
    prepared, roles = generalized.prepared, generalized.prepared.roles
    sizes, classes = np.unique(generalized.classes.sizes[generalized.kept], return_counts=True)
    shares = {
        Fraction(1, size): Fraction(count, int(classes.sum()))
        for size, count in zip(sizes.tolist(), classes.tolist(), strict=True)
    } or {Fraction(1): Fraction(1)}
    r_a = sum(share for risk, share in shares.items() if risk > sharing.threshold)
    r_b, r_c = max(shares), sum(risk * share for risk, share in shares.items())
    people = generalized.audit.people
    context = sharing.context(people)
    risk = 1 if r_a else r_b if sharing.way == "public" else r_c * context
    identifiers = (
        *(() if released else roles.identifiers),
        *kept_identifiers(roles, prepared.suggestions),
        *generalized.exact_addresses,
    )
    unchecked = tuple(n for n in roles.as_is if prepared.suggestions[n].role is Role.QUASI)
    if identifiers:
        level = 1
    elif roles.pseudonyms:
        level = 2
    elif roles.quasi:
        level = 3 if risk < ACCEPTABLE else 2
    else:  # That nothing was found is not yet that there is nothing.
        level = 4 if roles.confirmed and not unchecked else 2
    return Grade(
        level=level,
        risk=float(risk),
        r_a=float(r_a),
        r_b=float(r_b),
        r_c=float(r_c),
        context=float(context),
        sharing=sharing,
        people=people,
        identifiers=identifiers,
        pseudonyms=roles.pseudonyms,
        unchecked=unchecked,
        roles_confirmed=roles.confirmed,
    )
