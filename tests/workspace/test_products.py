import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pandas as pd
import pyarrow.parquet as pq
import pytest

from benchmarks import products as benchmark
from privcore import BadInput, Refused, Workspace
from privcore.dp.budget import Epsilon
from privcore.dp.question import Question
from privcore.workspace.gate import Caller
from privcore.workspace.operations import Operations
from tests.dp.test_products import BOUNDS, CATEGORIES, people
from tests.tables_for_tests import ADULT, needs_reference_data

TABLES = ["--table", "age,sex", "--table", "sex,job"]


@pytest.fixture
def office(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = people().replace({"vet": "=vet"})
    categories = CATEGORIES | {"job": ["=vet", "cook", "judge"]}
    Workspace().add_dataset("d", frame, budget=2, bounds=BOUNDS, categories=categories)
    return Workspace()


def test_a_bulletin_is_one_charge_and_its_workbook_says_what_its_json_does(office, run):
    made = json.loads(
        run("bulletin", "d", *TABLES, "--epsilon", "0.2", "--out", "b.xlsx", "--json")[1]
    )
    assert [made[key] for key in ("epsilon", "budget", "spent", "remaining")] == [0.2, 2, 0.2, 1.8]
    cells = made["tables"][1]["cells"]
    assert [cell["labels"] for cell in cells[:2]] == [["F", "=vet"], ["F", "cook"]]
    assert all(c["interval"] == [max(c["count"] - 30, 0), c["count"] + 30] for c in cells)
    book = openpyxl.load_workbook("b.xlsx")
    header, women, men, totals = list(book["Table 2"].values)[3:]
    assert header == ("sex", "=vet", "cook", "judge", "Total")
    assert book["Table 2"]["B4"].data_type == "s"
    assert [*women[1:4], *men[1:4]] == [cell["count"] for cell in cells]
    assert list(book["Table 1"].values)[-1][1:] == (women[4], men[4], made["total"])
    assert totals[4] == made["total"]
    assert "differ by at most 0" in dict(book["Method"].values)["Totals"]
    again = json.loads(run("bulletin", "d", "--from", made["id"], "--out", "c.xlsx", "--json")[1])
    assert again == made | {"epsilon": 0}
    assert [entry.action for entry in office.log()] == ["store dataset", "bulletin"]


def test_more_synthetic_rows_are_free_and_each_file_is_marked(office, run):
    _, out, err = run(
        "synthesize", "d", "--epsilon", 1, "--target", "rich", "--out", "a.csv", "--json"
    )
    made = json.loads(out)
    assert f"d-synthetic-{made['id']}.csv" in err
    assert pd.read_csv("a.csv").shape == (made["rows"], 6)
    office.delete_dataset("d")
    for name in ("b.xlsx", "b.parquet"):
        more = run("synthesize", "d", "--from", made["id"], "--rows", 77, "--out", name, "--json")
        assert json.loads(more[1]) == made | {"epsilon": 0, "rows": 77}
    assert (
        pd.read_excel("b.xlsx", engine="calamine").shape
        == pd.read_parquet("b.parquet").shape
        == (77, 6)
    )
    assert openpyxl.load_workbook("b.xlsx").properties.description.startswith("Synthetic data")
    assert pq.read_schema("b.parquet").metadata[b"note"].startswith(b"Synthetic data")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("bulletin d --epsilon 1 --out b.xlsx", 2, "Choose 1 to 50 tables"),
        ("bulletin d --table age,who --epsilon 1 --out b.xlsx", 2, "no declared categories"),
        ("bulletin d --table age,sex --table sex,age --epsilon 1 --out b.xlsx", 2, "named twice"),
        ("bulletin d --table age,age --epsilon 1 --out b.xlsx", 2, "different columns"),
        ("bulletin d --table age --epsilon 1 --out b.csv", 2, "must end in .xlsx"),
        ("bulletin d --table age --epsilon 1 --out gone/b.xlsx", 2, "folder that exists"),
        ("bulletin d --table age --epsilon 3 --out b.xlsx", 3, "only 2 of the budget"),
        ("synthesize d --epsilon 3 --out b.csv", 3, "only 2 of the budget"),
        ("synthesize d --epsilon 1 --rows 0 --out b.csv", 2, "Ask for 1 to"),
        ("synthesize d --epsilon 1 --rows 2000000 --out b.xlsx", 2, "A sheet holds"),
        ("synthesize d --epsilon 1 --target rihc --out b.csv", 2, 'Did you mean "rich"'),
        ("synthesize d --from 9 --out b.csv", 2, "no synthesis with the id 9"),
    ],
)
def test_a_refusal_charges_and_writes_nothing(office, run, tmp_path, arguments, status, message):
    found = run(*arguments.split())
    assert (found[0], message in found[2]) == (status, True)
    assert (office.dataset("d").spent, list(tmp_path.glob("b.*"))) == (0, [])


def test_an_analyst_is_held_to_their_share_and_to_their_own_dataset(office):
    steward = Operations()
    for role in ("steward", "analyst"):
        steward.oversight.add_account(role, role, "a long password")
    steward.oversight.grant("d", "analyst", Epsilon.parse("0.5"))
    account = Operations(caller=Caller("page")).gate.sign_in("analyst", "a long password")
    analyst, asked = (
        Operations(caller=Caller("page", account)).products,
        Question(statistic="synthesis", epsilon=Epsilon.parse("0.3")),
    )
    own = analyst.make("d", asked).charge.id
    with pytest.raises(Refused, match="your share"):
        analyst.make("d", asked)
    assert analyst.synthesis("d", office.synthesize("d", epsilon=0.1).id)[1].target is None
    office.add_dataset("twin", people().replace({"vet": "=vet"}), budget=1, bounds=BOUNDS)
    with pytest.raises(BadInput, match="no synthesis"):
        analyst.synthesis("d", office.synthesize("twin", epsilon=0.1).id)
    with pytest.raises(Refused, match="role does not allow"):
        analyst.compare("d", own)


def test_the_comparison_is_exact_and_only_the_look_is_kept(office, workspace_folder):
    made = office.synthesize("d", epsilon=1)
    comparison = Operations().products.compare("d", made.id)
    assert comparison.shares["sex"][0].tolist() == pytest.approx(
        [*people()["sex"].value_counts(normalize=True).sort_index(), 0]
    )
    assert 0 < comparison.distances["sex", "job"] < 0.15
    assert office.log()[-1].detail == f"synthesis {made.id} with the real rows"
    assert office.dataset("d").spent == 1


def test_racing_requests_never_overspend(office):
    def attempt(n):
        try:
            if n % 2:
                return Workspace().synthesize("d", epsilon=0.5).id
            return Workspace().bulletin("d", ["age,sex"], epsilon=0.5).id
        except Refused:
            return None

    with ThreadPoolExecutor(12) as threads:
        assert len(set(threads.map(attempt, range(12))) - {None}) == 4
    assert office.dataset("d").spent == 2


KILLED = """
import os
from unittest.mock import patch
from privcore.cli import main
with patch("{}", side_effect=lambda *_, **__: os._exit(9)):
    main(["synthesize", "d", "--epsilon", "1", "--out", "a.csv"])
"""


@pytest.mark.parametrize(
    ("where", "spent"),
    [("privcore.workspace.audit_log.append", 0), ("privcore.api.products.save", 1)],
)
def test_a_killed_request_is_charged_stored_and_logged_or_none_of_these(
    office, tmp_path, where, spent
):
    assert subprocess.run([sys.executable, "-c", KILLED.format(where)]).returncode == 9
    assert (office.dataset("d").spent, len(office.log()), (tmp_path / "a.csv").exists()) == (
        spent,
        1 + spent,
        False,
    )
    assert [
        office.synthesize("d", from_id=int(n), rows=5).rows for n in office.history("d")["ID"]
    ] == [5] * spent


@needs_reference_data
def test_adult_is_as_accurate_as_the_benchmarks_say(tmp_path):
    adult = pd.read_csv(ADULT / "adult.csv", sep=";", dtype=str)
    errors = benchmark.bulletin_errors(adult, tmp_path / "a", 4)
    assert errors["mean error"] < 7.8
    assert errors["share covered"] > 0.96
    distance, auc = next(benchmark.synthetic_scores(adult, tmp_path / "b", 1))
    assert (distance < 0.035, auc > 0.85) == (True, True)
