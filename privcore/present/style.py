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


def side_by_side(left: go.Figure, right: go.Figure) -> go.Figure:
    """Two charts as one, which a browser redraws in little more than the time of either."""
    first, second = left.to_dict(), right.to_dict()
    layout, other = first["layout"], second["layout"]
    layout["xaxis"]["domain"] = [0, 0.46]
    layout["xaxis2"] = other["xaxis"] | {"domain": [0.54, 1], "anchor": "y2"}
    layout["yaxis2"] = other["yaxis"] | {"anchor": "x2"}
    layout["legend2"] = other["legend"] | {"x": 0.54}
    # Margins that fit themselves to the labels make Plotly draw a second time.
    layout["margin"] |= {"l": 70, "b": 55, "autoexpand": False}
    for axis in ("xaxis", "yaxis", "xaxis2", "yaxis2"):
        layout[axis]["automargin"] = False
    moved = [own | {"xaxis": "x2", "yaxis": "y2", "legend": "legend2"} for own in second["data"]]
    return go.Figure(first["data"] + moved, layout, _validate=False)
