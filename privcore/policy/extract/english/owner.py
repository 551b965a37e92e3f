"""Recognize the policy's owner when it does not say "we": by name, or as "the Bank" or "it"."""

import re
from collections import Counter
from collections.abc import Sequence

from privcore.policy.extract.english.chunks import WORDS
from privcore.policy.extract.english.phrases import Phrase, Phrases
from privcore.policy.ontology.terms import WE, Label, Term, lexicon, singular

_CALLED_WE = re.compile(
    r"((?:[A-Z][\w.&'’-]{0,30},? ){1,5}"
    r"\([^()]{0,120}[\"“'‘](?i:we|us|our)[,.]?[\"”'’][^()]{0,120}\)"
    r"|(?<=\b[Aa]t )(?:[A-Z][\w.&-]* ){0,3}[A-Z][\w.&-]*(?=,? we\b))"
)
# What the policy gives data to, or introduces, is someone else.
_INTRODUCES = re.compile(r"\b(?:with|to|an?|we use|provider|partner|processor)(?: ,)?$")


def mark_owner(text: str, sentences: Sequence[Phrases]) -> None:
    """Turn each mention of the owner into "we"."""
    others = {
        phrases.words[p.last - 1]
        for phrases in sentences
        for p in phrases.all
        if _INTRODUCES.search(phrases.text(p.first - 2, p.first + 1).rpartition(" ")[0])
    }
    declared = re.findall(r"\b[A-Z]\w*", " ".join(_CALLED_WE.findall(text)))
    names = _words(" ".join(declared)) or _likeliest_name(text, sentences, others)
    ours = True  # Whether the sentence before was about the owner.
    for phrases in sentences:
        for phrase in phrases.all:
            words, mention = phrases.words[phrase.first : phrase.last], phrase.mention
            own = _words(mention.text) - WORDS["we"]
            described = _acts(phrase) and (
                ours if words == ["it"] else words[-1] not in others and _describes(phrase, words)
            )
            # "It is our policy to …", "it is not in the business of …"
            described |= phrases.text(phrase.first, phrase.last + 2) in ("it is our", "it is not")
            if (own and own <= names and mention.text[0].isupper()) or described:
                mention.label, mention.term, mention.refers_back = Label.ENTITY, Term(WE), False
        first = next(filter(_acts, phrases.all), None)
        ours = bool(first and first.mention.term.name == WE)


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.lower())) - WORDS["not_names"]


def _acts(phrase: Phrase) -> bool:
    return any(
        (head.dep_ == "nsubj" and head.head.pos_ != "AUX") or head.head.dep_ == "agent"
        for head in phrase.heads
    )


def _likeliest_name(text: str, sentences: Sequence[Phrases], others: set[str]) -> set[str]:
    """The name most often mentioned among those that act, unless it is known as someone else's."""
    names = [
        words
        for phrases in sentences
        for p in phrases.all
        if p.is_name
        and (_acts(p) or p.last == 1 or phrases.text(p.first - 2, p.first) == "you use")
        and (words := _words(p.mention.text))
        and not any(lexicon(kind).term(p.mention.text).known for kind in (Label.DATA, Label.ENTITY))
        and not (p.label is Label.DATA and p.mention.term.parent)
        and p.label is not Label.USER
    ]
    counts = Counter(re.findall(r"\w+", text.lower()))
    best = max(names, key=lambda words: min(counts[word] for word in words), default=set[str]())
    # An owner is named as a recipient too ("to Acme"), but not in one mention of a few.
    return set() if any(word in others and counts[word] < 4 for word in best) else best


def _describes(phrase: Phrase, words: list[str]) -> bool:
    term, head = phrase.mention.term, singular(words[-1])
    if words[0] not in ("the", "our", "this") or not WORDS["strangers"].isdisjoint(words):
        return False
    if head in WORDS["equipment"] or head in WORDS["we"]:
        return True
    if phrase.label is Label.ENTITY and (term.known or term.parent):
        return (
            (term.parent or term.name) in WORDS["hosts"] and head == words[-1] and words[0] != "our"
        )
    return phrase.label in (Label.OTHER, Label.ENTITY) and head == words[-1] and len(words) > 1
