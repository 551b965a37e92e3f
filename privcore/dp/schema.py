"""What a steward declares about a dataset. All of it is public, so none may come from the rows."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise

from privcore.errors import BadInput
from privcore.formatting import listed, plain
from privcore.language import tr
from privcore.tables.table import resolve_name
from privcore.tables.values.dates import parse_date
from privcore.tables.values.numbers import parse_number

MOST_STEPS = 10_000
MOST_CATEGORIES = 1_000
_MOST_ROWS_A_PERSON = 10_000
_MOST_BINS = 12  # Unless they are declared.


def _number(text: str, about: str) -> Decimal:
    try:
        number = Decimal(text.strip())
        if abs(number) <= 10**24 and int(number.as_tuple().exponent) >= -12:
            return number
    except ArithmeticError:
        pass
    raise BadInput(
        tr(
            '"{text}" in {about} is not a number with at most 12 decimals and 24 digits.',
            text=text,
            about=about,
        )
    )


@dataclass(frozen=True)
class Bounds:
    """Values outside are clamped. Quantiles are answered in `step`s, histograms by `edges`."""

    low: Decimal
    high: Decimal
    step: Decimal
    edges: tuple[Decimal, ...]

    @classmethod
    def parse(cls, name: str, text: str, bins: str = "") -> "Bounds":
        """From LOW:HIGH or LOW:HIGH:STEP, and a number of bins or their edges."""
        numbers = [
            _number(part, tr("the bounds of {column}", column=name)) for part in text.split(":")
        ]
        if len(numbers) not in (2, 3) or numbers[0] >= numbers[1]:
            raise BadInput(
                tr("Give the bounds of {column} as lowest:highest, such as 17:90.", column=name)
            )
        low, high, span = *numbers[:2], numbers[1] - numbers[0]
        # As many decimals as are written, but at least two steps and not too many.
        coarsest, finest = _power_below(span / 10), _power_below(span / 1000)
        written = min(
            Decimal(1).scaleb(int(n.as_tuple().exponent)) for n in (low, high, Decimal(1))
        )
        usual = written if written == 1 and span > 1 else min(written, coarsest)
        step = numbers[2] if len(numbers) == 3 else max(usual, finest)
        if not span / MOST_STEPS <= step <= span:
            raise BadInput(
                tr(
                    "The step of {column} must divide its bounds in 1 to {most:,}.",
                    column=name,
                    most=MOST_STEPS,
                )
            )
        if step == 1 and low == int(low) and span == int(span) <= _MOST_BINS and not bins.strip():
            return cls(low, high, step, (*(low + n for n in range(int(span) + 1)), high))
        return cls(low, high, step, _edges(name, low, high, bins))

    @property
    def is_whole(self) -> bool:
        """Whether the bounds are written without decimals, and the step is whole."""
        exponents = (int(end.as_tuple().exponent) for end in (self.low, self.high))
        return min(exponents) >= 0 and self.step == int(self.step)

    @property
    def points(self) -> list[Decimal]:
        steps = math.ceil((self.high - self.low) / self.step)
        return [min(self.low + n * self.step, self.high) for n in range(steps + 1)]

    @property
    def labels(self) -> tuple[str, ...]:
        """The bins. Each leaves out its upper edge, except the last."""
        if self.edges[-2] == self.edges[-1]:  # Each whole number has a bin of its own.
            return tuple(map(plain, self.edges[:-1]))
        bins = [f"[{plain(low)}, {plain(high)})" for low, high in pairwise(self.edges)]
        return (*bins[:-1], bins[-1][:-1] + "]")


def _power_below(number: Decimal) -> Decimal:
    return Decimal(1).scaleb(number.adjusted())


def _edges(name: str, low: Decimal, high: Decimal, bins: str) -> tuple[Decimal, ...]:
    span = high - low
    numbers = [
        _number(part, tr("the bins of {column}", column=name))
        for part in bins.split(",")
        if part.strip()
    ]
    if not numbers:
        width = next(
            w for m in (1, 2, 5, 10) if span / (w := m * _power_below(span / 10)) <= _MOST_BINS
        )
        inner = [n * width for n in range(math.floor(low / width) + 1, math.ceil(high / width))]
    elif len(numbers) == 1 and numbers[0] in range(1, MOST_CATEGORIES + 1):
        unit = _power_below(span / numbers[0] / 100)
        inner = [
            round((low + span * n / numbers[0]) / unit) * unit for n in range(1, int(numbers[0]))
        ]
    elif 1 < len(numbers) <= MOST_CATEGORIES and all(low <= edge <= high for edge in numbers):
        inner = numbers
    else:
        raise BadInput(
            tr("Give the bins of {column} as a number, or as edges within its bounds.", column=name)
        )
    return tuple(sorted({low, *inner, high}))


def matching_key(value: str) -> str:
    """1.0 is 1, and Male is male. Stored fingerprints rest on this, so it cannot change."""
    number = parse_number(value)
    return value.casefold() if number is None else plain(number)


def comparable(value: str) -> str:
    """What is compared when a cell meets a declared or typed value: 2024/3/1 is 2024-03-01 too."""
    date = parse_date(value) if len(value) > 5 and parse_number(value) is None else None
    return date.iso() if date and date.month else matching_key(value)


@dataclass(frozen=True, kw_only=True)
class Schema:
    columns: tuple[str, ...]  # All can be filtered on; only declared ones can be summed up.
    bounds: Mapping[str, Bounds] = field(default_factory=dict)
    categories: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    person: str | None = None
    max_rows: int = 1  # The most rows that one protected unit can add or remove.

    def __post_init__(self) -> None:
        if not 1 <= self.max_rows <= _MOST_ROWS_A_PERSON:
            raise BadInput(
                tr("The cap on a person's rows must be 1 to {most:,}.", most=_MOST_ROWS_A_PERSON)
            )
        if self.person in self.columns:
            raise BadInput(
                tr("{column} tells people apart, so it cannot be asked about.", column=self.person)
            )
        if both := [name for name in self.bounds if name in self.categories]:
            raise BadInput(
                tr("Declare bounds or categories for {columns}, not both.", columns=listed(both))
            )
        for name, values in self.categories.items():
            # A value in two cells of a histogram would be counted twice for one charge.
            if not 0 < len(values) == len(set(map(matching_key, values))) <= MOST_CATEGORIES:
                raise BadInput(
                    tr(
                        "Give {column} 1 to {most:,} categories, each once.",
                        column=name,
                        most=MOST_CATEGORIES,
                    )
                )

    @property
    def declared(self) -> tuple[str, ...]:
        return tuple(n for n in self.columns if n in self.bounds or n in self.categories)

    def resolve(self, name: str) -> str:
        return resolve_name(name, self.columns)

    def labels(self, name: str) -> tuple[str, ...]:
        """A column's categories or bins, in declared order."""
        if name not in self.declared:
            raise BadInput(
                tr(
                    "{column} has no declared categories or bounds. Add the dataset with them.",
                    column=name,
                )
            )
        return self.categories[name] if name in self.categories else self.bounds[name].labels

    def to_json(self) -> str:
        bounds = {name: vars(own) for name, own in self.bounds.items()}
        return json.dumps(vars(self) | {"bounds": bounds}, default=str)

    @classmethod
    def from_json(cls, text: str) -> "Schema":
        stored = json.loads(text)
        return cls(
            columns=tuple(stored["columns"]),
            bounds={
                name: Bounds(
                    Decimal(b["low"]),
                    Decimal(b["high"]),
                    Decimal(b["step"]),
                    tuple(map(Decimal, b["edges"])),
                )
                for name, b in stored["bounds"].items()
            },
            categories={name: tuple(values) for name, values in stored["categories"].items()},
            person=stored["person"],
            max_rows=stored["max_rows"],
        )
