"""The report to file with a release. It holds counts and released labels, never a row."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from privcore.anonymity.outcome import Outcome
from privcore.anonymity.release import Proof
from privcore.anonymity.utility import distribution, hardest_hit
from privcore.phrases import counted
from privcore.present import document, text, verdicts
from privcore.present.glossary import GLOSSARY
from privcore.present.style import CAUTION, PROTECTED, TONES
from privcore.tables.lexicon import Role

_MOST_LABELS = 12


def release_report(outcome: Outcome, export: Proof, source: str, *more: str) -> str:
    """`more` are further sections, as HTML."""
    study = outcome.study
    outcome = replace(outcome, counted_unique=export.audit.unique_rows_all_columns)
    original = Outcome(study, {}, outcome.protection)
    before, after = verdicts.figures(original.audit), verdicts.figures(export.audit)
    before["Information lost"], after["Information lost"] = "0%", text.percent(outcome.loss)
    sized = (
        f"Classes are sized by people ({study.roles.person})."
        if study.roles.person
        else "Each row counts as one person."
    )
    return document.page(
        "Release report",
        source,
        document.verdict(verdicts.release_verdict(outcome)),
        document.paragraph(verdicts.uniqueness(export.audit)),
        document.heading("Before and after"),
        document.table(
            ["Figure", "Before", "After", "Meaning"],
            (
                [name, before.get(name, "not counted"), after[name], GLOSSARY[name]]
                for name in after
            ),
        ),
        document.paragraph(
            f'{sized} "After" was counted from the exported {export.file_format} file, whose rows '
            f"are shuffled. Its SHA-256 is {export.sha256}."
        ),
        document.side_by_side(_sizes("before", original), _sizes("after", outcome)),
        document.heading("What was done to each column"),
        document.paragraph(
            "The roles were confirmed."
            if study.roles.confirmed
            else "The roles are privcore's suggestions, and nobody has confirmed them."
        ),
        document.table(
            ["Column", "Role", "Treatment"],
            (
                [name, verdicts.ROLE_NAMES[role], _treatment(outcome, name)]
                for name, role in study.roles.by_column.items()
            ),
        ),
        document.heading("Remaining risks"),
        document.bullets(verdicts.remaining_risks(export.audit)),
        *more,
        document.heading("What readers get"),
        *_cost(outcome),
    )


def _sizes(when: str, outcome: Outcome) -> str:
    rows = [
        (label if tone == "met" else f"{label} (too few)", count, TONES[tone], f"{count:,}")
        for label, count, tone in verdicts.size_buckets(outcome)
    ]
    return document.bars(f"Rows by class size, {when}", rows)


def _treatment(outcome: Outcome, name: str) -> str:
    role = outcome.study.roles.by_column[name]
    if reason := outcome.study.roles.withheld.get(name):
        return f"dropped. {reason}"
    if role is not Role.QUASI:
        return "dropped" if role is Role.IDENTIFIER else "released as it is"
    levels, level = outcome.study.hierarchy(name).levels, outcome.levels.get(name, 0)
    if not isinstance(level, np.ndarray):
        return levels[level].name
    rows = np.bincount(level, outcome.study.frequency.counts * outcome.kept_cells)
    return "; ".join(
        f"{levels[n].name} ({text.percent(rows[n] / rows.sum())})" for n in np.flatnonzero(rows)
    )


def _cost(outcome: Outcome) -> Iterator[str]:
    charts = []
    for name in outcome.study.roles.quasi:
        # A label that few rows share would be as telling as a row.
        bars = [
            b
            for b in distribution(outcome, name, released=True)
            if b[1] >= max(outcome.protection.k, 2)
        ]
        commonest = sorted(bars, key=lambda bar: -bar[1])[:_MOST_LABELS]
        rows = [
            (text.value(label), n, PROTECTED, f"{n:,}")
            for label, n in bars
            if (label, n) in commonest
        ]
        if rows:
            charts.append(
                document.bars(name + (" (commonest)" if len(rows) < len(bars) else ""), rows)
            )
    yield document.side_by_side(*charts)
    if groups := hardest_hit(outcome):
        yield document.bars(
            f"Groups hit hardest by leaving out {counted(outcome.suppressed_rows, 'row')}",
            [
                (f"{g.column}: {text.value(g.label)}", g.share, CAUTION, text.percent(g.share))
                for g in groups
            ],
        )
