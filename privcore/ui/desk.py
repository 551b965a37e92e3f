"""One visitor's table and choices. It lives in their session, and in no shared cache."""

import secrets
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar, cast

import streamlit as st

from privcore.anonymity.hierarchy import Hierarchy
from privcore.anonymity.lattice import Goal
from privcore.anonymity.outcome import Outcome
from privcore.anonymity.protection import Protection
from privcore.anonymity.recipe import Recipe
from privcore.errors import BadInput
from privcore.large.files import LargeFile
from privcore.resources import SAMPLES
from privcore.sources import study_of, suggest_roles
from privcore.tables.lexicon import Role
from privcore.tables.read.reading import Reading, ReadOptions, read_bytes
from privcore.tables.roles.assignment import Roles, assign_roles

T = TypeVar("T")

SAMPLE_TABLES = {
    "Service records": "service_records.csv",
    "Chinese school register": "school_register.xlsx",
}


class Desk:
    def __init__(
        self, name: str, data: bytes | Path, options: ReadOptions, sample: str | None
    ) -> None:
        self.name, self.data, self.options, self.sample = name, data, options, sample
        opened = LargeFile(data, options) if isinstance(data, Path) else None
        source = opened or (reading := read_bytes(cast(bytes, data), options)).table
        table, suggestions = suggest_roles(source, assign_roles)
        self.reading = Reading(table, opened.options) if opened else reading
        self.id = secrets.token_hex(4)  # Part of widget keys, so that a new table starts afresh.
        self.role_resets = 0
        self.study = study_of(source, assign_roles(table, suggestions), suggestions)
        self.protection = Protection(suppress=0.05)
        self.goal = Goal()
        self.local = False
        self.outcome = Outcome(self.study, {}, self.protection)
        self.found: Outcome | None = None  # The last search's result.
        self.by_recipe = False  # Whether that came from a recipe instead.
        self._memory: dict[str, tuple[object, Any]] = {}

    @property
    def streamed(self) -> bool:
        return isinstance(self.data, Path)

    def key(self, name: str) -> str:
        return f"{name}:{self.id}"

    def remember(self, what: str, inputs: object, compute: Callable[[], T]) -> T:
        """Compute again only when the inputs have changed."""
        if not self.remembers(what, inputs):
            self._memory[what] = (inputs, compute())
        result: T = self._memory[what][1]
        return result

    def remembers(self, what: str, inputs: object) -> bool:
        return what in self._memory and self._memory[what][0] == inputs

    @property
    def original(self) -> Outcome:
        inputs = (self.study, self.protection)
        return self.remember("original", inputs, lambda: Outcome(self.study, {}, self.protection))

    @property
    def levels(self) -> dict[str, int]:
        return self.outcome.column_levels or dict.fromkeys(self.study.roles.quasi, 0)

    def pick(self, levels: Mapping[str, int]) -> None:
        levels = {
            n: level
            for n, level in (self.levels | dict(levels)).items()
            if n in self.study.roles.quasi
        }
        self.outcome = Outcome(self.study, levels, self.protection, self.outcome.suppress)
        pins = {name: levels[name] for name in self.goal.pins if name in levels}
        weights = {n: w for n, w in self.goal.weights.items() if n in self.study.roles.quasi}
        self.goal = replace(self.goal, pins=pins, weights=weights)

    def adopt(self, found: Outcome, *, by_recipe: bool = False) -> None:
        self.study, self.protection = found.study, found.protection
        self.outcome = self.found = found
        self.by_recipe = by_recipe

    def suppress(self, chosen: bool) -> None:
        self.outcome = Outcome(self.study, self.outcome.levels, self.protection, chosen)

    def protect(self, **changes: Any) -> None:
        self.protection = replace(self.protection, **changes)
        self.suppress(self.outcome.suppress)

    def aim(self, **changes: Any) -> None:
        self.goal = replace(self.goal, **changes)

    def set_roles(self, roles: Roles) -> None:
        self.study = self.study.with_roles(roles)
        if self.streamed:  # Counting again builds the hierarchies anew.
            self.outcome = Outcome(self.study, {}, self.protection)
        if not roles.sensitive:
            self.protection = replace(self.protection, l=None, t=None)
        self.pick({})

    def choose_roles(self, chosen: Mapping[str, Role]) -> None:
        self.set_roles(self.study.roles.changed(chosen))

    def confirm_roles(self) -> None:
        """The counts stay as they are, and so does a release that was found."""
        self.study = self.study.with_roles(replace(self.study.roles, confirmed=True))
        found = self.found is self.outcome
        self.outcome = replace(self.outcome, study=self.study)
        self.found = self.outcome if found else None

    def carry_over(self, earlier: "Desk") -> None:
        """Keep the choices made before the same file was read another way."""
        before, names = earlier.study, self.study.sample.names
        self.protection, self.goal, self.local = earlier.protection, earlier.goal, earlier.local
        same = names == before.sample.names
        chosen = {
            name: role
            for name, role in before.roles.by_column.items()
            if name in names
            and (role is not before.suggestions[name].role or (same and before.roles.confirmed))
            and role is not self.study.roles.by_column[name]
        }
        roles = self.study.roles.changed(chosen)
        if same:
            with suppress(BadInput):  # The person column may now be a quasi-identifier.
                roles = replace(roles, person=before.roles.person, confirmed=before.roles.confirmed)
        self.set_roles(roles)
        unchanged = [
            name
            for name in roles.quasi
            if name in before.roles.quasi
            and self.study.table[name].values == before.table[name].values
        ]
        self.study = self.study.with_hierarchies(
            {n: replace(before.hierarchy(n), column=self.study.table[n]) for n in unchanged}
        )
        self.aim(pins={n: level for n, level in self.goal.pins.items() if n in unchanged})
        self.pick({name: earlier.levels[name] for name in unchanged})
        self.suppress(earlier.outcome.suppress and not earlier.outcome.is_local)

    def set_hierarchy(self, hierarchy: Hierarchy) -> None:
        self.study = self.study.with_hierarchies({hierarchy.column.name: hierarchy})
        self.pick({hierarchy.column.name: 1})

    def follow(self, recipe: Recipe) -> None:
        study = self.study.with_roles(recipe.roles_for(self.study.suggestions))
        self.adopt(recipe.apply(study), by_recipe=True)
        self.role_resets += 1
        self.local, goal = recipe.local, recipe.goal(study.roles.quasi)
        self.goal = goal if recipe.local else replace(goal, pins={})


def open_sample(title: str) -> None:
    name = SAMPLE_TABLES[title]
    st.session_state["desk"] = Desk(name, (SAMPLES / name).read_bytes(), ReadOptions(), title)


def current_desk() -> Desk:
    if "desk" not in st.session_state:
        open_sample(next(iter(SAMPLE_TABLES)))
    desk: Desk = st.session_state["desk"]
    return desk
