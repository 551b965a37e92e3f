import pytest

from privcore import BadInput
from privcore.policy.analysis import analyze
from privcore.policy.document.reading import read_document
from tests.policy.documents_for_tests import docx, pdf
from tests.policy.reading import stated
from tests.tables_for_tests import REFERENCE, needs_reference_data

MEANT = {"collect name", "collect age", "not share email address > advertiser"}


@pytest.mark.parametrize(
    "data",
    [
        b"We collect:\r\n- your name\r\n- your age\r\n\r\n"
        b"We do not share your email address with the\r\nadvertisers.",
        "# Policy\nWe **collect**:\n\n* your _name_\n* your age\n\n"
        "We don’t share [your email](x.md) with advertisers.".encode("utf-16"),
        b"<html><nav>We sell your photos.</nav><script>We sell your name.</script>"
        b"<p>We collect:<ul><li><p>your <b>name</b>"
        b"<li>your age</ul>We do&nbsp;not share your email with advertisers.",
        docx(
            "<p><r><t>We coll</t></r><r><t>ect:</t></r></p>"
            + "".join(
                f"<p><pPr><numPr/></pPr><r><t>your {item}</t></r></p>" for item in ("name", "age")
            )
            + "<p><r><t>We do not share your email with advertisers.</t></r></p>"
        ),
        pdf(
            [
                "Acme Privacy Policy",
                "We collect your name and your age. We do not share your",
                "Page 1 of 2",
            ],
            ["Acme Privacy Policy", "email address with adver-", "tisers.", "Page 2 of 2"],
        ),
    ],
    ids=["text", "markdown", "html", "docx", "pdf"],
)
def test_each_format_gives_the_same_statements(data):
    assert stated(read_document(data).text) == MEANT


def test_a_table_header_is_carried_into_its_rows():
    markup = b"<table><tr><th>Purpose<th>Data<th>Recipient"
    markup += b"<tr><td>Ads<td><ul><li>Age<li>Gender</ul><td>Sponsors</table>"
    assert stated(read_document(markup).text) == {"share age > sponsor", "share gender > sponsor"}


def test_chinese_in_gb18030():
    assert stated(read_document("我们不会收集您的通讯录。".encode("gb18030")).text) == {
        "not collect contact list"
    }


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pdf([], []), "a scan"),
        (b"%PDF-1.4 cut off", "damaged"),
        (b"PK\x03\x04", "not a Word document"),
        (
            b"Wir geben Ihre Daten nicht an Dritte weiter, und wir speichern sie nicht.",
            "not in English or Chinese",
        ),
        ("当社はお客様の個人情報を収集しません。".encode(), "not in English or Chinese"),
        (b" ", "empty"),
        (b"a " * 1_000_001, "over the limit"),
    ],
    ids=range(7),
)
def test_what_cannot_be_checked_says_so(data, message):
    with pytest.raises(BadInput, match=message):
        analyze(read_document(data).text)


@needs_reference_data
def test_real_html_policies_yield_their_lists_and_tables():
    for path in (REFERENCE / "policies" / "html").iterdir():
        statements = analyze(read_document(path.read_bytes(), path.name).text).statements
        carried = [s for s in statements if s.sentence.lead_in or s.sentence.header is not None]
        assert len(carried) >= 10, path.name


@pytest.mark.parametrize("text", ["Stichting Voorbeeld Postbus 1234, 2500 Den Haag", "Rights XII."])
def test_an_address_or_a_numeral_is_no_other_language(text):
    assert analyze(text).language == "en"
