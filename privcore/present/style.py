"""One colour means one thing on every page, and all of them read on light and dark."""

import plotly.graph_objects as go

RISK = "#d1495b"
CAUTION = "#d98e04"
PROTECTED = "#2f7fd1"
NEUTRAL = "#8a94a0"
TONES = {"risk": RISK, "caution": CAUTION, "open": NEUTRAL, "met": PROTECTED}


def figure(
    *traces: object, x: str = "", y: str = "", height: int = 280, **layout: object
) -> go.Figure:
    base = {
        "height": height,
        "margin": {"l": 0, "r": 10, "t": 30, "b": 0},
        "xaxis": {"title": {"text": x}, "fixedrange": True, "automargin": True},
        "yaxis": {"title": {"text": y}, "fixedrange": True, "automargin": True},
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1.02,
            "yanchor": "bottom",
            "traceorder": "normal",
        },
        "template": "none",
    }
    return go.Figure(list(traces), base).update_layout(**layout)
