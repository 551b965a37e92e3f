"""Everything that can be done to the store. Each operation is one transaction."""

import secrets
from dataclasses import dataclass
from sqlite3 import Connection

from privcore.dp import mechanisms
from privcore.dp.budget import Budget, Epsilon
from privcore.dp.declaring import declare
from privcore.dp.question import Question
from privcore.dp.rows import contributions
from privcore.dp.schema import Schema
from privcore.errors import BadInput, Refused
from privcore.resources import SAMPLES
from privcore.tables.cells import tidy_text
from privcore.tables.reading import read_bytes
from privcore.tables.table import Table
from privcore.workspace import datasets, ledger
from privcore.workspace.datasets import Dataset
from privcore.workspace.fingerprint import Fingerprint
from privcore.workspace.ledger import Charge
from privcore.workspace.store import Store

SAMPLE = "service-sample"


@dataclass(frozen=True)
class Added:
    dataset: Dataset
    joined: str | None  # The dataset whose ledger it joined, which may be its own last version.


@dataclass(frozen=True)
class Receipt:
    charge: Charge
    budget: Budget  # After the charge.


class Workspace:
    def __init__(self, store: Store | None = None) -> None:
        self._store = store or Store()

    def datasets(self) -> list[Dataset]:
        """Deleted ones too, since their spend is remembered."""
        with self._store.transaction() as db:
            _add_sample(db)
            return datasets.every(db)

    def dataset(self, name: str) -> Dataset:
        with self._store.transaction() as db:
            _add_sample(db)
            return datasets.get(db, name)

    def add_dataset(
        self, name: str, table: Table, schema: Schema, total: Epsilon, *, other_people: bool = False
    ) -> Added:
        """`total` counts only for rows that are new. `other_people` overrules a mere likeness."""
        if name != tidy_text(name) or not 0 < len(name) <= 80 or not name.isprintable():
            raise BadInput("Give the dataset a name of 1 to 80 characters, without outer spaces.")
        if name == SAMPLE:
            raise BadInput(f'"{SAMPLE}" is the built-in sample. Choose another name.')
        fingerprint, rows = Fingerprint.of(table), contributions(table, schema)
        with self._store.transaction() as db:
            known = datasets.ledger_for(db, name, fingerprint, other_people=other_people)
            book, joined = known or (datasets.open_ledger(db, total), None)
            return Added(datasets.add_version(db, name, book, schema, rows, fingerprint), joined)

    def delete_dataset(self, name: str) -> None:
        with self._store.transaction() as db:
            dataset = datasets.get(db, name)
            if dataset.sample:
                raise BadInput("The sample cannot be deleted. Its budget can be reset.")
            datasets.drop_rows(db, dataset)

    def set_budget(self, name: str, total: Epsilon) -> Dataset:
        with self._store.transaction() as db:
            dataset = datasets.get(db, name)
            if total < dataset.budget.spent:
                raise BadInput(f"{dataset.budget.spent} is already spent. Set at least that.")
            db.execute(
                "UPDATE ledgers SET total = ? WHERE id = ?", [total.millionths, dataset.ledger]
            )
            return datasets.get(db, name)

    def reset_budget(self, name: str) -> None:
        with self._store.transaction() as db:
            dataset = datasets.get(db, name)
            if not dataset.sample:
                raise Refused(
                    "Only the sample's budget can be reset: real answers cannot be unseen."
                )
            db.execute("DELETE FROM charges WHERE ledger = ?", [dataset.ledger])

    def ask(self, name: str, question: Question, request: str | None = None) -> Receipt:
        """Charge and answer. A `request` id that was seen before gets its answer again, free."""
        with self._store.transaction() as db:
            dataset = datasets.get(db, name)
            if request and (charge := ledger.by_request(db, dataset, request)):
                return Receipt(charge, dataset.budget)
            question = question.checked(dataset.schema)
            dataset.budget.check(question.epsilon)
            answer = mechanisms.answer(question, datasets.rows(db, dataset))
            charge = ledger.record(db, dataset, request or secrets.token_hex(16), question, answer)
            return Receipt(charge, datasets.get(db, name).budget)

    def earlier_answer(self, name: str, question: Question) -> Charge | None:
        with self._store.transaction() as db:
            dataset = datasets.get(db, name)
            return ledger.earlier_answer(db, dataset, question.checked(dataset.schema))

    def history(self, name: str) -> list[Charge]:
        with self._store.transaction() as db:
            return ledger.history(db, datasets.get(db, name, deleted=True))


def _add_sample(db: Connection) -> None:
    if datasets.find(db, SAMPLE):
        return
    table = read_bytes((SAMPLES / "service_records.csv").read_bytes()).table
    # Taking categories from the rows is harmless here only because nobody in them exists.
    categories = {name: sorted(table[name].values) for name in ("postcode", "sex", "service")}
    schema = declare(table, bounds={"age": "20:80"}, categories=categories)
    book = datasets.open_ledger(db, Epsilon.parse("1"), sample=True)
    datasets.add_version(db, SAMPLE, book, schema, table, Fingerprint.of(table))
