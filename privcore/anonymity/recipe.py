"""A release's treatment as versioned JSON, to apply to another table. See docs/recipes.md."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from decimal import Decimal
from typing import Any

from privcore.anonymity.hierarchy import Hierarchy
from privcore.anonymity.lattice import Goal, Progress
from privcore.anonymity.levels import Band, Exact, Grouping, Hidden, Level, MapCell, Period, Prefix
from privcore.anonymity.local import recode_locally
from privcore.anonymity.outcome import Outcome
from privcore.anonymity.protection import Protection
from privcore.anonymity.study import Study
from privcore.errors import BadInput, Refused
from privcore.phrases import counted, listed
from privcore.tables.lexicon import Role
from privcore.tables.roles.assignment import Roles
from privcore.tables.table import Column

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

    @classmethod
    def of(cls, outcome: Outcome, goal: Goal) -> "Recipe":
        study, protection = outcome.study, outcome.protection
        # By hand a steward may leave out more rows than the search was allowed to.
        needed = math.ceil(100 * outcome.suppressed_rows / study.rows) / 100
        if outcome.suppressed_rows > protection.most_suppressed(study.rows):
            protection = replace(protection, suppress=needed)
        chosen = outcome.column_levels or goal.pins
        columns = {
            name: ColumnRecipe(
                h.levels, chosen.get(name), goal.weights.get(name, 1.0), _uncovered(h)
            )
            for name in study.roles.quasi
            for h in [study.hierarchy(name)]
        }
        return cls(study.roles, protection, outcome.is_local, columns)

    def roles_for(self, names: tuple[str, ...]) -> Roles:
        if new := [name for name in names if name not in self.roles.by_column]:
            raise BadInput(
                f"The recipe has no role for {listed(new)}. Remove that, or make a new recipe."
            )
        optional = set(self.roles.identifiers) - {self.roles.person}
        if gone := [n for n in self.roles.by_column if n not in names and n not in optional]:
            raise BadInput(f"The table lacks {listed(gone)}, which the recipe needs.")
        return Roles({name: self.roles.by_column[name] for name in names}, self.roles.person)

    @property
    def goal(self) -> Goal:
        pins = {n: c.level for n, c in self.columns.items() if c.level is not None}
        return Goal(pins=pins, weights={n: c.weight for n, c in self.columns.items()})

    def apply(self, study: Study, progress: Progress | None = None) -> Outcome:
        study = study.with_hierarchies(
            {n: c.hierarchy(study.table[n]) for n, c in self.columns.items()}
        )
        if self.local:
            return recode_locally(study, self.protection, self.goal, progress)
        self.protection.check_roles(study.roles)
        outcome = Outcome(study, self.goal.pins, self.protection, suppress=True)
        allowed = self.protection.most_suppressed(study.rows)
        if outcome.suppressed_rows > allowed:
            raise Refused(
                f"With the recipe's levels, {counted(outcome.suppressed_rows, 'row')} would miss "
                f"{self.protection}, and only {allowed:,} may be left out. Search again for this "
                "table."
            )
        return outcome

    def to_json(self) -> str:
        columns: list[dict[str, Any]] = []
        for name, role in self.roles.by_column.items():
            columns.append({"name": name, "role": str(role)})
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
            if document["format"] != FORMAT:
                raise ValueError
            if document["version"] != VERSION:
                raise BadInput(
                    f"The recipe has version {int(document['version'])}. Update privcore to read "
                    "it."
                )
            local = {"local": True, "global": False}[document["method"]]
            roles = Roles(
                {_typed(c["name"], str): Role(c["role"]) for c in document["columns"]},
                document["person"],
            )
            columns = {
                c["name"]: _column(c, local) for c in document["columns"] if c["role"] == Role.QUASI
            }
            return cls(roles, Protection(**document["protection"]), local, columns)
        except (ValueError, KeyError, TypeError, AttributeError, ArithmeticError, RecursionError):
            raise BadInput(
                "The file is not a privcore recipe, or it is damaged. Save it again."
            ) from None


def _typed(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise TypeError
    return value


def _column(entry: Mapping[str, Any], local: bool) -> ColumnRecipe:
    levels = tuple(map(_level, entry["levels"]))
    level = None if local and entry["level"] is None else _typed(entry["level"], int)
    if levels[:1] + levels[-1:] != (Exact(), Hidden()) or not 0 <= (level or 0) < len(levels):
        raise ValueError
    return ColumnRecipe(levels, level, float(entry["weight"]), frozenset(entry["as_is"]))


def _level(entry: Mapping[str, Any]) -> Level:
    match entry["method"]:
        case "exact":
            return Exact()
        case "hidden":
            return Hidden()
        case "band" if Decimal("1e-20") < Decimal(entry["width"]) < Decimal("1e40"):
            return Band(
                Decimal(entry["width"]), _typed(entry["whole"], bool), _typed(entry["unit"], str)
            )
        case "round" if 0 <= entry["places"] <= 5:
            return MapCell(_typed(entry["places"], int))
        case "prefix" if 0 < entry["length"] < 100 and 0 <= entry["width"] < 100:
            return Prefix(_typed(entry["length"], int), _typed(entry["width"], int))
        case "date" if entry["name"] in ("day", "month", "year", "decade"):
            return Period(entry["name"])
        case "groups":
            return Grouping(
                _typed(entry["name"], str), {v: _typed(g, str) for v, g in entry["labels"].items()}
            )
    raise ValueError
