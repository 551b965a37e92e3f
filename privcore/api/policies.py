"""Analyze a privacy policy in one call."""

import os
import re
from dataclasses import dataclass
from typing import Any, TypeAlias

import pandas as pd

from privcore.api.policy_review import PolicyReview
from privcore.api.sources import FilePath
from privcore.files.disk import load_bytes, save
from privcore.present.policy_text import review_text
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
    marks those that the page lists: a denial's strongest findings, one for each other sentence.
    """

    rule: str
    kind: str
    positive: int
    negative: int
    reason: str
    unsure: bool
    shown: bool


class PolicyAnalysis:
    """What a policy states, and where it contradicts itself. Made by `analyze_policy`.

    It has the `source`'s name, the `text` that was read, its `language` ("en" or "zh"), the
    `verdict`, `statements` and `findings`. `warnings` say what could not be checked, and `notes`
    what was guessed in reading the file. Printing it gives the command's text.
    """

    def __init__(self, review: PolicyReview) -> None:
        self._review = review
        found = review.to_dict()
        self.source: str = review.name
        self.text: str = review.analysis.text
        self.language: str = review.analysis.language
        self.verdict: Verdict = review.verdict
        self.statements = tuple(PolicyStatement(**own) for own in found["statements"])
        self.findings = tuple(PolicyFinding(**own) for own in found["findings"])
        self.warnings: tuple[str, ...] = tuple(found["warnings"])
        self.notes: tuple[str, ...] = review.notes

    def to_dict(self) -> dict[str, Any]:
        """What `privcore policy --json` prints."""
        return self._review.to_dict()

    def to_frame(self) -> pd.DataFrame:
        """The findings that are shown, in the page's words."""
        return self._review.findings_table()

    def save_report(self, path: FilePath) -> None:
        """Write the printable HTML report."""
        save(path, self._review.report().encode())

    def __str__(self) -> str:
        return review_text(self.source, self._review.analysis, self._review.groups)


def analyze_policy(source: PolicySource, *, encoding: str | None = None) -> PolicyAnalysis:
    """Find where a policy in English or Chinese contradicts itself, and give a `PolicyAnalysis`.

    `source` is the path of a text, Markdown, HTML, PDF or docx file, that file's bytes, or the
    policy's text. A string is a path if that file exists or it ends like a file's name, so pass
    text from strangers as bytes. A text file's `encoding` is detected unless given.
    """
    if isinstance(source, bytes):
        return PolicyAnalysis(PolicyReview.of(source, "Policy", encoding))
    if isinstance(source, str) and not (os.path.lexists(source) or _FILE_NAME.fullmatch(source)):
        return analyze_policy(source.encode(errors="replace"), encoding="UTF-8")
    return PolicyAnalysis(PolicyReview.of(load_bytes(source), os.fspath(source), encoding))
