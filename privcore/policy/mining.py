"""Grow the ontologies from their seed terms over many policies, until nothing changes."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from privcore.errors import BadInput
from privcore.files.disk import save
from privcore.policy.analysis import definitions, read_sentences
from privcore.policy.document.language import HAN
from privcore.policy.ontology.graph import Edge, Ontology, core_edges
from privcore.policy.ontology.terms import ANYONE, NON_PERSONAL, PERSONAL, VAGUE, Label, lexicon
from privcore.policy.vocabulary import vocabulary

Pair = tuple[Label, str, str]  # Narrower, then broader.


def pairs_in(text: str) -> set[Pair]:
    """One policy's is-a pairs. A policy that cannot be read has none."""
    try:
        _, readings, _ = read_sentences(text)
    except BadInput as error:
        if type(error) is not BadInput:  # The model is missing.
            raise
        return set()
    return {
        (narrower.label, narrower.term.name, broader.term.name)
        for narrower, broader in definitions(readings)
        if len(narrower.term.name.split()) <= 4 and not broader.refers_back
    }


def is_term(label: Label, phrase: str) -> bool:
    """Lists also hold purposes and stray words; a term's own wording must say what it is."""
    if HAN.search(phrase):
        return phrase.endswith(
            tuple(vocabulary("chinese").words[f"{label.lower()}_endings"])
        ) and not re.search("各种|相关|其他|如下|其中|这些|该类|^.{2}$", phrase)
    words = phrase.split()
    if len(words) < 2 or not vocabulary("english").words["not_terms"].isdisjoint(words):
        return False
    return lexicon(label).term(phrase).parent is not None or (
        label is Label.DATA and words[-1] in vocabulary("english").words["data_heads"]
    )


def grow(label: Label, support: Mapping[Pair, int], least: int) -> Iterator[tuple[str, str, int]]:
    """The curated core is the seed, and is never overruled: only new terms are attached to it."""
    core = lexicon(label).parents
    graph = Ontology(label, core_edges(label))
    # That policies call hashed data non-personal does not make it so.
    known = set(core) - {*VAGUE, ANYONE, NON_PERSONAL}
    strongest = Counter[str]()
    for (own, narrower, broader), count in support.items():
        if own is label and broader not in VAGUE:
            strongest[narrower] = max(strongest[narrower], count)
    waiting = sorted(
        (-count, narrower, broader)
        for (own, narrower, broader), count in support.items()
        # A minority reading of a term is more often a slip of the parser than a fact.
        if own is label
        and narrower not in core
        and is_term(label, narrower)
        and count >= max(least, strongest[narrower] / 2)
    )
    while ready := [entry for entry in waiting if entry[2] in known]:
        waiting = [entry for entry in waiting if entry[2] not in known]
        for minus, narrower, broader in ready:
            above = {*graph.ancestors(narrower), *graph.ancestors(broader)}
            if not {PERSONAL, NON_PERSONAL} <= above and graph.add(
                Edge(label, narrower, broader, "corpus")
            ):
                known.add(narrower)
                yield narrower, broader, -minus


def write_ontologies(support: Mapping[Pair, int], folder: Path, least: int) -> dict[Path, int]:
    """Returns each file written, with its number of edges."""
    written = {}
    for label in (Label.DATA, Label.ENTITY):
        edges = sorted(grow(label, support, least), key=lambda edge: (edge[1], -edge[2], edge[0]))
        lines = (
            "\t".join(map(str, edge)) + "\n"
            for edge in [("narrower", "broader", "support"), *edges]
        )
        save(path := folder / f"{label.lower()}-mined.tsv", "".join(lines).encode())
        written[path] = len(edges)
    return written
