"""Plain sentences about what a release is still good for."""

from collections.abc import Iterator

import numpy as np

from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.prediction.scores import Utility
from privcore.anonymity.release.utility import hardest_hit
from privcore.formatting import counted, listed
from privcore.present.text import percent, shorten, value

COLUMNS = ("Column", "Treatment", "Values before", "Values after", "Detail lost")
LINKS = (
    "How strongly two columns go together, from 0 (not at all) to 1. Readers of the release will "
    "find these links weaker or stronger than they are."
)
NO_LINK_CHANGED = "No link between two columns changed noticeably."
_HIT_HARDER = 2  # Times the whole table's share.


def summary(generalized: GeneralizedTable, utility: Utility | None) -> list[str]:
    return list(
        filter(
            None,
            [prediction(utility) if utility else "", drawn(generalized), left_out(generalized)],
        )
    )


def prediction(utility: Utility) -> str:
    if utility.before is None or utility.after is None:
        return f"{utility.column} has no score: it is coarsened itself, or too few rows are left."
    name, chance = ("AUC", 0.5) if utility.metric == "auc" else ("R²", 0.0)
    scores = (
        f"On rows that it has not seen, a model of {utility.column} scores {utility.after:.3f} on "
        f"the release and {utility.before:.3f} on the original ({name}: {chance:g} is chance, 1 is "
        "perfect)."
    )
    weak = " The quasi-identifiers say little about it, even in the original."
    return scores + weak * (utility.before < chance + 0.05)


def drawn(generalized: GeneralizedTable) -> str:
    prepared = generalized.prepared
    targets = {
        name: own.drawn_for
        for name, level in generalized.levels.items()
        if np.any(level)
        and (own := prepared.hierarchy(name)).drawn_for
        and np.any((level > 0) & (level < own.top))
    }
    if not (target := next(iter(targets.values()), prepared.roles.predicted)):
        return ""
    what = (
        f"The groups of {listed(list(targets), 8)} were" if targets else "The choice of levels was"
    )
    return (
        f"{what} drawn from the data, with {target} in view. That flatters its score a little, may "
        "blur other uses, and makes it easier to guess for a person."
    )


def left_out(generalized: GeneralizedTable) -> str:
    rows = generalized.suppressed_rows
    if not rows:
        return "No row is left out."
    share = rows / generalized.prepared.rows
    said = f"{counted(rows, 'row')} ({percent(share)}) {'is' if rows == 1 else 'are'} left out"
    harder = [
        f"{shorten(value(group.label))} in {group.column} "
        f"({percent(group.share)} of {group.rows:,})"
        for group in hardest_hit(generalized, 3)
        if group.share >= _HIT_HARDER * share
    ]
    if not harder:
        return f"{said}, and no group of ten or more loses twice that share."
    return f"{said}, and not evenly. Hit hardest: {listed(harder)}."


def columns(generalized: GeneralizedTable) -> Iterator[tuple[str, str, str, str, str]]:
    prepared = generalized.prepared
    kept = prepared.frequency.counts * generalized.kept_cells
    for name, labels in generalized.labels.items():
        loss = (prepared.cell_loss(name, generalized.levels.get(name, 0)) * kept).sum()
        yield (
            name,
            levels_used(generalized, name),
            f"{len(prepared.table[name].values):,}",
            f"{len(np.unique(labels.codes[generalized.kept_cells])):,}",
            percent(loss / max(kept.sum(), 1)),
        )


def levels_used(generalized: GeneralizedTable, name: str) -> str:
    levels, level = generalized.prepared.hierarchy(name).levels, generalized.levels.get(name, 0)
    if not isinstance(level, np.ndarray):
        return levels[level].name
    rows = np.bincount(level, generalized.prepared.frequency.counts * generalized.kept_cells)
    return "; ".join(
        f"{levels[n].name} ({percent(rows[n] / rows.sum())})" for n in np.flatnonzero(rows)
    )
