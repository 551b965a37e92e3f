"""Operations on private classifiers: the data stays, and only predictions go out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from privcore.dp import classifier
from privcore.dp.budget import Epsilon
from privcore.dp.classifier import Classifier
from privcore.dp.question import Answer, Estimate, Question
from privcore.dp.rows import Rows
from privcore.errors import BadInput
from privcore.language import tr, tr_n
from privcore.tables.table import Table
from privcore.workspace import charging
from privcore.workspace.gate import Gate, Operation


@dataclass(frozen=True)
class Model:
    id: int
    classifier: Classifier
    epsilon: Epsilon
    accuracy: Estimate | None  # Noisy, and paid for.
    version: int  # Of the dataset.


class Classifiers:
    def __init__(self, gate: Gate) -> None:
        self._gate = gate

    def train(
        self,
        name: str,
        target: str,
        features: Sequence[str],
        epsilon: Epsilon,
        request: str | None = None,
        *,
        choose: bool = False,
    ) -> Model:
        with self._gate.operation(
            "train", "manage", name, detail=f"to predict {target}, ε = {epsilon}"
        ) as op:
            dataset = op.dataset(name)
            target = dataset.schema.resolve(target)
            asked = Question(statistic="classifier", column=target, epsilon=epsilon)
            if not charging.replayed(op, dataset, request):
                trained = []

                def measure(rows: Rows) -> Answer:
                    trained.append(classifier.train(rows, target, features, epsilon, choose=choose))
                    return Answer(())

                charge = charging.charge(op, dataset, asked, request, measure)
                op.db.execute(
                    "INSERT INTO models (dataset, charge, classifier) VALUES (?, ?, ?)",
                    [name, charge.id, trained[0].to_json()],
                )
            return _models(op, name)[target]

    def measure_accuracy(
        self, name: str, target: str, epsilon: Epsilon, request: str | None = None
    ) -> Model:
        with self._gate.operation(
            "measure accuracy", "manage", name, detail=f"of {target}, ε = {epsilon}"
        ) as op:
            dataset, model = op.dataset(name), _model(op, name, target)
            asked = Question(statistic="accuracy", column=target, epsilon=epsilon)
            measure = partial(classifier.private_accuracy, model.classifier, epsilon=epsilon)
            charge = charging.replayed(op, dataset, request) or charging.charge(
                op, dataset, asked, request, measure
            )
            op.db.execute(
                "UPDATE models SET accuracy = ? WHERE id = ?", [charge.answer.to_json(), model.id]
            )
            return _model(op, name, target)

    def models(self, name: str) -> dict[str, Model]:
        """The latest classifier for each target."""
        with self._gate.operation("list classifiers", "ask", name, logged=False) as op:
            return _models(op, name)

    def predict(self, name: str, table: Table, target: str | None = None) -> Table:
        """Free, since no stored row is read."""
        rows = tr_n("{count} row", "{count} rows", len(table))
        with self._gate.operation("predict", "ask", name, detail=rows) as op:
            return _model(op, name, target).classifier.predict(table)


def _models(op: Operation, name: str) -> dict[str, Model]:
    rows = op.db.execute(
        "SELECT models.id, classifier, epsilon, accuracy, number FROM models "
        "JOIN charges ON charges.id = charge JOIN versions ON versions.id = version "
        "WHERE dataset = ? ORDER BY models.id",
        [op.dataset(name).name],
    )
    found = (
        Model(
            number,
            Classifier.from_json(text),
            Epsilon(cost),
            accuracy and Answer.from_json(accuracy).estimates[0],
            version,
        )
        for number, text, cost, accuracy, version in rows
    )
    return {model.classifier.target: model for model in found}


def _model(op: Operation, name: str, target: str | None) -> Model:
    models = _models(op, name)
    if target is None and len(models) > 1:
        raise BadInput(tr("Name the target: {targets}.", targets=", ".join(models)))
    if model := models.get(target or next(iter(models), "")):
        return model
    raise BadInput(
        tr("No such classifier has been trained on this dataset. A steward can train one.")
    )
