"""The text that an HTML page shows, with "# " before headings and "• " before list items."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import accumulate

from lxml.html import defs
from selectolax.lexbor import LexborHTMLParser, LexborNode

from privcore.errors import BadInput
from privcore.language import constant, tr
from privcore.policy.document.text import Document, table_row

_NEVER_SHOWN = {"script", "style", "title", "noscript", "template", "select", "iframe", "rt", "rp"}
_STRUCK = {"del", "s", "strike"}
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "summary"}
_SECTIONS = {"main", "article", "section", "aside", "header", "footer", "nav", "details", "figure"}
_BLOCKS = (defs.block_tags - {"del", "ins"}) | _HEADINGS | _SECTIONS
_BLOCKS |= {"br", "button", "dialog", "figcaption", "textarea", "text"}
_HIDING_STYLE = re.compile(r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)")
_STRIKING_STYLE = re.compile(r"text-decoration(?:-line)?\s*:[^;]{0,50}line-through")
_PANEL = re.compile(r"accordion|collaps|panel|\btab\b|region|until-found")
_NESTING_TAG = re.compile(r"(?i)<(/?)(?:div|span|section|blockquote|table|[uod]l)\b")
_FONT_TAG = re.compile(r"(?i)<(font|b|i|u|em|strong|small|big|code)\s[^<>]*>")
_MAY_HIDE = re.compile("(?i)hidden|none|line-through")
_DEEPEST = 10_000
_MOST_MERGED_COLUMNS = 20
_LONGEST_ROW = 8000

_FRAME = constant(
    "A frame shows another page, which was not checked. Save that page and check it too."
)
_HIDDEN = constant(
    "Text that the page hides was not checked. If a click shows it, paste the opened page."
)


def read_html(markup: str) -> Document:
    page = _Page(Counter(re.findall(r"""["'#=]([\w:-]+)""", markup)))
    # lexbor closes open tags as browsers do, which decides how much a hidden element hides.
    page.read(LexborHTMLParser(_cheap_to_parse(markup)).root)
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(page.lines)).strip()
    may_open = page.hides_sentences and re.search(r"(?i)<script|\sonclick", markup)
    return Document(text, unread=(_FRAME,) * page.has_frame + (_HIDDEN,) * bool(may_open))


def _cheap_to_parse(markup: str) -> str:
    """Parsing as browsers do is quadratic in the depth, and in unlike fonts that are left open."""
    steps = (-1 if closes else 1 for closes in _NESTING_TAG.findall(markup))
    if max(accumulate(steps), default=0) > _DEEPEST:
        raise BadInput(tr("The page is nested too deeply to be read. Paste its text."))
    return _FONT_TAG.sub(lambda tag: tag[0] if _MAY_HIDE.search(tag[0]) else f"<{tag[1]}>", markup)


@dataclass(frozen=True)
class _Context:
    """What holds for the text inside an element."""

    unseen: bool = False
    hidden: bool = False  # Unseen, unless a script shows it.
    menu: bool = False
    margin: bool = False  # A banner or footer, where a line of only links is a menu.
    link: bool = False
    preformatted: bool = False


@dataclass
class _Table:
    cells: list[list[str]] = field(default_factory=list)  # One for each column.
    own: dict[int, list[str]] = field(default_factory=dict)  # Those that begin in this row.
    merged: dict[int, tuple[int, list[str]]] = field(default_factory=dict)  # Last row, and lines.
    row: int = 0
    has_header: bool = False
    holds_table: bool = False

    def add_cell(self, columns: int, rows: int) -> list[str]:
        self._fill_merged()
        cell: list[str] = []
        self.own[len(self.cells)] = cell
        beside = [] if self.has_header else cell  # A wide header is over each of its columns.
        for lines in [cell, *[beside] * (min(columns, _MOST_MERGED_COLUMNS) - 1)]:
            if len(self.cells) < _MOST_MERGED_COLUMNS:
                self.merged[len(self.cells)] = self.row + rows - 1, lines
            self.cells.append(lines)
        return cell

    def end_row(self) -> list[str]:
        self._fill_merged()
        lines = [line for cell in self.own.values() for line in cell]
        # A lone cell is a title or layout, but a label between rows must not end the table.
        alone = len(self.own) == 1 and not (self.has_header and len(self.cells) > 1)
        if not (alone or self.holds_table or sum(map(len, lines)) > _LONGEST_ROW) and any(lines):
            # A name in a merged cell belongs to each of its rows. A sentence is read only once.
            cells = [c if n in self.own or _is_name(c) else [] for n, c in enumerate(self.cells)]
            lines, self.has_header = [table_row(cells)], True
        self.cells, self.own, self.row, self.holds_table = [], {}, self.row + 1, False
        return lines

    def _fill_merged(self) -> None:
        while (above := self.merged.get(len(self.cells))) and above[0] >= self.row:
            self.cells.append(above[1])


class _Page:
    def __init__(self, names: Counter[str]) -> None:
        self.lines: list[str] = []
        self.has_frame = self.hides_sentences = False
        self._names = names
        self._contexts = [_Context()]
        self._tables: list[_Table] = []
        self._outputs = [self.lines]  # Then the open cells.
        self._pieces: list[str] = []
        self._prefix = ""
        self._only_links = True

    def read(self, root: LexborNode | None) -> None:
        waiting: list[LexborNode | str] = [root] if root else []  # Nodes, and tags to end.
        while waiting:
            if isinstance(node := waiting.pop(), str):
                self._end(node)
            elif node.is_text_node:
                self._add_text(node.text_content or "")
            elif node.is_element_node and (tag := node.tag):
                self._start(tag, {name: value or "" for name, value in node.attributes.items()})
                waiting += [tag, *reversed(list(node.iter(include_text=True)))]
        self._end_line()

    def _start(self, tag: str, attributes: Mapping[str, str]) -> None:
        outer = self._contexts[-1]
        inner = self._context(tag, attributes, outer)
        self._contexts.append(inner)
        if tag in ("iframe", "frame", "embed", "object") and not (outer.unseen or inner.hidden):
            source = "".join(attributes.get(name, "") for name in ("src", "srcdoc", "data"))
            self.has_frame |= bool(source) and not source.startswith(("cid:", "about:"))
        if tag in _BLOCKS and not ((inner.unseen or inner.hidden) and tag == "br"):
            self._end_line()
            self._prefix = "• " if tag == "li" else "# " if tag in _HEADINGS else self._prefix
        if tag == "table":
            self._tables.append(_Table())
        elif tag in ("td", "th"):
            spans = (_span(attributes.get(name, "")) for name in ("colspan", "rowspan"))
            self._outputs.append(self._tables[-1].add_cell(*spans) if self._tables else self.lines)

    def _end(self, tag: str) -> None:
        self._contexts.pop()
        if tag not in _BLOCKS or tag == "br":
            return
        self._end_line()
        self._prefix = ""
        if tag in ("td", "th"):
            self._outputs.pop()
        elif tag in ("tr", "table") and self._tables:
            self._outputs[-1] += self._tables[-1].end_row()
        if tag == "table" and self._tables.pop().has_header and self._tables:
            self._tables[-1].holds_table = True
        if tag in ("p", "ul", "ol", "div", "table"):
            self._outputs[-1].append("")

    def _add_text(self, text: str) -> None:
        context = self._contexts[-1]
        if context.unseen or context.menu:
            return
        if context.hidden:
            self.hides_sentences |= _has_sentence(text)
            return
        for number, piece in enumerate(text.split("\n") if context.preformatted else [text]):
            if number:
                self._end_line()
            self._pieces.append(piece)
            if not (context.margin and (context.link or not any(map(str.isalpha, piece)))):
                self._only_links = False

    def _context(self, tag: str, attributes: Mapping[str, str], outer: _Context) -> _Context:
        style, role = attributes.get("style", "").lower(), attributes.get("role")
        struck = tag in _STRUCK or bool(_STRIKING_STYLE.search(style))
        hidden = "hidden" in attributes or bool(_HIDING_STYLE.search(style))
        menu = tag == "nav" or role in ("navigation", "search")
        # Prose in a menu is the page itself, after a tag that was left open.
        is_prose = tag in ("p", "main", "article", "section")
        return _Context(
            unseen=outer.unseen or struck or tag in _NEVER_SHOWN,
            hidden=outer.hidden or (hidden and not self._can_open(tag, attributes)),
            menu=menu or (outer.menu and not is_prose),
            margin=outer.margin or menu or tag == "footer" or role in ("banner", "contentinfo"),
            link=outer.link or tag in ("a", "button"),
            preformatted=outer.preformatted or tag in ("pre", "textarea"),
        )

    def _can_open(self, tag: str, attributes: Mapping[str, str]) -> bool:
        """Whether it is a folded panel, or a link, a button or a script names it."""
        marks = " ".join(attributes.get(name, "") for name in ("class", "role", "hidden"))
        named = self._names[attributes.get("id", "")] > 1
        return named or tag in ("html", "body") or bool(_PANEL.search(marks.lower()))

    def _end_line(self) -> None:
        if (text := " ".join("".join(self._pieces).split())) and not self._only_links:
            self._outputs[-1].append(self._prefix + text)
            self._prefix = ""
        self._pieces, self._only_links = [], True


def _span(value: str) -> int:
    return max(int(digits[0]), 1) if (digits := re.search("[0-9]{1,4}", value)) else 1


def _is_name(cell: list[str]) -> bool:
    return len(cell) < 40 and sum(map(len, cell)) < 200 and not any(map(_has_sentence, cell))


def _has_sentence(text: str) -> bool:
    return bool(re.search(r"。|\s[a-z]+\.(?!\S)", text))
