"""A table whose rows stay in an engine. It has one weighted row for each combination."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from privcore.anonymity.backends.engine import Engine, Keys, Rewrite
from privcore.anonymity.backends.survey import Survey
from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.hierarchies.hierarchy import Hierarchy
from privcore.anonymity.prepared import PreparedTable
from privcore.anonymity.risk.grouping import Groups
from privcore.tables.read.typed import arrow_column
from privcore.tables.roles.assignment import Roles
from privcore.tables.roles.suggestion import Suggestion
from privcore.tables.table import Column, Table
from privcore.tables.values.cells import tidy


def _weighted(counted: pa.Table, names: Sequence[str], survey: Survey) -> Table:
    """Distinct values are tidied and respelled by the same code as in a table that is loaded."""
    weights = counted.columns[-1].to_numpy()
    columns = map(arrow_column, names, counted.columns)
    return Table(tuple(replace(survey.respell(tidy(c)), weights=weights) for c in columns))


def key_names(roles: Roles) -> list[str]:
    """The columns that an engine counts. With nothing to check, any one shows the rows."""
    named = filter(None, [roles.person, roles.predicted])
    checked = [*roles.quasi, *roles.sensitive, *named, *roles.pseudonyms]
    if not set(checked).intersection(roles.released):
        checked += [*roles.released, *roles.by_column][:1]
    return list(dict.fromkeys(checked))


class CountedTable(PreparedTable):
    """`starts` are levels applied before counting, so those columns cannot be made finer."""

    def __init__(
        self,
        engine: Engine,
        roles: Roles,
        suggestions: Mapping[str, Suggestion],
        starts: Mapping[str, "Start"] | None = None,
    ) -> None:
        starts, names, survey = starts or {}, key_names(roles), engine.survey()
        self.engine = engine
        self.keys = Keys(names, {name: start.merges for name, start in starts.items()})
        self.counted = engine.count(self.keys)
        table = _weighted(self.counted, names, survey)
        columns = (
            starts[name].column(self.counted.column(n)) if name in starts else table[name]
            for n, name in enumerate(names)
        )
        super().__init__(
            Table(tuple(replace(c, weights=table.weights) for c in columns)), roles, suggestions
        )
        self.sample = survey.sample
        self.chosen_hierarchies |= {name: start.hierarchy for name, start in starts.items()}

    def counts_alike(self, roles: Roles) -> bool:
        return super().counts_alike(roles) and key_names(roles) == key_names(self.roles)

    def _counted_anew(self, roles: Roles) -> PreparedTable:
        other = CountedTable(self.engine, roles, self.suggestions)
        chosen = self.chosen_hierarchies.items()
        return other.with_hierarchies(
            {n: replace(own, column=other.table[n]) for n, own in chosen if n in roles.quasi}
        )

    def values(self, name: str) -> Column:
        return self.table[name] if name in self.table.names else self.engine.survey().values[name]

    def count_unique(self, generalized: GeneralizedTable) -> GeneralizedTable:
        """With its unique rows counted, which takes a pass if ordinary columns go out."""
        if generalized.audit.unique_rows_all_columns is not None:
            return generalized
        unique = self.engine.unique_rows(self.rewrite(generalized)) if generalized.audit.rows else 0
        return replace(generalized, counted_unique=unique)

    def rewrite(self, generalized: GeneralizedTable) -> Rewrite:
        rows = generalized.kept_rows
        shown = generalized.shown(rows)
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
        return Rewrite(self.keys, mapping, self.roles.released, expected)


class Start:
    """One column's own counts, so that it can be coarsened before the columns are combined."""

    def __init__(self, engine: Engine, name: str) -> None:
        self._counted = engine.count(Keys([name], {}))
        self.values: Column = _weighted(self._counted, [name], engine.survey())[name]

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
