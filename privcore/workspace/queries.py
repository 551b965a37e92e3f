"""Operations on datasets, their budgets and the questions charged to them."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from privcore.dp import mechanisms
from privcore.dp.budget import Budget, Epsilon
from privcore.dp.question import Answer, Filter, Question
from privcore.dp.rows import contributions
from privcore.dp.schema import Schema
from privcore.errors import BadInput
from privcore.language import Language, tr
from privcore.tables.table import Table
from privcore.tables.values.cells import tidy_text
from privcore.workspace import accounts, charging, datasets, ledger, refusals
from privcore.workspace.datasets import Dataset
from privcore.workspace.fingerprint import Fingerprint
from privcore.workspace.gate import Gate, NotAllowed
from privcore.workspace.ledger import Charge
from privcore.workspace.samples import SAMPLE, SAMPLE_NAMES, add_sample


@dataclass(frozen=True)
class Added:
    dataset: Dataset
    joined: str | None  # The dataset whose ledger it joined, which may be its own last version.


@dataclass(frozen=True)
class Receipt:
    charge: Charge
    budget: Budget  # After the charge.


class Queries:
    def __init__(self, gate: Gate) -> None:
        self._gate = gate

    def datasets(self) -> list[Dataset]:
        """Those that the caller may know of; deleted ones too, since their spend is remembered."""
        with self._gate.operation("list datasets", "read ledgers", logged=False) as op:
            add_sample(op.db)
            found = datasets.every(op.db)
            if op.role == "analyst":
                return [
                    op.dataset(d.name) for d in found if op.who in accounts.grants(op.db, d.name)
                ]
            return found

    def dataset(self, name: str) -> Dataset:
        with self._gate.operation("open dataset", "read ledgers", name, logged=False) as op:
            add_sample(op.db)
            return op.dataset(name)

    def sample_for(self, language: Language) -> str:
        """The name of the sample in a language, which is added when first asked for."""
        with self._gate.operation("list datasets", "read ledgers", logged=False) as op:
            add_sample(op.db, language)
            return SAMPLE_NAMES[language]

    def add_dataset(
        self, name: str, table: Table, schema: Schema, total: Epsilon, *, other_people: bool = False
    ) -> Added:
        """`total` counts only for rows that are new. `other_people` overrules a mere likeness."""
        fingerprint, rows = Fingerprint.of(table), contributions(table, schema)
        with self._gate.operation("store dataset", "manage", name) as op:
            if name != tidy_text(name) or not 0 < len(name) <= 80 or not name.isprintable():
                raise BadInput(
                    tr("Give the dataset a name of 1 to 80 characters, without outer spaces.")
                )
            if name == SAMPLE or ((same := datasets.find(op.db, name)) and same.sample):
                raise BadInput(
                    tr('"{name}" is the built-in sample. Choose another name.', name=name)
                )
            known = datasets.ledger_for(op.db, name, fingerprint, other_people=other_people)
            book, joined = known or (datasets.open_ledger(op.db, total), None)
            dataset = datasets.add_version(op.db, name, book, schema, rows, fingerprint)
            op.detail = f"version {dataset.version}, budget ε = {dataset.budget.total}"
            op.detail += ", declared to be other people" * other_people
            return Added(dataset, joined)

    def rows(self, name: str, most: int = 200) -> Table:
        with self._gate.operation("view rows", "see rows", name, detail=f"up to {most:,}") as op:
            stored = datasets.rows(op.db, op.dataset(name))
            first = np.arange(min(stored.length, most))
            return Table(
                tuple(stored.column(column).take(first) for column in stored.schema.columns)
            )

    def delete_dataset(self, name: str) -> None:
        with self._gate.operation("delete dataset", "manage", name) as op:
            dataset = op.dataset(name)
            if dataset.sample:
                raise BadInput(tr("The sample cannot be deleted. Its budget can be reset."))
            datasets.drop_rows(op.db, dataset)
            op.db.execute("DELETE FROM grants WHERE dataset = ?", [name])
            op.db.execute("DELETE FROM models WHERE dataset = ?", [name])

    def set_budget(self, name: str, total: Epsilon) -> Dataset:
        with self._gate.operation("change budget", "manage", name) as op:
            dataset = op.dataset(name)
            op.detail = f"from {dataset.budget.total} to {total}"
            if total < dataset.budget.spent:
                raise BadInput(
                    tr("{spent} is already spent. Set at least that.", spent=dataset.budget.spent)
                )
            op.db.execute(
                "UPDATE ledgers SET total = ? WHERE id = ?", [total.millionths, dataset.ledger]
            )
            return op.dataset(name)

    def reset_budget(self, name: str) -> None:
        with self._gate.operation("reset budget", "manage", name) as op:
            dataset = op.dataset(name)
            if not dataset.sample:
                raise NotAllowed(refusals.NO_RESET)
            op.db.execute("DELETE FROM charges WHERE ledger = ?", [dataset.ledger])

    def ask(self, name: str, question: Question, request: str | None = None) -> Receipt:
        """Charge and answer. A `request` id that was seen before gets its answer again, free."""
        with self._gate.operation("query", "ask", name, detail=question.outline) as op:
            dataset = op.dataset(name)
            question = question.checked(dataset.schema)
            charge = charging.replayed(op, dataset, request) or charging.charge(
                op, dataset, question, request, partial(mechanisms.answer, question)
            )
            return Receipt(charge, op.dataset(name).budget)

    def earlier_answer(self, name: str, question: Question) -> Charge | None:
        """The question must be `checked`."""
        with self._gate.operation("read an answer", "ask", name, logged=False) as op:
            dataset = op.dataset(name)
            return ledger.earlier_answer(op.db, dataset, question)

    def history(self, name: str) -> list[Charge]:
        """An analyst sees their own charges; an auditor all, but no answer or filter value."""
        with self._gate.operation("read a ledger", "read ledgers", name, logged=False) as op:
            charges = ledger.history(op.db, op.dataset(name, deleted=True))
            if op.role == "auditor":
                return list(map(_for_auditors, charges))
            return [
                c for c in charges if op.role != "analyst" or (c.who, c.dataset) == (op.who, name)
            ]


def _for_auditors(charge: Charge) -> Charge:
    columns = dict.fromkeys(own.column for own in charge.question.filters)
    filters = tuple(Filter(column, "=", (tr("(hidden)"),)) for column in columns)
    return replace(charge, question=replace(charge.question, filters=filters), answer=Answer(()))
