"""Count and rewrite a Spark DataFrame. Only a sample and the counts come to the driver."""

import secrets
from functools import cached_property

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql

from privcore.errors import Refused
from privcore.large.engine import (
    MAX_COMBINATIONS,
    SAMPLE_ROWS,
    SPACES,
    Keys,
    Rewrite,
    checked_counts,
    recount,
)
from privcore.tables.read.reading import ReadOptions, typed_table
from privcore.tables.read.typed import arrow_column
from privcore.tables.table import Table


class SparkTable:
    def __init__(self, frame: DataFrame) -> None:
        self._names = frame.columns
        # Numbered, so that no name is ever parsed as an expression.
        self._frame = frame.toDF(*(f"c{n}" for n in range(len(self._names))))

    @cached_property
    def sample(self) -> Table:
        first = self._frame.limit(SAMPLE_ROWS).toArrow()
        return typed_table(list(map(arrow_column, self._names, first.columns)), ReadOptions())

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

    def rewritten(self, rewrite: Rewrite) -> DataFrame:
        """The release as text, shuffled, and counted again before it is returned."""
        keys = rewrite.keys.names
        mapping = self._small(rewrite.mapping).withColumnsRenamed(
            {f"k{n}": f"m{n}" for n in range(len(keys))}
        )
        joined = self._keyed(rewrite.keys).join(
            mapping, [sql.col(f"k{n}").eqNullSafe(sql.col(f"m{n}")) for n in range(len(keys))]
        )
        cells = (
            sql.col(f"v{keys.index(name)}")
            if name in keys
            else sql.coalesce(
                sql.btrim(sql.col(self._column(name)).cast("string"), sql.lit(SPACES)), sql.lit("")
            )
            for name in rewrite.columns
        )
        release = joined.select(*(cell.alias(f"w{n}") for n, cell in enumerate(cells)))
        checked = [f"w{rewrite.columns.index(name)}" for name in rewrite.replaced]
        if recount(release.groupBy(*checked).count().toArrow()) != rewrite.expected:
            raise Refused("The release did not pass its second audit. Did the DataFrame change?")
        return release.orderBy(sql.rand(secrets.randbits(63))).toDF(*rewrite.columns)
