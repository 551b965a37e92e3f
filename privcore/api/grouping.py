"""Change the hierarchy of one of a session's quasi-identifiers."""

from dataclasses import replace

import numpy as np
import pandas as pd

from privcore.anonymity.hierarchies.default_hierarchies import build_hierarchy
from privcore.anonymity.hierarchies.editing import editable_labels, edited
from privcore.anonymity.hierarchies.hierarchy_files import load_hierarchy, save_hierarchy
from privcore.api.table_session import TableSession
from privcore.tables.words.lexicon import Kind

_MOST_VALUES = 1000


def groups(session: TableSession, name: str) -> pd.DataFrame:
    """The commonest values, each with its rows and its group at every level."""
    hierarchy = session.prepared.hierarchy(name)
    column, levels = hierarchy.column, editable_labels(hierarchy)
    order = np.argsort(-column.counts, kind="stable")[:_MOST_VALUES].tolist()
    values = [column.values[n] for n in order]
    frame = pd.DataFrame(
        {"Value": values, "Rows": column.counts[order]}
        | {f"Level {n}": [labels[v] for v in values] for n, labels in enumerate(levels, 1)}
    )
    return frame.sort_values(list(frame.columns[:1:-1]), kind="stable", ignore_index=True)


def use_groups(session: TableSession, name: str, frame: pd.DataFrame) -> None:
    """`frame` is that of `groups`, as the steward changed it."""
    typed = [dict(zip(frame["Value"], frame[n].fillna(""), strict=True)) for n in frame.columns[2:]]
    session.set_hierarchy(edited(session.prepared.hierarchy(name), typed))


def use_file(session: TableSession, name: str, data: bytes) -> None:
    session.set_hierarchy(load_hierarchy(session.prepared.hierarchy(name).column, data))


def use_default(session: TableSession, name: str, kind: Kind | None) -> None:
    built = build_hierarchy(session.prepared.by_people(name), kind)
    session.set_hierarchy(replace(built, column=session.prepared.table[name]))


def as_file(session: TableSession, name: str) -> bytes:
    return save_hierarchy(session.prepared.hierarchy(name))
