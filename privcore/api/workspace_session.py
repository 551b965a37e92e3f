"""A workspace as a page or a command uses it: with accounts, and with steps between its calls."""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import pandas as pd

from privcore.api.products import SyntheticTable
from privcore.api.queries import Amount, Workspace, epsilon_of
from privcore.api.query_results import Predictions, StoredDataset
from privcore.dp.mechanisms import half_width
from privcore.dp.products import bulletin, synthesis
from privcore.dp.products.comparison import Comparison
from privcore.dp.products.drawing import most_rows, usual_rows
from privcore.dp.question import Filter, Question, Statistic
from privcore.dp.schema import Schema
from privcore.errors import BadInput
from privcore.language import current, tr
from privcore.present import product_text
from privcore.tables.table import Column, Table
from privcore.workspace.accounts import Account
from privcore.workspace.classifiers import Model
from privcore.workspace.datasets import Dataset
from privcore.workspace.gate import Caller
from privcore.workspace.ledger import Charge
from privcore.workspace.operations import Operations
from privcore.workspace.store import Store


@dataclass(frozen=True)
class Quote:
    """What a question would cost and give. It rests on the declarations, never on the rows."""

    dataset: Dataset
    question: Question
    half_width: float | None
    earlier: Charge | None  # The same question's stored answer, which is free.


class WorkspaceSession(Workspace):
    """Adds to the public methods. `gate` says who the caller is; `oversight` manages accounts."""

    def __init__(self, store: Store, caller: Caller) -> None:
        self._path, self._operations = store.path, Operations(store, caller)
        self.gate, self.oversight = self._operations.gate, self._operations.oversight

    @classmethod
    def of_command(cls) -> Self:
        return cls(Store(), Caller("command line"))

    @classmethod
    def of_page(cls, account: Account | None, store: Store | None = None) -> Self:
        return cls(store or Store(), Caller("page", account))

    def cannot_be_made(self) -> str:
        """Why there can be no workspace here, if so. One that exists and fails is an error."""
        try:
            self.gate.has_accounts()
        except BadInput as error:
            if os.path.exists(self._path):  # noqa: PTH110 (Path.exists raises without permission)
                raise
            return error.message
        return ""

    def declared(self) -> dict[str, Dataset]:
        """The datasets with their declarations, and the caller's share of each budget."""
        return {dataset.name: dataset for dataset in self._operations.queries.datasets()}

    def sample_name(self) -> str:
        """The built-in dataset in the visitor's language."""
        return self._operations.queries.sample_for(current())

    def charges(self, name: str) -> list[Charge]:
        return self._operations.queries.history(name)

    def rows(self, name: str) -> pd.DataFrame:
        return self._operations.queries.rows(name).to_pandas()

    def reset_budget(self, name: str) -> None:
        self._operations.queries.reset_budget(name)

    def grant(self, name: str, analyst: str, share: Amount | None) -> None:
        amount = None if share is None else epsilon_of(share, tr("The share"))
        self.oversight.grant(self.dataset(name).name, analyst, amount)

    def store_table(
        self, name: str, table: Table, schema: Schema, *, budget: Amount, other_people: bool
    ) -> StoredDataset:
        return self._store(name, table, schema, epsilon_of(budget, tr("The budget")), other_people)

    def quote(
        self,
        dataset: Dataset,
        statistic: Statistic,
        column: str | None,
        *,
        epsilon: Amount,
        where: Iterable[Filter],
        group_by: str | None,
        quantile: float,
    ) -> Quote:
        question = Question(
            statistic=statistic,
            epsilon=epsilon_of(epsilon),
            column=column,
            filters=tuple(where),
            group_by=group_by,
            quantile=quantile,
        ).checked(dataset.schema)
        return self._quoted(dataset, question, half_width(question, dataset.schema))

    def quote_bulletin(
        self, dataset: Dataset, tables: Iterable[Iterable[str]], epsilon: Amount
    ) -> tuple[Quote, str]:
        """Also the error to expect, in words."""
        question = bulletin.request(dataset.schema, tables, epsilon_of(epsilon))
        noise = bulletin.expected_noise(dataset.schema, question)
        cells = bulletin.cell_count(dataset.schema, question.tables)
        expected = product_text.expected_error(noise, len(question.tables), cells)
        return self._quoted(dataset, question), expected

    def quote_synthesis(self, dataset: Dataset, target: str | None, epsilon: Amount) -> Quote:
        return self._quoted(dataset, synthesis.request(dataset.schema, target, epsilon_of(epsilon)))

    def _quoted(self, dataset: Dataset, question: Question, error: float | None = None) -> Quote:
        earlier = self._operations.queries.earlier_answer(dataset.name, question)
        return Quote(dataset, question, error, earlier)

    def pay(self, quote: Quote, token: str) -> None:
        """Charge and store the result. The same token and question are charged only once."""
        question, operations = quote.question, self._operations
        make = operations.queries.ask if question.kind == "question" else operations.products.make
        make(quote.dataset.name, question, _request(token, quote.dataset, question.to_json()))

    def synthesis(self, name: str, number: int) -> tuple[str, int, int]:
        """What to say of a stored one, its usual number of rows, and the most that can be drawn."""
        model = self._operations.products.synthesis(name, number)[1]
        return product_text.about_synthesis(model), usual_rows(model), most_rows(model.schema)

    def preview(self, name: str, number: int) -> SyntheticTable:
        return SyntheticTable(*self._operations.products.synthesis(name, number), 8, paid=False)

    def compare(self, name: str, number: int) -> Comparison:
        return self._operations.products.compare(name, number)

    def train_once(
        self, dataset: Dataset, target: str, features: Sequence[str], epsilon: Amount, token: str
    ) -> None:
        """With no `features`, they are chosen among the declared columns."""
        others = [name for name in dataset.schema.declared if name != target]
        request = _request(token, dataset, f"train {target} {features} {epsilon}")
        self._operations.classifiers.train(
            dataset.name,
            target,
            features or others,
            epsilon_of(epsilon),
            request,
            choose=not features,
        )

    def models(self, name: str) -> dict[str, Model]:
        return self._operations.classifiers.models(name)

    def measure_accuracy(self, dataset: Dataset, target: str, epsilon: Amount, token: str) -> None:
        request = _request(token, dataset, f"measure {target}")
        classifiers = self._operations.classifiers
        classifiers.measure_accuracy(dataset.name, target, epsilon_of(epsilon), request)

    def predict_one(self, name: str, values: Mapping[str, str], target: str) -> Predictions:
        row = Table(tuple(Column.of(column, [value]) for column, value in values.items()))
        return self.predict(name, row, target=target)


def _request(token: str, dataset: Dataset, what: str) -> str:
    return hashlib.sha256(f"{token} {dataset.id} {what}".encode()).hexdigest()
