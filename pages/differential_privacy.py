"""Understand ε, then ask real questions against a budget."""

from collections.abc import Callable

import streamlit as st

from privcore.api.types import Dataset
from privcore.api.workspace_session import WorkspaceSession
from privcore.language import tr
from privcore.ui import visitor, widgets
from privcore.ui.current_table import current_table_session
from privcore.ui.dp import (
    budgets,
    bulletins,
    epsilon_lesson,
    history,
    predicting,
    questions,
    storing,
    synthetic,
)


def with_dataset(work: Callable[[WorkspaceSession, Dataset], None]) -> None:
    workspace = visitor.workspace()
    if workspace.gate.may("manage"):
        storing.store_table(workspace, current_table_session())
    dataset = budgets.choose_dataset(workspace)
    left, right = st.columns([5, 3], gap="large")
    with right:
        budgets.gauge(workspace, dataset)
    with left, widgets.problems_shown():
        work(workspace, dataset)
    history.show(workspace, dataset)
    budgets.manage(workspace, dataset)


st.title(tr("Publish statistics, not people"), anchor=False)
views: dict[str, Callable[[], None]] = {tr("Understand the trade-off"): epsilon_lesson.draw}
if visitor.may("ask"):
    views[tr("Ask real questions")] = lambda: with_dataset(questions.ask)
    views[tr("Bulletin of tables")] = lambda: with_dataset(bulletins.make)
    views[tr("Synthetic rows")] = lambda: with_dataset(synthetic.make)
    views[tr("Predictions only")] = lambda: with_dataset(predicting.predict)
widgets.lazy_tabs("view", views, in_address=True)
