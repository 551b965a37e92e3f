"""Show the parser plainer words where it would go wrong, as on the verb "exchanges"."""

from collections.abc import Iterator

from spacy.tokens import Doc, Token

from privcore.policy.ontology.terms import singular
from privcore.policy.vocabulary import vocabulary

_VERB_CLASSES = vocabulary("english").verbs
_VERBS = _VERB_CLASSES.keys()
WORDS = vocabulary("english").words
_MODIFIERS = WORDS["modifiers"]
_BEFORE = frozenset(("we", "not", "n't", "never", "neither", "may", "will", "shall", "does"))
_JOINERS = frozenset((",", "or", "and", "nor", "/", "and/or", "otherwise"))
_VOWS = frozenset(("promises", "pledges", "vows", "commits", "guarantees"))
_HELPERS = frozenset(("is", "are", "will", "shall", "does", "do"))
_UNSURE = _VERBS - WORDS["plain_verbs"]


def substitutions(doc: Doc) -> dict[int, str]:
    """The word to show for each token that needs one."""
    words = [token.lower_ for token in doc]
    found: dict[int, str] = {}
    for i, word in enumerate(words[1:-1], 1):
        if word in _VERBS and words[i - 1] in _BEFORE:
            listed = _listed_verbs(words, i)
            found |= {
                j: "disclose"
                for j in listed
                if (len(listed) > 1 and words[j] not in WORDS["plain_verbs"])
                or words[j] in WORDS["noun_like"]
            }
        elif word in _VOWS and doc[i - 1].is_title and words[i + 1] in ("never", "not"):
            found[i] = "wants"
        elif (
            word == "no"
            and i > 1
            and words[i - 2] in _HELPERS
            and " ".join(words[i - 1 : i + 2]) in WORDS["nevers"]
        ):
            found |= {i - 1: "never", i: "ever", i + 1: "again"}
        elif word.endswith("s") and singular(word) in _UNSURE and _follows_subject(doc, words, i):
            found[i] = "discloses"
    if _opens_subject(doc, words):
        found[0] = "Customer"
    found |= dict.fromkeys(_listed_modifiers(doc, words), "customer")
    if (
        len(words) > 2
        and words[-1] == ":"
        and singular(words[-2]) in ("collect", "gather", "store", "hold", "obtain", "record")
    ):
        found[len(words) - 1] = "it"  # The list is the verb's object.
    return found


def _is_content(token: Token) -> bool:
    return (
        token.is_alpha
        and token.is_lower
        and (not token.is_stop or token.lower_ in ("name", "call"))
    )


def _opens_subject(doc: Doc, words: list[str]) -> bool:
    """ "Call recordings are not shared" opens with a noun."""
    at = next((i for i, word in enumerate(words[:8]) if word in ("is", "are")), 0)
    return (
        at > 1
        and (words[0] in _MODIFIERS or words[0].endswith("ing"))
        and _is_content(doc[1])
        and all(_is_content(token) or token.lower_ in (",", "and") for token in doc[1:at])
        and any(
            word.endswith("ed") or word in ("sold", "kept", "sent", "given")
            for word in words[at : at + 3]
        )
    )


def _listed_modifiers(doc: Doc, words: list[str]) -> Iterator[int]:
    """In "send your name and click trail to", nothing before the recipient is a verb."""
    verb = next(
        (
            i
            for i, word in enumerate(words)
            if _VERB_CLASSES.get(singular(word), _VERB_CLASSES.get(word, ("",)))[0] == "share"
        ),
        None,
    )
    if verb is None or not any(word in ("to", "with") for word in words[verb:]):
        return
    for i in range(verb + 3, len(words) - 2):
        if words[i] in ("to", "with", "we", "that", "which"):
            return
        modifier = words[i] in _MODIFIERS or words[i] in (
            "giving",
            "browsing",
            "typing",
            "reading",
            "billing",
            "driving",
        )
        if (
            modifier
            and words[i - 1] in (",", "and")
            and _is_content(doc[i + 1])
            and words[i + 2] in ("to", "with", "of", ",")
        ):
            yield i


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
    if not doc[i].is_lower or not WORDS["finite"].isdisjoint(words[max(i - 5, 0) : i]):
        return False
    if words[i + 1] in ("your", "no") and not {"our", "the", "this"}.isdisjoint(
        words[max(i - 4, 0) : i - 1]
    ):
        return True
    if doc[i - 1].is_title and words[i + 1] in ("no", "zero"):
        return True
    return (
        i < 5
        and all(token.is_title for token in doc[:i])
        and (i > 1 or words[i + 1] in ("your", "no", "zero", "personal"))
        and doc[i + 1].is_alpha
        and words[i + 1] not in (*_JOINERS, "of", "to", "for", "from", "in", "with", "that")
        and WORDS["finite"].isdisjoint(words[i : i + 4])
    )
