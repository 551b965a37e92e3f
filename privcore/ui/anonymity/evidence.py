"""Show what the release is still good for."""

from functools import partial

import streamlit as st

from privcore.api import evidence
from privcore.api.table_session import TableSession
from privcore.language import said, tr
from privcore.present import evidence_text, markup
from privcore.present.text import markdown
from privcore.ui import widgets
from privcore.ui.anonymity import trade_off


def show(session: TableSession) -> None:
    if not session.generalized.audit.rows:
        return
    st.header(tr("What it is still good for"), anchor=False)
    if not session.generalized.is_original:
        with widgets.problems_shown():
            st.markdown("".join(f"\n- {markdown(line)}" for line in evidence.summary(session)))
    sections = {
        tr("All columns"): _columns,
        tr("The trade-off"): trade_off.draw,
        tr("One column, before and after"): _distributions,
        tr("Links between columns"): _links,
        tr("Who is left out"): _left_out,
    }
    widgets.lazy_tabs("evidence", {name: partial(draw, session) for name, draw in sections.items()})


def _columns(session: TableSession) -> None:
    st.html(markup.table(evidence.columns(session)))


def _distributions(session: TableSession) -> None:
    name = st.selectbox(
        tr("Column"),
        session.prepared.roles.quasi,
        key=session.key("distribution"),
        width=320,
        placeholder=tr("Choose an option"),
    )
    for place, released in zip(st.columns(2, gap="large"), (False, True), strict=True):
        with place:
            figure = evidence.distribution(session, name, released=released)
            widgets.chart(figure, f"distribution:{released}")


def _links(session: TableSession) -> None:
    figure = evidence.associations(session)
    st.caption(said(evidence_text.LINKS if figure else evidence_text.NO_LINK_CHANGED))
    if figure:
        widgets.chart(figure, "associations")


def _left_out(session: TableSession) -> None:
    if groups := evidence.hardest_hit(session):
        st.caption(tr("Conclusions about these groups will be the least reliable."))
        widgets.chart(groups, "hardest_hit")
    else:
        st.caption(tr("No group of ten or more loses a row."))
