"""A variable's label is a second header. Where the two disagree, the more cautious role holds."""

from dataclasses import replace
from typing import TypeAlias

from privcore.language import sentences, tr
from privcore.tables.roles.profile import Profile
from privcore.tables.roles.suggestion import Ground, Suggestion, from_header
from privcore.tables.table import Column
from privcore.tables.words.headers import header_concept, is_opaque, numbered_thing
from privcore.tables.words.lexicon import Role

_Judged: TypeAlias = tuple[Profile, Suggestion]
_CAUTION = (
    Role.ORDINARY,
    Role.SENSITIVE,
    Role.QUASI,
    Ground.UNCLEAR,
    Ground.RECORD,
    Ground.PERSONAL,
)
_LONGEST_QUOTED = 60


def under_each_header(column: Column) -> list[Column]:
    """The column under its name, and under its label if it has one."""
    if column.label in ("", column.name):
        return [column]
    return [replace(column, name=header, label="") for header in (column.name, column.label)]


def more_cautious(by_name: _Judged, by_label: _Judged | None = None) -> _Judged:
    if by_label is None or by_label[1] == by_name[1]:
        return by_name
    (named, own), (labelled, other) = by_name, by_label
    # A name such as Q3 claims nothing, so the guesses made for want of a header give way.
    guessed = _says_nothing(named.header) and own.ground is not Ground.PERSONAL
    if (guessed and not is_opaque(labelled.header)) or _caution(other) > _caution(own):
        return labelled, replace(other, reason=_from_label(other, labelled.header))
    return by_name


def _says_nothing(name: str) -> bool:
    return is_opaque(name) and not header_concept(name, weak=True) and numbered_thing(name) is None


def _caution(suggestion: Suggestion) -> tuple[int, bool, bool]:
    rank = _CAUTION.index(suggestion.ground or suggestion.role)
    return rank, suggestion.sure, suggestion.concept is not None


def _from_label(suggestion: Suggestion, label: str) -> str:
    label = label[:_LONGEST_QUOTED] + "…" * (len(label) > _LONGEST_QUOTED)
    found = suggestion.concept
    if found is None or suggestion != from_header(found, sure=suggestion.sure):
        return sentences([suggestion.reason, tr('Judged by its label, "{label}".', label=label)])
    if suggestion.sure:
        return tr('The label "{label}" suggests {what}.', label=label, what=found.says)
    return tr('The label "{label}" may mean {what}.', label=label, what=found.says)
