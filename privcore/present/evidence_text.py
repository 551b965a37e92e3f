"""Plain sentences about what a release is still good for."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.hierarchies.levels import level_title
from privcore.anonymity.prediction.scores import Utility
from privcore.anonymity.release.utility import hardest_hit
from privcore.formatting import listed
from privcore.language import Message, constant, current, said, sentences, tr, tr_n
from privcore.present.text import percent, shorten, value

COLUMNS = (
    constant("Column"),
    constant("Treatment"),
    constant("Values before"),
    constant("Values after"),
    constant("Detail lost"),
)
LINKS = constant(
    "How strongly two columns go together, from 0 (not at all) to 1. Readers of "
    "the release will find these links weaker or stronger than they are."
)
NO_LINK_CHANGED = constant("No link between two columns changed noticeably.")
_HIT_HARDER = 2  # Times the whole table's share.


def summary(generalized: GeneralizedTable, utility: Utility | None) -> list[str]:
    scores = prediction(utility) if utility else ""
    return list(
        filter(None, [scores, drawn(generalized), hidden(generalized), left_out(generalized)])
    )


def hidden(generalized: GeneralizedTable) -> str:
    names = [
        name
        for name, level in (generalized.column_levels or {}).items()
        if level == generalized.prepared.hierarchy(name).top
    ]
    return (
        tr("Hidden whole, so of no use to readers: {names}.", names=listed(names, 8))
        if names
        else ""
    )


def prediction(utility: Utility) -> str:
    if utility.before is None or utility.after is None:
        return tr(
            "{name} has no score: it is coarsened itself, or too few rows are left.",
            name=utility.column,
        )
    metric, chance = ("AUC", 0.5) if utility.metric == "auc" else ("R²", 0.0)
    scores = tr(
        "On rows that it has not seen, a model of {name} scores {after:.3f} on the "
        "release and {before:.3f} on the original ({metric}: {chance:g} is chance, 1 "
        "is perfect).",
        name=utility.column,
        after=utility.after,
        before=utility.before,
        metric=metric,
        chance=chance,
    )
    weak = tr("The quasi-identifiers say little about it, even in the original.")
    return sentences([scores, weak]) if utility.before < chance + 0.05 else scores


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
    how = (
        tr(
            "The groups of {names} were drawn from the data, with {target} in view.",
            names=listed(list(targets), 8),
            target=target,
        )
        if targets
        else tr(
            "The choice of levels was drawn from the data, with {target} in view.", target=target
        )
    )
    price = tr(
        "That flatters its score a little, may blur other uses, and makes it easier "
        "to guess for a person."
    )
    return sentences([how, price])


def left_out(generalized: GeneralizedTable) -> str:
    rows = generalized.suppressed_rows
    if not rows:
        return tr("No row is left out.")
    share = rows / generalized.prepared.rows
    harder = [
        tr(
            "{label} in {name} ({share} of {rows:,})",
            label=Message(partial(shorten, value(group.label))),
            name=group.column,
            share=percent(group.share),
            rows=group.rows,
        )
        for group in hardest_hit(generalized, 3)
        if group.share >= _HIT_HARDER * share
    ]
    if not harder:
        return tr_n(
            "{count} row ({share}) is left out, and no group of ten or more loses twice "
            "that share.",
            "{count} rows ({share}) are left out, and no group of ten or more loses twice "
            "that share.",
            rows,
            share=percent(share),
        )
    return tr_n(
        "{count} row ({share}) is left out, and not evenly. Hit hardest: {groups}.",
        "{count} rows ({share}) are left out, and not evenly. Hit hardest: {groups}.",
        rows,
        share=percent(share),
        groups=listed(harder),
    )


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
        return level_title(levels[level])
    rows = np.bincount(level, generalized.prepared.frequency.counts * generalized.kept_cells)
    used = [
        tr("{level} ({share})", level=level_title(levels[n]), share=percent(rows[n] / rows.sum()))
        for n in np.flatnonzero(rows)
    ]
    return Message(lambda: ("；" if current() == "zh" else "; ").join(map(said, used)))
