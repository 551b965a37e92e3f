"""The role of a column that is no identifier. Without a reason to release it, it is withheld."""

from collections import Counter

from privcore.language import constant, sentences, tr
from privcore.tables.roles.profile import Profile, count_words
from privcore.tables.roles.suggestion import Suggestion, from_header, from_values, unclear
from privcore.tables.values.dates import parse_date
from privcore.tables.values.recognizers import is_postcode
from privcore.tables.words.headers import (
    header_concept,
    header_has,
    header_words,
    is_opaque,
    names_thing,
    numbered_thing,
)
from privcore.tables.words.lexicon import (
    Concept,
    Kind,
    Role,
    concept,
    value_concept,
    value_pattern,
    words,
)
from privcore.tables.words.names import may_hold_name
from privcore.tables.words.vocabulary import fold, is_common_word, is_place, public_list

FREE_TEXT = constant("Free text, which can describe a person.")
# With a year of two digits or the month's name, or with more after it.
_OTHER_DATE = (
    r"(\d\d?([/-])\d\d?\2\d\d|\d{4}[-/]\d\d?[-/]\d\d?|(\d\d?[ -]?)?"
    r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]*[ -]?\d\d)\b.{0,25}"
)
_MANY = 20
_CHECK = constant("Change it if outsiders could know this.")


def by_meaning(values: Profile) -> Suggestion:
    named = header_concept(values.header)
    if named and named.role is Role.IDENTIFIER:  # Its values did not bear the header out.
        named = concept("place") if named.key == "address" else None
    if not values.sample:
        return from_header(named) if named else Suggestion(Role.ORDINARY, tr("It holds no values."))
    if _holds_dates(values) and not (named and named.role is Role.QUASI and named.kind):
        return from_values("date", tr("dates"))
    vague = None if named else header_concept(values.header, weak=True)
    if named and not _fits(values, named):
        named = None
    if _is_free_text(values, named):
        return unclear(FREE_TEXT)
    if named:
        return from_header(named)
    if found := _by_values(values):
        return found
    if vague and vague.role is not Role.IDENTIFIER and _fits(values, vague, vaguely=True):
        return from_header(vague, sure=False)
    return _unrecognized(values)


def _holds_dates(values: Profile) -> bool:
    if values.kind is Kind.DATE or values.share_matching(_OTHER_DATE) >= 0.8:
        return True
    if not values.whole or values.length < 8:
        return False
    if header_has(values.header, ("time", "timestamp", "date", "时间")):
        return values.share_matching("1[0-9]{9}([0-9]{3})?|(19|20)[0-9]{6,12}") > 0.9
    return values.share(lambda v: parse_date(v, expected=True)) > 0.9


def _holds_years(values: Profile) -> bool:
    return (
        values.share_matching(r"(19[0-9]{2}|20[0-4][0-9])([ /-]?[^\W\d]{1,8}\d?|[-/]\d\d)?") > 0.95
    )


def _fits(values: Profile, named: Concept, *, vaguely: bool = False) -> bool:
    """Whether the values could be what a quasi-identifier's header says."""
    if named.role is not Role.QUASI:
        return not (vaguely and values.near_unique and not values.numbers)
    if values.share(value_pattern("rating").fullmatch) > 0.5:
        return False
    if named.key == "date" and not vaguely:  # 时间 heads hours spent as well as dates.
        dated = (
            values.share_matching(r"(?s).*((19|20)\d\d|\d[:/.月-]\d+[:/.日-]|\d:\d\d|\d月).*") > 0.5
        )
        return dated or header_has(values.header, ("date", "日期"))
    if named.key == "date":  # A month or a year of study, but not "fines in 2 years".
        counts = (
            values.numbers and min(values.numbers) == 0 and len(header_words(values.header)) > 1
        )
        return not counts and values.distinct < 60
    if named.key == "build" and values.numbers:  # A survey's weights are far larger.
        return sorted(values.numbers)[len(values.numbers) // 2] < 1000
    if named.key == "birth_date" and values.numbers:
        return max(values.numbers) > 1 or min(values.numbers) < 0
    if named.key == "sex" and values.numbers:
        return values.distinct < 6
    if named.key == "coordinate":
        return not values.whole or not vaguely
    measured = bool(values.numbers) and values.distinct > 60 and values.kind is not Kind.CODE
    if vaguely:
        marks = values.share_matching("[A-G][1-5+-]?") > 0.9 and header_has(
            values.header, ("grade",)
        )
        return values.distinct > 1 and not marks and (not measured or _holds_years(values))
    return not measured or values.whole or bool(named.kind) or named.key == "work"


def _is_free_text(values: Profile, named: Concept | None) -> bool:
    if values.numbers or not values.rare:
        return False
    if not named and header_has(values.header, words("text_words")):
        phrases = sum(count_words(value) > 1 for value in values.rare)
        if phrases and (values.distinct_share > 0.1 or phrases > values.distinct / 2):
            return True
    if named and named.role is Role.QUASI:
        return values.near_unique and values.words >= 8
    return (
        values.distinct > 3 and values.distinct_share > 0.3 and values.words >= (7 if named else 4)
    )


def _by_values(values: Profile) -> Suggestion | None:
    if values.kind is Kind.COORDINATE:
        return from_values("coordinate", tr("map coordinates"))
    if _holds_years(values) and values.distinct > 1:
        return from_values("date", tr("years"), sure=False)
    if values.kind is Kind.CODE and numbered_thing(values.header) is None:
        return from_values("postcode", tr("postcodes")) if values.share(is_postcode) > 0.8 else None
    if values.numbers:
        return None
    rows, hits = Counter[Concept](), Counter[Concept]()
    for value, count in values.rows_of.items():
        if found := value_concept(value):
            rows[found] += count
            hits[found] += 1
    for found, count in hits.most_common(1):
        most_rows = rows[found] > 0.7 * sum(values.rows_of.values())
        if count >= min(2, values.distinct) and (most_rows or count >= len(values.sample) / 2):
            return from_values(found.key, found.says)
    if values.distinct > 1 and values.share(_is_plainly_place) > 0.5:
        return from_values("place", tr("places"))
    if values.distinct > 4 and values.share(lambda v: fold(v) in public_list("place-codes")) > 0.7:
        return from_values("place", tr("places"))
    if (
        values.distinct > (1 if is_opaque(values.header) else 3)
        and values.share(_is_occupation) > 0.6
    ):
        return from_values("work", tr("occupations"), sure=False)
    return None


def _is_plainly_place(text: str) -> bool:
    return (
        is_place(text) and (len(text) > 3 or not text.isascii()) and not is_common_word(fold(text))
    )


def _is_occupation(text: str) -> bool:
    return fold(text).rpartition(" ")[2] in public_list("person-nouns")


def _ordinary(reason: str) -> Suggestion:
    return Suggestion(Role.ORDINARY, sentences([reason, _CHECK]), sure=False)


def _unrecognized(values: Profile) -> Suggestion:
    header = values.header
    of_thing = names_thing(header)
    if numbered_thing(header) and not of_thing and header_has(header, ("id", "identifier", "编号")):
        return Suggestion(Role.QUASI, tr("An ID that groups of rows share."), sure=False)
    if values.kind in (Kind.NUMBER, Kind.AGE) or values.measured:
        return _ordinary(tr("Plain numbers."))
    if of_thing and values.distinct_share < 0.9:
        return _ordinary(tr("A thing or a kind, not a person."))
    if values.near_unique:
        return unclear(tr("Text that differs in most rows, and is not understood."))
    if values.kind is Kind.CODE and values.distinct > _MANY and values.length > 2:
        return unclear(tr("Codes that are not understood, and may belong to people."))
    if values.distinct > 2 and values.share(may_hold_name) > 0.5:
        return Suggestion(Role.QUASI, tr("Proper names, perhaps of places or bodies."), sure=False)
    if len(values.rare) > _MANY and is_opaque(header):
        return Suggestion(Role.QUASI, tr("Not recognized, and many values are rare."), sure=False)
    return _ordinary(tr("A few values that rows share."))
