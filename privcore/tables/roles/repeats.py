"""Notice when rows repeat people, as visits, purchases and panel waves do."""

from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from privcore.tables.people import person_codes
from privcore.tables.roles.profile import Profile
from privcore.tables.roles.suggestion import Suggestion
from privcore.tables.table import Floats, Ints, Table
from privcore.tables.values.numbers import parse_number
from privcore.tables.values.recognizers import is_ip_address
from privcore.tables.words.headers import header_ends_in, header_numbers_people, numbered_thing
from privcore.tables.words.lexicon import Kind, Role, words
from privcore.tables.words.names import holds_name

_MOST_ROWS = 50_000  # Enough to compare a person's rows with each other.
_FIRST_COLUMNS = 3  # Where a panel's key stands, if its header does not give it away.
_LASTING = ("sex", "birth_date", "origin", "age")


class _Claim(IntEnum):
    """How surely each of a column's values belongs to one person."""

    UNKNOWN = 0  # Also a first or last name alone.
    OTHER_ID = 1  # Of an order, a ticket or a household.
    BARE_ID = 2
    NAME = 3
    CONTACT = 4
    PERSON = 5


class _Candidate(NamedTuple):
    agrees: bool
    claim: _Claim
    people: int
    name: str


def find_people(
    rows: Table, profiles: Mapping[str, Profile], suggestions: Mapping[str, Suggestion]
) -> tuple[str, int] | None:
    """The column that tells people apart and how many there are, if some have several rows.

    A repeated value is one person if what lasts about people, such as their sex and birth date,
    is the same in its rows. Where that cannot be tested, the kind of column decides.
    """
    total = max(int(profile.column.counts.sum()) for profile in profiles.values())
    personal = [n for n, s in suggestions.items() if s.concept and s.concept.personal]
    counts = {name: person_codes(profiles[name].column)[0] - 1 for name in personal}
    one_each = total in counts.values()
    traits = {
        key: [n for n, s in suggestions.items() if s.key == key and s.sure] for key in _LASTING
    }
    if traits["birth_date"]:
        traits["age"] = []  # Years may lie between a person's rows.
    names = [name for name, s in suggestions.items() if s.key == "name"]
    candidates = []
    for position, (name, values) in enumerate(profiles.items()):
        claim, people = (
            _claim(values, suggestions[name], position),
            counts.get(name, values.distinct),
        )
        if claim is None or values.filled < 0.7 * total or people >= values.filled:
            continue
        # Namesakes share their sex, so without an age only many repeats speak for one person.
        namesakes = name in names and not (traits["age"] or traits["birth_date"])
        if namesakes and (claim is _Claim.UNKNOWN or values.distinct_share > 0.8):
            continue
        pairs = _Pairs(rows, name)
        # Of two columns for one trait, one may be about a spouse or a doctor.
        by_trait = [pairs.agreement(columns, key) for key, columns in traits.items()]
        same = min((share for share in by_trait if share is not None), default=None)
        agrees = same is not None and same > (0.9 if one_each or claim is _Claim.UNKNOWN else 0.6)
        presumed = claim >= (_Claim.BARE_ID if same is None else _Claim.PERSON) and not one_each
        if (
            not (agrees or presumed)
            and name not in names
            and claim in (_Claim.BARE_ID, _Claim.PERSON)
        ):
            presumed = (pairs.agreement(names, "name") or 0) > 0.9
        if agrees or presumed:
            candidates.append(_Candidate(agrees, claim, people, name))
    if not candidates:
        return None
    # A doctor's number repeats too, but there are far fewer doctors than patients.
    best = max((c.agrees, c.claim >= _Claim.NAME) for c in candidates)
    candidates = [c for c in candidates if (c.agrees, c.claim >= _Claim.NAME) == best]
    most = max(c.people for c in candidates)
    enough = (c for c in candidates if c.people * (20 if c.claim is _Claim.PERSON else 2) > most)
    chosen = max(enough, key=lambda c: c.claim)
    return chosen.name, chosen.people


def find_split_names(rows: Table, suggestions: Mapping[str, Suggestion]) -> tuple[str, int] | None:
    """The last of two columns whose names repeat together, and how many pairs there are."""
    parts = [name for name, s in suggestions.items() if s.key == "name"][:2]
    personal = (rows[n] for n, s in suggestions.items() if s.concept and s.concept.personal)
    if len(parts) < 2 or any(len(column.values) == len(rows) for column in personal):
        return None
    first, last = (rows[name] for name in parts)
    both = first.filled & last.filled
    pairs = len(np.unique(first.codes[both].astype(np.int64) * len(last.values) + last.codes[both]))
    return (last.name, pairs) if 0.02 * len(rows) < pairs < 0.8 * both.sum() else None


def _claim(values: Profile, suggestion: Suggestion, position: int) -> _Claim | None:
    key = suggestion.key
    thing = numbered_thing(values.header)
    if suggestion.concept and suggestion.concept.personal:
        bystander = key == "person_number" and header_numbers_people(values.header)
        subject = not bystander or header_ends_in(thing or "", words("subjects"))
        return _Claim.PERSON if subject else _Claim.CONTACT
    if key in ("email", "phone", "account"):
        return _Claim.OTHER_ID if values.share(is_ip_address) > 0.5 else _Claim.CONTACT
    if key == "name":
        if values.share(holds_name) > 0.5:
            # Where each name has dozens of rows, it is likelier a teacher's than a pupil's.
            return _Claim.NAME if values.distinct_share > 0.02 else _Claim.OTHER_ID
        user_names = values.share_matching(r".*[\d_].*") > 0.5
        return _Claim.CONTACT if user_names else _Claim.UNKNOWN
    if suggestion.identifies and not suggestion.concept and values.words < 2:
        return _Claim.BARE_ID if thing == "" else _Claim.OTHER_ID
    serial = values.whole or values.kind is Kind.CODE
    panel = position < _FIRST_COLUMNS and values.distinct >= 20 and values.distinct_share < 0.7
    unknown = suggestion.role in (Role.ORDINARY, Role.IDENTIFIER) and not suggestion.concept
    return _Claim.UNKNOWN if serial and unknown and panel else None


class _Pairs:
    """Each row with the next that has the same value in a column."""

    def __init__(self, rows: Table, name: str) -> None:
        codes = person_codes(rows[name])[1][:_MOST_ROWS]
        order = np.argsort(codes, kind="stable")
        paired = (codes[order[1:]] == codes[order[:-1]]) & (codes[order[1:]] > 0)
        self._rows, self._first, self._second = rows, order[:-1][paired], order[1:][paired]
        self._strangers = np.random.default_rng(0).integers(len(codes), size=(2, 2000))

    def agreement(self, columns: list[str], key: str) -> float | None:
        """On the column in which pairs are most alike: 0 is chance, and 1 always."""
        found = []
        for name in columns if len(self._first) else ():
            values = _comparable(self._rows, name, key)
            chance = _alike(values, self._strangers[0], self._strangers[1])
            if chance < 0.9:
                found.append((_alike(values, self._first, self._second) - chance) / (1 - chance))
        return max(found, default=None)


def _comparable(rows: Table, name: str, key: str) -> Floats:
    column = rows[name]
    ages = [parse_number(value) for value in column.values] if key == "age" else []
    if any(ages):
        values = np.array([np.nan if age is None else float(age) for age in ages])
    else:
        values = np.array([10.0 * n if value else np.nan for n, value in enumerate(column.values)])
    return values[column.codes[:_MOST_ROWS]]


def _alike(values: Floats, first: Ints, second: Ints) -> float:
    """The share of pairs that agree. People age a little from one row to their next."""
    gaps = np.abs(values[first] - values[second])
    gaps = gaps[~np.isnan(gaps)]
    return float(np.mean(gaps <= 4)) if len(gaps) else 1.0
