"""Parts of a printable HTML report. No scripts, nothing to fetch, and all text escaped."""

import datetime as dt
from collections.abc import Iterable, Sequence
from html import escape

import pandas as pd

from privcore.present.style import NEUTRAL, TONES
from privcore.present.verdicts import Verdict

_WORDS = {"risk": "At risk", "caution": "Take care", "open": "Not a clearance", "met": "Passed"}
_STYLE = f"""
body {{ font: 15px/1.5 system-ui, "Noto Sans CJK SC", "Microsoft YaHei", sans-serif; color: #1d2329;
  max-width: 52rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word; }}
h1 {{ margin-bottom: 0; }} h2 {{ margin-top: 1.8em; }} h2, h3 {{ break-after: avoid; }}
table {{ border-collapse: collapse; width: 100%; }}
tr, figure, blockquote {{ break-inside: avoid; }}
th, td {{ text-align: left; vertical-align: top; padding: .3em .6em;
  border-bottom: 1px solid #d8dde2; }}
.verdict {{ border: 1px solid; border-left-width: 8px; padding: .7em 1em; margin: 1.2em 0; }}
.quiet {{ color: #5a646e; }} figure {{ margin: 0 0 1em; }} figcaption {{ font-weight: 600; }}
.pair {{ display: grid; grid-template-columns: 1fr 1fr; gap: 0 2em; }}
.bars td {{ border: 0; padding: .05em .4em; font-size: 13px; }}
.bars td:first-child {{ width: 35%; }}
.bars td:last-child {{ width: 1%; white-space: nowrap; text-align: right; }}
blockquote {{ margin: .5em 0; padding-left: 1em; border-left: 3px solid {NEUTRAL}; }}
"""


def page(title: str, subject: str, *parts: str) -> str:
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">"
        f"<title>{escape(title)}</title><style>{_STYLE}</style></head><body><h1>{escape(title)}</h1>"
        f'<p class="quiet">{escape(subject)} · made with privcore on {dt.date.today()}</p>\n'
        + "\n".join(parts)
        + "\n</body></html>\n"
    )


def heading(text: str, level: int = 2) -> str:
    return f"<h{level}>{escape(text)}</h{level}>"


def paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def bullets(items: Iterable[str]) -> str:
    return "<ul>" + "".join(f"<li>{escape(item)}</li>" for item in items) + "</ul>"


def verdict(said: Verdict) -> str:
    word, colour = _WORDS[said.tone], TONES[said.tone]
    return (
        f'<div class="verdict" style="border-color:{colour}"><strong>{word}. '
        f"{escape(said.sentence)}</strong><br>{escape(said.detail)}</div>"
    )


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    return f"<table>{line(header, 'th')}{''.join(line(row, 'td') for row in rows)}</table>"


def frame(cells: pd.DataFrame) -> str:
    return table([str(name) for name in cells], cells.to_numpy().tolist())


def bars(caption: str, rows: Sequence[tuple[str, float, str, str]]) -> str:
    """A bar chart from (label, amount, colour, note). SVG prints where backgrounds do not."""
    longest = max((amount for _, amount, _, _ in rows), default=0) or 1
    lines = (
        f'<tr><td>{escape(label)}</td><td><svg width="100%" height="13" role="presentation">'
        f'<rect width="{100 * amount / longest:.1f}%" height="13" fill="{colour}"/></svg></td>'
        f"<td>{escape(note)}</td></tr>"
        for label, amount, colour, note in rows
    )
    return (
        f"<figure><figcaption>{escape(caption)}</figcaption><table "
        f'class="bars">{"".join(lines)}</table></figure>'
    )


def side_by_side(*figures: str) -> str:
    return f'<div class="pair">{"".join(figures)}</div>'
