"""Small pieces that every page uses. Users' text passes through here to stay text."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

import plotly.graph_objects as go
import streamlit as st

from privcore.errors import PrivcoreError
from privcore.language import LANGUAGES, Message, current, english, said, speaking, tr
from privcore.present.glossary import GLOSSARY
from privcore.present.text import markdown
from privcore.present.verdict import Verdict
from privcore.resources import APP_FOLDER

if TYPE_CHECKING:
    from streamlit.elements.lib.mutable_expander_container import ExpanderContainer

CHART_CONFIG = {"displayModeBar": False}

_P = ParamSpec("_P")
_T = TypeVar("_T")


def verdict(result: Verdict, *, large: bool = True, beside: str = "") -> None:
    show, icon = {
        "risk": (st.error, ":material/warning:"),
        "caution": (st.warning, ":material/error:"),
        "open": (st.info, ":material/search:"),
        "met": (st.info, ":material/verified_user:"),
    }[result.tone]
    sentence = markdown(result)
    detail = markdown(result.detail) + (f" **{markdown(beside)}**" if beside else "")
    show(f"{f'##### {sentence}' if large else f'**{sentence}**'}\n\n{detail}", icon=icon)


def problem(error: PrivcoreError | str) -> None:
    st.error(markdown(error if isinstance(error, str) else str(error)), icon=":material/block:")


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
    bar = st.progress(0.0, said(doing))

    def report(done: float) -> None:
        bar.progress(min(done, 1.0), said(doing))

    try:
        yield report
    finally:
        bar.empty()


def metrics(figures: Mapping[str, str]) -> None:
    """The names are English, as in the glossary."""
    with st.container(horizontal=True, gap="medium"):
        for name, value in figures.items():
            key = english(name)
            label = said(name) if isinstance(name, Message) else tr(key)
            st.metric(label, said(value), help=said(GLOSSARY.get(key)), width="content")


def titled(title: str, caption: str) -> None:
    st.markdown(f"**{said(title)}**  \n:small[:gray[{said(caption)}]]")


def chart(figure: go.Figure, key: str) -> None:
    st.plotly_chart(figure, key=key, config=CHART_CONFIG)


def in_language(work: Callable[_P, _T]) -> Callable[_P, _T]:
    """Bind the visitor's language to a call that another thread will make."""
    language = current()

    def spoken(*args: _P.args, **kwargs: _P.kwargs) -> _T:
        with speaking(language):
            return work(*args, **kwargs)

    return spoken


def download(label: str, data: Callable[[], bytes], file_name: str, key: str) -> None:
    """The file is made only when it is asked for."""
    st.download_button(
        said(label),
        in_language(data),
        file_name,
        key=f"download:{key}",
        on_click="ignore",
        icon=":material/download:",
    )


def page_link(page: str, label: str, icon: str | None = None, **address: str) -> None:
    st.page_link(
        APP_FOLDER / "pages" / f"{page}.py", label=said(label), icon=icon, query_params=address
    )


def lazy_expander(
    label: str, key: str, *, compact: bool = False, opened: bool = False
) -> "ExpanderContainer":
    """An expander whose `open` tells whether to fill it."""
    # Set again, or a switch of language would fold it.
    st.session_state[key] = st.session_state.get(key, opened)
    return st.expander(label, key=key, type="compact" if compact else "default", on_change="rerun")


def lazy_tabs(
    key: str, sections: Mapping[str, Callable[[], None]], *, in_address: bool = False
) -> None:
    """Tabs of which only the open one is computed. The address names it in English."""
    titles: dict[str, str] = {}
    for language in LANGUAGES:
        with speaking(language):
            titles |= {said(title): title for title in sections}

    def write_address() -> None:
        if title := titles.get(st.session_state[key]):
            st.query_params[key] = english(title)

    held = wanted = st.session_state.get(key)
    if in_address:
        address = st.query_params.get(key)
        if address in titles and (not held or address != st.session_state.get(f"{key}:address")):
            wanted = address
        st.session_state[f"{key}:address"] = address
    # Streamlit knows a tab by its label, which changes with the language.
    if wanted in titles and said(titles[wanted]) != held:
        st.session_state[key] = said(titles[wanted])
    tabs = st.tabs(
        list(map(said, sections)), key=key, on_change=write_address if in_address else "rerun"
    )
    for tab, draw in zip(tabs, sections.values(), strict=True):
        if tab.open:
            with tab, problems_shown():
                draw()


def labels(options: Iterable[_T], name: Callable[[_T], str]) -> Callable[[_T], str]:
    """A `format_func` whose labels stay those that were drawn."""
    drawn = {option: str(said(name(option))) for option in options}
    return lambda option: drawn.get(option, str(option))


def bound(key: str, value: object, store: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments that make a widget show `value` and hand changes to `store`.

    The value lives outside the widget, so it survives a page switch and code can set it.
    """
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: store(st.session_state[key])}
