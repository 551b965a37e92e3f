"""Operations on bulletins and synthetic tables."""

from collections.abc import Callable
from functools import partial

from privcore.dp.products import bulletin, synthesis
from privcore.dp.products.bulletin import FittedTables
from privcore.dp.products.comparison import Comparison, compare
from privcore.dp.products.synthesis import Model
from privcore.dp.question import Question
from privcore.dp.rows import Rows
from privcore.errors import BadInput
from privcore.language import tr
from privcore.workspace import charging, datasets, ledger
from privcore.workspace.gate import Gate, Operation
from privcore.workspace.queries import Receipt


class Products:
    def __init__(self, gate: Gate) -> None:
        self._gate = gate

    def make(self, name: str, question: Question, request: str | None = None) -> Receipt:
        """Charge for a bulletin or a synthesis, and store it. The charge's id finds it again."""
        action = "bulletin" if question.statistic == "bulletin" else "synthesize"
        with self._gate.operation(action, "ask", name, detail=question.outline) as op:
            dataset = op.dataset(name)
            measure: Callable[[Rows], FittedTables | Model]
            if question.statistic == "bulletin":
                question = bulletin.request(dataset.schema, question.tables, question.epsilon)
                measure = partial(bulletin.measure, question)
            else:
                question = synthesis.request(dataset.schema, question.column, question.epsilon)
                measure = partial(synthesis.measure, question)
            charge = charging.replayed(op, dataset, request) or charging.charge(
                op, dataset, question, request, lambda rows: measure(rows).to_json()
            )
            return Receipt(charge, op.dataset(name).budget)

    def bulletin(self, name: str, number: int) -> tuple[Receipt, FittedTables]:
        with self._gate.operation("read a bulletin", "ask", name, logged=False) as op:
            receipt, stored = _stored(op, name, number, "bulletin")
            return receipt, FittedTables.from_json(stored)

    def synthesis(self, name: str, number: int, *, logged: bool = False) -> tuple[Receipt, Model]:
        detail = f"from synthesis {number}"
        with self._gate.operation("draw rows", "ask", name, detail=detail, logged=logged) as op:
            receipt, stored = _stored(op, name, number, "synthesis")
            return receipt, Model.from_json(stored)

    def compare(self, name: str, number: int) -> Comparison:
        """Only the look is logged. What it showed is not kept."""
        detail = f"synthesis {number} with the real rows"
        with self._gate.operation("compare", "see rows", name, detail=detail) as op:
            model = Model.from_json(_stored(op, name, number, "synthesis")[1])
            return compare(model, datasets.rows(op.db, op.dataset(name)))


def _stored(op: Operation, name: str, number: int, kind: str) -> tuple[Receipt, str]:
    dataset = op.dataset(name, deleted=True)
    # As with a repeated question, what anyone paid for is free to all who may ask that dataset.
    for charge in ledger.history(op.db, dataset):
        granted = op.role != "analyst" or charge.dataset == name
        if granted and (charge.id, charge.question.statistic) == (number, kind):
            return Receipt(charge, dataset.budget), ledger.product(op.db, charge)
    if kind == "bulletin":
        raise BadInput(
            tr(
                '"{name}" has no bulletin with the id {number}. Its history lists the ids.',
                name=name,
                number=number,
            )
        )
    raise BadInput(
        tr(
            '"{name}" has no synthesis with the id {number}. Its history lists the ids.',
            name=name,
            number=number,
        )
    )
