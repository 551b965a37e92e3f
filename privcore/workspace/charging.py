"""The one way to spend: check the budget, measure the rows, and record the charge."""

from collections.abc import Callable

from privcore.dp.question import Answer, Question
from privcore.dp.rows import Rows
from privcore.workspace import datasets, ledger, refusals
from privcore.workspace.datasets import Dataset
from privcore.workspace.gate import NotAllowed, Operation
from privcore.workspace.ledger import Charge


def replayed(op: Operation, dataset: Dataset, request: str | None) -> Charge | None:
    """A request id that was seen before gets its charge again, free and with no second entry."""
    charge = ledger.by_request(op.db, dataset, request) if request else None
    op.logged = charge is None
    return charge


def _check_unit(op: Operation, dataset: Dataset) -> None:
    """A charge must not void the guarantee of another dataset that shares the ledger."""
    own = dataset.schema
    for other in datasets.every(op.db):
        promised = other.ledger == dataset.ledger and not (other.deleted or other.other_units)
        if (
            promised
            and other.schema.person
            and not datasets.holds(own.person, own.max_rows, other.schema.person)
        ):
            raise NotAllowed(refusals.OTHER_UNIT)


def charge(
    op: Operation,
    dataset: Dataset,
    question: Question,
    request: str | None,
    measure: Callable[[Rows], Answer | str],
) -> Charge:
    """`measure` gives an answer, or a product as JSON, for exactly the question's ε."""
    dataset.budget.check(question.epsilon)
    if dataset.share:
        dataset.share.check(question.epsilon, share=True)
    _check_unit(op, dataset)
    result = measure(datasets.rows(op.db, dataset))
    return ledger.record(op.db, dataset, request, op.who, question, result)
