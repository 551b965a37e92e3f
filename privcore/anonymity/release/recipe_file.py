"""Recipes as versioned JSON. docs/recipes.md has the format."""

import json
from collections.abc import Callable, Container
from dataclasses import asdict, replace
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple, TypeVar

from privcore.anonymity.hierarchies.levels import (
    PERIODS,
    Band,
    Cuts,
    Exact,
    Grouping,
    Hidden,
    Level,
    MapCell,
    Period,
    Prefix,
)
from privcore.anonymity.hierarchies.places.levels import Place, share_matches
from privcore.anonymity.release.recipe import ColumnRecipe, Recipe
from privcore.anonymity.risk.protection import Protection
from privcore.errors import BadInput
from privcore.language import tr
from privcore.tables.roles.assignment import Roles
from privcore.tables.words.lexicon import Role

T = TypeVar("T")

FORMAT = "privcore-recipe"
VERSION = 2

_METHODS: dict[type[Level], str] = {
    Exact: "exact",
    Hidden: "hidden",
    Band: "band",
    Cuts: "cuts",
    MapCell: "round",
    Prefix: "prefix",
    Period: "date",
    Place: "place",
    Grouping: "groups",
}


def recipe_to_json(recipe: Recipe) -> str:
    columns: list[dict[str, Any]] = []
    for name, role in recipe.roles.by_column.items():
        columns.append({"name": name, "role": str(role)})
        if name in recipe.kept:
            columns[-1]["kept"] = True
        if name in recipe.roles.pseudonyms:
            columns[-1]["pseudonym"] = True
        if own := recipe.columns.get(name):
            levels = [{"method": _METHODS[type(level)], **asdict(level)} for level in own.levels]
            columns[-1] |= {
                "level": own.level,
                "weight": own.weight,
                "levels": levels,
                "as_is": sorted(own.as_is),
                "finest": own.finest,
                "drawn_for": own.drawn_for,
            }
    document = {
        "format": FORMAT,
        "version": VERSION,
        "method": "local" if recipe.local else "global",
        "protection": asdict(recipe.protection),
        "person": recipe.roles.person,
        "predict": recipe.roles.predicted,
        "key_fingerprint": recipe.key_fingerprint,
        "sharing": recipe.sharing,
        "columns": columns,
    }
    return json.dumps(document, ensure_ascii=False, indent=2, default=str) + "\n"


def recipe_from_json(text: str | bytes) -> Recipe:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        if isinstance(error, json.JSONDecodeError):
            raise BadInput(
                tr(
                    "The file is not a privcore recipe, or it is damaged at line {line}. Save it "
                    "again.",
                    line=error.lineno,
                )
            ) from None
        raise BadInput(
            tr("The file is not a privcore recipe, or it is damaged. Save it again.")
        ) from None
    top = _Entry(document)
    top.get("format", lambda name: {FORMAT: name}[name])
    if (version := top.get("version", _exactly(int))) not in range(1, VERSION + 1):
        raise BadInput(
            tr("The recipe has version {version}. Update privcore to read it.", version=version)
        )
    local = top.get("method", {"local": True, "global": False}.__getitem__)
    entries = {}
    for entry in top.get("columns", _exactly(list)):
        name = _Entry(entry, "columns").get("name", _exactly(str))
        entries[name] = _Entry(entry, column=name)
    by_column = {name: entry.get("role", Role) for name, entry in entries.items()}
    roles = top.get("person", lambda person: Roles(by_column, person))
    coded = [name for name, entry in entries.items() if entry.keys.get("pseudonym") is True]
    roles = roles.pseudonymized(coded, None)
    if version > 1:
        roles = top.get("predict", partial(_predicting, roles))
    return Recipe(
        roles,
        top.get("protection", lambda rules: _protection(_Entry(rules, "protection"))),
        local,
        {name: _column(entries[name], local) for name in roles.quasi},
        frozenset(name for name, entry in entries.items() if entry.keys.get("kept") is True),
        top.get("key_fingerprint", _exactly(str)) if coded else None,
        top.get("sharing", _exactly(dict)) if document.get("sharing") is not None else None,
    )


def damaged_key(key: str) -> BadInput:
    return _Entry({}).wrong(key)


def _predicting(roles: Roles, name: str | None) -> Roles:
    return replace(roles, predicted=name)


class _Entry(NamedTuple):
    """An object of the JSON document, and where it stands."""

    keys: Any
    within: str = ""
    column: str | None = None

    def get(self, key: str, read: Callable[[Any], T]) -> T:
        try:
            return read(self.keys[key])
        except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError):
            if isinstance(self.keys, dict) and key in self.keys:
                raise self.wrong(key) from None
            raise BadInput(
                tr(
                    "The file is not a privcore recipe, or it is damaged: {key} is missing. Mend "
                    "it, or save the recipe again.",
                    key=self._named(key),
                )
            ) from None

    def wrong(self, key: str) -> BadInput:
        return BadInput(
            tr(
                "The file is not a privcore recipe, or it is damaged: {key} is wrong. Mend it, "
                "or save the recipe again.",
                key=self._named(key),
            )
        )

    def _named(self, key: str) -> str:
        within, name = self.within, self.column
        if within and name is not None:
            return tr(
                'the key "{key}" in "{within}" for the column "{name}"',
                key=key,
                within=within,
                name=name,
            )
        if within:
            return tr('the key "{key}" in "{within}"', key=key, within=within)
        if name is not None:
            return tr('the key "{key}" for the column "{name}"', key=key, name=name)
        return tr('the key "{key}"', key=key)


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
        levels = tuple(_level(_Entry(level, "levels", entry.column)) for level in entries)
        if levels[:1] + levels[-1:] != (Exact(), Hidden()):
            raise ValueError
        share_matches(levels)
        return levels

    levels = entry.get("levels", read_levels)
    free = local and entry.get("level", lambda level: level is None)
    level = None if free else entry.get("level", _among(range(len(levels)), int))
    finest = entry.get("finest", _among(range(len(levels)), int)) if "finest" in entry.keys else 0
    weight, as_is = entry.get("weight", float), entry.get("as_is", frozenset)
    return ColumnRecipe(
        levels,
        level,
        weight,
        as_is,
        finest,
        entry.get("drawn_for", _exactly(str)) if entry.keys.get("drawn_for") else None,
    )


def _width(text: str) -> Decimal:
    if not Decimal("1e-20") < Decimal(text) < Decimal("1e40"):
        raise ValueError
    return Decimal(text)


def _edges(texts: list[str]) -> tuple[Decimal, ...]:
    edges = tuple(map(Decimal, _exactly(list)(texts)))
    plain = (edge.is_finite() and abs(edge.adjusted()) < 40 for edge in edges)
    if not (edges and all(plain)) or list(edges) != sorted(set(edges)):
        raise ValueError
    return edges


def _level(entry: _Entry) -> Level:
    get, text = entry.get, _exactly(str)
    match get("method", _among(_METHODS.values(), str)):
        case "exact":
            return Exact()
        case "hidden":
            return Hidden()
        case "band":
            return Band(get("width", _width), get("whole", _exactly(bool)), get("unit", text))
        case "cuts":
            return Cuts(get("edges", _edges), get("whole", _exactly(bool)), get("unit", text))
        case "place":
            return Place(**{key: own for key, own in entry.keys.items() if key != "method"})
        case "round":
            return MapCell(get("places", _among(range(6), int)))
        case "prefix":
            length = get("length", _among(range(1, 100), int))
            return Prefix(length, get("width", _among(range(100), int)))
        case "date":
            return get("name", {period.name: period for period in PERIODS}.__getitem__)
    labels = get("labels", lambda labels: {value: text(group) for value, group in labels.items()})
    return Grouping(get("name", text), labels)
