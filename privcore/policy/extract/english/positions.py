"""What collects is an entity, and what is collected is data, even if no lexicon knows it."""

from privcore.policy.extract.clauses import Mention
from privcore.policy.extract.english.chunks import WORDS
from privcore.policy.extract.english.phrases import Phrase
from privcore.policy.extract.english.trees import Arc
from privcore.policy.extract.english.verbs import Verbs
from privcore.policy.ontology.terms import (
    INFORMATION,
    Label,
    Term,
    lexicon,
    singular,
)

# Data that goes to these stays with the user or the owner.
_READERS = frozenset(
    ("you", "yourself", "me", "user", "customer", "member", "visitor", "employee", "staff")
)
_OBJECTS = ("object", "passive subject", "access to")


def label_by_position(verbs: Verbs, tree: list[Arc]) -> None:
    phrases = verbs.phrases
    for path, phrase in tree:
        label = _label(verbs, tree, path, phrase)
        for item in phrase.siblings:
            if label and item.label is not label and (item.label is Label.OTHER or item is phrase):
                phrases.relabel(item, label)
                # "This reading speed" names its data; "these items" only points to it.
                item.mention.refers_back &= item.last - item.first < 3
                if label is Label.DATA and (item.mention.announces or item.mention.refers_back):
                    item.mention.term = Term(INFORMATION)
    has_object = any(
        path == "object" or (path in (*_OBJECTS, "antecedent") and p.label is Label.DATA)
        for path, p in tree
    )
    if (
        phrases.words[-1] == ":"
        and not has_object
        and (_is_plain(verbs) or verbs.last + 1 == len(phrases.words))
    ):
        end = len(phrases.sentence.text)  # An empty phrase stands for the list after "We collect:".
        mention = Mention(phrases.sentence, end, end, Label.DATA, Term(INFORMATION), announces=True)
        listed = Phrase(len(phrases.words), len(phrases.words), [], mention)
        listed.siblings.append(listed)
        tree.append(Arc("object", listed))


def _is_plain(verbs: Verbs) -> bool:
    return any(verb not in WORDS["vague_verbs"] for verb, _, _ in verbs.actions)


def _label(verbs: Verbs, tree: list[Arc], path: str, phrase: Phrase) -> Label | None:
    shares = any(verb_class != "collect" for _, verb_class, _ in verbs.actions)
    head, unknown = singular(verbs.phrases.words[phrase.last - 1]), phrase.label is Label.OTHER
    # "Drivers" look like the user, until they are given something.
    someone = (unknown and not phrase.mention.owned) or (
        phrase.label is Label.USER and head not in _READERS
    )
    someone |= phrase.label is Label.DATA and lexicon(Label.ENTITY).term(phrase.mention.text).known
    later = [p for own, p in tree if own in (*_OBJECTS, "with") and p.first > phrase.first]
    if (
        shares
        and path in _OBJECTS
        and someone
        and any(p.label is Label.DATA or p.mention.owned for p in later[:1])
    ):
        return Label.ENTITY  # "Send insurers your age", "provide them with your age".
    if shares and path.endswith(("to", "with")) and path not in _OBJECTS:
        if (
            path == "with"
            and unknown
            and phrase.mention.owned
            and verbs.actions[0][0] in ("provide", "supply")
        ):
            return Label.DATA
        return (
            Label.ENTITY
            if (someone or unknown) and head not in ("time", "exception", "respect", "regard")
            else None
        )
    if unknown and path in _OBJECTS:
        return Label.DATA if _is_data(verbs, tree, phrase, head) else None
    acts = path == "subject" and (
        phrase.is_name or len(verbs.chain) == 1 or verbs.top.dep_ == "conj"
    )
    return Label.ENTITY if unknown and (acts or (path == "by" and phrase.is_name)) else None


def _is_data(verbs: Verbs, tree: list[Arc], phrase: Phrase, head: str) -> bool:
    mention, senses = phrase.mention, {sense for _, _, sense in verbs.actions}
    if mention.announces or (mention.refers_back and phrase.last - phrase.first == 1):
        return True
    if (
        head in WORDS["not_data"]
        or senses <= {"use", "ask"}
        or verbs.phrases.words[phrase.first] == "our"
    ):
        return False
    to_others = any(path in ("to", "with") and p.label is not Label.USER for path, p in tree)
    if mention.owned:
        return _is_plain(verbs) or verbs.negated or (to_others and "share" in senses)
    return _is_plain(verbs) and (verbs.negated or to_others or senses != {"sell"})
