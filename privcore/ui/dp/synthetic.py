"""Pay once for a model of the table, and download any number of rows from it."""

import streamlit as st

from privcore.api.products import SYNTHETIC_FORMATS, check_size
from privcore.api.types import Charge, Dataset
from privcore.api.workspace_session import WorkspaceSession
from privcore.language import tr
from privcore.present import privacy_charts, product_text
from privcore.present.text import markdown
from privcore.ui import widgets
from privcore.ui.dp import paying


def make(workspace: WorkspaceSession, dataset: Dataset) -> None:
    st.markdown(
        tr("Invented rows that resemble the real ones, for one charge. More rows are free.")
    )
    with st.container(horizontal=True):
        target = st.selectbox(
            tr("What must they predict?"),
            dataset.schema.declared,
            None,
            placeholder=tr("Nothing in particular"),
            help=tr("Every column then keeps its link with this one."),
            **paying.kept(dataset, "synthesis:target"),
        )
        epsilon = paying.epsilon(dataset, "synthesis", 0.5)
    quote = workspace.quote_synthesis(dataset, target, epsilon)
    expected = tr("It takes thousands of rows for the result to stand out from the noise.")
    verbs = tr("Make synthetic rows"), tr("Make synthetic rows again, and pay for fresh noise")
    if not (charge := paying.offer(workspace, quote, verbs, expected)):
        return
    with st.container(border=True):
        paying.provenance(charge, quote)
        st.markdown(markdown(workspace.synthesis(dataset.name, charge.id)[0]))
        download(workspace, dataset, charge, "synthetic")
        key = f"preview:{charge.id}:{charge.time}"
        if key not in st.session_state:
            st.session_state[key] = workspace.preview(dataset.name, charge.id).to_frame()
        st.dataframe(st.session_state[key], hide_index=True)
    if workspace.gate.may("see rows"):
        _comparison(workspace, dataset, charge)


def download(workspace: WorkspaceSession, dataset: Dataset, charge: Charge, key: str) -> None:
    _, usual, most = workspace.synthesis(dataset.name, charge.id)
    with st.container(horizontal=True, vertical_alignment="bottom"), widgets.problems_shown():
        rows = st.number_input(
            tr("Rows"), 1, most, usual, 1000, key=f"{key}:rows:{charge.id}", width=170
        )
        file_format = st.segmented_control(
            tr("Format"), SYNTHETIC_FORMATS, default="csv", required=True, key=f"{key}:format"
        )
        check_size(rows, file_format)
        name = workspace.preview(dataset.name, charge.id).file_name.removesuffix("csv")
        widgets.download(
            tr("Download the rows"),
            lambda: workspace.synthesize(dataset.name, from_id=charge.id, rows=rows).to_bytes(
                file_format
            ),
            name + file_format,
            key,
        )


@st.fragment
def _comparison(workspace: WorkspaceSession, dataset: Dataset, charge: Charge) -> None:
    """Computed at each look and kept nowhere. Charts have no download, as tables would."""
    if not st.toggle(tr("Compare with the real table (not private)"), key=f"compare:{charge.id}"):
        return
    with widgets.problems_shown():
        comparison = workspace.compare(dataset.name, charge.id)
        widgets.caution(product_text.NOT_PRIVATE)
        st.markdown("".join(f"\n- {markdown(line)}" for line in product_text.compared(comparison)))
        name = st.selectbox(
            tr("Column"),
            list(comparison.shares),
            width=300,
            key=f"compared column:{charge.id}",
            placeholder=tr("Choose an option"),
        )
        labels = dataset.schema.labels(name)
        widgets.chart(
            privacy_charts.real_and_synthetic(labels, *comparison.shares[name]), "compared"
        )
