"""Train a private classifier, and get its predictions from a form or a file."""

from functools import partial

import streamlit as st

from privcore.api.query_results import Predictions
from privcore.api.types import Dataset, Model
from privcore.api.workspace_session import WorkspaceSession
from privcore.errors import BadInput
from privcore.formatting import listed, plain
from privcore.language import constant, tr
from privcore.present import privacy_text
from privcore.present.text import markdown, value
from privcore.ui import widgets
from privcore.ui.dp import paying

_WAYS = {"One case": constant("One case"), "A file": constant("A file")}


def predict(workspace: WorkspaceSession, dataset: Dataset) -> None:
    models, steward = workspace.models(dataset.name), workspace.gate.may("manage")
    if not models:
        st.markdown(
            tr(
                "No classifier has been trained on this dataset yet. A steward pays for one once, "
                "and its predictions are then free."
            )
        )
    else:
        target = st.selectbox(
            tr("Predict"),
            list(models),
            width=300,
            key=f"model:{dataset.id}",
            placeholder=tr("Choose an option"),
        )
        st.markdown(markdown(privacy_text.about_model(models[target])))
        if models[target].version != dataset.version:
            widgets.caution(
                tr(
                    "The dataset is now at version {version}, which it has not seen.",
                    version=dataset.version,
                )
            )
        _predictions(workspace, dataset, models[target])
        if steward:
            measure = partial(workspace.measure_accuracy, dataset, target, 0.1)
            paying.button(
                tr("Measure its accuracy for ε = 0.1"),
                dataset,
                measure,
                name="measure",
                primary=False,
            )
    if steward:
        with st.expander(tr("Train a classifier"), expanded=not models), widgets.problems_shown():
            _train(workspace, dataset)


def _train(workspace: WorkspaceSession, dataset: Dataset) -> None:
    declared = dataset.schema.declared
    if len(declared) < 2:
        st.markdown(tr("That needs two columns with declared categories or bounds."))
        return
    with st.container(horizontal=True):
        target = st.selectbox(
            tr("What to predict"),
            declared,
            len(declared) - 1,
            key=f"training:target:{dataset.id}",
            placeholder=tr("Choose an option"),
        )
        amount = paying.epsilon(dataset, "training", 0.5)
    others = [name for name in declared if name != target]
    features = st.multiselect(
        tr("From these columns"),
        others,
        placeholder=tr("Let privcore choose"),
        help=tr(
            "Each further column gets less of the ε. Among more than ten, "
            "privcore picks five, for a quarter of it."
        ),
        key=f"training:features:{dataset.id}:{target}",
    )
    st.markdown(
        tr(
            "This costs **ε = {epsilon:g}** of the {remaining} that remains.",
            epsilon=amount,
            remaining=dataset.budget.remaining,
        )
    )
    train = partial(workspace.train_once, dataset, target, features, amount)
    paying.button(tr("Train"), dataset, train, name="train")


def _predictions(workspace: WorkspaceSession, dataset: Dataset, model: Model) -> None:
    classifier = model.classifier
    way = st.segmented_control(
        tr("For"),
        list(_WAYS),
        default="One case",
        format_func=widgets.labels(_WAYS, _WAYS.__getitem__),
        required=True,
        key="predict for",
    )
    by_file = way == "A file"
    schema, key = classifier.schema, f"predicted:{model.id}:{by_file}"
    with st.form(f"form:{key}"):
        with st.container(horizontal=True):
            typed = {}
            for name in () if by_file else classifier.counts:
                if name in schema.categories:
                    typed[name] = st.selectbox(
                        markdown(name),
                        schema.categories[name],
                        format_func=value,
                        width=190,
                        key=f"{key}:case:{name}",
                        placeholder=tr("Choose an option"),
                    )
                else:
                    middle = (schema.bounds[name].low + schema.bounds[name].high) / 2
                    typed[name] = st.text_input(markdown(name), plain(middle), width=190)
        label = markdown(
            tr("A table with the columns {columns}", columns=listed(list(classifier.counts), 12))
        )
        file = st.file_uploader(label, key=f"{key}:file") if by_file else None
        if st.form_submit_button(tr("Predict, for free"), type="primary"):
            st.session_state.pop(key, None)
            if by_file and not file:
                raise BadInput(tr("Upload a table first."))
            st.session_state[key] = (
                workspace.predict(dataset.name, file.getvalue(), target=classifier.target)
                if file
                else workspace.predict_one(dataset.name, typed, classifier.target)
            )
    if key not in st.session_state:
        return
    predicted: Predictions = st.session_state[key]
    if len(predicted.predictions) == 1:
        st.metric(
            tr("Predicted {column}", column=markdown(classifier.target)),
            markdown(predicted.predictions[0]),
        )
        st.caption(
            tr(
                "The classifier gives that a chance of {chance:.0%}, but it tends to be too sure.",
                chance=predicted.confidence[0],
            )
        )
    for warning in predicted.warnings:
        widgets.caution(warning)
    table = predicted.to_frame()
    results_first = [*table.columns[-3:], *table.columns[:-3]]
    headings = {
        "prediction": tr("prediction"),
        "confidence": tr("confidence"),
        "not used": tr("not used"),
    }
    config = {name: heading for name, heading in headings.items() if name in table.columns[-3:]}
    st.dataframe(
        table.head(1000), hide_index=True, column_order=results_first, column_config=config
    )
    download = partial(privacy_text.as_csv, table)
    widgets.download(tr("Download the predictions"), download, "predictions.csv", "predictions")
