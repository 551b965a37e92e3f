"""What users stored with a release opens whole."""

import json
import shutil

import pytest

import privcore
from privcore.workspace.gate import Caller
from privcore.workspace.operations import Operations
from tests.compatibility.conftest import PASSWORD, RELEASED

HEAD = "10:e3e06fddd05087ac5553739acfb586c0b9dbfefa7c9c2af7b7a8e4cf81f0669d"


@pytest.fixture
def stored(folder, workspace_folder):
    workspace_folder.mkdir()
    shutil.copy(RELEASED / "workspace.db", workspace_folder)


def test_the_log_is_whole_and_goes_on(stored, run):
    assert run("log", "head")[1].strip() == HEAD
    entries = json.loads(run("log", "--json")[1])
    assert [entry["action"] for entry in entries] == [
        "store dataset",
        *["query"] * 3,
        "train",
        *["add account"] * 2,
        "grant",
        "release",
        "predict",
    ]
    run("query", "records", "count", "--epsilon", "0.1")
    checked = json.loads(run("log", "verify", "--head", HEAD, "--json")[1])
    assert (checked["entries"], checked["problem"]) == (11, "")


def test_the_ledger_and_its_answers_are_kept(stored, run):
    records = json.loads(run("dataset", "list", "--json")[1])[0]
    assert (records["name"], records["budget"], records["spent"]) == ("records", 2, 0.9)
    rows = [line.split(",") for line in run("dataset", "history", "records")[1].splitlines()[1:]]
    assert [(row[4], *row[7:11]) for row in rows] == [
        ("count of rows", "", "202", "172", "232"),
        ("mean of age", "", "48.33", "44.07", "52.59"),
        ("histogram of sex", "F", "92", "62", "122"),
        ("histogram of sex", "M", "109", "79", "139"),
        ("classifier of sex", "", "", "", ""),
    ]
    assert run("query", "records", "count", "--epsilon", "1.2")[0] == 3


def test_the_rows_are_kept_and_known_again(stored, run):
    table = privcore.read_table("t.csv").to_pandas()
    rows = Operations().queries.rows("records").to_pandas()
    assert sorted(rows.to_numpy().tolist()) == sorted(table.to_numpy().tolist())
    table[10:].to_csv("most.csv", index=False)
    for name, path in (("same", "t.csv"), ("alike", "most.csv")):
        added = json.loads(run("dataset", "add", name, path, "--budget", 9, "--json")[1])
        assert (added["budget"], added["spent"]) == (2, 0.9)


def test_the_classifier_predicts(stored, run):
    predicted = json.loads(run("predict", "records", "t.csv", "--json")[1])
    assert (len(predicted["predictions"]), set(predicted["predictions"])) == (200, {"F", "M"})


@pytest.mark.parametrize(("name", "share"), [("steward", None), ("analyst", "0.5")])
def test_accounts_sign_in_with_their_grants(stored, name, share):
    account = Operations(caller=Caller("page")).gate.sign_in(name, PASSWORD)
    granted = Operations(caller=Caller("page", account)).queries.dataset("records").share
    assert (account.role, granted and str(granted.total)) == (name, share)


def test_the_recipe_gives_the_same_release(folder):
    released = privcore.apply_recipe("t.csv", "recipe.json").to_frame()
    sizes = released.groupby(["age", "postcode", "sex"]).size()
    assert (len(released), len(sizes), sizes.min()) == (196, 17, 6)
