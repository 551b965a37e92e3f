"""Find the sharing and collection verbs, and join those that share their arguments."""

from privcore.policy.extract.english.chunks import BEFORE_VERBS, ENGLISH
from privcore.policy.extract.english.negation import NEGATORS
from privcore.policy.extract.english.phrases import Phrases
from privcore.policy.extract.english.verbs import Verbs, lemma

_CONJUNCTIONS = frozenset((",", "and", "or", "nor", "/", "and/or"))
_JOINERS = _CONJUNCTIONS | {"otherwise", "away", "out", "on", "over", '"'}


def verb_groups(phrases: Phrases) -> list[Verbs]:
    doc, words = phrases.doc, phrases.words
    groups: list[Verbs] = []
    for token in doc:
        known = lemma(token) in ENGLISH.verbs and words[token.i + 1 : token.i + 2] != ["of"]
        if not (known or token.pos_ == "VERB") or token.pos_ == "AUX":
            continue
        between = doc[groups[-1].last if groups else token.i : token.i]
        if any(t.lower_ in _CONJUNCTIONS for t in between) and all(
            t.lower_ in _JOINERS or (t.pos_ == "ADV" and t.lower_ not in NEGATORS) for t in between
        ):
            groups[-1].tokens.append(token)
        elif (token.pos_ == "VERB" and token.dep_ not in ("amod", "compound")) or (
            token.i and words[token.i - 1] in BEFORE_VERBS
        ):
            groups.append(Verbs(phrases, [token]))
    return [group for group in groups if group.actions]
