"""The report to file with a release. It holds counts and released labels, never a row."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.release.export import Proof
from privcore.anonymity.release.utility import distribution, hardest_hit
from privcore.formatting import counted
from privcore.present import document, text, verdicts
from privcore.present.glossary import GLOSSARY
from privcore.present.style import CAUTION, PROTECTED, TONES
from privcore.tables.words.lexicon import Role

_MOST_LABELS = 12


def release_report(generalized: GeneralizedTable, export: Proof, source: str, *more: str) -> str:
    """`more` are further sections, as HTML."""
    prepared = generalized.prepared
    generalized = replace(generalized, counted_unique=export.audit.unique_rows_all_columns)
    original = GeneralizedTable(prepared, {}, generalized.protection)
    before, after = verdicts.figures(original.audit), verdicts.figures(export.audit)
    before["Information lost"], after["Information lost"] = "0%", text.percent(generalized.loss)
    sized = (
        f"Classes are sized by people ({prepared.roles.person})."
        if prepared.roles.person
        else "Each row counts as one person."
    )
    return document.page(
        "Release report",
        source,
        document.verdict(verdicts.release_verdict(generalized)),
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
        document.side_by_side(_sizes("before", original), _sizes("after", generalized)),
        document.heading("What was done to each column"),
        document.paragraph(
            "The roles were confirmed."
            if prepared.roles.confirmed
            else "The roles are privcore's suggestions, and nobody has confirmed them."
        ),
        document.table(
            ["Column", "Role", "Treatment"],
            (
                [name, verdicts.ROLE_NAMES[role], _treatment(generalized, name)]
                for name, role in prepared.roles.by_column.items()
            ),
        ),
        document.heading("Remaining risks"),
        document.bullets(verdicts.remaining_risks(export.audit)),
        *more,
        document.heading("What readers get"),
        *_cost(generalized),
    )


def _sizes(when: str, generalized: GeneralizedTable) -> str:
    rows = [
        (label if tone == "met" else f"{label} (too few)", count, TONES[tone], f"{count:,}")
        for label, count, tone in verdicts.size_buckets(generalized)
    ]
    return document.bars(f"Rows by class size, {when}", rows)


def _treatment(generalized: GeneralizedTable, name: str) -> str:
    role = generalized.prepared.roles.by_column[name]
    if reason := generalized.prepared.roles.withheld.get(name):
        return f"dropped. {reason}"
    if role is not Role.QUASI:
        return "dropped" if role is Role.IDENTIFIER else "released as it is"
    levels, level = generalized.prepared.hierarchy(name).levels, generalized.levels.get(name, 0)
    if not isinstance(level, np.ndarray):
        return levels[level].name
    rows = np.bincount(level, generalized.prepared.frequency.counts * generalized.kept_cells)
    return "; ".join(
        f"{levels[n].name} ({text.percent(rows[n] / rows.sum())})" for n in np.flatnonzero(rows)
    )


def _cost(generalized: GeneralizedTable) -> Iterator[str]:
    charts = []
    for name in generalized.prepared.roles.quasi:
        # A label that few rows share would be as telling as a row.
        bars = [
            b
            for b in distribution(generalized, name, released=True)
            if b[1] >= max(generalized.protection.k, 2)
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
    if groups := hardest_hit(generalized):
        yield document.bars(
            f"Groups hit hardest by leaving out {counted(generalized.suppressed_rows, 'row')}",
            [
                (f"{g.column}: {text.value(g.label)}", g.share, CAUTION, text.percent(g.share))
                for g in groups
            ],
        )
