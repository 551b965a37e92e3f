import json
import random
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from privcore import BadInput, Refused, anonymize, apply_recipe, audit, read_table
from tests.tables_for_tests import HOSTILE, SCHOOL_REGISTER, SERVICE_RECORDS, frame

FORMATS = ["csv", "xlsx", "parquet", "sav", "dta"]


@pytest.mark.parametrize("extension", FORMATS)
@pytest.mark.parametrize("method", ["global", "local"])
def test_a_release_read_back_has_the_same_figures(tmp_path, extension, method):
    release = anonymize(SCHOOL_REGISTER, k=5, suppress=0.05, method=method)
    release.save(tmp_path / f"out.{extension}")
    again = audit(tmp_path / f"out.{extension}")
    for figure in ("rows", "classes", "k", "l", "average_risk"):
        assert getattr(again, figure) == pytest.approx(getattr(release.audit, figure))
    assert list(again.roles) == [
        "性别",
        "出生日期",
        "民族",
        "年级",
        "家庭邮编",
        "健康状况",
        "资助类型",
        "期末总分",
    ]


def test_rows_are_shuffled_whatever_the_seeds_and_no_index_leaks():
    table = pd.DataFrame({"sex": "F", "income": range(100)}, index=range(500, 600))
    orders = []
    for _ in range(2):
        random.seed(0)
        np.random.seed(0)
        released = anonymize(table, k=2).to_frame()
        assert list(released) == ["sex", "income"]
        orders.append(released["income"].astype(int).tolist())
    assert orders[0] != orders[1] != sorted(orders[0]) == list(range(100))


AWKWARD = pd.DataFrame(
    {
        "sex": "F",
        "=note": ["=1+1", "@SUM(A1)", "-2+3", '+"a",\nb'],
        "income": ["-5", "1.50", "", "7"],
        "zip": "02139",
    }
)


def test_formulas_are_inert_in_csv_and_negative_numbers_stay_numbers(tmp_path):
    anonymize(AWKWARD, k=2).save(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbfsex,'=note,")
    written = pd.read_csv(tmp_path / "out.csv", dtype=str, keep_default_na=False)
    assert set(written["'=note"]) == {f"'{note}" for note in AWKWARD["=note"]}
    assert set(written["income"]) == set(AWKWARD["income"])


def test_formulas_are_text_in_xlsx_and_zeros_survive(tmp_path):
    anonymize(AWKWARD, k=2).save(tmp_path / "out.xlsx")
    _, notes, incomes, zips = openpyxl.load_workbook(tmp_path / "out.xlsx").active.columns
    assert {cell.data_type for cell in notes} == {"s"}
    assert {cell.value for cell in incomes[1:]} == {-5, 1.5, None, 7}
    assert {cell.value for cell in zips[1:]} == {"02139"}


@pytest.mark.parametrize("extension", FORMATS)
def test_rows_that_are_wholly_blank_are_still_written(tmp_path, extension):
    release = anonymize(frame(name="Ann Bo Cy Di", sex="_ _ _ _"), quasi=["sex"], k=4)
    release.save(tmp_path / f"out.{extension}")
    assert release.to_frame()["sex"].tolist() == [""] * 4


def test_a_file_that_fails_its_second_audit_is_not_written(tmp_path, monkeypatch):
    monkeypatch.setattr("privcore.anonymity.release.export.write_table", lambda *_: b"sex\nF\nM\n")
    with pytest.raises(Refused, match="second audit"):
        anonymize(frame(sex="F M"), k=2).save(tmp_path / "out.csv")
    assert list(tmp_path.iterdir()) == []


def test_the_report_holds_no_rows_and_loads_nothing(tmp_path):
    table = read_table(SCHOOL_REGISTER).to_pandas().rename(columns={"性别": HOSTILE})
    anonymize(table, k=5, suppress=0.05).save_report(tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    for part in (
        "Each of the",
        "Before and after",
        "Remaining risks",
        "dropped",
        "<svg",
        "&lt;b&gt;",
    ):
        assert part in report
    for forbidden in (
        "<b>",
        "<script",
        "src=",
        "href=",
        *table["姓名"],
        *table["身份证号"],
        *table["出生日期"],
    ):
        assert forbidden not in report


@pytest.fixture
def recipe(tmp_path):
    table = frame(age="31 35 38 33 n/a n/a", job="vet nurse clerk clerk clerk clerk")
    (tmp_path / "job.csv").write_text("vet;care;*\nnurse;care;*\nclerk;desk;*\n")
    anonymize(table, k=2, hierarchies=tmp_path, generalize={"age": "band:10"}).save_recipe(
        tmp_path / "recipe.json"
    )
    return tmp_path / "recipe.json"


def test_a_recipe_treats_a_new_table_the_same_way(recipe):
    release = apply_recipe(frame(job="vet nurse", age="61 69"), recipe)
    assert release.to_frame().to_dict("list") == {"job": ["care"] * 2, "age": ["60–69"] * 2}


@pytest.mark.parametrize(
    ("table", "error", "message"),
    [
        (frame(age="61 69", job="vet judge"), BadInput, '"judge" in "job"'),
        (frame(age="61 sixty", job="vet vet"), BadInput, '"sixty" in "age"'),
        (frame(age="61 69", job="vet vet", extra="a b"), BadInput, "no role for extra"),
        (frame(age="61 69"), BadInput, "lacks job"),
        (frame(age="61 69 70", job="vet vet vet"), Refused, "1 row would miss k = 2"),
    ],
)
def test_a_recipe_passes_nothing_through_unchecked(recipe, table, error, message):
    with pytest.raises(error, match=message):
        apply_recipe(table, recipe)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 2', '"version": 3', "version 3"),
        ('"10"', '"0"', '"width" in "levels" for the column "age" is wrong'),
        ('"level": 2', '"level": 9', 'the key "level" for the column'),
        ("{", "", "damaged at line 2"),
        ('"person"', '"who"', '"person" is missing'),
        ('"suppress": 0.0', '"suppress": "x"', '"suppress" in "protection" is wrong'),
        ('"k": 2', '"k": "2"', "k must be"),
    ],
)
def test_a_damaged_or_newer_recipe_is_named(recipe, old, new, message):
    recipe.write_text(recipe.read_text().replace(old, new))
    with pytest.raises(BadInput, match=message):
        apply_recipe(frame(age="61 69", job="vet vet"), recipe)


@pytest.mark.parametrize("method", ["global", "local"])
def test_a_recipe_repeats_its_own_release(tmp_path, method):
    first = anonymize(SERVICE_RECORDS, k=4, l=2, suppress=0.1, method=method, confirm_roles=True)
    first.save_recipe(tmp_path / "recipe.json")
    again = apply_recipe(SERVICE_RECORDS, tmp_path / "recipe.json")
    assert again.to_dict() == first.to_dict() | {"proven_optimal": False}


def test_a_recipe_of_version_1_still_applies():
    stored = Path(__file__).with_name("recipe-v1.json")
    assert json.loads(stored.read_bytes())["version"] == 1
    release = apply_recipe(SCHOOL_REGISTER, stored)
    assert (release.audit.k, release.audit.classes, release.suppressed_rows) == (5, 18, 19)


def test_text_like_rich_text_markup_survives_xlsx(tmp_path):
    anonymize(frame(sex="F F").assign(x="<r>a & b</r>"), k=2).save(tmp_path / "out.xlsx")
    assert read_table(tmp_path / "out.xlsx")["x"].values == ("<r>a & b</r>",)
