"""Count and rewrite a Spark DataFrame. The driver gets a sample, counts and distinct values."""

import secrets
from collections.abc import Sequence
from functools import cached_property
from itertools import islice

import numpy as np
import pyarrow as pa
from pyspark.sql import Column as Expression
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql

from privcore.anonymity.backends.engine import (
    MAX_COMBINATIONS,
    Keys,
    Rewrite,
    checked_counts,
    recount,
)
from privcore.anonymity.backends.survey import Survey, ValueCounts, most_values, survey_of
from privcore.errors import Refused
from privcore.language import tr
from privcore.tables.read.reading import ReadOptions, respelled, tidy_columns
from privcore.tables.read.typed import arrow_column
from privcore.tables.roles.scan import SHORT_NUMBER
from privcore.tables.table import Column, Table
from privcore.tables.values.cells import tidy

_SAMPLE_ROWS = 20_000
_BATCH_VALUES = 100_000
# What `tidy_text` strips from the ends of a cell, for columns that pass through uncounted.
_SPACES = " \t\r\n\u00a0\u3000\u200b\ufeff"


class SparkTable:
    def __init__(self, frame: DataFrame) -> None:
        self._names = frame.columns
        # Numbered, so that no name is ever parsed as an expression.
        self._frame = frame.toDF(*(f"c{n}" for n in range(len(self._names))))

    @cached_property
    def _first(self) -> tuple[Sequence[Column], list[str]]:
        first, notes = self._frame.limit(_SAMPLE_ROWS).toArrow(), list[str]()
        return tidy_columns(list(map(arrow_column, self._names, first.columns)), notes), notes

    @cached_property
    def sample(self) -> Table:
        return respelled(self._first[0], [*self._first[1]], ReadOptions())[0]

    def survey(self, likely_keys: Sequence[str] = ()) -> Survey:
        return self._survey

    @cached_property
    def _survey(self) -> Survey:
        """Where a column has very many short numbers, which hide nothing, some stay behind."""
        columns, most = self._frame.columns, most_values(len(self._names))
        distinct = self._frame.select(*(sql.approx_count_distinct(_text(c)) for c in columns))
        steps = sql.array(*(sql.lit(n // most + 1) for n in distinct.collect()[0]))
        cells = self._frame.select(sql.posexplode(sql.array(*map(_text, columns))).alias("n", "v"))
        drawn = sql.pmod(sql.hash("v"), steps[sql.col("n")]) == 0
        wanted = cells.where(drawn | (sql.col("v") == "") | ~sql.col("v").rlike(SHORT_NUMBER))
        rows = wanted.groupBy("n", "v").count().toLocalIterator()
        counts = [ValueCounts(most) for _ in columns]
        while batch := list(islice(rows, _BATCH_VALUES)):
            by_column: dict[int, dict[str, int]] = {}
            for n, value, count in batch:
                by_column.setdefault(n, {})[value] = count
            for n, found in by_column.items():
                weights = np.array(list(found.values()))
                counts[n].add(tidy(Column("", tuple(found), np.arange(len(found)), weights)))
        return survey_of(self._first[0], counts, [*self._first[1]], ReadOptions())

    def _column(self, name: str) -> str:
        return f"c{self.sample.names.index(name)}"

    def _small(self, table: pa.Table) -> DataFrame:
        return self._frame.sparkSession.createDataFrame(table)

    def _keyed(self, keys: Keys) -> DataFrame:
        frame = self._frame
        for n, name in enumerate(keys.names):
            column = sql.col(self._column(name))
            if name in keys.merges:
                merges = self._small(keys.merges[name]).toDF("raw", f"k{n}")
                frame = frame.join(merges, column.eqNullSafe(sql.col("raw"))).drop("raw")
            else:
                frame = frame.withColumn(f"k{n}", column)
        return frame

    def count(self, keys: Keys) -> pa.Table:
        names = [f"k{n}" for n in range(len(keys.names))]
        counted = self._keyed(keys).groupBy(*names).count().limit(MAX_COMBINATIONS + 1).toArrow()
        return checked_counts(counted)

    def _release(self, rewrite: Rewrite) -> DataFrame:
        keys = rewrite.keys.names
        mapping = self._small(rewrite.mapping).withColumnsRenamed(
            {f"k{n}": f"m{n}" for n in range(len(keys))}
        )
        joined = self._keyed(rewrite.keys).join(
            mapping, [sql.col(f"k{n}").eqNullSafe(sql.col(f"m{n}")) for n in range(len(keys))]
        )
        cells = (
            sql.col(f"v{keys.index(name)}") if name in keys else _text(self._column(name))
            for name in rewrite.columns
        )
        return joined.select(*(cell.alias(f"w{n}") for n, cell in enumerate(cells)))

    def unique_rows(self, rewrite: Rewrite) -> int:
        release = self._release(rewrite)
        return int(release.groupBy(*release.columns).count().where("count = 1").count())

    def rewritten(self, rewrite: Rewrite) -> DataFrame:
        """The release as text, shuffled, and counted again before it is returned."""
        release = self._release(rewrite)
        checked = [f"w{rewrite.columns.index(name)}" for name in rewrite.replaced]
        if recount(release.groupBy(*checked).count().toArrow()) != rewrite.expected:
            raise Refused(
                tr("The release did not pass its second audit. Did the DataFrame change?")
            )
        return release.orderBy(sql.rand(secrets.randbits(63))).toDF(*rewrite.columns)


def _text(column: str) -> Expression:
    return sql.coalesce(sql.btrim(sql.col(column).cast("string"), sql.lit(_SPACES)), sql.lit(""))
