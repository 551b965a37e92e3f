"""A policy's text from a file: plain text, Markdown, HTML, MHTML, PDF or docx."""

import email
import html
import re
from dataclasses import replace

from privcore.errors import BadInput
from privcore.files.encoding import guess_notes, to_utf8
from privcore.files.limits import check_file_size
from privcore.language import tr
from privcore.policy.document.characters import plain_characters
from privcore.policy.document.html import read_html
from privcore.policy.document.language import foreign_parts
from privcore.policy.document.text import Document as Document
from privcore.policy.document.text import check_length

_HTML = re.compile(
    r"(?is)\s*(?:(?><!--.*?-->)\s*|<\?xml[^>]*>\s*)*<(?:!doctype|html|head|body|div|p|h[1-6]|main"
    r"|section|article|ul|table|meta)\b"
)
_MHTML = re.compile(rb"(?i)(?:(?:[\w-]+:|[ \t]).*\n)*?content-type:\s*multipart/related")


def read_document(data: bytes, name: str = "", encoding: str | None = None) -> Document:
    check_file_size(len(data))
    if b"%PDF-" in data[:20]:
        from privcore.policy.document.pdf import read_pdf  # Slow to import, like the next.

        document = read_pdf(data)
    elif data.startswith(b"PK\x03\x04"):
        from privcore.policy.document.word import read_docx

        document = read_docx(data, _read_text_file)
    else:
        document = _read_text_file(data, name.lower(), encoding)
    text = plain_characters(document.text)
    return Document(text, document.notes, (*document.unread, *foreign_parts(text)))


def plain_text(text: str) -> str:
    """Text with its lines, numbering and tabs as written, less any marks of emphasis and links."""
    text = plain_characters(html.unescape(text))
    text = re.sub(r"!?\[([^\[\]\n]{0,300})\]\([^()\s]{0,500}\)", r"\1", text)
    text = re.sub(
        r"(?<![A-Za-z0-9*])([*_]{1,3}|`)(?=[^\s*_])([^*_`\n]{1,500})\1(?![A-Za-z0-9*])", r"\2", text
    )
    return re.sub(r"(?m)^(?:> ?|```\w*$)", "", text)


def _read_text_file(data: bytes, name: str = "", encoding: str | None = None) -> Document:
    if data.startswith((b"\xd0\xcf\x11\xe0", b"{\\rtf", b"\x89PNG", b"\xff\xd8\xff", b"PK\x03")):
        raise BadInput(tr("This kind of file cannot be read. Save it as docx, PDF, HTML or text."))
    if _MHTML.match(data[:5000]):
        return _read_mhtml(data, encoding)
    text, notes = _decoded(data, encoding)
    if len(re.findall("[\x00-\x08\x0e-\x1a]", text[:2000])) > 20:
        raise BadInput(tr("The file is not a text document. Save it as docx, PDF, HTML or text."))
    if name.endswith((".md", ".markdown")):
        return replace(_read_markdown(text), notes=notes)
    if name.endswith((".html", ".htm", ".xhtml")) or _HTML.match(text[:5000]):
        return replace(read_html(text), notes=notes)
    return Document(plain_text(text), notes)


def _decoded(data: bytes, encoding: str | None) -> tuple[str, tuple[str, ...]]:
    utf8, used = to_utf8(data, encoding)
    return utf8.decode(), () if encoding else guess_notes(used)


def _read_markdown(text: str) -> Document:
    from markdown_it import MarkdownIt

    text = re.sub(r"data:image/[\w+.-]+;base64,[\w+/=]+", "", text)
    check_length(len(text))
    # A footnote can look like a link's definition, which is not shown.
    parser = MarkdownIt("js-default", {"html": True, "breaks": True}).disable("reference")
    page = read_html(parser.render(plain_characters(text)))
    # CommonMark leaves the marks of emphasis that touch Chinese punctuation.
    return replace(page, text=page.text.replace("**", ""))


def _read_mhtml(data: bytes, encoding: str | None) -> Document:
    pages = [
        _decoded(content, encoding)
        for part in email.message_from_bytes(data).walk()
        if part.get_content_type() == "text/html"
        and isinstance(content := part.get_payload(decode=True), bytes)
    ]
    if not pages:
        raise BadInput(tr("The web archive holds no page. Save the page again as HTML."))
    return replace(read_html("<hr>".join(text for text, _ in pages)), notes=pages[0][1])
