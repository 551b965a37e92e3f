"""A policy from text to findings."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from privcore.errors import BadInput
from privcore.language import tr
from privcore.policy.document.language import Language, detect_language
from privcore.policy.document.sentences import Sentence, split_sentences
from privcore.policy.document.text import check_length
from privcore.policy.extract import readers
from privcore.policy.extract.clauses import Mention, Reading
from privcore.policy.extract.statements import Statement, assemble
from privcore.policy.extract.unchecked import unchecked
from privcore.policy.extract.wording import wording_edges
from privcore.policy.ontology.graph import Edge, Ontology, shipped
from privcore.policy.ontology.terms import ANYONE, INFORMATION, VAGUE, WE, Label, term_name
from privcore.policy.rules.findings import Comparison, Finding


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """Offsets are into `text`. `added` and `removed` are a reviewer's changes to the ontologies."""

    text: str
    language: Language  # The main one.
    sentences: Sequence[Sentence]
    statements: Sequence[Statement]
    own_edges: Sequence[Edge]
    unread: Mapping[Sentence, Sentence | None]  # See `unchecked`.
    unread_parts: tuple[str, ...] = ()  # A sentence for each part of the file that had no text.
    added: tuple[Edge, ...] = ()
    removed: frozenset[tuple[Label, str, str]] = frozenset()

    @cached_property
    def ontologies(self) -> Mapping[Label, Ontology]:
        found = {label: shipped(label).copy() for label in (Label.DATA, Label.ENTITY)}
        for edge in self.own_edges:
            found[edge.label].define(edge)
        for label, narrower, broader in self.removed:
            found[label].remove(narrower, broader)
        for edge in self.added:
            found[edge.label].add(edge)
        return found

    @cached_property
    def findings(self) -> Sequence[Finding]:
        data, entities = self.ontologies[Label.DATA], self.ontologies[Label.ENTITY]
        return Comparison(self.statements, data, entities).findings()

    def with_edge(self, label: Label, narrower: str, broader: str) -> "Analysis":
        edge = Edge(label, narrower, broader, "reviewer")
        if not self.ontologies[label].copy().add(edge):
            raise BadInput(
                tr(
                    "That would make a circle: {broader} is already a kind of {narrower}.",
                    broader=term_name(label, broader),
                    narrower=term_name(label, narrower),
                )
            )
        return replace(self, added=(*self.added, edge))

    def without_edge(self, edge: Edge) -> "Analysis":
        added = tuple(other for other in self.added if other.ends != edge.ends)
        return replace(self, added=added, removed=self.removed | {edge.ends})


def analyze(text: str, unread_parts: tuple[str, ...] = ()) -> Analysis:
    language, readings, unread_language = read_sentences(text)
    defined = [
        Edge(kind.label, kind.term.name, broader.term.name, "policy", kind.sentence.quoted)
        for kind, broader in definitions(readings)
        if broader.term.name != INFORMATION
    ]
    known = {edge.ends for edge in defined}
    guessed = (e for e in wording_edges(readings) if e.source != "guess" or e.ends not in known)
    statements = assemble(readings)
    return Analysis(
        text,
        language,
        [reading.sentence for reading in readings],
        statements,
        list(dict.fromkeys((*guessed, *defined))),
        unchecked(readings, statements),
        unread_parts + unread_language,
    )


def read_sentences(text: str) -> tuple[Language, list[Reading], tuple[str, ...]]:
    check_length(len(text))
    if not text.strip():
        raise BadInput(tr("The policy is empty. Paste or upload its text."))
    language = detect_language(text)
    return language, *readers.read(split_sentences(text), language)


def definitions(readings: Sequence[Reading]) -> Iterator[tuple[Mention, Mention]]:
    """Is-a pairs, narrower first, within sentences and from a lead-in to its list."""
    by_sentence = {reading.sentence: reading for reading in readings}
    for reading in readings:
        pairs = list(reading.definitions)
        if (lead_in := reading.sentence.lead_in) and (broader := by_sentence[lead_in].defines):
            pairs += [(mention, broader) for mention in reading.mentions]
        yield from (
            (narrower, broader)
            for narrower, broader in pairs
            if narrower.label is broader.label
            and narrower.label in (Label.DATA, Label.ENTITY)
            and not narrower.refers_back
            and narrower.term.name not in (broader.term.name, *VAGUE, ANYONE, WE)
            and broader.term.name != WE
        )
