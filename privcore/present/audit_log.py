"""The audit log as a verdict, a table and a chart."""

from collections.abc import Sequence
from dataclasses import astuple

import pandas as pd
import plotly.graph_objects as go

from privcore.language import constant, tr, tr_n
from privcore.present.log_text import translated, word
from privcore.present.style import CAUTION, PROTECTED, RISK, figure
from privcore.present.verdict import Verdict
from privcore.workspace.audit_log import LogEntry, Verification

KEEP_THE_HEAD = constant(
    "To catch a log that was cut short or wholly rewritten, save the chain's head (its latest "
    "fingerprint) elsewhere and check it later."
)


def log_verdict(checked: Verification, *, against_head: bool) -> Verdict:
    if checked.problem:
        return Verdict(
            "risk",
            tr("The log has been tampered with. {problem}", problem=checked.problem),
            tr("Entries from there on cannot be trusted."),
        )
    detail = tr("It also agrees with the saved head.") if against_head else KEEP_THE_HEAD
    return Verdict(
        "met",
        tr_n(
            "The log's chain of {count} entry is intact.",
            "The log's chain of {count} entries is intact.",
            checked.entries,
        ),
        detail,
    )


def log_table(entries: Sequence[LogEntry]) -> pd.DataFrame:
    """Its cells are in the current language, and its columns have English names as keys."""
    header = ["#", "Time (UTC)", "Who", "From", "Action", "Dataset", "Outcome", "Detail", "Hash"]
    table = pd.DataFrame((astuple(translated(entry)) for entry in entries), columns=header).astype(
        dict.fromkeys(header[1:], str)
    )
    table["Time (UTC)"] = table["Time (UTC)"].str.replace("T", " ").str.removesuffix("+00:00")
    return table


def activity(table: pd.DataFrame) -> go.Figure:
    times = table["Time (UTC)"]
    # By the minute, the hour or the day, whichever gives a readable number of bars.
    length = next((n for n in (16, 13) if times.str[:n].nunique() <= 48), 10)
    slots = sorted(set(times.str[:length]))
    traces = [
        go.Bar(
            x=slots,
            y=[int(counts.get(slot, 0)) for slot in slots],
            name=outcome,
            marker={"color": colour, "pattern": {"shape": shape}},
            width=0.6,
        )
        for outcome, colour, shape in (
            (word("done"), PROTECTED, ""),
            (word("refused"), RISK, "/"),
            (word("failed"), CAUTION, "."),
        )
        if len(counts := times[table["Outcome"] == outcome].str[:length].value_counts())
    ]
    axis = {"type": "category", "range": [-0.5, max(len(slots), 8) - 0.5], "nticks": 8}
    return figure(
        *traces,
        y=tr("Actions"),
        height=220,
        barmode="stack",
        xaxis=axis,
        yaxis_tickformat=",d",
        yaxis_nticks=3,
        showlegend=True,
    )
