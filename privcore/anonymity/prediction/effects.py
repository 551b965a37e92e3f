"""What each value of a quasi-identifier says about the column to predict, given the others."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from privcore.anonymity.binning import binning_level, commonest
from privcore.anonymity.hierarchies.hierarchy import Hierarchy
from privcore.anonymity.prediction.outcomes import Outcomes
from privcore.anonymity.prediction.regression import fit
from privcore.anonymity.risk.frequency import FrequencyTable
from privcore.anonymity.risk.grouping import Groups
from privcore.tables.table import Column, Floats, Ints

_SIGNIFICANT = 3  # Standard deviations above what chance gives.


@dataclass(frozen=True, eq=False)
class Effects:
    """One column's. Each array has a row for each output, and a column for each distinct value."""

    effects: Floats
    information: Floats

    def merged(self, labels: Ints) -> "Effects":
        information = np.array([np.bincount(labels, own) for own in self.information], float)
        sums = np.array([np.bincount(labels, own) for own in self.information * self.effects])
        return Effects(sums / information, information)

    def lost(self, labels: Ints) -> float:
        """About the deviance that the model loses if the values with one label share an effect."""
        moved = self.effects - self.merged(labels).effects[:, labels]
        return float((self.information * moved**2).sum())

    @property
    def total(self) -> float:
        return self.lost(np.zeros(self.effects.shape[1], dtype=np.intp))


def column_effects(
    frequency: FrequencyTable, hierarchies: Mapping[str, Hierarchy], outcomes: Outcomes
) -> dict[str, Effects]:
    """Only of the columns that say more than chance would."""
    most = outcomes.most_labels(len(hierarchies))
    bins = {name: _bins(hierarchy, most) for name, hierarchy in hierarchies.items()}
    columns = [Groups(own.ids.take(frequency.quasi[n].codes), own.size) for n, own in bins.items()]
    counts = outcomes.counts.sum(axis=0)
    rows = outcomes.total(counts)
    fits = [
        fit(columns, rows, outcomes.total(counts * output), logistic=not outcomes.is_amount)
        for output in outcomes.each_output()
    ]
    found = {}
    for n, (name, own) in enumerate(bins.items()):
        values = hierarchies[name].column.counts
        shares = values / own.total(values).take(own.ids)
        effects = Effects(
            np.array([one.effects[n].take(own.ids) for one in fits]),
            np.array([one.information[n].take(own.ids) * shares + 1e-9 for one in fits]),
        )
        freedom = (own.size - 1) * len(fits)
        if effects.total > freedom + _SIGNIFICANT * np.sqrt(2 * freedom) + 1e-6:
            found[name] = effects
    return found


def _bins(hierarchy: Hierarchy, most: int) -> Groups:
    """Of the column's distinct values."""
    recoding, column = hierarchy.recoding(binning_level(hierarchy, most)), hierarchy.column
    return commonest(Column(column.name, recoding.labels, recoding.codes), column.counts, most)
