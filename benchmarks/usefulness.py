"""How well scikit-learn predicts income from releases of Adult, with built hierarchies."""

from typing import Any

import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.preprocessing import OneHotEncoder

import privcore
from benchmarks.adult import QUASI, adult_folder
from benchmarks.measure import report

TARGET = "salary-class"
RELEASES: dict[str, dict[str, Any]] = {
    "global": {},
    "global, --predict": {"predict": TARGET},
    "local": {"method": "local"},
    "local, --predict": {"method": "local", "predict": TARGET},
}


def auc(frame: pd.DataFrame) -> float:
    rows = frame.sort_values(
        [*QUASI, TARGET]
    )  # A release comes shuffled, and the folds should not.
    one_hot, model = (
        OneHotEncoder().fit_transform(rows[list(QUASI)]),
        LogisticRegression(max_iter=500),
    )
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    return float(cross_val_score(model, one_hot, rows[TARGET], cv=folds, scoring="roc_auc").mean())


def main() -> None:
    table = privcore.read_table(adult_folder(__doc__) / "adult.csv")
    report("original", f"AUC {auc(table.to_pandas()):.3f}")
    for name, settings in RELEASES.items():
        release = privcore.anonymize(table, k=5, suppress=0.05, **settings)
        cost = f"loss {release.loss:.3f}, {release.suppressed_rows:,} left out"
        report(name, f"AUC {auc(release.to_frame()):.3f}, {cost}")


if __name__ == "__main__":
    main()
