"""Suggest each column's role, with the reason. What is not understood is withheld."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from privcore.phrases import listed
from privcore.tables.headers import header_ends_in, header_has, names_thing
from privcore.tables.lexicon import Role, words
from privcore.tables.roles import scan
from privcore.tables.roles.identifiers import as_identifier
from privcore.tables.roles.meaning import FREE_TEXT, by_meaning
from privcore.tables.roles.profile import Profile
from privcore.tables.roles.repeats import find_people
from privcore.tables.roles.suggestion import Ground, Suggestion, unclear
from privcore.tables.table import Column, Storage, Table

_NAMED_AFTER_PEOPLE = ("place", "education", "work", "care_site")
_STORED = {
    Storage.HIDDEN: "The column is hidden in the workbook.",
    Storage.NESTED: "It holds lists or records, which are not checked.",
}


def suggest(table: Table, whole: Mapping[str, Column] | None = None) -> dict[str, Suggestion]:
    """Where `table` is only the first rows, `whole` has each column's values from all of them."""
    profiles = {c.name: Profile(whole[c.name] if whole else c) for c in table.columns}
    found = {name: as_identifier(p) or by_meaning(p) for name, p in profiles.items()}
    names = [profiles[n].column for n, s in found.items() if s.key == "name"]
    found = {name: _scanned(profiles[name], s, names) for name, s in found.items()}
    if repeated := find_people(table, profiles, found):
        person, people = repeated
        if not found[person].identifies:
            reason = "Its rows agree on sex, age or the like, as one person's rows do."
            found[person] = Suggestion(Role.IDENTIFIER, reason, ground=Ground.UNCLEAR, sure=False)
        found[person] = replace(found[person], people=people)
    if not any(s.role is Role.QUASI for s in found.values()):
        checked = Suggestion(
            Role.QUASI, "Not recognized, and nothing else was: checked to be safe.", sure=False
        )
        found |= {n: checked for n, s in found.items() if s.role is Role.ORDINARY and not s.sure}
    return found


def repeating(suggestions: Mapping[str, Suggestion]) -> dict[str, int]:
    """The column by which rows repeat people, if any, and how many people there are."""
    return {name: s.people for name, s in suggestions.items() if s.people}


def _scanned(values: Profile, suggestion: Suggestion, names: Sequence[Column]) -> Suggestion:
    """One phone number in a comment is enough to name someone, so every value is searched."""
    if suggestion.ground is Ground.PERSONAL:
        return suggestion
    name, findings = values.header, scan.scan(values.column, _expected(values, suggestion))
    doubts = [f for f in findings if f.what in (scan.ODD_WORDS, scan.PROSE)]
    held = [f for f in findings if f not in doubts]
    if suggestion.reason == FREE_TEXT or header_has(name, words("text_words")):
        rows = sum(scan.rows_naming(values.column, source) for source in names)
        held += [scan.Finding("names from this table", rows, False)] * bool(rows)
    if held:
        what = listed(list(map(str, held)), 12)
        return Suggestion(
            Role.IDENTIFIER,
            suggestion.reason if suggestion.ground is Ground.RECORD else f"It holds {what}.",
            ground=Ground.PERSONAL,
            sure=suggestion.ground is Ground.RECORD,
            caution=f"{name} holds {what}. Drop it or clean it before release.",
        )
    if suggestion.ground is Ground.RECORD:
        return suggestion
    if values.column.storage:
        suggestion = unclear(_STORED[values.column.storage])
    elif doubts and not suggestion.ground:
        suggestion = unclear(f"It holds {listed(list(map(str, doubts)))}.")
    if suggestion.ground is Ground.UNCLEAR:
        return replace(suggestion, caution=f"Read {name} before release. {suggestion.reason}")
    return suggestion


def _expected(values: Profile, suggestion: Suggestion) -> list[str]:
    """What the scan need not look for, because the kind of column explains it."""
    of_thing = names_thing(values.header)
    expected = []
    if suggestion.role is Role.QUASI:  # A rare value here is coarsened or left out.
        expected += [scan.ODD_WORDS, scan.PROSE]
        expected += [scan.NAMES] * (suggestion.key in _NAMED_AFTER_PEOPLE)
    elif suggestion.ground:  # Already withheld.
        expected += [scan.ODD_WORDS, scan.PROSE]
    elif suggestion.concept or of_thing:
        expected += [scan.ODD_WORDS] + [scan.PROSE] * (values.words > 3)
    explained = suggestion.concept or (of_thing and not suggestion.ground)
    amounts = values.numbers and header_ends_in(values.header, words("measures"))
    if amounts or (explained and (values.length >= 7 or values.numbers)):
        expected.append(scan.LONG_NUMBERS)
    return expected
