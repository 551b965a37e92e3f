"""One visitor's table and choices. It lives in their session, and in no shared cache."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar, cast

import streamlit as st

from privcore.anonymity.hierarchy import Hierarchy
from privcore.anonymity.lattice import Goal
from privcore.anonymity.outcome import Outcome
from privcore.anonymity.protection import Protection
from privcore.anonymity.recipe import Recipe
from privcore.large.files import LargeFile
from privcore.resources import SAMPLES
from privcore.sources import study_of
from privcore.tables.read.reading import Reading, ReadOptions, read_bytes
from privcore.tables.roles.assignment import Roles, assign_roles
from privcore.tables.roles.suggestions import suggest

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
        self.reading = (
            Reading(opened.sample, opened.options)
            if opened
            else read_bytes(cast(bytes, data), options)
        )
        self.id = secrets.token_hex(4)  # Part of widget keys, so that a new table starts afresh.
        table = self.reading.table
        suggestions = suggest(table)
        self.study = study_of(opened or table, assign_roles(table, suggestions), suggestions)
        self.protection = Protection(suppress=0.05)
        self.goal = Goal()
        self.local = False
        self.outcome = Outcome(self.study, {}, self.protection)
        self.found: Outcome | None = None  # The last search's result.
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

    def adopt(self, found: Outcome) -> None:
        self.study, self.protection = found.study, found.protection
        self.outcome = self.found = found

    def suppress(self, chosen: bool) -> None:
        self.outcome = replace(self.outcome, suppress=chosen, proven_optimal=False)

    def protect(self, **changes: Any) -> None:
        self.protection = replace(self.protection, **changes)
        self.outcome = replace(self.outcome, protection=self.protection, proven_optimal=False)

    def aim(self, **changes: Any) -> None:
        self.goal = replace(self.goal, **changes)

    def set_roles(self, roles: Roles) -> None:
        self.study = self.study.with_roles(roles)
        if self.streamed:  # Counting again builds the hierarchies anew.
            self.outcome = Outcome(self.study, {}, self.protection)
        if not roles.sensitive:
            self.protection = replace(self.protection, l=None, t=None)
        self.pick({})

    def set_hierarchy(self, hierarchy: Hierarchy) -> None:
        self.study = self.study.with_hierarchies({hierarchy.column.name: hierarchy})
        self.pick({hierarchy.column.name: 1})

    def follow(self, recipe: Recipe) -> None:
        self.adopt(recipe.apply(self.study.with_roles(recipe.roles_for(self.study.sample.names))))
        self.local = recipe.local
        self.goal = recipe.goal if recipe.local else replace(recipe.goal, pins={})


def open_sample(title: str) -> None:
    name = SAMPLE_TABLES[title]
    st.session_state["desk"] = Desk(name, (SAMPLES / name).read_bytes(), ReadOptions(), title)


def current_desk() -> Desk:
    if "desk" not in st.session_state:
        open_sample(next(iter(SAMPLE_TABLES)))
    desk: Desk = st.session_state["desk"]
    return desk
