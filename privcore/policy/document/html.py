"""HTML to text: a line for each block, "• " before list items and " | " between cells."""

import re
from html.parser import HTMLParser

from privcore.policy.document.sentences import CELL_BREAK

_FURNITURE = frozenset(
    ("script", "style", "nav", "footer", "head", "noscript", "template", "svg", "select", "iframe")
)
_FURNITURE_ROLES = ("navigation", "banner", "contentinfo", "search")
_HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6", "summary"))
_BLOCKS = _HEADINGS | {
    "p",
    "div",
    "br",
    "ul",
    "ol",
    "li",
    "dl",
    "dt",
    "dd",
    "section",
    "article",
    "blockquote",
    "hr",
    "header",
    "caption",
    "pre",
    "button",
}
_VOID = frozenset(("br", "hr", "img", "input", "meta", "link"))


def html_text(markup: str) -> str:
    reader = _Reader()
    reader.feed(markup)
    reader.close()
    reader.end_row()
    reader.end_line()
    return re.sub(r"\n{3,}", "\n\n", "\n".join(reader.lines)).strip()


def table_row(cells: list[list[str]]) -> list[str]:
    """A row's lines, from the lines in each cell. A row of one cell is only layout."""
    if len(cells) == 1 or sum(len(line) for cell in cells for line in cell) > 8000:
        return [line for cell in cells for line in cell]
    cells = [[line.lstrip("#• ") or line for line in cell] for cell in cells]
    flat = (
        " ".join(
            line if line[-1] in ".:;,。：；，" or n == len(cell) else line + ";"
            for n, line in enumerate(cell, 1)
        )
        for cell in cells
    )
    return (
        [CELL_BREAK.join(text.replace("|", "/") or "–" for text in flat)]
        if any(map(any, cells))
        else []
    )


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        self._text = self._prefix = ""
        self._hidden: list[str] = []
        self._cells: list[list[str]] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "body":
            self._hidden.clear()  # A head need not be closed.
        if self._hidden:
            self._hidden += [tag] * (tag == self._hidden[0])
        elif tag not in _VOID and (
            tag in _FURNITURE or dict(attrs).get("role") in _FURNITURE_ROLES
        ):
            self._hidden.append(tag)
        elif tag in ("tr", "table"):
            self.end_row()
        elif tag in ("td", "th"):
            self.end_line()
            self._cells.append([])
        elif tag in _BLOCKS:
            self.end_line()
            self._prefix = "• " if tag == "li" else "# " if tag in _HEADINGS else self._prefix

    def handle_endtag(self, tag: str) -> None:
        if self._hidden:
            del self._hidden[len(self._hidden) - (tag == self._hidden[0]) :]
        elif tag in ("tr", "table"):
            self.end_row()
            self.lines += [""] * (tag == "table")
        elif tag in _BLOCKS:
            self.end_line()
            self._prefix = ""
            self.lines += [""] * (tag in ("p", "ul", "ol", "div") and not self._cells)

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self._text += data

    def end_line(self) -> None:
        if text := " ".join(self._text.split()):
            (self._cells[-1] if self._cells else self.lines).append(self._prefix + text)
            self._prefix = ""
        self._text = ""

    def end_row(self) -> None:
        self.end_line()
        self.lines += table_row(self._cells) if self._cells else []
        self._cells = []
