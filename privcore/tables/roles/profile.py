"""What a column's values are like, whatever its header says."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property

import numpy as np

from privcore.tables.table import Column
from privcore.tables.values.kinds import kind_of, says_nothing
from privcore.tables.values.numbers import parse_number
from privcore.tables.words.lexicon import Kind
from privcore.tables.words.vocabulary import HAN

RARE = 5  # A value in fewer rows may belong to one person.
_SAMPLE = 400
_WORDS = re.compile(rf"[{HAN}]{{1,2}}|[^\W\d_{HAN}]{{2,}}")
_MEASUREMENT = (
    r"[<>≤≥(~±+-]{0,2} ?[$€£¥]?\d{1,7}(,\d{3})*(\.\d+)?\)?%?|\d{1,3}(:\d\d){1,2}(\.\d+)?"
    r"|(\d{1,4} ?([dhms]|min|sec|小?时|分钟?|[秒天]) ?){1,4}"
)
_LIST_SEPARATOR = re.compile(r" ?[;,|/+、，；┋] ?")


def count_words(text: str) -> int:
    """Two Chinese characters count as one word."""
    return len(_WORDS.findall(text[:1000]))


class Profile:
    """Shares are measured on a sample of the distinct values, less those that say nothing."""

    def __init__(self, column: Column) -> None:
        self.column, self.header = column, column.name
        values, counts = column.values, column.counts
        # By their text, so that neither the order of the rows nor streaming changes the sample.
        order = sorted(range(len(values)), key=values.__getitem__) if len(values) < 50_000 else None
        step = max(len(values) // _SAMPLE, 1)
        picked = (order or range(len(values)))[::step]
        self.rows_of = {values[n]: int(counts[n]) for n in picked if not says_nothing(values[n])}
        self.sample = list(self.rows_of)
        commonest = np.argsort(-counts)[:5].tolist()
        missing = {n for n in (*picked, *commonest) if says_nothing(values[n])}
        self.distinct = len(values) - len(missing)
        self.filled = int(counts.sum() - counts[list(missing)].sum())
        self.distinct_share = self.distinct / max(self.filled, 1)

    def share(self, test: Callable[[str], object]) -> float:
        return sum(bool(test(value)) for value in self.sample) / max(len(self.sample), 1)

    def row_share(self, test: Callable[[str], object]) -> float:
        passing = sum(rows for value, rows in self.rows_of.items() if test(value))
        return passing / max(sum(self.rows_of.values()), 1)

    def share_matching(self, pattern: str) -> float:
        return self.share(re.compile(pattern).fullmatch)

    @cached_property
    def kind(self) -> Kind:
        return kind_of(self.column)

    @cached_property
    def numbers(self) -> list[float]:
        """The sample as numbers, if nearly all of it is."""
        numbers = [float(n) for n in map(parse_number, self.sample) if n is not None]
        return numbers if len(numbers) >= 0.8 * len(self.sample) else []

    @cached_property
    def whole(self) -> bool:
        return self.share_matching("[0-9]+") >= 0.9

    @cached_property
    def measured(self) -> bool:
        """Whether the values are durations, or amounts with marks such as <5.2 and (1,200.00)."""
        return not self.whole and self.share_matching(_MEASUREMENT) >= 0.9

    @cached_property
    def length(self) -> float:
        return float(np.median([len(value) for value in self.sample] or [0]))

    @cached_property
    def words(self) -> float:
        """How many words a value usually has, or an item if values are lists."""
        items = self._items if self._is_lists else self.sample
        return float(np.median([count_words(item) for item in items] or [0]))

    @cached_property
    def _items(self) -> Counter[str]:
        items = Counter[str]()
        for value, rows in self.rows_of.items():
            for item in _LIST_SEPARATOR.split(value[:2000].casefold()):
                items[item] += rows
        return items

    @cached_property
    def _is_lists(self) -> bool:
        """Whether values combine items that many rows share, as answers to tick boxes do."""
        alone = sum(rows == 1 for rows in self._items.values())
        return (
            self._items.total() > sum(self.rows_of.values()) and alone < 0.2 * self._items.total()
        )

    @property
    def near_unique(self) -> bool:
        return self.distinct >= 8 and self.distinct_share > 0.5 and not self._is_lists

    @cached_property
    def rare(self) -> list[str]:
        """The sampled values, or items of lists, that few rows share."""
        counted = self._items if self._is_lists else self.rows_of
        return [value for value, rows in counted.items() if rows < RARE]
