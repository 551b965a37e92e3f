"""Plain HTML for what changes at every move: a grid or a chart takes 0.05 to 0.1 s to redraw."""

from html import escape

import pandas as pd

from privcore.anonymity.generalized import GeneralizedTable
from privcore.present.class_sizes import size_buckets, size_names
from privcore.present.style import TONES
from privcore.present.text import shorten

STYLE = """
.plain-table { overflow-x: auto; font-size: 0.875rem; }
.plain-table table { width: 100%; border-collapse: collapse; white-space: nowrap; }
.plain-table :is(th, td) { padding: 0.4em 0.6em; border-bottom: 1px solid #8a94a040; }
.plain-table th { text-align: left; font-weight: 400; opacity: 0.7; }
.size-bar { display: flex; gap: 2px; height: 0.9rem; border-radius: 4px; overflow: hidden; }
.size-bar div { min-width: 3px; }
.size-key { display: flex; flex-wrap: wrap; gap: 0 1em; margin: 0.3em 0 1em; font-size: 87.5%; }
"""
_LONGEST_CELL = 200


def table(frame: pd.DataFrame) -> str:
    def row(tag: str, cells: pd.Index | tuple[object, ...]) -> str:
        texts = (escape(shorten(str(cell), _LONGEST_CELL)) for cell in cells)
        return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"

    body = "".join(row("td", cells) for cells in frame.itertuples(index=False, name=None))
    return f'<div class="plain-table"><table>{row("th", frame.columns)}{body}</table></div>'


def size_bar(generalized: GeneralizedTable) -> str:
    """The rows that are unique, in small classes and in large ones, as parts of one bar."""
    buckets, parts, key = size_buckets(generalized), [], []
    for tone, name in size_names(generalized.protection.k).items():
        if rows := sum(rows for _, rows, own in buckets if own == tone):
            parts.append(f'<div style="flex:{rows};background:{TONES[tone]}"></div>')
            swatch = f'<span style="color:{TONES[tone]}">■</span>'
            key.append(f"<span>{swatch} {escape(name)} <b>{rows:,}</b></span>")
    return f'<div class="size-bar">{"".join(parts)}</div><div class="size-key">{"".join(key)}</div>'
