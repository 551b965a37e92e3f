"""What a PDF page shows that its text leaves out."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Literal

from pdfminer.pdftypes import resolve1
from pdfplumber.page import Page

from privcore.formatting import listed
from privcore.language import tr, tr_n
from privcore.policy.document.pdf_page import Line, Row, box_of, is_inside

Fault = Literal["no text", "garbled", "picture", "unruled", "struck"]


def page_faults(page: Page, blocks: list[Line | Row]) -> Iterator[Fault]:
    texts = [char["text"] for char in page.chars if char["text"].strip()]
    unknown = [bool(re.match("\\(cid:|[\x00-\x1f\ufffd\ue000-\uf8ff]", text)) for text in texts]
    readable = len(texts) - sum(unknown)
    drawn = len(page.curves) > 100 + readable  # Text that was turned into outlines.
    if readable < 20 and (page.images or drawn or sum(unknown) > readable or _is_damaged(page)):
        yield "no text"
    elif any(map(all, pairwise(unknown))):  # A lone one is a bullet or an icon.
        yield "garbled"
    elif drawn or _has_large_picture(page):
        yield "picture"
    if _has_unruled_table(page, blocks):
        yield "unruled"
    if _has_struck_text(page):
        yield "struck"


def fault_note(fault: Fault, numbers: list[int]) -> str:
    pages = _named_pages(numbers)
    return {
        "no text": tr(
            "No text could be read on {pages}, so nothing there was checked. Run OCR on the PDF.",
            pages=pages,
        ),
        "garbled": tr(
            "Some characters on {pages} could not be read, so they were not checked. Run OCR on "
            "the PDF.",
            pages=pages,
        ),
        "picture": tr(
            "Any text in the pictures on {pages} was not checked. Run OCR on the PDF.", pages=pages
        ),
        "unruled": tr(
            "A table on {pages} has no borders, so its rows were not checked as rows. Use docx or "
            "HTML.",
            pages=pages,
        ),
        "struck": tr(
            "Words on {pages} look struck out, but were checked as if they stood. Use a clean "
            "copy.",
            pages=pages,
        ),
    }[fault]


def _named_pages(numbers: list[int]) -> str:
    """As "page 3", or "pages 1, 4 to 9 and 12"."""
    spans: list[str] = []
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in pairs]
        spans += [tr("{first} to {last}", first=run[0], last=run[-1])] if len(run) > 2 else run
    return tr_n(
        "page {numbers}", "pages {numbers}", len(numbers), numbers=listed(spans, len(spans))
    )


def _is_damaged(page: Page) -> bool:
    """Whether it has content that does not unpack."""
    streams = map(resolve1, page.page_obj.contents)
    return any(
        s is None or (resolve1(s.get("Length", 0)) > 50 and not s.get_data()) for s in streams
    )


def _has_large_picture(page: Page) -> bool:
    """A picture with much text on it is a background, or a scan that has had OCR."""
    return sum(
        image["width"] * image["height"]
        for image in page.images
        if image["width"] > page.width / 3
        and sum(is_inside(char, box_of(image)) for char in page.chars) < 100
    ) > float(page.width * page.height / 4)


def _has_unruled_table(page: Page, blocks: list[Line | Row]) -> bool:
    """Whether several pieces of text begin to the right of the last, and no lower."""
    lines = [b for b in blocks if isinstance(b, Line) and 0.06 < b.top / page.height < 0.94]
    beside = sum(b.top < a.top and b.left > a.left + a.width for a, b in pairwise(lines))
    return beside + sum(line.gaps for line in lines) > 2


def _has_struck_text(page: Page) -> bool:
    strokes = defaultdict(list)
    for rule in (*page.lines, *page.rects):
        if rule["height"] < 2 < rule["width"]:
            strokes[round((rule["top"] + rule["bottom"]) / 2)].append(rule)
    return any(
        rule["x0"] < (char["x0"] + char["x1"]) / 2 < rule["x1"]
        for char in page.chars
        if char["text"].isalpha() and char["height"] < 30
        for y in range(
            round(char["top"] + char["height"] * 0.35), round(char["top"] + char["height"] * 0.65)
        )
        for rule in strokes.get(y, ())
    )
