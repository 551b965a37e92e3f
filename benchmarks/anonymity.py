"""Time the audit, the search and the picker in group-bys. Reading is not counted."""

import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import cycle
from multiprocessing import get_context
from pathlib import Path
from typing import Any
from unittest.mock import patch

from streamlit.testing.v1 import AppTest

import privcore
from benchmarks.adult import QUASI, adult_folder, write_million
from benchmarks.measure import cpu_seconds, group_by_seconds, peak_megabytes, report
from privcore.anonymity.prepared import PreparedTable
from privcore.anonymity.risk.protection import Protection
from privcore.anonymity.search.global_recoding import search
from privcore.anonymity.search.lattice import METRICS, Goal, Metric
from privcore.api.sources import prepare
from privcore.resources import APP_FOLDER

SEARCHES: dict[str, dict[str, Any]] = {
    "global search, loss": {"suppress": 0.05},
    "global search, discernibility": {"suppress": 0.05, "metric": "discernibility"},
    "local recoding": {"method": "local"},
}
PREDICTING: dict[str, Any] = {"k": 5, "suppress": 0.05, "predict": "salary-class"}


def engine(path: Path, hierarchies: Path, runs: int) -> None:
    unit = group_by_seconds(path, QUASI)
    table = privcore.read_table(path)
    report(f"{path.name}: one group-by", f"{1000 * unit:.0f} ms")
    seconds, _ = cpu_seconds(lambda: privcore.audit(table), runs)
    report("  audit of k, l and t, with role suggestions", f"{seconds / unit:.1f}")
    for name, settings in SEARCHES.items():
        work = partial(privcore.anonymize, table, k=5, hierarchies=hierarchies, **settings)
        seconds, found = cpu_seconds(work, runs)
        quality = (
            f"loss {found.loss:.6f}, discernibility {found.discernibility:,}, "
            f"{found.suppressed_rows:,} suppressed"
        )
        report(f"  {name}", f"{seconds / unit:.1f}  ({quality})")
    for name, seconds in _searches_alone(table, hierarchies, runs).items():
        report(f"  the search alone, {name}", f"{seconds / unit:.1f}")
    seconds, _ = cpu_seconds(lambda: privcore.anonymize(table, **PREDICTING).utility, runs)
    report("  with --predict: built hierarchies, search and scores", f"{seconds / unit:.1f}")
    report("  peak memory", f"{peak_megabytes():,.0f} MB")


def _searches_alone(table: privcore.Table, hierarchies: Path, runs: int) -> dict[str, float]:
    """Counting and searching, once roles and hierarchies are known."""
    known, _ = prepare(table, {"hierarchies": hierarchies})

    def work(metric: Metric) -> None:
        counted = PreparedTable(table, known.roles, known.suggestions)
        prepared = counted.with_hierarchies(known.chosen_hierarchies)
        search(prepared, Protection(k=5, suppress=0.05), Goal(metric=metric))

    return {metric: cpu_seconds(partial(work, metric), runs)[0] for metric in METRICS}


def picker(path: Path) -> None:
    """A move runs the whole page again, so the whole page is timed."""
    app = AppTest.from_string("import app; app.main()", default_timeout=120).run()
    app.file_uploader[0].upload(path.name, path.read_bytes(), "text/csv").run()
    app.switch_page(str(APP_FOLDER / "pages" / "anonymity.py")).run()
    moves = cycle(
        [
            ("age", 1),
            ("education", 1),
            ("age", 3),
            ("native-country", 1),
            ("education", 0),
            ("age", 0),
            ("native-country", 0),
        ]
    )

    def move() -> None:
        name, level = next(moves)
        control = next(box for box in app.selectbox if f"level:{name}:" in str(box.key))
        if control.select_index(level).run().exception:
            raise RuntimeError("the page failed")

    with patch("privcore.api.table_session.read_bytes", side_effect=RuntimeError("read again")):
        seconds, _ = cpu_seconds(move, 21)
    peak = peak_megabytes()
    report("  picker move, whole page", f"{seconds / group_by_seconds(path, QUASI):.2f}")
    report("  peak memory of the dashboard", f"{peak:,.0f} MB")


def main() -> None:
    folder = adult_folder(__doc__)
    # A process for each part, so that each peak of memory is its own.
    workers = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with tempfile.TemporaryDirectory() as scratch, workers:
        workers.submit(engine, folder / "adult.csv", folder / "hierarchies", 7).result()
        million = workers.submit(write_million, folder / "adult.csv", scratch).result()
        workers.submit(engine, million, folder / "hierarchies", 3).result()
        workers.submit(picker, million).result()


if __name__ == "__main__":
    main()
