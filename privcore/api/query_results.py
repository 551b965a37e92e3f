"""What a `Workspace` gives back. Amounts of ε are floats here; the ledger keeps them exactly."""

from dataclasses import asdict
from typing import Any

import pandas as pd

from privcore.api.sources import FilePath
from privcore.dp.budget import Budget
from privcore.files.disk import save
from privcore.language import said, sentences, tr
from privcore.present import privacy_text as words
from privcore.present.audit_log import log_verdict
from privcore.present.verdict import Verdict
from privcore.tables.read.header import name_columns
from privcore.tables.table import Table
from privcore.tables.writing import format_of, write_table
from privcore.workspace.audit_log import Verification
from privcore.workspace.classifiers import Model
from privcore.workspace.datasets import Dataset
from privcore.workspace.queries import Receipt


def _amounts(budget: Budget) -> tuple[float, float, float]:
    return float(budget.total), float(budget.spent), float(budget.remaining)


def _attributes(result: object, names: str) -> dict[str, Any]:
    return {name: getattr(result, name) for name in names.split()}


class StoredDataset:
    """A table that is stored for private queries. Its number of rows is not public.

    It has a `name` and a `version`, and is `deleted` if only its spend is remembered. Of its
    `budget`, some is `spent` and the rest `remaining`. Just after storing, `warnings` say where the
    declarations do not fit the rows. Printing it gives the command's text.
    """

    def __init__(self, dataset: Dataset, text: str = "", warnings: tuple[str, ...] = ()) -> None:
        self.name, self.version, self.deleted = dataset.name, dataset.version, dataset.deleted
        self.budget, self.spent, self.remaining = _amounts(dataset.budget)
        self.warnings = warnings + (words.protected_unit(dataset),) * bool(dataset.other_units)
        self._text = text or words.spend(dataset)

    def to_dict(self) -> dict[str, Any]:
        """An item of `privcore dataset list --json`."""
        return _attributes(self, "name version deleted budget spent remaining") | {
            "warnings": list(map(said, self.warnings))
        }

    def __str__(self) -> str:
        return str(said(self._text))


class NoisyAnswer:
    """An answer that has been paid for. Made by `Workspace.query`.

    `answer` is a number, or a dictionary by label for a histogram or a grouping. `interval` holds
    the truth 95% of the time and has the same shape; where it is None, `note` says why. `epsilon`
    was charged, which leaves `remaining` of the `budget`, with `spent` in all. `warnings` are
    about the filters. Printing it gives the command's text.
    """

    def __init__(self, receipt: Receipt, warnings: tuple[str, ...]) -> None:
        self._receipt, answer = receipt, receipt.charge.answer
        self.answer, self.interval = answer.nested("value"), answer.nested("interval")
        self.note, self.epsilon = answer.note, float(receipt.charge.epsilon)
        self.budget, self.spent, self.remaining = _amounts(receipt.budget)
        self.warnings = warnings

    def to_dict(self) -> dict[str, Any]:
        """What `privcore query --json` prints."""
        return _attributes(self, "answer interval note epsilon budget spent remaining")

    def __str__(self) -> str:
        return words.receipt_text(self._receipt)


class TrainedClassifier:
    """A private classifier of `target` from `features`. Made by `Workspace.train`.

    Training cost `epsilon`. `accuracy` is a noisy share, or None if it was not measured;
    `baseline` is that of always guessing the commonest value. Printing it gives the command's text.
    """

    def __init__(self, model: Model) -> None:
        self._model = model
        self.target, self.features = model.classifier.target, tuple(model.classifier.counts)
        self.epsilon = float(model.epsilon)
        self.accuracy = model.accuracy.value if model.accuracy else None
        self.baseline = model.classifier.baseline

    def __str__(self) -> str:
        return str(words.about_model(self._model))


class Predictions:
    """A prediction for each row of a table. Made by `Workspace.predict`.

    `predictions` has the likeliest values and `confidence` their chances. `warnings` say if rows
    had values that the classifier could not use.
    """

    def __init__(self, asked: Table, predicted: Table) -> None:
        self._both = Table(name_columns((*asked.columns, *predicted.columns), []))
        self.predictions = predicted["prediction"].cells()
        self.confidence = [float(chance) for chance in predicted["confidence"].cells()]
        doubtful = int(predicted["not used"].filled.sum())
        warning = tr(
            "{rows:,} of the rows have values that the classifier could not use.", rows=doubtful
        )
        self.warnings = (warning,) if doubtful else ()

    def to_dict(self) -> dict[str, Any]:
        """What `privcore predict --json` prints."""
        return _attributes(self, "predictions confidence")

    def to_frame(self) -> pd.DataFrame:
        """The table as text, followed by the columns "prediction", "confidence" and "not used"."""
        return self._both.to_pandas()

    def save(self, path: FilePath) -> None:
        """Write that table as .csv, .xlsx, .parquet, .sav or .dta."""
        save(path, write_table(self._both, format_of(str(path))))


class LogVerification:
    """Whether the log's chain of hashes is intact. Made by `Workspace.verify_log`.

    It has the `verdict`, the number of `entries`, and the `head` to keep elsewhere. If the log was
    altered, `problem` says how and `first_bad` where. Printing it gives the command's text.
    """

    def __init__(self, checked: Verification, *, against_head: bool) -> None:
        self._checked = checked
        self.entries, self.head = checked.entries, checked.head
        self.problem, self.first_bad = checked.problem, checked.first_bad
        self.verdict: Verdict = log_verdict(checked, against_head=against_head)

    def to_dict(self) -> dict[str, Any]:
        """What `privcore log verify --json` prints."""
        return asdict(self._checked)

    def __str__(self) -> str:
        return str(sentences([self.verdict, self.verdict.detail]))
