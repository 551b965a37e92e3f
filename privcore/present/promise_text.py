"""A policy's promises in plain words: the verdict, each one's evidence, and the exports."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from privcore.language import constant, said, sentences, tr, tr_n
from privcore.policy.analysis import Analysis
from privcore.policy.promises.marks import STANDINGS, ReviewedPromise, Standing
from privcore.policy.promises.records import UNCONFIRMED
from privcore.policy.promises.weighing import Evidence
from privcore.present.policy_text import explain
from privcore.present.verdict import Verdict

NO_STATEMENTS = constant(
    "No statement about collecting or sharing data was found, so nothing was checked. Is this a "
    "privacy policy?"
)
NO_OPINION = constant(
    "A finding is a pointer for a reader, not a legal opinion, and some are missed."
)
RULES_ALONE = constant(
    "The rules ran alone, without the judge, and they miss most contradictions in a whole policy."
)
STANDING_NAMES: dict[Standing, str] = {
    "broken": constant("Contradicted"),
    "doubtful": constant("Read to be sure"),
    "not checked": constant("Not checked"),
    "no clash": constant("No clash found"),
    "fine": constant("Marked fine"),
}
_BY_JUDGE = {
    "contradicted": constant("The judge reads this as contradicting the promise."),
    "doubtful": constant("The judge finds that this may contradict the promise."),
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
        return Verdict("caution", NO_STATEMENTS, sentences(caveats))
    doubtful, unchecked, overruled = counts["doubtful"], counts["not checked"], review.overruled
    tallies = (
        (
            doubtful,
            tr("{number:,} may be broken, which only a reader can settle.", number=doubtful),
        ),
        (unchecked, tr("{number:,} could not be checked.", number=unchecked)),
        (
            review.narrowing,
            tr_n(
                "{count} narrows a broader statement.",
                "{count} narrow a broader statement.",
                review.narrowing,
            ),
        ),
        (
            overruled,
            tr("{number:,} that privcore flagged, the reviewer marked fine.", number=overruled),
        ),
    )
    found = tr_n("Found {count} promise.", "Found {count} promises.", len(review.promises))
    detail = sentences([found, *(tally for number, tally in tallies if number), *caveats])
    if broken := counts["broken"]:
        return Verdict(
            "risk",
            tr("This policy contradicts {number} of its own promises.", number=broken),
            detail,
        )
    for applies, sentence in (
        (
            doubtful,
            tr_n(
                "No plain contradiction was found, but read {count} promise below.",
                "No plain contradiction was found, but read {count} promises below.",
                doubtful,
            ),
        ),
        (overruled, tr("Every promise that was flagged has been marked fine by the reviewer.")),
        (
            analysis.unread_parts,
            tr("No contradiction was found, but part of the file could not be read."),
        ),
        (
            review.unread_denials,
            tr("No contradiction was found, but not every denial could be checked."),
        ),
    ):
        if applies:
            return Verdict("caution", sentence, detail)
    return Verdict(
        "caution" if review.narrowing else "open",
        tr("No contradiction was found."),
        sentences([detail, tr("This is no clearance: privcore misses contradictions.")]),
    )


def warnings(review: Review) -> list[str]:
    """What was not checked."""
    analysis = review.analysis
    denials = () if review.judged else analysis.unread
    return [
        *[said(NO_STATEMENTS)] * review.found_nothing_to_check,
        *map(said, analysis.unread_parts),
        *(
            said(
                tr(
                    "This denial could not be held against the whole policy: {sentence}",
                    sentence=own.quoted,
                )
            )
            for own in denials
        ),
    ]


def title(own: ReviewedPromise) -> str:
    return tr("Marked broken") if own.mark == "broken" else STANDING_NAMES[own.standing]


def quoted(own: ReviewedPromise) -> str:
    return f"{own.promise.context} {own.promise.sentence.text.lstrip('# ')}".strip()


def why(evidence: Evidence) -> str:
    """The rule that applies, if any, and what the judge made of the two sentences."""
    by_judge = _BY_JUDGE.get(evidence.status, "") if evidence.strength is not None else ""
    if not evidence.findings:
        clause = evidence.clause and tr("The clause is “{clause}”.", clause=evidence.clause)
        return sentences([by_judge, clause]) or tr("It is on the same subject.")
    finding = evidence.findings[0]
    if evidence.status == "contradicted":
        return sentences([explain(finding, reason=False), by_judge])
    if finding.kind == "contradiction":
        return sentences([explain(finding), UNCONFIRMED])
    return sentences([explain(finding), by_judge])


def left_to_read(review: Review) -> str:
    """For a summary, where a row of zeros must not pass for a clean policy."""
    denials = review.unread_denials
    unread = tr_n("Read {count} denial yourself.", "Read {count} denials yourself.", denials)
    alone = "" if review.judged else tr("Rules alone.")
    return sentences([unread if denials else "", *review.analysis.unread_parts, alone])


def promises_table(review: Review) -> pd.DataFrame:
    """A row for each promise and sentence that the page shows together, in the page's words."""

    def rows() -> Iterator[tuple[str, ...]]:
        checker = tr("rules and judge") if review.judged else tr("rules alone")
        for own in review.promises:
            found = [
                (e.findings[0].rule if e.findings else "", e.sentence.quoted, why(e))
                for e in own.promise.evidence
            ]
            for rule, sentence, reason in found or [("", "", "")]:
                cells = title(own), rule, quoted(own), sentence, reason, own.note, checker
                yield tuple(map(said, cells))

    columns = [
        tr("Kind"),
        tr("Rule"),
        tr("Promise"),
        tr("Statement"),
        tr("Why"),
        tr("Note"),
        tr("Checked by"),
    ]
    return pd.DataFrame(rows(), columns=columns)


def review_text(name: str, review: Review) -> str:
    verdict = review.verdict
    lines = [_headed(name, sentences([verdict, verdict.detail]))]
    for own in sorted(review.promises, key=lambda own: STANDINGS.index(own.standing)):
        lines.append(f"\n  {_headed(title(own), quoted(own))}")
        for evidence in own.promise.telling_evidence:
            sentence = evidence.sentence.quoted
            related = (
                tr("compare: {sentence}", sentence=sentence)
                if evidence.status == "unmatched"
                else tr("against: {sentence}", sentence=sentence)
            )
            lines += [f"    {related}", f"      {why(evidence)}"]
    return "\n".join(lines)


def _headed(name: str, text: str) -> str:
    return tr("{name}: {text}", name=name, text=text)
