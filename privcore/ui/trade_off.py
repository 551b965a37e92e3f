"""The frontier of k against information kept; a click on it sets the picker."""

from dataclasses import replace
from functools import partial

import streamlit as st

from privcore.anonymity.outcome import Outcome
from privcore.anonymity.search import frontier, frontier_targets
from privcore.present import anonymity_charts
from privcore.ui import widgets
from privcore.ui.desk import Desk


def _is_quick(desk: Desk) -> bool:
    """Whether to draw unasked: at once for a small table, after a search for a middling one."""
    cells, columns = len(desk.study.frequency.counts), len(desk.study.roles.quasi)
    most_cells, most_columns = (50_000, 10) if desk.found is desk.outcome else (2_000, 6)
    return cells <= most_cells and columns <= most_columns


def draw(desk: Desk) -> None:
    st.header("The trade-off", anchor=False)
    study, protection, goal = desk.study, desk.protection, desk.goal
    # The curve is the same for each k that is on it, so a click does not redraw it.
    inputs = (study, replace(protection, k=1), goal, frontier_targets(protection.k))
    if not (
        _is_quick(desk) or desk.remembers("frontier", inputs) or st.button("Draw the trade-off")
    ):
        st.caption("This searches once for each of several k.")
        return

    def compute() -> list[Outcome]:
        with widgets.progress("Finding the best release for each k…") as report:
            return frontier(study, protection, goal, report)

    options = desk.remember("frontier", inputs, compute)
    unproven = "" if all(o.proven_optimal for o in options) else " Some are not proven optimal."
    st.caption(
        "More protection costs information. Each point has one level a column; click one to use "
        f"it.{unproven}"
    )
    # A new key for each choice clears the selection, so that the same point can be clicked again.
    key = desk.key(f"frontier:{id(desk.outcome)}")
    st.plotly_chart(
        anonymity_charts.frontier(options, desk.outcome),
        key=key,
        on_select=partial(_use_point, desk, options, key),
        selection_mode="points",
        config=widgets.CHART_CONFIG,
    )


def _use_point(desk: Desk, options: list[Outcome], key: str) -> None:
    for point in st.session_state[key]["selection"]["points"]:
        if point["curve_number"] == 0:
            desk.adopt(options[point["point_index"]])
            desk.local = False
