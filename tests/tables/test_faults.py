"""Files on which a release once leaked, miscounted or was refused."""

import json

import pandas as pd
import pytest

from privcore import BadInput, Refused, anonymize, audit, read_table
from tests.tables_for_tests import FAULTS, frame

STREAMABLE = sorted(
    path.name for path in FAULTS.iterdir() if path.suffix in (".csv", ".tsv", ".parquet")
)


@pytest.fixture
def release(run, tmp_path):
    """Make the default release; gives its JSON and its rows."""

    def release(name, *flags, k=5):
        out = tmp_path / "out.csv"
        status, printed, errors = run(
            "anonymize", FAULTS / name, "--k", k, "--out", out, "--json", *flags
        )
        if status:
            return errors, None
        return json.loads(printed), pd.read_csv(out, dtype=str, keep_default_na=False)

    return release


@pytest.mark.parametrize(
    ("name", "withheld"),
    [
        ("abbreviated-names.csv", {"LAST_NM": "name", "FRST_NM": "name"}),
        ("aid-register.xlsx", {"救助对象": "names", "医保号": "ID number", "体检号": "number"}),
        ("remarks.xlsx", {"备注": "street addresses"}),
        ("remarks.xlsx", {"备注": "people's names"}),
        ("padded-names.xlsx", {"备注": "people's names", "姓 名": "name"}),
        ("ids-in-remarks.csv", {"remarks": "IBAN"}),
        ("ids-in-remarks.csv", {"remarks": "phone numbers"}),
        ("long-note.csv", {"remark": "e-mail addresses in 1 row"}),
        ("late-column.parquet", {"email": "e-mail"}),
        ("late-email.parquet", {"comment": "e-mail addresses in 1 row"}),
        ("hdr-name.csv", {"Column 1": "names"}),
        ("hidden.xlsx", {"q9": "hidden"}),
        ("list-column.parquet", {"tags": "lists"}),
        ("zip4.xlsx", {"ref": "Social Security"}),
    ],
)
def test_identifiers_are_withheld_and_named(release, name, withheld):
    found, rows = release(name)
    for column, reason in withheld.items():
        assert reason in found["withheld"][column]
        assert (found["roles"][column], column in rows) == ("identifier", False)


@pytest.mark.parametrize("name", STREAMABLE)
def test_streaming_gives_what_loading_gives(release, name):
    (loaded, rows), (streamed, streamed_rows) = release(name), release(name, "--stream")
    if rows is None:
        assert streamed.splitlines()[-1] == loaded.splitlines()[-1]
        return
    assert streamed | {"warnings": None} == loaded | {"warnings": None}
    assert list(streamed_rows) == list(rows)
    assert sorted(streamed_rows.to_numpy().tolist()) == sorted(rows.to_numpy().tolist())


@pytest.mark.parametrize("flags", [[], ["--stream"]])
@pytest.mark.parametrize("header", ["email", "c3"])
def test_a_recipe_withholds_what_a_later_table_adds(run, tmp_path, header, flags):
    for month in ("jan", "feb"):
        text = (FAULTS / f"{month}.csv").read_text().replace("email", header)
        (tmp_path / f"{month}.csv").write_text(text)
    out, recipe = tmp_path / "out.csv", tmp_path / "recipe.json"
    run("anonymize", tmp_path / "jan.csv", "--k", 5, "--out", out, "--save-recipe", recipe)
    status, _, errors = run("apply", recipe, tmp_path / "feb.csv", "--out", out, *flags)
    assert (status, "@" in out.read_text()) == (0, False)
    if header == "c3":
        assert "Withheld c3: The values look like e-mail addresses" in errors
        run("apply", recipe, tmp_path / "feb.csv", "--out", out, "--keep", "c3", *flags)
        assert "@" in out.read_text()


@pytest.mark.parametrize(
    ("name", "rows", "people"),
    [
        ("hdr-name.csv", 6, 6),
        ("survey-export.csv", 20, 20),
        ("patient-code.csv", 10, 2),
        ("one-student.csv", 5, 1),
        ("person-zeros.csv", 2, 1),
        ("members.csv", 20, 10),
        ("footnote.csv", 12, 12),
        ("signed-total.xlsx", 240, 240),
        ("subtotals.xlsx", 90, 90),
        ("total.csv", 4, 4),
        ("summary-first.xlsx", 12, 12),
        ("delta-strings.parquet", 10, 10),
        ("zip-times.xlsx", 10, 10),
        ("web-table.xls", 6, 6),
        ("fwcomma-gb.csv", 5, 5),
        ("tsvquote.tsv", 5, 5),
        ("case-cols.csv", 5, 5),
        ("types.parquet", 5, 5),
    ],
)
def test_rows_and_people(name, rows, people):
    found = audit(FAULTS / name)
    assert (found.rows, found.people) == (rows, people)


def test_too_few_people_are_refused():
    with pytest.raises(Refused, match="only 2 people"):
        anonymize(FAULTS / "patient-code.csv", k=5)


def test_a_kept_or_zero_padded_id_still_tells_people_apart():
    assert audit(FAULTS / "one-student.csv", keep=["student_id"]).people == 1
    assert audit(FAULTS / "person-zeros.csv", person="patient_id").people == 1


def test_a_survey_is_named_by_its_questions():
    quasi = [
        name for name, role in audit(FAULTS / "survey-export.csv").roles.items() if role == "quasi"
    ]
    assert quasi[1:] == ["How old are you?", "What is your gender?", "What is your postcode?"]
    assert audit(FAULTS / "survey-export.csv", quasi=["Q2"]).roles[quasi[2]] == "quasi"


def test_hidden_rows_are_named(release):
    assert "10 hidden or filtered-out rows" in release("hidden.xlsx")[0]["notes"][0]


@pytest.mark.parametrize(
    "answer", ["Not stated", "Prefer not to say", "#VALUE!", r"\N", "(blank)", "NA", "拒绝回答"]
)
def test_a_placeholder_adds_no_diversity(answer):
    table = read_table(FAULTS / "l-placeholder.csv").to_pandas().replace("Not stated", answer)
    assert audit(table).l == 1
    with pytest.raises(Refused, match="only 1 known value"):
        anonymize(table, k=5, l=2)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("formulas.xlsx", "formulas in age were saved without their results"),
        ("stray-under-limit.xlsx", "remove the stray cells"),
    ],
)
def test_a_workbook_that_cannot_be_counted_names_the_cause(name, cause):
    with pytest.raises(BadInput, match=cause):
        read_table(FAULTS / name)


def test_only_the_chosen_sheet_counts_against_limits():
    assert len(read_table(FAULTS / "other-sheet-wide.xlsx", sheet="Data")) == 5


def test_birth_months_have_one_spelling_and_date_levels():
    months = read_table(FAULTS / "subtotals.xlsx")["出生年月"].values
    assert {"1955-04", "1966-08", "1972-10"} <= set(months)
    assert all(month[4] == "-" or month.endswith(".1") for month in months)
    for level, label in (("level:1", "1955"), ("level:2", "1950–1959")):
        release = anonymize(FAULTS / "subtotals.xlsx", k=1, generalize={"出生年月": level})
        assert label in set(release.to_frame()["出生年月"])
    assert audit(frame(出生年月="1955.4 1955.04")).k == 2


def test_a_ratio_is_a_number():
    assert audit(FAULTS / "ratio.csv").roles["ratio"] == "ordinary"
    assert anonymize(FAULTS / "ratio.csv", k=5).to_frame()["ratio"].nunique() == 5


def test_verdicts_say_what_is_true(release):
    assert (
        "the known values of symptom are all the same" in release("one-symptom.csv")[0]["verdict"]
    )
    verdict = release("members.csv", "--person", "member_id", "--confirm-roles")[0]["verdict"]
    assert verdict == "This meets the target of k = 5."


def test_what_excel_shows_is_kept():
    assert read_table(FAULTS / "zip4.xlsx")["zip"].values == ("02139-1234",)
    errors = read_table(FAULTS / "error-cells.xlsx")
    assert errors["dose"].values == ("5", "#N/A")
    assert "an error (#N/A) in 5 cells" in errors.notes[0]
