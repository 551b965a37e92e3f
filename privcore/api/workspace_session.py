"""A workspace as a page or a command uses it: with accounts, and with steps between its calls."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

import pandas as pd

from privcore.api.queries import Amount, Workspace, epsilon_of
from privcore.api.query_results import Predictions, StoredDataset
from privcore.api.table_session import TableSession
from privcore.dp.declaring import Draft, declare, draft
from privcore.dp.mechanisms import half_width
from privcore.dp.question import Filter, Question, Statistic
from privcore.errors import BadInput
from privcore.formatting import split_items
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
            return str(error)
        return ""

    def declared(self) -> dict[str, Dataset]:
        """The datasets with their declarations, and the caller's share of each budget."""
        return {dataset.name: dataset for dataset in self._operations.queries.datasets()}

    def charges(self, name: str) -> list[Charge]:
        return self._operations.queries.history(name)

    def rows(self, name: str) -> pd.DataFrame:
        return self._operations.queries.rows(name).to_pandas()

    def reset_budget(self, name: str) -> None:
        self._operations.queries.reset_budget(name)

    def grant(self, name: str, analyst: str, share: Amount | None) -> None:
        amount = None if share is None else epsilon_of(share, "The share")
        self.oversight.grant(self.dataset(name).name, analyst, amount)

    def store_table(
        self,
        name: str,
        session: TableSession,
        *,
        budget: Amount,
        bounds: Mapping[str, str],
        categories: Mapping[str, str],
        bins: Mapping[str, str],
        person: str | None,
        max_rows: int | None,
        other_people: bool,
    ) -> StoredDataset:
        """Only the declared columns are stored, since a page can filter on no others."""
        table = session.prepared.table
        schema = declare(
            table,
            bounds=bounds,
            categories={column: split_items(text) for column, text in categories.items()},
            bins=bins,
            person=person,
            max_rows=max_rows,
            leave_out=set(table.names) - set(bounds) - set(categories),
        )
        return self._store(name, table, schema, epsilon_of(budget, "The budget"), other_people)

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
        earlier = self._operations.queries.earlier_answer(dataset.name, question)
        return Quote(dataset, question, half_width(question, dataset.schema), earlier)

    def pay(self, quote: Quote, token: str) -> None:
        """Charge and store the answer. The same token and question are charged only once."""
        request = f"{token} {quote.dataset.id} {quote.question.to_json()}"
        digest = hashlib.sha256(request.encode()).hexdigest()
        self._operations.queries.ask(quote.dataset.name, quote.question, digest)

    def models(self, name: str) -> dict[str, Model]:
        return self._operations.classifiers.models(name)

    def measure_accuracy(self, name: str, target: str, epsilon: Amount) -> None:
        self._operations.classifiers.measure_accuracy(name, target, epsilon_of(epsilon))

    def predict_one(self, name: str, values: Mapping[str, str], target: str) -> Predictions:
        row = Table(tuple(Column.of(column, [value]) for column, value in values.items()))
        return self.predict(name, row, target=target)


def drafts(session: TableSession) -> dict[str, Draft]:
    """Declarations read from an open table, for its steward to check before they are public."""
    if session.streamed:
        raise BadInput("A file opened by path cannot be stored. Upload the table instead.")
    prepared = session.prepared
    columns = [c for c in prepared.table.columns if c.name not in prepared.roles.identifiers]
    return session.remember("drafts", prepared, lambda: {c.name: draft(c) for c in columns})
