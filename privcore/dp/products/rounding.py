"""Round fitted tables to whole counts, and keep their total and their shared margins."""

from collections.abc import Mapping, Sequence

import numpy as np

from privcore.dp.products.marginals import Cells, Columns, margin, shared_margins, spread

_MARGIN_WEIGHT = 10  # A row out of place in a margin, against one in a cell.
_CANDIDATES, _MOST_MOVES = 128, 1000


def round_together(tables: Mapping[Columns, Cells], total: int) -> list[Cells]:
    """The shared margins are rounded first, and then each table towards them."""
    targets: dict[Columns, Cells] = {}
    for kept in shared_margins(list(tables))[1:]:
        holder = next(columns for columns in tables if set(kept) <= set(columns))
        targets[kept] = _rounded(margin(tables[holder], holder, kept), kept, total, targets)
    return [_rounded(cells, columns, total, targets) for columns, cells in tables.items()]


def largest_gap(tables: Mapping[Columns, Cells]) -> int:
    """The most by which two tables differ on a margin that they share."""
    margins = (
        [margin(cells, own, kept) for own, cells in tables.items() if set(kept) <= set(own)]
        for kept in shared_margins(list(tables))
    )
    return max(int(np.ptp(own, axis=0).max()) for own in margins)


def _rounded(cells: Cells, columns: Columns, total: int, targets: Mapping[Columns, Cells]) -> Cells:
    exact = cells.ravel()
    whole = np.floor(exact).astype(np.int64)
    each, extra = divmod(total - int(whole.sum()), whole.size)
    whole += each
    whole[np.argsort(whole - exact)[:extra]] += 1
    margins = [
        (
            np.broadcast_to(
                spread(np.arange(own.size).reshape(own.shape), kept, columns), cells.shape
            ).ravel(),
            own.ravel(),
        )
        for kept, own in targets.items()
        if set(kept) <= set(columns)
    ]
    for _ in range(_MOST_MOVES * bool(margins)):
        if not _move_rows(whole, exact, margins):
            break
    return whole.reshape(cells.shape)


def _move_rows(whole: Cells, exact: Cells, margins: Sequence[tuple[Cells, Cells]]) -> bool:
    """Make the move that most lowers the squared errors of cells and margins, if there is one.

    Each of `margins` has every cell's place in that margin, and the margin's target.
    """
    excess = whole - exact
    for places, target in margins:
        excess += _MARGIN_WEIGHT * (np.bincount(places, whole, target.size) - target)[places]
    order = np.argsort(excess)
    givers, takers = order[whole[order] > 0][-_CANDIDATES:, None], order[None, :_CANDIDATES]
    slope = excess[givers] - excess[takers]
    curvature = np.ones(slope.shape)
    for places, _ in margins:
        curvature += _MARGIN_WEIGHT * (places[givers] != places[takers])
    rows = np.clip(np.rint(slope / (2 * curvature)), 1, whole[givers])
    gain = rows * (slope - rows * curvature)
    if not gain.size or gain.max() <= 1e-6:
        return False
    giver, taker = np.unravel_index(gain.argmax(), gain.shape)
    whole[givers[giver, 0]] -= int(rows[giver, taker])
    whole[takers[0, taker]] += int(rows[giver, taker])
    return True
