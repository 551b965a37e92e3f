"""Upload, paste or pick the policies to review, and choose the one on show."""

import streamlit as st

from privcore.api.policy_resources import set_up
from privcore.api.policy_review import PolicyFile, PolicyReview, summary
from privcore.api.types import ENCODINGS, ModelMissing
from privcore.present.text import markdown
from privcore.resources import SAMPLES
from privcore.ui import widgets

_PASTED = "Pasted text"
SAMPLE_POLICIES = {
    "Contradictory": "policy_contradictory.md",
    "Subtle": "policy_subtle.md",
    "Clean": "policy_clean.md",
    "Chinese": "policy_chinese.md",
}


def _open(files: list[PolicyFile]) -> None:
    if files:
        st.session_state["policies"], st.session_state["policy"] = files, files[0]


def _open_sample(title: str | None) -> None:
    if title:
        st.session_state["policy uploads"] = st.session_state.get("policy uploads", 0) + 1
        data = (SAMPLES / SAMPLE_POLICIES[title]).read_bytes()
        _open([PolicyFile(f"{title} sample (fictional)", data, sample=title)])


def _open_pasted() -> None:
    _open([PolicyFile(_PASTED, st.session_state["pasted"].encode(errors="replace"), "UTF-8")])


def is_sample() -> bool:
    return bool(st.session_state["policy"].sample)


def choose_policy() -> PolicyReview:
    """Stops the page if the chosen policy could not be read."""
    if "policies" not in st.session_state:
        _open_sample(next(iter(SAMPLE_POLICIES)))
    chosen: PolicyFile = st.session_state["policy"]
    upload, other = st.columns([3, 2], gap="large")
    key = f"policies:{st.session_state['policy uploads']}"
    upload.file_uploader(
        "Upload policies as text, Markdown, HTML, PDF or Word, in English or Chinese",
        accept_multiple_files=True,
        key=key,
        on_change=lambda: _open(
            [PolicyFile(file.name, file.getvalue()) for file in st.session_state[key]]
        ),
    )
    other.pills(
        "Or try a fictional sample",
        list(SAMPLE_POLICIES),
        **widgets.bound("policy sample", chosen.sample, _open_sample),
    )
    with other.expander("Or paste the text", type="compact"), st.form("paste", border=False):
        st.text_area("Policy text", key="pasted", height=200, label_visibility="collapsed")
        st.form_submit_button("Check this text", on_click=_open_pasted)
    files: list[PolicyFile] = st.session_state["policies"]
    _read_all(files)
    if len(files) > 1:
        _summary(files, chosen)
    _how_it_was_read(chosen)
    if chosen.review is None:
        widgets.problem(f"{chosen.name} was not checked. {chosen.error}")
        st.stop()
    return chosen.review


def _how_it_was_read(file: PolicyFile) -> None:
    def read_again(encoding: str | None) -> None:
        file.encoding, file.review, file.error = encoding, None, ""

    notes = file.review.notes if file.review else ()
    # A wrong guess at the encoding can be why a file was refused.
    if not (notes or file.error or file.encoding) or file.name == _PASTED:
        st.caption(markdown(file.name))
        return
    with st.expander(
        markdown(f"{file.name}. How it was read"), expanded=bool(notes), type="compact"
    ):
        for note in notes:
            st.text(note)
        st.selectbox(
            "Encoding",
            list(ENCODINGS),
            None,
            placeholder="Detect",
            width=220,
            **widgets.bound("policy encoding", file.encoding, read_again),
        )


def _read_all(files: list[PolicyFile]) -> None:
    if not (waiting := [file for file in files if file.waiting]):
        return
    try:
        with widgets.progress("Reading…") as report:
            for done, file in enumerate(waiting):
                report(done / len(waiting))
                file.read()
    except ModelMissing as missing:
        widgets.caution(
            f"{missing} Or download it here, from conda-forge. Chinese policies need none.".replace(
                "`", ""
            )
        )
        if st.button("Download the language model", type="primary"):
            with st.spinner("Downloading…"):
                set_up()
            st.rerun()
        st.stop()


def _summary(files: list[PolicyFile], chosen: PolicyFile) -> None:
    st.dataframe(summary(files), hide_index=True)
    st.selectbox(
        "Open",
        range(len(files)),
        format_func=lambda n: f"{n + 1}. {files[n].name}",
        **widgets.bound(
            "open review", files.index(chosen), lambda n: st.session_state.update(policy=files[n])
        ),
    )
