"""What a table's roles leave unchecked, whatever its levels."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from privcore.anonymity.risk.grouping import Groups, combine
from privcore.formatting import listed
from privcore.language import sentences, tr, tr_n
from privcore.tables.roles.assignment import kept_identifiers, role_warnings
from privcore.tables.roles.suggestion import Ground
from privcore.tables.values.kinds import kind_of
from privcore.tables.words.lexicon import Kind, Role

if TYPE_CHECKING:
    from privcore.anonymity.prepared import PreparedTable


def doubts(prepared: "PreparedTable") -> Iterator[str]:
    """Why reaching the target may not mean what it seems to."""
    roles, suggestions = prepared.roles, prepared.suggestions
    if not roles.quasi:
        yield tr("no column is marked as a quasi-identifier, so nothing was checked")
    if kept := kept_identifiers(roles, suggestions):
        yield tr("{names} may still identify people outright", names=listed(kept))
    if prepared.repeats and roles.person is None:
        yield tr(
            "{name} repeats, so these are rows and not people", name=next(iter(prepared.repeats))
        )
    plain = (name for name in roles.as_is if name not in roles.pseudonyms)
    if unclear := [name for name in plain if suggestions[name].ground is Ground.UNCLEAR]:
        yield tr(
            "what is in {names} was not understood, and goes out as it is", names=listed(unclear)
        )


def warnings(prepared: "PreparedTable") -> Iterator[str]:
    roles = prepared.roles
    if not roles.quasi:
        yield tr("No column is marked as a quasi-identifier, so nothing was checked.")
    yield from _people_warnings(prepared)
    yield from role_warnings(roles, prepared.suggestions)
    yield from _pseudonym_warnings(prepared)
    if ordinary := roles.having(Role.ORDINARY):
        yield from _ordinary_warnings(prepared, ordinary)


def _pseudonym_warnings(prepared: "PreparedTable") -> Iterator[str]:
    roles = prepared.roles
    if not (roles.pseudonyms and roles.key):
        return
    yield (
        tr(
            "Whoever has the key can tell whose code is whose in {names}. Keep it apart "
            "from the release, and never send it along.",
            names=listed(roles.pseudonyms),
        )
    )
    if roles.key.is_short:
        yield tr("The key is short enough to be guessed. Use one that privcore makes.")
    if dated := [name for name in roles.pseudonyms if kind_of(prepared.values(name)) is Kind.DATE]:
        yield (
            tr(
                "{names} was read as dates, so its codes match another file's only if that "
                "is read with the same order of day and month.",
                names=listed(dated),
            )
        )
    if shared := [name for name in roles.pseudonyms if prepared.distinct_ids(name)]:
        yield (
            tr(
                "Rows with the same code in {names} can be read together, and together they "
                "may single a person out though each row is in a large class.",
                names=listed(shared),
            )
        )


def _ordinary_warnings(prepared: "PreparedTable", ordinary: Sequence[str]) -> Iterator[str]:
    released = tr("Ordinary columns are released unchecked: {names}.", names=listed(ordinary))
    if prepared.sample is not prepared.table:
        yield released
        return
    parts = [prepared.cell_of_row, *(Groups.of(prepared.table[name]) for name in ordinary)]
    alone = int((combine(parts, len(prepared.table)).total() == 1).sum())
    if alone > (prepared.frequency.counts == 1).sum():
        unique = tr_n(
            "To someone who knows those too, {count} row of the original would be unique.",
            "To someone who knows those too, {count} rows of the original would be unique.",
            alone,
        )
        yield sentences([released, unique])


def _people_warnings(prepared: "PreparedTable") -> Iterator[str]:
    person = prepared.roles.person
    if person is None:
        for name, people in list(prepared.repeats.items())[:1]:
            yield tr_n(
                "Rows are not people: {name} repeats, with {count} value in {rows:,} rows. A "
                "class can hold fewer people than rows, so size classes by person.",
                "Rows are not people: {name} repeats, with {count} values in {rows:,} rows. "
                "A class can hold fewer people than rows, so size classes by person.",
                people,
                name=name,
                rows=prepared.rows,
            )
    elif blanks := int(
        prepared.table[person].counts[[not v for v in prepared.table[person].values]].sum()
    ):
        yield tr_n(
            "{name} is blank in {count} row. Such a row may belong to someone already "
            "counted, so it adds nobody to its class.",
            "{name} is blank in {count} rows. Such a row may belong to someone already "
            "counted, so it adds nobody to its class.",
            blanks,
            name=person,
        )
