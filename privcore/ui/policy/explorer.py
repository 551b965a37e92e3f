"""Browse a policy's statements and its part of the ontologies, and correct an is-a edge."""

from collections.abc import Callable
from html import escape

import pandas as pd
import streamlit as st

from privcore.api.policy_review import PolicyReview
from privcore.api.types import Analysis, Edge, Label
from privcore.language import constant, english, said, sentences, tr
from privcore.present import policy_graphs, policy_text
from privcore.present.highlighting import highlighted
from privcore.ui import widgets
from privcore.ui.policy.promises import quote

_CONTEXT = 250
_MOST_EDGES = 70
_LABELS = {Label.DATA: constant("Data"), Label.ENTITY: constant("Entities")}


def statements(review: PolicyReview) -> None:
    analysis = review.analysis
    table = policy_text.statements_table(analysis.statements)
    kinds = {english(own): said(own) for own in map(policy_text.action, analysis.statements)}
    with st.container(horizontal=True):
        wanted = st.text_input(
            tr("Containing"), placeholder=tr("location, advertiser, …"), key="statements containing"
        )
        actions = st.multiselect(
            tr("Action"),
            sorted(kinds),
            format_func=kinds.__getitem__,
            placeholder=tr("Any"),
            key=f"actions:{id(review)}",
        )
    if wanted:
        table = table[
            [wanted.casefold() in " ".join(map(str, row)).casefold() for row in table.to_numpy()]
        ]
    if actions:
        table = table[table[tr("Action")].isin([kinds[own] for own in actions])]
    st.caption(
        tr(
            "Each row is one tuple: who does what with which data, and who ends up with it. Select "
            "a "
            "row to see its source."
        )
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
            tr("Statement {number} in the text", number=statement.id),
            tr("Line {line:,}", line=text.count("\n", 0, sentence.start) + 1),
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
            tr("Its dependency tree"),
            tr("The parse, pruned to the verb, the data and the entities."),
        )
        st.graphviz_chart(policy_graphs.dependency_tree(statement))


def flows(analysis: Analysis) -> None:
    st.caption(
        tr("The data and the entities that the policy mentions most. “We” is the policy's owner.")
    )
    widgets.chart(policy_graphs.who_gets_what(analysis), "flows")


def ontology(review: PolicyReview) -> None:
    analysis = review.analysis
    names = policy_graphs.term_names(analysis)
    with st.container(horizontal=True):
        label = st.segmented_control(
            tr("Ontology"),
            list(_LABELS),
            default=Label.DATA,
            format_func=lambda own: said(_LABELS[own]),
            key="ontology",
            required=True,
        )

        def name(term: str) -> str:
            return names.get((label, term), term)

        edges = policy_graphs.policy_edges(analysis, label)
        broad = sorted({edge.broader for edge in edges})
        focus = st.selectbox(
            tr("Show kinds of"),
            broad,
            None,
            name,
            placeholder=tr("Everything"),
            width=320,
            key=f"kinds of:{id(review)}:{label}",
        )
    graph = analysis.ontologies[label]
    shown = [edge for edge in edges if focus is None or focus in graph.ancestors(edge.broader)]
    drawn = [edge for edge in shown if policy_graphs.is_telling(edge)]
    legend = tr(
        "An arrow reads “is a kind of”. Dashed ones come from this policy or from you. Terms that "
        "could not be placed are only in the table."
    )
    more = tr(
        "The first {most} of {number} edges are drawn; narrow it above.",
        most=_MOST_EDGES,
        number=len(drawn),
    )
    st.caption(sentences([legend, more]) if len(drawn) > _MOST_EDGES else legend)
    st.graphviz_chart(policy_graphs.subgraph(analysis, drawn[:_MOST_EDGES], {}, sources=False))
    table, changes = st.columns([3, 2], gap="large")
    rows = [
        (name(e.narrower), name(e.broader), said(policy_graphs.SOURCES[e.source]), said(e.evidence))
        for e in shown
    ]
    table.dataframe(
        pd.DataFrame(
            rows, columns=[tr("Ontology term"), tr("Is a kind of"), tr("Source"), tr("Evidence")]
        ),
        hide_index=True,
    )
    with changes:
        _correct(review, label, edges, name)


def _correct(
    review: PolicyReview, label: Label, edges: list[Edge], name: Callable[[str], str]
) -> None:
    terms = sorted(
        {term for edge in edges for term in (edge.narrower, edge.broader)} | review.terms(label)
    )
    key, choose = f"edge:{id(review)}:{label}", tr("Choose an option")
    with st.container(border=True), widgets.problems_shown():
        narrower = st.selectbox(
            tr("Add: this term"), terms, None, name, placeholder=choose, key=f"{key}:narrower"
        )
        broader = st.selectbox(
            tr("is a kind of"), terms, None, name, placeholder=choose, key=f"{key}:broader"
        )
        if (
            st.button(tr("Add the edge"), disabled=not (narrower and broader))
            and narrower
            and broader
        ):
            review.add_edge(label, narrower, broader)
            st.rerun()
        choices = {f"{edge.narrower} → {edge.broader}": edge for edge in edges}
        named = {own: f"{name(e.narrower)} → {name(e.broader)}" for own, e in choices.items()}
        wrong = st.selectbox(
            tr("Remove"),
            sorted(named, key=named.__getitem__),
            None,
            named.__getitem__,
            placeholder=choose,
            key=f"{key}:remove",
        )
        if st.button(tr("Remove the edge"), disabled=not wrong) and wrong:
            review.remove_edge(choices[wrong])
            st.rerun()
