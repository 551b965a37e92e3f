import io
import json
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import numpy as np
import pytest
from argon2 import PasswordHasher

from privcore import BadInput, Refused, read_table
from privcore.dp.budget import BudgetExceeded, Epsilon
from privcore.dp.declaring import declare
from privcore.dp.question import Question
from privcore.workspace import store
from privcore.workspace.gate import Caller, NotAllowed
from privcore.workspace.operations import Operations
from privcore.workspace.samples import SAMPLE
from tests.dp.datasets_for_tests import declared, question
from tests.tables_for_tests import ADULT, SERVICE_RECORDS, needs_reference_data
from tests.workspace.conftest import add

TENTH, PASSWORD = Epsilon.parse("0.1"), "correct horse"
COUNT = Question(statistic="count", epsilon=TENTH)


@pytest.fixture(autouse=True)
def quick_hashes(monkeypatch):

    monkeypatch.setattr("privcore.workspace.accounts._HASHER", PasswordHasher(1, 8, 1))


def signed_in(name):
    return Operations(
        caller=Caller("page", Operations(caller=Caller("page")).gate.sign_in(name, PASSWORD))
    )


@pytest.fixture
def office(workspace):
    for name in ("steward", "analyst", "auditor"):
        workspace.oversight.add_account(name, name, PASSWORD)
    workspace.oversight.add_account("stranger", "analyst", PASSWORD)
    workspace.oversight.grant(
        workspace.queries.dataset("pupils").name, "analyst", Epsilon.parse("0.2")
    )
    workspace.classifiers.train("pupils", "sex", ["age"], TENTH)
    return workspace


def record(workspace):
    with workspace.gate.recording("release", "x.csv"):
        pass


BULLETIN = Question(statistic="bulletin", epsilon=TENTH, tables=(("age", "sex"),))
SYNTHESIS = Question(statistic="synthesis", epsilon=TENTH)


def made(workspace, asked, makers=("steward", "analyst")):
    mine = workspace.gate.identity()[0] in makers
    return workspace.products.make("pupils", asked).charge.id if mine else 1


STEWARD, ASKERS, READERS = {"steward"}, {"steward", "analyst"}, {"steward", "auditor"}
OPERATIONS = {
    "datasets": (lambda w: w.queries.datasets(), ASKERS | {"auditor", "stranger"}),
    "sample_for": (lambda w: w.queries.sample_for("zh"), ASKERS | {"auditor", "stranger"}),
    "dataset": (lambda w: w.queries.dataset("pupils"), ASKERS | READERS),
    "history": (lambda w: w.queries.history("pupils"), ASKERS | READERS),
    "ask": (lambda w: w.queries.ask("pupils", COUNT), ASKERS),
    "earlier_answer": (lambda w: w.queries.earlier_answer("pupils", COUNT), ASKERS),
    "models": (lambda w: w.classifiers.models("pupils"), ASKERS),
    "predict": (lambda w: w.classifiers.predict("pupils", declared({"age": [9]})[0]), ASKERS),
    "make": (lambda w: w.products.make("pupils", BULLETIN), ASKERS),
    "bulletin": (lambda w: w.products.bulletin("pupils", made(w, BULLETIN)), ASKERS),
    "synthesis": (lambda w: w.products.synthesis("pupils", made(w, SYNTHESIS)), ASKERS),
    "compare": (lambda w: w.products.compare("pupils", made(w, SYNTHESIS, {"steward"})), STEWARD),
    "change_own_password": (
        lambda w: w.oversight.change_own_password(PASSWORD, "a new password"),
        ASKERS | READERS | {"stranger"},
    ),
    "log": (lambda w: w.oversight.log(), READERS),
    "verify_log": (lambda w: w.oversight.verify_log(), READERS),
    "rows": (lambda w: w.queries.rows("pupils"), STEWARD),
    "recording": (record, STEWARD),
    "add_dataset": (add, STEWARD),
    "delete_dataset": (lambda w: w.queries.delete_dataset("pupils"), STEWARD),
    "set_budget": (lambda w: w.queries.set_budget("pupils", Epsilon.parse("9")), STEWARD),
    "reset_budget": (lambda w: w.queries.reset_budget(SAMPLE), STEWARD),
    "train": (lambda w: w.classifiers.train("pupils", "age", ["sex"], TENTH), STEWARD),
    "measure_accuracy": (lambda w: w.classifiers.measure_accuracy("pupils", "sex", TENTH), STEWARD),
    "accounts": (lambda w: w.oversight.accounts(), STEWARD),
    "add_account": (lambda w: w.oversight.add_account("new", "steward", PASSWORD), STEWARD),
    "change_account": (lambda w: w.oversight.change_account("analyst", role="steward"), STEWARD),
    "remove_account": (lambda w: w.oversight.remove_account("auditor"), STEWARD),
    "grants": (lambda w: w.oversight.grants("pupils"), STEWARD),
    "grant": (lambda w: w.oversight.grant("pupils", "stranger"), STEWARD),
    "revoke": (lambda w: w.oversight.revoke("pupils", "analyst"), STEWARD),
}


def test_the_table_covers_every_operation():
    parts = map(type, vars(Operations()).values())
    public = {name for part in parts for name in vars(part) if name[0] != "_"} - {"operation"}
    assert public - set(OPERATIONS) == {"sign_in", "identity", "may", "has_accounts"}


@pytest.mark.parametrize("who", ["steward", "analyst", "auditor", "stranger", None])
@pytest.mark.parametrize("operation", OPERATIONS)
def test_every_role_against_every_operation(office, operation, who):
    act, allowed = OPERATIONS[operation]
    caller = signed_in(who) if who else Operations(caller=Caller("page"))
    before = len(office.oversight.log())
    if who in allowed:
        act(caller)
        assert {entry.outcome for entry in office.oversight.log()[before:]} <= {"done"}
    else:
        with pytest.raises(NotAllowed):
            act(caller)
        assert [(e.who, e.outcome) for e in office.oversight.log()[before:]] == [
            (who or "(not signed in)", "refused")
        ]


def test_what_each_role_gets_to_see(office):
    analyst = signed_in("analyst")
    analyst.queries.ask(
        "pupils",
        question(office.queries.dataset("pupils").schema, epsilon="0.1", where=["score=1495"]),
    )
    assert (
        [d.name for d in analyst.queries.datasets()],
        signed_in("stranger").queries.datasets(),
    ) == (
        ["pupils"],
        [],
    )
    assert [charge.who for charge in analyst.queries.history("pupils")] == ["analyst"]
    assert [c.answer.estimates for c in signed_in("auditor").queries.history("pupils")] == [(), ()]
    assert "1495" not in "".join(entry.detail for entry in office.oversight.log())


def test_a_share_outlasts_the_account(office):
    for _ in range(2):
        signed_in("analyst").queries.ask("pupils", COUNT)
    office.oversight.remove_account("analyst")
    office.oversight.add_account("Analyst", "analyst", PASSWORD)
    office.oversight.grant("pupils", "analyst", Epsilon.parse("0.2"))
    with pytest.raises(BudgetExceeded, match=r"your share of 0\.2"):
        signed_in("analyst").queries.ask("pupils", COUNT)


@pytest.mark.parametrize(
    "change",
    [
        lambda w: w.oversight.remove_account("analyst"),
        lambda w: w.oversight.change_account("analyst", role="auditor"),
        lambda w: w.oversight.change_account("analyst", password="another password"),
        lambda w: w.oversight.revoke("pupils", "analyst"),
    ],
)
def test_a_change_takes_effect_on_the_next_action(office, change):
    analyst = signed_in("analyst")
    change(office)
    with pytest.raises(NotAllowed):
        analyst.queries.ask("pupils", COUNT)


def test_a_page_cannot_remove_the_last_steward(office):
    with pytest.raises(NotAllowed, match="must be a steward"):
        signed_in("steward").oversight.remove_account("steward")
    assert len(office.oversight.accounts()) == 4


@pytest.mark.parametrize("name", ["analyst", "hunter2 typed as a name"])
def test_repeated_failures_must_wait(office, workspace_folder, name):
    for _ in range(3):
        with pytest.raises(NotAllowed, match="name or the password"):
            office.gate.sign_in(name, "wrong")
    with pytest.raises(NotAllowed, match="Try again in 5 seconds"):
        office.gate.sign_in(name, PASSWORD)
    stored = (workspace_folder / "workspace.db").read_bytes()
    assert (b"$argon2id$" in stored, PASSWORD.encode() in stored, b"hunter2" in stored) == (
        True,
        False,
        False,
    )


@pytest.mark.parametrize(
    ("tampering", "problem"),
    [
        ("UPDATE audit_log SET who = 'x' WHERE id = 3", "Entry 3 was altered"),
        ("DELETE FROM audit_log WHERE id = 2", "Entry 2 is missing"),
        (
            "UPDATE audit_log SET id = -id WHERE id IN (2, 3); UPDATE audit_log SET id = 5 + id "
            "WHERE id < 0",
            "Entry 2 was altered or moved",
        ),
        ("DELETE FROM audit_log WHERE id > 4", "Entry 5 is missing"),
    ],
)
def test_tampering_is_named(office, workspace_folder, run, tampering, problem):
    assert run("log", "verify")[0] == 0
    with closing(sqlite3.connect(workspace_folder / "workspace.db")) as db:
        db.executescript(tampering)
    status, out, _ = run("log", "verify")
    assert (status, problem in out) == (1, True)


def test_only_a_saved_head_catches_a_careful_rewrite(office, workspace_folder, run):
    head = run("log", "head")[1].strip()
    with closing(sqlite3.connect(workspace_folder / "workspace.db")) as db:
        db.executescript(
            "DELETE FROM audit_log WHERE id > 5; DELETE FROM sqlite_sequence WHERE name = "
            "'audit_log'"
        )
    for _ in range(2):
        assert (run("log", "verify")[0], run("log", "verify", "--head", head)[0]) == (0, 1)
        office.queries.ask("pupils", COUNT)
        office.queries.ask("pupils", COUNT)


ASKER = """
from privcore.dp.budget import Epsilon
from privcore.dp.question import Question
from privcore.workspace.operations import Operations
count = Question(statistic="count", epsilon=Epsilon(1))
for _ in range(5000):
    print(Operations().queries.ask("pupils", count).charge.id, flush=True)
"""


def test_killing_never_leaves_an_answer_without_its_charge_and_entry(workspace):
    draw, seen = random.Random(0), []
    for _ in range(3):
        askers = [
            subprocess.Popen([sys.executable, "-c", ASKER], stdout=subprocess.PIPE)
            for _ in range(3)
        ]
        seen += [int(askers[0].stdout.readline())]
        for asker in askers:
            time.sleep(draw.random() / 5)
            asker.kill()
            seen += map(int, asker.communicate()[0].split(b"\n")[:-1])
    charges = [charge.id for charge in workspace.queries.history("pupils")]
    assert set(seen) <= set(charges)
    assert len(charges) == sum(entry.action == "query" for entry in workspace.oversight.log())
    assert workspace.oversight.verify_log().problem == ""


def test_a_workspace_of_an_earlier_version_is_migrated(workspace_folder, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(store, "MIGRATIONS", store.MIGRATIONS[:1])
        with store.Store().transaction() as db:
            db.execute("INSERT INTO ledgers (total) VALUES (7)")
    assert Operations().oversight.log() == []
    with store.Store().transaction() as db:
        assert db.execute("SELECT total FROM ledgers").fetchone()[0] == 7


def test_training_is_charged_once_and_accuracy_separately(office):
    for _ in range(3):
        predicted = office.classifiers.predict("pupils", declared({"AGE": ["12", "?"]})[0])
    assert predicted["not used"].cells() == ["", "age"]
    assert (
        office.classifiers.models("pupils")["sex"].accuracy,
        str(office.queries.dataset("pupils").budget.spent),
    ) == (None, "0.1")
    assert office.classifiers.measure_accuracy("pupils", "sex", TENTH).accuracy.interval
    assert str(office.queries.dataset("pupils").budget.spent) == "0.2"
    with pytest.raises(Refused):
        office.classifiers.train("pupils", "sex", ["age"], Epsilon.parse("1"))
    with pytest.raises(BadInput, match='no column "age"'):
        office.classifiers.predict("pupils", declared({"other": [1]})[0])


def test_the_classifiers_noise_grows_with_its_features(workspace, monkeypatch):
    scales = []
    monkeypatch.setattr(
        "privcore.dp.noise.laplace", lambda totals, scale: scales.append(scale) or totals
    )
    workspace.classifiers.train(
        workspace.queries.dataset(SAMPLE).name, "service", ["age", "sex", "postcode"], TENTH
    )
    assert sum(1 / scale for scale in scales) == pytest.approx(0.1)


@needs_reference_data
def test_the_classifier_on_adult(workspace):
    table = read_table(ADULT / "adult.csv")
    held_out = np.arange(len(table)) % 5 == 0
    train, test = table.take(np.flatnonzero(~held_out)), table.take(np.flatnonzero(held_out))
    categories = {c.name: c.values for c in table.columns if c.name != "age"}
    workspace.queries.add_dataset(
        "adult",
        train,
        declare(train, bounds={"age": "17:90"}, categories=categories),
        Epsilon.parse("9"),
    )
    scores = []
    for _ in range(9):
        workspace.classifiers.train("adult", "salary-class", table.names[:-1], Epsilon.parse("1"))
        scores.append(
            np.equal(
                workspace.classifiers.predict("adult", test)["prediction"].cells(),
                test["salary-class"].cells(),
            ).mean()
        )
    assert np.mean(scores) >= 0.81


def test_the_command_line_is_logged_too(run, tmp_path, monkeypatch):
    assert run("--address", "0.0.0.0")[0] == 3
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{PASSWORD}\n"))
    assert run("user", "add", "ann", "--role", "analyst", "--password-stdin")[0] == 0
    run("user", "grant", "ann", SAMPLE, "--share", "0.5")
    run("anonymize", SERVICE_RECORDS, "--k", 999, "--out", tmp_path / "out.csv")
    run("train", SAMPLE, "service", "--epsilon", "1")
    assert (
        len(json.loads(run("predict", SAMPLE, SERVICE_RECORDS, "--json")[1])["predictions"]) == 200
    )
    run("query", SAMPLE, "count", "--epsilon", "0.1")
    logged = [(entry["action"], entry["outcome"]) for entry in json.loads(run("log", "--json")[1])]
    assert logged == [
        ("add account", "done"),
        ("grant", "done"),
        ("release", "refused"),
        ("train", "done"),
        ("predict", "done"),
        ("query", "refused"),
    ]
