"""The frontier of k against information kept; a click on it sets the picker."""

from functools import partial

import streamlit as st

from privcore.api.table_session import TableSession
from privcore.api.types import GeneralizedTable
from privcore.language import sentences, tr
from privcore.present import anonymity_charts
from privcore.ui import widgets


def _is_quick(session: TableSession) -> bool:
    """Whether to draw unasked: at once for a small table, after a search for a middling one."""
    cells, columns = len(session.prepared.frequency.counts), len(session.prepared.roles.quasi)
    most_cells, most_columns = (50_000, 10) if session.found is session.generalized else (2_000, 6)
    return cells <= most_cells and columns <= most_columns


def draw(session: TableSession) -> None:
    if not session.knows_frontier:
        if not (_is_quick(session) or st.button(tr("Draw the trade-off"))):
            st.caption(tr("This searches once for each of several k."))
            return
        with widgets.progress(tr("Finding the best release for each k…")) as report:
            session.frontier(report)
    options = session.frontier()
    advice = tr(
        "More protection costs information. Each point has one level a column; click one to use it."
    )
    proven = all(option.proven_optimal for option in options)
    st.caption(sentences([advice, "" if proven else tr("Some are not proven optimal.")]))
    # A new key for each choice clears the selection, so that the same point can be clicked again.
    key = session.key(f"frontier:{id(session.generalized)}")
    st.plotly_chart(
        anonymity_charts.frontier(options, session.generalized),
        key=key,
        on_select=partial(_use_point, session, options, key),
        selection_mode="points",
        config=widgets.CHART_CONFIG,
    )


def _use_point(session: TableSession, options: list[GeneralizedTable], key: str) -> None:
    for point in st.session_state[key]["selection"]["points"]:
        if point["curve_number"] == 0:
            session.adopt(options[point["point_index"]])
            session.method = "global"
