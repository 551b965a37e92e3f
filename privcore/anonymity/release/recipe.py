"""A release's treatment as versioned JSON, to apply to another table. See docs/recipes.md."""

import json
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple, TypeVar

from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.hierarchies.hierarchy import Hierarchy
from privcore.anonymity.hierarchies.levels import (
    PERIODS,
    Band,
    Exact,
    Grouping,
    Hidden,
    Level,
    MapCell,
    Period,
    Prefix,
)
from privcore.anonymity.prepared import PreparedTable
from privcore.anonymity.risk.protection import Protection
from privcore.anonymity.search.lattice import Goal, Progress
from privcore.anonymity.search.local_recoding import recode_locally
from privcore.errors import BadInput, Refused
from privcore.formatting import counted, listed
from privcore.tables.roles.assignment import Roles, withhold_personal
from privcore.tables.roles.suggestion import Ground, Suggestion
from privcore.tables.table import Column
from privcore.tables.words.lexicon import Role

T = TypeVar("T")

FORMAT = "privcore-recipe"
VERSION = 1

_METHODS: dict[type[Level], str] = {
    Exact: "exact",
    Hidden: "hidden",
    Band: "band",
    MapCell: "round",
    Prefix: "prefix",
    Period: "date",
    Grouping: "groups",
}


@dataclass(frozen=True)
class ColumnRecipe:
    levels: tuple[Level, ...]
    level: int | None  # None leaves the choice to local recoding.
    weight: float
    as_is: frozenset[str]  # Odd values, such as "n/a" among ages, that the steward has seen.

    def hierarchy(self, column: Column) -> Hierarchy:
        hierarchy = Hierarchy(column, self.levels)
        if self.level != hierarchy.top and (odd := _uncovered(hierarchy) - self.as_is):
            quoted = listed([f'"{value}"' for value in sorted(odd)])
            raise BadInput(
                f'The recipe does not cover {quoted} in "{column.name}". Correct the table, or '
                "make a new recipe from it."
            )
        known = {v for level in self.levels if isinstance(level, Grouping) for v in level.labels}
        return Hierarchy(column, self.levels, tuple(sorted(known.difference(column.values))))


def _uncovered(hierarchy: Hierarchy) -> frozenset[str]:
    """Levels of one hierarchy all cover the same values, so the first that coarsens will do."""
    label = hierarchy.levels[1].label
    return frozenset(value for value in hierarchy.column.values if value and label(value) is None)


@dataclass(frozen=True)
class Recipe:
    roles: Roles
    protection: Protection
    local: bool
    columns: Mapping[str, ColumnRecipe]

    kept: frozenset[str] = frozenset()  # Released although they were found to identify people.

    @classmethod
    def of(cls, generalized: GeneralizedTable, goal: Goal) -> "Recipe":
        prepared = generalized.prepared
        chosen = generalized.column_levels or goal.pins
        columns = {
            name: ColumnRecipe(
                h.levels, chosen.get(name), goal.weights.get(name, 1.0), _uncovered(h)
            )
            for name in prepared.roles.quasi
            for h in [prepared.hierarchy(name)]
        }
        kept = (
            n for n in prepared.roles.released if prepared.suggestions[n].ground is Ground.PERSONAL
        )
        return cls(
            prepared.roles, generalized.protection, generalized.is_local, columns, frozenset(kept)
        )

    def roles_for(self, suggestions: Mapping[str, Suggestion], keep: Iterable[str] = ()) -> Roles:
        """The recipe's roles for a table, less what is found there to name or reach people."""
        names = list(suggestions)
        if new := [name for name in names if name not in self.roles.by_column]:
            raise BadInput(
                f"The recipe has no role for {listed(new)}. Remove that, or make a new recipe."
            )
        optional = set(self.roles.identifiers) - {self.roles.person}
        if gone := [n for n in self.roles.by_column if n not in names and n not in optional]:
            raise BadInput(f"The table lacks {listed(gone)}, which the recipe needs.")
        roles = Roles(
            {n: self.roles.by_column[n] for n in names}, self.roles.person, confirmed=True
        )
        if dropped := [name for name in keep if name in roles.identifiers]:
            raise BadInput(f"The recipe drops {listed(dropped)}. To keep that, make a new recipe.")
        return withhold_personal(roles, suggestions, [*self.kept, *keep])

    def goal(self, quasi: Iterable[str]) -> Goal:
        columns = {name: self.columns[name] for name in quasi}
        pins = {n: c.level for n, c in columns.items() if c.level is not None}
        return Goal(pins=pins, weights={n: c.weight for n, c in columns.items()})

    def apply(self, prepared: PreparedTable, progress: Progress | None = None) -> GeneralizedTable:
        quasi, protection = prepared.roles.quasi, self.protection
        prepared = prepared.with_hierarchies(
            {n: self.columns[n].hierarchy(prepared.table[n]) for n in quasi}
        )
        if self.roles.sensitive and not prepared.roles.sensitive:  # All of them are withheld.
            protection = replace(protection, l=None, t=None)
        if self.local and quasi:
            return recode_locally(prepared, protection, self.goal(quasi), progress)
        protection.check_roles(prepared.roles)
        generalized = GeneralizedTable(prepared, self.goal(quasi).pins, protection, suppress=True)
        if generalized.over_limit:
            allowed = protection.most_suppressed(prepared.rows)
            raise Refused(
                f"With the recipe's levels, {counted(generalized.suppressed_rows, 'row')} would "
                f"miss {protection}, and only {allowed:,} may be left out. Search again for this "
                "table."
            )
        return generalized

    def to_json(self) -> str:
        columns: list[dict[str, Any]] = []
        for name, role in self.roles.by_column.items():
            columns.append({"name": name, "role": str(role)})
            if name in self.kept:
                columns[-1]["kept"] = True
            if own := self.columns.get(name):
                levels = [
                    {"method": _METHODS[type(level)], **asdict(level)} for level in own.levels
                ]
                columns[-1] |= {
                    "level": own.level,
                    "weight": own.weight,
                    "levels": levels,
                    "as_is": sorted(own.as_is),
                }
        document = {
            "format": FORMAT,
            "version": VERSION,
            "method": "local" if self.local else "global",
            "protection": asdict(self.protection),
            "person": self.roles.person,
            "columns": columns,
        }
        return json.dumps(document, ensure_ascii=False, indent=2, default=str) + "\n"

    @classmethod
    def from_json(cls, text: str | bytes) -> "Recipe":
        try:
            document = json.loads(text)
        except (ValueError, RecursionError) as error:
            line = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
            raise BadInput(
                f"The file is not a privcore recipe, or it is damaged{line}. Save it again."
            ) from None
        top = _Entry(document, "")
        top.get("format", lambda name: {FORMAT: name}[name])
        if (version := top.get("version", _exactly(int))) != VERSION:
            raise BadInput(f"The recipe has version {version}. Update privcore to read it.")
        local = top.get("method", {"local": True, "global": False}.__getitem__)
        entries = {}
        for entry in top.get("columns", _exactly(list)):
            name = _Entry(entry, ' in "columns"').get("name", _exactly(str))
            entries[name] = _Entry(entry, f' for the column "{name}"')
        by_column = {name: entry.get("role", Role) for name, entry in entries.items()}
        roles = top.get("person", lambda person: Roles(by_column, person))
        return cls(
            roles,
            top.get("protection", lambda rules: _protection(_Entry(rules, ' in "protection"'))),
            local,
            {name: _column(entries[name], local) for name in roles.quasi},
            frozenset(name for name, entry in entries.items() if entry.keys.get("kept") is True),
        )


class _Entry(NamedTuple):
    """An object of the JSON document, and where it stands."""

    keys: Any
    where: str

    def get(self, key: str, read: Callable[[Any], T]) -> T:
        try:
            return read(self.keys[key])
        except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError):
            fault = "wrong" if isinstance(self.keys, dict) and key in self.keys else "missing"
            raise BadInput(
                f'The file is not a privcore recipe, or it is damaged: the key "{key}"{self.where} '
                f"is {fault}. Mend it, or save the recipe again."
            ) from None


def _exactly(kind: type[T]) -> Callable[[Any], T]:
    def read(value: Any) -> T:
        if type(value) is not kind:
            raise TypeError
        return value

    return read


def _among(allowed: Container[T], kind: type[T]) -> Callable[[Any], T]:
    def read(value: Any) -> T:
        if _exactly(kind)(value) not in allowed:
            raise ValueError
        return _exactly(kind)(value)

    return read


def _protection(entry: _Entry) -> Protection:
    def alone(key: str, value: Any) -> Protection:
        rules: dict[str, Any] = {"diversity": "entropy", key: value}
        return Protection(**rules)

    for key in entry.keys:  # One at a time, so that the faulty one can be named.
        entry.get(key, partial(alone, key))
    return Protection(**entry.keys)


def _column(entry: _Entry, local: bool) -> ColumnRecipe:
    def read_levels(entries: list[Any]) -> tuple[Level, ...]:
        levels = tuple(_level(_Entry(level, f' in "levels"{entry.where}')) for level in entries)
        if levels[:1] + levels[-1:] != (Exact(), Hidden()):
            raise ValueError
        return levels

    levels = entry.get("levels", read_levels)
    free = local and entry.get("level", lambda level: level is None)
    level = None if free else entry.get("level", _among(range(len(levels)), int))
    return ColumnRecipe(levels, level, entry.get("weight", float), entry.get("as_is", frozenset))


def _width(text: str) -> Decimal:
    if not Decimal("1e-20") < Decimal(text) < Decimal("1e40"):
        raise ValueError
    return Decimal(text)


def _level(entry: _Entry) -> Level:
    get, text = entry.get, _exactly(str)
    match get("method", _among(_METHODS.values(), str)):
        case "exact":
            return Exact()
        case "hidden":
            return Hidden()
        case "band":
            return Band(get("width", _width), get("whole", _exactly(bool)), get("unit", text))
        case "round":
            return MapCell(get("places", _among(range(6), int)))
        case "prefix":
            length = get("length", _among(range(1, 100), int))
            return Prefix(length, get("width", _among(range(100), int)))
        case "date":
            return get("name", {period.name: period for period in PERIODS}.__getitem__)
    labels = get("labels", lambda labels: {value: text(group) for value, group in labels.items()})
    return Grouping(get("name", text), labels)
