"""What one group of verbs claims: its roles, its polarity, and how plainly it is said."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from privcore.policy.extract.clauses import Action, Branch, Clause
from privcore.policy.extract.english.chunks import WORDS
from privcore.policy.extract.english.patterns import match, patterns
from privcore.policy.extract.english.phrases import Phrase
from privcore.policy.extract.english.positions import label_by_position
from privcore.policy.extract.english.qualifiers import qualify
from privcore.policy.extract.english.trees import Arc, ded_tree
from privcore.policy.extract.english.verbs import Verbs
from privcore.policy.ontology.terms import PERSONAL, WE, Label

_KEEPS_SAFE = re.compile(
    r"^back\b|^(?:\w+ ){1,6}(?:private|secure|safe|confidential|accurate|up to date)\b"
)
_STAYS = re.compile(r"(?:your|the) (?:\w+ )?(?:device|phone|computer|browser|watch)")
_LOOSE = ("share", "send", "post", "add", "disclose", "transfer")  # A user does these to anyone.
_TO_USER = re.compile(r"(?:you|users|customers)\b(?! '| personal)|(?:\S+ ){0,5}?(?:to|with) you\b")
_IN_AGGREGATE = re.compile(r"\b(?:anonymously|in (?:the |an? )?(?:aggregat|anonym|de - identif))")


@dataclass
class _Roles:
    arcs: dict[str, list[Arc]]

    def __post_init__(self) -> None:
        self.actors, self.recipients = self.having("actor"), self.having("recipient")
        self.data = [phrase for phrase in self.having("data") if phrase.label is Label.DATA]
        self.by_user = bool(self.actors) and all(p.label is Label.USER for p in self.actors)
        self.to_us = bool(self.recipients) and _are_we(self.recipients)

    def having(self, role: str) -> list[Phrase]:
        lists = (p.siblings[p.siblings.index(p) :] for _, p in self.arcs.get(role, ()))
        return list(dict.fromkeys(item for items in lists for item in items))

    def paths(self, role: str) -> list[str]:
        return [arc.path for arc in self.arcs.get(role, ())]


def find_clauses(verbs: Verbs) -> Iterator[Clause]:
    if not verbs.is_asserted:
        return
    tree = ded_tree(verbs)
    label_by_position(verbs, tree)
    seen = set()  # One verb speaks for each sense, and in "publish or share" it is the wider one.
    for verb, verb_class, sense in sorted(verbs.actions, key=lambda a: a[0] in WORDS["publishing"]):
        if (verb_class, sense) not in seen and (arcs := match(verb_class, tree, patterns())):
            seen.add((verb_class, sense))
            action: Action = "share" if sense in ("share", "sell") else "collect"
            clause, roles = Clause(verb=verb, action=action, sense=sense), _Roles(arcs)
            clause.negated = verbs.negated or any(
                p.denied for p in (*roles.actors, *roles.data[:1], *roles.recipients[:1])
            )
            claims = _user_gives if roles.by_user else _passes_on
            if not _has_other_sense(verbs, clause, roles) and claims(verbs, clause, roles):
                yield from _completed(verbs, clause, roles)


def _are_we(phrases: list[Phrase]) -> bool:
    return all(phrase.mention.term.name == WE for phrase in phrases)


def _has_other_sense(verbs: Verbs, clause: Clause, roles: _Roles) -> bool:
    """As in "keep it private" and "provide schools with notices"."""
    after = verbs.phrases.text(verbs.last, verbs.last + 9)
    match clause.verb:
        case "exchange":  # "Sell, trade or exchange" is all commerce.
            return {sense for verb, _, sense in verbs.actions if verb != "exchange"} == {"sell"}
        case "leave":
            return not (clause.negated and _STAYS.match(after))
        case "provide":
            return roles.paths("recipient") == ["with"]
    return clause.sense == "store" and not clause.negated and bool(_KEEPS_SAFE.search(after))


def _is_asked(verbs: Verbs) -> bool:
    return "must" in verbs.phrases.words[verbs.clause_start : verbs.first] or any(
        verb.lemma_ in ("ask", "require", "request") and verb.tag_ != "VBN"
        for verb in (verbs.top.head, verbs.chain[-1].head)
        if verbs.top.dep_ != "conj"
    )


def _user_gives(verbs: Verbs, clause: Clause, roles: _Roles) -> bool:
    """Whether what the user does amounts to the owner's collecting."""
    if clause.negated:
        return _is_asked(verbs) and "must" not in verbs.phrases.words
    loose = verbs.tokens[0].tag_ == "VBG" or clause.verb in _LOOSE or clause.sense == "sell"
    return roles.to_us or (not roles.recipients and (_is_asked(verbs) or not loose))


def _passes_on(verbs: Verbs, clause: Clause, roles: _Roles) -> bool:
    """ "We send emails" and "we provide information" pass nothing on."""
    if verbs.is_conditional or _to_user(verbs, clause):
        return False
    if roles.recipients:
        return True
    vague = clause.verb in WORDS["vague_verbs"] and (
        clause.action == "share" or clause.verb in ("keep", "read", "note")
    )
    personal = any(
        p.mention.owned or p.mention.announces or p.mention.term.name == PERSONAL
        for p in roles.data
    )
    return clause.verb not in WORDS["addressed"] and (not vague or clause.negated or personal)


def _redirect(verbs: Verbs, clause: Clause, roles: _Roles) -> None:
    """What comes to the owner is collected, and what others get from the owner is shared."""
    roles.to_us |= (
        clause.verb in ("upload", "sync") and not roles.recipients and _are_we(roles.actors)
    )
    if roles.by_user or roles.to_us:
        asked = _is_asked(verbs) if roles.by_user else clause.sense == "ask"
        clause.action, clause.sense = "collect", "ask" if asked else "collect"
        roles.actors, roles.recipients = [], []
    sources = roles.having("source")
    if roles.actors and any(p.mention.term.name == WE for p in sources):
        clause.action, roles.actors, roles.recipients = "share", sources, roles.actors
        clause.sense = "share"


def _completed(verbs: Verbs, clause: Clause, roles: _Roles) -> Iterator[Clause]:
    _redirect(verbs, clause, roles)
    words = verbs.phrases.text(verbs.clause_start, verbs.clause_end)
    sources = [] if clause.negated else roles.having("source")
    placed = [*roles.actors, *roles.data, *roles.recipients, *sources]
    clause.qualifiers, excepted = qualify(verbs, placed, clause.negated)
    if excepted and excepted[0].first > verbs.last:  # "Except to A, to B or to C"
        excepted += [
            p for p in roles.recipients if p.first > excepted[0].first and p not in excepted
        ]
    if clause.negated and (means := roles.having("means")):
        clause.qualifiers = replace(clause.qualifiers, scope=means[0].mention.text)
    clause.actors = [p.mention for p in roles.actors if p.label is Label.ENTITY]
    clause.data = [p.mention for p in roles.data if p not in excepted]
    clause.recipients = [
        p.mention
        for p in roles.recipients
        if p.label is Label.ENTITY and p not in excepted and not _are_we([p])
    ]
    clause.excepted = [phrase.mention for phrase in excepted]
    clause.aggregated = bool(_IN_AGGREGATE.search(words))
    clause.presupposed = "antecedent" in roles.paths("data") or (
        roles.by_user and clause.sense != "ask"
    )
    given = roles.by_user and (roles.to_us or clause.sense == "ask")
    clause.indirect = "antecedent" in roles.paths("data") or not (
        (verbs.is_main or given) and verbs.is_plainly_negated
    )
    # With no actor, "the data is not stored" speaks of the feature at hand.
    definite = any(re.match("(?i)the |any |all ", m.text) or m.refers_back for m in clause.data)
    clause.local = definite and not roles.actors
    clause.tree = tuple(
        Branch(path, role, item.label, item.mention.text)
        for role, arcs in roles.arcs.items()
        for path, phrase in arcs
        for item in phrase.siblings
        if item.mention.text
    )
    if clause.data:
        yield clause


def _to_user(verbs: Verbs, clause: Clause) -> bool:
    """ "We send you information" shares nothing."""
    following = verbs.phrases.text(verbs.last, verbs.clause_end)
    return clause.action == "share" and bool(_TO_USER.match(following))
