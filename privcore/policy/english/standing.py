"""Whether a clause means the same wherever in a policy it stands, as "We do not sell X" does.

In a long policy most denials are about one feature or one passage. Only those that stand alone are
held against the whole text as contradictions; the others are shown for a person to read.
"""

import re

from privcore.policy.clauses import Clause
from privcore.policy.english.chunks import WORDS
from privcore.policy.english.phrases import Phrase
from privcore.policy.english.verbs import Verbs
from privcore.policy.terms import ABOUT_YOU, INFORMATION, WE, singular

_LOOSE_VERBS = frozenset(
    ("see", "know", "get", "take", "check", "note", "have", "maintain", "set", "place")
)
_POINTERS = frozenset(("this", "these", "those", "such", "that"))
_PLAIN_OPENING = re.compile(
    r"|because|please (?:note|be assured) ,? ?(?:that)?|rest assured (?:,|that)|in short ,"
    r"|under no circumstances \w+|at no (?:time|point) \w+|.* nor (?:do|will)"
)
_LINKS = frozenset(
    (
        "about",
        "from",
        "of",
        "on",
        "in",
        "at",
        "to",
        "for",
        "under",
        "our",
        "the",
        "any",
        "all",
        "or",
        "and",
    )
)


def stands_alone(verbs: Verbs, clause: Clause, data: list[Phrase], placed: list[Phrase]) -> bool:
    words = verbs.phrases.words
    if (
        not data
        or verbs.tokens[0].tag_ == "VBG"
        or clause.verb in _LOOSE_VERBS
        or not _is_ours(verbs, clause)
    ):
        return False
    if "locally" in words:
        return False
    if not clause.negated:
        return data[0].first == 0 or verbs.last <= data[0].first <= verbs.last + 6
    named = words[min(p.first for p in placed) : max(verbs.last, *(p.last for p in placed))]
    tail = verbs.phrases.doc[max(verbs.last, *(p.last for p in placed)) :]
    vague = data[0].mention.term.name in (INFORMATION, ABOUT_YOU)
    return (
        len(verbs.chain) == 1
        and bool(_PLAIN_OPENING.fullmatch(verbs.phrases.text(0, verbs.clause_start)))
        and _POINTERS.isdisjoint(named)
        and {"would", "can", "ca", "the"}.isdisjoint(
            words[verbs.clause_start + 1 : max(verbs.first, data[0].first + 1)]
        )
        and clause.verb != "access"
        and not (vague and {"any", "no", "your", "user", "customer"}.isdisjoint(named))
        and all(
            t.is_punct
            or t.lower_ in _LINKS
            or (t.pos_ != "VERB" and singular(t.lower_) in WORDS["general"])
            for t in tail
        )
    )


def _is_ours(verbs: Verbs, clause: Clause) -> bool:
    """The owner must be the one who acts; "this service" may be any one of several."""
    words = verbs.phrases.words
    if clause.actors:
        return any(
            a.term.name == WE and not re.match("(?i)this |the (?!company)", a.text)
            for a in clause.actors
        )
    if clause.sense == "ask":
        return "we" in words[: verbs.first]
    # "Your data is never sold" can only be the owner's promise.
    return words[0] == "your" and (
        clause.sense == "sell" or clause.verb in ("share", "disclose", "collect")
    )
