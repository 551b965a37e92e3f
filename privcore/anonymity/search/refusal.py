"""Say what to relax when no release can meet the rules."""

import math

import numpy as np

from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.prepared import PreparedTable
from privcore.anonymity.risk import disclosure
from privcore.anonymity.risk.protection import Protection
from privcore.anonymity.search.lattice import Goal, pins_of
from privcore.errors import Refused
from privcore.formatting import listed
from privcore.language import sentences, tr, tr_n


def explain_refusal(prepared: PreparedTable, protection: Protection, goal: Goal) -> Refused:
    hidden = {name: prepared.hierarchy(name).top for name in prepared.roles.quasi}
    coarsest = GeneralizedTable(prepared, hidden, protection)
    cure = _table_falls_short(coarsest)
    if not cure:
        pinned = GeneralizedTable(prepared, hidden | pins_of(prepared, goal), protection)
        share = math.ceil(1000 * pinned.failing_rows / prepared.rows) / 10
        cure = _pins_too_fine(list(goal.pins), prepared.roles.predicted, share)
    refusal = tr("No release meets {protection}.", protection=protection.described)
    return Refused(sentences([refusal, cure]))


def _pins_too_fine(pinned: list[str], predicted: str | None, share: float) -> str:
    if pinned and share < 100:
        return tr(
            "The pinned levels are too fine: unpin {names}, or allow {share:g}% of rows "
            "to be suppressed.",
            names=listed(pinned),
            share=share,
        )
    if pinned:
        return tr(
            "The pinned levels are too fine: unpin {names}, or lower the target.",
            names=listed(pinned),
        )
    if share < 100:
        return tr(
            "To be predicted, {name} stays exact: pin it at a coarser level, or allow "
            "{share:g}% of rows to be suppressed.",
            name=predicted,
            share=share,
        )
    return tr(
        "To be predicted, {name} stays exact: pin it at a coarser level, or lower the target.",
        name=predicted,
    )


def _table_falls_short(coarsest: GeneralizedTable) -> str:
    """Why even one class of everybody fails, if it does."""
    classes, protection = coarsest.classes, coarsest.protection
    if (size := int(classes.sizes[0])) < protection.k:
        if classes.people:
            return tr_n(
                "The table has only {count} person: lower k to {count} or less, or add rows.",
                "The table has only {count} people: lower k to {count} or less, or add rows.",
                size,
            )
        return tr_n(
            "The table has only {count} row: lower k to {count} or less, or add rows.",
            "The table has only {count} rows: lower k to {count} or less, or add rows.",
            size,
        )
    if protection.l is None:
        return ""
    for name, tally in classes.tallies.items():
        if (distinct := int(classes.diversity[name][0])) < protection.l:
            return tr_n(
                "{name} has only {count} known value: lower l, or drop that column.",
                "{name} has only {count} known values: lower l, or drop that column.",
                distinct,
                name=name,
            )
        reached = float(np.exp(disclosure.entropy(tally, 1)[0]))
        if protection.diversity == "entropy" and reached < protection.l:
            return tr(
                "Over the whole table, {name} reaches only l = {l:g}: lower l, or allow more "
                "suppression.",
                name=name,
                l=math.floor(100 * reached) / 100,
            )
        top, tail = disclosure.recursive_counts(tally, 1, int(protection.l))
        if protection.diversity == "recursive" and top[0] >= protection.c * tail[0]:
            return tr(
                "One value of {name} is too common: raise c above {c:.3g}, lower l, or allow "
                "more suppression.",
                name=name,
                c=top[0] / tail[0],
            )
    return ""
