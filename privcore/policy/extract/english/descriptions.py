"""Recognize the policy's owner when it describes itself: "the Bank", "the kiosk", "it"."""

import re
from collections.abc import Sequence

from privcore.policy.extract.english.chunks import WORDS
from privcore.policy.extract.english.phrases import Phrase, Phrases
from privcore.policy.ontology.graph import shipped
from privcore.policy.ontology.terms import WE, Label, Term, is_person, lexicon, singular

SHORT_POLICY = 2500  # Characters. A text this short seldom has a second actor.
INDEPENDENT = re.compile(r"\b(?:an? independent|(?:under|by) (?:its|their) own)\b")

_RECEIVES = re.compile(r"\b(?:with|(?<!link )to|an?|'s)$")


def mark_descriptions(text: str, sentences: Sequence[Phrases]) -> None:
    """What the policy gives data to, or introduces, is someone else."""
    others = {
        phrases.words[p.last - 1]
        for phrases in sentences
        for p in phrases.all
        if _RECEIVES.search(phrases.text(p.first - 3, p.first)) and p.mention.term.name != WE
    }
    others |= set(re.findall(r"\ban? (\w+)['’]s", text))
    short, impersonal = len(text) <= SHORT_POLICY, not re.search(r"\b[Ww]e\b", text)
    ours = True  # Whether the sentence before was about the owner.
    for phrases in sentences:
        for phrase in phrases.all:
            words = phrases.words[phrase.first : phrase.last]
            if words == ["it"]:
                formal = phrases.text(phrase.last, phrase.last + 2) in (
                    "is our",
                    "is the",
                    "is not",
                )
                owner = formal or (ours and _is_active(phrase))
            elif words[-1] in ("server", "servers") and "'s" in words:
                owner = short and not is_named(words[0])
            else:
                owner = (
                    words[-1] not in others
                    and _may_act(phrases, phrase)
                    and _describes_owner(phrase, words, short=short, impersonal=impersonal)
                )
            if owner:
                make_owner(phrase)
        first = next(filter(_acts, phrases.all), None)
        ours = bool(first and first.mention.term.name == WE)


def make_owner(phrase: Phrase) -> None:
    mention = phrase.mention
    mention.label, mention.term, mention.refers_back = Label.ENTITY, Term(WE), False


def is_named(name: str) -> bool:
    """Whether the ontology knows a company of this name."""
    return "named" in shipped(Label.ENTITY).ancestors(lexicon(Label.ENTITY).term(name).name)


def _is_active(phrase: Phrase) -> bool:
    return any(h.dep_ == "nsubj" and h.head.pos_ != "AUX" for h in phrase.heads)


def _acts(phrase: Phrase) -> bool:
    return _is_active(phrase) or any(h.head.dep_ == "agent" for h in phrase.heads)


def _may_act(phrases: Phrases, phrase: Phrase) -> bool:
    opening = phrases.text(phrase.first - 1, phrase.first + 1)
    return (
        _acts(phrase)
        or opening in ("by the", "by this", "by our")
        or (phrase.is_name and opening == "from the")
        or (
            phrases.words[phrase.first] == "this"
            and phrases.words[phrase.last - 1] in WORDS["equipment"]
        )
    ) and not INDEPENDENT.search(phrases.sentence.text)


def _describes_owner(phrase: Phrase, words: list[str], *, short: bool, impersonal: bool) -> bool:
    term, head, label = phrase.mention.term, singular(words[-1]), phrase.label
    if label is Label.USER or not WORDS["strangers"].isdisjoint(words):
        return False
    if "'s" in words and not re.search(r"[A-Z]\w+['’]s", phrase.mention.text):
        return False  # "The bookseller's site"
    if head in WORDS["equipment"] or head in WORDS["we"]:
        return words[0] in ("the", "our", "this") or (len(words) == 1 and short)
    if "'s" in words:
        return False
    if words[0] == "our" and label is Label.OTHER:
        return not is_person(head)
    if label is Label.DATA:
        return False
    if impersonal and words[0] == "the" and len(words) == 2 and phrase.is_name:
        return True  # "The Provider"
    if head != words[-1]:
        return False
    if words[0] not in ("the", "this"):  # "Step three of sign-up collects …"
        vague = phrase.is_name or phrase.mention.refers_back or is_person(head)
        indefinite = words[0] in ("a", "an", "each", "every", "any", "its", "no")
        return short and label is Label.OTHER and not (vague or indefinite)
    if label is Label.ENTITY and (term.known or term.parent):
        return (term.parent or term.name) in WORDS["hosts"] and (phrase.is_name or short)
    return short
