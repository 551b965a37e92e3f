"""A dataset's declarations as one table that a steward edits."""

from collections.abc import Sequence

import pandas as pd

from privcore.anonymity.hierarchies.categories.scales import scale_of
from privcore.api.table_session import TableSession
from privcore.dp.declaring import cautions, declare, draft
from privcore.dp.schema import Schema
from privcore.errors import BadInput
from privcore.formatting import join_items, listed, split_items
from privcore.language import tr
from privcore.tables.table import Column

COLUMN, KIND, LOW, HIGH, BINS, VALUES = (
    "Column",
    "Store as",
    "Lowest",
    "Highest",
    "Bins",
    "Categories",
)
KINDS = NUMBERS, CATEGORIES, LEFT_OUT = "Numbers", "Categories", "Leave out"


def drafted(session: TableSession) -> pd.DataFrame:
    """Read from the open table, for its steward to check before they are public."""
    if session.streamed:
        raise BadInput(tr("A file opened by path cannot be stored. Upload the table instead."))
    prepared, rows = session.prepared, []
    for column in prepared.table.columns:
        if column.name not in prepared.roles.identifiers:
            own = draft(column)
            kind = NUMBERS if own.low else CATEGORIES if own.categories else LEFT_OUT
            rows.append(
                (column.name, kind, own.low, own.high, "", _in_order(column, own.categories))
            )
    return pd.DataFrame(rows, columns=[COLUMN, KIND, LOW, HIGH, BINS, VALUES], dtype=str)


def _in_order(column: Column, categories: Sequence[str]) -> str:
    """Tables follow the declared order, so a scale's values rise."""
    scale = scale_of(column) if categories else None
    steps = {value: n for n, step in enumerate(scale.steps if scale else ()) for value in step}
    return join_items(sorted(categories, key=lambda value: steps.get(value, len(steps))))


def schema_of(
    session: TableSession, frame: pd.DataFrame, person: str | None, max_rows: int | None
) -> Schema:
    """Only the declared columns are stored, since a page can filter on no others."""
    table, rows = session.prepared.table, frame.fillna("").set_index(COLUMN)
    rows = rows[rows.index != person]
    numbers, categories = (rows[rows[KIND] == kind] for kind in (NUMBERS, CATEGORIES))
    return declare(
        table,
        bounds=dict(zip(numbers.index, numbers[LOW] + ":" + numbers[HIGH], strict=True)),
        bins=dict(zip(numbers.index, numbers[BINS], strict=True)),
        categories=dict(zip(categories.index, map(split_items, categories[VALUES]), strict=True)),
        person=person,
        max_rows=max_rows,
        leave_out=set(table.names).difference(numbers.index, categories.index),
    )


def remarks(session: TableSession, schema: Schema) -> list[str]:
    """What the steward should know before storing."""
    prepared = session.prepared
    gone = {*schema.columns, *prepared.roles.identifiers, schema.person}
    left_out = [name for name in prepared.table.names if name not in gone]
    named: str = tr(
        "Left out, so that nothing can be asked about them: {columns}. To keep one, "
        "give it bounds or categories.",
        columns=listed(left_out, 12),
    )
    return [named] * bool(left_out) + session.remember(
        "cautions", (prepared, schema), lambda: cautions(prepared.table, schema, prepared.repeats)
    )
