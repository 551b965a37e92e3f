"""Understand ε, then ask real questions against a budget."""

import streamlit as st

from privcore.ui import budgets, epsilon_lesson, questions, storing, widgets
from privcore.ui.desk import current_desk
from privcore.workspace.workspace import Workspace


def real_questions() -> None:
    workspace = Workspace()
    storing.store_table(workspace, current_desk())
    dataset = budgets.choose_dataset(workspace)
    left, right = st.columns([5, 3], gap="large")
    with right:
        budgets.gauge(workspace, dataset)
    with left, widgets.problems_shown():
        questions.ask(workspace, dataset)
    budgets.history(workspace, dataset)
    budgets.manage(workspace, dataset)


st.title("Publish statistics, not people", anchor=False)
widgets.lazy_tabs(
    "view",
    {"Understand the trade-off": epsilon_lesson.draw, "Ask real questions": real_questions},
    in_address=True,
)
