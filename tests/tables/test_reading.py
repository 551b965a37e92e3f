import datetime as dt
import io
import zipfile

import openpyxl
import pandas as pd
import pytest
import xlwt

from privcore import BadInput
from privcore.files import limits
from privcore.tables.read import delimited
from privcore.tables.read.reading import ReadOptions, read_bytes

CLEAN = "age,zip,city\n34,02139,Boston\n51,10001,NA\n29,02139,Boston\n"
CELLS = {
    "age": ["34", "51", "29"],
    "zip": ["02139", "10001", "02139"],
    "city": ["Boston", "NA", "Boston"],
}


def read(data, **options):
    data = data.encode() if isinstance(data, str) else data
    return {c.name: c.cells() for c in read_bytes(data, ReadOptions(**options)).table.columns}


def saved(book):
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


@pytest.mark.parametrize(
    "text",
    [
        *(CLEAN.replace(",", separator) for separator in (",", ";", "\t", "|", "，", " , ", " ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", ",\n", "\n\n", "\n,,\n")),
        "\ufeff" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Clients, by city\n\n" + CLEAN,
        "Clients,,\nExported:,2024-01-31,\n,,\n" + CLEAN,
        "# Source: registry\n" + CLEAN + "Total,,\n注：合成数据\n",
        "```csv\n" + CLEAN + "```\n",
        ",Place,\n" + CLEAN,
        "age,Place,\n,zip,city\n" + CLEAN.partition("\n")[2],
        CLEAN.replace("city\n", "city\n(years),,\n"),
        CLEAN.replace("city\n", "city ,\n"),
        CLEAN.replace("NA\n", "NA\nage,zip,city\n"),
        "".join(f",{line}\n" for line in CLEAN.splitlines()),
        CLEAN.replace("Boston", ' "Boston\u00a0"', 1),
        CLEAN.replace("02139", '="02139"'),
        CLEAN.replace("34", "３４").replace("51", "51.0").replace("29", "2.9E+01"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(text):
    assert read(text) == CELLS


# A whole column of rare characters does not look like text, so these stand among ordinary cells.
AMONG = {"刘喆": "王小明", "𠮷田": "王小明", "£5 – l’été": "Français"}


@pytest.mark.parametrize("rows", [3, 500])
@pytest.mark.parametrize(
    ("encoding", "value"),
    [
        *(
            (e, v)
            for e in ("utf-8", "utf-16", "utf-16-le", "gb18030", "big5")
            for v in ("男", "男/女", "王小明", "台北市")
        ),
        *(("gb18030", value) for value in ("汉族", "陳大文", "刘喆", "𠮷田")),
        *(("cp1252", value) for value in ("Müller", "José", "Größe", "Français", "£5 – l’été")),
    ],
)
def test_encodings(encoding, value, rows):
    column = [AMONG.get(value, value)] * 19 + [value]
    text = "age,other\n" + "30,x\n" * rows + "".join(f"31,{cell}\n" for cell in column)
    assert read(text.encode(encoding))["other"][-1] == value


@pytest.mark.parametrize(
    ("name", "written", "expected"),
    [
        (
            "x",
            "2024年3月5日|2024/3/5|5 Mar 2024|March 5, 2024|20240305|2024-03-05T00:00",
            ["2024-03-05"] * 6,
        ),
        ("x", "31/01/2024|01/02/2024", ["2024-01-31", "2024-02-01"]),
        ("x", "1/31/2024 1:05 PM|01/02/2024", ["2024-01-31 13:05:00", "2024-01-02"]),
        ("x", "01/02/2024|03/04/2024", ["01/02/2024", "03/04/2024"]),
        ("出生年月", "1990.03|1990年3月|32937", ["1990-03", "1990-03", "1990-03-05"]),
        ("x", "12,5|1.234,5|3", ["12.5", "1234.5", "3"]),
        ("x", "1,234.5|1,250|-3", ["1234.5", "1250", "-3"]),
        ("x", "1.10|1.1|007|12E3", ["1.10", "1.1", "007", "12E3"]),
        ("x", "Jose\u0301|José|null|None", ["José", "José", "null", "None"]),
    ],
)
def test_spellings(name, written, expected):
    assert (
        read(f"sex;{name}\n" + "".join(f"F;{value}\n" for value in written.split("|")))[name]
        == expected
    )


def test_an_ambiguous_spelling_is_named_and_can_be_settled():
    text = "day;income\n01/02/2024;1.250\n03/04/2024;2.500\n"
    notes = " ".join(read_bytes(text.encode()).table.notes)
    assert "day could be day-first or month-first" in notes
    assert "income can be read two ways" in notes
    settled = read(text, date_order="day-first", decimal=".")
    assert (settled["day"][0], settled["income"][0]) == ("2024-02-01", "1.250")


def test_duplicate_and_missing_names():
    assert list(read(",age,age,age (2)\n0,1,2,3\n1,4,5,6\n")) == [
        "Column 1",
        "age",
        "age (3)",
        "age (2)",
    ]


def test_a_first_row_of_data_is_counted_and_not_taken_for_a_header():
    assert read(CLEAN.partition("\n")[2])["Column 2"] == CELLS["zip"]
    assert list(read("city,2023,2024\nLeeds,5,6\nYork,7,8\n")) == ["city", "2023", "2024"]
    assert list(read("disease,x\ngout,a\nasthma,b\n")) == ["disease", "x"]
    assert list(read("民族,x\n汉族,a\n回族,b\n")) == ["民族", "x"]
    assert list(read("Driver,x\nAnn Lee,a\nBo Chen,b\n")) == ["Driver", "x"]
    assert list(read("a,b\nc,d\ne,f\n", header_row=2)) == ["c", "d"]


@pytest.mark.parametrize("filler", [0, 400])
def test_quoted_line_breaks_and_stray_inch_marks_are_text(filler):
    text = "age,note\n" + "1,x\n" * filler + '2,"a, b\nc"\n3,5" nail\n4,"say ""hi"""\n'
    assert read(text)["note"][-3:] == ["a, b\nc", '5" nail', 'say "hi"']


@pytest.mark.parametrize("block", [7, 1 << 20])
@pytest.mark.parametrize("separator", [",", "，", " "])
def test_uneven_rows_keep_their_place_wherever_a_block_ends(monkeypatch, separator, block):
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", block)
    rows = ["age,note,", *["1,x,"] * 200, '2, "a,\nb"', '3,y,,"",', "", "4,z,", "5,w"]
    found = read("\r\n".join(rows).replace(",", separator), separator=separator)
    assert found["age"][-5:] == ["1", "2", "3", "4", "5"]
    assert found["note"][-4:] == [f"a{separator}\nb", "y", "z", "w"]


LONG = CLEAN + "1,2,x\n" * 400


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "empty"),
        ("age,zip\n", "no rows"),
        (CLEAN + "40,10001,New York, NY\n", "Row 5 has 4 cells"),
        (LONG + "40,10001,New York, NY\n", "Row 405 has 4 cells"),
        (LONG + "40,100", "Row 405 has 2 cells"),
        (CLEAN.replace("NA", '"NA'), "line 3 is never closed"),
        (LONG + '1,2,"a\n3,4,b\n5,6,"c\n', "line 405 is never closed"),
        ((LONG + '1,2,"a\n3,4,b\n').replace("\n", "\r"), "line 405 is never closed"),
        (LONG + '1,"a\n3,","b"c\n', "line 405 is never closed"),
        (LONG + '1,2,x,"a,"\n', "Row 405 has 4 cells"),
        ("a,b;c\n1,2;3\n", "Choose the separator"),
        (("sex\n" + "女\n" * 20).encode()[:-2], "Line 21 is not valid UTF-8"),
        (b"%PDF-1.7", "PDF"),
        (b"<html><table>", "web page"),
        (bytes(range(1, 128)) * 9, "not a table"),
        (b"PK\x03\x04 cut off", "damaged"),
        (b"\xd0\xcf\x11\xe0 cut off", "damaged"),
        (b"PAR1\x15\x04 cut off", "damaged"),
        (",".join(f"c{n}" for n in range(2001)), "limit of 2,000"),
    ],
)
def test_a_broken_file_gets_its_cause(data, message):
    with pytest.raises(BadInput, match=message):
        read(data)


def test_a_workbook_with_merged_cells_and_formats():
    book = workbook(
        ["名册"],
        ["班级", "邮编", "生日", "身高"],
        ["一班", 2139, dt.date(2010, 3, 5), 0.1 + 0.2],
        [None, 10001, "2011年4月6日", 2],
    )
    book.active.merge_cells("A1:D1")
    book.active.merge_cells("A3:A4")
    book.active["B3"].number_format = "00000"
    assert read(saved(book)) == {
        "班级": ["一班"] * 2,
        "邮编": ["02139", "10001"],
        "生日": ["2010-03-05", "2011-04-06"],
        "身高": ["0.3", "2"],
    }


def test_a_header_of_two_rows():
    book = workbook(
        ["姓名", "性别", "成绩"],
        [None, None, "语文", "数学"],
        ["甲", "男", 90, 80],
        ["乙", "女", 70, 60],
    )
    for cells in ("A1:A2", "B1:B2", "C1:D1"):
        book.active.merge_cells(cells)
    assert read(saved(book)) == {
        "姓名": ["甲", "乙"],
        "性别": ["男", "女"],
        "语文": ["90", "70"],
        "数学": ["80", "60"],
    }


def test_xls_skips_a_cover_sheet_and_says_so():
    book = xlwt.Workbook()
    book.add_sheet("Notes").write(0, 0, "Read me")
    sheet = book.add_sheet("Data")
    for row, line in enumerate(CLEAN.splitlines()):
        for column, cell in enumerate(line.split(",")):
            sheet.write(row, column, int(cell) if row and not column else cell)
    assert read(saved(book)) == CELLS
    assert read_bytes(saved(book)).table.notes == ("Only the sheet Data was read, not Notes.",)
    with pytest.raises(BadInput, match="Choose from Notes and Data"):
        read(saved(book), sheet="Other")


def test_parquet_types_become_text():
    table = pd.DataFrame(
        {
            "age": [34.0, None],
            "dob": pd.to_datetime(["1990-03-05", None]),
            "sex": pd.Categorical(["F", None], ["M", "F"]),
            "x": None,
        }
    )
    assert read(table.to_parquet()) == {
        "age": ["34", ""],
        "dob": ["1990-03-05", ""],
        "sex": ["F", ""],
        "x": ["", ""],
    }
    assert read(pd.DataFrame({"tags": [["a"], None]}).to_parquet()) == {"tags": ['["a"]', ""]}


def test_limits_are_refused_before_loading(monkeypatch):
    far = workbook(["age"], [1])
    far.active["ALL900000"] = 1
    with pytest.raises(BadInput, match="stray cells"):
        read(saved(far))
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(100_000))
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 50_000)
    with pytest.raises(BadInput, match="unpacks to"):
        read(bomb.getvalue())
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10)
    with pytest.raises(BadInput, match="over the limit"):
        read(CLEAN)
