"""Recognize the policy's owner when it speaks of itself by name."""

import re
from collections import Counter
from collections.abc import Sequence

from privcore.policy.extract.english.chunks import ENGLISH, WORDS
from privcore.policy.extract.english.descriptions import (
    INDEPENDENT,
    SHORT_POLICY,
    is_named,
    make_owner,
)
from privcore.policy.extract.english.phrases import Phrase, Phrases
from privcore.policy.ontology.terms import WE, Label, lexicon, singular

_CALLED_WE = re.compile(
    r"((?:[A-Z][\w.&'’-]*,? ){1,5})\(([^()]{0,120}[\"“'‘](?i:we|us|our)[,.]?[\"”'’][^()]{0,120})\)"
    r"|(?:\b[Aa]t|[Ww]elcome to|[Ww]e at) ((?:[A-Z][\w.&-]* ?){1,4})(?:,? we\b|[.!])"
)
_PROMISES = re.compile(r"(?:\w+ ){0,2}(?:not|n't|never|no|neither)\b")
_INTRODUCES = re.compile(
    r"(?:[Ww]e (?:also )?(?:use|work with|partner with|rely on)|(?:provider|partner|processor"
    r"|vendor),?"
    r"|links? to|(?:handled|processed|hosted|powered) by) $"
)
_INTRODUCED = re.compile(
    r"['’]s own|, (?:an?|our) (?:\w+[ -]){0,3}(?:provider|partner|processor|vendor)"
)


def mark_names(text: str, sentences: Sequence[Phrases]) -> None:
    """Turn each mention of the owner's name into "we"."""
    names = _declared(text) | _likeliest(text, sentences)
    for phrases in sentences:
        for phrase in phrases.all:
            words = _words(phrase.mention.text) - WORDS["we"]
            shortened = (
                phrase.is_name
                and len(words) < 3
                and phrase.label is not Label.DATA
                and _key(phrase) in names
            )
            if (
                words
                and phrase.label is not Label.USER
                and (
                    words <= names
                    or (shortened and not lexicon(Label.ENTITY).term(phrase.mention.text).known)
                )
            ):
                make_owner(phrase)


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.lower())) - WORDS["not_names"]


def _key(phrase: Phrase) -> str:
    return next(
        (w for w in re.findall(r"\w+", phrase.mention.text.lower()) if w not in WORDS["not_names"]),
        "",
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
    short = len(text) <= SHORT_POLICY
    acting = [
        (phrases, phrase)
        for phrases in sentences
        for phrase in phrases.all
        if _is_name(phrases, phrase) and _acts(phrases, phrase, short=short)
    ]
    possible = {
        name for name in {p.mention.text for _, p in acting} if _may_own(name, text, short=short)
    }
    names: dict[str, set[str]] = {}
    promising, counts = set[str](), Counter(re.findall(r"\w+", text.lower()))
    for phrases, phrase in acting:
        if phrase.mention.text in possible:
            names.setdefault(_key(phrase), set()).update(_words(phrase.mention.text))
            after = phrases.text(phrase.last, phrase.last + 4)
            if short and (phrase.denied or _PROMISES.match(after)):
                promising |= _words(phrase.mention.text)
            elif short and singular(after.partition(" ")[0]) in ENGLISH.verbs:
                counts[_key(phrase)] += 1
    if promising:  # A policy makes promises only for its owner.
        return promising
    best = max(names, key=counts.__getitem__, default=None)
    if best is None or (not short and counts[best] < 4):
        return set()
    return {word for word in names[best] if short or counts[word] * 2 >= counts[best]}


def _is_name(phrases: Phrases, phrase: Phrase) -> bool:
    name = phrase.mention.text
    if not (phrase.is_name and _key(phrase)) or phrase.mention.term.name == WE:
        return False
    if phrase.label is Label.DATA:  # "Saltmarsh Driving School won't …"
        promises = phrases.text(phrase.last, phrase.last + 1) in ("does", "wo", "never")
        return promises and name.istitle() and not name.endswith(("Data", "Information"))
    return phrase.label is not Label.USER and not INDEPENDENT.search(phrases.sentence.text)


def _acts(phrases: Phrases, phrase: Phrase, *, short: bool) -> bool:
    before = phrases.text(phrase.first - 1, phrase.first)
    return (
        (phrase.first == 0 and phrase.last == 1)
        or any(h.dep_ == "nsubj" or h.head.dep_ == "agent" for h in phrase.heads)
        or before == "outside"
        or phrases.text(phrase.first - 2, phrase.first)
        in ("you use", "you play", "you visit", "users of")
        or (short and before == "by" and not {"no", "not", "never"}.isdisjoint(phrases.words))
        or (short and before == "from" and "we" not in phrases.words)
    )


def _may_own(name: str, text: str, *, short: bool) -> bool:
    """Not a defined term, a kind of recipient, or a name presented as a partner's."""
    if is_named(name):
        return not short and name in text[:200]
    if lexicon(Label.ENTITY).term(name).known or (
        short and re.search(f'["“]{re.escape(name)}.?["”]', text)
    ):
        return False
    return not any(
        _INTRODUCES.search(text, max(found.start() - 25, 0), found.start())
        or _INTRODUCED.match(text, found.end())
        for found in re.finditer(re.escape(name), text)
    )
