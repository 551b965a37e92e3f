"""A column's values in rising order, and true names for runs of them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from privcore.anonymity.hierarchies.categories.definitions import Definition, Stretch
from privcore.anonymity.hierarchies.categories.language import (
    SAMPLE,
    Language,
    capitalized,
    language_of,
)
from privcore.anonymity.hierarchies.categories.matching import Fit, best_fit, telling_values
from privcore.anonymity.hierarchies.categories.phrases import phrase_of
from privcore.anonymity.hierarchies.categories.ranges import (
    Range,
    join_overlapping,
    range_label,
    ranges_of,
)
from privcore.tables.table import Column
from privcore.tables.words.headers import header_kind
from privcore.tables.words.lexicon import Kind

_ENOUGH_RANGES = 0.6  # The share of rows, or of values.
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
        ranges = ranges_of(list(rows), language)
        share = sum(rows[value] for value in ranges) / max(sum(rows.values()), 1)
        enough = share >= _ENOUGH_RANGES or len(ranges) > max(_ENOUGH_RANGES * len(rows), 2)
        if enough and (not fit or share > fit.share):
            if len(column.values) > SAMPLE:
                ranges = ranges_of(column.values, language)
            return _range_scale(column, ranges, language)
    return _listed_scale(fit, language) if fit and fit.definition.steps else None


def _range_scale(column: Column, ranges: Mapping[str, Range], language: Language) -> Scale | None:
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
    reach, place = _narrowed(alike)
    ends = {meaning: _ends([place[stretch] for stretch in meaning]) for meaning in alike}
    steps: list[_Step] = []
    for meaning in sorted(alike, key=lambda m: (ends[m], any(s.vague for s in m), m)):
        low, high = ends[meaning]
        if not steps or low > steps[-1].high:
            steps.append(_Step(low, high, [], []))
        step, named = steps[-1], [reach[stretch] for stretch in meaning]
        step.high = max(step.high, high)
        step.values += alike[meaning]
        if definition.own_words:
            spellings = {"".join(phrase_of(v, language.name).words): v for v in alike[meaning]}
            step.named += [Stretch(*_ends(named), value) for value in spellings.values()]
        else:
            step.named += [s._replace(name=language.written(s.name)) for s in named]
    if len(steps) < 2:
        return None
    gaps = [(n, below.high, above.low) for n, (below, above) in enumerate(pairwise(steps), 1)]
    cuts = [
        [n for n, below, above in gaps if any(below < cut <= above for cut in customary)]
        for customary in definition.cuts
    ]
    names = _Names(steps, definition, language)
    return Scale([step.values for step in steps], definition.noun, names.label, cuts)


def _ends(stretches: Sequence[Stretch]) -> tuple[int, int]:
    return min(s.low for s in stretches), max(s.high for s in stretches)


def _narrowed(
    meanings: Collection[tuple[Stretch, ...]],
) -> tuple[Mapping[Stretch, Stretch], Mapping[Stretch, Stretch]]:
    """The steps that each name may reach, and those at which it is placed.

    A vague name gives up the steps that the column names otherwise: beside "Bachelor's", "College"
    is less than that. Beside the equally vague "Graduate" it is placed lower, but may reach as far.
    """
    reach = {stretch: stretch for meaning in meanings for stretch in meaning}
    vague = {stretch for stretch in reach if stretch.vague and stretch.low < stretch.high}
    taken = {n for stretch in reach.keys() - vague for n in range(stretch.low, stretch.high + 1)}

    def narrowed(stretch: Stretch) -> Stretch:
        free = [n for n in range(stretch.low, stretch.high + 1) if n not in taken]
        return stretch._replace(low=free[0], high=free[-1]) if free else stretch

    reach |= {stretch: narrowed(stretch) for stretch in vague}
    place = dict(reach)
    for low, high in sorted({reach[s][:2] for s in vague}, key=lambda r: (r[1] - r[0], -r[0])):
        place |= {s: narrowed(reach[s]) for s in vague if reach[s][:2] == (low, high)}
        taken.update(range(low, high + 1))
    return reach, place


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
        ends = _ends(named)
        if first == last and (widest := {s.name: s for s in named if s[:2] == ends}):
            if len(widest) <= _MOST_NAMES:
                return self.language.either(list(widest))
            return say("and_the_like", next(iter(widest)))
        customary = self._customary(first, last, *ends)
        if customary and customary.high - customary.low <= ends[1] - ends[0] + 1:  # A close fit.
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
        ceiling = (
            self.steps[last + 1].low if last + 1 < len(self.steps) else len(self.definition.steps)
        )
        fitting = (
            r for r in self.definition.runs if floor < r.low <= low and high <= r.high < ceiling
        )
        return min(fitting, key=lambda run: run.high - run.low, default=None)
