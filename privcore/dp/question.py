"""A question to a dataset, and its noisy answer."""

import json
import math
import re
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, get_args

import numpy as np

from privcore.dp.budget import Epsilon
from privcore.dp.rows import numbers_in
from privcore.dp.schema import Schema, comparable
from privcore.errors import BadInput
from privcore.language import Message, constant, english, said, tr
from privcore.tables.table import Column, Mask
from privcore.tables.values.cells import tidy_text

Statistic = Literal["count", "sum", "mean", "median", "quantile", "histogram"]
STATISTICS: tuple[Statistic, ...] = get_args(Statistic)

_MOST_CELLS = 10_000
_MOST_CANDIDATES = 200_000
_COMPARISONS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}
_NAMES = {
    str(name): name
    for name in (
        constant("count"),
        constant("sum"),
        constant("mean"),
        constant("median"),
        constant("quantile"),
        constant("histogram"),
        constant("classifier"),
        constant("accuracy"),
    )
}


def statistic_name(statistic: str) -> str:
    return str(said(_NAMES.get(statistic, statistic)))


def rank_note(places: int) -> str:
    return tr(
        "There is no interval: its width would depend on the private values. 95% of the time the "
        "answer is within {places:,} places of the right one in the sorted list.",
        places=places,
    )


@dataclass(frozen=True, order=True)
class Filter:
    """`=` and `!=` take any number of values; the comparisons take one number."""

    column: str
    operator: str
    values: tuple[str, ...]

    @classmethod
    def parse(cls, text: str, schema: Schema) -> "Filter":
        """From sex=Male, sex!=Male, job=vet,nurse or age>=65."""
        signs = list(re.finditer("!=|<=|>=|[=<>]", text))
        if not signs:
            raise BadInput(tr("A filter should look like sex=Male or age>=65."))
        sign = next((s for s in signs if text[: s.start()] in schema.columns), signs[0])
        column, value = schema.resolve(text[: sign.start()]), text[sign.end() :]
        whole = value in schema.categories.get(column, ())
        return cls(column, sign[0], tuple(map(tidy_text, [value] if whole else value.split(","))))

    def __post_init__(self) -> None:
        if self.operator not in ("=", "!=", *_COMPARISONS):
            raise BadInput(tr("A filter compares with =, !=, <, <=, > or >=."))
        if self.operator in _COMPARISONS and (
            len(self.values) != 1 or math.isnan(numbers_in(self.values)[0])
        ):
            raise BadInput(
                tr("Compare {column} with one number, as in age>=65.", column=self.column)
            )

    def __str__(self) -> str:
        values = tr(" or ").join(map(said, self.values))
        return f"{self.column} {self.operator} {values}"

    def names_undeclared(self, schema: Schema) -> bool:
        declared = set(map(comparable, schema.categories.get(self.column, self.values)))
        by_value = self.operator in ("=", "!=")
        return by_value and not declared.issuperset(map(comparable, self.values))

    def keeps(self, column: Column) -> Mask:
        if self.operator in _COMPARISONS:
            kept = _COMPARISONS[self.operator](
                numbers_in(column.values), numbers_in(self.values)[0]
            )
        else:
            wanted = set(map(comparable, self.values))
            kept = np.array([comparable(v) in wanted for v in column.values]) ^ (
                self.operator == "!="
            )
        return np.take(kept, column.codes)


@dataclass(frozen=True, kw_only=True)
class Question:
    statistic: Statistic | Literal["classifier", "accuracy", "bulletin", "synthesis"]
    epsilon: Epsilon
    column: str | None = None
    filters: tuple[Filter, ...] = ()
    group_by: str | None = None
    quantile: float = 0.5
    tables: tuple[tuple[str, ...], ...] = ()  # Of a bulletin.

    def checked(self, schema: Schema) -> "Question":
        """The question in its one spelling. Whether it is valid depends on the schema alone."""
        if self.statistic not in STATISTICS:
            raise BadInput(
                tr("Choose a statistic from {statistics}.", statistics=", ".join(STATISTICS))
            )
        column, group_by = (
            n if n is None else schema.resolve(n) for n in (self.column, self.group_by)
        )
        if column is None and self.statistic != "count":
            raise BadInput(
                tr(
                    "Name the column to take the {statistic} of.",
                    statistic=statistic_name(self.statistic),
                )
            )
        cells = len(schema.labels(group_by)) if group_by else 1
        if column and self.statistic == "histogram":
            cells *= len(schema.labels(column))
        elif column and self.statistic != "count" and column not in schema.bounds:
            raise BadInput(
                tr("{column} has no declared bounds. Add the dataset with them.", column=column)
            )
        ranked = column and self.statistic in ("median", "quantile")
        if cells > _MOST_CELLS or (
            ranked and cells * len(schema.bounds[str(column)].points) > _MOST_CANDIDATES
        ):
            raise BadInput(tr("The answer would have too many cells. Group by a coarser column."))
        quantile = self.quantile if self.statistic == "quantile" else 0.5
        if not 0 < quantile < 1 or quantile != round(quantile, 3):
            raise BadInput(
                tr("A quantile is between 0 and 1 with at most three decimals, such as 0.9.")
            )
        filters = {
            Filter(schema.resolve(f.column), f.operator, tuple(sorted(f.values)))
            for f in self.filters
        }
        return replace(
            self,
            column=column,
            group_by=group_by,
            quantile=quantile,
            filters=tuple(sorted(filters)),
        )

    def __str__(self) -> str:
        """In the current language."""
        return str(self._described())

    def _described(self) -> str:
        if self.statistic == "bulletin":
            return tr(
                "bulletin of {tables}", tables="; ".join(" × ".join(own) for own in self.tables)
            )
        if self.statistic == "synthesis" and self.column:
            return tr("synthetic rows around {column}", column=self.column)
        if self.statistic == "synthesis":
            return tr("synthetic rows")
        what = statistic_name(self.statistic)
        if self.statistic == "quantile":
            what = tr("{share} quantile", share=format(self.quantile, "g"))
        text = tr("{statistic} of {column}", statistic=what, column=self.column or "rows")
        if self.statistic == "count" and not self.column:
            text = tr("count of rows")
        if self.group_by:
            text = tr("{question} by {group}", question=text, group=self.group_by)
        if self.filters:
            conditions = tr(" and ").join(map(str, self.filters))
            text = tr("{question} where {conditions}", question=text, conditions=conditions)
        return text

    @property
    def kind(self) -> str:
        return "question" if self.statistic in STATISTICS else self.statistic

    @property
    def outline(self) -> str:
        """For the log: no filter's value, which could be a cell's."""
        filtered = ", ".join(dict.fromkeys(condition.column for condition in self.filters))
        asked = english(Message(replace(self, filters=())._described))
        return f"{asked}{f' filtered on {filtered}' * bool(filtered)}, ε = {self.epsilon}"

    def to_json(self) -> str:
        stored = asdict(self) | {"epsilon": str(self.epsilon)}
        if not self.tables:  # A stored answer is found by this text, which must stay the same.
            del stored["tables"]
        return json.dumps(stored, sort_keys=True)

    @classmethod
    def from_json(cls, text: str) -> "Question":
        stored = json.loads(text)
        filters = tuple(
            Filter(f["column"], f["operator"], tuple(f["values"])) for f in stored["filters"]
        )
        tables = tuple(map(tuple, stored.get("tables", ())))
        epsilon = Epsilon.parse(stored["epsilon"])
        return cls(**stored | {"epsilon": epsilon, "filters": filters, "tables": tables})


@dataclass(frozen=True)
class Estimate:
    labels: tuple[str, ...]  # The group, then the histogram's cell, where there are such.
    value: float
    interval: tuple[float, float] | None


@dataclass(frozen=True)
class Answer:
    estimates: tuple[Estimate, ...]
    note: str = ""  # Why there is no interval, if there is none.

    def nested(self, field: Literal["value", "interval"]) -> Any:
        """A bare figure, or figures in dictionaries by their labels."""
        root: dict[str, Any] = {}
        for estimate in self.estimates:
            place, path = root, ("", *estimate.labels)
            for label in path[:-1]:
                place = place.setdefault(label, {})
            place[path[-1]] = getattr(estimate, field)
        return None if field == "interval" and self.note else root[""]

    def to_json(self) -> str:
        return json.dumps(asdict(self) | {"note": english(self.note)})

    @classmethod
    def from_json(cls, text: str) -> "Answer":
        stored = json.loads(text)
        estimates = (
            Estimate(tuple(e["labels"]), e["value"], e["interval"] and tuple(e["interval"]))
            for e in stored["estimates"]
        )
        places = re.search(r"within ([\d,]+) places", stored["note"])  # It is stored in English.
        note = rank_note(int(places[1].replace(",", ""))) if places else stored["note"]
        return cls(tuple(estimates), note)
