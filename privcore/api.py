"""The functions that programs call. The command line is a thin layer over the same steps."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

import pandas as pd

from privcore.anonymity.audit import DEFAULT_K, Audit
from privcore.anonymity.hierarchy_files import load_folder
from privcore.anonymity.ladders import choose_level
from privcore.anonymity.lattice import Goal, Metric, Progress
from privcore.anonymity.local import recode_locally
from privcore.anonymity.outcome import Outcome
from privcore.anonymity.protection import Diversity, Protection
from privcore.anonymity.recipe import Recipe
from privcore.anonymity.release import Export, export
from privcore.anonymity.search import search
from privcore.anonymity.study import Study
from privcore.errors import BadInput
from privcore.present.release_report import release_report
from privcore.tables.dates import DateOrder
from privcore.tables.numbers import DecimalMark
from privcore.tables.reading import ReadOptions, from_frame, load_bytes, read_bytes
from privcore.tables.roles import assign_roles
from privcore.tables.suggestions import suggest
from privcore.tables.table import Table
from privcore.tables.writing import format_of, read_written, save

FilePath: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = Table | pd.DataFrame | FilePath


class Columns(TypedDict, total=False):
    """How columns are treated; docs/command-line.md explains each under its flag."""

    quasi: Iterable[str] | None
    sensitive: Iterable[str]
    identifier: Iterable[str]
    keep: Iterable[str]
    person: str | None
    hierarchies: FilePath | None
    generalize: Mapping[str, str]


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
    study, levels = prepare(table, columns)
    return Outcome(study, levels, Protection(k=k)).audit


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
    study, pins = prepare(table, columns)
    weights = {study.table.resolve(name): weight for name, weight in (weights or {}).items()}
    goal = Goal(metric=metric, pins=pins, weights=weights, time_limit=time_limit)
    find = search if method == "global" else recode_locally
    return Release(find(study, protection, goal, progress), goal)


def apply_recipe(table: Source, recipe: FilePath) -> "Release":
    """Give a table the treatment in a recipe file, and audit it afresh."""
    loaded = Recipe.from_json(load_bytes(recipe))
    table = _as_table(table)
    return Release(loaded.apply(loaded.study(table, suggest(table))), loaded.goal)


class Release:
    """A table that meets its rules. Made by `anonymize` and `apply_recipe`."""

    def __init__(self, outcome: Outcome, goal: Goal) -> None:
        self._outcome = outcome
        self._goal = goal
        self._export: Export | None = None
        self._name = "Release"
        self.audit: Audit = outcome.audit
        self.levels: dict[str, int] | None = outcome.column_levels
        self.suppressed_rows: int = outcome.suppressed_rows
        self.loss: float = outcome.loss
        self.discernibility: int = outcome.discernibility
        self.proven_optimal: bool = outcome.proven_optimal

    def to_dict(self) -> dict[str, Any]:
        own = ("levels", "suppressed_rows", "loss", "discernibility", "proven_optimal")
        return {name: getattr(self, name) for name in own} | self.audit.to_dict()

    def to_frame(self) -> pd.DataFrame:
        """The released rows as text, shuffled."""
        return Table(
            tuple(read_written(export(self._outcome, "parquet").data, "parquet"))
        ).to_pandas()

    def save(self, path: FilePath) -> None:
        """Write .csv, .xlsx or .parquet, once the bytes have passed their own audit."""
        written = export(self._outcome, format_of(Path(path).name))
        save(path, written.data)
        self._export, self._name = written, Path(path).name

    def save_report(self, path: FilePath) -> None:
        """Write the HTML report, on the file that was saved last."""
        written = self._export or export(self._outcome, "csv")
        save(path, release_report(self._outcome, written, self._name).encode())

    def save_recipe(self, path: FilePath) -> None:
        save(path, Recipe.of(self._outcome, self._goal).to_json().encode())


def prepare(source: Source, columns: Columns) -> tuple[Study, dict[str, int]]:
    """The study that the options describe, and the levels that they name."""
    if unknown := set(columns) - set(Columns.__annotations__):
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    table = _as_table(source)
    suggestions = suggest(table)
    roles = assign_roles(
        table,
        suggestions,
        quasi=columns.get("quasi"),
        sensitive=columns.get("sensitive", ()),
        identifier=columns.get("identifier", ()),
        keep=columns.get("keep", ()),
        person=columns.get("person"),
    )
    study = Study(table, roles, suggestions)
    if (folder := columns.get("hierarchies")) is not None:
        study = study.with_hierarchies(load_folder(folder, study.table, roles.quasi))
    levels = {}
    for typed, spec in columns.get("generalize", {}).items():
        name = table.resolve(typed)
        if name not in roles.quasi:
            raise BadInput(f'"{name}" is not a quasi-identifier. Mark it as one to generalize it.')
        hierarchy, levels[name] = choose_level(study.hierarchy(name), spec)
        study = study.with_hierarchies({name: hierarchy})
    return study, levels


def _as_table(source: Source) -> Table:
    if isinstance(source, Table):
        return source
    return from_frame(source) if isinstance(source, pd.DataFrame) else read_table(source)
