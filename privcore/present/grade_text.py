"""Plain sentences about a grade by the method of GB/T 42460-2023."""

from typing import SupportsFloat

from privcore.compliance.grading import FACTORS, Grade, Sharing
from privcore.formatting import listed
from privcore.language import Message, constant, said, sentences, tr
from privcore.present.verdict import Verdict

WAY_NAMES = {
    "public": constant("Openly"),
    "controlled": constant("Under an agreement"),
    "enclave": constant("In an enclave"),
}
FACTOR_NAMES = {
    "controls": constant("The recipient's controls"),
    "motive": constant("Their motive and ability to identify people"),
    "security": constant("Their security against a breach"),
}
CHOICE_NAMES = {
    "strong": constant("strong"),
    "medium": constant("medium"),
    "weak": constant("weak"),
    "low": constant("low"),
    "high": constant("high"),
}
NO_CERTIFICATE = constant(
    "The grade is computed by the method of GB/T 42460-2023, as secondary sources "
    "describe it. It is no certificate and no legal opinion, and it holds only "
    "for the roles and the way of sharing that are stated."
)
_LEVELS = {
    1: constant("it holds a direct identifier"),
    2: constant("people may be identified again"),
    3: constant("the risk of identifying someone is acceptable"),
    4: constant("it holds no identifier of either kind"),
}
_CHANCES = {
    "attack": constant("Chance of a deliberate attack"),
    "breach": constant("Chance of a breach"),
    "acquaintance": constant("Chance of knowing someone in the data"),
}


def summary(grade: Grade) -> str:
    level = tr(
        "Shared {way}, this is level {level} of 4: {meaning}.",
        way=Message(lambda: said(WAY_NAMES[grade.sharing.way]).lower()),
        level=grade.level,
        meaning=_LEVELS[grade.level],
    )
    return sentences([level, _reservation(grade), next_level(grade)])


def qualified(verdict: Verdict, grade: Grade | None) -> Verdict:
    """A k that was typed can be met and still be too low for the way of sharing."""
    if verdict.tone == "risk" or not grade or grade.level >= 3:
        return verdict
    short = tr("For this way of sharing, it is only level {level} of 4.", level=grade.level)
    return Verdict("caution", sentences([verdict, short]), verdict.detail)


def _reservation(grade: Grade) -> str:
    if grade.level < 3:
        return ""
    if grade.unchecked:
        return tr(
            "That holds only if outsiders do not know {names}.", names=listed(grade.unchecked)
        )
    return "" if grade.roles_confirmed else tr("That holds only if the suggested roles are right.")


def next_level(grade: Grade) -> str:
    if grade.identifiers:
        return tr("For level 2, drop {names}.", names=listed(grade.identifiers))
    if grade.pseudonyms:
        return tr(
            "Whoever holds the key can name each row, so level 3 needs {names} dropped.",
            names=listed(grade.pseudonyms),
        )
    if grade.level == 2 and grade.risk < 0.05:
        return tr("No quasi-identifier is marked, so nothing was checked. Check the roles.")
    if grade.level == 2:
        return tr("k = {k} is sure to reach level 3.", k=grade.sharing.least_k(grade.people))
    return (
        tr("Level 4 needs no quasi-identifier at all, as in statistics.")
        if grade.level == 3
        else ""
    )


def inputs(before: Grade, after: Grade) -> list[tuple[str, str, str]]:
    """The formula's terms, by name."""

    def terms(grade: Grade) -> dict[str, str]:
        figures: dict[str, SupportsFloat] = {
            tr("Threshold τ for a class's risk"): grade.sharing.threshold,
            tr("R_a: share of classes over τ"): grade.r_a,
            tr("R_b: largest risk of a class"): grade.r_b,
            tr("R_c: mean risk over classes"): grade.r_c,
            **{said(_CHANCES[n]): own for n, own in grade.sharing.chances(grade.people).items()},
            tr("Context: chance of an attempt"): grade.context,
            tr("Overall risk R; level 3 is under 0.05"): grade.risk,
        }
        return {n: f"{float(own):.4g}" for n, own in figures.items()} | {
            tr("Level"): str(grade.level)
        }

    return [(name, own, terms(after)[name]) for name, own in terms(before).items()]


def assumptions(sharing: Sharing) -> list[str]:
    if sharing.way == "public":
        return [tr("R is 1 if any class is over τ, and otherwise R_b.")]
    stated = [_stated(sharing, name) for name in FACTORS]
    known = (
        tr(
            "The chance that the recipient knows someone in the data is left out, since "
            "the population and their number of acquaintances were not given."
        )
        if sharing.acquaintances is None
        else tr(
            "The recipient knows {known:,} of {people:,} people.",
            known=sharing.acquaintances,
            people=sharing.population,
        )
    )
    return [tr("R is 1 if any class is over τ, and otherwise R_c × context."), *stated, known]


def _stated(sharing: Sharing, name: str) -> Message:
    factor, choice = FACTOR_NAMES[name], CHOICE_NAMES[sharing.factor(name)]
    if getattr(sharing, name):
        return tr("{factor}: {choice}.", factor=factor, choice=choice)
    return tr(
        "{factor}: {choice}. This was not stated, so the worst is assumed.",
        factor=factor,
        choice=choice,
    )
