"""A release's treatment, to apply to another table."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.hierarchies.hierarchy import Hierarchy
from privcore.anonymity.hierarchies.levels import (
    Grouping,
    Level,
)
from privcore.anonymity.prepared import PreparedTable
from privcore.anonymity.risk.protection import Protection
from privcore.anonymity.search.lattice import Goal, Progress
from privcore.anonymity.search.local_recoding import recode_locally
from privcore.errors import BadInput, Refused
from privcore.formatting import listed
from privcore.language import tr, tr_n
from privcore.tables.pseudonyms import Key
from privcore.tables.roles.assignment import Roles, withhold_personal
from privcore.tables.roles.suggestion import Ground, Suggestion
from privcore.tables.table import Column


@dataclass(frozen=True)
class ColumnRecipe:
    levels: tuple[Level, ...]
    level: int | None  # None leaves the choice to local recoding.
    weight: float
    as_is: frozenset[str]  # Odd values, such as "n/a" among ages, that the steward has seen.
    finest: int = 0
    drawn_for: str | None = None

    def hierarchy(self, column: Column) -> Hierarchy:
        hierarchy = Hierarchy(column, self.levels)
        if self.level != hierarchy.top and (odd := _uncovered(hierarchy) - self.as_is):
            quoted = listed([tr('"{value}"', value=value) for value in sorted(odd)])
            raise BadInput(
                tr(
                    'The recipe does not cover {values} in "{name}". Correct the table, or make '
                    "a new recipe from it.",
                    values=quoted,
                    name=column.name,
                )
            )
        known = {v for level in self.levels if isinstance(level, Grouping) for v in level.labels}
        absent = tuple(sorted(known.difference(column.values)))
        return Hierarchy(column, self.levels, absent, self.finest, self.drawn_for)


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
    key_fingerprint: str | None = None
    sharing: Mapping[str, Any] | None = None  # What the grade needs; it changes no release.

    @classmethod
    def of(
        cls, generalized: GeneralizedTable, goal: Goal, sharing: Mapping[str, Any] | None = None
    ) -> "Recipe":
        prepared = generalized.prepared
        chosen = generalized.column_levels or goal.pins
        columns = {
            name: ColumnRecipe(
                h.levels,
                chosen.get(name),
                goal.weights.get(name, 1.0),
                _uncovered(h),
                h.finest,
                h.drawn_for,
            )
            for name in prepared.roles.quasi
            for h in [prepared.hierarchy(name)]
        }
        roles = prepared.roles
        plain = set(roles.released).difference(roles.pseudonyms)
        return cls(
            replace(roles, key=None),
            generalized.protection,
            generalized.is_local,
            columns,
            frozenset(n for n in plain if prepared.suggestions[n].ground is Ground.PERSONAL),
            roles.key.fingerprint if roles.key and roles.pseudonyms else None,
            sharing,
        )

    def check_key(self, key: Key | None) -> None:
        if self.key_fingerprint is None:
            return
        if key is None:
            raise BadInput(
                tr(
                    "The recipe replaces {names} by codes. Give the key file that was saved with "
                    "the first release.",
                    names=listed(self.roles.pseudonyms),
                )
            )
        if key.fingerprint != self.key_fingerprint:
            raise BadInput(
                tr(
                    "This is not the recipe's key, so the codes would not match the first "
                    "release's. Give the key file that was saved with it."
                )
            )

    def roles_for(
        self,
        suggestions: Mapping[str, Suggestion],
        keep: Iterable[str] = (),
        key: Key | None = None,
    ) -> Roles:
        """The recipe's roles for a table, less what is found there to name or reach people."""
        self.check_key(key)
        names = list(suggestions)
        if new := [name for name in names if name not in self.roles.by_column]:
            raise BadInput(
                tr(
                    "The recipe has no role for {names}. Remove that, or make a new recipe.",
                    names=listed(new),
                )
            )
        optional = set(self.roles.dropped) - {self.roles.person}
        if gone := [n for n in self.roles.by_column if n not in names and n not in optional]:
            raise BadInput(
                tr("The table lacks {names}, which the recipe needs.", names=listed(gone))
            )
        by_column = {name: self.roles.by_column[name] for name in names}
        roles = replace(self.roles, by_column=by_column, confirmed=True, withheld={}, key=key)
        if dropped := [name for name in keep if name in roles.dropped]:
            raise BadInput(
                tr(
                    "The recipe drops {names}. To keep that, make a new recipe.",
                    names=listed(dropped),
                )
            )
        return withhold_personal(roles, suggestions, [*self.kept, *keep])

    def goal(self, quasi: Iterable[str]) -> Goal:
        columns = {name: self.columns[name] for name in quasi}
        pins = {n: c.level for n, c in columns.items() if c.level is not None}
        return Goal(pins=pins, weights={n: c.weight for n, c in columns.items()})

    def apply(self, prepared: PreparedTable, progress: Progress | None = None) -> GeneralizedTable:
        quasi, protection = prepared.roles.quasi, self.protection
        if not prepared.can_predict:  # A small month is still released, without its scores.
            prepared = prepared.with_roles(replace(prepared.roles, predicted=None))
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
                tr_n(
                    "With the recipe's levels, {count} row would miss {protection}, and only "
                    "{allowed:,} may be left out. Search again for this table.",
                    "With the recipe's levels, {count} rows would miss {protection}, and only "
                    "{allowed:,} may be left out. Search again for this table.",
                    generalized.suppressed_rows,
                    protection=protection.described,
                    allowed=allowed,
                )
            )
        return generalized
