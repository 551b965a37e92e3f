"""The error of a bulletin and of synthetic rows on Adult, and their cost on a million rows."""

import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import combinations
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import OneHotEncoder

import privcore
from benchmarks.adult import QUASI, adult_folder, write_million
from benchmarks.measure import cpu_seconds, group_by_seconds, peak_megabytes, report

TARGET = "salary-class"
TABLES = [
    "age,sex", "age,marital-status", "age,salary-class", "education,salary-class",
    "education,occupation", "occupation,sex", "occupation,workclass", "race,sex",
    "race,native-country", "marital-status,salary-class",
]  # fmt: skip


def stored(
    frame: pd.DataFrame, folder: Path, whole: pd.DataFrame | None = None
) -> privcore.Workspace:
    """With ages in bins of five years, and the categories taken as public."""
    known, workspace = frame if whole is None else whole, privcore.Workspace(folder)
    categories: dict[str, Any] = {n: sorted(known[n].unique()) for n in frame.columns if n != "age"}
    workspace.add_dataset(
        "adult",
        frame,
        budget=1000,
        bounds={"age": (15, 95)},
        bins={"age": 16},
        categories=categories,
    )
    return workspace


def binned(frame: pd.DataFrame) -> pd.DataFrame:
    low = (frame["age"].astype(int) // 5 * 5).clip(upper=90)
    return frame.assign(age=low.map(lambda n: f"[{n}, {n + 5}{']' if n == 90 else ')'}"))


def bulletin_errors(adult: pd.DataFrame, folder: Path, runs: int) -> dict[str, float]:
    workspace, rows = stored(adult, folder), binned(adult)
    truths = [rows.groupby(table.split(",")).size().to_dict() for table in TABLES]
    bulletins = [workspace.bulletin("adult", TABLES, epsilon=1) for _ in range(runs)]
    true, count, noisy, low, high = np.transpose(
        [
            (truth.get(tuple(c["labels"]), 0), c["count"], c["noisy_count"], *c["interval"])
            for bulletin in bulletins
            for table, truth in zip(bulletin.tables, truths, strict=True)
            for c in table["cells"]
        ]
    )
    return {
        "mean error": np.abs(count - true).mean(),
        "mean error of the noisy counts": np.abs(noisy - true).mean(),
        "share covered": ((low <= true) & (true <= high)).mean(),
        "longest reach": np.maximum(count - low, high - count).max(),
        "largest gap between margins": max(bulletin.margin_gap for bulletin in bulletins),
    }


def synthetic_scores(adult: pd.DataFrame, folder: Path, runs: int) -> Iterator[tuple[float, float]]:
    """Mean total variation over pairs of columns, and AUC on every fifth row, which is held out."""
    held_out = np.arange(len(adult)) % 5 == 4
    workspace, train, test = (
        stored(adult[~held_out], folder, adult),
        binned(adult[~held_out]),
        binned(adult[held_out]),
    )
    for _ in range(runs):
        rows = binned(workspace.synthesize("adult", epsilon=1, target=TARGET).to_frame())
        shares = (
            [own.value_counts(list(pair)) / len(own) for own in (train, rows)]
            for pair in combinations(adult.columns, 2)
        )
        distance = np.mean([real.sub(made, fill_value=0).abs().sum() / 2 for real, made in shares])
        encoder = OneHotEncoder(handle_unknown="ignore").fit(rows[list(QUASI)])
        model = LogisticRegression(max_iter=1000).fit(
            encoder.transform(rows[list(QUASI)]), rows[TARGET]
        )
        chances = model.predict_proba(encoder.transform(test[list(QUASI)]))[:, 1]
        yield float(distance), roc_auc_score(test[TARGET], chances)


def store_wide(million: Path, folder: Path, columns: int) -> None:
    frame = pd.read_csv(million, sep=";", dtype="category")
    for n in range(columns - len(frame.columns)):
        frame[f"more {n}"] = frame[QUASI[2 + n % 6]].sample(frac=1, random_state=n).to_numpy()
    stored(frame, folder)


def cost(folder: Path, unit: float) -> None:
    """Each includes the ledger and the written file."""

    def size(work: Callable[[], bytes]) -> int:
        return len(work())  # So that one run's file is freed before the next.

    workspace = privcore.Workspace(folder)
    products: dict[str, Callable[[], bytes]] = {
        "bulletin": lambda: workspace.bulletin("adult", TABLES, epsilon=1).to_bytes(),
        "synthetic CSV": lambda: workspace.synthesize("adult", epsilon=1, target=TARGET).to_bytes(
            "csv"
        ),
    }
    for name, work in products.items():
        seconds = cpu_seconds(partial(size, work), 3)[0]
        report(f"  {name}, in group-bys", f"{seconds / unit:.1f}")
    report("  peak memory", f"{peak_megabytes():,.0f} MB")


def main() -> None:
    path = adult_folder(__doc__) / "adult.csv"
    # A process for each part, so that each peak of memory is its own.
    workers = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with tempfile.TemporaryDirectory() as scratch, workers:
        adult = pd.read_csv(path, sep=";", dtype=str)
        for name, figure in bulletin_errors(adult, Path(scratch, "a"), 30).items():
            report(f"bulletin: {name}", f"{figure:.3g}")
        distance, auc = np.mean(list(synthetic_scores(adult, Path(scratch, "b"), 10)), axis=0)
        report("synthetic rows: distance of pairs, AUC", f"{distance:.4f}, {auc:.3f}")
        million = workers.submit(write_million, path, scratch).result()
        unit = workers.submit(group_by_seconds, million, QUASI).result()
        for columns in (9, 30):
            report(f"a million rows, {columns} columns", "")
            workers.submit(store_wide, million, Path(scratch, str(columns)), columns).result()
            workers.submit(cost, Path(scratch, str(columns)), unit).result()


if __name__ == "__main__":
    main()
