"""One control for each quasi-identifier, with the table before and after beside it."""

from functools import partial

import streamlit as st

from privcore.anonymity.outcome import Outcome
from privcore.present import text, verdicts
from privcore.tables.table import Ints
from privcore.ui import widgets
from privcore.ui.desk import Desk

_ACROSS = 3
_PREVIEW_ROWS = 5


def choose_levels(desk: Desk) -> None:
    st.header("Adjust by hand", anchor=False)
    local, levels = desk.outcome.is_local, desk.levels
    if local:
        st.caption("Levels now differ from row to row. Choosing one returns to a level a column.")
    names = desk.study.roles.quasi
    for start in range(0, len(names), _ACROSS):
        for place, name in zip(st.columns(_ACROSS), names[start : start + _ACROSS], strict=False):
            hierarchy = desk.study.hierarchy(name)
            choices = [
                f"{n}. {verdicts.level_with_example(hierarchy, n)}"
                for n in range(hierarchy.top + 1)
            ]
            shown = None if local else choices[levels[name]]
            place.selectbox(
                text.markdown(name),
                choices,
                placeholder="mixed levels",
                **widgets.bound(
                    desk.key(f"level:{name}"), shown, partial(_pick, desk, name, choices)
                ),
            )
    st.toggle(
        "Leave out the rows whose class still misses the target",
        help="This is called suppression. A few rows left out can spare a lot of blurring.",
        **widgets.bound(desk.key("suppress"), desk.outcome.suppress, desk.suppress),
    )


def _pick(desk: Desk, name: str, choices: list[str], choice: str | None) -> None:
    desk.pick({name: choices.index(choice) if choice in choices else 0})


def before_and_after(desk: Desk) -> None:
    rows = desk.outcome.kept_rows[:_PREVIEW_ROWS]
    for place, title, outcome in zip(
        st.columns(2, border=True), ("Before", "After"), (desk.original, desk.outcome), strict=True
    ):
        with place:
            _side(title, outcome, rows)


def _side(title: str, outcome: Outcome, rows: Ints) -> None:
    left_out = f", {outcome.suppressed_rows:,} left out" if outcome.suppressed_rows else ""
    st.markdown(f"**{title}** · {outcome.audit.rows:,} rows{left_out}")
    figures = verdicts.figures(outcome.audit)
    shown = {name: figures[name] for name in ("Classes", "Unique rows", "k")}
    widgets.metrics(shown | {"Information lost": text.percent(outcome.loss)})
    st.dataframe(outcome.shown(rows).to_pandas(), hide_index=True)
