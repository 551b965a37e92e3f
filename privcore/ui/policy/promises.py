"""Each promise beside its evidence, with the reviewer's mark; and the review's exports."""

from functools import partial
from html import escape

import streamlit as st

from privcore.api.policy_review import PolicyReview
from privcore.api.types import STANDINGS, Analysis, Evidence, Promise, ReviewedPromise
from privcore.language import constant, said, tr
from privcore.present import highlighting, policy_graphs, policy_text, promise_text
from privcore.present.privacy_text import as_csv
from privcore.present.promise_text import STANDING_NAMES, Review
from privcore.present.style import CAUTION, NEUTRAL, PROTECTED, RISK
from privcore.present.text import markdown, shorten
from privcore.ui import widgets

_ICONS = {
    "broken": ":material/warning:",
    "doubtful": ":material/error:",
    "not checked": ":material/visibility_off:",
    "no clash": ":material/search:",
    "fine": ":material/check_circle:",
}
_COLOURED = {"broken": ":red[{}]", "doubtful": ":orange[{}]"}
_EVIDENCE = {
    "contradicted": (constant("Yet it says"), RISK),
    "doubtful": (constant("It also says"), CAUTION),
    "unmatched": (constant("Compare"), NEUTRAL),
}
_MARKS = {"broken": constant("Broken"), "fine": constant("Fine")}
_FIRST_PROMISES, _FIRST_SENTENCES = 12, 3


def quote(title: str, html: str, colour: str = NEUTRAL, heading: str = "") -> None:
    """`html` must come from `highlighting`, which escapes the policy's words."""
    place = tr("under “{heading}”", heading=shorten(heading, 60))
    under = f' <span style="opacity:.7">{escape(place)}</span>' if heading else ""
    above = f'<div style="font-size:.85em"><b>{said(title)}</b>{under}</div>' if title else ""
    st.html(f'<div style="border-left:3px solid {colour};padding-left:.8em">{above}{html}</div>')


def show_promises(review: PolicyReview, result: Review) -> None:
    key, counts = f"promises:{id(review)}", result.counts
    only = st.pills(
        tr("Show only"),
        [standing for standing in STANDINGS if counts[standing]],
        format_func=lambda standing: tr(
            "{standing} ({number})", standing=STANDING_NAMES[standing], number=counts[standing]
        ),
        label_visibility="collapsed",
        key=f"{key}:only",
    )
    # A mark does not move a promise, or the list would jump under the reviewer's hand.
    chosen = [own for own in result.promises if only in (None, own.standing)]
    urgent = sum(own.promise.status != "unmatched" for own in chosen)
    first = len(chosen) if st.session_state.get(f"{key}:all") else max(urgent, _FIRST_PROMISES)
    with st.container(gap="xsmall"):
        for position, own in enumerate(chosen):
            if position < first or own.mark:
                _promise(review, result.analysis, own, opened=not position)
    if len(chosen) > max(urgent, _FIRST_PROMISES):
        st.toggle(tr("Show all {number:,} promises", number=len(chosen)), key=f"{key}:all")
    st.caption(said(promise_text.NO_OPINION))


def _promise(review: PolicyReview, analysis: Analysis, own: ReviewedPromise, opened: bool) -> None:
    promise, key = own.promise, f"promise:{id(review)}:{own.promise.sentence.start}"
    text = own.promise.sentence.text.lstrip("# ")
    text = promise_text.quoted(own) if len(text) < 30 else text
    title = _COLOURED.get(own.standing, "{}").format(
        tr("**{title}.**", title=promise_text.title(own))
    )
    label = f"{title} {markdown(shorten(text, 120))}"
    box = st.expander(label, opened, icon=_ICONS[own.standing], key=key, on_change="rerun")
    if not box.open:
        return
    with box:
        left, right = st.columns([2, 3], gap="large")
        with left:
            html = highlighting.promise_html(analysis, promise)
            quote(tr("It promises"), html, PROTECTED, promise.sentence.heading)
            _mark(review, own, key)
        with right:
            _evidence(analysis, promise, key)


def _mark(review: PolicyReview, own: ReviewedPromise, key: str) -> None:
    st.segmented_control(
        tr("Your decision"),
        list(_MARKS),
        format_func=lambda mark: said(_MARKS[mark]),
        help=tr(
            "It overrules privcore's in the verdict and the exports. Click it again to undo it."
        ),
        **widgets.bound(f"{key}:mark", own.mark, partial(review.mark, own.promise)),
    )
    st.text_input(
        tr("Note"),
        placeholder=tr("A note for the report"),
        label_visibility="collapsed",
        **widgets.bound(f"{key}:note", own.note, partial(review.annotate, own.promise)),
    )


def _evidence(analysis: Analysis, promise: Promise, key: str) -> None:
    found = promise.evidence
    if not promise.checked:
        st.caption(
            tr("The rules could not check this promise. Hold it against the policy yourself.")
        )
    elif not found:
        st.caption(tr("No statement against it was read. One in other words can be missed."))
    every = st.session_state.get(f"{key}:all")
    for evidence in found if every else found[:_FIRST_SENTENCES]:
        _sentence(analysis, promise, evidence)
    if len(found) > _FIRST_SENTENCES:
        st.toggle(tr("Show all {number} sentences", number=len(found)), key=f"{key}:all")


def _sentence(analysis: Analysis, promise: Promise, evidence: Evidence) -> None:
    title, colour = _EVIDENCE[evidence.status]
    html = highlighting.evidence_html(analysis, promise, evidence)
    quote(title, html, colour, evidence.sentence.heading)
    if evidence.findings or evidence.status != "unmatched":
        st.caption(markdown(promise_text.why(evidence)))
    if evidence.findings:
        st.graphviz_chart(policy_graphs.finding_graph(analysis, evidence.findings[:4]))


def exports(review: PolicyReview) -> None:
    statements = review.analysis.statements
    with st.container(horizontal=True):
        for label, name, build in (
            (tr("Report"), "policy-report.html", review.report),
            (tr("Findings as CSV"), "findings.csv", lambda: as_csv(review.findings_table())),
            (
                tr("Statements as CSV"),
                "statements.csv",
                lambda: as_csv(policy_text.statements_table(statements)),
            ),
            (tr("Everything as JSON"), "policy.json", review.to_json),
        ):
            st.download_button(
                label,
                widgets.in_language(build),
                name,
                on_click="ignore",
                icon=":material/download:",
            )
