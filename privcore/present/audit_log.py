"""The audit log as a verdict, a table and a chart."""

from collections.abc import Sequence
from dataclasses import astuple

import pandas as pd
import plotly.graph_objects as go

from privcore.formatting import counted
from privcore.present.style import CAUTION, PROTECTED, RISK, figure
from privcore.present.verdict import Verdict
from privcore.workspace.audit_log import LogEntry, Verification

KEEP_THE_HEAD = (
    "To catch a log that was cut short or wholly rewritten, save the chain's head (its latest "
    "fingerprint) elsewhere and check it later."
)


def log_verdict(checked: Verification, *, against_head: bool) -> Verdict:
    if checked.problem:
        return Verdict(
            "risk",
            f"The log has been tampered with. {checked.problem}",
            "Entries from there on cannot be trusted.",
        )
    detail = "It also agrees with the saved head." if against_head else KEEP_THE_HEAD
    return Verdict(
        "met",
        f"The log's chain of {counted(checked.entries, 'entry', 'entries')} is intact.",
        detail,
    )


def log_table(entries: Sequence[LogEntry]) -> pd.DataFrame:
    header = ["#", "Time (UTC)", "Who", "From", "Action", "Dataset", "Outcome", "Detail", "Hash"]
    table = pd.DataFrame(map(astuple, entries), columns=header).astype(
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
            ("done", PROTECTED, ""),
            ("refused", RISK, "/"),
            ("failed", CAUTION, "."),
        )
        if len(counts := times[table["Outcome"] == outcome].str[:length].value_counts())
    ]
    axis = {"type": "category", "range": [-0.5, max(len(slots), 8) - 0.5], "nticks": 8}
    return figure(
        *traces,
        y="Actions",
        height=220,
        barmode="stack",
        xaxis=axis,
        yaxis_tickformat=",d",
        yaxis_nticks=3,
        showlegend=True,
    )
