"""A release as programs and the command line get it."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from privcore.anonymity.backends.counted import CountedTable
from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.prediction.scores import Utility, utility
from privcore.anonymity.release.recipe import Recipe
from privcore.anonymity.release.recipe_file import recipe_to_json
from privcore.anonymity.search.lattice import Goal
from privcore.api.audit import Audit, audit_of
from privcore.api.release_files import ReleaseFiles
from privcore.api.sources import FilePath, with_unique_rows
from privcore.compliance.grading import Grade, Sharing, grade
from privcore.errors import BadInput
from privcore.files.disk import save
from privcore.language import said, tr
from privcore.present import evidence_text
from privcore.present.anonymity_text import release_verdict, search_summary
from privcore.present.reports import Filing
from privcore.present.verdict import Verdict
from privcore.tables.table import Table
from privcore.tables.writing import read_written
from privcore.workspace.gate import system_user


class Release:
    """A table that meets its rules. Made by `anonymize` and `apply_recipe`.

    `levels` has each quasi-identifier's level (None after local recoding), `suppressed_rows` the
    rows left out, `loss` and `discernibility` the cost, and `proven_optimal` whether the search
    finished. `notes` say how the file was read, and announce a new key. Printing
    it gives the command's text.
    """

    def __init__(
        self,
        generalized: GeneralizedTable,
        goal: Goal,
        by_recipe: bool = False,
        sharing: Sharing | None = None,
    ) -> None:
        self._generalized = generalized
        self._goal = goal
        self._sharing = sharing
        self._by_recipe = by_recipe
        self._files = ReleaseFiles(generalized)
        self._name = "Release"
        self.levels: dict[str, int] | None = generalized.column_levels
        self.suppressed_rows: int = generalized.suppressed_rows
        self.loss: float = generalized.loss
        self.discernibility: int = generalized.discernibility
        self.proven_optimal: bool = generalized.proven_optimal
        self.notes: tuple[str, ...] = generalized.prepared.sample.notes

    @property
    def audit(self) -> Audit:
        """The release's own figures, and its verdict."""
        self._generalized = with_unique_rows(self._generalized)
        return audit_of(self._generalized, release_verdict(self._generalized), grade=self.grade)

    @cached_property
    def grade(self) -> Grade | None:
        """With `sharing`, the release's grade; otherwise None."""
        return grade(self._generalized, self._sharing, released=True) if self._sharing else None

    @property
    def verdict(self) -> Verdict:
        """Whether the release meets its target, and with what doubts."""
        return self.audit.verdict

    @property
    def withheld(self) -> Mapping[str, str]:
        """The columns that were left out unasked, with the reason for each."""
        return self._generalized.audit.withheld

    @cached_property
    def utility(self) -> Utility | None:
        """With `predict`, the held-out scores before and after; otherwise None."""
        return utility(self._generalized)

    def to_dict(self) -> dict[str, Any]:
        """The release's figures and its audit's, as plain JSON values."""
        own = ("levels", "suppressed_rows", "loss", "discernibility", "proven_optimal")
        figures = {name: getattr(self, name) for name in own} | self.audit.to_dict()
        return figures | {"utility": self.utility and asdict(self.utility)}

    def to_frame(self) -> Any:
        """The released rows as text, shuffled: a Spark DataFrame for one, otherwise pandas."""
        prepared = self._generalized.prepared
        if isinstance(prepared, CountedTable):
            if not hasattr(prepared.engine, "rewritten"):
                raise BadInput(tr("The release is too large to load. Save it to a file instead."))
            return prepared.engine.rewritten(prepared.rewrite(self._generalized))
        written = read_written(self._files.exported("parquet").data, "parquet")
        return Table(tuple(written)).to_pandas()

    def save(self, path: FilePath) -> None:
        """Write .csv, .xlsx, .parquet, .sav or .dta, once the bytes have passed their own audit."""
        unique = self._files.save(Path(path)).audit.unique_rows_all_columns
        self._name = Path(path).name
        if self._generalized.audit.unique_rows_all_columns is None:
            self._generalized = replace(self._generalized, counted_unique=unique)

    def save_report(self, path: FilePath, *, purpose: str = "", recipient: str = "") -> None:
        """Write the HTML report, on the file that was saved last."""
        filing = Filing(purpose, recipient, system_user(), self._sharing)
        save(path, self._files.report(self._name, "csv", None, filing).encode())

    def save_recipe(self, path: FilePath) -> None:
        """Write the JSON file with which `apply_recipe` treats another table alike."""
        sharing = asdict(self._sharing) if self._sharing else None
        save(path, recipe_to_json(Recipe.of(self._generalized, self._goal, sharing)).encode())

    def __str__(self) -> str:
        summary = search_summary(self._generalized, by_recipe=self._by_recipe)
        evidence = evidence_text.summary(self._generalized, self.utility)
        return "\n".join(map(said, [f"{self.audit}\n", summary, *evidence]))
