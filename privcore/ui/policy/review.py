"""The policies that a visitor is reviewing: where they come from, and what was dismissed."""

from dataclasses import dataclass, field

import pandas as pd
import streamlit as st

from privcore.errors import PrivcoreError
from privcore.policy.analysis import Analysis, analyze
from privcore.policy.document.reading import plain_text, read_document
from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.english.model import ModelMissing, download
from privcore.policy.rules.findings import KINDS, Finding
from privcore.present.policy_text import Group, grouped, left_to_read
from privcore.resources import SAMPLES
from privcore.ui import widgets

SAMPLE_POLICIES = {
    "Contradictory": "policy_contradictory.md",
    "Subtle": "policy_subtle.md",
    "Clean": "policy_clean.md",
    "Chinese": "policy_chinese.md",
}


@dataclass(eq=False, repr=False)
class Review:
    name: str
    content: bytes | str
    sample: str | None = None
    analysis: Analysis | None = None
    error: str = ""
    dismissed: set[tuple[Sentence, Sentence]] = field(default_factory=set)

    @property
    def findings(self) -> list[Finding]:
        found = self.analysis.findings if self.analysis else ()
        return [
            f for f in found if (f.negative.sentence, f.positive.sentence) not in self.dismissed
        ]

    @property
    def groups(self) -> list[Group]:
        return grouped(self.findings)

    def read(self) -> None:
        content = self.content
        try:
            self.analysis = analyze(
                plain_text(content)
                if isinstance(content, str)
                else read_document(content, self.name).text
            )
        except ModelMissing:
            raise
        except PrivcoreError as error:
            self.error = str(error)


def _open(reviews: list[Review]) -> None:
    if reviews:
        st.session_state["reviews"], st.session_state["review"] = reviews, reviews[0]


def _open_sample(title: str | None) -> None:
    if title:
        st.session_state["policy uploads"] = st.session_state.get("policy uploads", 0) + 1
        _open(
            [
                Review(
                    f"{title} sample (fictional)",
                    (SAMPLES / SAMPLE_POLICIES[title]).read_bytes(),
                    title,
                )
            ]
        )


def choose_policy() -> tuple[Review, Analysis]:
    """Stops the page if the chosen policy could not be read."""
    if "reviews" not in st.session_state:
        _open_sample(next(iter(SAMPLE_POLICIES)))
    review: Review = st.session_state["review"]
    upload, other = st.columns([3, 2], gap="large")
    key = f"policies:{st.session_state['policy uploads']}"
    upload.file_uploader(
        "Upload policies as text, Markdown, HTML, PDF or Word, in English or Chinese",
        accept_multiple_files=True,
        key=key,
        on_change=lambda: _open(
            [Review(file.name, file.getvalue()) for file in st.session_state[key]]
        ),
    )
    other.pills(
        "Or try a fictional sample",
        list(SAMPLE_POLICIES),
        **widgets.bound("policy sample", review.sample, _open_sample),
    )
    with other.expander("Or paste the text", type="compact"), st.form("paste", border=False):
        st.text_area("Policy text", key="pasted", height=200, label_visibility="collapsed")
        st.form_submit_button(
            "Check this text",
            on_click=lambda: _open([Review("Pasted text", st.session_state["pasted"])]),
        )
    reviews: list[Review] = st.session_state["reviews"]
    _read_all(reviews)
    if len(reviews) > 1:
        _summary(reviews, review)
    if review.analysis is None:
        widgets.problem(f"{review.name} was not checked. {review.error}")
        st.stop()
    return review, review.analysis


def _read_all(reviews: list[Review]) -> None:
    if not (waiting := [review for review in reviews if not (review.analysis or review.error)]):
        return
    try:
        with widgets.progress("Reading…") as report:
            for done, review in enumerate(waiting):
                report(done / len(waiting))
                review.read()
    except ModelMissing as missing:
        widgets.caution(
            f"{missing} Or download it here, from conda-forge. Chinese policies need none.".replace(
                "`", ""
            )
        )
        if st.button("Download the language model", type="primary"):
            with st.spinner("Downloading…"):
                download()
            st.rerun()
        st.stop()


def _problem(review: Review) -> str:
    if not (review.analysis and review.analysis.statements):
        return review.error or "No statements: not checked."
    return left_to_read(review.analysis, review.groups)


def _summary(reviews: list[Review], chosen: Review) -> None:
    rows = []
    for review in reviews:
        checked = review.analysis and review.analysis.statements
        counts = [
            sum(group.kind == kind for group in review.groups) if checked else None
            for kind in KINDS
        ]
        rows.append((review.name, *counts, _problem(review)))
    st.dataframe(
        pd.DataFrame(
            rows, columns=["File", "Contradicted denials", "Narrowing", "Explained", "Problem"]
        ),
        hide_index=True,
    )
    st.selectbox(
        "Open",
        range(len(reviews)),
        format_func=lambda n: f"{n + 1}. {reviews[n].name}",
        **widgets.bound(
            "open review",
            reviews.index(chosen),
            lambda n: st.session_state.update(review=reviews[n]),
        ),
    )
