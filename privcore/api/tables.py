"""Read, audit and anonymize a table in one call each."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Literal, Unpack

from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.prepared import PreparedTable
from privcore.anonymity.release.recipe_file import recipe_from_json
from privcore.anonymity.risk.audit import DEFAULT_K
from privcore.anonymity.risk.protection import Diversity, Protection
from privcore.anonymity.search.global_recoding import search
from privcore.anonymity.search.lattice import Goal, Metric, Progress
from privcore.anonymity.search.local_recoding import recode_locally
from privcore.api.audit import Audit, audit_of
from privcore.api.keys import load_key, save_new_key
from privcore.api.release import Release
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
)
from privcore.compliance.grading import Motive, Sharing, Strength, Way, grade
from privcore.errors import BadInput
from privcore.files.disk import load_bytes
from privcore.language import tr
from privcore.present.anonymity_text import table_verdict
from privcore.tables.pseudonyms import Key
from privcore.tables.read.reading import ReadOptions, read_bytes
from privcore.tables.roles.assignment import Roles
from privcore.tables.table import Table
from privcore.tables.values.dates import DateOrder
from privcore.tables.values.numbers import DecimalMark

Method = Literal["global", "local"]
SEARCHES = {"global": search, "local": recode_locally}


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
    """Read a CSV, TSV, xlsx, xls, Parquet, SPSS or Stata file, and give a `Table` of text.

    What is not given is detected. `header_row` counts from 1, and is 0 for no header; `decimal`
    is "." or ","; `date_order` is "day-first" or "month-first".
    """
    options = ReadOptions(
        sheet=sheet,
        encoding=encoding,
        separator=separator,
        header_row=header_row,
        decimal=decimal,
        date_order=date_order,
    )
    return read_bytes(load_bytes(path), options).table


def audit(
    table: Source,
    *,
    k: int | None = None,
    population: int | None = None,
    sharing: Way | None = None,
    controls: Strength | None = None,
    motive: Motive | None = None,
    security: Strength | None = None,
    acquaintances: int | None = None,
    **columns: Unpack[Columns],
) -> Audit:
    """Measure how many people can be picked out, and give an `Audit`.

    `table` is a path, a `Table`, or a pandas or Spark DataFrame. `k` is the target, 5 by default.
    With the size of the `population` that the table was drawn from, its unique people are estimated
    too. A way of `sharing` gives a `grade`, and sets k if that is not given; `controls`, `motive`,
    `security` and `acquaintances` describe the recipient.

    Roles are suggested unless given by the lists `quasi`, `sensitive`, `identifier` and `keep`.
    `person`, `by_rows`, `confirm_roles`, `hierarchies` and `generalize` (as {"age": "band:20"})
    are the command's flags.
    """
    shared = _sharing(sharing, controls, motive, security, population, acquaintances)
    prepared, levels = prepare(table, columns)
    protection = Protection(k=_target(k, shared, prepared))
    generalized = with_unique_rows(GeneralizedTable(prepared, levels, protection))
    graded = grade(generalized, shared, released=not generalized.is_original) if shared else None
    return audit_of(generalized, table_verdict(generalized), population, graded)


def _sharing(
    way: Way | None,
    controls: Strength | None,
    motive: Motive | None,
    security: Strength | None,
    population: int | None,
    acquaintances: int | None,
) -> Sharing | None:
    if way is not None:
        return Sharing(way, controls, motive, security, population, acquaintances)
    if controls or motive or security or acquaintances is not None:
        raise BadInput(tr("To describe a recipient, also say how the data will be shared."))
    return None


def _target(k: int | None, sharing: Sharing | None, prepared: PreparedTable) -> int:
    if k is not None:
        return k
    return sharing.least_k(prepared.people) if sharing else DEFAULT_K


def anonymize(
    table: Source,
    *,
    k: int | None = None,
    suppress: float = 0.0,
    l: float | None = None,
    diversity: Diversity = "distinct",
    c: float = 3.0,
    t: float | None = None,
    metric: Metric = "loss",
    method: Method = "global",
    weights: Mapping[str, float] | None = None,
    time_limit: float = Goal.time_limit,
    progress: Progress | None = None,
    predict: str | None = None,
    pseudonym: Iterable[str] = (),
    key: FilePath | None = None,
    sharing: Way | None = None,
    controls: Strength | None = None,
    motive: Motive | None = None,
    security: Strength | None = None,
    population: int | None = None,
    acquaintances: int | None = None,
    **columns: Unpack[Columns],
) -> Release:
    """Find the `Release` that meets the rules and keeps the most, or raise `Refused`.

    `table`, `sharing` and the columns' keywords are as for `audit`; `generalize` pins levels. Every
    class has at least `k` people, `l` sensitive values (by `diversity` and `c`) and a distance of
    at most `t`, with at most the share `suppress` of rows left out. The search minimizes `metric`,
    with `weights` by column, for up to `time_limit` seconds, and tells `progress` the share done.

    With `predict`, groups and levels are chosen to keep that column predictable. The columns in
    `pseudonym` go out as codes, made with the secret in the file `key`, which is made if missing.
    """
    shared = _sharing(sharing, controls, motive, security, population, acquaintances)
    if k is None and shared is None:
        raise BadInput(tr("Give k, or say how the data will be shared."))
    protection = Protection(
        k=DEFAULT_K if k is None else k, suppress=suppress, l=l, diversity=diversity, c=c, t=t
    )
    if method not in SEARCHES:
        raise BadInput(tr('Choose the method "global" or "local".'))
    pseudonym = as_names(pseudonym)
    if bool(pseudonym) != (key is not None):
        raise BadInput(tr("Pseudonyms need both a column and a key file. Name both, or neither."))
    new = None if key is None or Path(key).exists() else Key.new()
    secret = None if key is None else new or load_key(key)
    prepared, pins = prepare(table, columns, predict=predict, pseudonym=pseudonym, key=secret)
    weights = {prepared.sample.resolve(name): weight for name, weight in (weights or {}).items()}
    goal = Goal(metric=metric, pins=pins, weights=weights, time_limit=time_limit)
    protection = replace(protection, k=_target(k, shared, prepared))
    release = Release(SEARCHES[method](prepared, protection, goal, progress), goal, sharing=shared)
    if new and key is not None:
        release.notes += (save_new_key(key, new),)
    return release


def apply_recipe(
    table: Source, recipe: FilePath, *, keep: Iterable[str] = (), key: FilePath | None = None
) -> Release:
    """Treat a table as the file `recipe` says, and give the `Release`, audited afresh.

    `keep` names withheld columns to release all the same. A recipe with pseudonyms needs the
    file of its own `key`.
    """
    loaded = recipe_from_json(load_bytes(recipe))
    secret = None if key is None else load_key(key)
    loaded.check_key(secret)
    opened = open_source(table)
    names = as_names(keep)

    def assign(sample: Table, suggestions: Suggestions) -> Roles:
        return loaded.roles_for(suggestions, [sample.resolve(name) for name in names], secret)

    sample, suggestions = suggest_roles(opened, assign)
    prepared = prepared_from(opened, assign(sample, suggestions), suggestions)
    goal, sharing = loaded.goal(prepared.roles.quasi), Sharing.of_recipe(loaded)
    return Release(loaded.apply(prepared), goal, by_recipe=True, sharing=sharing)
