"""The words that narrow a statement: exceptions, conditions, purposes, audiences and scope."""

import re
from collections.abc import Iterator
from dataclasses import replace

from privcore.policy.extract.clauses import Qualifiers
from privcore.policy.extract.english.chunks import ENGLISH, WORDS, Span
from privcore.policy.extract.english.phrases import Phrase
from privcore.policy.extract.english.verbs import Verbs
from privcore.policy.ontology.terms import WE, Label, singular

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
    r"for (?:example|instance|(?:the )?(?:avoidance|record|clarity)|your \w+"
    r"|(?:privacy|this) reason)"
    r"|in (?:addition|short|summary|fact|particular|other words|keeping"
    r"|line|accordance|any|no|plain)|under no|at no|to be (?:\w+ )?clear|as always"
    r"|as a matter|on the other|as an? (?!result|rule)(?!.*(?:er|or|ent|est) ,)"
)
_SAYS_NOTHING = re.compile(
    r"(?:(?:in|at|for|under|of|by|from|on|through) (?:any|all|every)|whether|regardless"
    r"|no matter)\b(?!.*\b(?:that|which|other(?! user)|not|market|advertis|promot|commercial))"
    r"|(?:such as|which|that)$|(?:that|which) (?:\w+ ){0,5}identif(?:y|ies)\b"
    r"|(?:that |which )?(?:you|we) .*\b(?:any|all)\b"
)
_ASIDE = re.compile(
    r", (?:which|who|whether|and|even|including|such as)\b|\b(?:as|since) (?:we|it|this|they)\b"
    r"|\b(?:and|or|nor) (?:\w+ )?(?:never|will|do|does|have|has|is|are|not)\b"
)
_CONTRAST = re.compile(
    r"\b(?:but|however|although|instead|rather|only)\b(?! (?:is |are )?not limited|(?<=however) ,)"
)
_SOME = frozenset(("other", "additional", "further", "certain", "some", "more"))


def qualify(verbs: Verbs, placed: list[Phrase], negated: bool) -> tuple[Qualifiers, list[Phrase]]:
    """`placed` are the phrases that have a role. Also returns the excepted phrases."""
    phrases, sentence = verbs.phrases, verbs.phrases.sentence.text
    exception, excepted, stop = "", [], verbs.clause_end
    for first, last, cue_end in _exceptions(verbs, placed, negated):
        named = _excepted(verbs, cue_end)
        excepted += named
        exception = exception or ("" if named else phrases.quote(first, last))
        stop = min(stop, first) if first >= verbs.last else stop
    # Whatever stands beside a denial and names no role can only narrow it.
    opening = _opening(verbs)
    parts = [part for part in (*_rest(verbs, placed, stop), *opening) if _narrows(verbs, *part)]
    purpose = next((part for part in parts if _is_purpose(verbs, *part)), None)
    if phrases.words[-2:] in (["to", ":"], ["for", ":"]) and verbs.actions[-1][1] == "collect":
        purpose = verbs.first, len(phrases.words)  # "We do not use cookies to:"
    condition = next((part for part in parts if _OPENS_CONDITION.match(phrases.text(*part))), None)
    start = opening[0][0] if opening else verbs.clause_start
    own = phrases.quote(start, verbs.clause_end)
    qualifiers = Qualifiers(
        purpose=phrases.quote(*purpose) if purpose else "",
        condition=phrases.quote(*condition) if condition else "",
        consent=ENGLISH.found("consent", exception if negated else own),
        audience=ENGLISH.found("children", own),
    )
    if not negated:
        legal, scope = ENGLISH.found("legal", sentence), ENGLISH.found("partial", sentence)
        return replace(qualifiers, exception=legal, scope=scope), excepted
    beside = f"{phrases.quote(start, verbs.first)} {phrases.text(verbs.last, verbs.last + 1)}"
    scopes = [ENGLISH.found("hedge", beside)]
    scopes += [
        phrases.quote(*part)
        for part in parts
        if part not in (purpose, condition)
        and (part not in opening or _OPENS_SCOPE.match(phrases.text(*part)))
    ]
    scopes += [
        p.mention.text
        for p in placed
        if p.label is Label.DATA
        and p.siblings[0] is p
        and not _SOME.isdisjoint(phrases.words[p.first : p.last])
    ]
    return replace(qualifiers, exception=exception, scope=next(filter(None, scopes), "")), excepted


def _exceptions(
    verbs: Verbs, placed: list[Phrase], negated: bool
) -> Iterator[tuple[int, int, int]]:
    """Each exception's start and end, and where its marker ends."""
    words = verbs.phrases.words
    text = " ".join(words)
    for cue in ENGLISH.cues["exception"].finditer(text):
        first, cue_end = (len(text[:at].split()) for at in cue.span())
        # "Without cookies we cannot …" and "besides your name, we collect …" except nothing.
        follows = any(0 <= first - p.last <= 1 for p in placed) and words[first] not in (
            "besides",
            "only",
        )
        if negated or follows or words[first] == "except":
            before = verbs.clause_start if first < verbs.clause_start else verbs.first
            yield first, before if first < verbs.first else len(words), cue_end
    if negated and (after := _CONTRAST.search(verbs.phrases.text(verbs.last, len(words)))):
        yield verbs.last + len(after.string[: after.start()].split()), len(words), len(words)


def _excepted(verbs: Verbs, cue_end: int) -> list[Phrase]:
    """The data or the recipients that an exception's marker is followed by."""
    phrases = verbs.phrases
    named = next((p for p in phrases.all if p.first >= cue_end), None)
    if (
        named
        and phrases.text(cue_end, named.first) in ("", "for", "with", "to", "of")
        and named.label in (Label.DATA, Label.ENTITY)
        and named.mention.term.name != WE
        and phrases.words[cue_end - 1] not in ("unless", "if", "when")  # These open a clause.
        and not ENGLISH.found("consent", named.mention.text)
    ):
        return named.siblings
    return []


def _opening(verbs: Verbs) -> list[Span]:
    """The comma-separated parts before the subject."""
    words, start = verbs.phrases.words, 0
    parts: list[Span] = []
    for i in range(verbs.clause_start):
        if words[i] in (";", ":"):
            parts, start = [], i + 1
        elif words[i] == "," or i == verbs.clause_start - 1:
            parts.append((start + (words[start] in ("and", "but", "so", "also")), i + 1))
            start = i + 1
    return [(a, b) for a, b in parts if a < b and not _IDIOM.match(verbs.phrases.text(a, b))]


def _rest(verbs: Verbs, placed: list[Phrase], stop: int) -> list[Span]:
    """The stretches after the subject that no phrase with a role covers, each from its marker."""
    phrases = verbs.phrases
    start = min([p.last for p in placed if p.label is Label.DATA] + [verbs.last])
    covered = {t.i for t in phrases.doc[start : verbs.first] if t.pos_ == "AUX" or t.dep_ == "neg"}
    covered.update(range(verbs.first, verbs.last))
    covered.update(i for p in phrases.all if p in placed or p.host for i in range(p.first, p.last))
    if aside := _ASIDE.search(phrases.text(verbs.last, stop)):
        stop = verbs.last + len(aside.string[: aside.start()].split())
    parts: list[Span] = []
    for i in (i for i in range(start, stop) if i not in covered):
        opens = (
            phrases.words[i] in ("for", "if", "when", "while", "so") or phrases.doc[i].tag_ == "TO"
        )
        if parts and parts[-1][1] == i and not (opens and phrases.words[i - 1] != "order"):
            parts[-1] = (parts[-1][0], i + 1)
        elif not phrases.doc[i].is_punct:
            parts.append((i, i + 1))
    return parts


def _is_purpose(verbs: Verbs, first: int, last: int) -> bool:
    text = verbs.phrases.text(first, last)
    opens = re.match(r"(?:solely |only )?(?:for|in order|so that)\b", text)
    return bool(opens or verbs.phrases.doc[first].tag_ == "TO") and not ENGLISH.found(
        "children", text
    )


def _narrows(verbs: Verbs, first: int, last: int) -> bool:
    """Whether a stretch says more than "from our users" or "at any time"."""
    phrases = verbs.phrases
    text = phrases.text(first, last)
    # Between a subject and its verb, "is checked at once and" is another claim.
    another = last <= verbs.first and "and" in phrases.words[last - 2 : last]
    if another or _SAYS_NOTHING.match(text):
        return False
    ours = {i for p in phrases.all if p.mention.term.name == WE for i in range(p.first, p.last)}
    return bool(re.search(r"\b(?:than|which|who|these|those|such|own)\b", text)) or any(
        token.is_alpha
        and not (token.i in ours or token.is_stop)
        and WORDS["general"].isdisjoint((singular(token.lower_), token.lemma_, token.lower_))
        for token in phrases.doc[first:last]
    )
