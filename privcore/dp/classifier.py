"""Naive Bayes from noisy counts. The model is itself private, so its predictions are free."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from privcore.dp import noise
from privcore.dp.budget import Epsilon
from privcore.dp.question import Answer, Estimate
from privcore.dp.rows import NOWHERE, Rows
from privcore.dp.schema import Schema
from privcore.dp.theory import Mechanism, Noise
from privcore.errors import BadInput
from privcore.formatting import listed
from privcore.tables.table import Column, Floats, Table

_MOST_CELLS = 100_000


@dataclass(frozen=True)
class Classifier:
    schema: Schema
    target: str
    counts: Mapping[
        str, Sequence[Sequence[int]]
    ]  # For each feature, noisy rows by class and value.

    @property
    def classes(self) -> tuple[str, ...]:
        return self.schema.labels(self.target)

    def chances(self, rows: Rows) -> Floats:
        """Each row's chance of each class. A value that was not declared says nothing."""
        tables = {name: np.maximum(counts, 0) + 1.0 for name, counts in self.counts.items()}
        scores = np.tile(
            np.log(np.sum([t.sum(axis=1) for t in tables.values()], axis=0)), (rows.length, 1)
        )
        for name, table in tables.items():
            likelihoods = np.log(table / table.sum(axis=1, keepdims=True)).T
            scores += np.vstack([likelihoods, np.zeros(len(table))])[
                rows.places(name)
            ]  # NOWHERE is last.
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))

    def predict(self, table: Table) -> Table:
        """For each row: the likeliest class, its chance, and the features that were unusable."""
        rows = Rows(self.schema, len(table), lambda name: table[table.resolve(name)])
        chances = self.chances(rows)
        unused = np.column_stack([rows.places(name) == NOWHERE for name in self.counts])
        names = np.array(list(self.counts))
        return Table(
            (
                Column.of("prediction", (self.classes[n] for n in chances.argmax(axis=1).tolist())),
                Column.of(
                    "confidence", (f"{chance:.2f}" for chance in chances.max(axis=1).tolist())
                ),
                Column.of("not used", (", ".join(names[row]) for row in unused)),
            )
        )

    def to_json(self) -> str:
        return json.dumps(
            {"schema": self.schema.to_json(), "target": self.target, "counts": self.counts}
        )

    @classmethod
    def from_json(cls, text: str) -> "Classifier":
        stored = json.loads(text)
        return cls(Schema.from_json(stored["schema"]), stored["target"], stored["counts"])


def train(rows: Rows, target: str, features: Sequence[str], epsilon: Epsilon) -> Classifier:
    """One table a feature. A row is in each, so the sensitivity is the number of features."""
    schema = rows.schema
    target, features = schema.resolve(target), list(dict.fromkeys(map(schema.resolve, features)))
    classes, sizes = len(schema.labels(target)), [len(schema.labels(name)) for name in features]
    if not features or target in features or classes < 2:
        raise BadInput("Choose a target with two or more values, and other columns as features.")
    if classes * sum(sizes) > _MOST_CELLS:
        raise BadInput(
            f"{listed([target, *features])} have too many values together. Choose fewer."
        )
    labels, counts = rows.places(target), {}
    scale = noise.scale_for(len(features) * schema.max_rows, epsilon)
    for name, size in zip(features, sizes, strict=True):
        places = rows.places(name)
        cells = (labels * size + places)[(labels != NOWHERE) & (places != NOWHERE)]
        exact = np.bincount(cells, minlength=classes * size).tolist()
        counts[name] = np.reshape(noise.laplace(exact, scale), (classes, size)).tolist()
    return Classifier(schema, target, counts)


def private_accuracy(classifier: Classifier, rows: Rows, epsilon: Epsilon) -> Answer:
    """The share of stored rows predicted rightly, from noisy counts of the right and the wrong."""
    if rows.schema != classifier.schema:
        raise BadInput("The dataset's declarations have changed. Train the classifier again.")
    labels = rows.places(classifier.target)
    hits = (classifier.chances(rows).argmax(axis=1) == labels)[labels != NOWHERE]
    scale = noise.scale_for(rows.schema.max_rows, epsilon)
    right, wrong = noise.laplace([int(hits.sum()), int((~hits).sum())], scale)
    error = Noise(Mechanism.DISCRETE, scale).half_width + 1
    low, share, high = (
        min(max((right + shift) / max(right + wrong, 1), 0), 1) for shift in (-error, 0, error)
    )
    return Answer((Estimate((), round(share, 4), (low, high) if right + wrong > 0 else (0, 1)),))
