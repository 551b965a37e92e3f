"""A docx file's body as text. Page headers and footers are in other parts, and so are left out."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree import ElementTree

from privcore.errors import BadInput
from privcore.files.limits import check_unpacked_size
from privcore.policy.document.html import table_row


def docx_text(data: bytes) -> str:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            check_unpacked_size(sum(member.file_size for member in package.infolist()))
            body = ElementTree.fromstring(package.read("word/document.xml"))
        return "\n".join(_lines(body))
    except (
        zipfile.BadZipFile,
        zlib.error,
        KeyError,
        ElementTree.ParseError,
        RuntimeError,
        EOFError,
    ):
        raise BadInput(
            "The file is not a Word document, or it is damaged. Save it again as docx."
        ) from None


def _lines(parent: ElementTree.Element) -> Iterator[str]:
    for element in parent:
        match element.tag.rpartition("}")[2]:
            case "p":
                yield from _paragraph(element)
            case "tbl":
                for row in element.findall("{*}tr"):
                    yield from table_row(
                        [list(filter(None, _lines(cell))) for cell in row.findall("{*}tc")]
                    )
                yield ""
            case "del":
                pass
            case _:
                yield from _lines(element)


def _paragraph(paragraph: ElementTree.Element) -> Iterator[str]:
    breaks = {"br": "\n", "cr": "\n", "tab": " ", "noBreakHyphen": "-"}
    tagged = ((part.tag.rpartition("}")[2], part) for part in paragraph.iter())
    text = "".join(
        part.text or "" if tag == "t" else breaks.get(tag, "") for tag, part in tagged
    ).strip()
    style = "".join(
        v for s in paragraph.findall("{*}pPr/{*}pStyle") for v in s.attrib.values()
    ).lower()
    if text and style.startswith(("heading", "title")):
        yield f"# {text}"
    elif text and (style.startswith("list") or paragraph.find("{*}pPr/{*}numPr") is not None):
        yield f"• {text}"
    elif text:
        yield from (text, "")
