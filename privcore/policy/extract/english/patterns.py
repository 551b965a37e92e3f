"""Learn patterns from example sentences, and match them against a sentence's DED tree.

A pattern is the tree of an example; it matches if each of its paths is there, with the same label.
"""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from spacy.tokens import Doc

from privcore.errors import BadInput
from privcore.language import tr
from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.english.grouping import verb_groups
from privcore.policy.extract.english.hyponyms import arrange
from privcore.policy.extract.english.phrases import Phrases
from privcore.policy.extract.english.pipeline import parse
from privcore.policy.extract.english.trees import Arc, ded_tree
from privcore.policy.ontology.terms import Label
from privcore.resources import POLICY_DATA

EXAMPLES = POLICY_DATA / "english-patterns.txt"

_MARKED = re.compile(r"\[([^\]]+)\]\((\w+)\)|\*(\w+)\*")


@dataclass(frozen=True)
class Pattern:
    verb_class: str
    slots: frozenset[tuple[str, Label, str]]  # Path, label and role.


def match(verb_class: str, tree: list[Arc], known: tuple[Pattern, ...]) -> dict[str, list[Arc]]:
    """The arcs for each role, from all the patterns that are subtrees of the tree."""
    present = {(path, phrase.label) for path, phrase in tree}
    roles: dict[Arc, str] = {}
    for pattern in known:
        if pattern.verb_class == verb_class and all(slot[:2] in present for slot in pattern.slots):
            for path, label, role in pattern.slots:
                roles |= {
                    arc: role
                    for arc in tree
                    if (arc.path, arc.phrase.label) == (path, label) and arc not in roles
                }
    found: dict[str, list[Arc]] = {}
    for arc in tree:
        if arc in roles:
            found.setdefault(roles[arc], []).append(arc)
    return found


@cache
def patterns(examples: Path = EXAMPLES) -> tuple[Pattern, ...]:
    """The largest first, so that it decides a phrase's role."""
    lines = [
        line
        for line in examples.read_text(encoding="utf-8").splitlines()
        if line and line[0] != "#"
    ]
    texts = [_MARKED.sub(lambda m: m[1] or m[3], line) for line in lines]
    learnt = map(_learn, lines, texts, parse(texts, recognize=False))
    return tuple(sorted(dict.fromkeys(learnt), key=lambda pattern: -len(pattern.slots)))


def _learn(line: str, text: str, doc: Doc) -> Pattern:
    phrases = Phrases(Sentence(text, 0, len(text), 0), doc)
    arrange(phrases)
    marks = list(_MARKED.finditer(line))
    verb = next(mark[3] for mark in marks if mark[3])
    roles = {mark[1]: mark[2] for mark in marks if mark[1]}
    for verbs in verb_groups(phrases):
        if verbs.tokens[0].text == verb:
            slots = {
                (path, p.label, roles[p.mention.text])
                for path, p in ded_tree(verbs)
                if p.mention.text in roles
            }
            if {role for _, _, role in slots} == set(roles.values()):
                return Pattern(verbs.actions[0][1], frozenset(slots))
    raise BadInput(
        tr(
            "No pattern can be learnt from: {line} Reword it, or add its verb to the list.",
            line=line,
        )
    )
