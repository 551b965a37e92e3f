"""Prune a parse to its data-and-entity dependency (DED) tree.

A tree is the set of paths from a verb to the labelled phrases that depend on it.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from spacy.tokens import Token

from privcore.policy.extract.english.phrases import Phrase
from privcore.policy.extract.english.verbs import Verbs
from privcore.policy.ontology.terms import Label

_LINKS = ("access", "available", "accessible", "track")  # Words that a path may pass through.
_CONTROLLING = (
    "ask",
    "require",
    "allow",
    "permit",
    "enable",
    "invite",
    "let",
    "prompt",
    "request",
    "authorize",
    "need",
    "engage",
    "use",
    "hire",
    "encourage",
    "help",
)


class Arc(NamedTuple):
    path: str
    phrase: Phrase


def ded_tree(verbs: Verbs) -> list[Arc]:
    phrases = verbs.phrases
    at = {i: phrase for phrase in phrases.all for i in range(phrase.first, phrase.last)}
    at |= {head.i: phrase for phrase in phrases.all for head in phrase.heads}
    arcs = [
        Arc(path, at[token.i])
        for path, token in (*_subject(verbs), *_shared_object(verbs))
        if token.i in at
    ]
    if not any(path.endswith("subject") for path, _ in arcs) and (
        actor := _adjacent_name(verbs, at)
    ):
        arcs.append(Arc("subject", actor))
    arcs += _let_have(verbs) or _following(verbs)
    arcs += [
        Arc(c.lower_, at[o.i])
        for c in verbs.children
        if c.dep_ in ("prep", "agent", "dative")
        and (verbs.first < c.i < verbs.clause_end or (c.i == 0 and c.lower_ == "to"))
        for o in c.children
        if o.dep_ == "pobj" and o.i in at
    ]
    arcs += [
        Arc("object", at[c.i])
        for c in verbs.children
        if c.dep_ == "dobj" and c.i in at and c.i > verbs.first
    ]
    if not any(path == "object" and phrase.label is Label.DATA for path, phrase in arcs):
        arcs += [Arc(path, at[token.i]) for path, token in _antecedent(verbs) if token.i in at]
    elif (
        verbs.top.dep_ == "relcl"
        and verbs.top.head.i in at
        and at[verbs.top.head.i].label is Label.ENTITY
    ):
        arcs.append(Arc("antecedent", at[verbs.top.head.i]))
    relative = phrases.text(verbs.clause_start - 3, verbs.clause_start).split()
    if relative[:1] == [","] and relative[-1] in ("which", "whom") and verbs.clause_start - 4 in at:
        arcs.append(Arc(relative[1], at[verbs.clause_start - 4].siblings[0]))  # "X, to which we"
    arcs += [  # "Our sponsors, insurers included"
        Arc(path, p)
        for path, party in arcs
        if path in ("to", "with", "subject") and party.label is not Label.DATA
        for p in phrases.all
        if p.first > party.first
        and phrases.text(p.last, p.last + 2) in ("included .", "included ,", "among them")
    ]
    arcs = _clefted(verbs, arcs) or arcs
    return list(dict.fromkeys(Arc(path, _list_head(phrase, path)) for path, phrase in arcs))


def _clefted(verbs: Verbs, arcs: list[Arc]) -> list[Arc]:
    """An object put first: "Your age is something we never store", "your age we never store"."""
    phrases = verbs.phrases
    subject = next((p for path, p in arcs if path == "subject"), None)
    if not subject or any(path == "object" and p.first == verbs.last for path, p in arcs):
        return []
    if re.match(r"(?:one thing|what|something) ", phrases.text(0, 3)) and (
        link_end := re.match(r"(?:for )?(?:is|are) ", phrases.text(verbs.last, verbs.last + 3))
    ):
        after = verbs.last + len(link_end[0].split())
        verbs.is_clefted = True
        return [
            Arc("subject", subject),
            *(Arc("object", p) for p in phrases.all if p.first == after),
        ]
    front = [p for p in phrases.all if p.last <= subject.first and not p.host]
    topic = next(
        (
            p
            for p in reversed(front)
            if phrases.text(p.first - 2, p.first) in ("", ", and")
            and p.siblings[0] is p
            and p.label in (Label.DATA, Label.OTHER)
        ),
        None,
    )
    if not topic:
        return []
    link = phrases.text(topic.siblings[-1].last, subject.first)
    bare = (
        topic.label is Label.DATA
        or topic.mention.owned
        or any(h.dep_ in ("nsubj", "dobj") for h in topic.heads)
    )
    if re.fullmatch(r"(?:is|are) (?:not |n't )?(?:something|nothing|things?)(?: that)?", link) or (
        bare
        and verbs.negated
        and not any(path == "object" for path, _ in arcs)
        and re.fullmatch(r",?(?: ?(?:though|however) ,)?", link)
    ):
        topic.denied |= bool(re.search("not|n't", link))
        verbs.is_clefted = True
        return [
            Arc("object", topic),
            *(arc for arc in arcs if arc.path not in ("antecedent", "object")),
        ]
    return []


def _adjacent_name(verbs: Verbs, at: dict[int, Phrase]) -> Phrase | None:
    """A name that opens the sentence, with only auxiliaries between it and the verb."""
    first = at.get(0)
    between = verbs.phrases.doc[first.last : verbs.first] if first else ()
    return (
        first
        if first
        and first.is_name
        and first.last <= verbs.first
        and all(
            (t.pos_ in ("AUX", "ADV", "PART") or t.lower_ == "neither") and t.tag_ != "TO"
            for t in between
        )
        and verbs.tokens[0].tag_ not in ("VBN", "VBG")
        else None
    )


def _list_head(phrase: Phrase, path: str) -> Phrase:
    while phrase.host and path.endswith("subject"):
        phrase = phrase.host
    return phrase.siblings[0] if path.endswith("subject") else phrase


def _is_passive(verbs: Verbs) -> bool:
    if verbs.tokens[0].tag_ not in ("VBN", "VBD"):
        return False
    before = verbs.phrases.words[max(verbs.first - 4, 0) : verbs.first]
    helped = any(
        c.dep_ == "auxpass" for verb in (*verbs.tokens, *verbs.chain[:2]) for c in verb.children
    )
    return helped or (
        verbs.tokens[0].tag_ == "VBN"
        and not {"is", "are", "be", "been", "was", "were"}.isdisjoint(before)
    )


def _subject(verbs: Verbs) -> Iterator[tuple[str, Token]]:
    path = "passive subject" if _is_passive(verbs) else "subject"
    if verbs.pronoun is not None:
        yield path, verbs.pronoun
        return
    for verb, above in zip(verbs.chain, verbs.chain[1:], strict=False):
        controllers = [c for c in above.children if c.dep_ == "dobj" and c.i < verb.i]
        if (
            verb.dep_ == "xcomp" and controllers and above.lemma_ in _CONTROLLING
        ):  # "ask you to give"
            yield path, controllers[0]
            return
    owners = verbs.tokens if len(verbs.chain) == 1 else verbs.chain[-1:]
    for subject in (
        c
        for verb in owners
        for c in verb.children
        if c.dep_ in ("nsubj", "nsubjpass") and c.i < verbs.first
    ):
        relative = subject.tag_ in ("WDT", "WP") and subject.head.dep_ == "relcl"
        yield path, subject.head.head if relative else subject
    if (
        path == "passive subject"
        and (first := verbs.phrases.all[:1])
        and verbs.top.dep_ == "ROOT"
        and not any(c.dep_.startswith("nsubj") for c in verbs.children)
        and first[0].first == 0
    ):
        yield path, verbs.phrases.doc[0]  # The parser has lost it.


def _shared_object(verbs: Verbs) -> Iterator[tuple[str, Token]]:
    """The object in "we collect and, if needed, store X"."""
    following = verbs.phrases.words[verbs.last : verbs.last + 1]
    infinitive = verbs.phrases.words[verbs.first - 1] == "to" and verbs.top.dep_ in (
        "advcl",
        "xcomp",
        "relcl",
        "acl",
    )
    if infinitive and following in (["with"], ["to"]):  # "collect X to share with Y"
        above = next((verb for verb in verbs.top.ancestors if verb.pos_ == "VERB"), verbs.top)
        yield from (("object", c) for c in above.children if c.dep_ == "dobj")
    if following in (["and"], ["or"], [","]) and not any(c.dep_ == "dobj" for c in verbs.children):
        for other in (c for c in verbs.children if c.dep_ == "conj"):
            yield from (("object", c) for c in other.children if c.dep_ == "dobj")


def _antecedent(verbs: Verbs) -> Iterator[tuple[str, Token]]:
    top = verbs.chain[-1]
    if top.dep_ in ("relcl", "acl") and top.head.i < top.i:
        yield "antecedent", top.head
    elif (
        verbs.clause_start == 1
        and top.dep_ == "ROOT"
        and (verbs.phrases.words[-1] == ":" or verbs.phrases.sentence.is_heading)
    ):
        yield "antecedent", verbs.phrases.doc[0]  # "Data we hold:"


def _let_have(verbs: Verbs) -> list[Arc]:
    """ "Let advertisers have your age" gives it to them."""
    phrases = verbs.phrases
    after = [p for p in phrases.all if p.first >= verbs.last][:2]
    lets = phrases.words[verbs.first] in ("let", "lets") and len(after) == 2
    gives = lets and phrases.text(after[0].last, after[1].first) in ("have", "see", "access")
    return [Arc("object", phrase) for phrase in after if gives]


def _aside(verbs: Verbs) -> range:
    """The tokens of ", with your name attached," between an object and its recipient."""
    rest = verbs.phrases.text(verbs.last, verbs.clause_end)
    found = re.search(r", (?:with|by|linked|free|in|on|\w+ly)\b[^,]*,(?= (?:to|with) )", rest)
    first, last = (len(rest[:at].split()) for at in found.span()) if found else (0, 0)
    return range(verbs.last + first, verbs.last + last)


def _following(verbs: Verbs) -> Iterator[Arc]:
    """Objects and prepositional phrases by position, wherever the parser has hung them."""
    phrases, words = verbs.phrases, verbs.phrases.words
    end, link, objects = verbs.last, "", 0
    aside = _aside(verbs)
    for phrase in phrases.all:
        if phrase.first in aside:
            end = aside.stop
            continue
        if phrase.first < verbs.last or phrase.first >= verbs.clause_end:
            continue
        gap = (
            re.sub(
                r"^(?:, (?:among other things|however|for example|\w+ly) ,|(?:your|the|their|,)$"
                r"|on(?: to(?= your|$))?"
                r"|over|out|up|down|along|back|away|neither|only|not only|also|either|both|any of"
                r"|some of"
                r"|all of"
                r"|none of|:|\"|\w+ly| )+(?= |$)",
                "",
                phrases.text(end, phrase.first),
            ).strip()
            if end == verbs.last
            else phrases.text(end, phrase.first)
        )
        gap = re.sub(r"(?:^| )(?:(?:any|all|some|none) of|\"|your|the|their|our|an?)$", "", gap)
        gap = re.sub(
            r"(?<=\bto) (?:\w+ly )?\w+(?:ing|ed)$|(?<=\bwith) (?:\w+ly )?\w+(?:ing|ed)$", "", gap
        )
        between, first_gap, end = phrases.doc[end : phrase.first], end == verbs.last, phrase.last
        if any(
            h.dep_ in ("nsubj", "nsubjpass") and h.head.i >= phrase.last and h.head.dep_ != "ccomp"
            for h in phrase.heads
        ) and not (first_gap and phrase.label is Label.DATA):
            if phrase.mention.term.name in ("you", "we") and gap in ("", "that", "which"):
                continue  # "data you give us"
            return
        if phrase.host or phrase.siblings[0] is not phrase:
            continue
        marks = gap.split()
        other_verb = any(
            t.pos_ == "VERB"
            and t.lower_ in marks
            and t.dep_ not in ("relcl", "acl", "prep", "amod")
            for t in between
        )
        if words[phrase.last - 1] in _LINKS and not gap.strip("with"):
            link = words[phrase.last - 1] + " "
        elif (not gap and (first_gap or objects == 1) and not _is_passive(verbs)) or (
            not gap and first_gap
        ):
            objects += 1 + (
                phrase.label is Label.DATA and words[phrase.last : phrase.last + 1] != ["with"]
            )
            yield Arc("object", phrase)
            if phrases.text(phrase.siblings[-1].last, phrase.siblings[-1].last + 1) in (
                "available",
                "accessible",
            ):
                yield Arc("available", phrase)
            continue
        elif marks and marks[-1] in (
            "to",
            "with",
            "from",
            "by",
            "for",
            "of",
            "about",
            "among",
            "within",
        ):
            through = "available " if {"available", "accessible"} & set(marks) else link
            if other_verb or (
                "," in marks and marks[-1] != "to" and not first_gap and marks[-2:-1] != [","]
            ):
                return
            if (
                first_gap
                or phrase.label is not Label.DATA
                or marks[-1] == "to"
                or through
                or (objects == 1 and marks == ["with"])
            ):
                yield Arc(through + marks[-1], phrase)
            link = ""
        elif other_verb:
            return
        objects = 2
