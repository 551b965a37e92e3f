"""Find the sharing and collection verbs, and join those that share their arguments."""

from spacy.tokens import Token

from privcore.policy.extract.english.chunks import BEFORE_VERBS, ENGLISH, WORDS
from privcore.policy.extract.english.negation import NEGATORS
from privcore.policy.extract.english.phrases import Phrases
from privcore.policy.extract.english.verbs import Verbs, lemma

_JOINERS = frozenset(
    (",", "and", "or", "nor", "/", "and/or", "otherwise", "away", "out", "on", "over", '"')
)


def verb_groups(phrases: Phrases) -> list[Verbs]:
    doc, words = phrases.doc, phrases.words
    groups: list[Verbs] = []
    for token in doc:
        if any(
            p.first <= token.i < p.last - 1
            for p in phrases.all
            if token.tag_ == "VBG" or token.lower_ in WORDS["aggregated"]
        ) or any(
            p.first < token.i < p.last and doc[token.i - 1].pos_ != "CCONJ" and token.tag_ == "VBZ"
            for p in phrases.all
        ):
            continue
        previous = groups[-1] if groups else None
        between = doc[previous.last if previous else token.i : token.i]
        joined = (
            previous
            and 0 < len(between) < 6
            and all(
                t.lower_ in _JOINERS
                or between.text.endswith((" in any manner", " in any way"))
                or (t.pos_ == "ADV" and t.lower_ not in NEGATORS)
                for t in between
            )
            and any(t.lower_ in (",", "and", "or", "nor", "/", "and/or") for t in between)
        )
        if (
            previous
            and joined
            and (
                token.pos_ == "VERB"
                or (
                    lemma(token) in ENGLISH.verbs
                    and token.pos_ in ("NOUN", "PROPN")
                    and words[token.i + 1 : token.i + 2] != ["of"]
                )
            )
        ):
            previous.tokens.append(token)
        elif (token.pos_ == "VERB" and token.dep_ not in ("amod", "compound")) or _is_mistagged(
            token, words
        ):
            groups.append(Verbs(phrases, [token]))
    return [group for group in groups if group.actions]


def _is_mistagged(token: Token, words: list[str]) -> bool:
    before = words[token.i - 1] if token.i else ""
    return lemma(token) in ENGLISH.verbs and before in BEFORE_VERBS and token.pos_ != "AUX"
