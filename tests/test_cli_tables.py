import json

import pytest

from tests.tables_for_tests import SERVICE_RECORDS


def test_audit_for_people_and_for_programs(run):
    assert run("audit", SERVICE_RECORDS)[1].startswith("159 of 200 people can be picked out")
    status, out, _ = run(
        "audit",
        SERVICE_RECORDS,
        "--generalize",
        "age=band:20",
        "--generalize",
        "postcode=prefix:2",
        "--json",
    )
    expected = {
        "rows": 200,
        "classes": 18,
        "unique_rows": 0,
        "k": 4,
        "l": 2,
        "average_risk": 0.09,
        "rows_at_risk": 4,
        "warnings": [],
    }
    assert status == 0
    assert expected.items() <= json.loads(out).items()


def test_anonymize_then_apply(run, tmp_path):
    out, report, recipe = (tmp_path / name for name in ("out.csv", "report.html", "recipe.json"))
    status, printed, _ = run(
        "anonymize",
        SERVICE_RECORDS,
        "--k",
        5,
        "--out",
        out,
        "--report",
        report,
        "--save-recipe",
        recipe,
        "--json",
    )
    found = json.loads(printed)
    assert (status, found["proven_optimal"], found["suppressed_rows"]) == (0, True, 0)
    assert json.loads(run("audit", out, "--json")[1])["classes"] == found["classes"]
    assert "Release report" in report.read_text(encoding="utf-8")
    again = run("apply", recipe, SERVICE_RECORDS, "--out", tmp_path / "next.xlsx", "--json")[1]
    assert json.loads(again)["levels"] == found["levels"]


@pytest.mark.parametrize(
    ("arguments", "expected", "message"),
    [
        ("--k 500 --out out.csv", 3, "only 200 rows"),
        ("--k 5 --out out.pdf", 2, "must end in"),
        ("--k 5 --out nowhere/out.csv", 2, "folder that exists"),
        ("--k 5 --out in.csv", 2, "overwrite"),
        ("--k 5 --out out.csv --quasi nope", 2, 'no column "nope"'),
        ("--k 5 --out out.csv --generalize age", 2, "should look like"),
    ],
)
def test_failures_have_a_status_and_write_nothing(
    run, tmp_path, monkeypatch, arguments, expected, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_bytes(SERVICE_RECORDS.read_bytes())
    status, out, errors = run("anonymize", "in.csv", *arguments.split())
    assert (status, out, message in errors) == (expected, "", True)
    assert [path.name for path in tmp_path.iterdir() if path.is_file()] == ["in.csv"]
