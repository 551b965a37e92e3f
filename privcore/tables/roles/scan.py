"""Search every distinct value of a column, whole, for what would name or reach a person."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from privcore.phrases import counted
from privcore.tables.names import holds_name, may_hold_name
from privcore.tables.recognizers import RECOGNIZERS, holds_long_number
from privcore.tables.roles.profile import RARE, count_words
from privcore.tables.table import Column, Ints
from privcore.tables.vocabulary import HAN

NAMES = "people's names"
LONG_NUMBERS = "long numbers that may be phone or ID numbers"
ODD_WORDS = "words that may be names"
PROSE = "sentences"
# Also valid in Spark's SQL. A value that matches is too short to be anything but an amount.
SHORT_NUMBER = r"^(-?[0-9]{1,7}|-?[0-9]{1,10}\.[0-9]+|[0-9]{4}-[0-9]{2}-[0-9]{2}( [0-9:.]+)?)?$"

ENOUGH = 500  # Values of one kind, after which no more are looked for.
_PROSE_WORDS = 12
_DIGITS_ONLY = r"^[0-9]{8,}(\.0+)?$"
_MAY_HOLD_NUMBER = r"@|[0-9].*[0-9]|[0-9] ?\pL|::"
_PLAIN_RECOGNIZERS = [r for r in RECOGNIZERS if r.concept in ("government_id", "phone", "account")]


@dataclass(frozen=True)
class Finding:
    what: str
    rows: int
    partial: bool  # The search stopped before the end.

    def __str__(self) -> str:
        return f"{self.what} in {'at least ' * self.partial}{counted(self.rows, 'row')}"


def _holds_prose(text: str) -> bool:
    return count_words(text) >= _PROSE_WORDS


def suspects(
    values: Sequence[str], skip: Callable[[str], bool] = lambda _: False
) -> dict[str, list[int]]:
    """For each kind of suspect, the positions of up to `ENOUGH` such values.

    Plain numbers are listed by their length, since only the whole column tells what they are.
    """
    texts = pa.array(values, pa.large_string())
    places = np.flatnonzero(~_matching(texts, SHORT_NUMBER) | _matching(texts, _DIGITS_ONLY))
    texts = pc.utf8_normalize(texts.take(places), "NFKC")
    found: dict[str, list[int]] = defaultdict(list)

    def marked(mask: np.ndarray) -> Iterator[tuple[int, str]]:
        for start in range(0, len(at := np.flatnonzero(mask)), 10_000):
            part = at[start : start + 10_000]
            yield from zip(places[part].tolist(), texts.take(part).to_pylist(), strict=True)

    def wanted(kind: str) -> bool:
        return len(found.get(kind, ())) < ENOUGH and not skip(kind)

    digits = _matching(texts, _DIGITS_ONLY)
    for place, text in marked(digits):
        number = text.partition(".")[0]
        fitting = next((r.says for r in _PLAIN_RECOGNIZERS if r.fits(number)), "")
        if wanted(kind := f"{len(number)} digits: {fitting}"):
            found[kind].append(place)
    for place, text in marked(~digits & _matching(texts, f"(?s){_MAY_HOLD_NUMBER}")):
        kinds = [r.says for r in RECOGNIZERS if r.occurs_in(text)]
        for kind in kinds or [LONG_NUMBERS] * (wanted(LONG_NUMBERS) and holds_long_number(text)):
            found[kind].append(place)
        if kinds and not all(map(wanted, kinds)):
            break  # The column is settled.
    worded = _matching(texts, r"\pL[\pL*·]|\p{Han} +\p{Han}")
    for kind, test in ((NAMES, holds_name), (ODD_WORDS, may_hold_name), (PROSE, _holds_prose)):
        for place, text in marked(worded):
            if not wanted(kind):
                break
            if test(text):
                found[kind].append(place)
    return dict(found)


def _matching(texts: pa.Array, pattern: str) -> np.ndarray:
    return np.asarray(pc.match_substring_regex(texts, pattern), dtype=bool)


def scan(column: Column, ignore: Sequence[str] = ()) -> list[Finding]:
    """What a column holds. Prose and odd words count only where few rows share them."""
    found = suspects(column.values, ignore.__contains__)
    plain = {kind: found.pop(kind) for kind in list(found) if kind[0].isdigit()}
    for kind, places in _plain_numbers(column, plain) if plain else ():
        found.setdefault(kind, []).extend(places)
    findings = []
    for kind, places in found.items():
        rows = column.counts[sorted(set(places))]
        rows = rows[rows < RARE] if kind in (ODD_WORDS, PROSE) else rows
        if len(rows) and kind not in ignore:
            findings.append(Finding(kind, int(rows.sum()), len(places) >= ENOUGH))
    return findings


def _plain_numbers(column: Column, found: dict[str, list[int]]) -> Iterator[tuple[str, list[int]]]:
    """Among large amounts a few pass as phones or cards by chance, so neighbours decide."""
    numbers = (re.match(r"-?([0-9]{1,99})(\.[0-9]+)?$", value) for value in column.values)
    lengths: Ints = np.bincount([len(m[1]) for m in numbers if m] or [0], minlength=102)
    for kind, places in found.items():
        digits, _, fitting = kind.partition(" digits: ")
        length = min(int(digits), 99)
        # Amounts thin out gradually, over several lengths; codes have one length, or two.
        near = lengths[length - 3 : length + 2]
        amounts = np.count_nonzero(near) >= 3 and near.sum() >= 20
        telling = [n for n in places if len(set(column.values[n].rstrip("0."))) > 2]
        usual = len(places) >= min(
            lengths[length - 1 : length + 2].sum() / 2, ENOUGH * (not amounts) or np.inf
        )
        if fitting and (usual or length >= 18):
            yield fitting, places
        elif not amounts and not (lengths[length - 2 : length].sum() > 20 and length < 9):
            yield LONG_NUMBERS, telling


def rows_naming(text: Column, names: Column) -> int:
    """How many rows of text mention anyone in a column of names."""
    known = {name.casefold() for name in names.values if len(name) > (3 if name.isascii() else 1)}
    rows = 0
    for value, count in zip(text.values, text.counts.tolist(), strict=True):
        parts = re.findall(rf"[{HAN}]|[^\W{HAN}]+", value.casefold())
        spans = (parts[at : at + size] for size in (1, 2, 3, 4) for at in range(len(parts)))
        rows += count * any(" ".join(span) in known or "".join(span) in known for span in spans)
    return rows
