"""Suggest each column's role, with the reason. What is not understood is withheld."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from privcore.formatting import listed
from privcore.language import constant, sentences, speaking, tr
from privcore.tables.roles import scan
from privcore.tables.roles.identifiers import as_identifier
from privcore.tables.roles.labels import more_cautious, under_each_header
from privcore.tables.roles.meaning import FREE_TEXT, by_meaning
from privcore.tables.roles.profile import Profile
from privcore.tables.roles.repeats import find_people, find_split_names
from privcore.tables.roles.suggestion import Ground, Suggestion, unclear
from privcore.tables.table import MISSING_MARK, Column, Storage, Table
from privcore.tables.values.kinds import without_missing_mark
from privcore.tables.words.headers import header_concept, header_ends_in, header_has, names_thing
from privcore.tables.words.lexicon import Kind, Role, words
from privcore.tables.words.names import is_usual_full_name, may_hold_name

_NAMED_AFTER_PEOPLE = ("place", "education", "work", "care_site")
_STORED = {
    Storage.HIDDEN: constant("The column is hidden in the workbook."),
    Storage.NESTED: constant("It holds lists or records, which are not checked."),
}


@speaking("en")  # Reasons are compared and searched, and no role may depend on the language.
def suggest(table: Table, whole: Mapping[str, Column] | None = None) -> dict[str, Suggestion]:
    """Where `table` is only the first rows, `whole` has each column's values from all of them."""
    columns = {c.name: whole[c.name] if whole else c for c in table.columns}
    first = {
        name: [(p, as_identifier(p) or by_meaning(p)) for p in map(Profile, under_each_header(c))]
        for name, c in columns.items()
    }
    names = [columns[n] for n, pairs in first.items() if any(s.key == "name" for _, s in pairs)]
    profiles: dict[str, Profile] = {}
    found: dict[str, Suggestion] = {}
    for name, pairs in first.items():
        scanned = [(p, _scanned(name, p, s, names)) for p, s in pairs]
        profiles[name], found[name] = more_cautious(*scanned)
    if repeated := find_people(table, profiles, found):
        person, people = repeated
        if not found[person].identifies:
            reason = tr("Its rows agree on sex, age or the like, as one person's rows do.")
            found[person] = Suggestion(Role.IDENTIFIER, reason, ground=Ground.UNCLEAR, sure=False)
        found[person] = replace(found[person], people=people)
    elif repeated := find_split_names(table, found):
        part, people = repeated
        found[part] = replace(found[part], people=people, names_only_in_part=True)
    if not any(s.role is Role.QUASI for s in found.values()):
        checked = Suggestion(
            Role.QUASI, tr("Not recognized, and nothing else was: checked to be safe."), sure=False
        )
        found |= {n: checked for n, s in found.items() if s.role is Role.ORDINARY and not s.sure}
    return found


def repeating(suggestions: Mapping[str, Suggestion]) -> dict[str, int]:
    """The column by which rows repeat people, if any, and how many people there are."""
    return {name: s.people for name, s in suggestions.items() if s.people}


def _scanned(
    name: str, values: Profile, suggestion: Suggestion, names: Sequence[Column]
) -> Suggestion:
    """One phone number in a comment is enough to name someone, so every value is searched."""
    if suggestion.ground is Ground.PERSONAL:
        return suggestion
    header = values.header
    # A brand that many rows share may bear a person's name.
    rare_only = [*scan.DOUBTS, *[scan.NAMES] * names_thing(header)]
    # Without its mark, a missing value such as 99999999 is known for a placeholder.
    unmarked = values.column.respelled(f"^{re.escape(MISSING_MARK)}", without_missing_mark)
    findings = scan.scan(unmarked, _expected(values, suggestion), rare_only)
    doubts = [f for f in findings if f.what in scan.DOUBTS]
    held = [f for f in findings if f not in doubts]
    worded = suggestion.reason == FREE_TEXT or header_has(header, words("text_words"))
    if worded and not any(finding.partial for finding in held):
        rows = sum(scan.rows_naming(values.column, source) for source in names)
        held += [scan.Finding(scan.OWN_NAMES, rows, False)] * bool(rows)
    if held:
        what = listed([finding.phrase for finding in held], 12)
        return Suggestion(
            Role.IDENTIFIER,
            suggestion.reason
            if suggestion.ground is Ground.RECORD
            else tr("It holds {what}.", what=what),
            ground=Ground.PERSONAL,
            sure=suggestion.ground is Ground.RECORD,
            caution=tr(
                "{name} holds {what}. Drop it or clean it before release.", name=name, what=what
            ),
        )
    if suggestion.ground is Ground.RECORD:
        return suggestion
    if values.column.storage:
        suggestion = unclear(_STORED[values.column.storage])
    elif is_usual_full_name(header) and not suggestion.concept:
        suggestion = unclear(tr("Its header looks like a person's name."))
    elif doubts and not suggestion.ground:
        suggestion = unclear(tr("It holds {what}.", what=listed([f.phrase for f in doubts])))
    if suggestion.ground is Ground.UNCLEAR:
        read = tr("Read {name} before release.", name=name)
        return replace(suggestion, caution=sentences([read, suggestion.reason]))
    return suggestion


def _expected(values: Profile, suggestion: Suggestion) -> list[str]:
    """What the scan need not look for, because the kind of column explains it."""
    meaning = header_concept(values.header, weak=True)
    # A few codes that many rows share classify things, as a statute's or a product's do.
    classifies = header_ends_in(values.header, ("code", "码")) and values.distinct_share < 0.05
    named = (
        meaning.role is not Role.IDENTIFIER if meaning else names_thing(values.header) or classifies
    )
    expected: list[str] = []
    # A rare value of a quasi-identifier is coarsened or left out.
    if suggestion.role is Role.QUASI or suggestion.ground:
        expected += scan.DOUBTS
    elif named:  # Drugs, products and offences have strange names, and some have long ones.
        usual = suggestion.concept or sum(map(may_hold_name, values.sample)) > 2
        expected += [scan.ODD_WORDS] * bool(usual) + [scan.PROSE] * (values.words > 3)
    if suggestion.key in _NAMED_AFTER_PEOPLE:
        expected.append(scan.NAMES)
    figures = values.share_matching(r"(?s).*\d.*") > 0.5
    amounts = values.numbers and header_ends_in(values.header, words("measures"))
    explained = (named or suggestion.concept) and not suggestion.ground and values.length > 2
    if amounts or (figures and explained and (named or values.kind is not Kind.DATE)):
        expected += [scan.LONG_NUMBERS, scan.ODD_CODES]
    return expected
