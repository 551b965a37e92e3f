"""Hold each denial against each positive statement: PolicyLint's rules, for every language."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from privcore.policy.extract.statements import Statement
from privcore.policy.ontology.graph import Ontology, Relation
from privcore.policy.ontology.terms import (
    ABOUT_YOU,
    ANYONE,
    COMMERCIAL,
    GOVERNMENT,
    INFORMATION,
    NON_PERSONAL,
    PERSONAL,
    THIRD_PARTY,
    VAGUE,
    WE,
)
from privcore.policy.rules.explanations import Explanations
from privcore.policy.rules.unsure_clashes import Doubts
from privcore.policy.vocabulary import Vocabulary

Kind = Literal["contradiction", "narrowing", "qualified"]
KINDS: tuple[Kind, ...] = ("contradiction", "narrowing", "qualified")

# How the positive statement's entity and data relate to the denial's.
RULES: dict[tuple[Relation, Relation], str] = {
    ("same", "same"): "C1",
    ("same", "narrower"): "C2",
    ("narrower", "same"): "C3",
    ("narrower", "narrower"): "C4",
    ("broader", "narrower"): "C5",
    ("same", "broader"): "N1",
    ("narrower", "broader"): "N2",
    ("broader", "same"): "N3",
    ("broader", "broader"): "N4",
}
_NOT_COMMERCIAL = frozenset(
    (WE, GOVERNMENT, "researcher", "charity", "school", "public", "other user", "affiliate")
)
_SHORT = 1500  # Characters.
_MOST_A_DENIAL = 25  # Of each rank.


@dataclass(frozen=True, kw_only=True)
class Finding:
    rule: str
    kind: Kind
    positive: Statement
    negative: Statement
    entity: str  # The positive statement's entity, as it was compared.
    reason: str = ""  # What explains a qualified finding.
    unsure: bool = False  # Qualified only because privcore cannot tell how far a sentence reaches.

    @property
    def rank(self) -> tuple[int, bool]:
        """Lower is more urgent."""
        return KINDS.index(self.kind), not self.unsure


class Judge:
    def __init__(
        self, statements: Sequence[Statement], data: Ontology, entities: Ontology, words: Vocabulary
    ) -> None:
        self.statements, self.data, self.entities = statements, data, entities
        # A short text is all one passage.
        self._short = all(s.sentence.end <= _SHORT for s in statements)
        self._explanations = Explanations(data, entities, words, short=self._short)
        self._doubts = Doubts(statements, data, entities, short=self._short)

    def findings(self) -> list[Finding]:
        positives: dict[str, list[Statement]] = {}
        for statement in _distinct(s for s in self.statements if not s.negated):
            positives.setdefault(statement.data, []).append(statement)
        best: dict[object, Finding] = {}
        for denial in _distinct(s for s in self.statements if s.negated):
            found = (
                finding
                for term, stated in positives.items()
                if (relation := self._data_relation(term, denial))
                for positive in stated[: 4 * _MOST_A_DENIAL]
                for finding in self._clash(positive, denial, relation)
            )
            counts: Counter[object] = Counter()
            for finding in found:
                # "Sell or share" is one denial: its strongest clash with a sentence speaks for it.
                key = (
                    denial.sentence,
                    denial.data,
                    finding.positive.sentence,
                    finding.positive.data,
                    finding.entity,
                )
                earlier = best.get(key)
                if counts[finding.rank] < _MOST_A_DENIAL and (
                    not earlier or finding.rank < earlier.rank
                ):
                    best[key] = finding
                    counts[finding.rank] += 1
        return sorted(best.values(), key=lambda f: (f.rank, f.negative.id, f.positive.id))

    def _data_relation(self, term: str, denial: Statement) -> Relation | None:
        """Bare "information" says too little to clash, unless all of it is denied."""
        if denial.data in VAGUE:
            if term in VAGUE:
                return "same" if term == denial.data == ABOUT_YOU else None
            above = self.data.ancestors(term)
            return (
                "narrower" if self._reach(denial) in above and NON_PERSONAL not in above else None
            )
        if term == ABOUT_YOU and self._short:
            return "broader" if self.data.relation(denial.data, PERSONAL) == "narrower" else None
        return None if term in VAGUE else self.data.relation(term, denial.data)

    def _reach(self, denial: Statement) -> str:
        """What a denial of "information" or "your data" can be held to."""
        scope = denial.qualifiers.scope
        sweeping = denial.data == INFORMATION and re.match("(?i)any|no", denial.data_mention.text)
        if self._short and sweeping and not scope.startswith("you"):
            return INFORMATION
        return PERSONAL if scope else ABOUT_YOU

    def _clash(self, positive: Statement, denial: Statement, data: Relation) -> Iterator[Finding]:
        if positive.sentence is denial.sentence or (
            positive.sentence.lead_in is denial.sentence and not denial.qualifiers.exception
        ):
            return
        # Sharing implies having collected; a denial of sharing implies nothing about collecting.
        entity = (
            positive.actor
            if denial.action == "collect" and denial.entity == positive.actor
            else positive.entity
        )
        if denial.action == "share" and (
            entity == WE or (positive.action == "share" and positive.actor != denial.actor)
        ):
            return
        relation = self.entities.relation(entity, denial.entity)
        if {entity, denial.entity} == {ANYONE, THIRD_PARTY}:
            relation = "same"
        elif (
            denial.entity == COMMERCIAL
            and relation is None
            and _NOT_COMMERCIAL.isdisjoint(self.entities.ancestors(entity))
        ):
            relation = "narrower"
        unnamed = positive.action == "share" and entity != WE and positive.entity_mention is None
        vague = unnamed or denial.data in VAGUE
        if relation is None or (vague and relation == "broader" and data == "narrower"):
            return
        rule, explained = RULES[relation, data], self._explanations.find(positive, denial)
        if explained:
            reason = explained.reason + " It may not cover this." * (not explained.sure)
        else:
            reason = self._doubts.find(positive, denial, rule)
        unrelated = positive.sense != denial.sense and (
            denial.sense in ("use", "ask") or positive.sense == "use"
        )
        if (reason and rule[0] == "N") or (explained and unrelated):
            return  # An explained narrowing is no news.
        kind: Kind = "qualified" if reason else "contradiction" if rule[0] == "C" else "narrowing"
        yield Finding(
            rule=rule,
            kind=kind,
            positive=positive,
            negative=denial,
            entity=entity,
            reason=reason,
            unsure=bool(reason) and not (explained and explained.sure),
        )


def _distinct(statements: Iterable[Statement]) -> Iterable[Statement]:
    """A sentence that a policy repeats is compared once."""
    first: dict[object, Statement] = {}
    for s in statements:
        first.setdefault((s.sentence.quoted, s.sense, s.data, s.actor, s.entity), s)
    return first.values()
