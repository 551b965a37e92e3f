"""Prune a parse to its data-and-entity dependency (DED) tree.

A tree is the set of paths from a verb to the labelled phrases that depend on it.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from spacy.tokens import Token

from privcore.policy.extract.english.chunks import WORDS
from privcore.policy.extract.english.phrases import Phrase
from privcore.policy.extract.english.verbs import Verbs
from privcore.policy.ontology.terms import Label

_LINKS = ("access", "available", "accessible", "track")  # Words that a path may pass through.
_PREPOSITIONS = ("to", "with", "from", "by", "for", "of", "about", "among", "within")
# These may stand between a verb and its object.
_PARTICLES = re.compile(
    r"^(?:, (?:among other things|however|for example) ,|on(?: to$)?|over|out|up|down|along|back"
    r"|away|neither|only|not only|also|either|both|[:\",]|\w+ly| )+(?= |$)"
)
_DETERMINERS = re.compile(r"(?:^| )(?:(?:any|all|some|none) of|\"|your|the|their|our|an?)$")


class Arc(NamedTuple):
    path: str
    phrase: Phrase


def ded_tree(verbs: Verbs) -> list[Arc]:
    at = {i: phrase for phrase in verbs.phrases.all for i in range(phrase.first, phrase.last)}
    arcs = [Arc(path, _outermost(at[token.i])) for path, token in _subject(verbs) if token.i in at]
    arcs += _following(verbs)
    arcs += [Arc(path, at[token.i]) for path, token in _dependents(verbs) if token.i in at]
    top = verbs.chain[-1]
    if not any(path == "object" and phrase.label is Label.DATA for path, phrase in arcs):
        if top.dep_ in ("relcl", "acl") and top.head.i in at and top.head.pos_ != "PRON":
            arcs.append(Arc("antecedent", at[top.head.i]))
        elif verbs.clause_start == 1 and verbs.phrases.words[-1] == ":" and 0 in at:
            arcs.append(Arc("antecedent", at[0]))  # "Data we hold:"
    return list(dict.fromkeys(arcs))


def _outermost(phrase: Phrase) -> Phrase:
    return _outermost(phrase.host) if phrase.host else phrase.siblings[0]


def _is_passive(verbs: Verbs) -> bool:
    before = verbs.phrases.words[max(verbs.first - 4, 0) : verbs.first]
    helped = any(c.dep_ == "auxpass" for verb in verbs.chain[:2] for c in verb.children)
    return verbs.tokens[0].tag_ in ("VBN", "VBD") and (
        helped or not {"is", "are", "be", "been", "was", "were"}.isdisjoint(before)
    )


def _subject(verbs: Verbs) -> Iterator[tuple[str, Token]]:
    path = "passive subject" if _is_passive(verbs) else "subject"
    if verbs.pronoun is not None:
        yield path, verbs.pronoun
        return
    for verb, above in pairwise(verbs.chain):
        controllers = [c for c in above.children if c.dep_ == "dobj" and c.i < verb.i]
        if verb.dep_ == "xcomp" and controllers and above.lemma_ in WORDS["controlling"]:
            yield path, controllers[0]  # "ask you to give"
            return
    owners = verbs.tokens if len(verbs.chain) == 1 else verbs.chain[-1:]
    subjects = [c for verb in owners for c in verb.children if c.dep_.startswith("nsubj")]
    for subject in (c for c in subjects if c.i < verbs.first):
        relative = subject.tag_ in ("WDT", "WP") and subject.head.dep_ == "relcl"
        yield path, subject.head.head if relative else subject
    if not subjects and verbs.first and verbs.top.dep_ == "ROOT":
        yield path, verbs.phrases.doc[0]  # The parser has lost it.


def _dependents(verbs: Verbs) -> Iterator[tuple[str, Token]]:
    """Objects and prepositional phrases by the parse."""
    for child in (c for c in verbs.children if c.i > verbs.first):
        if child.dep_ == "dobj":
            yield "object", child
        elif child.dep_ in ("prep", "agent", "dative") and child.i < verbs.clause_end:
            yield from ((child.lower_, c) for c in child.children if c.dep_ == "pobj")
    words = verbs.phrases.words
    if words[verbs.first - 1] == "to" and words[verbs.last : verbs.last + 1] in (["with"], ["to"]):
        above = next((verb for verb in verbs.top.ancestors if verb.pos_ == "VERB"), verbs.top)
        # "We collect X to share with Y"
        yield from (("object", c) for c in above.children if c.dep_ == "dobj")


def _following(verbs: Verbs) -> Iterator[Arc]:
    """Objects and prepositional phrases by position, wherever the parser has hung them."""
    phrases, words = verbs.phrases, verbs.phrases.words
    end, link, objects = verbs.last, "", 0
    for phrase in (p for p in phrases.all if verbs.last <= p.first < verbs.clause_end):
        between, first_gap = phrases.doc[end : phrase.first], end == verbs.last
        gap, end = phrases.text(end, phrase.first), phrase.last
        marks = _DETERMINERS.sub("", _PARTICLES.sub("", gap) if first_gap else gap).split()
        is_data = phrase.label is Label.DATA
        if not (first_gap and is_data) and any(
            h.dep_.startswith("nsubj") and h.head.i >= end and h.head.dep_ != "ccomp"
            for h in phrase.heads
        ):
            if phrase.mention.term.name in ("you", "we") and gap in ("", "that", "which"):
                continue  # "data you give us"
            return
        if phrase.host or phrase.siblings[0] is not phrase:
            continue
        if any(
            t.pos_ == "VERB"
            and t.lower_ in marks
            and t.dep_ not in ("relcl", "acl", "prep", "amod")
            for t in between
        ):
            return
        if words[end - 1] in _LINKS and marks in ([], ["with"]):
            link = words[end - 1] + " "
        elif not marks and (first_gap or objects == 1):
            objects += 1 + (is_data and words[end : end + 1] != ["with"])
            yield Arc("object", phrase)
            continue
        elif marks and marks[-1] in _PREPOSITIONS:
            through = "available " if {"available", "accessible"} & set(marks) else link
            if first_gap or not is_data or through or (objects == 1 and marks == ["with"]):
                yield Arc(through + marks[-1], phrase)
            link = ""
        objects = 2
