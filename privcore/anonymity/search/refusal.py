"""Say what to relax when no release can meet the rules."""

import math

import numpy as np

from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.prepared import PreparedTable
from privcore.anonymity.risk import disclosure
from privcore.anonymity.risk.protection import Protection
from privcore.anonymity.search.lattice import Goal, pins_of
from privcore.errors import Refused
from privcore.formatting import counted, listed


def explain_refusal(prepared: PreparedTable, protection: Protection, goal: Goal) -> Refused:
    hidden = {name: prepared.hierarchy(name).top for name in prepared.roles.quasi}
    coarsest = GeneralizedTable(prepared, hidden, protection)
    cure = _table_falls_short(coarsest)
    if not cure:
        pinned = GeneralizedTable(prepared, hidden | pins_of(prepared, goal), protection)
        share = math.ceil(1000 * pinned.failing_rows / prepared.rows) / 10
        other = f"allow {share:g}% of rows to be suppressed" if share < 100 else "lower the target"
        cure = (
            f"The pinned levels are too fine: unpin {listed(list(goal.pins))}, or {other}."
            if goal.pins
            else f"To be predicted, {prepared.roles.predicted} stays exact: pin it at a coarser "
            f"level, or {other}."
        )
    return Refused(f"No release meets {protection}. {cure}")


def _table_falls_short(coarsest: GeneralizedTable) -> str:
    """Why even one class of everybody fails, if it does."""
    classes, protection = coarsest.classes, coarsest.protection
    if (size := int(classes.sizes[0])) < protection.k:
        held = counted(size, "person", "people") if classes.people else counted(size, "row")
        return f"The table has only {held}: lower k to {size:,} or less, or add rows."
    if protection.l is None:
        return ""
    for name, tally in classes.tallies.items():
        if (distinct := int(classes.diversity[name][0])) < protection.l:
            return (
                f"{name} has only {counted(distinct, 'known value')}: lower l, or drop that column."
            )
        reached = float(np.exp(disclosure.entropy(tally, 1)[0]))
        if protection.diversity == "entropy" and reached < protection.l:
            return (
                f"Over the whole table, {name} reaches only l = "
                f"{math.floor(100 * reached) / 100:g}: "
                "lower l, or allow more suppression."
            )
        top, tail = disclosure.recursive_counts(tally, 1, int(protection.l))
        if protection.diversity == "recursive" and top[0] >= protection.c * tail[0]:
            return (
                f"One value of {name} is too common: raise c above {top[0] / tail[0]:.3g}, "
                "lower l, or allow more suppression."
            )
    return ""
