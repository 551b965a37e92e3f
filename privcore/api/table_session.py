"""A table that someone works on step by step: its roles, its rules and the levels chosen."""

import secrets
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

from privcore.anonymity.backends.large_file import LargeFile
from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.hierarchies.hierarchy import Hierarchy
from privcore.anonymity.prepared import PreparedTable
from privcore.anonymity.release.recipe import Recipe
from privcore.anonymity.release.recipe_file import recipe_from_json, recipe_to_json
from privcore.anonymity.risk.protection import Protection
from privcore.anonymity.search.global_recoding import frontier, frontier_targets
from privcore.anonymity.search.lattice import Goal, Progress
from privcore.api.release_files import ReleaseFiles
from privcore.api.sources import prepared_from, suggest_roles
from privcore.api.tables import SEARCHES, Method
from privcore.compliance.grading import Grade, Sharing, grade
from privcore.errors import BadInput
from privcore.language import english, tr
from privcore.present import anonymity_text, grade_text
from privcore.present.reports import Filing
from privcore.present.verdict import Verdict
from privcore.tables.pseudonyms import Key
from privcore.tables.read.reading import Reading, ReadOptions, read_bytes
from privcore.tables.roles.assignment import Roles, assign_roles, kept_identifiers
from privcore.tables.words.lexicon import Role
from privcore.tables.writing import Format

T = TypeVar("T")


class TableSession:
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
        self.prepared = prepared_from(source, assign_roles(table, suggestions), suggestions)
        self.protection = Protection(suppress=0.05)
        self.goal = Goal()
        self.method: Method = "global"
        self.generalized = GeneralizedTable(self.prepared, {}, self.protection)
        self.found: GeneralizedTable | None = None  # The last search's result.
        self.by_recipe = False  # Whether that came from a recipe instead.
        self.sharing: Sharing | None = None
        self.purpose = self.recipient = self.confirmed_by = ""  # For the report.
        self.key_is_new = False  # Whether the key for pseudonyms was made here, or brought.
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
    def original(self) -> GeneralizedTable:
        inputs = (self.prepared, self.protection)
        return self.remember(
            "original", inputs, lambda: GeneralizedTable(self.prepared, {}, self.protection)
        )

    @property
    def table_verdict(self) -> Verdict:
        return anonymity_text.table_verdict(self.original)

    @property
    def release_verdict(self) -> Verdict:
        return grade_text.qualified(anonymity_text.release_verdict(self.generalized), self.grade)

    @property
    def is_safe(self) -> bool:
        return self.release_verdict.tone != "risk"

    @property
    def levels(self) -> dict[str, int]:
        quasi, hierarchy = self.prepared.roles.quasi, self.prepared.hierarchy
        return self.generalized.column_levels or {name: hierarchy(name).finest for name in quasi}

    def pick(self, levels: Mapping[str, int]) -> None:
        levels = {
            n: level
            for n, level in (self.levels | dict(levels)).items()
            if n in self.prepared.roles.quasi
        }
        self.generalized = GeneralizedTable(
            self.prepared, levels, self.protection, self.generalized.suppress
        )
        pins = {name: levels[name] for name in self.goal.pins if name in levels}
        weights = {n: w for n, w in self.goal.weights.items() if n in self.prepared.roles.quasi}
        self.goal = replace(self.goal, pins=pins, weights=weights)

    def adopt(self, found: GeneralizedTable, *, by_recipe: bool = False) -> None:
        self.prepared, self.protection = found.prepared, found.protection
        self.generalized = self.found = found
        self.by_recipe = by_recipe

    def find_best(self, progress: Progress) -> None:
        goal = replace(self.goal, metric="loss") if self.method == "local" else self.goal
        self.adopt(SEARCHES[self.method](self.prepared, self.protection, goal, progress))

    @property
    def _frontier_inputs(self) -> object:
        # The curve is the same for each k that is on it, so choosing a point does not change it.
        targets = frontier_targets(self.protection.k)
        return self.prepared, replace(self.protection, k=1), self.goal, targets

    @property
    def knows_frontier(self) -> bool:
        return self.remembers("frontier", self._frontier_inputs)

    def frontier(self, progress: Progress | None = None) -> list[GeneralizedTable]:
        """The best release for each of several k."""
        compute = partial(frontier, self.prepared, self.protection, self.goal, progress)
        return self.remember("frontier", self._frontier_inputs, compute)

    def suppress(self, chosen: bool) -> None:
        self.generalized = GeneralizedTable(
            self.prepared, self.generalized.levels, self.protection, chosen
        )

    def protect(self, **changes: Any) -> None:
        self.protection = replace(self.protection, **changes)
        self.suppress(self.generalized.suppress)

    def share(self, **changes: Any) -> None:
        """Say how the release will be shared, which sets k. A `way` of None takes that back."""
        stated = (asdict(self.sharing) if self.sharing else {}) | changes
        self.sharing = Sharing(**stated) if stated.get("way") else None
        if self.sharing:
            self.protect(k=self.k_for_sharing)

    @property
    def grade(self) -> Grade | None:
        generalized, sharing = self.generalized, self.sharing
        if not sharing:
            return None
        return self.remember(
            "grade", (generalized, sharing), lambda: grade(generalized, sharing, released=True)
        )

    @property
    def k_for_sharing(self) -> int:
        """The k that the way of sharing sets, or 1 if none is chosen."""
        return self.sharing.least_k(self.prepared.people) if self.sharing else 1

    @property
    def filing(self) -> Filing:
        return Filing(self.purpose, self.recipient, self.confirmed_by, self.sharing)

    def aim(self, **changes: Any) -> None:
        self.goal = replace(self.goal, **changes)

    def set_roles(self, roles: Roles) -> None:
        prepared = self.prepared.with_roles(roles)
        if not prepared.can_predict:
            prepared = prepared.with_roles(replace(roles, predicted=None))
        if not roles.sensitive:
            self.protection = replace(self.protection, l=None, t=None)
        self._use(prepared)

    def _use(self, prepared: PreparedTable) -> None:
        """A level and its pin stay only where the column's levels are still the same."""
        before, self.prepared = self.prepared, prepared
        changed = [
            name
            for name in prepared.roles.quasi
            if name in before.roles.quasi
            and prepared.hierarchy(name).levels != before.hierarchy(name).levels
        ]
        self.aim(pins={n: level for n, level in self.goal.pins.items() if n not in changed})
        levels = self.generalized.column_levels or {}
        self.pick(
            {
                name: prepared.hierarchy(name).finest
                if name in changed or name not in levels
                else levels[name]
                for name in prepared.roles.quasi
            }
        )

    def predict(self, name: str | None) -> None:
        prepared = self.prepared.with_roles(replace(self.prepared.roles, predicted=name))
        chosen = prepared.chosen_hierarchies.items()  # A recipe's may be drawn for another column.
        prepared.chosen_hierarchies = {n: h for n, h in chosen if h.drawn_for in (None, name)}
        if name is not None:
            prepared.outcomes  # noqa: B018 - it refuses a column that cannot be predicted.
            self.aim(metric="loss")
        self._use(prepared)

    def pseudonymize(self, names: Iterable[str]) -> None:
        roles = self.prepared.roles
        self._amend_roles(roles.pseudonymized(names, roles.key or Key.new()))
        self.key_is_new |= roles.key is None

    def use_key(self, key_file: bytes) -> None:
        self._amend_roles(replace(self.prepared.roles, key=Key.from_bytes(key_file)))
        self.key_is_new = False

    def key_file(self) -> bytes:
        assert self.prepared.roles.key is not None
        return self.prepared.roles.key.to_bytes()

    def choose_roles(self, chosen: Mapping[str, Role]) -> None:
        self.set_roles(self.prepared.roles.changed(chosen))

    def confirm_roles(self, who: str = "") -> None:
        self.confirmed_by = who
        self._amend_roles(replace(self.prepared.roles, confirmed=True))

    def _amend_roles(self, roles: Roles) -> None:
        """Where the counts stay as they are, so does a release that was found."""
        if not self.prepared.counts_alike(roles):
            self.set_roles(roles)
            return
        self.prepared = self.prepared.with_roles(roles)
        found = self.found is self.generalized
        self.generalized = replace(self.generalized, prepared=self.prepared)
        self.found = self.generalized if found else None

    def carry_over(self, earlier: "TableSession") -> None:
        """Keep the choices made before the same file was read another way."""
        before, names = earlier.prepared, self.prepared.sample.names
        self.protection, self.goal, self.method = earlier.protection, earlier.goal, earlier.method
        self.purpose, self.recipient, self.confirmed_by, self.sharing = earlier.filing
        same = names == before.sample.names
        chosen = {
            name: role
            for name, role in before.roles.by_column.items()
            if name in names
            and (role is not before.suggestions[name].role or (same and before.roles.confirmed))
            and role is not self.prepared.roles.by_column[name]
        }
        roles = self.prepared.roles.changed(chosen)
        if same:
            with suppress(BadInput):  # The person column may now be a quasi-identifier.
                roles = replace(roles, person=before.roles.person, confirmed=before.roles.confirmed)
                roles = replace(roles, predicted=before.roles.predicted)
        coded = (name for name in before.roles.pseudonyms if name in roles.identifiers)
        self.set_roles(roles.pseudonymized(coded, before.roles.key))
        self.key_is_new = earlier.key_is_new
        unchanged = [
            name
            for name in roles.quasi
            if name in before.roles.quasi
            and self.prepared.table[name].values == before.table[name].values
        ]
        self.prepared = self.prepared.with_hierarchies(
            {
                name: replace(hierarchy, column=self.prepared.table[name])
                for name, hierarchy in before.chosen_hierarchies.items()
                if name in unchanged
            }
        )
        unchanged = [
            n for n in unchanged if self.prepared.hierarchy(n).levels == before.hierarchy(n).levels
        ]
        self.aim(pins={n: level for n, level in earlier.goal.pins.items() if n in unchanged})
        self.pick({name: earlier.levels[name] for name in unchanged})
        self.suppress(earlier.generalized.suppress and not earlier.generalized.is_local)

    def set_hierarchy(self, hierarchy: Hierarchy) -> None:
        name, pins = hierarchy.column.name, self.goal.pins
        self._use(self.prepared.with_hierarchies({name: hierarchy}))
        if name in pins:
            self.aim(pins={**self.goal.pins, name: 1})
        self.pick({name: 1})

    def follow(self, recipe_file: bytes, key_file: bytes | None = None) -> None:
        recipe = recipe_from_json(recipe_file)
        key = self.prepared.roles.key if key_file is None else Key.from_bytes(key_file)
        prepared = self.prepared.with_roles(recipe.roles_for(self.prepared.suggestions, key=key))
        sharing = Sharing.of_recipe(recipe) or self.sharing
        self.adopt(recipe.apply(prepared), by_recipe=True)
        self.sharing = sharing
        self.key_is_new &= key_file is None
        self.role_resets += 1
        self.confirmed_by = tr("the recipe's author")
        self.method, goal = "local" if recipe.local else "global", recipe.goal(prepared.roles.quasi)
        self.goal = goal if recipe.local else replace(goal, pins={})

    @property
    def files(self) -> ReleaseFiles:
        generalized = self.generalized
        return self.remember("files", generalized, lambda: ReleaseFiles(generalized))

    def recipe(self) -> str:
        sharing = asdict(self.sharing) if self.sharing else None
        return recipe_to_json(Recipe.of(self.generalized, self.goal, sharing))

    def file_name(self, file_format: Format) -> str:
        ending = "release" if self.is_safe else "MISSES-TARGET"
        return f"{Path(self.name).stem}-{ending}.{file_format}"

    def log_detail(self, file_name: str) -> str:
        result = "met" if self.is_safe else "MISSED"
        unconfirmed = "" if self.prepared.roles.confirmed else ", roles not confirmed"
        rules = english(self.protection.described)
        kept = kept_identifiers(self.prepared.roles, self.prepared.suggestions)
        identifying = ", identifiers KEPT" if kept else ""
        return f"{self.name} → {file_name}, {rules} {result}{unconfirmed}{identifying}"
