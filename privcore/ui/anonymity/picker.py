"""One control for each quasi-identifier, with the table before and after beside it."""

from functools import partial

import streamlit as st

from privcore.api.table_session import TableSession
from privcore.api.types import GeneralizedTable, Ints
from privcore.language import tr
from privcore.present import anonymity_text, markup, text
from privcore.ui import widgets

_PREVIEW_ROWS = 5


def choose_levels(session: TableSession) -> None:
    st.header(tr("Adjust by hand"), anchor=False)
    local, levels = session.generalized.is_local, session.levels
    if local:
        st.caption(
            tr("Levels now differ from row to row. Choosing one returns to a level a column.")
        )
    grid = st.container(key="pickers")  # app.py lays it out; columns take longer to redraw.
    for name in session.prepared.roles.quasi:
        hierarchy = session.prepared.hierarchy(name)
        choices = [
            f"({n}) {anonymity_text.level_with_example(hierarchy, n)}"
            for n in range(hierarchy.top + 1)
        ]
        shown = None if local else choices[levels[name]]
        grid.selectbox(
            text.markdown(name),
            choices,
            placeholder=tr("mixed levels"),
            **widgets.bound(
                session.key(f"level:{name}"), shown, partial(_pick, session, name, choices)
            ),
        )
    st.toggle(
        tr("Leave out the rows whose class still misses the target"),
        help=tr("This is called suppression. A few rows left out can spare a lot of blurring."),
        **widgets.bound(session.key("suppress"), session.generalized.suppress, session.suppress),
    )


def _pick(session: TableSession, name: str, choices: list[str], choice: str | None) -> None:
    session.pick({name: choices.index(choice) if choice in choices else 0})


def before_and_after(session: TableSession) -> None:
    rows = session.generalized.kept_rows[:_PREVIEW_ROWS]
    for place, title, generalized in zip(
        st.columns(2, border=True),
        (tr("Before"), tr("After")),
        (session.original, session.generalized),
        strict=True,
    ):
        with place:
            _side(title, generalized, rows)


def _side(title: str, generalized: GeneralizedTable, rows: Ints) -> None:
    count, left_out = generalized.audit.rows, generalized.suppressed_rows
    size = (
        tr("{rows:,} rows, {left_out:,} left out", rows=count, left_out=left_out)
        if left_out
        else tr("{rows:,} rows", rows=count)
    )
    st.markdown(f"**{title}** · {size}")
    figures = anonymity_text.figures(generalized.audit)
    shown = {name: figures[name] for name in ("Classes", "Unique rows", "k")}
    widgets.metrics(shown | {"Information lost": text.percent(generalized.loss)})
    st.html(markup.size_bar(generalized) + markup.table(generalized.shown(rows).to_pandas()))
