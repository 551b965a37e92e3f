"""The functions that programs call. The command line is a thin layer over the same steps."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, Unpack

from privcore.anonymity.backends.counted import CountedTable
from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.release.export import Proof, export
from privcore.anonymity.release.recipe import Recipe
from privcore.anonymity.risk.audit import DEFAULT_K, Audit
from privcore.anonymity.risk.protection import Diversity, Protection
from privcore.anonymity.search.global_recoding import search
from privcore.anonymity.search.lattice import Goal, Metric, Progress
from privcore.anonymity.search.local_recoding import recode_locally
from privcore.api.sources import (
    Columns,
    FilePath,
    Source,
    Suggestions,
    as_names,
    open_source,
    prepare,
    prepared_from,
    suggest_roles,
    with_unique_rows,
    write_large,
)
from privcore.errors import BadInput
from privcore.files.disk import load_bytes, save
from privcore.present.release_report import release_report
from privcore.present.verdicts import release_verdict, table_verdict
from privcore.tables.read.reading import ReadOptions, read_bytes
from privcore.tables.roles.assignment import Roles
from privcore.tables.table import Table
from privcore.tables.values.dates import DateOrder
from privcore.tables.values.numbers import DecimalMark
from privcore.tables.writing import format_of, read_written


def read_table(
    path: FilePath,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header_row: int | None = None,
    decimal: DecimalMark | None = None,
    date_order: DateOrder | None = None,
) -> Table:
    """Read a CSV, TSV, xlsx, xls or Parquet file as text. What is not given is detected."""
    options = ReadOptions(
        sheet=sheet,
        encoding=encoding,
        separator=separator,
        header_row=header_row,
        decimal=decimal,
        date_order=date_order,
    )
    return read_bytes(load_bytes(path), options).table


def audit(table: Source, *, k: int = DEFAULT_K, **columns: Unpack[Columns]) -> Audit:
    """Measure how many people can be picked out. `k` is the target for `rows_at_risk`."""
    prepared, levels = prepare(table, columns)
    generalized = with_unique_rows(GeneralizedTable(prepared, levels, Protection(k=k)))
    return replace(generalized.audit, verdict=table_verdict(generalized).sentence)


def anonymize(
    table: Source,
    *,
    k: int,
    suppress: float = 0.0,
    l: float | None = None,
    diversity: Diversity = "distinct",
    c: float = 3.0,
    t: float | None = None,
    metric: Metric = "loss",
    method: Literal["global", "local"] = "global",
    weights: Mapping[str, float] | None = None,
    time_limit: float = Goal.time_limit,
    progress: Progress | None = None,
    **columns: Unpack[Columns],
) -> "Release":
    """Find the release that meets the rules and keeps the most. `generalize` pins levels."""
    protection = Protection(k=k, suppress=suppress, l=l, diversity=diversity, c=c, t=t)
    if method not in ("global", "local"):
        raise BadInput('Choose the method "global" or "local".')
    prepared, pins = prepare(table, columns)
    weights = {prepared.sample.resolve(name): weight for name, weight in (weights or {}).items()}
    goal = Goal(metric=metric, pins=pins, weights=weights, time_limit=time_limit)
    find = search if method == "global" else recode_locally
    return Release(find(prepared, protection, goal, progress), goal)


def apply_recipe(table: Source, recipe: FilePath, *, keep: Iterable[str] = ()) -> "Release":
    """Give a table the treatment in a recipe file, and audit it afresh."""
    loaded = Recipe.from_json(load_bytes(recipe))
    opened = open_source(table)
    names = as_names(keep)

    def assign(sample: Table, suggestions: Suggestions) -> Roles:
        return loaded.roles_for(suggestions, [sample.resolve(name) for name in names])

    sample, suggestions = suggest_roles(opened, assign)
    prepared = prepared_from(opened, assign(sample, suggestions), suggestions)
    return Release(loaded.apply(prepared), loaded.goal(prepared.roles.quasi))


class Release:
    """A table that meets its rules. Made by `anonymize` and `apply_recipe`."""

    def __init__(self, generalized: GeneralizedTable, goal: Goal) -> None:
        self._generalized = generalized
        self._goal = goal
        self._export: Proof | None = None
        self._name = "Release"
        self.levels: dict[str, int] | None = generalized.column_levels
        self.suppressed_rows: int = generalized.suppressed_rows
        self.loss: float = generalized.loss
        self.discernibility: int = generalized.discernibility
        self.proven_optimal: bool = generalized.proven_optimal

    @property
    def audit(self) -> Audit:
        """The release's own figures, and its verdict."""
        self._generalized = with_unique_rows(self._generalized)
        return replace(self._generalized.audit, verdict=release_verdict(self._generalized).sentence)

    @property
    def verdict(self) -> str:
        return self.audit.verdict

    @property
    def withheld(self) -> Mapping[str, str]:
        """The columns that were left out unasked, with the reason for each."""
        return self._generalized.audit.withheld

    def to_dict(self) -> dict[str, Any]:
        own = ("levels", "suppressed_rows", "loss", "discernibility", "proven_optimal")
        return {name: getattr(self, name) for name in own} | self.audit.to_dict()

    def to_frame(self) -> Any:
        """The released rows as text, shuffled: a Spark DataFrame for one, otherwise pandas."""
        prepared = self._generalized.prepared
        if isinstance(prepared, CountedTable):
            if not hasattr(prepared.engine, "rewritten"):
                raise BadInput("The release is too large to load. Save it to a file instead.")
            return prepared.engine.rewritten(prepared.rewrite(self._generalized))
        return Table(
            tuple(read_written(export(self._generalized, "parquet").data, "parquet"))
        ).to_pandas()

    def save(self, path: FilePath) -> None:
        """Write .csv, .xlsx or .parquet, once the bytes have passed their own audit."""
        self._name = Path(path).name
        if isinstance(self._generalized.prepared, CountedTable):
            self._export = write_large(self._generalized, Path(path))
            unique = self._export.audit.unique_rows_all_columns
            self._generalized = replace(self._generalized, counted_unique=unique)
        else:
            self._export = written = export(self._generalized, format_of(self._name))
            save(path, written.data)

    def save_report(self, path: FilePath) -> None:
        """Write the HTML report, on the file that was saved last."""
        if not self._export and isinstance(self._generalized.prepared, CountedTable):
            raise BadInput("The report describes a saved file. Save the release first.")
        written = self._export or export(self._generalized, "csv")
        save(path, release_report(self._generalized, written, self._name).encode())

    def save_recipe(self, path: FilePath) -> None:
        save(path, Recipe.of(self._generalized, self._goal).to_json().encode())
