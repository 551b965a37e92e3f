"""A column's values in rising order, and true names for runs of them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from privcore.anonymity.hierarchies.definitions import Definition, Stretch
from privcore.anonymity.hierarchies.language import Language, capitalized, language_of
from privcore.anonymity.hierarchies.matching import Fit, best_fit, telling_values
from privcore.anonymity.hierarchies.phrases import phrase_of
from privcore.anonymity.hierarchies.ranges import join_overlapping, range_label, ranges_of
from privcore.tables.table import Column
from privcore.tables.words.headers import header_kind
from privcore.tables.words.lexicon import Kind

_ENOUGH_RANGES = 0.6  # The share of rows.
_MOST_NAMES = 3


@dataclass(frozen=True)
class Scale:
    """Values that mean the same, or overlap, share a step."""

    steps: Sequence[Sequence[str]]
    noun: str  # What the steps are, such as "levels of schooling".
    _name: Callable[[int, int], str]
    # For each customary grouping, finest first, the steps that begin a new group.
    cuts: Sequence[Sequence[int]] = ()

    def label(self, first: int, last: int) -> str:
        """A name for the steps from `first` to `last`, both included."""
        if first == last and len(self.steps[first]) == 1:
            return self.steps[first][0]
        return self._name(first, last)


def scale_of(column: Column) -> Scale | None:
    language = language_of(column)
    return find_scale(column, language, best_fit(column, language))


def find_scale(column: Column, language: Language, fit: Fit | None) -> Scale | None:
    """The scale of the file that fits, unless more of the rows hold ranges."""
    if not fit or fit.share < 1:
        rows = telling_values(column, language)
        share = sum(rows[value] for value in ranges_of(list(rows), language))
        share /= max(sum(rows.values()), 1)
        if share >= _ENOUGH_RANGES and (not fit or share > fit.share):
            return _range_scale(column, language)
    return _listed_scale(fit, language) if fit and fit.definition.steps else None


def _range_scale(column: Column, language: Language) -> Scale | None:
    ranges = ranges_of(column.values, language)
    steps = join_overlapping(ranges)
    # Codes such as 3-12 and 4-11 overlap much more than ranges do.
    if len(steps) < 2 or len(steps) <= len({r.order for r in ranges.values()}) / 2:
        return None
    of_ages = header_kind(column.name) is Kind.AGE

    def name(first: int, last: int) -> str:
        return range_label(steps[first][0], steps[last][0], language, of_ages=of_ages)

    return Scale([values for _, values in steps], "ranges", name)


@dataclass
class _Step:
    low: int
    high: int
    values: list[str]
    named: list[Stretch]  # What its values name, as far as each may reach.


def _listed_scale(fit: Fit, language: Language) -> Scale | None:
    definition = fit.definition
    alike: dict[tuple[Stretch, ...], list[str]] = defaultdict(list)
    for value, stretches in fit.meanings.items():
        alike[stretches].append(value)
    reach, place = _places(alike)
    steps: list[_Step] = []
    for meaning in sorted(alike, key=place.__getitem__):
        low, high = place[meaning]
        if not steps or low > steps[-1].high:
            steps.append(_Step(low, high, [], []))
        step = steps[-1]
        step.high = max(step.high, high)
        step.values += alike[meaning]
        if definition.own_words:
            spellings = {"".join(phrase_of(v, language.name).words): v for v in alike[meaning][::-1]}
            step.named += [Stretch(*reach[meaning], value) for value in reversed(spellings.values())]
        else:
            floor, ceiling = reach[meaning]
            step.named += [
                Stretch(max(s.low, floor), min(s.high, ceiling), language.written(s.name))
                for s in meaning
            ]
    if len(steps) < 2:
        return None
    gaps = [(n, below.high, above.low) for n, (below, above) in enumerate(pairwise(steps), 1)]
    cuts = [
        [n for n, below, above in gaps if any(below < cut <= above for cut in customary)]
        for customary in definition.cuts
    ]
    names = _Names(steps, definition, language)
    return Scale([step.values for step in steps], definition.noun, names.label, cuts)


def _places(
    meanings: Collection[tuple[Stretch, ...]],
) -> tuple[Mapping[tuple[Stretch, ...], tuple[int, int]], ...]:
    """The steps that each meaning may reach, and those at which it is placed.

    A vague name gives up the steps that the column names otherwise: beside "Bachelor's", "College"
    is less than that. Beside the equally vague "Graduate" it is placed lower, but may reach as far.
    """
    ends = {m: (min(s.low for s in m), max(s.high for s in m)) for m in meanings}
    vague = [meaning for meaning in meanings if any(stretch.vague for stretch in meaning)]
    named = {n for m, (low, high) in ends.items() if m not in vague for n in range(low, high + 1)}

    def narrowed(low: int, high: int, taken: set[int]) -> tuple[int, int]:
        free = [n for n in range(low, high + 1) if n not in taken]
        return (free[0], free[-1]) if free else (low, high)

    reach = ends | {meaning: narrowed(*ends[meaning], named) for meaning in vague}
    placed: dict[tuple[int, int], tuple[int, int]] = {}
    for low, high in sorted({reach[m] for m in vague}, key=lambda r: (r[1] - r[0], -r[0])):
        placed[low, high] = narrowed(low, high, named)
        named.update(range(low, high + 1))
    return reach, reach | {meaning: placed[reach[meaning]] for meaning in vague}


@dataclass(frozen=True)
class _Names:
    steps: Sequence[_Step]
    definition: Definition
    language: Language

    def label(self, first: int, last: int) -> str:
        label = self._label(first, last)
        return label if self.definition.own_words else capitalized(label)

    def _label(self, first: int, last: int) -> str:
        say, run = self.language.say, self.steps[first : last + 1]
        lowest = min(run[0].named, key=lambda stretch: (stretch.low, -stretch.high))
        highest = max(run[-1].named, key=lambda stretch: (stretch.high, -stretch.low))
        named = [stretch for step in run for stretch in step.named]
        ends = (min(s.low for s in named), max(s.high for s in named))
        if first == last and (widest := {s.name: s for s in named if s[:2] == ends}):
            if len(widest) <= _MOST_NAMES:
                return self.language.either(list(widest))
            return say("and_the_like", next(iter(widest)))
        customary = self._customary(first, last, *ends)
        if customary and customary[:2] == ends:
            return self.language.written(customary.name)
        from_bottom, to_top = run[0].low == 0, run[-1].high == len(self.definition.steps) - 1
        if from_bottom != to_top and self.definition.runs:
            return say("up_to", highest.name) if from_bottom else say("at_least", lowest.name)
        if customary:
            return self.language.written(customary.name)
        names = list(dict.fromkeys(stretch.name for stretch in named))
        either = say("either", "", "")
        if len(names) == 2 == len(run) and not any(either in name for name in names):
            return self.language.either(names)
        return say("from_to", lowest.name, highest.name)

    def _customary(self, first: int, last: int, low: int, high: int) -> Stretch | None:
        """The narrowest listed run that holds these steps, and no part of any other."""
        floor = self.steps[first - 1].high if first else -1
        ceiling = self.steps[last + 1].low if last + 1 < len(self.steps) else high + 10**6
        fitting = (r for r in self.definition.runs if floor < r.low <= low and high <= r.high < ceiling)
        return min(fitting, key=lambda run: run.high - run.low, default=None)
