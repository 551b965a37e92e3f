"""Pool the rare values of a column whose values are not understood."""

from collections.abc import Collection

from privcore.anonymity.hierarchies.categories.language import Language
from privcore.anonymity.hierarchies.levels import Grouping
from privcore.tables.table import Column
from privcore.tables.values.kinds import says_nothing
from privcore.tables.words.vocabulary import fold

RARE_SHARES = (0.01, 0.03, 0.1, 0.25)
FEWEST_NAMED = 10  # A label that named a rarer value would tell that someone has it.
_MOST_LISTED = 4
_LONGEST_NAMES = 30
_LONGEST_LIST = 50  # Free text has more values, and one may lie within another, as Seoul in Korea.


def shares_of(column: Column) -> dict[str, float]:
    return dict(zip(column.values, (column.counts / column.counts.sum()).tolist(), strict=True))


def rarity_levels(column: Column, language: Language) -> list[Grouping]:
    shares, pool = shares_of(column), language.say("rare")
    levels = []
    merged = 1  # One rare value under another name is as rare as before.
    for limit in RARE_SHARES:
        # The label itself comes back when a release is read again.
        rare = {value for value, share in shares.items() if share < limit or value == pool}
        if merged < len(rare) < len(shares):
            common = [value for value in shares if value not in rare]
            label = _other_than(common, rare, language) or _listed(column, rare) or pool
            labels = {value: label if value in rare else value for value in shares}
            levels.append(Grouping(f"merge those under {limit:.0%}", labels))
            merged = len(rare)
    return levels


def _listed(column: Column, pooled: Collection[str]) -> str | None:
    """A label such as "Yes / NA", for a few values that are common enough to be named."""
    rows = dict(zip(column.values, column.counts.tolist(), strict=True))
    if len(pooled) > _MOST_LISTED or any(not v or rows[v] < FEWEST_NAMED for v in pooled):
        return None
    label = " / ".join(sorted(pooled, key=lambda value: (-rows[value], value)))
    return None if label in rows else label


def _other_than(common: list[str], rare: Collection[str], language: Language) -> str | None:
    """A label such as "Other than Sales", unless a pooled value may be Sales after all."""
    if len(common) > 2 or len(rare) > _LONGEST_LIST or sum(map(len, common)) > _LONGEST_NAMES:
        return None
    if any(map(says_nothing, [*common, *rare])) or any(map(language.is_other, common)):
        return None
    spellings, names = [_letters(value) for value in rare], [_letters(value) for value in common]
    if any(name in other or other in name for name in names for other in spellings):
        return None
    label = language.say("other_than" if len(common) == 1 else "other_than_two", *sorted(common))
    return None if label in common else label


def _letters(value: str) -> str:
    return "".join(filter(str.isalnum, fold(value)))
