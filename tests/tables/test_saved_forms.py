"""However a table was saved, and whether it is loaded or streamed, the release is the same."""

import csv
import io
import random

import pandas as pd
import pytest
import xlsxwriter
import xlwt

from privcore import BadInput, anonymize, audit, read_table
from privcore.anonymity.backends import stream
from privcore.anonymity.backends.large_file import LargeFile
from privcore.tables.read.reading import ReadOptions

draw = random.Random(0)
HEADER = ["name", "age", "sex", "visit date", "reason", "reading"]
ROWS = [
    [
        f"Person {n}",
        str(draw.randint(20, 60)),
        draw.choice("FM"),
        f"2024/{draw.randint(1, 12)}/{draw.randint(1, 28)}",
        # The first rows are plain ASCII, so that they do not show the encoding.
        draw.choice(["flu", 'a "bad", cough', "two\nlines", "a;b", "感冒" if n > 200 else ""]),
        f"{draw.randint(1, 90)}.5",
    ]
    for n in range(400)
]


def text(rows=None, **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n"} | dialect).writerows(rows or [HEADER, *ROWS])
    return out.getvalue()


TOTAL = ["Total", "", "", "", "", "18000"]
FORMS = {
    **{
        name: text().encode(name)
        for name in ("utf-8-sig", "utf-16", "utf-16-le", "gb18030", "big5")
    },
    **{repr(mark): text(delimiter=mark).encode() for mark in ";\t|，"},
    "quoted": text(quoting=csv.QUOTE_ALL).encode(),
    "crlf": text(lineterminator="\r\n").encode(),
    "cr": text(lineterminator="\r", quoting=csv.QUOTE_ALL).encode(),
    "no last line end": text().rstrip().encode(),
    "title": text([["Visits in 2024"], [], ["Exported:", "2025-01-01"], HEADER, *ROWS]).encode(),
    "empty rows": text([HEADER, *ROWS[:300], [], [""] * 6, ["  "], *ROWS[300:], []]).encode(),
    "repeated header": text([HEADER, *ROWS[:300], HEADER, *ROWS[300:]]).encode(),
    "totals": text([HEADER, *ROWS[:300], TOTAL, *ROWS[300:], TOTAL, ["Source: clinic"]]).encode(),
    "trailing separator": text([[*row, ""] for row in (HEADER, *ROWS)]).encode(),
    "decimal comma": text(
        [HEADER, *([*r[:5], r[5].replace(".", ",")] for r in ROWS)], delimiter=";"
    ).encode(),
}


def result(source, out):
    release = anonymize(source, k=5, suppress=0.05)
    release.save(out)
    figures = release.to_dict()
    del figures["warnings"]
    rows = pd.read_csv(out, dtype=str, keep_default_na=False)
    return (
        figures | {"loss": round(release.loss, 9), "average_risk": None},
        list(rows),
        sorted(rows.to_numpy().tolist()),
    )


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    (folder / "in.csv").write_bytes(text().encode())
    return result(folder / "in.csv", folder / "out.csv")


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(stream, "_BLOCK_BYTES", 1500)
    monkeypatch.setattr(stream, "EDGE_ROWS", 40)


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize("form", FORMS)
def test_text_files(clean, tmp_path, form, streamed):
    (path := tmp_path / "in.csv").write_bytes(FORMS[form])
    assert result(LargeFile(path, ReadOptions()) if streamed else path, tmp_path / "o.csv") == clean


def test_a_workbook_and_a_parquet_file(clean, tmp_path):
    table = pd.DataFrame(ROWS, columns=HEADER).astype({"age": int, "reading": float})
    table.to_excel(tmp_path / "in.xlsx", index=False, startrow=2)
    table.to_parquet(tmp_path / "in.parquet")
    for source in (tmp_path / "in.xlsx", LargeFile(tmp_path / "in.parquet", ReadOptions())):
        assert result(source, tmp_path / "o.csv") == clean


@pytest.mark.parametrize(
    ("line", "cause"),
    [("x,1\n", "Row 402 has 2 cells"), ('x,1,F,2024/1/1,"open,1\n', "is never closed")],
)
def test_a_broken_line_gets_one_message(tmp_path, line, cause):
    (path := tmp_path / "in.csv").write_bytes((text() + line + text(ROWS[:3])).encode())
    messages = set()
    for open_it in (lambda: path, lambda: LargeFile(path, ReadOptions())):
        with pytest.raises(BadInput, match=cause) as refusal:
            audit(open_it())
        messages.add(str(refusal.value))
    assert len(messages) == 1


def test_a_category_named_total_is_no_subtotal(tmp_path):
    (tmp_path / "in.csv").write_text("kind,age\n" + "Total,70\nPartial,65\n" * 4 + "Total,71\n")
    assert len(read_table(tmp_path / "in.csv")) == 9


def test_formulas_that_a_library_stored_as_zero_are_refused(tmp_path):
    def write(rows):
        with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
            sheet = book.add_worksheet()
            for number, row in enumerate([["sex", "age"], *rows]):
                sheet.write_row(number, 0, row)
        return tmp_path / "in.xlsx"

    with pytest.raises(BadInput, match="formulas in age"):
        read_table(write([["F", "=2024-1950"], ["M", "=2024-1960"]]))
    assert len(read_table(write([["F", 74], ["M", 64], ["Total", "=SUM(B2:B3)"]]))) == 2


def test_xls_shows_hidden_columns_and_padded_numbers(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for number, row in enumerate([["zip", "x"], [2139, "ok"], [2139, "ok"]]):
        sheet.write(number, 0, row[0], xlwt.easyxf(num_format_str="00000"))
        sheet.write(number, 1, row[1])
    sheet.col(1).hidden = True
    book.save(tmp_path / "in.xls")
    assert anonymize(tmp_path / "in.xls", k=2).to_frame().to_dict("list") == {"zip": ["02139"] * 2}


@pytest.mark.parametrize(
    "page",
    [
        "<html><table><tr><td colspan=2>名册<tr><th>班级<th>性别"
        "<tr><td rowspan=2>一班<td>男<tr><td><b>女</b>&nbsp;</table>",
        '<?xml version="1.0"?><Workbook><Worksheet><Table>'
        "<Row><Cell><Data>班级</Data></Cell><Cell><Data>性别</Data></Cell></Row>"
        '<Row><Cell ss:MergeDown="1"><Data>一班</Data></Cell><Cell><Data>男</Data></Cell></Row>'
        '<Row><Cell ss:Index="2"><Data>女</Data></Cell></Row></Table></Worksheet></Workbook>',
    ],
)
def test_a_table_exported_by_a_web_system(tmp_path, page):
    (tmp_path / "in.xls").write_bytes(page.encode("gb18030"))
    assert read_table(tmp_path / "in.xls").to_pandas().to_dict("list") == {
        "班级": ["一班", "一班"],
        "性别": ["男", "女"],
    }


STAFF = [
    [name, "FM"[n % 2], str(30 + n), "Sales", "500"]
    for n, name in enumerate(
        f"{a} {b}"
        for a in ("Linda", "Brian", "Alice")
        for b in ("Harris", "Jones", "Patel", "Evans")
    )
]
COLUMNS = ["Name", "Sex", "Age", "Department", "Amount"]


@pytest.mark.parametrize(
    "rows",
    [
        [COLUMNS, *STAFF, ["Grand Total (12 records)", "", "", "", "6000"]],
        [COLUMNS, *STAFF, ["合计（大写）", "陆仟元整", "", "", ""], ["领导签字："]],
        [COLUMNS, *STAFF, [], ["Confidential - do not distribute"], ["*** End of report ***"]],
        [COLUMNS, ["North Region", *[""] * 4], *STAFF[:6], ["Page 1 of 2"], *STAFF[6:]],
        [COLUMNS, ["----"] * 5, *STAFF],
        [COLUMNS, ["甲", "1", "2", "3", "4"], *STAFF],
        [["Prepared by:", "Jane Holt", "Date:", "5 March 2024", "Page 1"], COLUMNS, *STAFF],
        [["Ngozi Okonjo", "", "", "Sales", ""], *STAFF[1:]],
        [COLUMNS, *STAFF[:5], ["Ngozi Okonjo", *[""] * 4], *STAFF[7:], ["Tom Hill", *[""] * 4]],
    ],
)
def test_only_records_are_counted_and_none_is_lost(tmp_path, rows):
    (tmp_path / "in.csv").write_text(text(rows), encoding="utf-8")
    assert len(read_table(tmp_path / "in.csv")) == 12


def test_pages_and_hidden_columns_of_a_web_table(tmp_path):
    page = (
        '<table><tr><td>sex<td class="h">x<tr><td>F<td class="h">1<tr><td>F<td class="h">2</table>'
    )
    (tmp_path / "in.xls").write_text("<style>.h {display: none}</style>" + page * 2)
    assert anonymize(tmp_path / "in.xls", k=4).to_frame().to_dict("list") == {"sex": ["F"] * 4}
