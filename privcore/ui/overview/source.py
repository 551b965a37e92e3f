"""Upload a table or pick a sample, and see or change how it was read."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from privcore.api.sources import kind_of_file
from privcore.api.table_session import TableSession
from privcore.api.types import ENCODINGS, SEPARATORS, ReadOptions
from privcore.errors import PrivcoreError
from privcore.language import constant, english, said, tr, tr_n
from privcore.present.text import markdown
from privcore.ui import widgets
from privcore.ui.current_table import (
    SAMPLE_TABLES,
    SAMPLE_TITLES,
    current_table_session,
    open_sample,
)
from privcore.ui.visitor import may_open_paths, workspace

_COOKIE = "privcore_had_table"
_DECIMAL_MARKS = {".": constant("point: 1,234.5"), ",": constant("comma: 1.234,5")}
_DATE_ORDERS = {
    "day-first": constant("day first: 31/01"),
    "month-first": constant("month first: 01/31"),
}


@dataclass(frozen=True, repr=False)
class _Attempt:
    """A file that is waiting to be read, or that could not be."""

    name: str
    data: bytes | Path
    options: ReadOptions
    sample: str | None = None
    error: str = ""


def choose_table() -> None:
    """Stops the page while a file cannot be read, so that no other table's verdict shows."""
    upload, samples = st.columns([3, 2], gap="large", vertical_alignment="top")
    # A new key empties the uploader, which would otherwise name a file that is not on show.
    key = f"upload:{st.session_state.get('uploads', 0)}"
    upload.file_uploader(
        tr(
            "Upload a CSV, TSV, Excel, Parquet, SPSS or Stata file. It stays in memory only, "
            "until you reload."
        ),
        key=key,
        on_change=partial(_uploaded, key),
    )
    pills = samples.container()
    if may_open_paths():
        with samples.expander(tr("Too large to upload? Open it by path"), type="compact"):
            st.text_input(
                tr("Path of a CSV or Parquet file on this computer"),
                key="path",
                on_change=_open_path,
            )
    attempt = _read_waiting()
    session = current_table_session()
    _note_reload()
    titles = {key: str(said(title)) for key, title in SAMPLE_TITLES.items()}
    pills.pills(
        tr("Or try a synthetic sample"),
        list(SAMPLE_TABLES),
        format_func=titles.__getitem__,
        **widgets.bound("sample", None if attempt else session.sample, _use_sample),
    )
    if attempt:
        widgets.problem(
            tr("{file} could not be read. {reason}", file=attempt.name, reason=attempt.error)
        )
        _reading_options(attempt, attempt.options)
        st.button(markdown(tr("Go back to {name}", name=session.name)), on_click=_discard)
        st.stop()
    notes = session.reading.table.notes
    title = tr("{table}. How it was read", table=_describe(session))
    if notes:
        title = tr_n(
            "{table}. How it was read ({count} note)",
            "{table}. How it was read ({count} notes)",
            len(notes),
            table=_describe(session),
        )
    with st.expander(
        markdown(title),
        expanded=any("hidden" in note or "Encoding" in note for note in map(english, notes)),
        type="compact",
    ):
        for note in notes:
            st.text(f"• {said(note)}")
        _reading_options(
            _Attempt(session.name, session.data, session.options, session.sample),
            session.reading.used,
        )
        table = session.reading.table
        head = session.remember(
            "head", None, lambda: table.take(np.arange(min(len(table), 5))).to_pandas()
        )
        st.dataframe(head, hide_index=True)
    if len(session.reading.sheets) > 1:
        st.selectbox(
            tr("This workbook has several sheets, and one is checked at a time"),
            sorted(session.reading.sheets),
            placeholder=tr("Choose a sheet"),
            width=420,
            **widgets.bound("sheet", session.reading.used.sheet, partial(_choose_sheet, session)),
        )


def _note_reload() -> None:
    """A reload starts a new session. A cookie, which holds no name, tells that a table was open."""
    state = st.session_state
    own = "table" in state and not state["table"].sample
    lost = state.get("lost table", st.context.cookies.get(_COOKIE) == "1")
    state["lost table"] = lost and not own
    if state["lost table"]:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(
                tr(
                    "Your table is no longer open, because a reload or a new tab starts afresh. "
                    "This is a sample. Upload your table again on the Overview page."
                ),
                icon=":material/refresh:",
            )
            st.button(tr("Dismiss"), on_click=state.__setitem__, args=("lost table", False))
    cookie = f"{_COOKIE}={'1' if own else '; Max-Age=0'}; Path=/; SameSite=Strict"
    with st.container(key="unseen"):
        st.html(f'<script>document.cookie = "{cookie}"</script>', unsafe_allow_javascript=True)


def current_table(session: TableSession) -> None:
    _note_reload()
    if attempt := st.session_state.get("attempt"):
        widgets.caution(
            tr(
                "{file} could not be read. This page is about {name}.",
                file=attempt.name,
                name=session.name,
            )
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(markdown(_describe(session)), width="content")
        widgets.page_link("overview", tr("Change the table or its roles"), ":material/edit:")


def _describe(session: TableSession) -> str:
    table = session.reading.table
    name = tr("{name} (synthetic sample)", name=session.name) if session.sample else session.name
    return tr(
        "{name}: {rows}, {columns}",
        name=name,
        rows=tr_n("{count} row", "{count} rows", session.prepared.rows),
        columns=tr_n("{count} column", "{count} columns", len(table.columns)),
    )


def _uploaded(key: str) -> None:
    if file := st.session_state[key]:
        st.session_state["attempt"] = _Attempt(file.name, file.getvalue(), ReadOptions())
    else:
        st.session_state.pop("attempt", None)


def _open_path() -> None:
    if may_open_paths() and (typed := st.session_state["path"].strip().strip('"')):
        path = Path(typed).expanduser()
        _discard()
        st.session_state["attempt"] = _Attempt(path.name, path, ReadOptions())


def _discard() -> None:
    st.session_state.pop("attempt", None)
    st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1


def _use_sample(title: str | None) -> None:
    if title:
        _discard()
        open_sample(title)


def _choose_sheet(session: TableSession, sheet: str) -> None:
    st.session_state["attempt"] = _Attempt(session.name, session.data, ReadOptions(sheet=sheet))


def _read_waiting() -> _Attempt | None:
    """Read the waiting file, if any. Returns it only if that fails."""
    attempt: _Attempt | None = st.session_state.get("attempt")
    if attempt and not attempt.error:
        try:
            action = "open sample" if attempt.sample else "upload"
            with (
                st.spinner(tr("Reading the table…")),
                workspace().gate.recording(action, attempt.name),
            ):
                session = TableSession(attempt.name, attempt.data, attempt.options, attempt.sample)
                earlier: TableSession | None = st.session_state.get("table")
                if earlier and earlier.data is session.data:
                    session.carry_over(earlier)
                st.session_state["table"] = session
            attempt = None
        except PrivcoreError as error:
            attempt = replace(attempt, error=error.message) if attempt else None
        st.session_state["attempt"] = attempt
    return attempt


def _reading_options(file: _Attempt, used: ReadOptions) -> None:
    def bound(option: str) -> dict[str, Any]:
        def retry(value: Any) -> None:
            options = replace(file.options, **{option: value})
            st.session_state["attempt"] = replace(file, options=options, error="")

        return widgets.bound(f"read:{option}", getattr(used, option), retry)

    def choice(label: str, option: str, choices: Mapping[str, str]) -> None:
        current = getattr(used, option)
        names = {key: str(said(name)) for key, name in choices.items()}
        names |= {current: current} if current and current not in names else {}
        st.selectbox(
            label, list(names), None, names.__getitem__, placeholder=tr("Detect"), **bound(option)
        )

    kind = kind_of_file(file.data)
    with st.container(horizontal=True):
        if kind in ("text", "sav", "dta"):
            choice(tr("Encoding"), "encoding", {name: name for name in ENCODINGS})
        if kind == "text":
            choice(tr("Separator"), "separator", SEPARATORS)
        if kind in ("text", "workbook"):
            st.number_input(
                tr("Header row"),
                0,
                value=None,
                placeholder=tr("Detect"),
                help=tr("0 if there is none."),
                **bound("header_row"),
            )
        choice(tr("Decimal mark"), "decimal", _DECIMAL_MARKS)
        choice(tr("Date order"), "date_order", _DATE_ORDERS)
