"""Show the parser plainer words where it would go wrong, as on the verb "exchanges"."""

from spacy.tokens import Doc

from privcore.policy.terms import singular
from privcore.policy.vocabulary import vocabulary

_VERBS = vocabulary("english").verbs.keys()
_BEFORE = frozenset(("we", "not", "n't", "never", "neither", "may", "will", "shall", "does"))
_JOINERS = frozenset((",", "or", "and", "nor", "/", "and/or", "otherwise"))
_FINITE = frozenset(
    (
        "is",
        "are",
        "was",
        "were",
        "be",
        "may",
        "will",
        "can",
        "do",
        "does",
        "have",
        "has",
        "we",
        "you",
    )
)
_NOUNS = frozenset(
    (
        "archive",
        "cache",
        "harvest",
        "license",
        "licence",
        "lease",
        "route",
        "stream",
        "email",
        "auction",
        "relay",
        "swap",
    )
)
_VOWS = frozenset(("promises", "pledges", "vows", "commits", "guarantees"))
_HELPERS = frozenset(("is", "are", "will", "shall", "does", "do"))
_NEVER = frozenset(
    (
        "at no time",
        "at no point",
        "at no stage",
        "under no circumstances",
        "in no case",
        "in no event",
    )
)
_SURE = frozenset(
    (
        "collect",
        "disclose",
        "sell",
        "use",
        "provide",
        "have",
        "make",
        "go",
        "need",
        "give",
        "receive",
        "get",
    )
)


def stand_ins(doc: Doc) -> dict[int, str]:
    """The word to show for each token that needs one."""
    words = [token.lower_ for token in doc]
    found: dict[int, str] = {}
    for i, word in enumerate(words[1:-1], 1):
        if word in _VERBS and words[i - 1] in _BEFORE:
            listed = _listed_verbs(words, i)
            found |= {
                j: "disclose"
                for j in listed
                if (len(listed) > 1 and words[j] not in _SURE) or words[j] in _NOUNS
            }
        elif word in _VOWS and doc[i - 1].is_title and words[i + 1] in ("never", "not"):
            found[i] = "wants"
        elif (
            word == "no"
            and i > 1
            and words[i - 2] in _HELPERS
            and " ".join(words[i - 1 : i + 2]) in _NEVER
        ):
            found |= {i - 1: "never", i: "ever", i + 1: "again"}
        elif (
            word.endswith("s")
            and singular(word) in _VERBS - _SURE
            and _follows_subject(doc, words, i)
        ):
            found[i] = "discloses"
    if (
        len(words) > 2
        and words[-1] == ":"
        and singular(words[-2]) in ("collect", "gather", "store", "hold", "obtain", "record")
    ):
        found[len(words) - 1] = "it"  # The list is the verb's object.
    return found


def _listed_verbs(words: list[str], first: int) -> list[int]:
    found = [first]
    for i in range(first + 1, len(words)):
        if words[i] in _VERBS and words[i - 1] in _JOINERS:
            found.append(i)
        elif words[i] not in _JOINERS:
            break
    return found


def _follows_subject(doc: Doc, words: list[str], i: int) -> bool:
    """ "The Foundation exchanges names" and "our app stores your …" have no other verb."""
    if not doc[i].is_lower or not _FINITE.isdisjoint(words[max(i - 5, 0) : i]):
        return False
    if words[i + 1] in ("your", "no") and not {"our", "the", "this"}.isdisjoint(
        words[max(i - 4, 0) : i - 1]
    ):
        return True
    return (
        i < 5
        and all(token.is_title for token in doc[:i])
        and (i > 1 or words[i + 1] in ("your", "no", "personal"))
        and doc[i + 1].is_alpha
        and words[i + 1] not in (*_JOINERS, "of", "to", "for", "from", "in", "with", "that")
        and _FINITE.isdisjoint(words[i : i + 4])
    )
