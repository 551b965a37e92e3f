"""Recognize the policy's owner when it speaks of itself by name."""

import re
from collections import Counter
from collections.abc import Sequence

from privcore.policy.english.chunks import ENGLISH, WORDS
from privcore.policy.english.phrases import Phrase, Phrases
from privcore.policy.ontology import shipped
from privcore.policy.terms import WE, Label, Term, is_person, lexicon, singular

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
_PROMISES = re.compile(r"^(?:\w+ )?(?:not|n't|never|no|neither)\b")
_INDEPENDENT = re.compile(r"\b(?:an? independent|(?:under|by) (?:its|their) own)\b")
_RECEIVES = re.compile(r"\b(?:with|(?<!link )to|an?|'s)$")
_STRANGERS = frozenset(
    (
        "third",
        "party",
        "other",
        "external",
        "independent",
        "partner",
        "their",
        "linked",
        "your",
        "that",
        "advertising",
        "payment",
        "social",
        "sdk",
    )
)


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
    _mark_descriptions(text, sentences)


def _mark_descriptions(text: str, sentences: Sequence[Phrases]) -> None:
    """ "The Bank" and "the kiosk" are the owner, unless they are given data or introduced."""
    others = {
        phrases.words[p.last - 1]
        for phrases in sentences
        for p in phrases.all
        if _RECEIVES.search(phrases.text(p.first - 3, p.first)) and p.mention.term.name != WE
    }
    long, impersonal = len(text) > _SHORT_POLICY, not re.search(r"\b[Ww]e\b", text)
    ours = True  # Who the sentence before was about.
    for phrases in sentences:
        for phrase in phrases.all:
            words = phrases.words[phrase.first : phrase.last]
            if (
                words[-1] in ("server", "servers")
                and "'s" in words
                and not long
                and not _is_named(words[0])
            ):
                phrase.mention.label, phrase.mention.term = Label.ENTITY, Term(WE)
            if not (
                _acts(phrase)
                or words == ["it"]
                or phrases.text(phrase.first - 1, phrase.first + 1)
                in ("by the", "by this", "by our")
                or (
                    phrase.is_name
                    and phrases.text(phrase.first - 1, phrase.first + 1) == "from the"
                )
                or (words[0] == "this" and words[-1] in WORDS["equipment"])
            ):
                continue
            formal = phrases.text(phrase.last, phrase.last + 2) in (
                "is our",
                "is the",
                "is not",
            )  # "It is our policy to"
            if (words == ["it"] and (formal or (ours and _is_active(phrase)))) or (
                words[-1] not in others
                and not _INDEPENDENT.search(phrases.sentence.text)
                and _describes_owner(phrase, words, long=long, impersonal=impersonal)
            ):
                phrase.mention.label, phrase.mention.term = Label.ENTITY, Term(WE)
                phrase.mention.refers_back = False
        first = next(filter(_acts, phrases.all), None)
        ours = bool(first and first.mention.term.name == WE)


def _is_named(name: str) -> bool:
    """Whether the ontology knows a company of this name."""
    return "named" in shipped(Label.ENTITY).ancestors(lexicon(Label.ENTITY).term(name).name)


def _acts(phrase: Phrase) -> bool:
    return _is_active(phrase) or any(h.head.dep_ == "agent" for h in phrase.heads)


def _is_active(phrase: Phrase) -> bool:
    return any(h.dep_ == "nsubj" and h.head.pos_ != "AUX" for h in phrase.heads)


def _describes_owner(phrase: Phrase, words: list[str], *, long: bool, impersonal: bool) -> bool:
    term, head = phrase.mention.term, singular(words[-1])
    if phrase.label is Label.USER or "'s" in words or not _STRANGERS.isdisjoint(words):
        return False
    if head in WORDS["equipment"] or head in WORDS["we"]:
        return words[0] in ("the", "our", "this") or (len(words) == 1 and not long)
    if words[0] == "our" and phrase.label is Label.OTHER:
        return not is_person(head)
    if (
        impersonal
        and words[0] == "the"
        and len(words) == 2
        and phrase.is_name
        and phrase.label is not Label.DATA
    ):
        return True  # "The Provider"
    if (
        phrase.label is Label.OTHER
        and not (long or phrase.is_name or phrase.mention.refers_back)
        and head == words[-1]
        and words[0] not in ("a", "an", "each", "every", "any", "its", "no")
        and not is_person(head)
    ):
        return True
    if words[0] not in ("the", "this") or head != words[-1] or phrase.label is Label.DATA:
        return False
    if phrase.label is Label.ENTITY and (term.known or term.parent):
        return (term.parent or term.name) in WORDS["hosts"] and (phrase.is_name or not long)
    return not long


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
    short = len(text) <= _SHORT_POLICY
    denying, counts = set[str](), Counter(re.findall(r"\w+", text.lower()))
    for phrases in sentences:
        for phrase in phrases.all:
            acts = (
                (phrase.first == 0 and phrase.last == 1)
                or any(h.dep_ == "nsubj" or h.head.dep_ == "agent" for h in phrase.heads)
                or phrases.words[phrase.first - 1] == "outside"
                or (
                    short
                    and phrases.words[phrase.first - 1] == "by"
                    and not {"no", "not", "never"}.isdisjoint(phrases.words)
                )
                or (
                    short
                    and phrases.words[phrase.first - 1] == "from"
                    and "we" not in phrases.words
                )
                or phrases.text(phrase.first - 2, phrase.first)
                in ("you use", "you play", "you visit", "users of")
            )
            name = phrase.mention.text
            if (
                acts
                and phrase.is_name
                and (
                    phrase.label in (Label.OTHER, Label.ENTITY)
                    or (
                        phrase.label is Label.DATA
                        and name.istitle()
                        and phrases.words[phrase.last : phrase.last + 1]
                        in (["does"], ["wo"], ["never"])
                        and not name.endswith(("Data", "Information"))
                    )
                )
                and _key(phrase)
                and phrase.mention.term.name != WE
                and not _INDEPENDENT.search(phrases.sentence.text)
                and not (short and re.search(f'["“]{re.escape(name)}.?["”]', text))
            ):
                term = lexicon(Label.ENTITY).term(name)
                famous = _is_named(name)
                in_title = len(text) > _SHORT_POLICY and name in text[:200]
                if in_title if famous else not (term.known or _is_introduced(name, text)):
                    acting.setdefault(_key(phrase), set()).update(_words(name))
                    if short and (
                        phrase.denied
                        or _PROMISES.search(phrases.text(phrase.last, phrase.last + 4))
                    ):
                        denying |= _words(name)
                    elif (
                        short
                        and singular(phrases.text(phrase.last, phrase.last + 1)) in ENGLISH.verbs
                    ):
                        counts[_key(phrase)] += 1
    if denying:  # A policy makes promises only for its owner.
        return denying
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
