"""A policy under review: its analysis, what the reviewer has changed, and the exports."""

import json
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from privcore.errors import PrivcoreError
from privcore.policy.analysis import Analysis, analyze
from privcore.policy.document.reading import read_document
from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.english.model import ModelMissing
from privcore.policy.ontology.graph import Edge
from privcore.policy.ontology.terms import Label, lexicon
from privcore.present import policy_text
from privcore.present.policy_text import Group
from privcore.present.reports import policy_report
from privcore.present.verdict import Verdict


@dataclass(eq=False, repr=False)
class PolicyReview:
    name: str
    analysis: Analysis
    notes: tuple[str, ...] = ()
    dismissed: set[tuple[Sentence, Sentence]] = field(default_factory=set)

    @classmethod
    def of(cls, data: bytes, name: str, encoding: str | None = None) -> "PolicyReview":
        document = read_document(data, name, encoding)
        return cls(name, analyze(document.text, document.unread), document.notes)

    @property
    def groups(self) -> list[Group]:
        """The findings that are shown, wherever that is."""
        return policy_text.grouped(
            finding
            for finding in self.analysis.findings
            if (finding.negative.sentence, finding.positive.sentence) not in self.dismissed
        )

    @property
    def verdict(self) -> Verdict:
        return policy_text.policy_verdict(self.analysis, self.groups)

    def terms(self, label: Label) -> set[str]:
        """Those of the shipped ontology, for a reviewer to choose from."""
        return set(lexicon(label).parents)

    def add_edge(self, label: Label, narrower: str, broader: str) -> None:
        self.analysis = self.analysis.with_edge(label, narrower, broader)

    def remove_edge(self, edge: Edge) -> None:
        self.analysis = self.analysis.without_edge(edge)

    def findings_table(self) -> pd.DataFrame:
        return policy_text.findings_table(self.groups)

    def report(self) -> str:
        return policy_report(self.name, self.analysis, self.groups, len(self.dismissed))

    def to_dict(self) -> dict[str, Any]:
        shown = [finding for group in self.groups for finding in group.by_sentence]
        return {
            "source": self.name,
            "verdict": str(self.verdict),
            **self.analysis.to_dict(shown),
            "notes": list(self.notes),
        }

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False, indent=1)


@dataclass(eq=False, repr=False)
class PolicyFile:
    """One of a batch. Once it is read, it has a review or the reason why it has none."""

    name: str
    data: bytes
    encoding: str | None = None
    sample: str | None = None
    review: PolicyReview | None = None
    error: str = ""

    @property
    def waiting(self) -> bool:
        return not (self.review or self.error)

    def read(self) -> None:
        try:
            self.review = PolicyReview.of(self.data, self.name, self.encoding)
        except ModelMissing:  # No fault of the file's, so it stays waiting.
            raise
        except PrivcoreError as error:
            self.error = str(error)


def summary(files: list[PolicyFile]) -> pd.DataFrame:
    """A row for each file. One that was not checked gets no counts, which would read as clean."""
    rows = []
    for file in files:
        if file.review and file.review.analysis.statements:
            groups = file.review.groups
            counts = [
                sum(group.kind == kind for group in groups) for kind in policy_text.KIND_NAMES
            ]
            rows.append(
                [file.name, *counts, policy_text.left_to_read(file.review.analysis, groups)]
            )
        else:
            rows.append([file.name, None, None, None, file.error or "No statements: not checked."])
    return pd.DataFrame(
        rows, columns=["File", "Contradicted denials", "Narrowing", "Explained", "Problem"]
    )
