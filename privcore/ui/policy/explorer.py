"""Browse a policy's statements and its part of the ontologies, and correct an is-a edge."""

from collections.abc import Callable
from html import escape

import pandas as pd
import streamlit as st

from privcore.api.policy_review import PolicyReview
from privcore.api.types import Analysis, Edge, Label
from privcore.present import policy_graphs, policy_text
from privcore.present.highlighting import highlighted
from privcore.ui import widgets
from privcore.ui.policy.promises import quote

_CONTEXT = 250
_MOST_EDGES = 70
_LABELS = {Label.DATA: "Data", Label.ENTITY: "Entities"}


def statements(review: PolicyReview) -> None:
    analysis = review.analysis
    table = policy_text.statements_table(analysis.statements)
    with st.container(horizontal=True):
        wanted = st.text_input("Containing", placeholder="location, advertiser, …")
        actions = st.multiselect("Action", sorted(set(table["Action"])), placeholder="Any")
    if wanted:
        table = table[
            [wanted.casefold() in " ".join(map(str, row)).casefold() for row in table.to_numpy()]
        ]
    if actions:
        table = table[table["Action"].isin(actions)]
    st.caption(
        "Each row is one tuple: who does what with which data, and who ends up with it. Select a "
        "row to see its source."
    )
    key = f"statements:{id(review)}:{wanted}:{actions}"
    chosen = st.dataframe(
        table, hide_index=True, key=key, on_select="rerun", selection_mode="single-row"
    )
    if table.empty:
        return
    statement = analysis.statements[int(table["#"].iloc[(chosen["selection"]["rows"] or [0])[0]])]
    sentence, text = statement.sentence, analysis.text
    place, tree = st.columns(2, gap="large")
    with place:
        widgets.titled(
            f"Statement {statement.id} in the text",
            f"Line {text.count(chr(10), 0, sentence.start) + 1:,}",
        )
        before, after = (
            escape(text[max(sentence.start - _CONTEXT, 0) : sentence.start]),
            escape(text[sentence.end : sentence.end + _CONTEXT]),
        )
        own = highlighted(sentence, [statement])
        quote(
            "",
            f'<span style="opacity:.6">…{before}</span>{own}<span '
            f'style="opacity:.6">{after}…</span>',
        )
    with tree:
        widgets.titled(
            "Its dependency tree", "The parse, pruned to the verb, the data and the entities."
        )
        st.graphviz_chart(policy_graphs.dependency_tree(statement))


def flows(analysis: Analysis) -> None:
    st.caption(
        "The data and the entities that the policy mentions most. “We” is the policy's owner."
    )
    widgets.chart(policy_graphs.who_gets_what(analysis), "flows")


def ontology(review: PolicyReview) -> None:
    analysis = review.analysis
    names = policy_graphs.term_names(analysis)
    with st.container(horizontal=True):
        label = st.segmented_control(
            "Ontology",
            list(_LABELS),
            default=Label.DATA,
            format_func=_LABELS.__getitem__,
            required=True,
        )

        def name(term: str) -> str:
            return names.get((label, term), term)

        edges = policy_graphs.policy_edges(analysis, label)
        broad = sorted({edge.broader for edge in edges})
        focus = st.selectbox(
            "Show kinds of", broad, None, name, placeholder="Everything", width=320
        )
    graph = analysis.ontologies[label]
    shown = [edge for edge in edges if focus is None or focus in graph.ancestors(edge.broader)]
    drawn = [edge for edge in shown if policy_graphs.is_telling(edge)]
    more = f" The first {_MOST_EDGES} of {len(drawn)} edges are drawn; narrow it above."
    st.caption(
        "An arrow reads “is a kind of”. Dashed ones come from this policy or from you. Terms that "
        f"could not be placed are only in the table.{more * (len(drawn) > _MOST_EDGES)}"
    )
    st.graphviz_chart(policy_graphs.subgraph(analysis, drawn[:_MOST_EDGES], {}, sources=False))
    table, changes = st.columns([3, 2], gap="large")
    rows = [
        (name(e.narrower), name(e.broader), policy_graphs.SOURCES[e.source], e.evidence)
        for e in shown
    ]
    table.dataframe(
        pd.DataFrame(rows, columns=["Term", "Is a kind of", "Source", "Evidence"]), hide_index=True
    )
    with changes:
        _correct(review, label, edges, name)


def _correct(
    review: PolicyReview, label: Label, edges: list[Edge], name: Callable[[str], str]
) -> None:
    terms = sorted(
        {term for edge in edges for term in (edge.narrower, edge.broader)} | review.terms(label)
    )
    with st.container(border=True), widgets.problems_shown():
        narrower = st.selectbox("Add: this term", terms, None, name)
        broader = st.selectbox("is a kind of", terms, None, name)
        if st.button("Add the edge", disabled=not (narrower and broader)) and narrower and broader:
            review.add_edge(label, narrower, broader)
            st.rerun()
        choices = {f"{name(edge.narrower)} → {name(edge.broader)}": edge for edge in edges}
        wrong = st.selectbox("Remove", sorted(choices), None)
        if st.button("Remove the edge", disabled=not wrong) and wrong:
            review.remove_edge(choices[wrong])
            st.rerun()
