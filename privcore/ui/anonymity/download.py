"""Download the release, its report and its recipe."""

import time
from functools import partial
from pathlib import Path

import streamlit as st

from privcore.api.compliance import TableCheck
from privcore.api.table_session import TableSession
from privcore.api.types import FORMATS, Format
from privcore.errors import BadInput, PrivcoreError, Refused
from privcore.formatting import listed
from privcore.language import sentences, tr
from privcore.present import grade_text
from privcore.present.anonymity_text import ONE_LAYER, remaining_risks, shortfall, uniqueness
from privcore.present.text import markdown
from privcore.ui import widgets
from privcore.ui.anonymity import pseudonyms
from privcore.ui.policy import table_check
from privcore.ui.visitor import may_open_paths, workspace

_SETTLING_SECONDS = 0.4
_MIME_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "parquet": "application/vnd.apache.parquet",
    "sav": "application/x-spss-sav",
    "dta": "application/x-stata-dta",
}


def offer(session: TableSession) -> None:
    pseudonyms.choose(session)
    generalized = session.generalized
    if missed := shortfall(generalized):
        widgets.problem(missed)
    elif session.grade and session.grade.level < 3:
        widgets.caution(grade_text.summary(session.grade))
    if check := table_check.for_release(session):
        widgets.verdict(check.verdict, large=False)
    if risks := [risk for risk in remaining_risks(generalized.audit) if risk is not ONE_LAYER]:
        title = tr("Risks that remain")
        st.warning(f"**{title}**\n" + "".join(f"\n- {markdown(risk)}" for risk in risks))
    (_write_beside if session.streamed else _buttons)(session, check)
    _ask_filing(session)
    identifiers = session.prepared.roles.dropped
    dropped = tr("{names} will be dropped.", names=listed(identifiers, 20)) if identifiers else ""
    shuffled = tr("Rows are shuffled, and the file is audited again before you get it.")
    st.caption(markdown(sentences([dropped, shuffled, ONE_LAYER])))


def _ask_filing(session: TableSession) -> None:
    box = widgets.lazy_expander(tr("Purpose and recipient, for the report"), "filing", compact=True)
    if not box.open:
        return
    with box, st.container(horizontal=True):
        for name, label in (("purpose", tr("Purpose")), ("recipient", tr("Recipient"))):
            store = partial(setattr, session, name)
            st.text_input(label, **widgets.bound(session.key(name), getattr(session, name), store))


def _settle(session: TableSession, *, offered_safe: bool) -> None:
    """Wait until a click's other effects have arrived.

    The click that downloads also commits a number that was being typed, and that comes a moment
    later. A button that offered a safe file must not then hand out one that is not.
    """
    time.sleep(_SETTLING_SECONDS)
    if offered_safe and not session.is_safe:
        raise Refused(tr("The release changed, and now misses its target. Read the page again."))


def _buttons(session: TableSession, check: TableCheck | None) -> None:
    safe = session.is_safe
    with st.container(horizontal=True, vertical_alignment="bottom"):
        file_format = st.segmented_control(
            tr("Format"),
            FORMATS,
            default="csv",
            required=True,
            key="format",
            persist_state="session",
        )
        try:
            session.files.check(file_format)
        except PrivcoreError as error:
            widgets.problem(error)
            return
        name, gate = session.file_name(file_format), workspace().gate

        def release() -> bytes:
            _settle(session, offered_safe=safe)
            with gate.recording("release", session.log_detail(name)):
                return session.files.exported(file_format).data

        st.download_button(
            tr("Download the release") if safe else tr("Download anyway"),
            widgets.in_language(release),
            name,
            _MIME_TYPES[file_format],
            key="release",
            on_click="ignore",
            type="primary" if safe else "secondary",
            icon=":material/download:",
        )
        _papers(session, name, file_format, check)


def _write_beside(session: TableSession, check: TableCheck | None) -> None:
    """A streamed file's release is too large for the browser too."""
    files, suggested = session.files, Path(str(session.data)).with_name(session.file_name("csv"))
    with st.container(horizontal=True, vertical_alignment="bottom"), widgets.problems_shown():
        out = Path(
            st.text_input(
                tr("Write the release to (.csv or .parquet)"),
                str(suggested),
                key=session.key(f"out:{suggested}"),
            )
        ).expanduser()
        if st.button(tr("Write the release"), type="primary") and may_open_paths():
            if out.exists():
                raise BadInput(tr("That file exists already. Choose another name."))
            logged = workspace().gate.recording("release", session.log_detail(out.name))
            with st.spinner(tr("Writing…")), logged:
                files.save(out)
        if files.saved and files.saved[0] == out:
            written = tr("Written, and audited again.")
            st.markdown(sentences([written, uniqueness(files.saved[1].audit)]))
            _papers(session, out.name, "csv", check)


def _papers(
    session: TableSession, name: str, file_format: Format, check: TableCheck | None
) -> None:
    safe, offered, stem = session.is_safe, session.files, Path(session.name).stem

    def report() -> str:
        if session.streamed:
            return offered.report(name, file_format, check, session.filing)
        _settle(session, offered_safe=safe)
        return session.files.report(name, file_format, check, session.filing)

    def recipe() -> str:
        _settle(session, offered_safe=safe)
        return session.recipe()

    st.download_button(
        tr("Report"),
        widgets.in_language(report),
        f"{stem}-report.html",
        "text/html",
        key="report",
        help=tr("A printable record of what was done and what risk remains. It holds no rows."),
        on_click="ignore",
        icon=":material/description:",
    )
    st.download_button(
        tr("Recipe"),
        widgets.in_language(recipe),
        f"{stem}-recipe.json",
        "application/json",
        key="recipe",
        help=tr(
            "Repeats this treatment on next month's table. It lists category values, so "
            "keep it in-house."
        ),
        on_click="ignore",
        icon=":material/replay:",
        disabled=not safe,
    )
