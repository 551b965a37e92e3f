"""Show the parser plainer words where it would go wrong, as on the verb "exchanges"."""

from spacy.tokens import Doc

from privcore.policy.extract.english.chunks import BEFORE_VERBS, ENGLISH, WORDS
from privcore.policy.ontology.terms import singular

_JOINERS = frozenset((",", "or", "and", "nor", "/", "and/or", "otherwise"))
_UNSURE = ENGLISH.verbs.keys() - WORDS["plain_verbs"]


def substitutions(doc: Doc) -> dict[int, str]:
    """The word to show for each token that needs one."""
    words = [token.lower_ for token in doc]
    found: dict[int, str] = {}
    for i, word in enumerate(words[1:-1], 1):
        if word in ENGLISH.verbs and words[i - 1] in BEFORE_VERBS:
            listed = _listed_verbs(words, i)
            unsure = _UNSURE if len(listed) > 1 else WORDS["noun_like"]
            found |= {j: "disclose" for j in listed if words[j] in unsure}
        elif " ".join(words[i : i + 3]) in WORDS["nevers"] and words[i - 1] in WORDS["finite"]:
            found |= {i: "never", i + 1: "ever", i + 2: "again"}
        elif (
            word.endswith("s")
            and singular(word) in _UNSURE
            and (words[i + 1] in ("your", "no") or words[i - 1] == "neither")
        ):
            found[i] = "discloses"  # "Our app stores your …"
    if words[-1:] == [":"] and len(words) > 2 and singular(words[-2]) in ("collect", "store"):
        found[len(words) - 1] = "it"  # The list is the verb's object.
    return found


def _listed_verbs(words: list[str], first: int) -> list[int]:
    found = [first]
    for i in range(first + 1, len(words)):
        if words[i] in ENGLISH.verbs and words[i - 1] in _JOINERS:
            found.append(i)
        elif words[i] not in _JOINERS:
            break
    return found
