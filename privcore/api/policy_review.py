"""A policy under review: its analysis, the judge's scores, the reviewer's marks and the exports."""

import json
from collections.abc import Callable
from functools import cached_property
from typing import Any

import pandas as pd

from privcore.language import said
from privcore.policy.analysis import Analysis, analyze
from privcore.policy.document.reading import read_document
from privcore.policy.judge.judging import judge
from privcore.policy.ontology.graph import Edge
from privcore.policy.ontology.terms import Label, lexicon
from privcore.policy.promises.candidates import Candidates
from privcore.policy.promises.marks import Mark, ReviewedPromise
from privcore.policy.promises.records import finding_records, promise_records, statement_record
from privcore.policy.promises.scores import Scores, shipped_settings
from privcore.policy.promises.weighing import Promise, candidates_of, linked_by_rules, weigh
from privcore.present import promise_text
from privcore.present.promise_text import Review
from privcore.present.reports import policy_report
from privcore.present.verdict import Verdict


class PolicyReview:
    def __init__(self, name: str, analysis: Analysis, notes: tuple[str, ...] = ()) -> None:
        self.name, self.analysis, self.notes = name, analysis, notes
        self.scores: Scores | None = None  # Until the judge has run.
        self._marks: dict[int, tuple[Mark | None, str]] = {}  # By the promise's offset.
        self._weighed: tuple[Analysis, Scores | None, list[Promise]] | None = None

    @classmethod
    def of(cls, data: bytes, name: str, encoding: str | None = None) -> "PolicyReview":
        """What the rules find, which takes a moment. `run_judge` takes seconds more."""
        document = read_document(data, name, encoding)
        return cls(name, analyze(document.text, document.unread), document.notes)

    @cached_property
    def candidates(self) -> Candidates:
        return candidates_of(self.analysis)

    def run_judge(self, progress: Callable[[float], None] = lambda _: None) -> None:
        linked = linked_by_rules(self.analysis)
        self.scores = judge(self.candidates, linked, shipped_settings(), progress)

    @property
    def result(self) -> Review:
        analysis, scores = self.analysis, self.scores
        if not self._weighed or self._weighed[0] is not analysis or self._weighed[1] is not scores:
            promises = weigh(analysis, self.candidates, scores, shipped_settings())
            self._weighed = analysis, scores, promises
        reviewed = [
            ReviewedPromise(promise, *self._marks.get(promise.sentence.start, ()))
            for promise in self._weighed[2]
        ]
        return Review(analysis, reviewed, judged=scores is not None)

    @property
    def verdict(self) -> Verdict:
        return self.result.verdict

    def mark(self, promise: Promise, mark: Mark | None) -> None:
        start = promise.sentence.start
        self._marks[start] = mark, self._marks.get(start, (None, ""))[1]

    def annotate(self, promise: Promise, note: str) -> None:
        start = promise.sentence.start
        self._marks[start] = self._marks.get(start, (None, ""))[0], note.strip()

    def terms(self, label: Label) -> set[str]:
        """Those of the shipped ontology, for a reviewer to choose from."""
        return set(lexicon(label).parents)

    def add_edge(self, label: Label, narrower: str, broader: str) -> None:
        self.analysis = self.analysis.with_edge(label, narrower, broader)

    def remove_edge(self, edge: Edge) -> None:
        self.analysis = self.analysis.without_edge(edge)

    def findings_table(self) -> pd.DataFrame:
        return promise_text.promises_table(self.result)

    def report(self) -> str:
        return policy_report(self.name, self.result)

    def to_dict(self) -> dict[str, Any]:
        result = self.result
        return {
            "source": said(self.name),
            "verdict": str(result.verdict),
            "judged": result.judged,
            "promises": promise_records(result.promises),
            "language": result.analysis.language,
            "statements": list(map(statement_record, result.analysis.statements)),
            "findings": finding_records(result.analysis.findings, result.promises),
            "warnings": promise_text.warnings(result),
            "notes": list(map(said, self.notes)),
        }

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False, indent=1)
