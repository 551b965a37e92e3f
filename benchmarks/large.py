"""Time `privcore audit` on Adult repeated, against a bare DuckDB GROUP BY on the same file."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.adult import adult_folder
from benchmarks.measure import report

BARE = (
    "import duckdb, sys; duckdb.execute('SELECT *, count(*) FROM read_csv(?, all_varchar = true) "
    "GROUP BY ALL', sys.argv[1:]).fetchall()"
)


def cost(*arguments: str | Path) -> tuple[float, float]:
    """A Python process's CPU seconds and peak megabytes, start-up included."""
    process = subprocess.Popen(
        [sys.executable, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError("the command failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    header, _, rows = (adult_folder(__doc__) / "adult.csv").read_bytes().partition(b"\n")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PRIVCORE_HOME"] = scratch
        path, seconds = Path(scratch, "large.csv"), {}
        for copies in (70, 700):
            with path.open("wb") as file:
                file.writelines([header, b"\n", *[rows] * copies])
            seconds[copies], peak = cost("-m", "privcore", "audit", path, "--stream")
        report(
            "21 million rows: audit / bare GROUP BY",
            f"{seconds[700] / cost('-c', BARE, path)[0]:.2f}",
        )
        report("  peak memory", f"{peak:,.0f} MB")
        report("  time for ten times the rows", f"{seconds[700] / seconds[70]:.1f}")
        flags = ("--k", "5", "--out", Path(scratch, "release.csv"))
        _, peak = cost("-m", "privcore", "anonymize", path, *flags)
        report("  peak memory, with the release written", f"{peak:,.0f} MB")


if __name__ == "__main__":
    main()
