"""What a session's release is still good for."""

import pandas as pd
import plotly.graph_objects as go

from privcore.anonymity.prediction import scores
from privcore.anonymity.release import utility
from privcore.anonymity.release.associations import changed_associations
from privcore.api.table_session import TableSession
from privcore.language import said
from privcore.present import anonymity_charts as charts
from privcore.present import evidence_text


def summary(session: TableSession) -> list[str]:
    generalized = session.generalized
    lines = session.remember(
        "evidence",
        generalized,
        lambda: evidence_text.summary(generalized, scores.utility(generalized)),
    )
    return list(map(said, lines))


def columns(session: TableSession) -> pd.DataFrame:
    rows = [tuple(map(said, row)) for row in evidence_text.columns(session.generalized)]
    return pd.DataFrame(rows, columns=list(map(said, evidence_text.COLUMNS)))


def distribution(session: TableSession, name: str, *, released: bool) -> go.Figure:
    bars = utility.distribution(session.generalized, name, released=released)
    return charts.distribution(bars, released=released)


def associations(session: TableSession) -> go.Figure | None:
    generalized = session.generalized
    changed = session.remember("links", generalized, lambda: changed_associations(generalized))
    return charts.associations(changed) if changed else None


def hardest_hit(session: TableSession) -> go.Figure | None:
    groups = utility.hardest_hit(session.generalized)
    return charts.hardest_hit(groups) if groups else None
