"""Recognize the policy's owner when it speaks of itself by name."""

import re
from collections import Counter
from collections.abc import Sequence

from privcore.policy.english.phrases import WORDS, Phrase, Phrases
from privcore.policy.ontology import shipped
from privcore.policy.terms import WE, Label, Term, lexicon

_CALLED_WE = re.compile(
    r"((?:[A-Z][\w.&'’-]*,? ){1,5})\(([^()]{0,120}[\"“'‘](?i:we|us|our)[,.]?[\"”'’][^()]{0,120})\)"
    r"|(?:\b[Aa]t|[Ww]elcome to|[Ww]e at) ((?:[A-Z][\w.&-]* ?){1,4})(?:,? we\b|[.!])"
)
_NOT_A_NAME = frozenset(
    (
        "the",
        "this",
        "inc",
        "llc",
        "ltd",
        "limited",
        "corp",
        "corporation",
        "co",
        "gmbh",
        "privacy",
        "policy",
        "we",
        "us",
        "our",
        "and",
        "at",
        "s",
        "com",
        "www",
        "company",
        "group",
    )
)
_SHORT_POLICY = 2500


def mark_owner(text: str, sentences: Sequence[Phrases]) -> None:
    """Turn each mention of the owner's name into "we"."""
    names = _declared(text) | _likeliest(text, sentences)
    for phrases in sentences:
        for phrase in phrases.all:
            words = _words(phrase.mention.text) - WORDS["we"]
            if (
                words
                and phrase.label is not Label.USER
                and (
                    words <= names
                    or (
                        phrase.is_name
                        and _key(phrase) in names
                        and len(words) < 3
                        and phrase.label is not Label.DATA
                        and not lexicon(Label.ENTITY).term(phrase.mention.text).known
                    )
                )
            ):
                phrase.mention.label, phrase.mention.term = Label.ENTITY, Term(WE)


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.lower())) - _NOT_A_NAME


def _key(phrase: Phrase) -> str:
    return next(
        (w for w in re.findall(r"\w+", phrase.mention.text.lower()) if w not in _NOT_A_NAME), ""
    )


def _declared(text: str) -> set[str]:
    names: set[str] = set()
    for found in _CALLED_WE.finditer(text[:6000]):
        names |= _words(found[1] or found[3])
        names |= {
            word
            for quoted in re.findall(r"[\"“]([A-Z][^\"”]{1,30})[\"”]", found[2] or "")
            for word in _words(quoted)
        }
    return names


def _likeliest(text: str, sentences: Sequence[Phrases]) -> set[str]:
    """The name most often mentioned among those that act, unless it is known as someone else's."""
    acting: dict[str, set[str]] = {}
    for phrases in sentences:
        for phrase in phrases.all:
            acts = (
                (phrase.first == 0 and phrase.last == 1)
                or any(h.dep_ == "nsubj" or h.head.dep_ == "agent" for h in phrase.heads)
                or phrases.words[phrase.first - 1] == "outside"
                or phrases.text(phrase.first - 2, phrase.first)
                in ("you use", "you play", "you visit", "users of")
            )
            name = phrase.mention.text
            if (
                acts
                and phrase.is_name
                and phrase.label in (Label.OTHER, Label.ENTITY)
                and _key(phrase)
                and phrase.mention.term.name != WE
            ):
                term = lexicon(Label.ENTITY).term(name)
                famous = "named" in shipped(Label.ENTITY).ancestors(term.name)
                in_title = len(text) > _SHORT_POLICY and name in text[:200]
                if in_title if famous else not (term.known or _is_introduced(name, text)):
                    acting.setdefault(_key(phrase), set()).update(_words(name))
    counts = Counter(re.findall(r"\w+", text.lower()))
    best = max(acting, key=counts.__getitem__, default=None)
    if best is None or (len(text) > _SHORT_POLICY and counts[best] < 4):
        return set()
    return {
        word
        for word in acting[best]
        if counts[word] * 2 >= counts[best] or len(text) <= _SHORT_POLICY
    }


def _is_introduced(name: str, text: str) -> bool:
    """Whether the policy presents a name as a partner's."""
    name = re.escape(name)
    cue = (
        r"(?:[Ww]e (?:also )?(?:use|work with|partner with|rely on)|(?:provider|partner"
        rf"|processor|vendor),?|(?:handled|processed|hosted|powered) by) {name}"
        rf"|{name}(?:['’]s own|, (?:an?|our) (?:\w+[ -]){{0,3}}(?:provider|partner|processor"
        r"|vendor))"
    )
    return bool(re.search(cue, text))
