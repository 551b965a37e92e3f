"""A study whose rows stay in an engine. Its table has one weighted row for each combination."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from privcore.anonymity.grouping import Groups
from privcore.anonymity.hierarchy import Hierarchy
from privcore.anonymity.outcome import Outcome
from privcore.anonymity.study import Study
from privcore.errors import BadInput
from privcore.large.engine import Engine, Keys, Rewrite
from privcore.tables.read.reading import ReadOptions, typed_table
from privcore.tables.read.typed import arrow_column
from privcore.tables.roles.assignment import Roles
from privcore.tables.roles.suggestions import Suggestion
from privcore.tables.table import Column, Table


def _weighted(counted: pa.Table, names: list[str], options: ReadOptions) -> Table:
    """Distinct values are tidied by the same code as in a table that is loaded."""
    columns = [
        arrow_column(name, cells) for name, cells in zip(names, counted.columns, strict=False)
    ]
    weights = counted.columns[-1].to_numpy()
    tidied = typed_table([replace(column, weights=weights) for column in columns], options)
    return Table(tuple(replace(column, weights=weights) for column in tidied.columns))


class CountedStudy(Study):
    """`starts` are levels applied before counting, so those columns cannot be made finer."""

    def __init__(
        self,
        engine: Engine,
        roles: Roles,
        suggestions: Mapping[str, Suggestion],
        options: ReadOptions,
        starts: Mapping[str, "Start"] | None = None,
    ) -> None:
        starts = starts or {}
        names = [*roles.quasi, *roles.sensitive, *filter(None, [roles.person])]
        if not names:
            raise BadInput(
                "No column is marked as a quasi-identifier. Mark what outsiders could know."
            )
        self.engine, self.options = engine, options
        self.keys = Keys(names, {name: start.merges for name, start in starts.items()})
        self.counted = engine.count(self.keys)
        table = _weighted(self.counted, names, options)
        columns = (
            starts[name].column(self.counted.column(n)) if name in starts else table[name]
            for n, name in enumerate(names)
        )
        super().__init__(
            Table(tuple(replace(c, weights=table.weights) for c in columns)), roles, suggestions
        )
        self.sample = engine.sample
        self._hierarchies |= {name: start.hierarchy for name, start in starts.items()}

    def with_roles(self, roles: Roles) -> Study:
        return CountedStudy(self.engine, roles, self.suggestions, self.options)

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        if len(self.sample) >= self.rows:
            return super().warnings
        sampled = (
            "Roles, repeated identifiers and free text were judged from the first "
            f"{len(self.sample):,} rows."
        )
        return (*super().warnings, sampled)

    def rewrite(self, outcome: Outcome) -> Rewrite:
        rows = outcome.kept_rows
        shown = outcome.shown(rows)
        mapping = self.counted.take(rows).select(range(len(self.keys.names)))
        for column in shown.columns:
            mapping = mapping.append_column(
                f"v{self.keys.names.index(column.name)}", column.to_arrow()
            )
        expected = Counter[tuple[str, ...]]()
        counts = self.counted.columns[-1].to_numpy()[rows].tolist()
        for *values, count in zip(
            *(column.cells() for column in shown.columns), counts, strict=True
        ):
            expected[tuple(values)] += count
        kept = [name for name in self.roles.by_column if name not in self.roles.identifiers]
        return Rewrite(self.keys, mapping, kept, expected)


class Start:
    """One column's own counts, so that it can be coarsened before the columns are combined."""

    def __init__(self, engine: Engine, name: str, options: ReadOptions) -> None:
        self._counted = engine.count(Keys([name], {}))
        self.values: Column = _weighted(self._counted, [name], options)[name]

    def at(self, hierarchy: Hierarchy, level: int) -> "Start":
        """Let one value stand in for all that share its label."""
        self.hierarchy = hierarchy
        labels = Groups.of(hierarchy.apply(level, self.values))
        raw = self._counted.column(0)
        self.merges = pa.table({"raw": raw, "alike": raw.take(labels.members()[labels.ids])})
        return self

    def column(self, raw: pa.ChunkedArray) -> Column:
        codes = dict(
            zip(self._counted.column(0).to_pylist(), self.values.codes.tolist(), strict=True)
        )
        return replace(self.values, codes=np.array([codes[value] for value in raw.to_pylist()]))
