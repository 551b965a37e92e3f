"""A PDF's text, without page furniture, and with its lines joined into paragraphs again."""

import io
import logging
import re
import unicodedata
from collections import Counter

from pypdf import PdfReader
from pypdf.errors import FileNotDecryptedError

from privcore.errors import BadInput
from privcore.policy.document.language import HAN
from privcore.policy.document.sentences import MARKER

_MOST_PAGES = 1000
_PAGE_NUMBER = re.compile(r"(?i)(?:page|第)?[\s\d/页共\-–]*(?:of\s*\d+)?")

logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It reports repairs that need no action.


def pdf_text(data: bytes) -> str:
    try:
        document = PdfReader(io.BytesIO(data))
        too_long = len(document.pages) > _MOST_PAGES
        texts = [] if too_long else [page.extract_text() for page in document.pages]
    except FileNotDecryptedError:
        raise BadInput("The PDF has a password. Save a copy without one.") from None
    except Exception:  # A damaged PDF can make the reader fail in almost any way.
        raise BadInput(
            "The PDF is damaged or protected. Export it again, or paste its text."
        ) from None
    if too_long:
        raise BadInput(f"The PDF has over {_MOST_PAGES:,} pages. Split it.")
    if sum(len(text.strip()) < 20 for text in texts) * 2 > len(texts) or not texts:
        raise BadInput(
            "The PDF is a scan with no text, so it was not checked. Run OCR on it first."
        )
    # Ligatures and look-alike radicals come from the font, not from the author.
    texts = [
        re.sub("[\ufb00-\ufb06\u2e80-\u2fdf]", lambda m: unicodedata.normalize("NFKC", m[0]), t)
        for t in texts
    ]
    return _rejoin(
        _without_furniture(
            [[own for line in t.splitlines() if (own := line.strip())] for t in texts]
        )
    )


def _without_furniture(pages: list[list[str]]) -> list[str]:
    """Drop lines at a page's edge that are page numbers, or that most pages repeat."""

    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line)

    repeats = Counter(own for page in pages for own in set(map(shape, page[:2] + page[-2:])))
    return [
        line
        for page in pages
        for n, line in enumerate(page)
        if 2 <= n < len(page) - 2
        or not (_PAGE_NUMBER.fullmatch(line) or repeats[shape(line)] > max(len(pages) / 2, 1))
    ]


def _rejoin(lines: list[str]) -> str:
    full = 0.7 * sorted(map(len, lines))[len(lines) * 9 // 10] if lines else 0
    parts = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        wraps = (
            following
            and (len(line) >= full or following[0].islower())
            and line[-1] not in ":："
            and not MARKER.match(following)
        )
        if not wraps:
            parts.append(line + "\n")
        elif re.search(r"[a-z]-$", line) and following[0].islower():
            # "third-party" keeps its hyphen; "infor-mation" does not.
            parts.append(line if re.search(r"(?i)\b(?:third|non|de|e|opt)-$", line) else line[:-1])
        else:
            parts.append(line if HAN.search(line[-2:] + following[0]) else line + " ")
    return "".join(parts)
