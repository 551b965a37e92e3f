"""Download the release, its report and its recipe."""

import time
from collections.abc import Callable
from pathlib import Path

import streamlit as st

from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.release.export import Export, Proof, check_exportable, export
from privcore.anonymity.release.recipe import Recipe
from privcore.api.sources import write_large
from privcore.errors import BadInput, PrivcoreError, Refused
from privcore.formatting import listed
from privcore.present import compliance_text
from privcore.present.release_report import release_report
from privcore.present.text import markdown
from privcore.present.verdicts import ONE_LAYER, release_verdict, remaining_risks, uniqueness
from privcore.tables.writing import FORMATS, Format
from privcore.ui import widgets
from privcore.ui.policy import table_check
from privcore.ui.table_session import TableSession
from privcore.ui.visitor import may_open_paths, workspace

_SETTLING_SECONDS = 0.4
_MIME_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "parquet": "application/vnd.apache.parquet",
}


def offer(session: TableSession) -> None:
    generalized = session.generalized
    if generalized.over_limit and generalized.audit.rows:
        widgets.problem(release_verdict(generalized).sentence)
    elif not generalized.meets_target and generalized.audit.rows:
        widgets.problem(
            f"This download misses the target of {generalized.protection} in "
            f"{generalized.failing_rows:,} rows. Find the best release, generalize further, or "
            "leave those rows out."
        )
    sections = []
    if checked := table_check.for_release(session):
        widgets.verdict(compliance_text.compliance_verdict(checked[0], checked[2]), large=False)
        sections.append(compliance_text.report_section(*checked))
    (_write_beside if session.streamed else _buttons)(session, sections)
    identifiers = session.prepared.roles.identifiers
    dropped = f"{listed(identifiers)} will be dropped. " if identifiers else ""
    st.caption(
        markdown(
            f"{dropped}Rows are shuffled, and the file is audited again before you get it. "
            f"{ONE_LAYER}"
        )
    )
    if risks := [risk for risk in remaining_risks(generalized.audit) if risk != ONE_LAYER]:
        st.warning("**Risks that remain**\n" + "".join(f"\n- {markdown(risk)}" for risk in risks))


def _is_safe(generalized: GeneralizedTable) -> bool:
    return release_verdict(generalized).tone != "risk"


def _on_screen(session: TableSession, offered: GeneralizedTable) -> GeneralizedTable:
    """The release as it is once a click's other effects have arrived.

    The click that downloads also commits a number that was being typed, and that comes a moment
    later. A button that offered a safe file must not then hand out one that is not.
    """
    time.sleep(_SETTLING_SECONDS)
    if _is_safe(offered) and not _is_safe(session.generalized):
        raise Refused("The release changed, and now misses its target. Read the page again.")
    return session.generalized


def _exported(session: TableSession, generalized: GeneralizedTable, file_format: Format) -> Export:
    """Written once for each format, on the first click, so that the report describes that file."""
    return session.remember(
        f"export:{file_format}", generalized, lambda: export(generalized, file_format)
    )


def _buttons(session: TableSession, sections: list[str]) -> None:
    offered, safe = session.generalized, _is_safe(session.generalized)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        file_format = st.segmented_control(
            "Format", FORMATS, default="csv", required=True, key="format", persist_state="session"
        )
        try:
            check_exportable(offered, file_format)
        except PrivcoreError as error:
            widgets.problem(error)
            return
        name, store = _file_name(session, file_format), workspace()

        def release() -> bytes:
            generalized = _on_screen(session, offered)
            with store.recording("release", _logged(session, name)):
                return _exported(session, generalized, file_format).data

        st.download_button(
            "Download the release" if safe else "Download anyway",
            release,
            name,
            _MIME_TYPES[file_format],
            key="release",
            on_click="ignore",
            type="primary" if safe else "secondary",
            icon=":material/download:",
        )
        _papers(
            session,
            name,
            lambda generalized: _exported(session, generalized, file_format),
            sections,
        )


def _file_name(session: TableSession, file_format: Format) -> str:
    ending = "release" if _is_safe(session.generalized) else "MISSES-TARGET"
    return f"{Path(session.name).stem}-{ending}.{file_format}"


def _logged(session: TableSession, name: str) -> str:
    result = "met" if _is_safe(session.generalized) else "MISSED"
    unconfirmed = "" if session.prepared.roles.confirmed else ", roles not confirmed"
    return f"{session.name} → {name}, {session.protection} {result}{unconfirmed}"


def _write_beside(session: TableSession, sections: list[str]) -> None:
    """A streamed file's release is too large for the browser too."""
    generalized, source = session.generalized, Path(str(session.data))
    suggested = source.with_name(_file_name(session, "csv"))
    with st.container(horizontal=True, vertical_alignment="bottom"), widgets.problems_shown():
        out = Path(
            st.text_input("Write the release to (.csv or .parquet)", str(suggested))
        ).expanduser()
        if st.button("Write the release", type="primary") and may_open_paths():
            if out.exists():
                raise BadInput("That file exists already. Choose another name.")
            with (
                st.spinner("Writing…"),
                workspace().recording("release", _logged(session, out.name)),
            ):
                session.remember(
                    "written", (generalized, out), lambda: write_large(generalized, out)
                )
        if session.remembers("written", (generalized, out)):
            proof = session.remember(
                "written", (generalized, out), lambda: write_large(generalized, out)
            )
            st.markdown(f"Written, and audited again. {uniqueness(proof.audit)}")
            _papers(session, out.name, lambda _: proof, sections)


def _papers(
    session: TableSession,
    name: str,
    written: Callable[[GeneralizedTable], Proof],
    sections: list[str],
) -> None:
    offered, stem = session.generalized, Path(session.name).stem

    def report() -> str:
        generalized = offered if session.streamed else _on_screen(session, offered)
        return release_report(generalized, written(generalized), name, *sections)

    st.download_button(
        "Report",
        report,
        f"{stem}-report.html",
        "text/html",
        key="report",
        help="A printable record of what was done and what risk remains. It holds no rows.",
        on_click="ignore",
        icon=":material/description:",
    )
    st.download_button(
        "Recipe",
        lambda: Recipe.of(_on_screen(session, offered), session.goal).to_json(),
        f"{stem}-recipe.json",
        "application/json",
        key="recipe",
        help="Repeats this treatment on next month's table. It lists category values, so "
        "keep it in-house.",
        on_click="ignore",
        icon=":material/replay:",
        disabled=not _is_safe(offered),
    )
