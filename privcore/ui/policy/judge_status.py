"""The judge's progress, or the offer to download its models."""

import streamlit as st

from privcore.api.policy_batch import PolicyBatch
from privcore.api.policy_resources import JUDGE_DOWNLOAD, set_up_judge
from privcore.language import said, sentences, tr
from privcore.present.text import markdown
from privcore.ui import visitor, widgets


def show(batch: PolicyBatch) -> None:
    if batch.current.judge_error:
        widgets.caution(said(batch.current.judge_error).replace("`", ""))
    waiting = len(batch.unjudged)
    if batch.keep_judging():
        _progress(batch, waiting)
    elif waiting and batch.has_judge:
        st.rerun()  # It finished this very moment.
    elif waiting:
        _offer()


@st.fragment(run_every=1)
def _progress(batch: PolicyBatch, waiting: int) -> None:
    """Only this part is drawn again until a policy is done, so the rest stays usable."""
    if len(files := batch.unjudged) != waiting:
        st.rerun()
    file = max(files, key=lambda own: own.progress)
    reading = (
        tr("The judge is reading {name}, then {more} more…", name=file.name, more=waiting - 1)
        if waiting > 1
        else tr("The judge is reading {name}…", name=file.name)
    )
    st.progress(file.progress, markdown(reading))


def _offer() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        may = visitor.may_download()
        wanted = may and st.button(tr("Get the judge"), type="primary", icon=":material/download:")
        how = JUDGE_DOWNLOAD if may else tr("A steward can add it with `privcore setup --judge`.")
        why = tr("The judge finds the broken promises that the rules cannot read.")
        st.caption(sentences([why, how]))
    if wanted:
        with widgets.problems_shown(), st.status(tr("Getting the judge…")) as status:
            set_up_judge(None, lambda step: status.update(label=step))
            st.rerun()
