"""From whatever a caller has (a path, a frame, a table) to a prepared table."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypedDict

import pandas as pd

from privcore.anonymity.backends.counted import CountedTable, Start, key_names
from privcore.anonymity.backends.engine import Engine
from privcore.anonymity.backends.large_file import LargeFile, is_large
from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.hierarchies.default_hierarchies import build_hierarchy, choose_level
from privcore.anonymity.hierarchies.hierarchy import Hierarchy
from privcore.anonymity.hierarchies.hierarchy_files import load_folder
from privcore.anonymity.prepared import PreparedTable
from privcore.anonymity.search.lattice import Progress
from privcore.errors import BadInput
from privcore.files.disk import load_bytes
from privcore.language import tr
from privcore.tables.people import counted_by_people
from privcore.tables.pseudonyms import Key
from privcore.tables.read.reading import ReadOptions, file_format, from_frame, read_bytes
from privcore.tables.roles.assignment import Roles, assign_roles
from privcore.tables.roles.suggestion import Suggestion
from privcore.tables.roles.suggestions import suggest
from privcore.tables.table import Column, Table

if TYPE_CHECKING:
    from pyspark.sql import DataFrame as SparkFrame

FilePath: TypeAlias = str | os.PathLike[str]
Suggestions: TypeAlias = Mapping[str, Suggestion]
Source: TypeAlias = "Table | pd.DataFrame | SparkFrame | LargeFile | FilePath"
Loadable: TypeAlias = Table | pd.DataFrame | FilePath | bytes


class Columns(TypedDict, total=False):
    """How columns are treated; docs/command-line.md explains each under its flag."""

    quasi: Iterable[str] | None
    sensitive: Iterable[str]
    identifier: Iterable[str]
    keep: Iterable[str]
    person: str | None
    by_rows: bool
    confirm_roles: bool
    hierarchies: FilePath | None
    generalize: Mapping[str, str]


def as_names(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def open_file(
    path: FilePath, options: ReadOptions, progress: Progress | None = None, *, stream: bool = False
) -> Table | LargeFile:
    """A file that is too large to load is streamed."""
    if stream or is_large(path):
        return LargeFile(path, options, progress)
    return read_bytes(load_bytes(path), options).table


def open_source(source: Source) -> Table | Engine:
    if isinstance(source, Table | LargeFile):
        return source
    if isinstance(source, pd.DataFrame):
        return from_frame(source)
    if isinstance(source, str | os.PathLike):
        return open_file(source, ReadOptions())
    if not type(source).__module__.startswith("pyspark."):
        raise TypeError("expected a path, a Table, or a pandas or Spark DataFrame")
    from privcore.anonymity.backends.spark import SparkTable  # pyspark is optional.

    return SparkTable(source)


def load_table(source: Loadable) -> Table:
    """For work that needs every row in memory."""
    if isinstance(source, Table):
        return source
    if isinstance(source, pd.DataFrame):
        return from_frame(source)
    if not isinstance(source, bytes | str | os.PathLike):
        raise TypeError("expected a path, a Table or a pandas DataFrame")
    return read_bytes(source if isinstance(source, bytes) else load_bytes(source)).table


def kind_of_file(file: bytes | Path) -> str:
    """Which reading options apply: "text", "workbook", "parquet", "sav" or "dta"."""
    return file_format(file) if isinstance(file, bytes) else "text"


def suggest_roles(
    opened: Table | Engine, assign: Callable[[Table, Suggestions], Roles] | None = None
) -> tuple[Table, Suggestions]:
    """The table or its first rows, and suggestions that rest on every row.

    `assign` tells which roles are likely, so that one pass over a file can count them too.
    """
    if isinstance(opened, Table):
        return opened, suggest(opened)
    likely = key_names(assign(opened.sample, suggest(opened.sample))) if assign else []
    survey = opened.survey(likely)
    return survey.sample, suggest(survey.sample, survey.values)


def prepared_from(
    opened: Table | Engine,
    roles: Roles,
    suggestions: Suggestions,
    starts: Mapping[str, Start] | None = None,
) -> PreparedTable:
    if isinstance(opened, Table):
        return PreparedTable(opened, roles, suggestions)
    return CountedTable(opened, roles, suggestions, starts)


def with_unique_rows(generalized: GeneralizedTable) -> GeneralizedTable:
    prepared = generalized.prepared
    return prepared.count_unique(generalized) if isinstance(prepared, CountedTable) else generalized


def prepare(
    source: Source,
    columns: Columns,
    *,
    predict: str | None = None,
    pseudonym: Iterable[str] = (),
    key: Key | None = None,
) -> tuple[PreparedTable, dict[str, int]]:
    """The prepared table that the options describe, and the levels that they name."""
    if unknown := set(columns) - set(Columns.__annotations__):
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    opened = open_source(source)
    quasi = columns.get("quasi")
    assign = partial(
        assign_roles,
        quasi=None if quasi is None else as_names(quasi),
        sensitive=as_names(columns.get("sensitive", ())),
        identifier=as_names(columns.get("identifier", ())),
        keep=as_names(columns.get("keep", ())),
        person=columns.get("person"),
        by_rows=columns.get("by_rows", False),
        confirm_roles=columns.get("confirm_roles", False),
        predict=predict,
        pseudonym=as_names(pseudonym),
        key=key,
    )
    sample, suggestions = suggest_roles(opened, None if columns.get("generalize") else assign)
    roles = assign(sample, suggestions)

    def from_files(quasi: Mapping[str, Column]) -> Mapping[str, Hierarchy]:
        folder = columns.get("hierarchies")
        return {} if folder is None else load_folder(folder, sample.names, quasi)

    levels, chosen, starts = {}, {}, {}
    for typed, spec in columns.get("generalize", {}).items():
        name = sample.resolve(typed)
        if name not in roles.quasi:
            raise BadInput(
                tr(
                    '"{name}" is not a quasi-identifier. Mark it as one to generalize it.',
                    name=name,
                )
            )
        start = None if isinstance(opened, Table) else Start(opened, name)
        column = start.values if start else sample[name]
        counted = column if start else counted_by_people(sample, name, roles.person)
        hierarchy = from_files({name: column}).get(name) or replace(
            build_hierarchy(counted, address=suggestions[name].is_address), column=column
        )
        chosen[name], levels[name] = choose_level(hierarchy, spec)
        if start:
            starts[name] = start.at(chosen[name], levels[name])
    prepared = prepared_from(opened, roles, suggestions, starts)
    others = {name: prepared.table[name] for name in roles.quasi if name not in chosen}
    return prepared.with_hierarchies({**from_files(others), **chosen}), levels
