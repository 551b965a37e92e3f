"""Change the hierarchy of one of a session's quasi-identifiers."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from privcore.anonymity.hierarchies.default_hierarchies import build_hierarchy, grouped_hierarchy
from privcore.anonymity.hierarchies.hierarchy_files import load_hierarchy, save_hierarchy
from privcore.anonymity.hierarchies.levels import Grouping
from privcore.api.table_session import TableSession
from privcore.tables.words.lexicon import Kind

_MOST_VALUES = 1000


def _labels(session: TableSession, name: str) -> Mapping[str, str]:
    first = session.prepared.hierarchy(name).levels[1]
    return first.labels if isinstance(first, Grouping) else {}


def groups(session: TableSession, name: str) -> pd.DataFrame:
    """The commonest values, each with its rows and any group that it is in."""
    column, labels = session.prepared.hierarchy(name).column, _labels(session, name)
    order = np.argsort(-column.counts, kind="stable")[:_MOST_VALUES].tolist()
    values = [column.values[n] for n in order]
    grouped = ["" if labels.get(value, value) == value else labels[value] for value in values]
    return pd.DataFrame({"Value": values, "Rows": column.counts[order], "Group": grouped})


def use_groups(session: TableSession, name: str, typed: Mapping[str, str]) -> None:
    column = session.prepared.hierarchy(name).column
    session.set_hierarchy(grouped_hierarchy(column, {**_labels(session, name), **typed}))


def use_file(session: TableSession, name: str, data: bytes) -> None:
    session.set_hierarchy(load_hierarchy(session.prepared.hierarchy(name).column, data))


def use_default(session: TableSession, name: str, kind: Kind | None) -> None:
    session.set_hierarchy(build_hierarchy(session.prepared.hierarchy(name).column, kind))


def as_file(session: TableSession, name: str) -> bytes:
    return save_hierarchy(session.prepared.hierarchy(name))
