"""What collects is an entity, and what is collected is data, even if no lexicon knows it."""

from privcore.policy.extract.clauses import Mention
from privcore.policy.extract.english.chunks import WORDS
from privcore.policy.extract.english.phrases import Phrase, Phrases
from privcore.policy.extract.english.trees import Arc
from privcore.policy.extract.english.verbs import Verbs
from privcore.policy.ontology.terms import (
    INFORMATION,
    THIRD_PARTY,
    WE,
    Label,
    Term,
    lexicon,
    singular,
)

_RECORDING = frozenset(
    ("measure", "register", "note", "copy", "save", "detect", "keep", "hold", "pull")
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
        for item in phrase.siblings if label else ():
            if label and (
                item.label is Label.OTHER or (item is phrase and item.label is not label)
            ):
                phrases.relabel(item, label)
                # "This reading speed" names its data; "these items" only points to it.
                item.mention.refers_back &= item.last - item.first < 3
                if label is Label.DATA and (item.mention.announces or item.mention.refers_back):
                    item.mention.term = Term(INFORMATION)
    # "Our income comes from selling X" has no subject, and needs none.
    gerund = verbs.is_disowned or (
        verbs.top.dep_ == "pcomp" and "our" in phrases.words[: verbs.first]
    )
    if gerund and not any(path == "subject" and p.label is not Label.OTHER for path, p in tree):
        tree.append(Arc("subject", _unspoken(phrases, Label.ENTITY, WE)))
    if phrases.words[0] == "who" and verbs.first < 3:  # "Who gets your address from us?"
        tree.append(Arc("subject", _unspoken(phrases, Label.ENTITY, THIRD_PARTY)))
    if phrases.text(len(phrases.words) - 2, len(phrases.words)) == "with :" and any(
        verb in ("provide", "supply") for verb, _, _ in verbs.actions
    ):
        tree.append(Arc("with", _unspoken(phrases, Label.DATA, INFORMATION)))
    if _has_lost_name(verbs, tree):
        tree.append(Arc("subject", _unspoken(phrases, Label.ENTITY, WE)))
    has_data = any(path in (*_OBJECTS, "antecedent") and p.label is Label.DATA for path, p in tree)
    opens_list = phrases.words[-1] == ":" and (
        _is_plain(verbs) or phrases.text(verbs.last, len(phrases.words)) in (":", "from you :")
    )
    if opens_list and not has_data and not any(path == "object" for path, _ in tree):
        tree.append(Arc("object", _unspoken(phrases, Label.DATA, INFORMATION)))


def _has_lost_name(verbs: Verbs, tree: list[Arc]) -> bool:
    """A denial by a name that the parser could not place: "Veilgate neither monitors …"."""
    opening = verbs.phrases.doc[0]
    return (
        verbs.negated
        and 1 < verbs.first < 8
        and verbs.tokens[0].tag_ != "VBN"
        and not any(path.endswith("subject") for path, _ in tree)
        and opening.is_title
        and not opening.is_stop
        and opening.lower_ != "please"
        and verbs.phrases.words[verbs.first - 1] in ("neither", "never")
        and "," not in verbs.phrases.words[: verbs.first]
    )


def _is_plain(verbs: Verbs) -> bool:
    return any(verb not in WORDS["vague_verbs"] for verb, _, _ in verbs.actions)


def _label(verbs: Verbs, tree: list[Arc], path: str, phrase: Phrase) -> Label | None:
    shares = any(verb_class != "collect" for _, verb_class, _ in verbs.actions)
    names = {verb for verb, _, _ in verbs.actions}
    objects = [p for own, p in tree if own in _OBJECTS]
    if names <= {"provide", "supply", "furnish"} and _provides_with(tree, objects):
        if path == "with":
            return Label.DATA
        if path in _OBJECTS and phrase.label is not Label.USER and phrase.mention.term.name != WE:
            return Label.ENTITY
    if shares and path.endswith(("to", "with")) and path not in _OBJECTS:
        return Label.ENTITY if _is_recipient(verbs.phrases, phrase, objects) else None
    if path in _OBJECTS and shares and _is_indirect_object(phrase, objects):
        return Label.ENTITY
    term = phrase.mention.term
    if (
        path == "subject"
        and phrase.label is Label.DATA
        and not (term.known or term.parent)
        and any(p.label is Label.DATA for p in objects)
    ):
        return Label.ENTITY  # The recognizer took "people-search websites" for data.
    if phrase.label is not Label.OTHER:
        return None
    asked_about = (path, names) in (("about", {"tell"}), ("for", {"ask"}))
    if path == "available" or (phrase.mention.owned and asked_about):
        return Label.DATA
    if path in _OBJECTS:
        return Label.DATA if _is_data(verbs, tree, phrase) else None
    titles = verbs.phrases.sentence.is_heading or verbs.phrases.words[-1] == ":"
    if (
        path == "antecedent"
        and titles
        and (verbs.negated or phrase.mention.term.name in ("item", "thing"))
    ):
        phrase.mention.announces = True  # "Things we never record:"
        return Label.DATA
    acts = (
        (phrase.is_name and verbs.top.dep_ != "pcomp")
        or len(verbs.chain) == 1
        or verbs.top.dep_ == "conj"
    )
    return (
        Label.ENTITY if (path == "subject" and acts) or (path == "by" and phrase.is_name) else None
    )


def _provides_with(tree: list[Arc], objects: list[Phrase]) -> bool:
    """ "Provide them with your age" names the recipient first."""
    given = [p for path, p in tree if path == "with"]
    return (
        bool(given and objects)
        and not any(path == "to" for path, _ in tree)
        and (objects[0].label is not Label.DATA or objects[0].last - objects[0].first == 1)
        and (
            given[0].label is Label.DATA
            or (given[0].label is Label.OTHER and given[0].mention.owned)
        )
    )


def _is_recipient(phrases: Phrases, phrase: Phrase, objects: list[Phrase]) -> bool:
    """ "To employers" may look like data, and "to cottage owners" like the user."""
    words, term = phrases.words[phrase.first : phrase.last], phrase.mention.term
    if phrase.label is Label.OTHER:
        return singular(words[-1]) not in ("time", "exclusion", "exception", "respect", "regard")
    if not any(p.label in (Label.DATA, Label.OTHER) for p in objects):
        return False
    if phrase.label is Label.USER:
        return singular(words[-1]) not in _READERS
    entity = lexicon(Label.ENTITY).term(phrase.mention.text)
    return phrase.label is Label.DATA and bool(
        entity.known or entity.parent or not (term.known or term.parent)
    )


def _is_indirect_object(phrase: Phrase, objects: list[Phrase]) -> bool:
    """ "Send insurers your age", "insurers are sent your age"."""
    later = objects[objects.index(phrase) + 1 :]
    someone = (
        phrase.label is Label.USER
        and singular(phrase.mention.text.lower().rpartition(" ")[2]) not in _READERS
    )
    may_be = (
        someone
        or phrase.label is Label.OTHER
        or (phrase.label is Label.DATA and lexicon(Label.ENTITY).term(phrase.mention.text).known)
    )
    return (
        may_be
        and (not phrase.mention.owned or lexicon(Label.ENTITY).term(phrase.mention.text).known)
        and any(p.label is Label.DATA or p.mention.owned for p in later[:1])
    )


def _is_data(verbs: Verbs, tree: list[Arc], phrase: Phrase) -> bool:
    mention, words = phrase.mention, verbs.phrases.words
    names = {verb for verb, _, _ in verbs.actions}
    if mention.announces or (
        mention.refers_back and (phrase.last - phrase.first == 1 or words[phrase.first] == "the")
    ):
        return True
    if words[phrase.first] in ("every", "each"):
        return False
    if not {"collect", "gather"}.isdisjoint(names) or (
        "make" in names and any(path.startswith("available") for path, _ in tree)
    ):
        return True
    if words[phrase.first] == "our" and not mention.owned:
        return False
    detailed = (
        mention.owned
        and phrase.last - phrase.first > 2
        and words[phrase.last - 1]
        in (
            "times",
            "choices",
            "orders",
            "alerts",
            "responses",
            "requests",
            "payments",
            "subscriptions",
            "items",
            "questions",
            "reasons",
            "apps",
            "sites",
        )
    )
    if (singular(words[phrase.last - 1]) in WORDS["not_data"] and not detailed) or all(
        sense in ("use", "ask") for _, _, sense in verbs.actions
    ):
        return False
    to_others = any(
        (path in ("to", "with") or (path in _OBJECTS and p.label is Label.ENTITY))
        and p.label is not Label.USER
        and p.mention.term.name != WE
        for path, p in tree
    ) and any(verb_class in ("share", "grant") for _, verb_class, _ in verbs.actions)
    kept = not {"keep", "hold", "save", "take"}.isdisjoint(names) and (
        verbs.negated
        or (
            phrase.last <= verbs.first
            and verbs.phrases.text(verbs.last, verbs.last + 1) in ("for", "in", "on")
        )
    )
    if mention.owned or any(p.mention.owned for p in phrase.siblings):
        return (
            _is_plain(verbs)
            or to_others
            or kept
            or bool(names & _RECORDING)
            or any(path == "from" for path, _ in tree)
        )
    goods = all(sense == "sell" for _, _, sense in verbs.actions) and not verbs.negated
    return not goods and (
        _is_plain(verbs) or kept or (to_others and (names != {"provide"} or verbs.negated))
    )


def _unspoken(phrases: Phrases, label: Label, term: str) -> Phrase:
    """Stands for the owner, or for the list after "We collect:" or "Who gets it?"."""
    end = len(phrases.sentence.text)
    mention = Mention(phrases.sentence, end, end, label, Term(term), announces=term != WE)
    phrase = Phrase(len(phrases.words), len(phrases.words), [], mention)
    phrase.siblings.append(phrase)
    return phrase
