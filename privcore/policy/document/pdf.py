"""A PDF's text, with its lines joined into paragraphs again and its running headers read once."""

import io
import logging
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise

from pdfplumber.pdf import PDF
from pypdf import PdfReader, PdfWriter
from pypdf.errors import FileNotDecryptedError

from privcore.errors import BadInput
from privcore.files.limits import check_unpacked_size
from privcore.language import tr
from privcore.policy.document.language import HAN
from privcore.policy.document.pdf_faults import fault_note, page_faults
from privcore.policy.document.pdf_page import Line, Row, page_text
from privcore.policy.document.sentences import MARKER
from privcore.policy.document.text import Document, check_length, table_row

_MOST_PAGES = 1000
_PAGE_NUMBER = re.compile(r"(?i)(?:page|第)?[\s\d/页共\-–]*(?:of\s*\d+)?")
_CELL_PADDING = 16

for _library in ("pdfminer", "pdfplumber", "pypdf"):  # They report repairs that need no action.
    logging.getLogger(_library).setLevel(logging.CRITICAL)


def read_pdf(data: bytes) -> Document:
    pages, asides, characters = [], [], 0
    faults = defaultdict(list)
    try:
        with _opened(data) as pdf:
            for page in pdf.pages:
                check_length(characters := characters + len(page.chars))
                blocks, aside = page_text(page)
                pages.append(blocks)
                asides += aside
                for fault in page_faults(page, blocks):
                    faults[fault].append(page.page_number)
                page.close()
    except BadInput:
        raise
    except FileNotDecryptedError:
        raise BadInput(tr("The PDF has a password. Save a copy without one.")) from None
    except Exception:  # A damaged PDF can make the readers fail in almost any way.
        pages = []
    if not pages:
        raise BadInput(tr("The PDF is damaged or protected. Export it again, or paste its text."))
    if not any(pages) or len(faults.get("no text", ())) == len(pages):
        raise BadInput(
            tr("The PDF is a scan with no text, so it was not checked. Run OCR on it first.")
        )
    body, running = _part_from_margins(pages)
    return Document(
        "\n\n".join(["\n".join(_text_lines(body)), *dict.fromkeys(asides), *running]),
        unread=tuple(fault_note(fault, numbers) for fault, numbers in faults.items()),
    )


def _opened(data: bytes) -> PDF:
    """pypdf opens the file first: it bounds what a page unpacks to, and decrypts more files."""
    reader = PdfReader(source := io.BytesIO(data))
    if len(reader.pages) > _MOST_PAGES:
        raise BadInput(tr("The PDF has over {most:,} pages. Split it.", most=_MOST_PAGES))
    contents = (page.get_contents() for page in reader.pages)
    check_unpacked_size(sum(len(stream.get_data()) for stream in contents if stream is not None))
    if reader.is_encrypted:
        PdfWriter(clone_from=reader).write(source := io.BytesIO())
    pdf = PDF.open(source)
    if len(pdf.pages) != len(reader.pages):
        raise ValueError("Pages are missing.")
    return pdf


def _part_from_margins(pages: list[list[Line | Row]]) -> tuple[list[Line | Row], list[str]]:
    """The body without page numbers, and one copy of each line that most pages have at an edge."""

    def shape(line: Line) -> str:
        return re.sub(r"\d+", "0", line.text)

    ordered = [sorted((b for b in p if isinstance(b, Line)), key=lambda b: b.top) for p in pages]
    edges = [lines[:2] + lines[-2:] for lines in ordered]
    repeats = Counter(own for edge in edges for own in set(map(shape, edge)))
    body, running = [], {}
    for page, edge in zip(pages, edges, strict=True):
        for block in page:
            if isinstance(block, Row) or block not in edge:
                body.append(block)
            elif _PAGE_NUMBER.fullmatch(block.text):
                continue
            elif repeats[shape(block)] > max(len(pages) / 2, 1):
                running[shape(block)] = block.text
            else:
                body.append(block)
    return body, list(running.values())


def _text_lines(blocks: list[Line | Row]) -> Iterator[str]:
    prose = [block for block in blocks if isinstance(block, Line)]
    widths = sorted(line.width for line in prose) or [0]
    steps = sorted(b.top - a.top for a, b in pairwise(prose) if b.top - a.top > a.size) or [0]
    full, step = 0.7 * widths[len(widths) * 9 // 10], steps[len(steps) // 4]

    def wraps(line: Line, following: Line) -> bool:
        close = following.top - line.top < max(1.4 * step, 1.8 * line.size)
        return (close and line.width >= full) or following.text[0].islower()

    lines: list[Line] = []
    for block in blocks:
        if isinstance(block, Line):
            lines.append(block)
        else:
            yield from _rejoined(lines, wraps)
            yield table_row([_cell_lines(width, cell) for width, cell in block.cells])
            lines = []
    yield from _rejoined(lines, wraps)


def _cell_lines(width: float, lines: list[Line]) -> list[str]:
    def wraps(line: Line, following: Line) -> bool:
        word = re.split(r"(?<=.)[\s\u3400-\u9fff]", following.text)[0]
        needed = following.width * (len(word) + 1) / len(following.text)
        return line.width + needed > width - _CELL_PADDING or following.text[0].islower()

    return _rejoined(lines, wraps)


def _rejoined(lines: list[Line], wraps: Callable[[Line, Line], bool]) -> list[str]:
    lines = [line for line in lines if line.text]
    parts = []
    for line, following in pairwise(lines):
        text, after = line.text, following.text
        if text[-1] in ":：" or MARKER.match(after) or not wraps(line, following):
            parts.append(text + "\n")
        elif re.search(r"[a-z]-$", text) and after[0].islower():
            # "third-party" keeps its hyphen; "infor-mation" does not.
            parts.append(text if re.search(r"(?i)\b(?:third|non|de|e|opt)-$", text) else text[:-1])
        else:
            parts.append(text if HAN.search(text[-2:] + after[0]) else text + " ")
    return "".join(parts + [line.text for line in lines[-1:]]).splitlines()
