"""A policy's findings as a printable report."""

from collections.abc import Iterator, Sequence

from privcore.policy.analysis import Analysis
from privcore.present import document, policy_text
from privcore.present.policy_graphs import SOURCES, joining_edges
from privcore.present.policy_text import Group


def policy_report(name: str, analysis: Analysis, groups: Sequence[Group], dismissed: int) -> str:
    statements = policy_text.statements_table(analysis.statements)[
        ["Actor", "Action", "Data", "Entity", "Condition"]
    ]
    changes = len(analysis.added) + len(analysis.removed)
    return document.page(
        "Policy review",
        name,
        document.verdict(policy_text.policy_verdict(analysis, groups)),
        document.paragraph(
            f"{policy_text.NO_OPINION} Dismissed by the reviewer: {dismissed}. Is-a edges "
            f"changed: {changes}."
        ),
        *(part for group in groups for part in _group(analysis, group)),
        *_other_denials(analysis),
        document.heading("Statements"),
        document.frame(statements),
    )


def _other_denials(analysis: Analysis) -> Iterator[str]:
    for listing in policy_text.other_denials(analysis):
        yield document.heading(listing.title)
        yield document.paragraph(listing.why)
        yield document.bullets(listing.lines)


def _group(analysis: Analysis, group: Group) -> Iterator[str]:
    yield document.heading(group.title)
    yield f"<blockquote>{group.marked}</blockquote>"
    for finding in group.by_sentence:
        yield f"<blockquote><b>Yet:</b> {group.marked_clash(finding)}</blockquote>"
        edges = (
            f"{e.narrower} → {e.broader} ({SOURCES[e.source]})"
            for e in joining_edges(analysis, finding)
        )
        yield document.bullets([policy_text.explain(finding), *edges])
