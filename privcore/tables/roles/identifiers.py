"""Tell the columns that name or number people, by their values first and their header second."""

from privcore.language import tr
from privcore.tables.roles.profile import Profile, count_words
from privcore.tables.roles.suggestion import (
    Ground,
    Suggestion,
    from_header,
    from_values,
    unclear,
)
from privcore.tables.values.recognizers import RECOGNIZERS
from privcore.tables.words.headers import (
    header_concept,
    header_ends_in,
    header_has,
    header_numbers_people,
    header_words,
    is_opaque,
    names_person,
    names_thing,
    numbered_thing,
)
from privcore.tables.words.lexicon import Concept, Kind, Role, concept, value_concept, words
from privcore.tables.words.names import holds_name, is_frequent_name, is_person_name
from privcore.tables.words.vocabulary import has_han, is_place

_NEARLY_ALL = 0.9
_MANY = 20  # Distinct values, from which a code no longer names a few broad groups.


def as_identifier(values: Profile) -> Suggestion | None:
    named = header_concept(values.header)
    if not values.sample:  # Next month's table may fill it in.
        if header_numbers_people(values.header):
            return from_header(concept("person_number"))
        return from_header(named) if named and named.role is Role.IDENTIFIER else None
    short = values.length < (8 if values.numbers else 6)
    if not short and values.share_matching(r"(?s)(?!-?\d+\.\d+$).*[\d@].*") >= 0.5:
        for recognizer in RECOGNIZERS:
            area_codes = named and named.kind is Kind.CODE and recognizer.concept == "phone"
            if not (area_codes and values.whole) and values.share(recognizer.fits) >= 0.6:
                if values.words > 12:
                    break  # Prose, of which the scan says more.
                return from_values(recognizer.concept, recognizer.says)
    if named and named.role is Role.IDENTIFIER:
        if _bears_out(values, named):
            return from_header(named)
        named = None
    return _names(values, named) or _numbers(values, named)


def _bears_out(values: Profile, named: Concept) -> bool:
    """A header may only mention an identifier, as "phone type" and "mobile bill" do."""
    if named.key == "name":
        return not values.numbers or values.distinct_share > 0.1
    if named.key == "address":
        return values.distinct_share > 0.5 or values.share_matching(r".*\d.*") > 0.3
    if header_ends_in(values.header, words("measures")) and values.numbers:
        return False
    if values.kind is Kind.DATE or (values.numbers and not values.whole):
        return False
    if values.whole:
        return values.length >= (4 if named.personal else 5) or _numbered(values)
    return (
        values.distinct > 30
        or values.distinct_share > 0.5
        or values.share_matching(r"\S*(\d\d|@)\S*") > 0.5 * (not _numbered(values))
    )


def _numbered(values: Profile) -> bool:
    return numbered_thing(values.header) is not None


def _names(values: Profile, named: Concept | None) -> Suggestion | None:
    header = values.header
    vague = named or header_concept(header, weak=True)
    of_thing = bool(vague and vague.role is not Role.IDENTIFIER) or names_thing(header)
    of_person = (
        names_person(header)
        or header_has(header, words("subjects"))
        or header_ends_in(header, ("by",))
    )
    if header_has(header, ("name",)) and not values.numbers:
        owner = " ".join(w for w in header.replace("_", " ").split() if w.casefold() != "name")
        if not of_thing or (names_person(owner) and not named):
            return from_header(concept("name"))
    if values.numbers or values.kind is Kind.DATE:
        return None
    return (
        from_values("name", tr("people's names"))
        if _holds_names(values, of_thing, of_person)
        else None
    )


def _holds_names(values: Profile, of_thing: bool, of_person: bool) -> bool:
    """Many towns and firms bear a person's name, so a column of those needs more evidence."""
    names = values.share(lambda v: is_person_name(v) and not value_concept(v))
    if names < 0.3 or values.row_share(is_person_name) < 0.2:
        return False
    if len({value.strip("0123456789 -_") for value in values.sample}) < len(values.sample) / 5:
        return False  # A prefix and a number, as in ORD001.
    plain = values.share(lambda v: holds_name(v) or (is_frequent_name(v) and not is_place(v)))
    if values.share(is_place) > max(plain, 0.5):
        return False
    if values.share(lambda v: has_han(v) or count_words(v) > 1) > 0.5:
        return plain >= (0.7 if of_thing and not of_person else 0.3) or (of_person and names > 0.6)
    if of_thing:
        return plain >= 0.8
    return names >= 0.5 and (of_person or plain >= 0.25 or values.distinct >= _MANY)


def _numbers(values: Profile, named: Concept | None) -> Suggestion | None:
    header, thing = values.header, numbered_thing(values.header)
    if header_numbers_people(header):
        return from_header(concept("person_number"))
    coded = values.whole or values.kind is Kind.CODE
    if (named and named.kind) or values.kind is Kind.DATE or not (coded or thing is not None):
        return None
    if thing is None:
        just_person = names_person(header) and (has_han(header) or len(header_words(header)) == 1)
        if just_person and not named and values.distinct > 15 and _fills_range(values):
            return from_header(concept("person_number"), sure=False)
        too_long = values.length >= 12  # For any amount that the header could mean.
        explained = (named and not too_long) or _counts_something(values) or values.measured
        return None if explained else _record_code(values)
    if values.numbers and not values.whole:
        return None
    of_thing = named or header_concept(thing, weak=True) or names_thing(thing)
    bare = not thing and not header_has(header, ("code", "代码", "编码"))
    if bare or values.distinct_share > (_NEARLY_ALL if of_thing else 0.5):
        return _record(tr("A number that points back to the original record."))
    if of_thing or values.distinct <= _MANY:
        return None
    if header_has(header, ("id", "identifier", "编号")) and values.distinct_share > 0.05:
        return _record(tr("An ID that few rows share."))
    return unclear(tr("Codes that are not understood, and may belong to people."))


def _counts_something(values: Profile) -> bool:
    return values.whole and header_has(values.header, words("measures"))


def _fills_range(values: Profile) -> bool:
    """Whether numbers run on with few gaps and about as many rows each, as serial numbers do."""
    if not values.numbers:
        return True
    rows = sorted(values.rows_of.values())
    span = max(values.numbers) - min(values.numbers)
    even = rows[-1] < 0.2 * sum(rows)
    return even and (span < 2 * values.distinct or rows[len(rows) // 4] > 1)


def _record_code(values: Profile) -> Suggestion | None:
    if values.distinct < 5 or names_thing(values.header):
        return None
    lengths = sorted(map(len, values.sample))
    long_code = lengths[0] >= 7 and (not values.whole or lengths[-1] - lengths[0] < 2)
    if values.distinct_share < (0.2 if long_code else _NEARLY_ALL):
        return None
    code = _record(tr("A code that differs in nearly every row."))
    if long_code or not values.numbers:
        return code
    if values.distinct_share < 1:
        return None
    span = max(values.numbers) - min(values.numbers) + 1
    # Measurements over such a range would be equal in several rows by chance.
    if span <= 2 * values.distinct or values.distinct**2 / span > 20:
        return code
    telling = is_opaque(values.header) or (
        values.distinct >= _MANY and not header_concept(values.header, weak=True)
    )
    if lengths[0] >= 5 and lengths[0] == lengths[-1] and telling:
        return unclear(tr("Numbers of one length that differ in every row, as ID numbers do."))
    return None


def _record(reason: str) -> Suggestion:
    return Suggestion(Role.IDENTIFIER, reason, ground=Ground.RECORD)
