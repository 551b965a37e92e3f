"""Hold each denial against each positive statement: PolicyLint's rules, for every language."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from privcore.policy.ontology import Ontology, Relation
from privcore.policy.statements import Statement
from privcore.policy.terms import (
    ABOUT_YOU,
    ANYONE,
    COMMERCIAL,
    HAN,
    INFORMATION,
    NON_PERSONAL,
    PERSONAL,
    THIRD_PARTY,
    TRACKER,
    VAGUE,
    WE,
    Label,
    lexicon,
)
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
# For each sense that is denied, the senses that surely break the denial.
_BREAKS = {
    "share": ("share", "sell"),
    "sell": ("sell",),
    "collect": ("collect", "store", "ask", "share", "sell"),
    "store": ("store",),
    "use": ("use",),
    "ask": ("ask",),
}
_DOING = {
    "share": "sharing",
    "sell": "selling",
    "collect": "collecting",
    "store": "storing",
    "use": "using",
    "ask": "asking for it",
}
_NOT_COMMERCIAL = frozenset(
    (WE, "government", "researcher", "charity", "school", "public", "other user", "affiliate")
)
_THEIRS = re.compile(r"\b(?:their|own)\b|其自")
_SHORT = 1500  # Characters.
_NEAR = 300  # Characters.
_LIMITING = re.compile(r"(?i)\b(?:only|as follows|following)\b")
_OTHER = re.compile(r"(?i)\bother\b")
_MOST_A_DENIAL = 25  # Of each kind.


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
    def __init__(self, data: Ontology, entities: Ontology, words: Vocabulary) -> None:
        self.data, self.entities, self.words = data, entities, words
        self._short = False

    def findings(self, statements: Sequence[Statement]) -> list[Finding]:
        # A short text is all one passage.
        self._short = all(s.sentence.end <= _SHORT for s in statements)
        positives: dict[str, list[Statement]] = {}
        for statement in _distinct(s for s in statements if not s.negated):
            positives.setdefault(statement.data, []).append(statement)
        best: dict[object, Finding] = {}
        for denial in _distinct(s for s in statements if s.negated):
            found = (
                finding
                for term, stated in positives.items()
                if (relation := self._data_relation(term, denial))
                for positive in stated[: 4 * _MOST_A_DENIAL]
                for finding in self._clash(positive, denial, relation)
            )
            counts = dict.fromkeys(KINDS, 0)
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
                if counts[finding.kind] < _MOST_A_DENIAL and (
                    not earlier or finding.rank < earlier.rank
                ):
                    best[key] = finding
                    counts[finding.kind] += 1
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
        rule, explained = RULES[relation, data], self._explanation(positive, denial)
        reason = explained or self._doubt(positive, denial, rule)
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
            unsure=bool(reason) and not explained,
        )

    def _explanation(self, positive: Statement, denial: Statement) -> str:
        """Why both statements can be true, if the policy gives a reason."""
        denied, stated = denial.qualifiers, positive.qualifiers
        if not self._breaks(positive, denial):
            return f"The denial is of {_DOING[denial.sense]}, and this is {_DOING[positive.sense]}."
        if denied.audience and not stated.audience:
            return f"The denial is about children (“{denied.audience}”)."
        if denied.exception:
            return f"The denial has an exception: “{denied.exception}”."
        for term, words in denied.excepted:
            if (
                self.data.relation(positive.data, term)
                or positive.data in VAGUE
                or (denial.action == "share" and self._may_be(positive.entity, term))
            ):
                return f"The denial excepts “{words}”."
        if positive.aggregated and not denial.aggregated:
            return "This data is aggregated or de-identified."
        if denied.purpose and not self._same_purpose(positive, denied.purpose):
            return f"The denial is only for a purpose: “{denied.purpose}”."
        if denied.condition and not _repeats(stated.condition, denied.condition, self.words):
            return f"The denial has a condition: “{denied.condition}”."
        whole = self._short and self.words.cues["whole"].search(denied.scope)
        if (
            denied.scope
            and not whole
            and not _repeats(positive.sentence.quoted, denied.scope, self.words)
        ):
            return f"The denial is limited: “{denied.scope}”."
        if stated.scope:
            return f"This is limited (“{stated.scope}”)."
        if stated.consent:
            return f"This depends on the user's choice (“{stated.consent}”)."
        if stated.exception:
            return f"This is a stated exception (“{stated.exception}”)."
        return ""

    def _breaks(self, positive: Statement, denial: Statement) -> bool:
        """Whether what is done is what was denied."""
        if denial.verb == "process" and not denial.qualifiers.purpose:
            return True  # In law, whatever is done with data is processing.
        if denial.sense == "store" and positive.verb in ("log", "record"):
            return True
        if denial.sense == "collect" and positive.sense == "use":
            return (
                self._short
                and denial.verb in ("collect", "gather")
                and TRACKER not in self.data.ancestors(positive.data)
            )
        return positive.sense in _BREAKS[denial.sense]

    def _doubt(self, positive: Statement, denial: Statement, rule: str) -> str:
        if denial.indirect or (positive.indirect and not self._short):
            return "One of the sentences only mentions this in passing."
        if not self._short and (doubt := self._doubt_at_length(positive, denial, rule)):
            return doubt
        if positive.action != denial.action and positive.local and denial.entity == WE:
            return "The data may reach its recipient without passing through the policy's owner."
        return ""

    def _doubt_at_length(self, positive: Statement, denial: Statement, rule: str) -> str:
        """In a long policy, two sentences are seldom about the same thing."""
        path = self.data.path(positive.data, denial.data)
        if denial.local or positive.local or _OTHER.search(denial.data_mention.text):
            return "One of the sentences leans on its passage, so read both in their places."
        near = 0 <= positive.sentence.start - denial.sentence.end < _NEAR
        if near and _LIMITING.search(positive.sentence.text):
            return "This follows the denial closely, and may be meant as its exception."
        if any(edge.source == "guess" for edge in path):
            return "The link between the terms is a guess from their wording."
        # "Billing information, such as your name" does not make every name financial.
        if any(
            e.source == "policy" and e.narrower in lexicon(Label.DATA).parents for e in path[:-1]
        ):
            return "The link between the terms rests on an example given elsewhere in the policy."
        if rule == "C5":
            return "The recipients that are meant here may not include the one that is denied."
        if (
            denial.data in VAGUE
            and positive.data not in VAGUE
            and PERSONAL not in self.data.ancestors(positive.data)
        ):
            return "The denial may be meant only of data that identifies someone."
        return ""

    def _may_be(self, entity: str, excepted: str) -> bool:
        """Policies describe their helpers in many ways, so any but a marketer may be the one."""
        markets = {"advertiser", "marketer", "data broker"} & self.entities.ancestors(entity).keys()
        return bool(self.entities.relation(entity, excepted)) or not markets

    def _same_purpose(self, positive: Statement, purpose: str) -> bool:
        marketing = self.words.cues["marketing"].search
        if marketing(purpose):  # A partner's own marketing is not the owner's.
            stated = positive.qualifiers.purpose
            theirs = _THEIRS.search(purpose) or not self._short
            return bool(marketing(stated) and (not theirs or _THEIRS.search(stated)))
        return _repeats(positive.qualifiers.purpose, purpose, self.words)


def _distinct(statements: Iterable[Statement]) -> Iterable[Statement]:
    """A sentence that a policy repeats is compared once."""
    first: dict[object, Statement] = {}
    for s in statements:
        first.setdefault((s.sentence.quoted, s.sense, s.data, s.actor, s.entity), s)
    return first.values()


def _repeats(text: str, limit: str, words: Vocabulary) -> bool:
    """Whether a sentence has the words that limit a denial, and so falls within it."""
    if (
        words.cues["hedge"].search(limit)
        or words.cues["pointer"].search(limit)
        or re.search(r"\b(?:not|no|than)\b", limit)
    ):
        return False
    if HAN.search(limit):
        return limit in text
    telling = set(re.findall(r"\w{4,}", limit.lower())) - words.words["links"]
    stems = [word[:5] for word in telling]
    return bool(stems) and all(stem in text.lower() for stem in stems)
