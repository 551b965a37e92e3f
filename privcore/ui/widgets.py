"""Small pieces that every page uses. Users' text passes through here to stay text."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from privcore.errors import PrivcoreError
from privcore.present.glossary import GLOSSARY
from privcore.present.text import markdown
from privcore.present.verdict import Verdict
from privcore.resources import APP_FOLDER

CHART_CONFIG = {"displayModeBar": False}


def verdict(said: Verdict, *, large: bool = True, beside: str = "") -> None:
    show, icon = {
        "risk": (st.error, ":material/warning:"),
        "caution": (st.warning, ":material/error:"),
        "open": (st.info, ":material/search:"),
        "met": (st.info, ":material/verified_user:"),
    }[said.tone]
    sentence = markdown(said)
    detail = markdown(said.detail) + (f" **{markdown(beside)}**" if beside else "")
    show(f"{f'##### {sentence}' if large else f'**{sentence}**'}\n\n{detail}", icon=icon)


def problem(error: PrivcoreError | str) -> None:
    st.error(markdown(str(error)), icon=":material/block:")


def caution(text: str) -> None:
    st.warning(markdown(text), icon=":material/error:")


@contextmanager
def problems_shown() -> Iterator[None]:
    try:
        yield
    except PrivcoreError as error:
        problem(error)


@contextmanager
def progress(doing: str) -> Iterator[Callable[[float], None]]:
    bar = st.progress(0.0, doing)

    def report(done: float) -> None:
        bar.progress(min(done, 1.0), doing)

    try:
        yield report
    finally:
        bar.empty()


def metrics(figures: Mapping[str, str]) -> None:
    with st.container(horizontal=True, gap="medium"):
        for name, value in figures.items():
            st.metric(name, value, help=GLOSSARY.get(name), width="content")


def titled(title: str, caption: str) -> None:
    st.markdown(f"**{title}**  \n:small[:gray[{caption}]]")


def chart(figure: go.Figure, key: str) -> None:
    st.plotly_chart(figure, key=key, config=CHART_CONFIG)


def download(label: str, data: Callable[[], bytes], file_name: str, key: str) -> None:
    """The file is made only when it is asked for."""
    st.download_button(
        label, data, file_name, key=f"download:{key}", on_click="ignore", icon=":material/download:"
    )


def page_link(page: str, label: str, icon: str | None = None, **address: str) -> None:
    st.page_link(APP_FOLDER / "pages" / f"{page}.py", label=label, icon=icon, query_params=address)


def lazy_tabs(
    key: str, sections: Mapping[str, Callable[[], None]], *, in_address: bool = False
) -> None:
    """Tabs of which only the open one is computed."""
    tabs = st.tabs(
        list(sections), key=key, on_change="rerun", bind="query-params" if in_address else None
    )
    for tab, draw in zip(tabs, sections.values(), strict=True):
        if tab.open:
            with tab, problems_shown():
                draw()


def bound(key: str, value: object, store: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments that make a widget show `value` and hand changes to `store`.

    The value lives outside the widget, so it survives a page switch and code can set it.
    """
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: store(st.session_state[key])}
