"""Plain sentences about a grade by the method of GB/T 42460-2023."""

from typing import SupportsFloat

from privcore.compliance.grading import FACTORS, Grade, Sharing
from privcore.formatting import listed

WAY_NAMES = {"public": "Openly", "controlled": "Under an agreement", "enclave": "In an enclave"}
FACTOR_NAMES = {
    "controls": "The recipient's controls",
    "motive": "Their motive and ability to identify people",
    "security": "Their security against a breach",
}
NO_CERTIFICATE = (
    "The grade is computed by the method of GB/T 42460-2023, as secondary sources describe it. It "
    "is no certificate and no legal opinion, and it holds only for the roles and the way of "
    "sharing that are stated."
)
_LEVELS = {
    1: "it holds a direct identifier",
    2: "people may be identified again",
    3: "the risk of identifying someone is acceptable",
    4: "it holds no identifier of either kind",
}
_CHANCES = {
    "attack": "Chance of a deliberate attack",
    "breach": "Chance of a breach",
    "acquaintance": "Chance of knowing someone in the data",
}


def summary(grade: Grade) -> str:
    way = WAY_NAMES[grade.sharing.way].lower()
    said = f"Shared {way}, this is level {grade.level} of 4: {_LEVELS[grade.level]}."
    return " ".join(filter(None, [said, _reservation(grade), next_level(grade)]))


def _reservation(grade: Grade) -> str:
    if grade.level < 3:
        return ""
    if grade.unchecked:
        return f"That holds only if outsiders do not know {listed(grade.unchecked)}."
    return "" if grade.roles_confirmed else "That holds only if the suggested roles are right."


def next_level(grade: Grade) -> str:
    if grade.identifiers:
        return f"For level 2, drop {listed(grade.identifiers)}."
    if grade.pseudonyms:
        return (
            f"Whoever holds the key can name each row, so level 3 needs {listed(grade.pseudonyms)} "
            "dropped."
        )
    if grade.level == 2 and grade.risk < 0.05:
        return "No quasi-identifier is marked, so nothing was checked. Check the roles."
    if grade.level == 2:
        return f"k = {grade.sharing.least_k(grade.people)} is sure to reach level 3."
    return "Level 4 needs no quasi-identifier at all, as in statistics." * (grade.level == 3)


def inputs(before: Grade, after: Grade) -> list[tuple[str, str, str]]:
    """The formula's terms, by name."""

    def terms(grade: Grade) -> dict[str, str]:
        figures: dict[str, SupportsFloat] = {
            "Threshold τ for a class's risk": grade.sharing.threshold,
            "R_a: share of classes over τ": grade.r_a,
            "R_b: largest risk of a class": grade.r_b,
            "R_c: mean risk over classes": grade.r_c,
            **{_CHANCES[n]: own for n, own in grade.sharing.chances(grade.people).items()},
            "Context: chance of an attempt": grade.context,
            "Overall risk R; level 3 is under 0.05": grade.risk,
        }
        return {n: f"{float(own):.4g}" for n, own in figures.items()} | {"Level": str(grade.level)}

    return [(name, own, terms(after)[name]) for name, own in terms(before).items()]


def assumptions(sharing: Sharing) -> list[str]:
    if sharing.way == "public":
        return ["R is 1 if any class is over τ, and otherwise R_b."]
    stated = [
        f"{FACTOR_NAMES[name]}: {sharing.factor(name)}"
        + ("." if getattr(sharing, name) else ". This was not stated, so the worst is assumed.")
        for name in FACTORS
    ]
    known = (
        "The chance that the recipient knows someone in the data is left out, since the "
        "population and their number of acquaintances were not given."
        if sharing.acquaintances is None
        else f"The recipient knows {sharing.acquaintances:,} of {sharing.population:,} people."
    )
    return ["R is 1 if any class is over τ, and otherwise R_c × context.", *stated, known]
