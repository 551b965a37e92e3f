"""What a reader of a document sees is read once, and what they do not see is not read."""

import io
from pathlib import Path

import pytest
from pypdf import PdfWriter

from privcore import BadInput, analyze_policy
from privcore.policy.analysis import analyze
from privcore.policy.document.language import detect_language
from privcore.policy.document.reading import plain_text, read_document
from privcore.policy.document.sentences import split_sentences
from tests.policy.documents_for_tests import docx, lines_at, pdf
from tests.policy.reading import outcome, stated

SENTENCE = "We share your age with advertisers."
PICTURE = "q 500 0 0 500 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x\nEI Q "


def sample(name):
    return read_document((Path(__file__).with_name("documents") / name).read_bytes(), name)


def lines(data, name=""):
    return [line for line in read_document(data, name).text.splitlines() if line]


def run(text, properties=""):
    return f"<r><rPr>{properties}</rPr><t>{text}</t></r>"


def paragraph(text):
    return f"<p>{run(text)}</p>"


@pytest.mark.parametrize(
    "name",
    [
        "footnote.docx",
        "content-control.docx",
        "other-main-part.docx",
        "footer.html",
        "unclosed-item.html",
        "struck-out.html",
        "no-body-tag.html",
    ],
)
def test_the_contradiction_is_found(name):
    assert outcome(sample(name).text) == "C1"


def test_a_text_box_is_read_once():
    assert sample("text-box.docx").text.split("\n\n") == [
        "We collect your name when you open an account.",
        "Our promise",
        "We never sell your location",
        "We do not share your email address with advertisers",
        "We share your email address with advertisers.",
    ]


@pytest.mark.parametrize(
    ("name", "rules"), [("radical", ["C1", "C2", "C2", "C4"]), ("zhtable", ["C1", "C4"])]
)
def test_a_chinese_pdf_gives_what_its_docx_gives(name, rules):
    texts = [sample(f"{name}.{kind}").text for kind in ("pdf", "docx")]
    assert stated(texts[0]) == stated(texts[1])
    for text in texts:
        assert sorted(f.rule for f in analyze(text).findings if f.kind == "contradiction") == rules


def test_radicals_pasted_from_a_pdf_become_characters():
    assert plain_text("用\u2f3e的\u2ea0族") == "用户的民族"


@pytest.mark.parametrize(
    ("middle", "expected"),
    [
        (run("not ", "<vanish/>"), "We sell"),
        (run("not ", "<strike/>"), "We sell"),
        (run("not ", "<dstrike/>"), "We sell"),
        (run("not ", '<rStyle w:val="Unseen"/>'), "We sell"),
        (run("not ", '<rStyle w:val="Unseen"/><vanish w:val="0"/>'), "We not sell"),
        ("<del><r><delText>not </delText></r></del>", "We sell"),
        (f"<moveFrom>{run('not ')}</moveFrom><moveTo>{run('do ')}</moveTo>", "We do sell"),
        (f"<ins>{run('do ')}</ins>", "We do sell"),
        (f'<fldSimple w:instr="REF a">{run("do ")}</fldSimple>', "We do sell"),
        ("<r><instrText>REF a</instrText></r>", "We sell"),
        (f'<hyperlink r:id="gone">{run("do ")}</hyperlink>', "We do sell"),
        (f"<dir><sdt><sdtContent>{run('do ')}</sdtContent></sdt></dir>", "We do sell"),
        (f"<r><ruby><rt>{run('x')}</rt><rubyBase>{run('do ')}</rubyBase></ruby></r>", "We do sell"),
        (run("do") + '<r><br w:type="page"/></r>', "We do sell"),
        (run("do") + "<r><cr/></r>", "We do\nsell"),
        ('<r><commentReference w:id="1"/></r>', "We sell"),
        (f"<r><pict><txbxContent>{paragraph('Box')}</txbxContent></pict></r>", "We sell\n\nBox"),
    ],
)
def test_word_runs(middle, expected):
    data = docx(
        f"<p>{run('We ')}{middle}{run('sell')}</p>",
        styles='<style w:type="character" w:styleId="Unseen"><rPr><vanish/></rPr></style>',
        comments=f'<comment w:id="1">{paragraph("Remark")}</comment>',
    )
    assert read_document(data).text == expected


def test_word_notes_and_margins_follow_the_body_and_join_no_list():
    data = docx(
        f'<p><pPr><numPr/></pPr>{run("Item")}<r><endnoteReference w:id="2"/></r></p>',
        endnotes=f'<endnote w:id="2">{paragraph("Cited")}</endnote>'
        f'<endnote w:id="3">{paragraph("Not cited")}</endnote>',
        header=paragraph("Margin"),
        footer=paragraph("Margin"),
    )
    assert lines(data) == ["• Item", "Cited", "Margin"]


def test_word_merged_cells_and_deleted_rows():
    def row(first, second, merge="", properties=""):
        cell = f"<tc><tcPr>{merge}</tcPr>{paragraph(first)}</tc>"
        return f"<tr><trPr>{properties}</trPr>{cell}<tc>{paragraph(second)}</tc></tr>"

    rows = row("Recipient", "Data") + row("Sponsors", "Age", '<vMerge w:val="restart"/>')
    rows += row("", "Gender", "<vMerge/>") + row("Banks", "Name", properties="<del/>")
    assert lines(docx(f"<tbl>{rows}</tbl>")) == [
        "Recipient | Data",
        "Sponsors | Age",
        "Sponsors | Gender",
    ]


def test_a_file_embedded_in_word_is_read_or_named():
    body = paragraph("Before") + '<altChunk r:id="aFChunk"/>' + paragraph("After")
    assert lines(docx(body, aFChunk=b"<html><p>Within")) == ["Before", "Within", "After"]
    assert "embedded file" in read_document(docx(body, aFChunk=b"{\\rtf1 x}")).unread[0]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<p>a <span hidden>x</span><b style='DISPLAY: none'>x</b><s>x</s>b", ["a b"]),
        ("<p>a <span style='text-decoration:line-through'>x</span>b", ["a b"]),
        ("<details><summary>a</summary>b</details>", ["# a", "b"]),
        ("<button aria-controls=more>a</button><div id=more hidden>b</div>", ["a", "b"]),
        ("<p hidden>x<section>a</section>", ["a"]),
        ("<p hidden><b>x<p>a", ["a"]),
        ("<ul><li hidden><span>x<li>a</ul>", ["• a"]),
        ("<nav><a>x</a><p>a", ["a"]),
        ("<footer><a>x</a> | <a>x</a><p>a <a>b</a></footer>", ["a b"]),
        ("<p>a</body></html><p>b", ["a", "b"]),
        ("<pre>a\nb</pre>", ["a", "b"]),
        ("<div>" * 5000 + "a", ["a"]),
        ("<table><tr><td>a<td><table><tr><td>b<td>c</table>d</table>", ["a", "b | c", "d"]),
        ("<table><tr><th colspan=2>a<th>b<tr><td>c<td>d<td>e</table>", ["a | a | b", "c | d | e"]),
        ("<table><tr><td rowspan=2>Do it.<td>a<tr><td>b</table>", ["Do it. | a", "– | b"]),
    ],
    ids=lambda value: str(value)[:40],
)
def test_html(markup, expected):
    assert lines(markup.encode(), "policy.html") == expected


def test_html_names_what_it_may_show_but_does_not_hold():
    hidden = f"<p>a<div hidden>{SENTENCE}</div>".encode()
    assert read_document(hidden).unread == ()
    assert "page hides" in read_document(hidden + b"<script></script>").unread[0]
    assert "frame" in read_document(b"<p>a<iframe src=policy.html></iframe>").unread[0]


@pytest.mark.parametrize("saved_as", ["gb18030", "utf-8"])
def test_a_page_is_read_whatever_charset_it_declares(saved_as):
    text = "我们不会向第三方共享您的个人信息。"
    document = read_document(f"<meta charset=gb2312><p>{text}".encode(saved_as))
    assert (document.text, len(document.notes)) == (text, saved_as != "utf-8")


def test_a_part_in_another_language_is_named_and_keeps_the_verdict_amber():
    german = "Wir geben Ihre Daten an Werbepartner weiter und speichern sie dauerhaft.\n"
    analysis = analyze_policy("We collect your name when you register.\n" * 150 + german * 40)
    assert (analysis.verdict.tone, "not in English" in analysis.verdict.detail) == ("caution", True)
    assert [warning[:15] for warning in analysis.warnings] == ["Text near line "]


def test_a_web_archive():
    data = b'From: <Saved>\r\nContent-Type: multipart/related;\r\n\tboundary="b"\r\n\r\n--b\r\n'
    data += b"Content-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n"
    assert lines(data + b"<p>We don=E2=80=99t se=\r\nll\r\n--b--\r\n") == ["We don’t sell"]


def test_markdown_is_rendered_and_plain_text_is_not():
    text = "Title\n===\n\n3. a\tb\n\nWe ~~do not~~ sell <!-- x -->\n\n[^1]: 我们会共享。"
    assert lines(text.encode(), "a.md") == ["# Title", "• a b", "We sell", "[^1]: 我们会共享。"]
    assert read_document(text.encode(), "a.txt").text == plain_text(text) == text


def test_a_pdf_with_only_an_owner_password_is_read():
    def locked(password):
        writer = PdfWriter(clone_from=io.BytesIO(pdf([SENTENCE])))
        writer.encrypt(password, "owner", permissions_flag=0, algorithm="AES-128")
        writer.write(out := io.BytesIO())
        return out.getvalue()

    assert "We sell your email address to advertisers." in sample("aes.pdf").text
    assert lines(locked("")) == [SENTENCE]
    with pytest.raises(BadInput, match="has a password"):
        read_document(locked("secret"))


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_pdf_columns_are_read_one_after_the_other(turn):
    page = lines_at(50, 700, "We share your", "age with") + lines_at(300, 700, "advertisers.")
    assert lines(pdf(page, extra=f"/Rotate {turn}")) == [SENTENCE]


def test_a_running_header_and_typed_text_are_read_once():
    typed = "/Annots[<</Subtype/FreeText/Contents(Typed)>><</Subtype/Text/Contents(Remark)>>]"
    data = pdf(["Acme", "We share your", "1"], ["Acme", "age with advertisers.", "2"], extra=typed)
    assert lines(data) == [SENTENCE, "Typed", "Acme"]


def test_a_pdf_table_is_read_by_its_borders_or_named():
    cells = [("Recipient", "Data"), ("Sponsors", "Age"), ("Banks", "Name")]
    text = rules = ""
    for n, (left, right) in enumerate(cells):
        text += lines_at(55, 705 - 20 * n, left) + lines_at(205, 705 - 20 * n, right)
        rules += f"50 {700 - 20 * n} 150 20 re 200 {700 - 20 * n} 150 20 re S "
    assert lines(pdf(text + rules)) == [" | ".join(row) for row in cells]
    assert read_document(pdf(text + rules)).unread == ()
    assert "table on page 1 has no borders" in read_document(pdf(text)).unread[0]


@pytest.mark.parametrize(
    ("pages", "expected"),
    [
        ([[], PICTURE, PICTURE], "No text could be read on pages 3 and 4,"),
        ([PICTURE] * 3 + [[], PICTURE], "No text could be read on pages 2 to 4 and 6,"),
        ([PICTURE + lines_at(50, 700, SENTENCE)], "Any text in the pictures on page 2 "),
        ([lines_at(50, 700, SENTENCE) + "60 703 m 90 703 l S"], "Words on page 2 look struck"),
    ],
)
def test_pdf_pages_that_were_not_read_are_named(pages, expected):
    document = read_document(pdf([SENTENCE], *pages))
    assert SENTENCE in document.text
    assert [sentence[: len(expected)] for sentence in document.unread] == [expected]


def test_long_documents_are_refused():
    with pytest.raises(BadInput, match="nested too deeply"):
        read_document(b"<div>" * 20_000)
    with pytest.raises(BadInput, match="over 1,000 pages"):
        read_document(pdf(*[[]] * 1001))
    with pytest.raises(BadInput, match="over the limit"):
        read_document(docx(paragraph("a " * 1_000_001)))


@pytest.mark.parametrize("whom", ["advertisers in the U.S.", "advertisers such as Acme Inc."])
def test_a_sentence_can_end_in_an_abbreviation(whom):
    text = f"We share your email address with {whom} "
    assert outcome(text + "We never share your email address with advertisers.") == "C1"


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("We are in the U.K. Acme does not sell data.", 2),
        ("We sell data.[1] We keep it.", 2),
        ("We answer to the U.S. Department of Commerce.", 1),
        ('This is the policy of Acme Inc. ("We" or "Acme").', 1),
        ("We use partners, e.g. The Trade Desk.", 1),
    ],
)
def test_sentence_ends(text, count):
    assert len(split_sentences(text)) == count


def test_a_sentence_in_a_tables_first_row_is_read():
    assert "share age > advertiser" in stated(f"Sharing | {SENTENCE}\nKeeping | For a year.")


def test_short_texts_keep_their_language():
    texts = ("Security", "Data deletion", "We sell data.", "麦克风权限", "我們不會收集。")
    assert list(map(detect_language, texts)) == ["en", "en", "en", "zh", "zh"]


@pytest.mark.parametrize(
    "text", ["Kami tidak menjual data Anda.", "Vi deler ikke dine data.", "개인정보를 수집합니다."]
)
def test_one_sentence_in_another_language_is_refused(text):
    with pytest.raises(BadInput, match="not in English or Chinese"):
        detect_language(text)
