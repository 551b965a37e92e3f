"""Place the terms that no ontology has, by their wording alone."""

from collections.abc import Iterator, Sequence

from privcore.policy.document.language import HAN
from privcore.policy.extract.clauses import Mention, Reading
from privcore.policy.ontology.graph import Edge, shipped
from privcore.policy.ontology.terms import INFORMATION, PERSONAL, THIRD_PARTY, Label
from privcore.policy.vocabulary import vocabulary


def wording_edges(readings: Sequence[Reading]) -> Iterator[Edge]:
    unknown: dict[tuple[Label, str], list[Mention]] = {}
    for reading in readings:
        for top in reading.mentions:
            for m in top.with_examples():
                if not m.term.known and m.term.name:
                    label = Label.ENTITY if m.label is Label.ENTITY else Label.DATA
                    unknown.setdefault((label, m.term.name), []).append(m)
    for (label, name), mentions in unknown.items():
        if all(m.label is Label.OTHER for m in mentions) and not any(m.owned for m in mentions):
            continue
        parent = mentions[0].term.parent
        if parent:
            yield Edge(label, name, parent, "wording")
        if parent in (None, INFORMATION, THIRD_PARTY) and name not in shipped(label):
            yield from (Edge(label, name, kind, "guess") for kind in _kinds(label, mentions))


def _kinds(label: Label, mentions: list[Mention]) -> list[str]:
    """What telling words suggest. Failing that, what is said to be a person's is personal."""
    if any(m.aggregated for m in mentions):
        return []
    name = mentions[0].term.name
    words = vocabulary("chinese" if HAN.search(name) else "english")
    kinds = [kind for kind, cue in words.kinds[label].items() if cue.search(name)]
    return kinds or [PERSONAL] * (label is Label.DATA and any(m.owned for m in mentions))
