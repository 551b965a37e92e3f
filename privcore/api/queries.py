"""Datasets, private queries, predictions and the log, as programs and the command line get them."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import pandas as pd

from privcore.api.products import Bulletin, SyntheticTable
from privcore.api.query_results import (
    LogVerification,
    NoisyAnswer,
    Predictions,
    StoredDataset,
    TrainedClassifier,
)
from privcore.api.sources import FilePath, Loadable, as_names, load_table
from privcore.dp.budget import Epsilon
from privcore.dp.declaring import cautions, declare
from privcore.dp.products.drawing import check_rows
from privcore.dp.question import Filter, Question, Statistic
from privcore.dp.schema import Schema
from privcore.errors import BadInput
from privcore.formatting import split_items
from privcore.language import sentences, tr
from privcore.present import privacy_text as words
from privcore.tables.table import Table
from privcore.workspace.audit_log import LogEntry
from privcore.workspace.gate import Caller
from privcore.workspace.operations import Operations
from privcore.workspace.store import Store

Amount = float | str
Numbers = str | int | Sequence[float]


class Workspace:
    """The datasets, budgets and log that the pages and the command line use too.

    `folder` holds them; the default is `PRIVCORE_HOME`, or else your user data folder. As on the
    command line, no account is needed, and what is done or refused is logged. An amount of ε is a
    float, taken to six decimals, or a string. What would overspend raises `Refused`.
    """

    def __init__(self, folder: FilePath | None = None) -> None:
        store = Store(None if folder is None else Path(folder).expanduser())
        self._operations = Operations(store, Caller("Python"))

    def add_dataset(
        self,
        name: str,
        table: Loadable,
        *,
        budget: Amount,
        bounds: Mapping[str, Numbers] | None = None,
        categories: Mapping[str, Iterable[object]] | None = None,
        bins: Mapping[str, Numbers] | None = None,
        person: str | None = None,
        max_rows: int | None = None,
        other_people: bool = False,
    ) -> StoredDataset:
        """Store a path's, a `Table`'s or a pandas DataFrame's rows, and give the `StoredDataset`.

        `budget` is the total ε for all time. A known name, or rows like a stored table's, join that
        ledger instead, unless they are `other_people`. `bounds` (as {"age": (17, 90)}),
        `categories` and `bins` (a number, or edges) are public, so do not take them from the rows.
        With `person`, each person is protected, and at most `max_rows` of theirs are used.
        """
        total, loaded = epsilon_of(budget, tr("The budget")), load_table(table)
        schema = declare(
            loaded,
            bounds={column: _joined(own, ":") for column, own in (bounds or {}).items()},
            categories={
                column: split_items(own) if isinstance(own, str) else list(map(str, own))
                for column, own in (categories or {}).items()
            },
            bins={column: _joined(own, ",") for column, own in (bins or {}).items()},
            person=person,
            max_rows=max_rows,
        )
        return self._store(name, loaded, schema, total, other_people)

    def _store(
        self, name: str, table: Table, schema: Schema, total: Epsilon, other_people: bool
    ) -> StoredDataset:
        queries = self._operations.queries
        added = queries.add_dataset(name, table, schema, total, other_people=other_people)
        text = sentences([words.added(added), words.protected_unit(added.dataset)])
        return StoredDataset(added.dataset, text, tuple(cautions(table, schema)))

    def datasets(self) -> list[StoredDataset]:
        """Every dataset: the built-in sample and deleted ones too."""
        return [StoredDataset(dataset) for dataset in self._operations.queries.datasets()]

    def dataset(self, name: str) -> StoredDataset:
        """The dataset of that name, with its budget as it is now."""
        return StoredDataset(self._operations.queries.dataset(name))

    def set_budget(self, name: str, total: Amount) -> StoredDataset:
        """Change a dataset's total ε, to no less than is spent, and give the dataset."""
        dataset = self._operations.queries.set_budget(name, epsilon_of(total, tr("The budget")))
        return StoredDataset(dataset, words.new_budget(dataset))

    def delete_dataset(self, name: str) -> None:
        """Delete a dataset's rows and classifiers. Its spend is remembered."""
        self._operations.queries.delete_dataset(name)

    def history(self, name: str) -> pd.DataFrame:
        """What a dataset was asked and answered, as text, with a row for each figure."""
        return words.history_table(self._operations.queries.history(name))

    def query(
        self,
        name: str,
        statistic: Statistic,
        column: str | None = None,
        *,
        epsilon: Amount,
        where: Iterable[str] = (),
        group_by: str | None = None,
        quantile: float | None = None,
    ) -> NoisyAnswer:
        """Pay `epsilon` for a `NoisyAnswer`. Every call draws afresh, and is charged.

        `statistic` is "count", or the "sum", "mean", "median", "quantile" or "histogram" of a
        `column`. `where` has filters such as "sex=Male", "job=vet,nurse" or "age>=65". `quantile`
        is between 0 and 1, and goes with that statistic only.
        """
        cost, dataset = epsilon_of(epsilon), self._operations.queries.dataset(name)
        schema = dataset.schema
        if (statistic == "quantile") != (quantile is not None):
            raise BadInput(
                tr("The statistic quantile and the flag --quantile go together. Give both.")
            )
        question = Question(
            statistic=statistic,
            epsilon=cost,
            column=column,
            filters=tuple(Filter.parse(text, schema) for text in as_names(where)),
            group_by=group_by,
            quantile=0.5 if quantile is None else quantile,
        )
        warnings: tuple[str, ...] = tuple(
            tr("{condition} names a value that is not a declared category.", condition=condition)
            for condition in question.filters
            if condition.names_undeclared(schema)
        )
        warnings += (words.protected_unit(dataset),) * bool(dataset.other_units)
        return NoisyAnswer(self._operations.queries.ask(name, question), warnings)

    def bulletin(
        self,
        name: str,
        tables: Iterable[Iterable[str]] = (),
        *,
        epsilon: Amount | None = None,
        from_id: int | None = None,
    ) -> Bulletin:
        """Pay `epsilon` once for a `Bulletin` of `tables`, as [["age", "sex"], ["age", "job"]].

        With `from_id` instead, a stored one is given again, free.
        """
        named = tuple(tuple(split_items(own) if isinstance(own, str) else own) for own in tables)
        if (cost := _cost(epsilon, from_id, changed=bool(named))) is not None:
            asked = Question(statistic="bulletin", epsilon=cost, tables=named)
            from_id = self._operations.products.make(name, asked).charge.id
        stored = self._operations.products.bulletin(name, from_id or 0)
        return Bulletin(*stored, paid=cost is not None)

    def synthesize(
        self,
        name: str,
        *,
        epsilon: Amount | None = None,
        target: str | None = None,
        rows: int | None = None,
        from_id: int | None = None,
    ) -> SyntheticTable:
        """Pay `epsilon` once for a `SyntheticTable`, built around any `target` to predict.

        It has `rows` rows, or about as many as the dataset. With `from_id` instead of `epsilon`,
        more are drawn from a stored synthesis, free.
        """
        if (cost := _cost(epsilon, from_id, changed=target is not None)) is not None:
            check_rows(self._operations.queries.dataset(name).schema, rows)
            asked = Question(statistic="synthesis", epsilon=cost, column=target)
            from_id = self._operations.products.make(name, asked).charge.id
        stored = self._operations.products.synthesis(name, from_id or 0, logged=cost is None)
        return SyntheticTable(*stored, rows, paid=cost is not None)

    def train(
        self,
        name: str,
        target: str,
        *,
        epsilon: Amount,
        features: Iterable[str] | None = None,
        accuracy: Amount | None = None,
    ) -> TrainedClassifier:
        """Pay `epsilon` once for a `TrainedClassifier` of the column `target`.

        `features` default to every other declared column. `accuracy` is a further ε to spend on
        measuring it.
        """
        cost, further = epsilon_of(epsilon), None if accuracy is None else epsilon_of(accuracy)
        schema = self._operations.queries.dataset(name).schema
        target, classifiers = schema.resolve(target), self._operations.classifiers
        others = [column for column in schema.declared if column != target]
        model = classifiers.train(
            name, target, others if features is None else as_names(features), cost
        )
        if further:
            model = classifiers.measure_accuracy(name, target, further)
        return TrainedClassifier(model)

    def predict(self, name: str, table: Loadable, *, target: str | None = None) -> Predictions:
        """Give `Predictions` for a table's rows, free. Name the `target` if several are trained."""
        asked = load_table(table)
        return Predictions(asked, self._operations.classifiers.predict(name, asked, target))

    def log(self) -> list[LogEntry]:
        """Every `LogEntry`, the oldest first."""
        return self._operations.oversight.log()

    def verify_log(self, head: str | None = None) -> LogVerification:
        """Check the log's chain, and any `head` saved earlier. Gives a `LogVerification`."""
        checked = self._operations.oversight.verify_log(head)
        return LogVerification(checked, against_head=head is not None)


def _cost(epsilon: Amount | None, from_id: int | None, *, changed: bool) -> Epsilon | None:
    if (epsilon is None) == (from_id is None):
        raise BadInput(tr("Give either an ε for a new one, or the id of a stored one."))
    if from_id is not None and changed:
        raise BadInput(tr("A stored one keeps its tables or target. Leave those out, or pay anew."))
    return None if epsilon is None else epsilon_of(epsilon)


def epsilon_of(amount: Amount, what: str = "ε") -> Epsilon:
    return Epsilon.parse(f"{amount:.6f}" if isinstance(amount, float) else amount, what)


def _joined(numbers: Numbers, mark: str) -> str:
    return mark.join(map(str, numbers)) if isinstance(numbers, list | tuple) else str(numbers)
