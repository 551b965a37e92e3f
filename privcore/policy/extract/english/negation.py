"""Whether a "not" belongs to a verb."""

from spacy.tokens import Token

NEGATORS = frozenset(("not", "n't", "never", "neither", "nor", "cannot"))


def directly_negated(verb: Token, words: list[str]) -> bool:
    if any(
        c.dep_ == "neg"
        and words[c.i + 1 : c.i + 2] not in (["only"], ["just"], ["limited"])
        and c.i < verb.i + 2
        for c in verb.children
    ):
        return True
    for token in reversed(verb.doc[max(verb.i - 5, 0) : verb.i]):
        if token.lower_ in NEGATORS or words[token.i : token.i + 2] == ["no", "longer"]:
            return words[token.i + 1] not in ("only", "just")
        if token.pos_ not in ("ADV", "AUX", "PART") and token.lower_ not in (",", '"', "however"):
            return False
    return False


def shares_auxiliary(verb: Token, above: Token, words: list[str]) -> bool:
    """ "Do not collect X or share it" denies both; "do not sell X but share it" does not."""
    between = words[above.i : verb.i]
    own = any(
        child.dep_ in ("aux", "auxpass") and child.lower_ not in ("to", "be")
        for child in verb.children
    )
    conjunction = next(
        (word for word in reversed(between) if word in ("and", "or", "nor", "but")), "or"
    )
    return not own and conjunction in ("or", "nor") and not {"only", "instead"} & set(between[-2:])
