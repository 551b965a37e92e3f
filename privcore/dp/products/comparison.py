"""How far a model's rows are from the real ones. This is exact, and so not private."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from privcore.dp.products.drawing import draw
from privcore.dp.products.marginals import Cells, Columns, Counter
from privcore.dp.products.synthesis import Model
from privcore.dp.rows import Rows
from privcore.errors import BadInput
from privcore.language import tr

_DRAWN = 100_000


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    shares: Mapping[str, tuple[Cells, Cells]]  # Real and synthetic, with a last place for blanks.
    distances: Mapping[Columns, float]  # Total variation, of each column and each pair.


def compare(model: Model, rows: Rows) -> Comparison:
    if rows.schema != model.schema:
        raise BadInput(
            tr("The dataset's declarations have changed since. Make a new synthetic table.")
        )
    names, table = model.schema.declared, draw(model, _DRAWN)
    real = Counter(rows, names)
    synthetic = Counter(Rows(model.schema, _DRAWN, table.__getitem__), names)

    def shares(columns: Columns) -> tuple[Cells, Cells]:
        return real.exact(columns) / max(rows.length, 1), synthetic.exact(columns) / _DRAWN

    tables = [*combinations(names, 1), *combinations(names, 2)]
    return Comparison(
        {name: shares((name,)) for name in names},
        {own: float(np.abs(np.subtract(*shares(own))).sum() / 2) for own in tables},
    )
