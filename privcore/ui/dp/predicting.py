"""Train a private classifier, and get its predictions from a form or a file."""

from functools import partial

import streamlit as st

from privcore.dp.budget import Epsilon
from privcore.dp.classifier import Classifier
from privcore.dp.schema import plain
from privcore.present import privacy_text
from privcore.present.glossary import GLOSSARY
from privcore.present.text import markdown, value
from privcore.tables.read.header import name_columns
from privcore.tables.read.reading import read_bytes
from privcore.tables.table import Column, Table
from privcore.tables.writing import write_table
from privcore.ui import widgets
from privcore.workspace.datasets import Dataset
from privcore.workspace.workspace import Workspace


def predict(workspace: Workspace, dataset: Dataset) -> None:
    models, steward = workspace.models(dataset.name), workspace.may("manage")
    if not models:
        st.markdown(
            "No classifier has been trained on this dataset yet. A steward pays for one once, "
            "and its predictions are then free."
        )
    else:
        target = st.selectbox("Predict", list(models), width=300)
        st.markdown(markdown(privacy_text.about_model(models[target])))
        _predictions(workspace, dataset, models[target].classifier)
        if steward and st.button("Measure its accuracy for ε = 0.1"):
            workspace.measure_accuracy(dataset.name, target, Epsilon.parse("0.1"))
            st.rerun()
    if steward:
        with st.expander("Train a classifier", expanded=not models), widgets.problems_shown():
            _train(workspace, dataset)


def _train(workspace: Workspace, dataset: Dataset) -> None:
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
        workspace.train(dataset.name, target, features, Epsilon.parse(f"{amount:.6f}"))
        st.rerun()


def _predictions(workspace: Workspace, dataset: Dataset, classifier: Classifier) -> None:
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
            asked = (
                read_bytes(file.getvalue()).table
                if file
                else Table(tuple(Column.of(n, [v]) for n, v in typed.items()))
            )
            st.session_state[key] = asked, workspace.predict(dataset.name, asked, classifier.target)
    if key not in st.session_state:
        return
    asked, predicted = st.session_state[key]
    both = Table(name_columns((*predicted.columns, *asked.columns), []))
    if len(both) == 1:
        guess, chance, _ = (column.values[0] for column in predicted.columns)
        st.metric(f"Predicted {markdown(classifier.target)}", markdown(guess))
        st.caption(f"The classifier gives that a chance of {float(chance):.0%}.")
    st.dataframe(both.to_pandas().head(1000), hide_index=True)
    st.download_button(
        "Download the predictions",
        partial(write_table, both, "csv"),
        "predictions.csv",
        "text/csv",
        on_click="ignore",
    )
