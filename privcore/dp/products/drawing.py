"""Draw rows from a measured model. No stored row is read, so it is free and needs no safe noise."""

import math
from collections.abc import Iterator
from decimal import Decimal

import numpy as np
import pandas as pd

from privcore.dp.products.marginals import Cells, margin
from privcore.dp.products.synthesis import Model
from privcore.dp.schema import Bounds, Schema
from privcore.errors import BadInput
from privcore.formatting import plain
from privcore.language import tr
from privcore.tables.table import BLANK, Column, Ints, Table

_MOST_ROWS, _MOST_VALUES = 10_000_000, 100_000_000
_FITTING_ROUNDS = 30
_TINY = 1e-9


def most_rows(schema: Schema) -> int:
    return min(_MOST_ROWS, _MOST_VALUES // max(len(schema.declared), 1))


def check_rows(schema: Schema, rows: int | None) -> None:
    if rows is not None and (type(rows) is not int or not 0 < rows <= most_rows(schema)):
        raise BadInput(
            tr("Ask for 1 to {most:,} rows at a time. More draws are free.", most=most_rows(schema))
        )


def usual_rows(model: Model) -> int:
    """The noisy size of the real table."""
    return min(max(model.total, 1), most_rows(model.schema))


def draw(model: Model, rows: int | None = None) -> Table:
    check_rows(model.schema, rows)
    schema, chance = model.schema, np.random.default_rng()
    places = draw_places(model, rows or usual_rows(model), chance)
    return Table(
        tuple(
            _numbers(name, schema.bounds[name], places[name], chance)
            if name in schema.bounds
            else _in_use(name, (*schema.categories[name], BLANK), places[name])
            for name in schema.declared
        )
    )


def draw_places(model: Model, rows: int, chance: np.random.Generator) -> dict[str, Ints]:
    """The target first, and then each column given the target and its parent in the tree."""
    given = () if model.target is None else (model.target,)
    with_target = {
        own[-1]: np.atleast_2d(cells) + _TINY
        for own, cells in model.tables.items()
        if own[:-1] == given
    }
    columns, cells = next(iter(model.tables.items()))
    shares = np.reshape(margin(cells, columns, given), (1, -1)) + _TINY
    outcome = _systematic(np.zeros(rows, dtype=np.int32), shares, chance)
    places = dict.fromkeys(given, outcome)
    for name, parent, pair in _parents_first(model, list(with_target)):
        groups, table = outcome.astype(np.int32), with_target[name]
        if parent is not None:
            groups = groups * len(pair) + places[parent]
            table = _triple(with_target[parent], table, pair + _TINY)
        places[name] = _systematic(groups, table.reshape(-1, table.shape[-1]), chance)
    return places


def _parents_first(model: Model, names: list[str]) -> Iterator[tuple[str, str | None, Cells]]:
    pairs = {own: c for own, c in model.tables.items() if len(own) == 2 and model.target not in own}
    pairs |= {own[::-1]: cells.T for own, cells in pairs.items()}
    drawn: list[str] = []
    while names:
        links = ((parent, name) for parent in drawn for name in names if (parent, name) in pairs)
        parent, name = next(links, (None, names[0]))
        yield name, parent, np.zeros(0) if parent is None else pairs[parent, name]
        names.remove(name)
        drawn.append(name)


def _triple(with_parent: Cells, with_child: Cells, pair: Cells) -> Cells:
    """Target by parent by child, from its three margins, by iterative proportional fitting."""
    table = np.ones((len(with_parent), *pair.shape))
    for _ in range(_FITTING_ROUNDS):
        for axis, wanted in ((0, pair), (1, with_child), (2, with_parent)):
            table *= np.expand_dims(wanted / np.maximum(table.sum(axis), 1e-200), axis)
    return table + 1e-200


def _systematic(groups: Ints, weights: Cells, chance: np.random.Generator) -> Ints:
    """Each group gets its shares to within a row, dealt to its members at random."""
    sizes = np.bincount(groups, minlength=len(weights))[:, None]
    up_to = weights.cumsum(axis=1)
    marks = np.floor(sizes * (up_to / up_to[:, -1:]) + chance.random(sizes.shape)).astype(np.int64)
    counts = np.diff(np.minimum(marks, sizes), axis=1, prepend=0)
    values = np.tile(np.arange(weights.shape[1], dtype=np.int16), len(weights))
    shuffled = chance.permutation(len(groups))
    keys = groups.astype(np.min_scalar_type(len(weights))).take(shuffled)  # Short keys sort fast.
    places = np.empty(len(groups), dtype=np.int16)
    places[shuffled.take(np.argsort(keys, kind="stable"))] = values.repeat(counts.ravel())
    return places


def _numbers(name: str, bounds: Bounds, places: Ints, chance: np.random.Generator) -> Column:
    """Evenly within each row's bin. The place after the last bin is a blank."""
    unit = _unit(bounds)
    starts = [math.ceil(edge / unit) for edge in bounds.edges[:-1]]
    ends = [*starts[1:], math.floor(bounds.high / unit) + 1]
    low = np.array([*(start - starts[0] for start in starts), -1])
    widths = np.array([*(max(end - start, 1) for start, end in zip(starts, ends, strict=True)), 1])
    codes, steps = pd.factorize(low[places] + chance.integers(widths[places]))
    texts = (BLANK if n < 0 else plain((starts[0] + n) * unit) for n in steps.tolist())
    return Column(name, tuple(texts), codes.astype(np.int32))


def _unit(bounds: Bounds) -> Decimal:
    """1 for whole numbers; otherwise the last declared decimal."""
    written = (bounds.low, bounds.high, bounds.step, *bounds.edges)
    exponent = 0 if bounds.is_whole else min(int(n.as_tuple().exponent) for n in written)
    return Decimal(1).scaleb(max(exponent, (bounds.high - bounds.low).adjusted() - 17))


def _in_use(name: str, values: tuple[str, ...], places: Ints) -> Column:
    column = Column(name, values, places).take(np.arange(len(places)))
    return column.relabel(column.values)  # A blank may also be a declared category.
