"""The roles that a user settled on, and what to warn about given those roles."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from privcore.errors import BadInput
from privcore.formatting import listed
from privcore.language import Message, said, tr
from privcore.tables.pseudonyms import Key
from privcore.tables.roles.suggestion import Ground, Suggestion
from privcore.tables.roles.suggestions import repeating
from privcore.tables.table import Table
from privcore.tables.words.lexicon import Role


@dataclass(frozen=True)
class Roles:
    """Each column's role. With `person`, classes are sized by that column's distinct values."""

    by_column: Mapping[str, Role]
    person: str | None = None
    confirmed: bool = False
    # Identifiers that the user did not name, with the reason for each.
    withheld: Mapping[str, str] = field(default_factory=dict)
    predicted: str | None = None  # What the release must still predict.
    pseudonyms: tuple[str, ...] = ()  # Identifiers that go out as codes made with `key`.
    key: Key | None = None

    def __post_init__(self) -> None:
        if self.person is not None and self.by_column.get(self.person, Role.QUASI) is Role.QUASI:
            raise BadInput(
                tr('"{name}" tells people apart, so it must be an identifier.', name=self.person)
            )
        if self.predicted is not None and self.by_column[self.predicted] is Role.IDENTIFIER:
            raise BadInput(
                tr(
                    '"{name}" is not released, so nothing could be learned about it. Keep '
                    "it, or name another column to predict.",
                    name=self.predicted,
                )
            )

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

    @property
    def dropped(self) -> tuple[str, ...]:
        return tuple(name for name in self.identifiers if name not in self.pseudonyms)

    @property
    def released(self) -> tuple[str, ...]:
        dropped = set(self.dropped)
        return tuple(name for name in self.by_column if name not in dropped)

    @property
    def predictors(self) -> tuple[str, ...]:
        return tuple(name for name in self.quasi if name != self.predicted)

    @property
    def as_is(self) -> tuple[str, ...]:
        """The columns that are released without being coarsened, pseudonyms among them."""
        return tuple(name for name in self.released if self.by_column[name] is not Role.QUASI)

    def changed(self, chosen: Mapping[str, Role]) -> "Roles":
        """These roles, overruled by the user's choices."""
        return replace(
            self,
            by_column={**self.by_column, **chosen},
            person=None if chosen.get(self.person or "") is Role.QUASI else self.person,
            withheld={name: why for name, why in self.withheld.items() if name not in chosen},
            predicted=None
            if chosen.get(self.predicted or "") is Role.IDENTIFIER
            else self.predicted,
            pseudonyms=tuple(
                n for n in self.pseudonyms if chosen.get(n, Role.IDENTIFIER) is Role.IDENTIFIER
            ),
        )

    def pseudonymized(self, names: Iterable[str], key: Key | None) -> "Roles":
        chosen = dict.fromkeys(names, Role.IDENTIFIER)
        return replace(self.changed(chosen), pseudonyms=tuple(chosen), key=key)


def assign_roles(
    table: Table,
    suggestions: Mapping[str, Suggestion],
    *,
    quasi: Iterable[str] | None = None,
    sensitive: Iterable[str] = (),
    identifier: Iterable[str] = (),
    keep: Iterable[str] = (),
    person: str | None = None,
    by_rows: bool = False,
    confirm_roles: bool = False,
    predict: str | None = None,
    pseudonym: Iterable[str] = (),
    key: Key | None = None,
) -> Roles:
    """Suggested roles, overruled by those named. Naming `quasi` makes the rest ordinary.

    Columns that identify people stay withheld until they are named in another role.
    """
    if by_rows and person is not None:
        raise BadInput(tr("Classes are sized either by rows or by a person column. Choose one."))
    person = None if person is None else table.resolve(person)
    pseudonym = list(map(table.resolve, pseudonym))
    named: dict[str, Role] = {}
    for role, names in (
        (Role.QUASI, quasi or ()),
        (Role.SENSITIVE, sensitive),
        (Role.IDENTIFIER, identifier),
        (Role.IDENTIFIER, pseudonym),
        (Role.IDENTIFIER, [] if person is None else [person]),
    ):
        for name in map(table.resolve, names):
            if named.setdefault(name, role) is not role:
                raise BadInput(
                    tr(
                        '"{name}" is named as both {one} and {other}. Choose one.',
                        name=name,
                        one=named[name],
                        other=role,
                    )
                )
    for name in map(table.resolve, keep):
        if name not in pseudonym and named.setdefault(name, Role.ORDINARY) is Role.IDENTIFIER:
            raise BadInput(
                tr(
                    '"{name}" cannot be both kept and dropped as an identifier. Choose one.',
                    name=name,
                )
            )
    roles = {
        name: s.role if quasi is None or s.identifies else Role.ORDINARY
        for name, s in suggestions.items()
    }
    if person is None and quasi is None and not by_rows:
        whole = (n for n in repeating(suggestions) if not suggestions[n].names_only_in_part)
        person = next((name for name in whole if named.get(name) is not Role.QUASI), None)
    withheld = {
        n: _told(suggestions[n].reason) for n, role in roles.items() if role is Role.IDENTIFIER
    }
    assigned = Roles(roles, person, confirm_roles or quasi is not None, withheld).changed(named)
    predicted = None if predict is None else table.resolve(predict)
    return replace(assigned.pseudonymized(pseudonym, key), predicted=predicted)


def withhold_personal(
    roles: Roles, suggestions: Mapping[str, Suggestion], keep: Iterable[str]
) -> Roles:
    """Roles from another table, less the columns that name or reach people in this one."""
    found = {
        name: _told(suggestions[name].reason)
        for name in set(roles.released).difference(keep, roles.pseudonyms)
        if suggestions[name].ground is Ground.PERSONAL
    }
    withheld = {name: found[name] for name in roles.by_column if name in found}
    return replace(roles.changed(dict.fromkeys(withheld, Role.IDENTIFIER)), withheld=withheld)


def role_warnings(roles: Roles, suggestions: Mapping[str, Suggestion]) -> list[str]:
    released = {name: suggestions[name] for name in roles.released}
    warnings = [
        _told(s.caution) for n, s in released.items() if s.caution and n not in roles.pseudonyms
    ]
    if kept := kept_identifiers(roles, suggestions):
        warnings.append(
            tr("Released although it may identify people outright: {names}.", names=listed(kept))
        )
    unchecked = [n for n, s in released.items() if s.role is Role.QUASI and n not in roles.quasi]
    if unchecked:
        warnings.append(
            tr("Not checked, although outsiders may know it: {names}.", names=listed(unchecked))
        )
    return warnings


def _told(text: str) -> str:
    """Suggestions are made in English, but a result speaks the language of whoever asked."""
    return Message(lambda: said(text))


def kept_identifiers(roles: Roles, suggestions: Mapping[str, Suggestion]) -> list[str]:
    """Columns that look like identifiers, yet would be released as they are."""
    return [n for n in roles.as_is if suggestions[n].identifies and n not in roles.pseudonyms]
