"""Download the release, its report and its recipe."""

import time
from collections.abc import Callable
from pathlib import Path

import streamlit as st

from privcore.anonymity.outcome import Outcome
from privcore.anonymity.recipe import Recipe
from privcore.anonymity.release import Export, Proof, check_exportable, export
from privcore.errors import BadInput, PrivcoreError, Refused
from privcore.phrases import listed
from privcore.present import compliance_text
from privcore.present.release_report import release_report
from privcore.present.text import markdown
from privcore.present.verdicts import ONE_LAYER, release_verdict, remaining_risks, uniqueness
from privcore.sources import write_large
from privcore.tables.writing import FORMATS, Format
from privcore.ui import table_check, widgets
from privcore.ui.desk import Desk
from privcore.ui.session import may_open_paths, workspace

_SETTLING_SECONDS = 0.4
_MIME_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "parquet": "application/vnd.apache.parquet",
}


def offer(desk: Desk) -> None:
    outcome = desk.outcome
    if outcome.over_limit and outcome.audit.rows:
        widgets.problem(release_verdict(outcome).sentence)
    elif not outcome.meets_target and outcome.audit.rows:
        widgets.problem(
            f"This download misses the target of {outcome.protection} in {outcome.failing_rows:,} "
            "rows. Find the best release, generalize further, or leave those rows out."
        )
    sections = []
    if checked := table_check.for_release(desk):
        widgets.verdict(compliance_text.compliance_verdict(checked[0], checked[2]), large=False)
        sections.append(compliance_text.report_section(*checked))
    (_write_beside if desk.streamed else _buttons)(desk, sections)
    identifiers = desk.study.roles.identifiers
    dropped = f"{listed(identifiers)} will be dropped. " if identifiers else ""
    st.caption(
        markdown(
            f"{dropped}Rows are shuffled, and the file is audited again before you get it. "
            f"{ONE_LAYER}"
        )
    )
    if risks := [risk for risk in remaining_risks(outcome.audit) if risk != ONE_LAYER]:
        st.warning("**Risks that remain**\n" + "".join(f"\n- {markdown(risk)}" for risk in risks))


def _is_safe(outcome: Outcome) -> bool:
    return release_verdict(outcome).tone != "risk"


def _on_screen(desk: Desk, offered: Outcome) -> Outcome:
    """The release as it is once a click's other effects have arrived.

    The click that downloads also commits a number that was being typed, and that comes a moment
    later. A button that offered a safe file must not then hand out one that is not.
    """
    time.sleep(_SETTLING_SECONDS)
    if _is_safe(offered) and not _is_safe(desk.outcome):
        raise Refused("The release changed, and now misses its target. Read the page again.")
    return desk.outcome


def _exported(desk: Desk, outcome: Outcome, file_format: Format) -> Export:
    """Written once for each format, on the first click, so that the report describes that file."""
    return desk.remember(f"export:{file_format}", outcome, lambda: export(outcome, file_format))


def _buttons(desk: Desk, sections: list[str]) -> None:
    offered, safe = desk.outcome, _is_safe(desk.outcome)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        file_format = st.segmented_control(
            "Format", FORMATS, default="csv", required=True, key="format", persist_state="session"
        )
        try:
            check_exportable(offered, file_format)
        except PrivcoreError as error:
            widgets.problem(error)
            return
        name, store = _file_name(desk, file_format), workspace()

        def release() -> bytes:
            outcome = _on_screen(desk, offered)
            with store.recording("release", _logged(desk, name)):
                return _exported(desk, outcome, file_format).data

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
        _papers(desk, name, lambda outcome: _exported(desk, outcome, file_format), sections)


def _file_name(desk: Desk, file_format: Format) -> str:
    ending = "release" if _is_safe(desk.outcome) else "MISSES-TARGET"
    return f"{Path(desk.name).stem}-{ending}.{file_format}"


def _logged(desk: Desk, name: str) -> str:
    result = "met" if _is_safe(desk.outcome) else "MISSED"
    unconfirmed = "" if desk.study.roles.confirmed else ", roles not confirmed"
    return f"{desk.name} → {name}, {desk.protection} {result}{unconfirmed}"


def _write_beside(desk: Desk, sections: list[str]) -> None:
    """A streamed file's release is too large for the browser too."""
    outcome, source = desk.outcome, Path(str(desk.data))
    suggested = source.with_name(_file_name(desk, "csv"))
    with st.container(horizontal=True, vertical_alignment="bottom"), widgets.problems_shown():
        out = Path(
            st.text_input("Write the release to (.csv or .parquet)", str(suggested))
        ).expanduser()
        if st.button("Write the release", type="primary") and may_open_paths():
            if out.exists():
                raise BadInput("That file exists already. Choose another name.")
            with st.spinner("Writing…"), workspace().recording("release", _logged(desk, out.name)):
                desk.remember("written", (outcome, out), lambda: write_large(outcome, out))
        if desk.remembers("written", (outcome, out)):
            proof = desk.remember("written", (outcome, out), lambda: write_large(outcome, out))
            st.markdown(f"Written, and audited again. {uniqueness(proof.audit)}")
            _papers(desk, out.name, lambda _: proof, sections)


def _papers(
    desk: Desk, name: str, written: Callable[[Outcome], Proof], sections: list[str]
) -> None:
    offered, stem = desk.outcome, Path(desk.name).stem

    def report() -> str:
        outcome = offered if desk.streamed else _on_screen(desk, offered)
        return release_report(outcome, written(outcome), name, *sections)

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
        lambda: Recipe.of(_on_screen(desk, offered), desk.goal).to_json(),
        f"{stem}-recipe.json",
        "application/json",
        key="recipe",
        help="Repeats this treatment on next month's table. It lists category values, so "
        "keep it in-house.",
        on_click="ignore",
        icon=":material/replay:",
        disabled=not _is_safe(offered),
    )
