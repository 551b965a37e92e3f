import json
import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pandas as pd
import pytest

from privcore import BadInput, Refused
from privcore.dp.budget import BudgetExceeded, Epsilon
from privcore.dp.question import Question
from privcore.workspace.fingerprint import Fingerprint
from privcore.workspace.operations import Operations
from privcore.workspace.samples import SAMPLE
from tests.dp.datasets_for_tests import declared, question
from tests.tables_for_tests import SERVICE_RECORDS
from tests.workspace.conftest import PUPILS, add

COUNT = Question(statistic="count", epsilon=Epsilon.parse("0.1"))


def spent(name="pupils"):
    return str(Operations().queries.dataset(name).budget.spent)


@pytest.mark.parametrize("statistic", ["count", "sum", "mean", "median", "histogram"])
def test_pitfall_3_no_rows_and_one_row_get_the_same_shape_and_charge(workspace, statistic):
    schema = workspace.queries.dataset("pupils").schema
    charges = [
        workspace.queries.ask(
            "pupils", question(schema, statistic, "age", "0.1", [where], group_by="sex")
        ).charge
        for where in ("score=1", "score=5")
    ]
    none, one = ([(e.labels, e.interval is None) for e in c.answer.estimates] for c in charges)
    assert (none, spent()) == (one, "0.2")
    assert none[0][0][0] == "F"


def test_pitfall_9_the_spend_follows_the_rows(workspace):
    workspace.queries.ask("pupils", COUNT)
    frame = pd.DataFrame(PUPILS)
    resaved = (
        frame.sample(frac=1)[["score", "sex", "age"]].astype({"score": float}).assign(id=range(300))
    )
    edited = frame.assign(score=[1, *frame["score"][1:]])
    workspace.queries.delete_dataset("pupils")
    with pytest.raises(BadInput, match="no dataset"):
        workspace.queries.ask("pupils", COUNT)
    for name, table in (
        ("pupils", frame),
        ("renamed", resaved),
        ("edited", edited),
        ("pupils", frame[:9]),
    ):
        budget = add(Operations(), name, table, budget="50").dataset.budget
        assert (str(budget.spent), str(budget.total)) == ("0.1", "1")
    assert workspace.queries.dataset("pupils").version == 3


def test_other_rows_get_their_own_ledger_but_cannot_lend_it(workspace):
    others = pd.DataFrame(PUPILS).assign(score=range(1, 1500, 5))
    assert add(workspace, "others", others).joined is None
    with pytest.raises(Refused, match='already stored as "pupils"'):
        add(workspace, "others")
    assert add(workspace, "alike", pd.DataFrame(PUPILS)[1:], other_people=True).joined is None
    assert add(workspace, "same", other_people=True).joined == "pupils"


def test_fingerprints_are_stable_across_releases():
    fingerprint = Fingerprint.of(declared(PUPILS)[0])
    assert (fingerprint.digest[:16], fingerprint.sketch[:8].hex()) == (
        "4b7cc5d26bd220af",
        "4ed4520b53f35309",
    )


def test_pitfall_10_racing_threads_get_exactly_ten_answers(workspace):
    def attempt(_):
        try:
            return Operations().queries.ask("pupils", COUNT).charge.id
        except BudgetExceeded:
            return None

    with ThreadPoolExecutor(32) as threads:
        assert len(set(threads.map(attempt, range(32))) - {None}) == 10
    assert spent() == "1"


RACER = """
import sys
from privcore.cli import main
print("ready", flush=True)
sys.stdin.read()
for _ in range(6):
    main(["query", "pupils", "count", "--epsilon", "0.1", "--json"])
"""


def test_pitfall_10_racing_processes_get_exactly_ten_answers(workspace):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    racers = [subprocess.Popen([sys.executable, "-c", RACER], **pipes) for _ in range(4)]
    for racer in racers:
        racer.stdout.readline()
    with ThreadPoolExecutor(4) as threads:
        printed = b"".join(out for out, _ in threads.map(subprocess.Popen.communicate, racers))
    assert sorted(json.loads(line)["spent"] for line in printed.splitlines()) == [
        n / 10 for n in range(1, 11)
    ]


def test_pitfall_11_a_replayed_request_is_not_charged_again(workspace):
    first = workspace.queries.ask("pupils", COUNT, "request")
    assert (workspace.queries.ask("pupils", COUNT, "request"), spent()) == (first, "0.1")
    assert workspace.queries.earlier_answer("pupils", COUNT) == first.charge
    add(workspace)
    assert workspace.queries.earlier_answer("pupils", COUNT) is None


def test_a_failure_while_answering_charges_nothing(workspace, monkeypatch):
    monkeypatch.setattr("privcore.dp.noise.laplace", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        workspace.queries.ask("pupils", COUNT)
    assert spent() == "0"


def test_only_the_sample_can_be_reset(workspace):
    for name in (workspace.queries.dataset(SAMPLE).name, "pupils"):
        workspace.queries.ask(name, COUNT)
    workspace.queries.reset_budget(SAMPLE)
    with pytest.raises(Refused):
        workspace.queries.reset_budget("pupils")
    with pytest.raises(BadInput, match="already spent"):
        workspace.queries.set_budget("pupils", Epsilon.parse("0.05"))
    assert (spent(SAMPLE), spent()) == ("0", "0.1")


def test_deleted_rows_and_names_are_not_in_the_file(workspace, workspace_folder):
    add(
        workspace, "named", {"age": [9], "sex": ["F"], "full name": ["Zebedee"], "pet": ["axolotl"]}
    )
    assert b"Zebedee" not in (workspace_folder / "workspace.db").read_bytes()
    workspace.queries.delete_dataset("named")
    assert b"axolotl" not in (workspace_folder / "workspace.db").read_bytes()


@pytest.mark.skipif(os.name != "posix", reason="POSIX permissions")
def test_the_workspace_is_for_its_owner_only(workspace, workspace_folder):
    assert [
        path.stat().st_mode & 0o777 for path in (workspace_folder, *workspace_folder.iterdir())
    ] == [0o700, 0o600]


def test_a_newer_or_damaged_workspace_is_named_and_left_alone(workspace, workspace_folder):
    path = workspace_folder / "workspace.db"
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(BadInput, match="newer privcore"):
        workspace.queries.datasets()
    path.write_bytes(b"junk" * 100)
    with pytest.raises(BadInput, match="cannot be used"):
        workspace.queries.datasets()
    assert path.read_bytes() == b"junk" * 100


def test_the_command_line_charges_each_draw_and_then_refuses(run):
    declarations = ["--budget", "0.3", "--bounds", "age=17:90", "--categories", "sex=M,F"]
    assert run("dataset", "add", "records", SERVICE_RECORDS, *declarations)[0] == 0
    asked = [
        "query",
        "records",
        "histogram",
        "sex",
        "--epsilon",
        "0.1",
        "--where",
        "age>=40",
        "--json",
    ]
    answers = [json.loads(run(*asked)[1]) for _ in range(3)]
    assert [(a["epsilon"], a["spent"], a["remaining"]) for a in answers] == [
        (0.1, 0.1, 0.2),
        (0.1, 0.2, 0.1),
        (0.1, 0.3, 0),
    ]
    assert list(answers[0]["answer"]) == list(answers[0]["interval"]) == ["M", "F"]
    status, out, errors = run(*asked)
    assert (status, out) == (3, "")
    assert "costs ε = 0.1, but only 0 of the budget of 0.3 remains" in errors
    assert run("query", "records", "mean", "sex", "--epsilon", "0.1")[0] == 2
    assert len(run("dataset", "history", "records")[1].splitlines()) == 7
