"""Whether a clause means the same wherever in a policy it stands, as "We do not sell X" does.

In a long policy most denials are about one feature or one passage. Only those that stand alone are
held against the whole text as contradictions; the others are shown for a person to read.
"""

import re

from spacy.tokens import Span

from privcore.policy.extract.clauses import Clause
from privcore.policy.extract.english.chunks import WORDS
from privcore.policy.extract.english.phrases import Phrase
from privcore.policy.extract.english.verbs import Verbs
from privcore.policy.ontology.terms import ABOUT_YOU, INFORMATION, WE, singular

_LOOSE_VERBS = frozenset(
    ("see", "know", "get", "take", "check", "note", "have", "maintain", "set", "place")
)
_POINTERS = frozenset(("this", "these", "those", "such", "that"))
_PLAIN_OPENING = re.compile(
    r"(?:(?:also|again|furthermore|moreover|importantly|simply put|in (?:short|plain \w+"
    r"|other words)|to be clear|we repeat|of course"
    r"|it is important to note|as a matter of (?:principle|policy)"
    r"|that 's why|please (?:note|be assured)|rest assured|that|[,:]) ?)*"
    r"|under no circumstances \w+|at no (?:time|point) \w+|.* nor (?:do|will)"
)
_FURTHER_DENIAL = re.compile(r"and (?:have|has) no (?:plans?|intention)")
_FOR_MARKETING = re.compile(
    r"for (?:their|its) (?:own )?(?:direct )?(?:marketing|promotional|advertising)(?: purposes"
    r"| use)?\.?"
)


def stands_alone(verbs: Verbs, clause: Clause, data: list[Phrase], placed: list[Phrase]) -> bool:
    words = verbs.phrases.words
    if (
        not data
        or (verbs.tokens[0].tag_ == "VBG" and not verbs.negated)
        or clause.verb in _LOOSE_VERBS
        or not _is_ours(verbs, clause)
    ):
        return False
    if "locally" in words:
        return False
    if not clause.negated:
        return data[0].first == verbs.clause_start or verbs.last <= data[0].first <= verbs.last + 6
    end = max(verbs.last, *(p.last for p in placed))
    named = words[min(p.first for p in placed) : end]
    opening, tail = _beside_exception(verbs, clause, end)
    if _FOR_MARKETING.fullmatch(tail.text):
        tail = tail[:0]  # The judge compares purposes.
    vague = data[0].mention.term.name in (INFORMATION, ABOUT_YOU)
    return (
        (
            len(verbs.chain) == 1
            or (
                len(verbs.chain) == 2
                and verbs.top.dep_ == "conj"
                and not {"not", "never"}.isdisjoint(words[: verbs.chain[1].i + 2])
            )
        )
        and bool(_PLAIN_OPENING.fullmatch(opening))
        and _POINTERS.isdisjoint(named)
        and {"would", "can", "ca", "the"}.isdisjoint(
            words[verbs.clause_start + 1 : max(verbs.first, data[0].first + 1)]
        )
        and clause.verb not in ("access", "receive")
        and not (vague and {"any", "no", "your", "user", "customer"}.isdisjoint(named))
        and all(
            t.is_punct
            or t.lower_ in WORDS["function_words"]
            or t.lower_ in ("never", "will", "else")
            or (t.pos_ != "VERB" and singular(t.lower_) in WORDS["general"])
            for t in tail
        )
    )


def _beside_exception(verbs: Verbs, clause: Clause, end: int) -> tuple[str, Span]:
    """What stands before and after a denial, less its exception and any further denial."""
    phrases, exception = verbs.phrases, clause.qualifiers.exception
    opening = phrases.text(0, verbs.clause_start)
    if exception and phrases.doc.text.startswith(exception):
        opening = opening.rpartition(",")[2].strip()
    stops = (
        i
        for i in range(end, len(phrases.words))
        if _FURTHER_DENIAL.match(phrases.text(i, i + 4))
        or (exception and phrases.doc[i:].text.startswith(exception))
    )
    return opening, phrases.doc[end : next(stops, None)]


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
    # Only the owner can be meant by "your data is never sold", or "is shared with X".
    passes_on = clause.sense == "sell" or clause.verb in ("share", "disclose", "give")
    if not clause.negated and passes_on and clause.recipients:
        return "your" in words[: verbs.first]
    return "your" in words[verbs.clause_start : verbs.clause_start + 1] and (
        passes_on or clause.verb == "collect"
    )
