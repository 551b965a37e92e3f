"""Choose the sentences that are worth parsing, which is most of the work."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.english.chunks import ENGLISH, WORDS
from privcore.policy.ontology.terms import Label, lexicon, singular

_DEFINING = re.compile(
    r"(?i)\b(?:such as|includ|mean|e\.g|i\.e|for example|for instance|especially|(?:and|or) other"
    r"|refer|consider|personal|cover|together|collectively|comprise|consist|count as)"
)
_PERSONAL_OR_DENIED = re.compile(r"(?i)\b(?:your|not|never|nor|neither)\b|\w['’][st]\b|s['’] |:$")
_PRONOUN = re.compile(
    r"(?i)\b(?:it|them|these|this)(?: (?:to|with|information|data)\b|\.)|^(?:these|it|they)\b"
)


def worth_parsing(sentences: Sequence[Sentence]) -> list[Sentence]:
    chosen = set(filter(_may_state, sentences))
    # What a pronoun stands for is in the sentence before.
    chosen |= {
        a
        for a, b in pairwise(sentences)
        if b in chosen and a.line == b.line and _PRONOUN.search(b.text)
    }
    return [sentence for sentence in sentences if sentence in chosen]


def _forms(verb: str) -> set[str]:
    stem = re.sub("y$", "i", verb.removesuffix("e"))
    endings = ("s", "es", "ed", "ing", f"{verb[-1]}ed", f"{verb[-1]}ing")
    return {verb} | {start + ending for start in (verb, stem) for ending in endings}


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
        frozenset(WORDS["irregular"].union(*map(_forms, verbs))),
        frozenset({"sold"}.union(*map(_forms, plain))),
        frozenset(heads | {"data", "detail", "info", "following", "technology"}),
    )


def _may_state(sentence: Sentence) -> bool:
    verbs, plain, nouns = _triggers()
    text = sentence.text
    words = set(re.findall(r"[a-z]+", text.lower()))
    has_data = not nouns.isdisjoint(map(singular, words))
    if not plain.isdisjoint(words):
        return True
    if sentence.lead_in or sentence.header is not None:
        return has_data or len(words) < 12
    if _DEFINING.search(text) and (has_data or re.search('["“]', text)):
        return True
    return not verbs.isdisjoint(words) and (has_data or bool(_PERSONAL_OR_DENIED.search(text)))
