"""Give each promise its evidence and its status, from the rules and any scores of the judge."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from privcore.policy.analysis import Analysis
from privcore.policy.document.sentences import Sentence
from privcore.policy.ontology.terms import VAGUE
from privcore.policy.promises.candidates import Candidates
from privcore.policy.promises.passages import Passage
from privcore.policy.promises.scores import STATUSES, Score, Scores, Settings, Status, rule_level
from privcore.policy.rules.findings import Finding

_BY_RULES: dict[str, Status] = {"contradiction": "contradicted", "unsure": "doubtful"}
_NEAREST = 3


@dataclass(frozen=True, eq=False)
class Evidence:
    """A sentence that bears on a promise. `findings` are the rules' strongest on the two."""

    sentence: Sentence
    status: Status
    findings: tuple[Finding, ...] = ()
    strength: float | None = None  # None where the judge did not read the pair.
    relevance: float = 0.0
    clause: str = ""

    @property
    def rank(self) -> tuple[int, bool, float, float]:
        """Lower is stronger."""
        by_rule = -sum(self.findings[0].rank) if self.findings else -9
        strength = by_rule if self.strength is None else self.strength
        return STATUSES.index(self.status), self.strength is None, -strength, -self.relevance


@dataclass(frozen=True, eq=False)
class Promise:
    sentence: Sentence
    context: str  # What it continues or leans on.
    evidence: tuple[Evidence, ...]
    checked: bool  # Whether the rules or the judge could hold it against the whole policy.

    @property
    def status(self) -> Status:
        return self.evidence[0].status if self.evidence else "unmatched"

    @property
    def telling_evidence(self) -> list[Evidence]:
        """Without the sentences that are merely on the same subject."""
        return [
            e for e in self.evidence if e.status != "unmatched" or e.findings or not self.checked
        ]


def candidates_of(analysis: Analysis) -> Candidates:
    denying = {statement.sentence for statement in analysis.statements if statement.negated}
    stating = {statement.sentence for statement in analysis.statements}
    return Candidates.among(analysis.sentences, denying | set(analysis.unread), stating)


def linked_by_rules(analysis: Analysis) -> set[tuple[int, int]]:
    """The pairs that the rules could not explain away."""
    return {_offsets(finding) for finding in analysis.findings if rule_level(finding) in _BY_RULES}


def weigh(
    analysis: Analysis, candidates: Candidates, scores: Scores | None, settings: Settings
) -> list[Promise]:
    """The promises, most urgent first. Without `scores` the rules decide alone."""
    at = {sentence.start: sentence for sentence in analysis.sentences}
    promised = {promise.sentence.start: promise for promise in candidates.promises}
    by_rules: dict[tuple[int, int], list[Finding]] = {}
    for finding in analysis.findings:
        by_rules.setdefault(_offsets(finding), []).append(finding)
    pairs = list({**by_rules, **(scores or {})})
    for start, _ in pairs:
        promised.setdefault(start, Passage(at[start], at[start].text))
    evidence: dict[int, list[Evidence]] = {start: [] for start in promised}
    denied, stated = _of_known_data(analysis)
    for pair in pairs:
        score = None if scores is None else scores.get(pair, Score(0.0))
        own = _evidence(
            promised[pair[0]],
            at[pair[1]],
            by_rules.get(pair, ()),
            score,
            settings,
            apart=pair[0] in denied and pair[1] in stated and pair not in by_rules,
        )
        evidence[pair[0]].append(own)
    read = {s.sentence for s in analysis.statements if s.negated} - set(analysis.unread)
    promises = []
    for start, found in sorted(evidence.items()):
        sentence = at[start]
        if scores is None and (echo := analysis.unread.get(sentence)):
            found.append(Evidence(echo, "unmatched"))
        if scores is not None:
            found = _unread_following(found)
        checked = scores is not None or sentence in read
        promises.append(Promise(sentence, promised[start].context, _worth_showing(found), checked))
    return sorted(promises, key=_urgency)


def _evidence(
    promise: Passage,
    other: Sentence,
    findings: Sequence[Finding],
    score: Score | None,
    settings: Settings,
    *,
    apart: bool,
) -> Evidence:
    strongest = tuple(f for f in findings if f.rank == min(own.rank for own in findings))
    by_rules = _BY_RULES.get(rule_level(strongest[0]), "unmatched") if strongest else "unmatched"
    if score is None:
        return Evidence(other, by_rules, strongest)
    strength = settings.strength(
        score, promise, other, rule_level(strongest[0]) if strongest else "apart" * apart
    )
    status = by_rules if strength is None else settings.status(strength, promise.text)
    if by_rules == "contradicted" and status == "unmatched":
        status = "doubtful"  # Where the two disagree, a person decides.
    return Evidence(other, status, strongest, strength, score.relevance, score.clause)


def _of_known_data(analysis: Analysis) -> tuple[set[int], set[int]]:
    """The denials, and the other sentences, all of whose data the ontology can place."""
    statements = analysis.statements
    unclear = {
        s.sentence.start for s in statements if s.data in VAGUE or not s.data_mention.term.known
    }
    denied, stated = (
        {s.sentence.start for s in statements if s.negated is own} for own in (True, False)
    )
    return denied - unclear, stated - unclear


def _unread_following(found: list[Evidence]) -> list[Evidence]:
    """Of many clashes by rule the judge reads a few. The others count for no more than those."""
    read = [e.status for e in found if e.findings and e.strength is not None]
    most = min(read, key=STATUSES.index, default=STATUSES[0])
    return [
        replace(e, status=max(e.status, most, key=STATUSES.index)) if e.strength is None else e
        for e in found
    ]


def _worth_showing(found: list[Evidence]) -> tuple[Evidence, ...]:
    """All that speaks against the promise; failing that, the nearest and the rules' findings."""
    ranked = sorted(
        (e for e in found if e.status != "unmatched" or not e.clause), key=lambda e: e.rank
    )
    if against := [own for own in ranked if own.status != "unmatched"]:
        return tuple(against)
    explained = [own for own in ranked if own.findings][:_NEAREST]
    return tuple(own for n, own in enumerate(ranked) if n < _NEAREST or own in explained)


def _urgency(promise: Promise) -> tuple[int, float]:
    """Those that nothing speaks against keep the policy's order."""
    strength = promise.evidence[0].strength if promise.status != "unmatched" else None
    return STATUSES.index(promise.status), -(strength or 0)


def _offsets(finding: Finding) -> tuple[int, int]:
    return finding.negative.sentence.start, finding.positive.sentence.start
