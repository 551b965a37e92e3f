"""Charts and tables that show where a table's risk lies, and what a release costs its readers."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.risk import attacks
from privcore.anonymity.risk.population import estimate_uniques
from privcore.api.table_session import TableSession
from privcore.language import tr
from privcore.present import anonymity_charts as charts
from privcore.present import attack_text as words
from privcore.present.verdict import Verdict

_MOST_CHOICES = 2000


def risk_drivers(session: TableSession) -> go.Figure:
    prepared, k = session.prepared, session.protection.k
    steps = session.remember("drivers", (prepared, k), lambda: attacks.risk_drivers(prepared, k))
    return charts.drivers(steps, prepared.rows, k)


def riskiest_rows(generalized: GeneralizedTable) -> pd.DataFrame:
    """Indexed by the size of each row's class."""
    rows, sizes = attacks.riskiest_rows(generalized)
    return generalized.shown(rows).to_pandas().set_axis(sizes.tolist())


def uniform_classes(generalized: GeneralizedTable) -> pd.DataFrame:
    classes = attacks.uniform_classes(generalized)
    index = pd.MultiIndex.from_tuples(
        [(c.size, f"{c.column}: {c.value}") for c in classes],
        names=[tr("Class size"), tr("Gives away")],
    )
    return pd.DataFrame([c.labels for c in classes], index=index)


def commonest_values(session: TableSession, name: str) -> list[str]:
    column = session.prepared.table[name]
    commonest = np.argsort(-column.counts, kind="stable")[:_MOST_CHOICES].tolist()
    return sorted(column.values[n] for n in commonest)


def neighbour_learns(
    session: TableSession, known: Mapping[str, str], ruled_out: Mapping[str, Sequence[str]]
) -> Verdict:
    inference = attacks.infer(session.generalized, known, ruled_out)
    return words.inference_verdict(inference, session.protection.k)


def population_risk(generalized: GeneralizedTable, population: int) -> str:
    return words.population_summary(estimate_uniques(generalized.classes.sizes, population))
