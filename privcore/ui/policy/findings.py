"""Each finding with its sentences, rule and subgraph; and the review's exports."""

import streamlit as st

from privcore.api.policy_review import PolicyReview
from privcore.formatting import counted
from privcore.present import policy_graphs, policy_text
from privcore.present.policy_text import Group
from privcore.present.privacy_text import as_csv
from privcore.present.style import NEUTRAL
from privcore.present.text import markdown, shorten

_ICONS = {
    "contradiction": ":material/warning:",
    "narrowing": ":material/error:",
    "qualified": ":material/info:",
}
_SHOWN = 5


def quote(title: str, html: str) -> None:
    """`html` must come from policy_text, which escapes the policy's words."""
    st.html(
        f'<div style="border-left:3px solid {NEUTRAL};padding-left:.8em"><b>{title}</b> '
        f"{html}</div>"
    )


def show_findings(review: PolicyReview) -> None:
    for position, group in enumerate(review.groups):
        title = f"**{group.title}.** {markdown(shorten(group.denial.quoted, 110))}"
        key = f"finding:{id(review)}:{group.denial.start}"
        opened = st.expander(
            title, expanded=not position, icon=_ICONS[group.kind], key=key, on_change="rerun"
        )
        if opened.open:
            with opened:
                _group(review, group, key)
    for position, listing in enumerate(policy_text.other_denials(review.analysis)):
        title = f"**{listing.title}.** {counted(len(listing.denials), 'denial')}"
        unchecked = listing.title == policy_text.NOT_CHECKED
        icon = ":material/visibility_off:" if unchecked else ":material/search:"
        with st.expander(title, expanded=not (review.groups or position), icon=icon):
            st.caption(listing.why)
            for denial, echo in listing.denials.items():
                against = f"<br><b>Compare:</b> {policy_text.highlighted(echo, ())}" if echo else ""
                quote("It denies:", policy_text.highlighted(denial, ()) + against)
    if review.dismissed:
        st.button(
            f"Restore {counted(len(review.dismissed), 'dismissed finding')}",
            on_click=review.dismissed.clear,
        )
    st.caption(policy_text.NO_OPINION)


def _group(review: PolicyReview, group: Group, key: str) -> None:
    findings = group.by_sentence
    quote("It denies:", group.marked)
    every = len(findings) > _SHOWN and st.toggle(
        f"Show all {len(findings)} sentences", key=f"{key}:all"
    )
    for finding in findings if every else findings[:_SHOWN]:
        sentence = finding.positive.sentence
        words, graph = st.columns(2, gap="medium")
        with words:
            quote("Yet it says:", group.marked_clash(finding))
            st.caption(markdown(policy_text.explain(finding)))
            st.button(
                "Dismiss",
                key=f"{key}:{sentence.start}",
                type="tertiary",
                icon=":material/close:",
                on_click=review.dismissed.add,
                args=((group.denial, sentence),),
            )
        own = [f for f in group.findings if f.positive.sentence is sentence][:4]
        graph.graphviz_chart(policy_graphs.finding_graph(review.analysis, own))


def exports(review: PolicyReview) -> None:
    statements = review.analysis.statements
    with st.container(horizontal=True):
        for label, name, build in (
            ("Report", "policy-report.html", review.report),
            ("Findings as CSV", "findings.csv", lambda: as_csv(review.findings_table())),
            (
                "Statements as CSV",
                "statements.csv",
                lambda: as_csv(policy_text.statements_table(statements)),
            ),
            ("Everything as JSON", "policy.json", review.to_json),
        ):
            st.download_button(label, build, name, on_click="ignore", icon=":material/download:")
