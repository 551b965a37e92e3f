"""Notice when rows repeat people, as visits, purchases and panel waves do."""

from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from privcore.tables.headers import header_ends_in, header_numbers_people, numbered_thing
from privcore.tables.lexicon import Kind, Role, words
from privcore.tables.names import holds_name
from privcore.tables.numbers import parse_number
from privcore.tables.people import person_codes
from privcore.tables.roles.profile import Profile
from privcore.tables.roles.suggestion import Suggestion
from privcore.tables.table import Floats, Ints, Table

_MOST_ROWS = 50_000  # Enough to compare a person's rows with each other.
_FIRST_COLUMNS = 3  # Where a panel's key stands, if its header does not give it away.
_LASTING = ("sex", "birth_date", "origin", "age", "name")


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
    traits = [
        (name, s.concept.key)
        for name, s in suggestions.items()
        if s.concept and s.concept.key in _LASTING
    ]
    candidates = []
    for position, (name, values) in enumerate(profiles.items()):
        claim = _claim(values, suggestions[name], position)
        if claim is None or values.filled < 0.7 * total:
            continue
        people = counts.get(name, values.distinct)
        if people >= values.filled:
            continue
        others = [trait for trait in traits if trait[0] != name]
        if suggestions[name].key == "name":
            # Namesakes share their sex and the parts of their name, but not their age.
            aged = any(key in ("age", "birth_date") for _, key in others)
            if not aged and (claim is _Claim.UNKNOWN or values.distinct_share > 0.8):
                continue
        elif any(key in ("name", "birth_date") for _, key in others):
            others = [trait for trait in others if trait[1] != "age"]  # Years may lie between rows.
        same = _agreement(rows, name, others)
        agrees = same is not None and same > (0.9 if one_each or claim is _Claim.UNKNOWN else 0.6)
        presumed = claim >= (_Claim.BARE_ID if same is None else _Claim.PERSON) and not one_each
        if agrees or presumed:
            candidates.append(_Candidate(agrees, claim, people, name))
    if not candidates:
        return None
    # A doctor's number repeats too, but there are far fewer doctors than patients.
    best = max((c.agrees, c.claim >= _Claim.NAME) for c in candidates)
    candidates = [c for c in candidates if (c.agrees, c.claim >= _Claim.NAME) == best]
    most = max(c.people for c in candidates)
    chosen = max((c for c in candidates if 2 * c.people > most), key=lambda c: c.claim)
    return chosen.name, chosen.people


def _claim(values: Profile, suggestion: Suggestion, position: int) -> _Claim | None:
    key = suggestion.key
    thing = numbered_thing(values.header)
    if suggestion.concept and suggestion.concept.personal:
        bystander = key == "person_number" and header_numbers_people(values.header)
        subject = not bystander or header_ends_in(thing or "", words("subjects"))
        return _Claim.PERSON if subject else _Claim.CONTACT
    if key in ("email", "phone", "account"):
        return _Claim.CONTACT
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


def _agreement(rows: Table, name: str, traits: list[tuple[str, str]]) -> float | None:
    """How far rows with one value agree on their least alike trait: 0 is chance, 1 always."""
    codes = person_codes(rows[name])[1][:_MOST_ROWS]
    order = np.argsort(codes, kind="stable")
    paired = (codes[order[1:]] == codes[order[:-1]]) & (codes[order[1:]] > 0)
    first, second = order[:-1][paired], order[1:][paired]
    strangers = np.random.default_rng(0).integers(len(codes), size=(2, 2000))
    found = []
    for trait, key in traits if len(first) else ():
        values = _comparable(rows, trait, key)
        chance = _alike(values, strangers[0], strangers[1])
        if chance < 0.9:
            found.append((_alike(values, first, second) - chance) / (1 - chance))
    return min(found, default=None)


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
    return float(np.mean(gaps <= 3)) if len(gaps) else 1.0
