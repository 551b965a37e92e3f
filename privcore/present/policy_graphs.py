"""Ontology subgraphs and dependency trees as Graphviz text, and who gets what as a chart."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import plotly.graph_objects as go

from privcore.policy.analysis import Analysis
from privcore.policy.extract.statements import Statement
from privcore.policy.ontology.graph import Edge
from privcore.policy.ontology.terms import ANYONE, PERSONAL, THIRD_PARTY, VAGUE, Label, lexicon
from privcore.policy.rules.findings import Finding
from privcore.present import text
from privcore.present.policy_text import written
from privcore.present.style import NEUTRAL, PROTECTED, RISK, figure

SOURCES = {
    "core": "built in",
    "corpus": "other policies",
    "policy": "this policy",
    "wording": "its wording",
    "guess": "a guess",
    "reviewer": "you",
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
    """Terms as a Chinese policy writes them; English ones need no other name."""
    if analysis.language == "en":
        return {}
    names = {
        (label, term): own
        for label in analysis.ontologies
        for term in lexicon(label).parents
        if (own := lexicon(label).chinese_label(term))
    }
    for s in reversed(analysis.statements):
        for label, term, mention in (
            (Label.DATA, s.data, s.data_mention),
            (Label.ENTITY, s.entity, s.entity_mention),
        ):
            if (own := written(term, mention)) != term:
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
        colour = RISK if "denied" in note else PROTECTED if note else NEUTRAL
        label = _quoted(names.get(term, term[1]), f"({note})" if note else "")
        lines.append(f'{node} [label={label}, color="{colour}", penwidth={2 if note else 1}];')
    for edge in edges:
        label = _quoted("is a kind of", f"({SOURCES[edge.source]})") if sources else '""'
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
    lines = [
        f"verb [label={_quoted(('not ' if statement.negated else '') + statement.verb)}, "
        f'color="{RISK if statement.negated else PROTECTED}", penwidth=2];'
    ]
    for n, branch in enumerate(statement.tree[:12]):
        lines.append(
            f"n{n} [label={_quoted(branch.text, f'[{branch.label}]')}]; verb -> n{n} "
            f"[label={_quoted(f'{branch.path}: {branch.role}')}];"
        )
    return _digraph(lines)


def who_gets_what(analysis: Analysis) -> go.Figure:
    statements, names = analysis.statements, term_names(analysis)
    data = [term for term, _ in Counter(s.data for s in statements).most_common(_MOST_DATA)]
    entities = [
        term for term, _ in Counter(s.entity for s in statements).most_common(_MOST_ENTITIES)
    ]
    traces = []
    for negated, name, marker in (
        (False, "Gets it", {"color": PROTECTED, "size": 13}),
        (True, "Denied", {"color": RISK, "size": 11, "symbol": "x"}),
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
