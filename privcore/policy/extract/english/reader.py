"""From English sentences to clauses."""

import re
from collections.abc import Sequence
from itertools import pairwise

from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.clauses import Clause, Reading
from privcore.policy.extract.english.chunks import ENGLISH
from privcore.policy.extract.english.clauses import find_clauses
from privcore.policy.extract.english.grouping import verb_groups
from privcore.policy.extract.english.hyponyms import arrange
from privcore.policy.extract.english.owner import mark_owner
from privcore.policy.extract.english.phrases import Phrases
from privcore.policy.extract.english.pipeline import parse
from privcore.policy.extract.english.sentence_filter import worth_parsing
from privcore.policy.ontology.terms import Label

_BARE_PARTICIPLE = re.compile(
    r"(?i)(?:not |never |(?=\w+(?: (?:from|by|about|with) .*)?:$))(?:collected|stored|shared|sold"
    r"|disclosed|recorded|kept|requested"
    r"|asked for)\b[^.]*$"
)
_OPENS_VERBS = re.compile(
    r"(?i)(?:\b(?:we|it)(?:['’]ll| (?:will|may|do|does|shall))?|((?<!you) (?:will|do|does"
    r"|shall) (?:not|never)"
    r"|\bwe(?:['’]ll| promise to)? never|\bwe (?:won|don)['’]t))(?: ever| also)?(?: do)? ?[:…]$"
)
_NO = re.compile(
    r"(?i)(?:(?:no|nope|never|absolutely not|(?:we|it) (?:do not|don['’]t|does not"
    r"|doesn['’]t))[,.! ]*)+"
)
_RECIPIENT_LIST = re.compile(
    r"(?:\b(?:with|to)|recipients|parties|partners|providers|companies|entities"
    r"|organi[sz]ations)(?: \w+){0,2} ?:?$"
)
_NO_LIST = re.compile(
    r"\b(?:purposes?|reasons?|ways?|cases|circumstances|situations|instances|sources?|methods?"
    r"|when|if|order to|from|through|by|for|rights?|basis|bases|conditions|except"
    r"|unless)(?: (?:\w+ ){0,2}(?:below|follows))? ?:?$|\buse\b.* to :$"
)


def read(sentences: Sequence[Sentence]) -> list[Reading]:
    chosen = worth_parsing(sentences)
    leads = list(map(_borrowed, chosen))
    texts = [
        lead + s.text[0].lower()[0] + s.text[1:] if lead else s.text
        for lead, s in zip(leads, chosen, strict=True)
    ]
    parsed = list(map(Phrases, chosen, parse(texts), map(len, leads)))
    refused = {a for a, b in pairwise(sentences) if a.text.endswith("?") and _NO.fullmatch(b.text)}
    for phrases in parsed:
        phrases.answered_no = phrases.sentence in refused
    mark_owner("\n".join(sentence.text for sentence in sentences), parsed)
    readings = {phrases.sentence: _read(phrases) for phrases in parsed}
    return [readings.get(sentence) or Reading(sentence, ENGLISH) for sentence in sentences]


def _borrowed(sentence: Sentence) -> str:
    """After "We will never:", the item "sell your data" needs that subject and denial."""
    if _BARE_PARTICIPLE.match(sentence.text):
        return "The following data is "
    lead = (
        sentence.lead_in and sentence.header is None and _OPENS_VERBS.search(sentence.lead_in.text)
    )
    if not lead or sentence.text.split()[0].lower().strip(",") not in ENGLISH.verbs:
        return ""
    return "We do not " if lead[1] else "We "


def _read(phrases: Phrases) -> Reading:
    definitions = arrange(phrases)
    clauses = [clause for verbs in verb_groups(phrases) for clause in find_clauses(verbs)]
    if ENGLISH.found("housekeeping", phrases.sentence.text):
        clauses = [clause for clause in clauses if not clause.presupposed]
    mentions = [phrase.mention for phrase in phrases.all if not phrase.host]
    return Reading(
        phrases.sentence, ENGLISH, mentions, clauses, definitions, _awaited(phrases, clauses)
    )


def _awaited(phrases: Phrases, clauses: list[Clause]) -> Label | None:
    text = phrases.text(0, len(phrases.words))
    if any(m.announces for clause in clauses for m in clause.recipients) and text[-1] != ".":
        return Label.ENTITY
    if not (text.endswith(":") or phrases.sentence.is_heading) or _NO_LIST.search(text):
        return None
    shares = any(
        clause.action == "share" and not all(m.announces for m in clause.data) for clause in clauses
    )
    return Label.ENTITY if shares and _RECIPIENT_LIST.search(text) else Label.DATA
