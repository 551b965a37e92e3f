"""Choose the sentences that are worth parsing, which is most of the work."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import zip_longest

from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.english.chunks import ENGLISH, WORDS
from privcore.policy.ontology.terms import Label, lexicon, singular

_IRREGULAR = {
    "sell": "sold",
    "give": "gave given",
    "send": "sent",
    "keep": "kept",
    "hold": "held",
    "get": "got getting",
    "take": "took taken",
    "see": "saw seen",
    "know": "knew known",
    "tell": "told",
    "show": "shown",
    "feed": "fed",
    "lend": "lent",
    "supply": "supplied supplies",
    "copy": "copied copies",
}
_DEFINING = re.compile(
    r"(?i)\b(?:such as|includ|mean|e\.g|i\.e|for example|for instance|especially|(?:and|or) other"
    r"|refer|consider|treat|personal|cover|we call|together|collectively|comprise|consist|denote"
    r"|(?:that|which) identif\w+ ?.*[\"”]|count as|extends to|our (?:name|term) for|that is,"
    r"|(?-i:[A-Z]\w+ [A-Z]\w+: ))"
)
_DENIES = re.compile(r"(?i)\b(?:not|never|nor|neither)\b|n['’]t\b")
_POSSESSIVE = re.compile(r"(?i)\byour\b|\w['’]s |s['’] ")
_PRONOUN_OBJECT = re.compile(
    r"(?i)\b(?:it|them|these|both|that|this|(?:those|these|that) \w+)(?: (?:to|with|in|on|for)\b"
    r"|\.)|the (?:latter|foregoing)|^(?:these|those|it|they)\b"
)


def worth_parsing(sentences: Sequence[Sentence]) -> list[Sentence]:
    chosen = [_may_state(sentence) for sentence in sentences]
    return [
        sentence
        for sentence, own, after, next_chosen in zip_longest(
            sentences, chosen, sentences[1:], chosen[1:]
        )
        # What a pronoun stands for is in the sentence before.
        if own
        or (next_chosen and after.line == sentence.line and _PRONOUN_OBJECT.search(after.text))
    ]


def deemed_sale(text: str) -> re.Match[str] | None:
    return ENGLISH.cues["deemed_sale"].search(text) if "sale" in text else None


def _forms(verb: str) -> set[str]:
    stem, doubled = verb.removesuffix("e"), verb + verb[-1]
    regular = {
        verb,
        f"{verb}s",
        f"{verb}es",
        f"{stem}ed",
        f"{stem}ing",
        f"{doubled}ed",
        f"{doubled}ing",
    }
    return regular | set(_IRREGULAR.get(verb, "").split())


@cache
def _triggers() -> tuple[frozenset[str], frozenset[str], frozenset[str]]:
    """The forms of all verbs; those of verbs that have one sense; and the words for data."""
    verbs = ENGLISH.verbs.keys() - {"have", "make"}
    plain = {
        verb
        for verb in verbs - WORDS["vague_verbs"]
        if ENGLISH.verbs[verb][1] not in ("use", "ask")
    }
    synonyms = lexicon(Label.DATA).synonyms
    names = [name for term in synonyms for name in (term, *synonyms[term])]
    heads = {singular(re.split(r"[ -]", name.lower())[-1]) for name in names} - {"you"}
    return (
        frozenset({"available"}.union(*map(_forms, verbs))),
        frozenset(set().union(*map(_forms, plain))),
        frozenset(heads | {"data", "detail", "info", "following", "technology"}),
    )


def _may_state(sentence: Sentence) -> bool:
    verbs, plain, nouns = _triggers()
    text = sentence.text
    words = set(re.findall(r"[a-z]+", text.lower()))
    has_data = not nouns.isdisjoint(map(singular, words))
    if not plain.isdisjoint(words) or deemed_sale(text):
        return True
    if sentence.lead_in or sentence.header is not None:
        return has_data or len(words) < 12
    if _DEFINING.search(text) and (has_data or re.search('["“]', text)):
        return True
    return not verbs.isdisjoint(words) and bool(
        has_data
        or text.endswith(":")
        or _POSSESSIVE.search(text)
        or _DENIES.search(text)
        or re.search(
            r"\b(?:sends?|sent|gives?|given|pass(?:es|ed)?|releases?|suppl(?:y|ies"
            r"|ied))\b(?! you\b).* to\b",
            text,
        )
    )
