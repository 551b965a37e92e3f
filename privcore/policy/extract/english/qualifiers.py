"""The words that narrow a statement: exceptions, conditions, purposes, audiences and scope."""

import re
from collections.abc import Iterator

from privcore.policy.extract.clauses import Qualifiers
from privcore.policy.extract.english.chunks import ENGLISH, WORDS
from privcore.policy.extract.english.phrases import Phrase
from privcore.policy.extract.english.verbs import Verbs
from privcore.policy.ontology.terms import WE, Label, is_person, singular

CUES = ENGLISH.cues

_OPENS_CONDITION = re.compile(
    r"(?:if|should|when|whenever|where|while|once|after|until|during|upon|provided|(?:as"
    r"|so) long as"
    r"|in (?:the )?(?:\w+ )?(?:case|event)s?|in (?:this|that|such|these|those|doing))\b"
)
_OPENS_SCOPE = re.compile(
    r"(?:for|from|to|in|on|with (?:respect|regard)|regarding|as (?:part|for|an?)|through|via|by"
    r"|under"
    r"|within|at)\b"
)
_IDIOM = re.compile(
    r"for (?:example|instance|(?:the )?(?:avoidance|record|clarity|sake)|your (?:peace"
    r"|convenience|protection|information|security|safety|privacy)|(?:security|privacy"
    r"|this) reasons?|the purposes? of this)"
    r"|in (?:addition|short|summary|fact|particular|other words|keeping|line|accordance|any"
    r"|all(?! other)"
    r"|no|plain|order)|under no|at no|as an? (?:\S+ ){0,3}(?:service|provider|firm|company|business"
    r"|organi[sz]ation|charity)|to be (?:\w+ )?clear|to (?:put it|reiterate|repeat|sum)|as always"
    r"|as a matter|on the other|by the way"
)
_UNIVERSAL = re.compile(
    r"(?:(?:in|at|for|under|of|by|from|on|through) (?:any|all|every)|(?:from|about) (?:any"
    r"|every)(?:one|body)|whether|regardless|no matter"
    r"|anywhere)\b|(?:that |which )?(?:you|we) .*\b(?:any|all)\b"
)
_SAYS_NOTHING = re.compile(
    r"such as|personal|by which we mean|within the meaning of .*|a term that \w+(?: in)?|which"
    r"|that|capable of identifying(?: \w+){0,2}|(?:entrusted"
    r"|given|provided"
    r"|supplied) to the \w+|(?:that"
    r"|which) (?:\w+ ){0,5}identif(?:y|ies)(?: (?:you|an?|the|any|users?"
    r"|individuals?|person|personally))*(?: (?:to|with))?"
)
_ASIDE = re.compile(
    r"\( [^()]* \)|, (?:which|who|whether|and|even|including|such as|period|ever|full stop)\b.*"
    r"|\b(?:and"
    r"|or|nor) (?:\w+ )?(?:never|will|do|does|have|has|is|are|not)\b.*|\b(?:as|since) (?:we|it"
    r"|this|they)\b.*"
)


def qualify(verbs: Verbs, placed: list[Phrase], negated: bool) -> tuple[Qualifiers, list[Phrase]]:
    """`placed` are the phrases that have a role. Also returns the excepted phrases."""
    phrases, sentence = verbs.phrases, verbs.phrases.sentence.text
    exception, excepted, stop = "", [], verbs.clause_end
    for first, last, cue_end in _exceptions(verbs, negated):
        named = next(
            (
                p
                for p in phrases.all
                if cue_end <= p.first < min(cue_end + 3, last)
                and phrases.text(cue_end, p.first) in ("", "for", "with", "to", "of")
            ),
            None,
        )
        if re.fullmatch(r"(?:us|ourselves|our own)(?: \.)?", phrases.text(cue_end, last)):
            stop = min(stop, first)
            continue  # The owner is no exception.
        if phrases.words[first] == "besides" and not negated:
            continue  # "In addition to".
        follows = any(0 <= first - p.last <= 1 for p in placed)
        if not (negated or follows or phrases.words[first] == "except"):
            continue  # As in "without cookies we cannot …".
        if (
            named
            and (negated or phrases.words[first] != "only")
            and named.label in (Label.DATA, Label.ENTITY)
            and named.mention.term.name != WE
            and not CUES["consent"].search(phrases.text(first, named.last))
        ):
            excepted += named.siblings
        else:
            exception = exception or phrases.quote(first, last)
        stop = min(stop, first) if first >= verbs.last else stop
    # Whatever follows a denial of collection and names no role can only narrow it.
    opening, rest = _opening(verbs), _rest(verbs, placed, stop)
    purpose = next((part for part in (*rest, *opening) if _is_purpose(verbs, *part)), None)
    if (
        phrases.words[-1] == ":"
        and phrases.words[-2] in ("to", "for")
        and verbs.actions[-1][2] not in ("share", "sell")
    ):
        purpose = purpose or (verbs.first, len(phrases.words))  # "We do not use cookies to:"
    condition = next(
        (
            part
            for part in (*opening, *rest)
            if _OPENS_CONDITION.match(phrases.text(*part)) and _narrows(verbs, *part)
        ),
        None,
    )
    scope = [
        part
        for part in (*(p for p in opening if _OPENS_SCOPE.match(phrases.text(*p))), *rest)
        if part not in (purpose, condition)
        and (_narrows(verbs, *part) or (part in opening and phrases.words[part[0]] == "from"))
    ]
    own = phrases.quote(opening[0][0] if opening else verbs.clause_start, verbs.clause_end)
    hedge = CUES["hedge"].search(
        phrases.quote(opening[0][0] if opening else verbs.clause_start, verbs.first)
        + " "
        + phrases.text(verbs.last, verbs.last + 1)
    ) or CUES["hedge"].fullmatch(phrases.text(stop - 2, stop).strip(" ."))
    other = next(
        (
            p.mention.text
            for p in placed
            if p.label is Label.DATA
            and {"other", "additional", "further", "certain", "some", "more"}
            & set(phrases.words[p.first : p.last])
            and p.siblings[0] is p
        ),
        "",
    )
    rest_of = re.search(r"(?:one|body) else\b", phrases.text(verbs.clause_start, verbs.first))
    exception = (
        exception or other or (phrases.quote(verbs.clause_start, verbs.first) if rest_of else "")
    )
    legal = "" if negated else _found("legal", sentence)
    return (
        Qualifiers(
            purpose=phrases.quote(*purpose) if purpose else "",
            condition=legal or (phrases.quote(*condition) if condition else ""),
            consent=_found("consent", exception if negated else own),
            audience=_found("children", own),
            exception=exception if negated else legal,
            scope=(hedge[0] if hedge else phrases.quote(*scope[0]) if scope else "")
            if negated
            else _found("partial", sentence),
        ),
        excepted,
    )


def _found(cue: str, text: str) -> str:
    found = CUES[cue].search(text)
    return found[0] if found else ""


def _exceptions(verbs: Verbs, negated: bool) -> Iterator[tuple[int, int, int]]:
    """Each exception's start and end, and where its marker ends."""
    words = verbs.phrases.words
    text = " ".join(words)
    for cue in CUES["exception"].finditer(text):
        first, cue_end = (len(text[:at].split()) for at in cue.span())
        if first < verbs.clause_start:
            commas = [i for i in range(first, verbs.clause_start) if words[i] == ","]
            yield first, commas[-1] if commas else verbs.clause_start, cue_end
        elif first < verbs.first:
            yield first, verbs.first, cue_end
        elif first >= verbs.last and (negated or first < verbs.clause_end):
            yield first, len(words), cue_end
    after = re.search(
        r"\b(?:but|however|although|though(?! \.)|again|instead|rather|only"
        r"|(?<!one )(?<!body )else)\b(?! (?:is "
        r"|are )?not limited)",
        verbs.phrases.text(verbs.last, len(words)),
    )
    if negated and after:
        first = verbs.last + len(after.string[: after.start()].split())
        yield first, len(words), len(words)


def _opening(verbs: Verbs) -> list[tuple[int, int]]:
    """The comma-separated parts before the subject."""
    words, start = verbs.phrases.words, 0
    parts: list[tuple[int, int]] = []
    for i in range(verbs.clause_start):
        if words[i] in (";", ":") and i + 1 < verbs.clause_start - 1:
            parts, start = [], i + 1
        elif words[i] == "," or i == verbs.clause_start - 1:
            parts.append((start + (words[start] in ("and", "but", "so", "also")), i + 1))
            start = i + 1
    return [
        part
        for part in parts
        if not (_IDIOM.match(verbs.phrases.text(*part)) or _is_address(verbs, *part))
        or verbs.phrases.text(*part).startswith("in order")
    ]


def _is_address(verbs: Verbs, first: int, last: int) -> bool:
    """The owner introduces itself: "At Fernlight Dental we …", "As a nursery, we …"."""
    name = verbs.phrases.doc[first + 1 : last]
    words = [word for word in verbs.phrases.words[first:last] if word != ","]
    if words[:2] in (["as", "a"], ["as", "an"]) and verbs.pronoun is not None:
        return not (is_person(words[-1]) or words[-1] in ("result", "rule")) and len(words) < 7
    return words[:1] == ["at"] and all(t.is_title or t.is_punct for t in name)


def _rest(verbs: Verbs, placed: list[Phrase], stop: int) -> list[tuple[int, int]]:
    """The stretches after the subject that no phrase with a role covers, each from its marker."""
    phrases = verbs.phrases
    covered = set(range(verbs.first, verbs.last))
    for phrase in phrases.all:
        root = phrase
        while root.host:
            root = root.host
        if root in placed:
            covered.update(range(phrase.first, phrase.last))
    passive = [p.last for p in placed if p.label is Label.DATA and p.last <= verbs.first]
    start = min(passive, default=verbs.last)
    covered.update(
        t.i for t in phrases.doc[start : verbs.first] if t.pos_ == "AUX" or t.dep_ == "neg"
    )
    if verbs.is_disowned:
        stop = max((p.last for p in placed if p.heads), default=start)
    aside = _ASIDE.search(phrases.text(verbs.last, stop))
    if aside and not aside[0].startswith("("):
        stop = verbs.last + len(aside.string[: aside.start()].split())
    parts: list[tuple[int, int]] = []
    depth = 0
    for i in range(start, stop):
        depth += (phrases.words[i] == "(") - (phrases.words[i] == ")")
        if i in covered or depth > 0:
            continue
        opens = (
            phrases.words[i] in ("for", "if", "when", "while", "so") or phrases.doc[i].tag_ == "TO"
        )
        if parts and parts[-1][1] == i and not (opens and phrases.words[i - 1] != "order"):
            parts[-1] = (parts[-1][0], i + 1)
        elif not phrases.doc[i].is_punct:
            parts.append((i, i + 1))
    return parts


def _is_purpose(verbs: Verbs, first: int, last: int) -> bool:
    phrases = verbs.phrases
    text = phrases.text(first, last)
    opens = (
        re.match(r"(?:solely |only )?(?:for|in order|so that)\b", text)
        or phrases.doc[first].tag_ == "TO"
    )
    return bool(opens) and not CUES["children"].search(text) and _narrows(verbs, first, last)


def _narrows(verbs: Verbs, first: int, last: int) -> bool:
    """Whether a stretch says more than "from our users" or "at any time"."""
    phrases = verbs.phrases
    words = phrases.words[first : last - (last - first > 1 and phrases.doc[last - 1].is_punct)]
    text = " ".join(words)
    # Between a subject and its verb, "stays with us and" is another claim.
    another = (
        last <= verbs.first
        and (phrases.doc[first].tag_ in ("VBZ", "VBP") or phrases.words[first - 1] in ("is", "are"))
        and "and" in words[-2:]
    )
    if another or _SAYS_NOTHING.fullmatch(text):
        return False
    if (
        _UNIVERSAL.match(text)
        and not CUES["marketing"].search(text)
        and not re.search(r" (?:that|which|other(?! user)|not|secondary|longer|further)\b", text)
    ):
        return False
    if re.search(r"\b(?:than|which|who|that(?! (?:you|we)\b))\b", text) or (
        verbs.actions[-1][2] == "use" and len(words) > 1
    ):
        return True
    ours = {
        i
        for p in phrases.all
        if (p.mention.term.name == WE and (p.last - p.first < 5 or p.is_name))
        or (
            p.last - p.first < 3
            and (p.label is not Label.ENTITY or phrases.words[p.first - 1] == "about")
            and is_person(phrases.words[p.last - 1])
        )
        for i in range(p.first, p.last)
    }
    if (
        {"other", "these", "those", "such", "own", "this", "full", "back"} & set(words)
        and not any(
            p.mention.term.name == WE or p.label is Label.USER
            for p in phrases.all
            if first <= p.first < last
        )
        and words[-1] not in ("kind", "stop", "user", "users", "policy")
    ):
        return True
    return any(
        token.i not in ours
        and not token.is_stop
        and token.is_alpha
        and token.lower_ not in WORDS["emphasis"]
        and singular(token.lower_) not in WORDS["general"]
        and token.lemma_ not in WORDS["general"]
        and token.lower_ not in ("including", "limited", "example", "like", "following")
        for token in phrases.doc[first:last]
    )
