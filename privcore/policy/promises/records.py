"""Statements, promises and findings as plain JSON values."""

from collections.abc import Iterator, Sequence
from typing import Any

from privcore.language import constant, said
from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.statements import Statement
from privcore.policy.promises.marks import ReviewedPromise
from privcore.policy.rules.findings import KINDS, Finding

UNCONFIRMED = constant("The judge did not confirm this.")


def statement_record(statement: Statement) -> dict[str, Any]:
    fields = ("id", "actor", "action", "negated", "data", "entity", "verb", "sense", "aggregated")
    qualifiers = statement.qualifiers
    return {name: getattr(statement, name) for name in fields} | {
        "data_text": statement.data_mention.text,
        "entity_text": statement.entity_mention.text if statement.entity_mention else None,
        "sentence": statement.sentence.quoted,
        "start": statement.sentence.start,
        "end": statement.sentence.end,
        "purpose": qualifiers.purpose or None,
        "condition": qualifiers.exception or qualifiers.condition or qualifiers.consent or None,
        "audience": "children" if qualifiers.audience else None,
        "scope": qualifiers.scope or None,
    }


def promise_records(promises: Sequence[ReviewedPromise]) -> list[dict[str, Any]]:
    return [
        {
            **_place(own.promise.sentence),
            "status": own.promise.status,
            "heading": own.promise.sentence.heading or None,
            "context": own.promise.context or None,
            "mark": own.mark,
            "note": own.note or None,
            "evidence": [
                {
                    **_place(evidence.sentence),
                    "status": evidence.status,
                    "rule": evidence.findings[0].rule if evidence.findings else None,
                }
                for evidence in own.promise.evidence
            ],
        }
        for own in promises
    ]


def _place(sentence: Sentence) -> dict[str, Any]:
    return {"sentence": sentence.text, "start": sentence.start, "end": sentence.end}


def finding_records(
    findings: Sequence[Finding], promises: Sequence[ReviewedPromise]
) -> list[dict[str, Any]]:
    """Every finding of the rules. It is a contradiction if and only if its promise says so."""
    return sorted(
        _settled(findings, promises), key=lambda own: (KINDS.index(own["kind"]), not own["unsure"])
    )


def _settled(
    findings: Sequence[Finding], promises: Sequence[ReviewedPromise]
) -> Iterator[dict[str, Any]]:
    evidence = [e for own in promises for e in own.promise.evidence if e.findings]
    shown = {id(e.findings[0]) for e in evidence}
    contradicting = {id(f) for e in evidence if e.status == "contradicted" for f in e.findings}
    for finding in findings:
        kind, reason, unsure = finding.kind, finding.reason, finding.unsure
        if id(finding) in contradicting and finding.rule.startswith("C"):
            kind, reason, unsure = "contradiction", "", False
        elif kind == "contradiction":
            kind, reason, unsure = "qualified", UNCONFIRMED, True
        yield {
            "rule": finding.rule,
            "kind": kind,
            "positive": finding.positive.id,
            "negative": finding.negative.id,
            "reason": said(reason),
            "unsure": unsure,
            "shown": id(finding) in shown,
        }
