"""Hold each denial against each positive statement: PolicyLint's rules, for every language."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from privcore.language import sentences, tr
from privcore.policy.extract.statements import Statement
from privcore.policy.ontology.graph import Ontology, Relation
from privcore.policy.ontology.terms import (
    ABOUT_YOU,
    ANYONE,
    COMMERCIAL,
    GOVERNMENT,
    NON_PERSONAL,
    PERSONAL,
    PUBLIC,
    THIRD_PARTY,
    VAGUE,
    WE,
)
from privcore.policy.rules.explanations import Explanations
from privcore.policy.rules.unsure_clashes import reason_to_read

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


class Comparison:
    def __init__(self, statements: Sequence[Statement], data: Ontology, entities: Ontology) -> None:
        self.statements, self.data, self.entities = statements, data, entities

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
                if (finding := self._clash(positive, denial, relation))
            )
            counts: Counter[object] = Counter()
            for f in found:
                # "Sell or share" is one denial: its strongest clash with a sentence speaks for it.
                key = denial.sentence, denial.data, f.positive.sentence, f.positive.data, f.entity
                if counts[f.rank] < _MOST_A_DENIAL and (key not in best or f.rank < best[key].rank):
                    best[key] = f
                    counts[f.rank] += 1
        return sorted(best.values(), key=lambda f: (f.rank, f.negative.id, f.positive.id))

    def _data_relation(self, term: str, denial: Statement) -> Relation | None:
        """Bare "information" says too little to clash, unless all of it is denied."""
        if denial.data in VAGUE:
            if term in VAGUE:
                return "same" if term == denial.data == ABOUT_YOU else None
            above = self.data.ancestors(term)
            reach = PERSONAL if denial.qualifiers.scope else ABOUT_YOU
            return "narrower" if reach in above and NON_PERSONAL not in above else None
        return None if term in VAGUE else self.data.relation(term, denial.data)

    def _entity_relation(self, entity: str, denied: str) -> Relation | None:
        if {entity, denied} == {ANYONE, THIRD_PARTY}:
            return "same"
        commercial = denied == COMMERCIAL and _NOT_COMMERCIAL.isdisjoint(
            self.entities.ancestors(entity)
        )
        within = commercial or (entity, denied) == (PUBLIC, THIRD_PARTY)
        return self.entities.relation(entity, denied) or ("narrower" if within else None)

    def _clash(self, positive: Statement, denial: Statement, data: Relation) -> Finding | None:
        listed = positive.sentence.lead_in is denial.sentence and not denial.qualifiers.exception
        # Sharing implies having collected; a denial of sharing implies nothing about collecting.
        collects = denial.action == "collect" and denial.entity == positive.actor
        entity = positive.actor if collects else positive.entity
        by_others = positive.action == "share" and positive.actor != denial.actor
        beside = denial.action == "share" and (entity == WE or by_others)
        relation = self._entity_relation(entity, denial.entity)
        if positive.sentence is denial.sentence or listed or beside or not relation:
            return None
        rule = RULES[relation, data]
        if rule == "C5" and (denial.data in VAGUE or not positive.names_recipient):
            return None
        explained = Explanations(positive, denial, self.data, self.entities).first()
        if explained:
            doubt = "" if explained.sure else tr("It may not cover this.")
            reason: str = sentences([explained.reason, doubt])
        else:
            reason = reason_to_read(positive, denial, self.data)
        unrelated = positive.sense != denial.sense and (
            denial.sense in ("use", "ask") or positive.sense == "use"
        )
        if (reason and rule[0] == "N") or (explained and unrelated):
            return None  # An explained narrowing is no news.
        return Finding(
            rule=rule,
            kind="qualified" if reason else "contradiction" if rule[0] == "C" else "narrowing",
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
