"""Is-a edges between terms. Every edge knows where it came from."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal

from privcore.language import tr
from privcore.policy.ontology.terms import (
    ANYONE,
    INFORMATION,
    NON_PERSONAL,
    PERSONAL,
    THIRD_PARTY,
    WE,
    Label,
    lexicon,
)
from privcore.resources import POLICY_DATA

Source = Literal["core", "corpus", "policy", "wording", "guess", "reviewer"]
Relation = Literal["same", "narrower", "broader"]


@dataclass(frozen=True)
class Edge:
    label: Label
    narrower: str
    broader: str
    source: Source
    evidence: str = ""  # The defining sentence, or how many policies support it.

    @property
    def ends(self) -> tuple[Label, str, str]:
        return self.label, self.narrower, self.broader


class Ontology:
    """A graph without cycles. A term with no edge of its own hangs from the default parent."""

    def __init__(self, label: Label, edges: Iterable[Edge] = ()) -> None:
        self.label = label
        self._up: dict[str, dict[str, Edge]] = {}
        self._routes: dict[str, dict[str, Edge | None]] = {}
        for edge in edges:
            self.add(edge)

    def copy(self) -> "Ontology":
        other = Ontology(self.label)
        other._up = {term: dict(edges) for term, edges in self._up.items()}
        return other

    def __contains__(self, term: str) -> bool:
        return term in self._up

    def __iter__(self) -> Iterator[Edge]:
        return (edge for edges in self._up.values() for edge in edges.values())

    def add(self, edge: Edge) -> bool:
        """Add an edge unless it would close a cycle."""
        if edge.narrower in self.ancestors(edge.broader):
            return False
        self._up.setdefault(edge.narrower, {}).setdefault(edge.broader, edge)
        self._routes.clear()
        return True

    def remove(self, narrower: str, broader: str) -> None:
        self._up.setdefault(narrower, {}).pop(broader, None)
        self._routes.clear()

    def parents(self, term: str) -> list[Edge]:
        if term in self._up or term in (INFORMATION, ANYONE, WE):
            return list(self._up.get(term, {}).values())
        default = INFORMATION if self.label is Label.DATA else THIRD_PARTY
        return [] if term == default else [Edge(self.label, term, default, "wording")]

    def ancestors(self, term: str) -> dict[str, Edge | None]:
        """The term and all above it, each with the last edge of a shortest path there."""
        if term not in self._routes:
            reached: dict[str, Edge | None] = {term: None}
            queue = deque([term])
            while queue:
                for edge in self.parents(queue.popleft()):
                    if edge.broader not in reached:
                        reached[edge.broader] = edge
                        queue.append(edge.broader)
            self._routes[term] = reached
        return self._routes[term]

    def path(self, narrower: str, broader: str) -> list[Edge]:
        routes, edges = self.ancestors(narrower), []
        while edge := routes.get(broader):
            edges.append(edge)
            broader = edge.narrower
        return edges[::-1]

    def relation(self, term: str, other: str) -> Relation | None:
        if term == other:
            return "same"
        if other in self.ancestors(term):
            return "narrower"
        return "broader" if term in self.ancestors(other) else None

    def between(self, term: str, other: str) -> list[Edge]:
        return self.path(term, other) or self.path(other, term)

    def define(self, edge: Edge) -> None:
        """Add a policy's own edge. What it calls non-personal is so, for that policy."""
        if NON_PERSONAL in self.ancestors(edge.broader) and edge.narrower != PERSONAL:
            for own in self.parents(edge.narrower):
                if own.source != "policy" and PERSONAL in self.ancestors(own.broader):
                    self.remove(own.narrower, own.broader)
        self.add(edge)


def core_edges(label: Label) -> Iterator[Edge]:
    for term, parents in lexicon(label).parents.items():
        yield from (Edge(label, term, parent, "core") for parent in parents)


def mined_edges(label: Label) -> Iterator[Edge]:
    with (POLICY_DATA / f"{label.lower()}-mined.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            support = tr("{number} policies", number=row["support"])
            yield Edge(label, row["narrower"], row["broader"], "corpus", support)


@cache
def shipped(label: Label) -> Ontology:
    """Shared by all analyses, so copy it before changing it."""
    return Ontology(label, (*core_edges(label), *mined_edges(label)))
