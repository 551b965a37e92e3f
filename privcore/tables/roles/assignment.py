"""The roles that a user settled on, and what to warn about given those roles."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from privcore.errors import BadInput
from privcore.phrases import counted, listed
from privcore.tables.lexicon import Role
from privcore.tables.roles.suggestions import Suggestion
from privcore.tables.table import BLANK, Table


@dataclass(frozen=True)
class Roles:
    """Each column's role. With `person`, classes are sized by that column's distinct values."""

    by_column: Mapping[str, Role]
    person: str | None = None

    def __post_init__(self) -> None:
        if self.person is not None and self.by_column.get(self.person) is not Role.IDENTIFIER:
            raise BadInput(f'"{self.person}" tells people apart, so it must be an identifier.')

    def having(self, role: Role) -> tuple[str, ...]:
        return tuple(name for name, own in self.by_column.items() if own is role)

    @property
    def quasi(self) -> tuple[str, ...]:
        return self.having(Role.QUASI)

    @property
    def sensitive(self) -> tuple[str, ...]:
        return self.having(Role.SENSITIVE)

    @property
    def identifiers(self) -> tuple[str, ...]:
        return self.having(Role.IDENTIFIER)


def assign_roles(
    table: Table,
    suggestions: Mapping[str, Suggestion],
    *,
    quasi: Iterable[str] | None = None,
    sensitive: Iterable[str] = (),
    identifier: Iterable[str] = (),
    keep: Iterable[str] = (),
    person: str | None = None,
) -> Roles:
    """Suggested roles, overruled by those named. Naming `quasi` makes the rest ordinary.

    Suggested identifiers stay identifiers until they are named in another role.
    """
    person = None if person is None else table.resolve(person)
    named: dict[str, Role] = {}
    for role, names in (
        (Role.QUASI, quasi or ()),
        (Role.SENSITIVE, sensitive),
        (Role.IDENTIFIER, identifier),
        (Role.IDENTIFIER, [] if person is None else [person]),
    ):
        for name in map(table.resolve, _names(names)):
            if named.setdefault(name, role) is not role:
                raise BadInput(f'"{name}" is named as both {named[name]} and {role}. Choose one.')
    for name in map(table.resolve, _names(keep)):
        if named.setdefault(name, Role.ORDINARY) is Role.IDENTIFIER:
            raise BadInput(
                f'"{name}" cannot be both kept and dropped as an identifier. Choose one.'
            )
    roles = {
        name: s.role if quasi is None or s.role is Role.IDENTIFIER else Role.ORDINARY
        for name, s in suggestions.items()
    }
    return Roles(roles | named, person)


def _names(names: Iterable[str]) -> Iterable[str]:
    return [names] if isinstance(names, str) else names


def repeated_identifiers(
    table: Table, roles: Roles, suggestions: Mapping[str, Suggestion]
) -> dict[str, int]:
    """Identifiers that suggest people with several rows, likeliest first, with their counts."""
    people = {}
    personal = {name for name, s in suggestions.items() if s.concept and s.concept.personal}
    settled = False
    for name in roles.identifiers:
        column = table[name]
        distinct = len(column.values) - (BLANK in column.values)
        if distinct < column.filled.sum() and not suggestions[name].caution:
            people[name] = distinct
        settled |= name in personal and distinct == len(table)
    # When every row has its own ID number, a shared name or phone is a namesake or a family.
    likely = [name for name in people if name in personal or not settled]
    likely.sort(key=lambda name: (name not in personal, -people[name]))
    return {name: people[name] for name in likely}


def role_warnings(table: Table, roles: Roles, suggestions: Mapping[str, Suggestion]) -> list[str]:
    warnings = []
    repeats = repeated_identifiers(table, roles, suggestions)
    if repeats and roles.person is None:
        name, people = next(iter(repeats.items()))
        warnings.append(
            f"Rows are not people: {name} repeats, with {counted(people, 'value')} in "
            f"{len(table):,} rows. A class can hold fewer people than rows, so size classes by "
            "person."
        )
    if roles.person is not None and (blanks := int(table[roles.person].rows_with(BLANK).sum())):
        warnings.append(
            f"{roles.person} is blank in {counted(blanks, 'row')}. Such a row may belong to "
            "someone "
            "already counted, so it adds nobody to its class."
        )
    released = {n: s for n, s in suggestions.items() if roles.by_column[n] is not Role.IDENTIFIER}
    warnings += [s.caution for s in released.values() if s.caution]
    if kept := kept_identifiers(roles, suggestions):
        warnings.append(f"Released although it may identify people outright: {listed(kept)}.")
    unchecked = [n for n, s in released.items() if s.role is Role.QUASI and n not in roles.quasi]
    if unchecked:
        warnings.append(f"Not checked, although outsiders may know it: {listed(unchecked)}.")
    return warnings


def kept_identifiers(roles: Roles, suggestions: Mapping[str, Suggestion]) -> list[str]:
    """Columns that look like identifiers, yet would be released as they are."""
    as_is = (Role.ORDINARY, Role.SENSITIVE)
    return [
        n
        for n, s in suggestions.items()
        if s.role is Role.IDENTIFIER and roles.by_column[n] in as_is
    ]
