import io
import json
import zipfile

import pytest

from privcore import BadInput
from privcore.compliance import rulings as compliance
from privcore.policy.analysis import analyze
from privcore.policy.document.reading import read_document
from privcore.policy.extract.english import model, pipeline
from privcore.present.compliance_text import compliance_verdict, rulings_table
from privcore.present.policy_report import policy_report
from privcore.present.policy_text import grouped, left_to_read
from privcore.resources import SAMPLES
from tests.policy.reading import stated
from tests.tables_for_tests import REFERENCE, SCHOOL_REGISTER, needs_reference_data

MEANT = {"collect name", "collect age", "not share email address > advertiser"}


def docx(body):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as package:
        package.writestr(
            "word/document.xml", f'<document xmlns="urn:w"><body>{body}</body></document>'
        )
    return out.getvalue()


def pdf(*pages):
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for n, lines in enumerate(pages):
        stream = (
            "BT /F 10 Tf 14 TL 50 700 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
        )
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources{font}/Contents "
            f"{4 + 2 * n} 0 R>>"
        )
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\nstartxref\n0\n%%EOF".encode()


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
    assert stated(read_document(data)) == MEANT


def test_a_table_header_is_carried_into_its_rows():
    markup = b"<table><tr><th>Purpose<th>Data<th>Recipient"
    markup += b"<tr><td>Ads<td><ul><li>Age<li>Gender</ul><td>Sponsors</table>"
    assert stated(read_document(markup)) == {"share age > sponsor", "share gender > sponsor"}


def test_chinese_in_gb18030():
    assert stated(read_document("我们不会收集您的通讯录。".encode("gb18030"))) == {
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
        analyze(read_document(data))


@pytest.mark.parametrize(
    ("sample", "contradicted"), [("contradictory", 3), ("subtle", 1), ("clean", 0), ("chinese", 2)]
)
def test_the_samples(sample, contradicted):
    analysis = analyze(read_document((SAMPLES / f"policy_{sample}.md").read_bytes()))
    groups = grouped(analysis.findings)
    assert not analysis.unread
    assert sum(group.kind == "contradiction" for group in groups) == contradicted


@needs_reference_data
def test_real_html_policies_yield_their_lists_and_tables():
    for path in (REFERENCE / "policies" / "html").iterdir():
        statements = analyze(read_document(path.read_bytes(), path.name)).statements
        carried = [s for s in statements if s.sentence.lead_in or s.sentence.header is not None]
        assert len(carried) >= 10, path.name


def test_the_command_goes_on_past_a_bad_file(run, tmp_path):
    (tmp_path / "menu.txt").write_text("The soup of the day is leek.")
    clash = SAMPLES / "policy_contradictory.md"
    status, out, _ = run("policy", "--json", tmp_path / "missing.txt", tmp_path / "menu.txt", clash)
    missing, menu, policy = map(json.loads, out.splitlines())
    assert (status, set(missing), "nothing was checked" in menu["warnings"][0]) == (
        2,
        {"source", "error"},
        True,
    )
    finding = policy["findings"][0]
    assert [
        policy["statements"][finding[side]]["negated"] for side in ("positive", "negative")
    ] == [False, True]
    assert [run("policy", *flags, clash)[0] for flags in ([], ["--strict"])] == [0, 1]
    assert "No contradiction" not in run("policy", tmp_path / "menu.txt")[1]


def test_without_the_model_the_message_says_what_to_do(monkeypatch):
    monkeypatch.setattr(pipeline, "find_model", lambda: None)
    monkeypatch.setattr(pipeline, "parser", pipeline.parser.__wrapped__)
    with pytest.raises(model.ModelMissing, match="privcore setup"):
        analyze("We collect your name.")
    assert stated("我们会收集您的姓名。") == {"collect name"}


POLICY = """We never share your location with advertisers. We do not share your phone number with
third parties without your consent. We share your age with advertisers.
We do not sell your gender."""


@pytest.mark.parametrize(
    ("recipient", "statuses"),
    [
        ("ad networks", ["denied", "conditional", "disclosed", "not mentioned"]),
        ("research partner", ["not mentioned", "conditional", "not mentioned", "not mentioned"]),
        ("the public", ["denied", "conditional", "not mentioned", "not mentioned"]),
    ],
)
def test_a_table_against_a_policy(run, tmp_path, recipient, statuses):
    (tmp_path / "policy.txt").write_text(POLICY)
    (tmp_path / "table.csv").write_text(
        "纬度,c2,Age,sex\n31.2304,14400012345,30,F\n39.9042,14400012346,40,M\n"
    )
    command = [
        "check",
        tmp_path / "table.csv",
        "--policy",
        tmp_path / "policy.txt",
        "--recipient",
        recipient,
        "--json",
    ]
    found = json.loads(run(*command)[1])
    assert [column["status"] for column in found["columns"]] == statuses
    paths = [conflict["path"] for conflict in found["conflicts"]]
    assert paths == [["latitude and longitude", "precise location", "geographic location"]] * (
        statuses[0] == "denied"
    )
    assert json.loads(run(*command, "--identifier", "纬度")[1])["conflicts"] == []


def test_the_chinese_samples_against_each_other(run):
    out = run(
        "check",
        SCHOOL_REGISTER,
        "--policy",
        SAMPLES / "policy_chinese.md",
        "--recipient",
        "广告商",
        "--json",
    )[1]
    assert [conflict["column"] for conflict in json.loads(out)["conflicts"]] == [
        "身份证号",
        "家长电话",
        "健康状况",
    ]


@pytest.mark.parametrize("unread", [[], ["We do not share, as a rule of the house, much at all."]])
def test_a_table_is_not_cleared_past_a_denial_that_could_not_be_read(unread):
    analysis = analyze(" ".join(["We share your age with advertisers.", *unread]))
    rulings = compliance.check({"Age": "age"}, analysis, "advertiser")
    assert compliance_verdict(rulings, "advertiser").tone == ("caution" if unread else "open")
    assert list(rulings_table(rulings)["Sentence"])[1:] == unread
    assert left_to_read(analysis, ()) == "Read 1 denial yourself." * len(unread)


def test_every_denial_is_shown_and_no_policy_is_passed(run, tmp_path):
    (tmp_path / "policy.txt").write_text(
        "We collect your age. We do not sell your name. We do not sell your name."
    )
    out = run("policy", tmp_path / "policy.txt")[1]
    assert out.count("No clash found: We do not sell your name.") == 1
    report = policy_report("policy", analyze((tmp_path / "policy.txt").read_text()), (), 0)
    assert "Not a clearance. No contradiction was found." in report
