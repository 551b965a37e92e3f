"""The benchmark tables: UCI Adult as ARX prepared it, and larger ones drawn from it."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

QUASI = (
    "sex",
    "age",
    "race",
    "marital-status",
    "education",
    "native-country",
    "workclass",
    "occupation",
)


def adult_folder(description: str | None) -> Path:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path, help="holds adult.csv and hierarchies/")
    folder: Path = parser.parse_args().folder
    return folder


def write_million(adult: Path, folder: str) -> Path:
    """Each column is drawn on its own: whole rows would repeat, and leave nothing to anonymize."""
    source, draw = pd.read_csv(adult, sep=";", dtype=str), np.random.default_rng(0)
    drawn = {n: source[n].to_numpy()[draw.integers(0, len(source), 1_000_000)] for n in source}
    path = Path(folder, "million.csv")
    pd.DataFrame(drawn).to_csv(path, sep=";", index=False)
    return path
