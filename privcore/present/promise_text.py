"""A policy's promises in plain words: the verdict, each one's evidence, and the exports."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from privcore.formatting import counted
from privcore.policy.analysis import Analysis
from privcore.policy.promises.marks import STANDINGS, ReviewedPromise, Standing
from privcore.policy.promises.records import UNCONFIRMED
from privcore.policy.promises.weighing import Evidence
from privcore.present.policy_text import explain
from privcore.present.verdict import Verdict

NO_STATEMENTS = (
    "No statement about collecting or sharing data was found, so nothing was checked. Is this a "
    "privacy policy?"
)
UNREAD = "This denial could not be held against the whole policy:"
NO_OPINION = "A finding is a pointer for a reader, not a legal opinion, and some are missed."
RULES_ALONE = (
    "The rules ran alone, without the judge, and they miss most contradictions in a whole policy."
)
STANDING_NAMES: dict[Standing, str] = {
    "broken": "Contradicted",
    "doubtful": "Read to be sure",
    "not checked": "Not checked",
    "no clash": "No clash found",
    "fine": "Marked fine",
}
_BY_JUDGE = {
    "contradicted": "The judge reads this as contradicting the promise.",
    "doubtful": "The judge finds that this may contradict the promise.",
}


@dataclass(frozen=True)
class Review:
    """A policy's promises, most urgent first, and whether the judge read them."""

    analysis: Analysis
    promises: Sequence[ReviewedPromise]
    judged: bool

    @property
    def verdict(self) -> Verdict:
        return _verdict(self)

    @property
    def counts(self) -> Counter[Standing]:
        return Counter(own.standing for own in self.promises)

    @property
    def found_nothing_to_check(self) -> bool:
        flagged = any(own.promise.status != "unmatched" or own.mark for own in self.promises)
        return not (self.analysis.statements or flagged or (self.judged and self.promises))

    @property
    def unread_denials(self) -> int:
        """Those that the rules failed on. Other kinds of promise they do not attempt."""
        return sum(
            own.standing == "not checked" and own.promise.sentence in self.analysis.unread
            for own in self.promises
        )

    @property
    def overruled(self) -> int:
        return sum(
            own.mark == "fine" and own.promise.status != "unmatched" for own in self.promises
        )

    @property
    def narrowing(self) -> int:
        return sum(
            any(f.kind == "narrowing" for e in own.promise.evidence for f in e.findings)
            for own in self.promises
            if own.standing == "no clash"
        )


def _verdict(review: Review) -> Verdict:
    analysis, counts = review.analysis, review.counts
    caveats = [*analysis.unread_parts, *[RULES_ALONE] * (not review.judged)]
    if review.found_nothing_to_check:
        return Verdict("caution", NO_STATEMENTS, " ".join(caveats))
    tallies = (
        (counts["doubtful"], "may be broken, which only a reader can settle"),
        (counts["not checked"], "could not be checked"),
        (
            review.narrowing,
            "narrow a broader statement" if review.narrowing > 1 else "narrows a broader statement",
        ),
        (review.overruled, "that privcore flagged, the reviewer marked fine"),
    )
    detail = " ".join(
        [
            f"Found {counted(len(review.promises), 'promise')}.",
            *(f"{number:,} {what}." for number, what in tallies if number),
            *caveats,
        ]
    )
    if counts["broken"]:
        return Verdict(
            "risk", f"This policy contradicts {counts['broken']} of its own promises.", detail
        )
    for applies, sentence in (
        (
            counts["doubtful"],
            "No plain contradiction was found, but read "
            f"{counted(counts['doubtful'], 'promise')} below.",
        ),
        (review.overruled, "Every promise that was flagged has been marked fine by the reviewer."),
        (
            analysis.unread_parts,
            "No contradiction was found, but part of the file could not be read.",
        ),
        (
            review.unread_denials,
            "No contradiction was found, but not every denial could be checked.",
        ),
    ):
        if applies:
            return Verdict("caution", sentence, detail)
    return Verdict(
        "caution" if review.narrowing else "open",
        "No contradiction was found.",
        f"{detail} This is no clearance: privcore misses contradictions.",
    )


def warnings(review: Review) -> list[str]:
    """What was not checked."""
    analysis = review.analysis
    denials = () if review.judged else analysis.unread
    return [
        *[NO_STATEMENTS] * review.found_nothing_to_check,
        *analysis.unread_parts,
        *(f"{UNREAD} {sentence.quoted}" for sentence in denials),
    ]


def title(own: ReviewedPromise) -> str:
    return "Marked broken" if own.mark == "broken" else STANDING_NAMES[own.standing]


def quoted(own: ReviewedPromise) -> str:
    return f"{own.promise.context} {own.promise.sentence.text.lstrip('# ')}".strip()


def why(evidence: Evidence) -> str:
    """The rule that applies, if any, and what the judge made of the two sentences."""
    by_judge = _BY_JUDGE.get(evidence.status, "") if evidence.strength is not None else ""
    if not evidence.findings:
        clause = f" The clause is “{evidence.clause}”." if evidence.clause else ""
        return by_judge + clause or "It is on the same subject."
    finding = evidence.findings[0]
    if evidence.status == "contradicted":
        return f"{explain(finding, reason=False)} {by_judge}".strip()
    if finding.kind == "contradiction":
        return f"{explain(finding)} {UNCONFIRMED}"
    return f"{explain(finding)} {by_judge}".strip()


def left_to_read(review: Review) -> str:
    """For a summary, where a row of zeros must not pass for a clean policy."""
    unread = [f"Read {counted(review.unread_denials, 'denial')} yourself."] * bool(
        review.unread_denials
    )
    return " ".join(
        [*unread, *review.analysis.unread_parts, *["Rules alone."] * (not review.judged)]
    )


def promises_table(review: Review) -> pd.DataFrame:
    """A row for each promise and sentence that the page shows together, in the page's words."""

    def rows() -> Iterator[tuple[str, ...]]:
        checker = "rules and judge" if review.judged else "rules alone"
        for own in review.promises:
            found = [
                (e.findings[0].rule if e.findings else "", e.sentence.quoted, why(e))
                for e in own.promise.evidence
            ]
            for rule, sentence, reason in found or [("", "", "")]:
                yield title(own), rule, quoted(own), sentence, reason, own.note, checker

    columns = ["Kind", "Rule", "Promise", "Statement", "Why", "Note", "Checked by"]
    return pd.DataFrame(rows(), columns=columns)


def review_text(name: str, review: Review) -> str:
    verdict = review.verdict
    lines = [f"{name}: {verdict} {verdict.detail}"]
    for own in sorted(review.promises, key=lambda own: STANDINGS.index(own.standing)):
        lines.append(f"\n  {title(own)}: {quoted(own)}")
        for evidence in own.promise.telling_evidence:
            relation = "compare" if evidence.status == "unmatched" else "against"
            lines += [f"    {relation}: {evidence.sentence.quoted}", f"      {why(evidence)}"]
    return "\n".join(lines)
