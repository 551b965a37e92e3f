"""One PDF page's lines and ruled tables, in the order in which they were written.

That order follows columns, which an order by position would mix.
"""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import chain, groupby, pairwise
from typing import Any

from pdfminer.pdftypes import resolve1
from pdfminer.utils import decode_text
from pdfplumber.page import Page
from pdfplumber.table import Table
from pdfplumber.utils.text import extract_words

from privcore.policy.document.characters import plain_characters
from privcore.policy.document.language import HAN

Word = dict[str, Any]
Box = tuple[float, float, float, float]

_CELL_END = re.compile(r"(?:\w{4}\S?|[\u3400-\u9fff]{2})$")
_MOST_CROSSINGS = 10_000  # Finding tables is quadratic in the points where rules cross.


@dataclass(frozen=True)
class Line:
    text: str
    top: float
    left: float
    width: float
    size: float
    gaps: int  # Between words, and too wide to be spaces.


@dataclass(frozen=True)
class Row:
    cells: list[tuple[float, list[Line]]]  # Each cell's width and lines.


def page_text(page: Page) -> tuple[list[Line | Row], list[str]]:
    """The page's own text, and any that runs across it or was typed over it."""
    (turn, words), *across = _words_by_turn(page) or [(0, [])]
    asides = ["\n".join(line.text for line in _lines(others)) for _, others in across]
    return _blocks(words, [] if turn else _ruled_tables(page)), asides + _typed_text(page)


def _blocks(words: list[Word], tables: list[Table]) -> list[Line | Row]:
    rows: dict[int, Row] = {}  # By the position of their first word.
    free = dict(enumerate(words))
    for table in tables:
        in_table = False  # Until a row has two cells, it is a title or a border around prose.
        for row in table.rows:
            near = [n for n, word in free.items() if is_inside(word, row.bbox)]
            cells = [[n for n in near if box and is_inside(words[n], box)] for box in row.cells]
            in_table |= len(list(filter(None, row.cells))) > 1
            if in_table and any(cells):
                widths = [box[2] - box[0] if box else 0 for box in row.cells]
                lines = [_lines([free.pop(n) for n in cell if n in free]) for cell in cells]
                rows[min(chain(*cells))] = Row(list(zip(widths, lines, strict=True)))
    blocks: list[Line | Row] = []
    for is_prose, group in groupby(sorted((*free, *rows)), free.__contains__):
        numbers = list(group)
        blocks += _lines([free[n] for n in numbers]) if is_prose else [rows[n] for n in numbers]
    return blocks


def _typed_text(page: Page) -> list[str]:
    """From form fields and text boxes. Comments are left out."""
    texts = []
    for note in map(resolve1, resolve1(page.page_obj.annots) or []):
        if isinstance(note, dict):
            kind = getattr(note.get("Subtype"), "name", "")
            value = resolve1(note.get("Contents" if kind == "FreeText" else "V"))
            texts += [decode_text(value)] if isinstance(value, bytes) else []
    return texts


def _words_by_turn(page: Page) -> list[tuple[int, list[Word]]]:
    """The words that run in each direction, turned upright. The commonest direction is first."""
    turned = defaultdict(list)
    for char in page.chars:
        turn = round(math.atan2(char["matrix"][1], char["matrix"][0]) / (math.pi / 2)) % 4
        x0, top, x1, bottom = box_of(char)
        width, height = page.width, page.height
        for _ in range(turn):
            x0, top, x1, bottom = height - bottom, x0, height - top, x1
            width, height = height, width
        place = {"x0": x0, "x1": x1, "top": top, "bottom": bottom, "upright": True}
        turned[turn].append(char | place)
    options: dict[str, Any] = {"use_text_flow": True, "keep_blank_chars": True}
    return [
        (turn, [w for w in extract_words(chars, x_tolerance=1.2, **options) if w["text"].strip()])
        for turn, chars in sorted(turned.items(), key=lambda item: -len(item[1]))
    ]


def _ruled_tables(page: Page) -> list[Table]:
    """Inner tables first. Shading is left out, as Word shades each line of a cell by itself."""
    ruled = page.filter(
        lambda thing: (
            thing["object_type"] in ("line", "rect", "curve")
            and (thing["stroke"] or min(thing["width"], thing["height"]) < 3)
        )
    )
    sides = [edge for edge in ruled.vertical_edges if edge["height"] > 3]
    across = {round(edge["x0"] / 3) for edge in sides}
    down = {round(edge["top"] / 3) for edge in ruled.horizontal_edges}
    if not sides or len(across) * len(down) > _MOST_CROSSINGS:
        return []
    # A row that goes on to another page has no rule at that end.
    ends = [min(edge["top"] for edge in sides), max(edge["bottom"] for edge in sides)]
    tables = ruled.find_tables({"explicit_horizontal_lines": ends, "snap_tolerance": 4})
    return sorted(tables, key=lambda table: table.bbox[2] - table.bbox[0])


def _lines(words: list[Word]) -> list[Line]:
    groups: list[list[Word]] = []
    for word in words:
        if groups and _on_one_line(groups[-1][-1], word):
            groups[-1].append(word)
        else:
            groups.append([word])
    return [_line(group) for group in groups]


def _line(words: list[Word]) -> Line:
    text, first, last = words[0]["text"], words[0], words[-1]
    gaps = 0
    for before, word in pairwise(words):
        wide = word["x0"] - before["x1"] > word["height"]
        # Neither a stretched space nor the indent after a list's number parts two cells.
        gaps += wide and word["text"][0].isalpha() and bool(_CELL_END.search(before["text"]))
        # Justified Chinese has gaps between characters, which are not spaces.
        joined = not wide and HAN.search(plain_characters(text[-1] + word["text"][0]))
        text += word["text"] if joined else " " + word["text"]
    text = " ".join(plain_characters(re.sub(r"\(cid:\d+\)", "\ufffd", text)).split())
    text = re.sub("^[\uf000-\uf0ff\ufffd](?= )", "•", text)  # From a font of symbols.
    return Line(text, first["top"], first["x0"], last["x1"] - first["x0"], first["height"], gaps)


def _on_one_line(one: Word, other: Word) -> bool:
    shared = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
    return bool(shared > min(one["height"], other["height"]) / 2)


def box_of(thing: Word) -> Box:
    return thing["x0"], thing["top"], thing["x1"], thing["bottom"]


def is_inside(word: Word, box: Box) -> bool:
    x, y = (word["x0"] + word["x1"]) / 2, (word["top"] + word["bottom"]) / 2
    return bool(box[1] <= y < box[3] and box[0] <= x < box[2])
