"""Timing in ratios, which carry from one machine to another better than seconds do."""

import resource
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import pandas as pd

T = TypeVar("T")


def cpu_seconds(work: Callable[[], T], runs: int = 1) -> tuple[float, T]:
    """The median CPU time of some work, over all threads, and its last result."""
    times = []
    for _ in range(runs):
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return statistics.median(times), result


def group_by_seconds(path: Path, quasi: Sequence[str]) -> float:
    """The unit: pandas grouping the table, read as text, by its quasi-identifiers."""
    frame = pd.read_csv(path, sep=";", dtype=str)
    return cpu_seconds(lambda: frame.groupby(list(quasi), dropna=False).size(), 7)[0]


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 1024 ** (2 if sys.platform == "darwin" else 1)


def report(what: str, figure: str) -> None:
    print(f"{what:<58}{figure}", flush=True)
