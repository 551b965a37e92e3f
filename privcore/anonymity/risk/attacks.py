"""Where the risk lies: which columns and rows, and what k-anonymity still gives away."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.prepared import PreparedTable
from privcore.anonymity.risk.audit import measure
from privcore.anonymity.risk.classes import Classes
from privcore.anonymity.risk.frequency import sensitive_values
from privcore.anonymity.risk.grouping import Groups, combine
from privcore.language import tr
from privcore.tables.people import person_codes
from privcore.tables.table import Ints

_MOST_STEPS = 10


@dataclass(frozen=True)
class Step:
    """What an outsider achieves on learning one more column."""

    column: str
    unique_rows: int
    rows_at_risk: int


@dataclass(frozen=True)
class UniformClass:
    labels: Mapping[str, str]
    size: int
    column: str
    value: str


@dataclass(frozen=True)
class Inference:
    """The rows that fit what someone knows, and each sensitive column's values among them."""

    rows: int
    people: int
    values: Mapping[str, Sequence[tuple[str, int]]]  # Commonest first.


def risk_drivers(prepared: PreparedTable, target_k: int) -> list[Step]:
    """Columns in the order that narrows people down fastest."""
    cells = len(prepared.frequency.counts)
    known = combine([], cells)
    left = list(prepared.roles.quasi)
    steps: list[Step] = []
    while left and len(steps) < _MOST_STEPS:
        options = (
            (
                name,
                Classes(
                    prepared.frequency,
                    combine([known, Groups.of(prepared.labelled(name, 0))], cells),
                ),
            )
            for name in left
        )
        name, best = max(options, key=lambda option: option[1].count)
        sizes, rows = best.sizes, best.rows
        steps.append(Step(name, int(rows[sizes == 1].sum()), int(rows[sizes < target_k].sum())))
        known = best.of_cell
        left.remove(name)
    if left:
        whole = measure(prepared.exact, target_k)
        steps.append(
            Step(tr("{columns} more", columns=len(left)), whole.unique_rows, whole.rows_at_risk)
        )
    return steps


def riskiest_rows(generalized: GeneralizedTable, most: int = 100) -> tuple[Ints, Ints]:
    """The positions of the kept rows in the smallest classes, and the size of each one's class."""
    rows = generalized.kept_rows
    classes = generalized.classes
    sizes = classes.sizes[classes.of_cell.ids[generalized.prepared.cell_of_row.ids[rows]]]
    order = np.argsort(np.minimum(sizes, 2**15 - 1).astype(np.int16), kind="stable")[:most]
    return rows[order], sizes[order]


def uniform_classes(generalized: GeneralizedTable, most: int = 200) -> list[UniformClass]:
    """The largest kept classes in which everyone with a known value has the same one."""
    classes = generalized.classes
    found: list[tuple[int, int, str, str]] = []
    for column in generalized.prepared.frequency.sensitive:
        tally = classes.tallies[column.name].without_blanks()
        uniform = generalized.kept & (classes.diversity[column.name] == 1)
        entries = np.flatnonzero(uniform[tally.groups])
        for entry in entries[np.argsort(-classes.sizes[tally.groups[entries]])[:most]].tolist():
            group, value = int(tally.groups[entry]), column.values[tally.values[entry]]
            found.append((int(classes.sizes[group]), group, column.name, value))
    found = sorted(found, key=lambda item: -item[0])[:most]
    cells = classes.of_cell.members()[[group for _, group, _, _ in found]]
    labels = {name: column.cells(cells) for name, column in generalized.labels.items()}
    return [
        UniformClass({name: texts[n] for name, texts in labels.items()}, size, column, value)
        for n, (size, _, column, value) in enumerate(found)
    ]


def infer(
    generalized: GeneralizedTable, known: Mapping[str, str], ruled_out: Mapping[str, Sequence[str]]
) -> Inference:
    """Play a neighbour who knows some original values and can rule out some sensitive ones."""
    prepared = generalized.prepared
    fits = generalized.kept_cells[prepared.cell_of_row.ids]
    for name, value in known.items():
        if name in generalized.labels:
            column = generalized.labels[name]
            levels = np.unique(generalized.levels.get(name, 0)).tolist()
            labels = {prepared.hierarchy(name).label(value, level) for level in levels}
            fitting = np.array([label in labels for label in column.values])
            fits &= fitting[column.codes][prepared.cell_of_row.ids]
        else:
            fits &= prepared.table[name].rows_with(value)
    for name, excluded in ruled_out.items():
        for value in excluded:
            fits &= ~prepared.table[name].rows_with(value)
    weights = None if prepared.table.weights is None else prepared.table.weights[fits]
    people = rows = int(fits.sum() if weights is None else weights.sum())
    if prepared.roles.person is not None and rows:
        _, codes = person_codes(prepared.table[prepared.roles.person])
        people = max(int(np.count_nonzero(np.unique(codes[fits]))), 1)
    values = {}
    for name in prepared.roles.sensitive:
        texts, codes, _ = sensitive_values(prepared.table[name])
        counts = Groups(codes[fits], len(texts)).total(weights)
        values[name] = [(texts[n], int(counts[n])) for n in np.argsort(-counts)[:20] if counts[n]]
    return Inference(rows, people, values)
