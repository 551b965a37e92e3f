"""The printable reports: what goes into each template."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Protocol

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.prediction.scores import utility
from privcore.anonymity.release.associations import changed_associations
from privcore.anonymity.release.export import Proof
from privcore.anonymity.release.utility import distribution, hardest_hit
from privcore.compliance.grading import Sharing, grade
from privcore.formatting import listed
from privcore.language import current, said, tr, tr_n
from privcore.policy.promises.marks import STANDINGS
from privcore.policy.promises.weighing import Evidence
from privcore.present import (
    anonymity_text,
    evidence_text,
    grade_text,
    highlighting,
    policy_text,
    promise_text,
    text,
)
from privcore.present.class_sizes import size_buckets
from privcore.present.glossary import GLOSSARY
from privcore.present.policy_graphs import edge_text, joining_edges
from privcore.present.promise_text import Review
from privcore.present.style import TONES
from privcore.present.verdict import Tone, Verdict
from privcore.tables.words.lexicon import Role

_MOST_LABELS = 16
_TEMPLATES = Environment(
    loader=PackageLoader("privcore.present"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    finalize=said,
)
_TEMPLATES.globals |= {"colours": TONES, "tr": tr, "tr_n": tr_n, "language": current}


class PolicyCheck(Protocol):
    policy: str
    verdict: Verdict

    def to_frame(self) -> pd.DataFrame: ...


class Filing(NamedTuple):
    """What an office adds to a release's report."""

    purpose: str = ""
    recipient: str = ""
    confirmed_by: str = ""  # Who confirmed the roles, if anyone did.
    sharing: Sharing | None = None


class _Bar(NamedTuple):
    label: str
    amount: float
    tone: Tone
    note: str


def policy_report(name: str, review: Review) -> str:
    analysis = review.analysis

    def edges(evidence: Evidence) -> Iterator[str]:
        for finding in evidence.findings[:1]:
            yield from map(edge_text, joining_edges(analysis, finding))

    return _TEMPLATES.get_template("policy.html").render(
        title=tr("Policy review"),
        subject=name,
        today=dt.date.today(),
        verdict=review.verdict,
        review=review,
        analysis=analysis,
        sections=[(s, [own for own in review.promises if own.standing == s]) for s in STANDINGS],
        words=promise_text,
        highlighting=highlighting,
        edges=edges,
        statements=policy_text.statements_table(analysis.statements),
    )


def release_report(
    generalized: GeneralizedTable,
    proof: Proof,
    name: str,
    check: PolicyCheck | None,
    filing: Filing,
) -> str:
    prepared = generalized.prepared
    generalized = replace(generalized, counted_unique=proof.audit.unique_rows_all_columns)
    original = GeneralizedTable(prepared, {}, generalized.protection)
    before, after = anonymity_text.figures(original.audit), anonymity_text.figures(proof.audit)
    before["Information lost"], after["Information lost"] = "0%", text.percent(generalized.loss)
    sharing = filing.sharing
    grades = sharing and (
        grade(original, sharing, released=False),
        grade(generalized, sharing, released=True),
    )
    return _TEMPLATES.get_template("release.html").render(
        filing=filing,
        grades=grades,
        grade_text=grade_text,
        title=tr("Release report"),
        subject=name,
        today=dt.date.today(),
        verdict=grade_text.qualified(
            anonymity_text.release_verdict(generalized), grades[1] if grades else None
        ),
        uniqueness=anonymity_text.uniqueness(proof.audit),
        figures=[(tr(n), before.get(n, tr("not counted")), after[n], GLOSSARY[n]) for n in after],
        roles=prepared.roles,
        proof=proof,
        sizes={"before": _sizes(original), "after": _sizes(generalized)},
        treatments=[
            (column, anonymity_text.ROLE_NAMES[role], _treatment(generalized, column))
            for column, role in prepared.roles.by_column.items()
        ],
        risks=anonymity_text.remaining_risks(proof.audit),
        check=check,
        evidence=evidence_text.summary(generalized, utility(generalized)),
        words=evidence_text,
        columns=list(evidence_text.columns(generalized)),
        distributions=[
            _distribution(generalized, column, released=released)
            for column in prepared.roles.quasi
            for released in (False, True)
        ],
        links=[
            (listed(own.columns), f"{own.before:.2f}", f"{own.after:.2f}")
            for own in changed_associations(generalized)
        ],
        left_out=tr_n("{count} row", "{count} rows", generalized.suppressed_rows),
        hardest_hit=[
            _Bar(
                tr("{name}: {value}", name=g.column, value=text.value(g.label)),
                g.share,
                "caution",
                text.percent(g.share),
            )
            for g in hardest_hit(generalized)
        ],
    )


def _sizes(generalized: GeneralizedTable) -> list[_Bar]:
    return [
        _Bar(
            label if tone == "met" else tr("{size} (too few)", size=label),
            count,
            tone,
            f"{count:,}",
        )
        for label, count, tone in size_buckets(generalized)
    ]


def _treatment(generalized: GeneralizedTable, name: str) -> str:
    role = generalized.prepared.roles.by_column[name]
    if reason := generalized.prepared.roles.withheld.get(name):
        return tr("dropped. {reason}", reason=reason)
    if name in generalized.prepared.roles.pseudonyms:
        return tr("replaced by keyed codes (HMAC-SHA-256). The key is not in this report.")
    if role is not Role.QUASI:
        return tr("dropped") if role is Role.IDENTIFIER else tr("released as it is")
    return evidence_text.levels_used(generalized, name)


def _distribution(
    generalized: GeneralizedTable, name: str, *, released: bool
) -> tuple[str, list[_Bar]]:
    labels = partial(distribution, generalized, name, released=released, most=_MOST_LABELS)
    # A label that few people share would be as telling as a row.
    every, bars = labels(), labels(fewest_people=max(generalized.protection.k, 2))
    commonest = sorted(bars, key=lambda bar: -bar[1])[:_MOST_LABELS]
    tone: Tone = "met" if released else "open"
    rows = [
        _Bar(text.value(label), n, tone, f"{n:,}") for label, n in bars if (label, n) in commonest
    ]
    caption = tr("{name}, after", name=name) if released else tr("{name}, before", name=name)
    if len(rows) < len(every):
        caption = tr("{caption} (commonest)", caption=caption)
    return caption, rows
