import datetime as dt
import tempfile

import pandas as pd
import pyreadstat
import pytest

from privcore import BadInput, Refused, anonymize, read_table
from privcore.api.sources import open_file
from privcore.tables.read.reading import ReadOptions
from tests.tables.labelled_files import PACKAGES, survey, write


def released(source, path, **options):
    """The file's codes, and its metadata."""
    anonymize(source, **options).save(path)
    reader = pyreadstat.read_dta if path.suffix == ".dta" else pyreadstat.read_sav
    return reader(path, user_missing=True)


@pytest.mark.parametrize("source", ["sav", "dta"])
@pytest.mark.parametrize(("package", "method"), [("sav", "global"), ("dta", "local")])
def test_a_release_meets_its_rules_when_counted_by_others(tmp_path, source, package, method):
    out = tmp_path / f"out.{package}"
    release = anonymize(survey(tmp_path / f"a.{source}"), k=5, l=2, suppress=0.1, method=method)
    release.save(out)
    if package == "dta":
        rows = pd.read_stata(out, convert_categoricals=False)
    else:
        rows = pyreadstat.read_sav(out)[0]
    assert list(rows) == ["Q1", "Q2", "Q3", "Q4", "Q5"]
    classes = rows.groupby(["Q1", "Q2", "Q3"], dropna=False)
    assert len(rows) == 300 - release.suppressed_rows
    assert classes.size().min() == release.audit.k >= 5
    assert classes["Q4"].nunique().min() == release.audit.l >= 2


@pytest.mark.parametrize(("package", "refused"), [("sav", 9), ("dta", "r")])
def test_unchanged_columns_keep_their_codes_and_nothing_else_goes_out(tmp_path, package, refused):
    source, out = survey(tmp_path / f"a.{package}"), tmp_path / f"out.{package}"
    levels = {"Q1": "0", "Q2": "band:20", "Q3": "*"}
    rows, about = released(source, out, k=2, generalize=levels)
    assert about.column_labels == ["Sex", "年龄", "Marital status", "Diagnosis", "Income"]
    assert about.variable_value_labels == {
        "Q1": {1: "Male", 2: "Female"},
        "Q2": {1: "20–39", 2: "40–59", 3: "60–79", 999 if package == "sav" else "r": "Refused"},
        "Q3": {1: "*"},
        "Q4": {1: "Flu", 2: "Asthma", 5: "Diabetes", refused: "Refused"},
    }
    assert set(about.missing_ranges or about.missing_user_values) == {"Q2", "Q4"}
    assert rows["Q5"].sum() == read_table(source).to_pandas()["Q5"].astype(float).sum()
    for secret in (b"Never used", b"Widowed", b"Secret", b"V12", b"phone"):
        assert secret not in out.read_bytes()


@pytest.mark.parametrize("package", PACKAGES)
def test_codes_tell_nothing_of_row_order_or_of_rows_left_out(tmp_path, package):
    table = pd.DataFrame({"sex": list("XMMMFFF"), "diagnosis": ["Rabies", *["Gout", "Flu"] * 3]})
    options = {"k": 3, "suppress": 0.2, "generalize": {"sex": "0"}}
    _, about = released(table, tmp_path / f"out.{package}", **options)
    assert about.variable_value_labels == {
        "sex": {1: "F", 2: "M"},
        "diagnosis": {1: "Flu", 2: "Gout"},
    }


@pytest.mark.parametrize("package", PACKAGES)
def test_numbers_dates_and_codes_are_stored_as_such(tmp_path, package):
    columns = {
        "sex": "F",
        "income": ["-5", "1.50", "n/a", "0.30000000000000004"],
        "seen": ["2024-03-05", "1950-01-31", "", "2024-03-05"],
        "zip": ["02139", "10001", "10001", ""],
        "remark": ["长" * 700, "b", "b", "b"],
    }
    options = {"quasi": ["sex"], "sensitive": ["income"], "keep": ["remark"], "k": 2}
    out = tmp_path / f"out.{package}"
    rows, about = released(pd.DataFrame(columns), out, **options)
    assert set(rows["income"]) == {-5, 1.5, 0.1 + 0.2, -11 if package == "sav" else "a"}
    assert list(about.variable_value_labels["income"].values()) == ["n/a"]
    assert set(rows["seen"].dropna()) == {dt.date(2024, 3, 5), dt.date(1950, 1, 31)}
    assert set(rows["zip"]) == set(columns["zip"])
    assert set(read_table(out)["remark"].values) == set(columns["remark"])


@pytest.mark.parametrize("package", PACKAGES)
def test_a_scale_keeps_its_labels_and_many_missing_values_stay_missing(tmp_path, package):
    source = write(
        tmp_path / "a.sav",
        {"sex": list("FFFFFM"), "trust": [1, 2, 3, 2, 2, 5], "pay": [-1, -2, -3, -4, 7, 8]},
        values={"trust": {1: "None", 5: "Full"}},
        missing_ranges={"pay": [{"lo": -9, "hi": -1}]},
    )
    out = tmp_path / f"out.{package}"
    roles = {"quasi": ["sex"], "sensitive": ["trust", "pay"], "generalize": {"sex": "0"}}
    rows, about = released(source, out, k=2, suppress=0.2, **roles)
    assert sorted(rows["trust"]) == [1, 2, 2, 2, 3]
    assert about.variable_value_labels["trust"] == {1: "None"}
    assert set(read_table(out)["pay"].values) == {"7", *(f"[missing: -{n}]" for n in (1, 2, 3, 4))}


def test_a_long_code_behind_a_label_is_not_released(tmp_path):
    columns = {"sex": ["F"] * 2, "team": [55501234, 55505678]}
    source = write(tmp_path / "a.sav", columns, values={"team": {55501234: "A", 55505678: "B"}})
    rows, _ = released(source, tmp_path / "out.sav", quasi=["sex"], k=2)
    assert set(rows["team"]) == {1, 2}


@pytest.mark.parametrize(
    ("package", "expected"),
    [
        ("sav", ["a_b_2", "a_b_3", "a_b", "v_1st", "v_with", "住址_省", "x" * 64, "x" * 62 + "_2"]),
        ("dta", ["a_b_2", "a_b_3", "a_b", "v_1st", "v_with", "住址_省", "x" * 32, "x" * 30 + "_2"]),
    ],
)
def test_forbidden_names_are_made_legal_and_become_labels(tmp_path, package, expected):
    names = ["a b", "a-b", "a_b", "1st", "with", "住址（省）", "x" * 70, "x" * 71]
    table = pd.DataFrame([[1] * 8] * 2, columns=names)
    _, about = released(table, tmp_path / f"out.{package}", quasi=names, k=2)
    assert about.column_names == expected
    assert about.column_labels == [None if name == "a_b" else name for name in names]


def test_stata_variables_never_share_their_labels(tmp_path):
    names = ["q11", *"bcdefghij", "q1"]  # pyreadstat would call the first and last set q110.
    table = pd.DataFrame({name: [f"is {name}"] * 2 for name in names})
    anonymize(table, quasi=names, k=2).save(tmp_path / "out.dta")
    assert pd.read_stata(tmp_path / "out.dta").iloc[0].tolist() == table.iloc[0].tolist()


@pytest.mark.parametrize("package", PACKAGES)
def test_a_file_that_fails_its_second_audit_is_not_written(tmp_path, monkeypatch, package):
    wrong = write(tmp_path / f"a.{package}", {"sex": [1, 2]}).read_bytes()
    monkeypatch.setattr("privcore.anonymity.release.export.write_table", lambda *_: wrong)
    with pytest.raises(Refused, match="second audit"):
        anonymize(pd.DataFrame({"sex": ["F", "F"]}), k=2).save(tmp_path / f"out.{package}")


def test_no_temporary_file_is_left(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    anonymize(pd.DataFrame({"sex": ["F", "F"]}), k=2).save(tmp_path / "out.sav")
    assert [path.name for path in tmp_path.iterdir()] == ["out.sav"]


@pytest.mark.parametrize("package", PACKAGES)
def test_a_streamed_table_is_refused(tmp_path, package):
    streamed = open_file(survey(tmp_path / "a.csv"), ReadOptions(), stream=True)
    with pytest.raises(BadInput, match="cannot be written for SPSS or Stata"):
        anonymize(streamed, k=2).save(tmp_path / f"out.{package}")
