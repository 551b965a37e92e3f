"""Small docx and PDF files, written out so that a test can hold exactly one feature."""

import io
import zipfile

_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_ROOTS = {"header": "hdr", "footer": "ftr"}


def docx(body, **parts):
    """Each keyword is the kind of a related part, and its id. Bytes are stored as they are."""

    def xml(root, content):
        return f'<{root} xmlns="{_WORD}" xmlns:w="{_WORD}" xmlns:r="{_LINKS}">{content}</{root}>'

    links = "".join(
        f'<Relationship Id="{kind}" Type="{_LINKS}/{kind}" Target="{kind}.xml"/>' for kind in parts
    )
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as package:
        package.writestr("word/document.xml", xml("document", f"<body>{body}</body>"))
        package.writestr("word/_rels/document.xml.rels", f"<Relationships>{links}</Relationships>")
        for kind, part in parts.items():
            content = part if isinstance(part, bytes) else xml(_ROOTS.get(kind, kind), part)
            package.writestr(f"word/{kind}.xml", content)
    return out.getvalue()


def pdf(*pages, extra=""):
    """A page is a list of lines, or its drawing operators. `extra` joins each page's keys."""
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for n, page in enumerate(pages):
        stream = page if isinstance(page, str) else lines_at(50, 700, *page)
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources{font}/Contents "
            f"{4 + 2 * n} 0 R{extra}>>"
        )
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    trailer = f"<</Root 1 0 R/Size {len(objects) + 1}>>"
    return f"%PDF-1.4\n{body}trailer\n{trailer}\nstartxref\n0\n%%EOF".encode()


def lines_at(x, y, *lines):
    return f"BT /F 10 Tf 14 TL {x} {y} Td " + " ".join(f"({s}) Tj T*" for s in lines) + " ET "
