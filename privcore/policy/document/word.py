"""The text that a docx file shows: its body, then its notes, diagrams, headers and footers.

mammoth drops text inside any element that it does not know, and reads hidden text. So it is given
one part that holds all of the visible text, in elements that it knows.
"""

import io
import posixpath
from collections.abc import Callable, Iterator
from dataclasses import replace
from urllib.parse import unquote
from zipfile import ZipFile

import mammoth
from lxml import etree
from lxml.etree import _Element as Element

from privcore.errors import BadInput
from privcore.files.limits import check_unpacked_size
from privcore.language import constant, tr
from privcore.policy.document.html import read_html
from privcore.policy.document.text import Document, check_length

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_KNOWN_TO_MAMMOTH = ("document", "body", "tbl", "tr", "tc", "p", "r", "t")
_POINTERS = ("footnoteReference", "endnoteReference", "inline", "anchor", "imagedata")
_STYLE_MAP = """
p.List => ul > li:fresh
p.Title => h1:fresh
p[style-name='Title'] => h1:fresh
p[style-name^='Heading'] => h1:fresh
p[style-name^='List'] => ul > li:fresh
"""
_LARGE_PICTURE = 20 * 914_400**2  # Square inches, in Word's unit.

_EMBEDDED = constant("An embedded file or chart was not checked. Paste its text into the document.")
_PICTURE = constant("Any text in the document's large pictures was not checked. Run OCR on them.")


def read_docx(data: bytes, read_embedded: Callable[[bytes], Document]) -> Document:
    try:
        with ZipFile(io.BytesIO(data)) as package:
            check_unpacked_size(sum(member.file_size for member in package.infolist()))
            simplified, unread = _simplified(package, read_embedded)
        markup = mammoth.convert_to_html(simplified, style_map=_STYLE_MAP).value
    except BadInput:
        raise
    except Exception:  # A damaged file can make the readers fail in almost any way.
        raise BadInput(
            tr("The file is not a Word document, or it is damaged. Save it again as docx.")
        ) from None
    return replace(read_html(markup), unread=tuple(dict.fromkeys(unread)))


def _simplified(
    package: ZipFile, read_embedded: Callable[[bytes], Document]
) -> tuple[io.BytesIO, list[str]]:
    main = {kind: path for _, kind, path in _related(package, "")}.get("officeDocument")
    related = list(_related(package, main := main or "word/document.xml"))
    kinds = {path: kind for _, kind, path in related}

    def parts(*wanted: str) -> list[Element]:
        return [_parse(package, path) for path, kind in kinds.items() if kind in wanted]

    document, styles = _parse(package, main), parts("styles")
    (body,) = document.findall("{*}body")
    margins = parts("diagramData", "header", "footer")
    body.extend(parts("footnotes", "endnotes"))
    body.extend({"".join(part.itertext()): part for part in margins}.values())
    _remove_unseen(body, styles)
    unread = list(_unreadable(body))
    paths = {key: path for key, _, path in related}
    for chunk in list(body.iter("{*}altChunk")):
        try:
            embedded = read_embedded(package.read(paths.pop(_attribute(chunk, "id"))))
        except (BadInput, KeyError):
            embedded = Document("", unread=(_EMBEDDED,))
        unread += embedded.unread
        chunk.tag, run = _W + "p", etree.SubElement(chunk, _W + "r")
        for line in embedded.text.splitlines():
            etree.SubElement(run, _W + "t").text = line
            etree.SubElement(run, _W + "br")
    check_length(sum(len(text.text or "") for text in body.iter("{*}t")))
    _use_known_elements(body)
    with ZipFile(out := io.BytesIO(), "w") as simplified:
        for root in {r.tag: r for r in (document, *styles, *parts("numbering"))}.values():
            simplified.writestr(f"word/{etree.QName(root).localname}.xml", etree.tostring(root))
    return out, unread


def _remove_unseen(body: Element, styles: list[Element]) -> None:
    hiding = {
        _attribute(style, "styleId"): _hiding(style)
        for part in styles
        for style in part.iter("{*}style")
    }
    unseen = [e for e in body.iter("{*}del", "{*}moveFrom") if len(e)]
    unseen += body.iterfind(".//{*}trPr/{*}del/../..")
    unseen += [copy for forms in body.iter("{*}AlternateContent") for copy in forms[1:]]
    for paragraph in body.iter("{*}p"):
        inherited = hiding.get(_attribute(paragraph.find("{*}pPr/{*}pStyle"), "val"), {})
        for run in paragraph.iter("{*}r"):
            styled = hiding.get(_attribute(run.find("{*}rPr/{*}rStyle"), "val"), {})
            if any((inherited | styled | _hiding(run)).values()):
                unseen.append(run)
    for element in unseen:
        element.tag = "unseen"
    # `rt` is a pronunciation above a word.
    etree.strip_elements(body, "unseen", "{*}rt")
    for kind in ("footnote", "endnote"):
        cited = {_attribute(mark, "id") for mark in body.iter(f"{{*}}{kind}Reference")}
        for note in list(body.iter("{*}" + kind)):
            if _attribute(note, "id") not in cited:
                note.clear()


def _hiding(owner: Element) -> dict[str, bool]:
    """Which of the properties that hide or strike text a run or a style sets, and to what."""
    return {
        str(flag.tag): _attribute(flag, "val") not in ("0", "false", "off")
        for properties in owner.iterchildren("{*}rPr")
        for flag in properties.iterchildren("{*}vanish", "{*}strike", "{*}dstrike")
    }


def _unreadable(body: Element) -> Iterator[str]:
    yield from (_EMBEDDED for _ in body.iter("{*}OLEObject", "{*}chart", "{*}subDoc"))
    for size in body.iterfind(".//{*}pic/{*}spPr/{*}xfrm/{*}ext"):
        if float(size.get("cx", 0)) * float(size.get("cy", 0)) > _LARGE_PICTURE:
            yield _PICTURE


def _use_known_elements(body: Element) -> None:
    for box in reversed(list(body.iter("{*}txbxContent"))):
        for paragraph in box.iterancestors("{*}p"):
            paragraph.addnext(box)  # Left in place, it would cut its paragraph's sentence in two.
            break
    for element in body.iter("{*}br", "{*}cr", "{*}ptab"):
        # A sentence goes on past the end of a page or a column.
        is_line_end = _attribute(element, "type") not in ("page", "column")
        element.tag = _W + ("br" if is_line_end and element.tag != _W + "ptab" else "tab")
    for numbering in body.iterfind(".//{*}p/{*}pPr/{*}numPr"):
        if _attribute(numbering.find("{*}numId"), "val") != "0":
            # An item at any depth. A style of its own comes first, and so prevails.
            numbering.addnext(etree.Element(_W + "pStyle", {_W + "val": "List"}))
    etree.SubElement(body, _W + "p")  # For the text of a last paragraph whose mark was deleted.
    etree.strip_tags(body, "{*}hyperlink")
    holders: set[Element] = set()
    for text in body.iter("{*}t"):
        holders.update((text, *text.iterancestors()))
    for element in holders:
        name = etree.QName(element).localname
        element.tag = _W + (name if name in _KNOWN_TO_MAMMOTH else "customXml")
    # What is left of these has no text, and points to parts that mammoth is not given.
    etree.strip_elements(body, *("{*}" + name for name in _POINTERS))


def _related(package: ZipFile, part: str) -> Iterator[tuple[str, str, str]]:
    """The id, kind and path of each part of the package that a part refers to."""
    folder, name = posixpath.split(part)
    paths = {path.lower(): path for path in package.namelist()}
    if listing := paths.get(posixpath.join(folder, "_rels", name + ".rels").lower()):
        for link in _parse(package, listing):
            target = posixpath.join("/", folder, unquote(link.get("Target", "")))
            if path := paths.get(posixpath.normpath(target).lstrip("/").lower()):
                yield link.get("Id", ""), posixpath.basename(link.get("Type", "")), path


def _parse(package: ZipFile, path: str) -> Element:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, huge_tree=True)
    return etree.fromstring(package.read(path), parser)


def _attribute(element: Element | None, name: str) -> str:
    """By local name, as strict and transitional files differ in their namespaces."""
    items = () if element is None else element.items()
    return next((value for key, value in items if key.rpartition("}")[2] == name), "")
