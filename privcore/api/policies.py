"""Analyze a privacy policy in one call."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import pandas as pd

from privcore.api.policy_review import PolicyReview
from privcore.api.sources import FilePath
from privcore.files.disk import load_bytes, save
from privcore.language import said, tr
from privcore.policy.judge.models import is_installed
from privcore.present.promise_text import review_text
from privcore.present.verdict import Verdict

PolicySource: TypeAlias = FilePath | bytes

_FILE_NAME = re.compile(r"[^\n]*[^\s.]\.(?i:txt|md|markdown|html?|mht(?:ml)?|pdf|docx?|rtf)")


@dataclass(frozen=True, kw_only=True)
class PolicyStatement:
    """What one sentence says that someone does, or does not do, with one kind of data.

    `actor` takes the `action` (collect or share) on `data`, and `entity` ends up with it; "we" is
    the policy's owner. `start` and `end` place the sentence in `PolicyAnalysis.text`.
    """

    id: int
    actor: str
    action: str
    negated: bool
    data: str
    entity: str
    verb: str
    sense: str
    aggregated: bool
    data_text: str
    entity_text: str | None
    sentence: str
    start: int
    end: int
    purpose: str | None
    condition: str | None
    audience: str | None
    scope: str | None


@dataclass(frozen=True, kw_only=True)
class PolicyFinding:
    """A clash between two statements, named by their ids in `positive` and `negative`.

    `kind` is "contradiction", "narrowing" or "qualified", and `rule` is PolicyLint's. `shown`
    marks those that the page lists: the strongest one on a promise and a sentence of its evidence.
    """

    rule: str
    kind: str
    positive: int
    negative: int
    reason: str
    unsure: bool
    shown: bool


@dataclass(frozen=True, kw_only=True)
class PolicyEvidence:
    """A `sentence` that bears on a promise, from `start` to `end` in `PolicyAnalysis.text`.

    `status` is what it alone makes of the promise. `rule` is None where no rule applies.
    """

    sentence: str
    start: int
    end: int
    status: str
    rule: str | None


@dataclass(frozen=True, kw_only=True)
class PolicyPromise:
    """A `sentence` that commits the policy's owner, with its `evidence`, the strongest first.

    `status` is "contradicted", "doubtful" or "unmatched", which does not mean that it is kept. It
    stands under `heading`, and continues or leans on `context`. A reviewer's `mark` and `note` are
    made on the page.
    """

    sentence: str
    start: int
    end: int
    status: str
    heading: str | None
    context: str | None
    mark: str | None
    note: str | None
    evidence: tuple[PolicyEvidence, ...]


class PolicyAnalysis:
    """What a policy states, and where it contradicts itself. Made by `analyze_policy`.

    It has the `source`'s name, the `text` that was read, its `language` ("en" or "zh"), the
    `verdict`, the `promises` with the most urgent first, and the rules' `statements` and
    `findings`. `judged` is whether the judge ran. `warnings` say what could not be checked, and
    `notes` how the file was read. Printing it gives the command's text.
    """

    def __init__(self, review: PolicyReview) -> None:
        self._review = review
        found = review.to_dict()
        self.source: str = said(review.name)
        self.text: str = review.analysis.text
        self.language: str = review.analysis.language
        self.verdict: Verdict = review.verdict
        self.judged: bool = found["judged"]
        self.promises = tuple(
            PolicyPromise(**own | {"evidence": tuple(PolicyEvidence(**e) for e in own["evidence"])})
            for own in found["promises"]
        )
        self.statements = tuple(PolicyStatement(**own) for own in found["statements"])
        self.findings = tuple(PolicyFinding(**own) for own in found["findings"])
        self.warnings: tuple[str, ...] = tuple(found["warnings"])
        self.notes: tuple[str, ...] = tuple(found["notes"])

    def to_dict(self) -> dict[str, Any]:
        """What `privcore policy --json` prints."""
        return self._review.to_dict()

    def to_frame(self) -> pd.DataFrame:
        """Each promise with each sentence of its evidence, in the page's words."""
        return self._review.findings_table()

    def save_report(self, path: FilePath) -> None:
        """Write the printable HTML report."""
        save(path, self._review.report().encode())

    def __str__(self) -> str:
        return review_text(self.source, self._review.result)


def analyze_policy(
    source: PolicySource,
    *,
    encoding: str | None = None,
    rules_only: bool = False,
    progress: Callable[[float], None] | None = None,
) -> PolicyAnalysis:
    """Find where a policy in English or Chinese contradicts itself, and give a `PolicyAnalysis`.

    `source` is the path of a text, Markdown, HTML, PDF or docx file, that file's bytes, or the
    policy's text. A string is a path if that file exists or it ends like a file's name, so pass
    text from strangers as bytes. A text file's `encoding` is detected unless given.

    The judge runs if `privcore setup --judge` has been run, unless `rules_only`. It calls
    `progress` with the share that it has done.
    """
    if isinstance(source, str) and not (os.path.lexists(source) or _FILE_NAME.fullmatch(source)):
        source, encoding = source.encode(errors="replace"), "UTF-8"
    if isinstance(source, bytes):
        review = PolicyReview.of(source, tr("Policy"), encoding)
    else:
        review = PolicyReview.of(load_bytes(source), os.fspath(source), encoding)
    if not rules_only and is_installed():
        review.run_judge(progress or (lambda _: None))
    return PolicyAnalysis(review)
