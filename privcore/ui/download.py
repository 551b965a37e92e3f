"""Download the release, its report and its recipe."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import streamlit as st

from privcore.anonymity.recipe import Recipe
from privcore.anonymity.release import Proof, check_exportable, export
from privcore.errors import BadInput, PrivcoreError
from privcore.phrases import listed
from privcore.present import compliance_text
from privcore.present.release_report import release_report
from privcore.present.text import markdown
from privcore.present.verdicts import ONE_LAYER, remaining_risks
from privcore.sources import write_large
from privcore.tables.writing import FORMATS
from privcore.ui import table_check, widgets
from privcore.ui.desk import Desk
from privcore.ui.session import may_open_paths, workspace

_MIME_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "parquet": "application/vnd.apache.parquet",
}


def offer(desk: Desk) -> None:
    outcome = desk.outcome
    safe = outcome.meets_target
    if not safe and outcome.audit.rows:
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


def _buttons(desk: Desk, sections: list[str]) -> None:
    outcome, safe = desk.outcome, desk.outcome.meets_target
    with st.container(horizontal=True, vertical_alignment="bottom"):
        file_format = st.segmented_control(
            "Format", FORMATS, default="csv", required=True, key="format", persist_state="session"
        )
        try:
            check_exportable(outcome, file_format)
        except PrivcoreError as error:
            widgets.problem(error)
            return
        # Written on the first click, not at each move of the picker; the report describes it.
        written = desk.remember(
            "export", (outcome, file_format), lambda: cache(lambda: export(outcome, file_format))
        )
        stem = Path(desk.name).stem
        name = f"{stem}-{'release' if safe else 'MISSES-TARGET'}.{file_format}"
        store = workspace()

        def release() -> bytes:
            with store.recording("release", _logged(desk, name)):
                return written().data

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
        _papers(desk, name, written, sections)


def _logged(desk: Desk, name: str) -> str:
    return (
        f"{desk.name} → {name}, {desk.protection} "
        f"{'met' if desk.outcome.meets_target else 'MISSED'}"
    )


def _write_beside(desk: Desk, sections: list[str]) -> None:
    """A streamed file's release is too large for the browser too."""
    outcome, source = desk.outcome, Path(str(desk.data))
    suggested = source.with_name(
        f"{source.stem}-{'release' if outcome.meets_target else 'MISSES-TARGET'}.csv"
    )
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
            st.markdown("Written, and audited again.")
            _papers(desk, out.name, lambda: proof, sections)


def _papers(desk: Desk, name: str, written: Callable[[], Proof], sections: list[str]) -> None:
    outcome, goal, stem, safe = (
        desk.outcome,
        desk.goal,
        Path(desk.name).stem,
        desk.outcome.meets_target,
    )
    st.download_button(
        "Report",
        lambda: release_report(outcome, written(), name, *sections),
        f"{stem}-report.html",
        "text/html",
        key="report",
        help="A printable record of what was done and what risk remains. It holds no rows.",
        on_click="ignore",
        icon=":material/description:",
    )
    st.download_button(
        "Recipe",
        lambda: Recipe.of(outcome, goal).to_json(),
        f"{stem}-recipe.json",
        "application/json",
        key="recipe",
        help="Repeats this treatment on next month's table. It lists category values, so "
        "keep it in-house.",
        on_click="ignore",
        icon=":material/replay:",
        disabled=not safe,
    )
