"""Train a private classifier, and get its predictions from a form or a file."""

from functools import partial

import streamlit as st

from privcore.api.query_results import Predictions
from privcore.api.types import Dataset, Model
from privcore.api.workspace_session import WorkspaceSession
from privcore.formatting import plain
from privcore.present import privacy_text
from privcore.present.glossary import GLOSSARY
from privcore.present.text import markdown, value
from privcore.ui import widgets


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
        _predictions(workspace, dataset, models[target])
        if steward and st.button("Measure its accuracy for ε = 0.1"):
            workspace.measure_accuracy(dataset.name, target, 0.1)
            st.rerun()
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
        amount = st.number_input(
            "ε to spend, once", 0.000001, value=0.5, step=0.1, format="%g", help=GLOSSARY["ε"]
        )
    others = [name for name in declared if name != target]
    features = st.multiselect(
        "From", others, others, help="Each further column gets less of the ε."
    )
    st.markdown(f"This costs **ε = {amount:g}** of the {dataset.budget.remaining} that remains.")
    if st.button("Train", type="primary"):
        workspace.train(dataset.name, target, features=features, epsilon=amount)
        st.rerun()


def _predictions(workspace: WorkspaceSession, dataset: Dataset, model: Model) -> None:
    classifier = model.classifier
    schema, key = classifier.schema, f"predicted:{dataset.name}:{classifier.target}"
    with st.form(f"form:{key}"):
        with st.container(horizontal=True):
            typed = {}
            for name in classifier.counts:
                if name in schema.categories:
                    typed[name] = st.selectbox(
                        markdown(name), schema.categories[name], format_func=value, width=190
                    )
                else:
                    middle = (schema.bounds[name].low + schema.bounds[name].high) / 2
                    typed[name] = st.text_input(markdown(name), plain(middle), width=190)
        file = st.file_uploader("Or upload a table with these columns")
        if st.form_submit_button("Predict, for free", type="primary"):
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
        st.caption(f"The classifier gives that a chance of {predicted.confidence[0]:.0%}.")
    for warning in predicted.warnings:
        widgets.caution(warning)
    table = predicted.to_frame()
    results_first = [*table.columns[-3:], *table.columns[:-3]]
    st.dataframe(table.head(1000), hide_index=True, column_order=results_first)
    st.download_button(
        "Download the predictions",
        partial(privacy_text.as_csv, table),
        "predictions.csv",
        "text/csv",
        on_click="ignore",
    )
