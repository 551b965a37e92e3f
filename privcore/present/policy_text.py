"""Findings in plain words, grouped by denial, and statements as a table."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape

import pandas as pd

from privcore.formatting import counted
from privcore.policy.analysis import NO_STATEMENTS, Analysis
from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.clauses import Mention
from privcore.policy.extract.statements import Statement
from privcore.policy.rules.findings import KINDS, Finding, Kind
from privcore.present.verdict import Verdict

KIND_NAMES = {
    "contradiction": "Contradiction",
    "narrowing": "Narrowing definition",
    "qualified": "Qualified",
}
NOT_CHECKED = "Not checked"
NO_OPINION = "A finding is a pointer for a reader, not a legal opinion, and some are missed."
_RULES = {
    "C1": "The policy both denies and states the same thing about {data}",
    "C2": "It denies this for {denied}, yet states it for {data}, which is a kind of that",
    "C3": "It denies that {whom} gets {data}, yet {entity}, a kind of {whom}, gets it",
    "C4": "It denies that {whom} gets {denied}, yet {entity} gets {data}: kinds of both",
    "C5": "It denies that {whom} gets {denied}, yet {data} goes to {entity}, which includes them",
    "N1": "It states this for {data} in general, then denies it for {denied}, one kind of that",
    "N2": "It gives {data} to {entity}, then denies that {whom} gets {denied}, one kind of that",
    "N3": "It gives {data} to {entity} in general, then denies that {whom}, one of them, gets it",
    "N4": "It gives {data} to {entity} in general, then denies that {whom} gets {denied}",
}


@dataclass(frozen=True)
class Group:
    """One sentence's denial, and its findings of the strongest kind that it has."""

    denial: Sentence
    kind: Kind
    findings: tuple[Finding, ...]

    @property
    def title(self) -> str:
        return "Read to be sure" if self.findings[0].unsure else KIND_NAMES[self.kind]

    @property
    def by_sentence(self) -> list[Finding]:
        first: dict[Sentence, Finding] = {}
        for finding in self.findings:
            first.setdefault(finding.positive.sentence, finding)
        return list(first.values())

    @property
    def marked(self) -> str:
        return highlighted(self.denial, (f.negative for f in self.findings))

    def marked_clash(self, finding: Finding) -> str:
        return highlighted(finding.positive.sentence, (f.positive for f in self.findings))


@dataclass(frozen=True)
class Listing:
    title: str
    why: str
    denials: Mapping[Sentence, Sentence | None]  # Each with any sentence to hold it against.

    @property
    def lines(self) -> list[str]:
        return [
            denial.quoted + (f" Compare: {echo.quoted}" if echo else "")
            for denial, echo in self.denials.items()
        ]


def grouped(findings: Iterable[Finding]) -> list[Group]:
    by_denial: dict[Sentence, list[Finding]] = {}
    for finding in sorted(findings, key=lambda f: f.rank):
        by_denial.setdefault(finding.negative.sentence, []).append(finding)
    return [
        Group(denial, own[0].kind, tuple(f for f in own if f.rank == own[0].rank))
        for denial, own in by_denial.items()
    ]


def policy_verdict(analysis: Analysis, groups: Sequence[Group]) -> Verdict:
    if not analysis.statements:
        return Verdict("caution", NO_STATEMENTS, " ".join(analysis.unread_parts))
    broken, narrowed, explained = (sum(group.kind == kind for group in groups) for kind in KINDS)
    denials = len({s.sentence for s in analysis.statements if s.negated})
    parts = [
        f"Read {counted(len(analysis.statements), 'statement')}; "
        f"{counted(denials, 'sentence denies', 'sentences deny')} something."
    ]
    if unsure := sum(group.findings[0].unsure for group in groups):
        parts.append(
            f"{counted(unsure, 'denial clashes', 'denials clash')} in a way that only a reader "
            "can settle."
        )
    explained -= unsure
    if analysis.unread:
        parts.append(f"{counted(len(analysis.unread), 'denial')} could not be checked.")
    if narrowed:
        parts.append(
            f"{counted(narrowed, 'denial narrows', 'denials narrow')} a broader statement."
        )
    if explained:
        parts.append(f"{counted(explained, 'clash is', 'clashes are')} qualified by the wording.")
    detail = " ".join((*parts, *analysis.unread_parts))
    if broken:
        return Verdict("risk", f"This policy contradicts {broken} of its own denials.", detail)
    if unsure:
        return Verdict(
            "caution",
            f"No plain contradiction was found, but read {counted(unsure, 'clash', 'clashes')} "
            "below.",
            detail,
        )
    if analysis.unread_parts:
        return Verdict(
            "caution", "No contradiction was found, but part of the file could not be read.", detail
        )
    if analysis.unread:
        return Verdict(
            "caution", "No contradiction was found, but not every denial could be checked.", detail
        )
    return Verdict(
        "caution" if narrowed else "open",
        "No contradiction was found.",
        f"{detail} This is no clearance: privcore misses contradictions, most often where a denial "
        "has an exception or a limit.",
    )


def other_denials(analysis: Analysis) -> list[Listing]:
    """The denials that are in no finding, so that a reviewer sees every one."""
    shown = {*analysis.unread, *(finding.negative.sentence for finding in analysis.findings)}
    quiet = {s.sentence.quoted: s.sentence for s in analysis.statements if s.negated}
    clashing = {sentence.quoted for sentence in shown}
    listings = (
        Listing(
            NOT_CHECKED,
            "privcore could not read these denials, or another sentence that speaks of the same "
            "data. Hold them against the policy yourself.",
            analysis.unread,
        ),
        Listing(
            "No clash found",
            "privcore read no statement against these denials. It can miss one that is put in "
            "other words.",
            {sentence: None for quoted, sentence in quiet.items() if quoted not in clashing},
        ),
    )
    return [listing for listing in listings if listing.denials]


def left_to_read(analysis: Analysis, groups: Sequence[Group]) -> str:
    """For a summary, where a row of zeros must not pass for a clean policy."""
    left = len(analysis.unread) + sum(group.findings[0].unsure for group in groups)
    return " ".join(
        [f"Read {counted(left, 'denial')} yourself."] * bool(left) + [*analysis.unread_parts]
    )


def written(term: str, mention: Mention | None) -> str:
    """Chinese terms are shown as the policy writes them."""
    return (
        mention.text
        if mention
        and not mention.text.isascii()
        and mention.term.name == term
        and len(mention.text) < 20
        else term
    )


def explain(finding: Finding) -> str:
    positive, negative = finding.positive, finding.negative
    terms = {
        "data": written(positive.data, positive.data_mention),
        "denied": written(negative.data, negative.data_mention),
        "entity": written(finding.entity, positive.entity_mention),
        "whom": written(negative.entity, negative.entity_mention),
    }
    rule = _RULES[finding.rule].format(**{name: f"“{term}”" for name, term in terms.items()})
    return f"{rule} (rule {finding.rule}). {finding.reason}".strip()


def highlighted(
    sentence: Sentence, statements: Iterable[Statement], *, lead_in: bool = True
) -> str:
    """HTML: the sentence after its lead-in, with data marked and entities underlined."""
    marks = {
        (m.start, m.end): tag
        for s in statements
        for m, tag in ((s.data_mention, "mark"), (s.entity_mention, "u"))
        if m and m.sentence is sentence
    }
    parts, at = [escape(sentence.quoted.removesuffix(sentence.text)) * lead_in], 0
    for (start, end), tag in sorted(marks.items()):
        if start >= at:
            parts += [
                escape(sentence.text[at:start]),
                f"<{tag}>{escape(sentence.text[start:end])}</{tag}>",
            ]
            at = end
    return "".join(parts) + escape(sentence.text[at:])


def statements_table(statements: Iterable[Statement]) -> pd.DataFrame:
    rows = (
        (
            s.id,
            s.actor,
            ("does not " if s.negated else "") + s.sense,
            written(s.data, s.data_mention),
            written(s.entity, s.entity_mention),
            s.qualifiers.purpose,
            s.qualifiers.exception or s.qualifiers.condition or s.qualifiers.audience,
            s.sentence.quoted,
        )
        for s in statements
    )
    return pd.DataFrame(
        rows, columns=["#", "Actor", "Action", "Data", "Entity", "Purpose", "Condition", "Sentence"]
    )


def findings_table(groups: Iterable[Group]) -> pd.DataFrame:
    """A row for each pair of sentences that the page shows, in the page's words."""
    rows = (
        (group.title, f.rule, group.denial.quoted, f.positive.sentence.quoted, explain(f))
        for group in groups
        for f in group.by_sentence
    )
    return pd.DataFrame(rows, columns=["Kind", "Rule", "Denial", "Statement", "Why"])


def review_text(name: str, analysis: Analysis, groups: Sequence[Group]) -> str:
    verdict = policy_verdict(analysis, groups)
    lines = [f"{name}: {verdict} {verdict.detail}"]
    for group in groups:
        lines.append(f"\n  {group.title}: {group.denial.quoted}")
        for finding in group.by_sentence:
            lines += [
                f"    against: {finding.positive.sentence.quoted}",
                f"      {explain(finding)}",
            ]
    for listing in other_denials(analysis):
        lines += [f"\n  {listing.title}: {line}" for line in listing.lines]
    return "\n".join(lines)
