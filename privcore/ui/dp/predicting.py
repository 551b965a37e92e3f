"""Train a private classifier, and get its predictions from a form or a file."""

from functools import partial

import streamlit as st

from privcore.api.query_results import Predictions
from privcore.api.types import Dataset, Model
from privcore.api.workspace_session import WorkspaceSession
from privcore.errors import BadInput
from privcore.formatting import listed, plain
from privcore.present import privacy_text
from privcore.present.text import markdown, value
from privcore.ui import widgets
from privcore.ui.dp import paying


def predict(workspace: WorkspaceSession, dataset: Dataset) -> None:
    models, steward = workspace.models(dataset.name), workspace.gate.may("manage")
    if not models:
        st.markdown(
            "No classifier has been trained on this dataset yet. A steward pays for one once, "
            "and its predictions are then free."
        )
    else:
        target = st.selectbox("Predict", list(models), width=300)
        st.markdown(markdown(privacy_text.about_model(models[target])))
        if models[target].version != dataset.version:
            widgets.caution(
                f"The dataset is now at version {dataset.version}, which it has not seen."
            )
        _predictions(workspace, dataset, models[target])
        if steward:
            measure = partial(workspace.measure_accuracy, dataset, target, 0.1)
            paying.button(
                "Measure its accuracy for ε = 0.1", dataset, measure, name="measure", primary=False
            )
    if steward:
        with st.expander("Train a classifier", expanded=not models), widgets.problems_shown():
            _train(workspace, dataset)


def _train(workspace: WorkspaceSession, dataset: Dataset) -> None:
    declared = dataset.schema.declared
    if len(declared) < 2:
        st.markdown("That needs two columns with declared categories or bounds.")
        return
    with st.container(horizontal=True):
        target = st.selectbox("What to predict", declared, len(declared) - 1)
        amount = paying.epsilon(dataset, "training", 0.5)
    others = [name for name in declared if name != target]
    features = st.multiselect(
        "From",
        others,
        placeholder="Let privcore choose",
        help="Each further column gets less of the ε. Among more than ten, "
        "privcore picks five, for a quarter of it.",
    )
    st.markdown(f"This costs **ε = {amount:g}** of the {dataset.budget.remaining} that remains.")
    train = partial(workspace.train_once, dataset, target, features, amount)
    paying.button("Train", dataset, train, name="train")


def _predictions(workspace: WorkspaceSession, dataset: Dataset, model: Model) -> None:
    classifier, ways = model.classifier, ["One case", "A file"]
    by_file = st.segmented_control("For", ways, default=ways[0], required=True) == ways[1]
    schema, key = classifier.schema, f"predicted:{model.id}:{by_file}"
    with st.form(f"form:{key}"):
        with st.container(horizontal=True):
            typed = {}
            for name in () if by_file else classifier.counts:
                if name in schema.categories:
                    typed[name] = st.selectbox(
                        markdown(name), schema.categories[name], format_func=value, width=190
                    )
                else:
                    middle = (schema.bounds[name].low + schema.bounds[name].high) / 2
                    typed[name] = st.text_input(markdown(name), plain(middle), width=190)
        label = markdown(f"A table with the columns {listed(list(classifier.counts), 12)}")
        file = st.file_uploader(label) if by_file else None
        if st.form_submit_button("Predict, for free", type="primary"):
            st.session_state.pop(key, None)
            if by_file and not file:
                raise BadInput("Upload a table first.")
            st.session_state[key] = (
                workspace.predict(dataset.name, file.getvalue(), target=classifier.target)
                if file
                else workspace.predict_one(dataset.name, typed, classifier.target)
            )
    if key not in st.session_state:
        return
    predicted: Predictions = st.session_state[key]
    if len(predicted.predictions) == 1:
        st.metric(f"Predicted {markdown(classifier.target)}", markdown(predicted.predictions[0]))
        st.caption(
            f"The classifier gives that a chance of {predicted.confidence[0]:.0%}, but it "
            "tends to be too sure."
        )
    for warning in predicted.warnings:
        widgets.caution(warning)
    table = predicted.to_frame()
    results_first = [*table.columns[-3:], *table.columns[:-3]]
    st.dataframe(table.head(1000), hide_index=True, column_order=results_first)
    download = partial(privacy_text.as_csv, table)
    widgets.download("Download the predictions", download, "predictions.csv", "predictions")
