"""Operations on private classifiers: the data stays, and only predictions go out."""

from collections.abc import Sequence
from dataclasses import dataclass

from privcore.dp import classifier
from privcore.dp.budget import Epsilon
from privcore.dp.classifier import Classifier
from privcore.dp.question import Answer, Estimate, Question
from privcore.errors import BadInput
from privcore.formatting import counted
from privcore.tables.table import Table
from privcore.workspace import datasets, ledger
from privcore.workspace.gate import Gate, Operation


@dataclass(frozen=True)
class Model:
    id: int
    classifier: Classifier
    epsilon: Epsilon
    accuracy: Estimate | None  # Noisy, and paid for.


class Classifiers:
    def __init__(self, gate: Gate) -> None:
        self._gate = gate

    def train(self, name: str, target: str, features: Sequence[str], epsilon: Epsilon) -> Model:
        with self._gate.operation(
            "train", "manage", name, detail=f"to predict {target}, ε = {epsilon}"
        ) as op:
            dataset = op.dataset(name)
            dataset.budget.check(epsilon)
            trained = classifier.train(datasets.rows(op.db, dataset), target, features, epsilon)
            asked = Question(statistic="classifier", column=trained.target, epsilon=epsilon)
            charge = ledger.record(op.db, dataset, None, op.who, asked, Answer(()))
            op.db.execute(
                "INSERT INTO models (dataset, charge, classifier) VALUES (?, ?, ?)",
                [name, charge.id, trained.to_json()],
            )
            return _models(op, name)[trained.target]

    def measure_accuracy(self, name: str, target: str, epsilon: Epsilon) -> Model:
        with self._gate.operation(
            "measure accuracy", "manage", name, detail=f"of {target}, ε = {epsilon}"
        ) as op:
            dataset, model = op.dataset(name), _model(op, name, target)
            dataset.budget.check(epsilon)
            answer = classifier.private_accuracy(
                model.classifier, datasets.rows(op.db, dataset), epsilon
            )
            ledger.record(
                op.db,
                dataset,
                None,
                op.who,
                Question(statistic="accuracy", column=target, epsilon=epsilon),
                answer,
            )
            op.db.execute(
                "UPDATE models SET accuracy = ? WHERE id = ?", [answer.to_json(), model.id]
            )
            return _model(op, name, target)

    def models(self, name: str) -> dict[str, Model]:
        """The latest classifier for each target."""
        with self._gate.operation("list classifiers", "ask", name, logged=False) as op:
            return _models(op, name)

    def predict(self, name: str, table: Table, target: str | None = None) -> Table:
        """Free, since no stored row is read."""
        with self._gate.operation("predict", "ask", name, detail=counted(len(table), "row")) as op:
            return _model(op, name, target).classifier.predict(table)


def _models(op: Operation, name: str) -> dict[str, Model]:
    rows = op.db.execute(
        "SELECT models.id, classifier, epsilon, accuracy FROM models JOIN charges ON charges.id "
        "= charge WHERE dataset = ? ORDER BY models.id",
        [op.dataset(name).name],
    )
    found = (
        Model(
            number,
            Classifier.from_json(text),
            Epsilon(cost),
            accuracy and Answer.from_json(accuracy).estimates[0],
        )
        for number, text, cost, accuracy in rows
    )
    return {model.classifier.target: model for model in found}


def _model(op: Operation, name: str, target: str | None) -> Model:
    models = _models(op, name)
    if target is None and len(models) > 1:
        raise BadInput(f"Name the target: {', '.join(models)}.")
    if model := models.get(target or next(iter(models), "")):
        return model
    raise BadInput("No such classifier has been trained on this dataset. A steward can train one.")
