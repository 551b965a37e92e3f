"""SPSS and Stata files for tests, and one survey as either and as CSV."""

import numpy as np
import pandas as pd
import pyreadstat

PACKAGES = ["sav", "dta"]
LABELS = {"Q1": "Sex", "Q2": "年龄", "Q3": "Marital status", "Q4": "Diagnosis", "Q5": "Income"}
LABELS["V12"] = "Respondent's phone"
VALUES = {
    "Q1": {1: "Male", 2: "Female", 7: "Never used"},
    "Q2": {999: "Refused"},
    "Q3": {10: "Single", 20: "Married", 30: "Widowed"},
    "Q4": {1: "Flu", 2: "Asthma", 5: "Diabetes", 9: "Refused"},
}
MISSING = {"Q2": 999, "Q4": 9}


def write(path, columns, *, labels=None, values=None, **options):
    frame = pd.DataFrame(columns)
    writer = pyreadstat.write_dta if path.suffix == ".dta" else pyreadstat.write_sav
    writer(frame, path, column_labels=labels, variable_value_labels=values, **options)
    return path


def _codes():
    random, rows = np.random.default_rng(3), 300
    return pd.DataFrame(
        {
            "Q1": random.choice([1, 2], rows),
            "Q2": random.choice([*range(20, 70), 999, 999, 999], rows),
            "Q3": random.choice([30, 20, 10], rows),
            "Q4": random.choice([1, 2, 5, 9], rows),
            "Q5": random.integers(10, 40, rows) * 100 + 0.5,
            "V12": [f"138{n:08}" for n in random.choice(10**8, rows, replace=False)],
        }
    )


def survey(path):
    codes = _codes()
    if path.suffix == ".csv":
        codes.astype(object).replace(VALUES).rename(columns=LABELS).to_csv(path, index=False)
        return path
    if path.suffix != ".dta":
        missing = {name: [code] for name, code in MISSING.items()}
        options = {"missing_ranges": missing, "compress": path.suffix == ".zsav"}
        return write(path, codes, labels=LABELS, values=VALUES, note="Secret note", **options)
    values = dict(VALUES)
    for name, code in MISSING.items():
        codes[name] = pd.Series(["r" if c == code else c for c in codes[name].tolist()])
        values[name] = {"r" if c == code else c: label for c, label in VALUES[name].items()}
    missing = {name: ["r"] for name in MISSING}
    return write(path, codes, labels=LABELS, values=values, missing_user_values=missing)
