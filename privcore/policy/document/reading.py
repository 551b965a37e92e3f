"""A policy's text from a file: plain text, Markdown, HTML, PDF or docx."""

import html
import re
import unicodedata
from dataclasses import dataclass

from privcore.errors import BadInput
from privcore.files.encoding import guess_notes, to_utf8
from privcore.files.limits import check_file_size
from privcore.policy.document.html import html_text
from privcore.policy.document.word import docx_text

_HTML = re.compile(
    r"(?is)\s*(?:<!--.*?-->\s*|<\?xml[^>]*>\s*)*<(?:!doctype|html|head|body|div|p|h[1-6]|main"
    r"|section|article|ul|table|meta)\b"
)


@dataclass(frozen=True)
class Document:
    text: str
    notes: tuple[str, ...] = ()  # What was guessed in reading it.
    unread: tuple[str, ...] = ()  # A sentence for each part that could not be read.


def read_document(data: bytes, name: str = "", encoding: str | None = None) -> Document:
    check_file_size(len(data))
    if b"%PDF-" in data[:20]:
        from privcore.policy.document.pdf import pdf_text  # Slow to import.

        return Document(pdf_text(data))
    if data.startswith(b"PK\x03\x04"):
        return Document(docx_text(data))
    if data.startswith((b"\xd0\xcf\x11\xe0", b"{\\rtf", b"\x89PNG", b"\xff\xd8\xff")):
        raise BadInput("This kind of file cannot be read. Save it as docx, PDF, HTML or text.")
    utf8, used = to_utf8(data, encoding)
    text, notes = utf8.decode(), () if encoding else guess_notes(used)
    if len(re.findall("[\x00-\x08\x0e-\x1a]", text[:2000])) > 20:
        raise BadInput("The file is not a text document. Save it as docx, PDF, HTML or text.")
    if name.lower().endswith((".html", ".htm")) or _HTML.match(text[:5000]):
        return Document(html_text(text), notes)
    return Document(plain_text(text), notes)


def plain_text(text: str) -> str:
    """Text or Markdown, less the marks of emphasis and links. Lists and tables keep theirs."""
    text = re.sub("[\x00\u00ad\u200b\ufeff]", "", html.unescape(text)).replace("\u00a0", " ")
    text = re.sub(r"!?\[([^\[\]\n]{0,300})\]\([^()\s]{0,500}\)", r"\1", text)
    text = re.sub(
        r"(?<![A-Za-z0-9*])([*_]{1,3}|`)(?=[^\s*_])([^*_`\n]{1,500})\1(?![A-Za-z0-9*])", r"\2", text
    )
    return unicodedata.normalize("NFC", re.sub(r"(?m)^(?:> ?|```\w*$)", "", text))
