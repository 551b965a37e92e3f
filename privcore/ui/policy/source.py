"""Upload, paste or pick the policies to review, and choose the one on show."""

from functools import partial

import streamlit as st

from privcore.api.policy_batch import SAMPLE_TITLES, PolicyBatch, PolicyFile
from privcore.api.policy_resources import set_up
from privcore.api.policy_review import PolicyReview
from privcore.api.types import ENCODINGS, ModelMissing
from privcore.language import said, sentences, tr
from privcore.present.text import markdown
from privcore.ui import widgets


def current_batch() -> PolicyBatch:
    if "policies" not in st.session_state:
        st.session_state["policies"] = PolicyBatch()
    batch: PolicyBatch = st.session_state["policies"]
    return batch


def choose_policy() -> PolicyReview:
    """Stops the page if the chosen policy could not be read."""
    batch = current_batch()
    upload, other = st.columns([3, 2], gap="large")
    # A new key empties the uploader, whose files have joined the batch.
    key = f"policies:{st.session_state.get('policy uploads', 0)}"
    upload.file_uploader(
        tr("Upload policies as text, Markdown, HTML, PDF or Word, in English or Chinese"),
        accept_multiple_files=True,
        key=key,
        on_change=partial(_uploaded, batch, key),
    )
    other.pills(
        tr("Or try a fictional sample"),
        list(SAMPLE_TITLES),
        format_func=lambda title: said(SAMPLE_TITLES[title]),
        wrap=True,
        **widgets.bound("policy sample", batch.current.sample, partial(_open_sample, batch)),
    )
    with other.expander(tr("Or paste the text"), type="compact"), st.form("paste", border=False):
        st.text_area(tr("Policy text"), key="pasted", height=200, label_visibility="collapsed")
        st.form_submit_button(
            tr("Check this text"), on_click=lambda: batch.paste(st.session_state["pasted"])
        )
    _read_all(batch)
    chosen = batch.current
    if len(batch.files) > 1:
        st.dataframe(batch.summary(), hide_index=True)
    _choose_among(batch)
    _how_it_was_read(chosen)
    if chosen.review is None:
        widgets.problem(
            tr("{name} was not checked. {reason}", name=chosen.name, reason=chosen.error)
        )
        st.stop()
    return chosen.review


def _open_sample(batch: PolicyBatch, title: str | None) -> None:
    if title:
        batch.open_sample(title)


def _open_own(batch: PolicyBatch, number: int | None) -> None:
    if number is not None:
        batch.current = batch.files[number]


def _uploaded(batch: PolicyBatch, key: str) -> None:
    """Uploads join the batch. One that is taken out of the uploader stays open until closed."""
    seen = st.session_state.setdefault("policy upload ids", set())
    new = [file for file in st.session_state[key] if file.file_id not in seen]
    seen.update(file.file_id for file in new)
    if added := [batch.add(file.name, file.getvalue()) for file in new]:
        batch.current = added[0]


def _close(batch: PolicyBatch) -> None:
    batch.close(batch.current)
    st.session_state["policy uploads"] = st.session_state.get("policy uploads", 0) + 1


def _choose_among(batch: PolicyBatch) -> None:
    files, chosen = batch.files, batch.current
    with st.container(horizontal=True, vertical_alignment="center"):
        if len(batch.every) > 1:
            st.selectbox(
                tr("Open"),
                range(len(files)),
                index=None,
                format_func=lambda n: f"{n + 1}. {said(files[n].name)}",
                placeholder=tr("Go back to your own policy"),
                label_visibility="collapsed",
                width=420,
                **widgets.bound(
                    "open review",
                    None if chosen.sample else files.index(chosen),
                    partial(_open_own, batch),
                ),
            )
        if chosen.sample or len(files) == 1:
            st.caption(markdown(chosen.name), width="content")
        if not chosen.sample:
            st.button(
                tr("Close this policy"),
                help=tr("Its marks and notes go with it, so export them first."),
                type="tertiary",
                icon=":material/close:",
                on_click=partial(_close, batch),
            )


def _how_it_was_read(file: PolicyFile) -> None:
    notes = file.review.notes if file.review else ()
    # A wrong guess at the encoding can be why a file was refused.
    if file.pasted or not (notes or file.error or file.encoding):
        return
    with st.expander(tr("How it was read"), expanded=bool(notes), type="compact"):
        for note in notes:
            st.text(said(note))
        st.selectbox(
            tr("Encoding"),
            list(ENCODINGS),
            None,
            placeholder=tr("Detect"),
            width=220,
            **widgets.bound("policy encoding", file.encoding, file.read_again),
        )


def _read_all(batch: PolicyBatch) -> None:
    if not (waiting := [file for file in batch.every if file.waiting]):
        return
    try:
        with widgets.progress(tr("Reading…")) as report:
            for done, file in enumerate(waiting):
                report(done / len(waiting))
                file.read()
    except ModelMissing as missing:
        if not batch.current.waiting:
            return
        offer = tr("Or download it here, from conda-forge. Chinese policies need none.")
        widgets.caution(sentences([missing.message, offer]).replace("`", ""))
        if st.button(tr("Download the language model"), type="primary"):
            with st.spinner(tr("Downloading…")):
                set_up()
            st.rerun()
        st.stop()
