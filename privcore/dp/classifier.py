"""Naive Bayes from noisy counts. The model is itself private, so its predictions are free."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from privcore.dp import noise
from privcore.dp.budget import Epsilon
from privcore.dp.products.marginals import Counter
from privcore.dp.question import Answer, Estimate
from privcore.dp.rows import NOWHERE, Rows
from privcore.dp.schema import Schema
from privcore.dp.theory import Mechanism, Noise
from privcore.errors import BadInput
from privcore.formatting import listed
from privcore.language import tr
from privcore.tables.table import Column, Floats, Ints, Table

_MOST_CELLS = 100_000
_SUREST = 0.99  # Naive Bayes counts related features twice, so its chances run too high.
_MOST_CHOSEN, _CHOOSING = 5, Fraction(1, 4)


@dataclass(frozen=True)
class Classifier:
    schema: Schema
    target: str
    counts: Mapping[
        str, Sequence[Sequence[int]]
    ]  # For each feature, noisy rows by class and value.

    scale: float = 0.0  # Of the noise in the counts. One that was stored without it is not shrunk.

    @cached_property
    def _class_rows(self) -> Floats:
        tables = [np.array(counts) for counts in self.counts.values()]
        if not self.scale:
            return np.asarray(np.mean([(np.maximum(t, 0) + 1).sum(axis=1) for t in tables], axis=0))
        weights = [1 / table.shape[1] for table in tables]
        rows = np.average([table.sum(axis=1) for table in tables], axis=0, weights=weights)
        return np.asarray(np.maximum(rows, 0) + 1 + self.scale)

    @property
    def baseline(self) -> float:
        """The share that always guessing the commonest class gets right, by the noisy counts."""
        return float(self._class_rows.max() / self._class_rows.sum())

    def _likelihoods(self, name: str) -> Floats:
        """Shrunk towards saying nothing, as far as noise alone explains the table (James–Stein)."""
        noisy = np.array(self.counts[name], dtype=float)
        values = np.maximum(noisy.sum(axis=0), 0) + 1 + self.scale
        unrelated = np.outer(self._class_rows, values / values.sum())
        spread = np.mean((noisy - unrelated) ** 2)
        trust = max(1 - 2 * self.scale**2 / spread, 0) if spread else 1
        table = trust * np.maximum(noisy, 0) + (1 - trust) * unrelated + 1 + self.scale / 2
        return np.asarray(table / table.sum(axis=1, keepdims=True))

    @property
    def classes(self) -> tuple[str, ...]:
        return self.schema.labels(self.target)

    def chances(self, rows: Rows) -> Floats:
        """Each row's chance of each class. A value that was not declared says nothing."""
        scores = np.tile(np.log(self._class_rows), (rows.length, 1))
        for name in self.counts:
            evidence = np.vstack([np.log(self._likelihoods(name)).T, np.zeros(len(self.classes))])
            scores += evidence[rows.places(name)]  # NOWHERE is last.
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
                    "confidence",
                    (f"{min(chance, _SUREST):.2f}" for chance in chances.max(axis=1).tolist()),
                ),
                Column.of("not used", (", ".join(names[row]) for row in unused)),
            )
        )

    def to_json(self) -> str:
        return json.dumps(
            {
                "schema": self.schema.to_json(),
                "target": self.target,
                "counts": self.counts,
                "scale": self.scale,
            }
        )

    @classmethod
    def from_json(cls, text: str) -> "Classifier":
        stored = json.loads(text)
        return cls(**stored | {"schema": Schema.from_json(stored["schema"])})


def train(
    rows: Rows, target: str, features: Sequence[str], epsilon: Epsilon, *, choose: bool = False
) -> Classifier:
    """One table a feature. A row is in each, so the sensitivity is the number of features.

    With `choose`, a part of ε picks the few features that tell most, if there are many.
    """
    schema = rows.schema
    target, features = schema.resolve(target), list(dict.fromkeys(map(schema.resolve, features)))
    classes, sizes = len(schema.labels(target)), [len(schema.labels(name)) for name in features]
    if not features or target in features or classes < 2:
        raise BadInput(
            tr("Choose a target with two or more values, and other columns as features.")
        )
    if classes * sum(sizes) > _MOST_CELLS:
        raise BadInput(
            tr(
                "{columns} have too many values together. Choose fewer.",
                columns=listed([target, *features]),
            )
        )
    counter, share = Counter(rows, [target, *features]), Fraction(1)
    exact = {name: counter.exact((target, name))[:-1, :-1] for name in features}
    if choose and len(features) > 2 * _MOST_CHOSEN:
        features, share = _telling(exact, schema.max_rows, epsilon), 1 - _CHOOSING
    scale = noise.scale_for(len(features) * schema.max_rows, epsilon, share)
    counts = {
        name: np.reshape(
            noise.laplace(exact[name].ravel().tolist(), scale), exact[name].shape
        ).tolist()
        for name in features
    }
    return Classifier(schema, target, counts, scale)


def _telling(tables: Mapping[str, Ints], cap: int, epsilon: Epsilon) -> list[str]:
    """By the rows that each feature alone would get right, which one row raises by at most 1."""
    scores = {name: -int(table.max(axis=0).sum()) for name, table in tables.items()}
    scale = noise.scale_for(2 * cap, epsilon, _CHOOSING / _MOST_CHOSEN)
    chosen = []
    for _ in range(_MOST_CHOSEN):
        chosen.append(list(scores)[noise.noisy_least(list(scores.values()), scale)])
        del scores[chosen[-1]]
    return chosen


def private_accuracy(classifier: Classifier, rows: Rows, epsilon: Epsilon) -> Answer:
    """The share of stored rows predicted rightly, from noisy counts of the right and the wrong."""
    if rows.schema != classifier.schema:
        raise BadInput(tr("The dataset's declarations have changed. Train the classifier again."))
    labels = rows.places(classifier.target)
    hits = (classifier.chances(rows).argmax(axis=1) == labels)[labels != NOWHERE]
    scale = noise.scale_for(rows.schema.max_rows, epsilon)
    right, wrong = noise.laplace([int(hits.sum()), int((~hits).sum())], scale)
    error = Noise(Mechanism.DISCRETE, scale).half_width + 1
    low, share, high = (
        min(max((right + shift) / max(right + wrong, 1), 0), 1) for shift in (-error, 0, error)
    )
    return Answer((Estimate((), round(share, 4), (low, high) if right + wrong > 0 else (0, 1)),))
