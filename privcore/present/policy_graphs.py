"""Ontology subgraphs and dependency trees as Graphviz text, and who gets what as a chart."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import plotly.graph_objects as go

from privcore.language import constant, current, english, said, tr
from privcore.policy.analysis import Analysis
from privcore.policy.extract.clauses import Branch
from privcore.policy.extract.statements import Statement
from privcore.policy.ontology.graph import Edge
from privcore.policy.ontology.terms import (
    ANYONE,
    PERSONAL,
    THIRD_PARTY,
    VAGUE,
    WE,
    Label,
    lexicon,
    term_name,
)
from privcore.policy.rules.findings import Finding
from privcore.present import text
from privcore.present.policy_text import written
from privcore.present.style import NEUTRAL, PROTECTED, RISK, figure

SOURCES = {
    "core": constant("built in"),
    "corpus": constant("other policies"),
    "policy": constant("this policy"),
    "wording": constant("its wording"),
    "guess": constant("a guess"),
    "reviewer": constant("you"),
}
_NOTES = {
    "denied": constant("(denied)"),
    "stated": constant("(stated)"),
    "denied and stated": constant("(denied and stated)"),
}
_PHRASES = {
    Label.DATA: constant("[DATA]"),
    Label.ENTITY: constant("[ENTITY]"),
    Label.USER: constant("[USER]"),
    Label.OTHER: constant("[OTHER]"),
}
_ROLES = {
    "actor": constant("actor"),
    "data": constant("data"),
    "recipient": constant("recipient"),
    "entity": constant("entity"),
    "source": constant("source"),
}
_MOST_DATA, _MOST_ENTITIES = 25, 12


def _quoted(*lines: str) -> str:
    wrapped = (part for line in lines for part in textwrap.wrap(text.shorten(line, 70), 26))
    return (
        '"'
        + r"\n".join(
            part.replace("\\", "\\\\").replace('"', r"\"").replace("&", "&amp;") for part in wrapped
        )
        + '"'
    )


def _digraph(lines: Iterable[str], direction: str = "LR") -> str:
    return (
        f'digraph {{ rankdir={direction}; bgcolor="transparent"; nodesep=0.15;\n'
        f'node [shape=box, style="rounded,filled", fillcolor="#eef1f4", color="{NEUTRAL}", '
        'fontcolor="#1d2329", fontname="sans-serif", fontsize=11, height=0.3];\n'
        f'edge [color="{NEUTRAL}", fontcolor="{NEUTRAL}", fontname="sans-serif", fontsize=10];\n'
        + "\n".join(lines)
        + "}"
    )


def term_names(analysis: Analysis) -> dict[tuple[Label, str], str]:
    """Terms as a Chinese policy writes them, or as a Chinese reader knows them."""
    if analysis.language == current() == "en":
        return {}
    names = {
        (label, term): own
        for label in analysis.ontologies
        for term in lexicon(label).parents
        if (own := lexicon(label).chinese_label(term))
    }
    names[Label.ENTITY, WE] = said(term_name(Label.ENTITY, WE))
    for s in reversed(analysis.statements):
        for label, term, mention in (
            (Label.DATA, s.data, s.data_mention),
            (Label.ENTITY, s.entity, s.entity_mention),
        ):
            if english(own := written(label, term, mention)) != term:
                names[label, term] = own
    return names


def subgraph(
    analysis: Analysis,
    edges: Iterable[Edge],
    marks: Mapping[tuple[Label, str], str],
    *,
    sources: bool = True,
) -> str:
    """`marks` are notes on terms: "denied", "stated" or both."""
    edges, names = list(edges), term_names(analysis)
    terms = dict.fromkeys(
        [*marks, *((e.label, term) for e in edges for term in (e.narrower, e.broader))]
    )
    ids = {term: f"n{n}" for n, term in enumerate(terms)}
    lines = []
    for term, node in ids.items():
        note = marks.get(term, "")
        colour = RISK if "stated" in note else PROTECTED if note else NEUTRAL  # As in the quotes.
        label = _quoted(names.get(term, term[1]), _NOTES[note] if note else "")
        lines.append(f'{node} [label={label}, color="{colour}", penwidth={2 if note else 1}];')
    for edge in edges:
        source = tr("({source})", source=SOURCES[edge.source])
        label = _quoted(tr("is a kind of"), source) if sources else '""'
        style = "dashed" if edge.source in ("policy", "reviewer") else "solid"
        lines.append(
            f"{ids[edge.label, edge.narrower]} -> {ids[edge.label, edge.broader]} "
            f"[label={label}, style={style}];"
        )
    return _digraph(lines)


def joining_edges(analysis: Analysis, finding: Finding) -> list[Edge]:
    return [
        *analysis.ontologies[Label.DATA].between(finding.positive.data, finding.negative.data),
        *analysis.ontologies[Label.ENTITY].between(finding.entity, finding.negative.entity),
    ]


def edge_text(edge: Edge) -> str:
    return tr(
        "{narrower} → {broader} ({source})",
        narrower=term_name(edge.label, edge.narrower),
        broader=term_name(edge.label, edge.broader),
        source=SOURCES[edge.source],
    )


def finding_graph(analysis: Analysis, findings: Sequence[Finding]) -> str:
    notes: dict[tuple[Label, str], set[str]] = {}
    for f in findings:
        for note, data, entity in (
            ("denied", f.negative.data, f.negative.entity),
            ("stated", f.positive.data, f.entity),
        ):
            notes.setdefault((Label.DATA, data), set()).add(note)
            if entity != "we":
                notes.setdefault((Label.ENTITY, entity), set()).add(note)
    edges = dict.fromkeys(edge for finding in findings for edge in joining_edges(analysis, finding))
    return subgraph(
        analysis, edges, {term: " and ".join(sorted(own)) for term, own in notes.items()}
    )


def policy_edges(analysis: Analysis, label: Label) -> list[Edge]:
    """Every edge above a term that the policy's statements use."""
    ontology = analysis.ontologies[label]
    used = dict.fromkeys(s.data if label is Label.DATA else s.entity for s in analysis.statements)
    above = dict.fromkeys(term for own in used for term in ontology.ancestors(own))
    return [edge for term in above for edge in ontology.parents(term)]


def is_telling(edge: Edge) -> bool:
    """An unknown word that is only taken for "some information" or "someone" is often no term."""
    broad = edge.broader in (*VAGUE, PERSONAL, THIRD_PARTY, ANYONE)
    return not (broad and edge.source in ("guess", "wording") and " " not in edge.narrower)


def dependency_tree(statement: Statement) -> str:
    verb = tr("not {verb}", verb=statement.verb) if statement.negated else statement.verb
    lines = [
        f"verb [label={_quoted(verb)}, "
        f'color="{PROTECTED if statement.negated else NEUTRAL}", penwidth=2];'
    ]
    for n, branch in enumerate(statement.tree[:12]):
        lines.append(
            f"n{n} [label={_quoted(branch.text, _PHRASES[branch.label])}]; verb -> n{n} "
            f"[label={_quoted(_arc(branch))}];"
        )
    return _digraph(lines)


def _arc(branch: Branch) -> str:
    """Any other path is the sentence's own preposition."""
    role = _ROLES.get(branch.role, branch.role)
    return {
        "subject": tr("subject: {role}", role=role),
        "passive subject": tr("passive subject: {role}", role=role),
        "object": tr("object: {role}", role=role),
        "antecedent": tr("antecedent: {role}", role=role),
        "before": tr("before: {role}", role=role),
        "after": tr("after: {role}", role=role),
        "list item": tr("list item: {role}", role=role),
        "listed": tr("listed: {role}", role=role),
    }.get(branch.path, f"{branch.path}: {said(role)}")


def who_gets_what(analysis: Analysis) -> go.Figure:
    statements, names = analysis.statements, term_names(analysis)
    data = [term for term, _ in Counter(s.data for s in statements).most_common(_MOST_DATA)]
    entities = [
        term for term, _ in Counter(s.entity for s in statements).most_common(_MOST_ENTITIES)
    ]
    traces = []
    for negated, name, marker in (
        (False, tr("Gets it"), {"color": NEUTRAL, "size": 13}),
        (True, tr("Denied"), {"color": PROTECTED, "size": 11, "symbol": "x"}),
    ):
        cells = sorted(
            {
                (entities.index(s.entity), data.index(s.data))
                for s in statements
                if s.negated == negated and s.data in data and s.entity in entities
            }
        )
        traces.append(
            go.Scatter(
                x=[x + 0.12 * negated for x, _ in cells],
                y=[y for _, y in cells],
                name=name,
                mode="markers",
                marker=marker,
                hoverinfo="skip",
            )
        )

    def axis(label: Label, terms: list[str]) -> dict[str, object]:
        labels = [text.plotly(names.get((label, term), term), 30) for term in terms]
        return {
            "tickvals": list(range(len(terms))),
            "ticktext": labels,
            "showgrid": True,
            "zeroline": False,
        }

    return figure(
        *traces,
        height=170 + 26 * len(data),
        xaxis=axis(Label.ENTITY, entities),
        yaxis=axis(Label.DATA, data) | {"autorange": "reversed"},
    )
