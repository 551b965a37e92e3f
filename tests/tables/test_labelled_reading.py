import datetime as dt
import struct
import subprocess

import pandas as pd
import pytest

from privcore import BadInput, audit, read_table
from privcore.api.sources import open_file
from privcore.dp.declaring import declare, draft
from privcore.dp.rows import numbers_in
from privcore.tables.read.reading import ReadOptions, read_bytes
from privcore.tables.roles.suggestions import suggest
from privcore.tables.values.kinds import is_ordered, kind_of
from tests.tables.labelled_files import LABELS, PACKAGES, survey, write


def cells(path, **options):
    return {column.name: column.cells() for column in read_table(path, **options).columns}


@pytest.mark.parametrize("extension", ["sav", "zsav", "dta"])
def test_a_labelled_file_has_the_audit_of_the_same_table_in_csv(tmp_path, extension):
    # Under a name that gives nothing away.
    path = survey(tmp_path / f"a.{extension}").rename(tmp_path / "a.txt")
    found, expected = audit(path), audit(survey(tmp_path / "a.csv"))
    assert {LABELS[name]: role for name, role in found.roles.items()} == expected.roles
    assert (found.roles["Q2"], found.roles["V12"]) == ("quasi", "identifier")
    for figure in ("rows", "classes", "unique_rows", "k", "l", "t", "average_risk"):
        assert getattr(found, figure) == getattr(expected, figure)


def test_declared_missing_values_are_no_numbers_and_add_no_diversity(tmp_path):
    path = write(
        tmp_path / "a.sav",
        {"sex": ["F"] * 5, "income": [500, -1, -8, 99999999, None], "town": list("aabXX")},
        values={"income": {-1: "Not in universe"}},
        missing_ranges={"income": [{"lo": -9, "hi": -1}, 99999999], "town": ["X"]},
    )
    table = read_table(path)
    assert table["income"].cells() == [
        "500",
        "[missing: Not in universe]",
        "[missing: -8]",
        "[missing: 99999999]",
        "",
    ]
    assert table["town"].cells()[-1] == "[missing: X]"
    assert "declared missing in income and town" in table.notes[0]
    assert pd.Series(numbers_in(table["income"].values)).dropna().tolist() == [500]
    assert (kind_of(table["income"]), is_ordered(table["income"])) == ("number", True)
    assert suggest(table)["income"].role == "sensitive"
    assert audit(table, quasi=["sex"], sensitive=["income"]).l == 1
    assert audit(table, quasi=["income"]).classes == 5


def test_statas_missing_values_are_told_from_letters(tmp_path):
    columns = {"n": [1, "a", "z", None], "grade": list("azaz")}
    options = {"values": {"n": {"a": "Refused"}}, "missing_user_values": {"n": ["a", "z"]}}
    assert cells(write(tmp_path / "a.dta", columns, **options)) == {
        "n": ["1", "[missing: Refused]", "[missing: .z]", ""],
        "grade": list("azaz"),
    }


def test_codes_with_one_label_tell_people_apart_but_are_one_secret(tmp_path):
    values = {"x": {1: "Cancer", 2: "Cancer ", 8: "Refused", 9: "Refused"}}
    columns = {"sex": ["F"] * 4, "x": [1, 2, 8, 9]}
    table = read_table(write(tmp_path / "a.sav", columns, values=values))
    assert table["x"].cells()[:2] == ["Cancer [code 1]", "Cancer [code 2]"]
    assert audit(table, quasi=["x"]).classes == 4
    assert audit(table, quasi=["sex"], sensitive=["x"]).l == 1


def test_partly_labelled_numbers_keep_their_labels_unless_they_are_a_scale(tmp_path):
    columns = {"age": [34, 90, 99], "trust": [1, 3, 5], "sex": [1, 2, 3]}
    values = {
        "age": {90: "90 or older", 99: "Refused"},
        "trust": {1: "None", 5: "Full", 9: "Don't know"},
        "sex": {1: "M", 2: "F", 9: "Other"},
    }
    assert cells(write(tmp_path / "a.sav", columns, values=values)) == {
        "age": ["34", "90 or older", "Refused"],
        "trust": ["1", "3", "5"],
        "sex": ["M", "F", "3"],
    }


@pytest.mark.parametrize("package", PACKAGES)
def test_dates_and_times_read_as_in_other_formats(tmp_path, package):
    columns = {
        "day": [dt.date(1950, 3, 5), None],
        "at": [dt.datetime(2024, 3, 5, 10, 30, 7), dt.datetime(2024, 3, 6)],
        "time": [dt.time(10, 30), dt.time(0, 0)],
    }
    assert cells(write(tmp_path / f"a.{package}", columns)) == {
        "day": ["1950-03-05", ""],
        "at": ["2024-03-05 10:30:07", "2024-03-06"],
        "time": ["10:30:00", "00:00:00"],
    }


def test_display_formats_give_numbers_their_meaning(tmp_path):
    formats = {"d": "%tdDD/NN/CCYY", "m": "%tm", "q": "%tq", "zip": "%05.0f", "far": "%td"}
    columns = {"d": [366], "m": [770], "q": [257], "zip": [2139], "far": [1e12]}
    found = cells(write(tmp_path / "a.dta", columns, variable_format=formats))
    assert [c for (c,) in found.values()] == [
        "1961-01-01",
        "2024-03",
        "2024-04",
        "02139",
        "1000000000000",
    ]


def test_files_from_pandas_keep_short_floats_and_long_texts(tmp_path):
    frame = pd.DataFrame({"x": pd.Series([1.1], dtype="float32"), "t": ["中文"], "s": ["中文"]})
    frame.to_stata(tmp_path / "a.dta", version=118, convert_strl=["t"], write_index=False)
    assert cells(tmp_path / "a.dta") == {"x": ["1.1"], "t": ["中文"], "s": ["中文"]}


def test_labels_suggest_roles_and_kinds_and_the_cautious_one_wins(tmp_path):
    rows = range(40)
    columns = {
        "Q3": [20 + n % 30 for n in rows],
        "Q4": [199001 + n % 9 for n in rows],
        "Q5": [100010 + n % 9 for n in rows],
        "score": [n % 2 for n in rows],
        "sex": [n % 2 for n in rows],
        "Q7": [21000 + 731 * n for n in rows],
        "Q8": [5550100 + 7 * n for n in rows],
    }
    labels = [
        "年龄",
        "出生年月",
        "邮政编码",
        "Gender",
        "Test score",
        "Income",
        "Respondent's phone",
    ]
    table = read_table(write(tmp_path / "a.sav", columns, labels=labels))
    found = suggest(table)
    assert [s.role for s in found.values()] == [*["quasi"] * 5, "sensitive", "identifier"]
    assert found["Q3"].reason.startswith('The label "年龄" suggests')
    assert found["sex"].reason.startswith("The header suggests")
    assert [kind_of(table[name]) for name in ("Q3", "Q4", "Q5")] == ["age", "date", "code"]
    assert table["Q4"].cells()[0] == "1990-01"
    assert "Q8" not in declare(table, bounds={}, categories={}).columns


def test_codes_that_read_as_their_labels_are_categories(tmp_path):
    values = {"postcode": {100000: "北京", 200000: "上海"}}
    path = write(tmp_path / "a.sav", {"postcode": [100000, 200000]}, values=values)
    assert kind_of(read_table(path)["postcode"]) == "category"


def test_a_missing_code_does_not_stretch_drafted_bounds(tmp_path):
    drafted = draft(read_table(survey(tmp_path / "a.sav"))["Q2"])
    assert (drafted.low, drafted.high) == ("20", "70")


def in_gbk(path, *texts):
    """Swap placeholders of the same length, since no writer at hand uses this encoding."""
    data = path.read_bytes()
    for letter, text in zip("XYZ", texts, strict=True):
        data = data.replace(letter.encode() * 2 * len(text), text.encode("gbk"))
    path.write_bytes(data)
    return path


def test_a_wrongly_declared_encoding_is_noted_and_can_be_overruled(tmp_path):
    options = {"labels": ["XXXX"], "values": {"q": {1: "YYYY", 2: "ZZZZZZ"}}}
    path = in_gbk(write(tmp_path / "a.sav", {"q": [1, 2]}, **options), "民族", "汉族", "蒙古族")
    code_pages = (struct.pack("<i", page) for page in (65001, 1252))
    names = (struct.pack("<i", len(name)) + name for name in (b"UTF-8", b"windows-1252"))
    path.write_bytes(path.read_bytes().replace(*code_pages).replace(*names))
    assert "says that it is in WINDOWS-1252" in read_table(path).notes[0]
    column = read_table(path, encoding="gbk")["q"]
    assert (column.label, column.cells()) == ("民族", ["汉族", "蒙古族"])
    with pytest.raises(BadInput, match="not valid UTF-8"):
        read_table(path, encoding="UTF-8")
    with pytest.raises(BadInput, match="not a known encoding"):
        read_table(path, encoding="nonsense")


def test_the_encoding_of_an_old_stata_file_is_guessed(tmp_path):
    path, frame = tmp_path / "a.dta", pd.DataFrame({"q": pd.Categorical(["Y" * 10, "Z" * 8])})
    frame.to_stata(path, version=114, variable_labels={"q": "X" * 14}, write_index=False)
    table = read_table(in_gbk(path, "您的最高学历是", "大学本科生", "高中毕业"))
    assert table["q"].cells() == ["大学本科生", "高中毕业"]
    assert "GB18030, which is a guess" in table.notes[0]
    pd.DataFrame({"q": ["café", "ä"]}).to_stata(path, version=114, write_index=False)
    assert cells(path) == {"q": ["café", "ä"]}


def test_half_a_character_at_the_end_of_a_text_is_dropped(tmp_path):
    path = write(tmp_path / "a.sav", {"q": ["北京AB", "北京CD", "北京"]})
    data = path.read_bytes().replace("京AB".encode(), "京市".encode()[:-1])
    path.write_bytes(data.replace("京CD".encode(), "京城".encode()[:-1]))
    assert cells(path) == {"q": ["北京"] * 3}


@pytest.mark.parametrize("extension", ["sav", "zsav", "dta"])
@pytest.mark.parametrize("end", [20, 2_000, -30])
def test_a_file_that_is_cut_off_is_refused(tmp_path, extension, end):
    with pytest.raises(BadInput, match="damaged or cut off"):
        read_bytes(survey(tmp_path / f"a.{extension}").read_bytes()[:end])


def test_an_old_stata_file_that_lost_its_labels_says_so(tmp_path):
    pd.DataFrame({"q": pd.Categorical(["a", "b"])}).to_stata(tmp_path / "a.dta", version=114)
    table = read_bytes((tmp_path / "a.dta").read_bytes()[:-9]).table
    assert table.notes == ("The value labels of q are not in the file, which may be cut off.",)


def test_a_crash_of_the_reader_is_a_refusal(tmp_path, monkeypatch):
    run = subprocess.run
    crash = ["-c", "import os; os._exit(139)"]
    monkeypatch.setattr(subprocess, "run", lambda command, **more: run(command[:1] + crash, **more))
    with pytest.raises(BadInput, match="SPSS file is damaged"):
        read_table(survey(tmp_path / "a.sav"))


def test_encrypted_empty_and_oversized_files_are_refused(tmp_path):
    with pytest.raises(BadInput, match="password"):
        read_bytes(b"\x1c\0\0\0\0\0\0\0ENCRYPTEDSAV\x15" + bytes(200))
    for package in PACKAGES:
        with pytest.raises(BadInput, match="no rows"):
            read_table(write(tmp_path / f"a.{package}", {"x": pd.Series([], dtype=float)}))
    with pytest.raises(BadInput, match="2,001 columns"):
        read_table(write(tmp_path / "a.dta", {f"v{n}": [1] for n in range(2001)}))
    data = write(tmp_path / "a.sav", {"x": [1]}).read_bytes()
    with pytest.raises(BadInput, match="900,000,000 rows"):
        read_bytes(data[:80] + struct.pack("<i", 900_000_000) + data[84:])


def test_a_file_need_not_say_how_many_rows_it_has(tmp_path, monkeypatch):
    data = write(tmp_path / "a.sav", {"x": range(9)}, row_compress=True).read_bytes()
    data = data[:80] + struct.pack("<i", -1) + data[84:]
    assert len(read_bytes(data).table) == 9
    monkeypatch.setattr("privcore.tables.read.readstat.MAX_LABELLED_CELLS", 5)
    with pytest.raises(BadInput, match="over the limit of 5 cells"):
        read_bytes(data)


def test_such_a_file_is_not_streamed(tmp_path):
    with pytest.raises(BadInput, match="cannot be streamed"):
        open_file(survey(tmp_path / "a.dta"), ReadOptions(), stream=True)


def test_text_that_starts_alike_is_still_text():
    assert read_bytes(b"$FL2,sex\n1,F\n2,M\n").table.names == ("$FL2", "sex")
