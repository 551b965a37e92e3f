"""Search every distinct value of a column, whole, for what would name or reach a person."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from privcore.language import constant, tr, tr_n
from privcore.tables.roles.profile import RARE, count_words
from privcore.tables.table import Column
from privcore.tables.values.recognizers import RECOGNIZERS, holds_code, holds_long_number
from privcore.tables.words.names import holds_name, may_hold_name
from privcore.tables.words.vocabulary import HAN

NAMES = constant("people's names")
LONG_NUMBERS = constant("long numbers that may be phone or ID numbers")
ODD_WORDS = constant("words that may be names")
ODD_CODES = constant("codes")
PROSE = constant("sentences")
OWN_NAMES = constant("names from this table")
DOUBTS = (ODD_WORDS, ODD_CODES, PROSE)  # These prove nothing, and count only where they are rare.
# Also valid in Spark's SQL. A value that matches is too short to be anything but an amount.
SHORT_NUMBER = (
    r"^(-?[0-9]{1,7}(\.0+)?|-?[0-9]+\.0*[1-9][0-9]*|[0-9]{4}-[0-9]{2}-[0-9]{2}( [0-9:.]+)?)?$"
)

ENOUGH = 500  # Values of one kind, after which no more are looked for.
_PROSE_WORDS = 12
_LONGEST_NUMBER = 40
_WHOLE_PART = rf"^-?(?P<whole>[0-9]{{1,{_LONGEST_NUMBER}}})(?:\.[0-9]+)?$"
_DIGITS_ONLY = r"^[0-9]{8,}(\.0+)?$"
# Ranges, since RE2 takes milliseconds to compile a class such as \pL.
_LETTER = r"A-Za-z\x{c0}-\x{ffff}"
_MAY_HOLD_NUMBER = rf"(?s)@|[(\[ ]at[)\] ]|\.com/|wxid|[0-9].*[0-9]|[0-9] ?[{_LETTER}]|::"
_MAY_HOLD_WORD = rf"[{_LETTER}][{_LETTER}*·]|[\x{{3400}}-\x{{9fff}}] +[{_LETTER}]"
_PLAIN_RECOGNIZERS = [r for r in RECOGNIZERS if r.concept in ("government_id", "phone", "account")]


@dataclass(frozen=True)
class Finding:
    what: str  # In English, since it is compared.
    rows: int
    partial: bool  # The search stopped before the end.

    @property
    def phrase(self) -> str:
        what = tr(self.what)
        if self.partial:
            return tr_n(
                "{what} in at least {count} row",
                "{what} in at least {count} rows",
                self.rows,
                what=what,
            )
        return tr_n("{what} in {count} row", "{what} in {count} rows", self.rows, what=what)


def _holds_prose(text: str) -> bool:
    return count_words(text) >= _PROSE_WORDS


def suspects(
    texts: pa.Array, skip: Callable[[str], bool] = lambda _: False
) -> dict[str, list[int]]:
    """For each kind of suspect, the positions of up to `ENOUGH` such values.

    Plain numbers are listed by their length, since only the whole column tells what they are.
    """
    places = np.flatnonzero(~_matching(texts, SHORT_NUMBER))
    if not len(places):
        return {}
    texts = pc.utf8_normalize(texts.take(places), "NFKC")
    found: dict[str, list[int]] = defaultdict(list)

    def marked(mask: np.ndarray) -> Iterator[tuple[int, str]]:
        for start in range(0, len(at := np.flatnonzero(mask)), 10_000):
            part = at[start : start + 10_000]
            yield from zip(places[part].tolist(), texts.take(part).to_pylist(), strict=True)

    def wanted(kind: str) -> bool:
        return len(found.get(kind, ())) < ENOUGH and not skip(kind)

    if any(skip(recognizer.says) for recognizer in RECOGNIZERS):
        return {}  # The column is settled.
    digits = _matching(texts, _DIGITS_ONLY)
    for place, text in marked(digits):
        number = text.partition(".")[0]
        fitting = next((r.says for r in _PLAIN_RECOGNIZERS if r.fits(number)), "")
        if wanted(kind := f"{len(number)} digits: {fitting}"):
            found[kind].append(place)
    for place, text in marked(~digits & _matching(texts, _MAY_HOLD_NUMBER)):
        kinds = [r.says for r in RECOGNIZERS if r.occurs_in(text)]
        loose = ((LONG_NUMBERS, holds_long_number), (ODD_CODES, holds_code))
        for kind in kinds or [kind for kind, test in loose if wanted(kind) and test(text)][:1]:
            found[kind].append(place)
        if kinds and not all(map(wanted, kinds)):
            return dict(found)
    worded = _matching(texts, _MAY_HOLD_WORD)
    for kind, test in ((NAMES, holds_name), (ODD_WORDS, may_hold_name), (PROSE, _holds_prose)):
        for place, text in marked(worded) if wanted(kind) else ():
            if not wanted(kind):
                break
            if test(text):
                found[kind].append(place)
    return dict(found)


def _matching(texts: pa.Array, pattern: str) -> np.ndarray:
    return np.asarray(pc.match_substring_regex(texts, pattern), dtype=bool)


def scan(
    column: Column, ignore: Sequence[str] = (), rare_only: Sequence[str] = DOUBTS
) -> list[Finding]:
    """What a column holds."""
    found = suspects(column.arrow_values, ignore.__contains__)
    plain = {kind: found.pop(kind) for kind in list(found) if kind[0].isdigit()}
    for kind, places in _plain_numbers(column, plain) if plain else ():
        found.setdefault(kind, []).extend(places)
    findings = []
    for kind, places in found.items():
        rows = column.counts[sorted(set(places))]
        rows = rows[rows < RARE] if kind in rare_only else rows
        if len(rows) and kind not in ignore:
            findings.append(Finding(kind, int(rows.sum()), len(places) >= ENOUGH))
    return findings


def _plain_numbers(column: Column, found: dict[str, list[int]]) -> Iterator[tuple[str, list[int]]]:
    """Among large amounts a few pass as phones or cards by chance, so their neighbours decide."""
    digits = pc.utf8_length(pc.extract_regex(column.arrow_values, _WHOLE_PART).field(0))
    by_length = np.bincount(digits.fill_null(0).to_numpy(), minlength=_LONGEST_NUMBER + 2)
    for kind, places in found.items():
        written, _, fitting = kind.partition(" digits: ")
        length = min(int(written), _LONGEST_NUMBER)
        # Amounts thin out over several lengths; phone and ID numbers have one length, or two.
        near = by_length[length - 3 : length + 2]
        amounts = by_length[length - 4 : length].all() or (
            np.count_nonzero(near) >= 3 and near.sum() >= 20
        )
        most_fit = 2 * len(places) >= by_length[length - 1 : length + 2].sum()
        if fitting and (most_fit or length >= 18 or not amounts):
            yield fitting, places
        elif not amounts and not (length == 8 and by_length[7] >= 20):
            # 99999999 and 50000000 are placeholders or round sums.
            yield LONG_NUMBERS, [n for n in places if len(set(column.values[n].rstrip("0."))) > 2]


def rows_naming(text: Column, names: Column) -> int:
    """How many rows of text mention anyone in a column of names."""
    known = {name.casefold() for name in names.values if len(name) > (3 if name.isascii() else 1)}
    rows = 0
    for value, count in zip(text.values, text.counts.tolist(), strict=True):
        parts = re.findall(rf"[{HAN}]|[^\W{HAN}]+", value.casefold())
        spans = (parts[at : at + size] for size in (1, 2, 3, 4) for at in range(len(parts)))
        rows += count * any(" ".join(span) in known or "".join(span) in known for span in spans)
    return rows
