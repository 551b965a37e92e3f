"""Faults that the queries once had. The files were made for this project; everyone is invented."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from privcore import Refused, Workspace
from privcore.api.workspace_session import WorkspaceSession
from privcore.dp.declaring import draft
from privcore.present.privacy_text import protected_unit
from privcore.tables.table import Column
from tests.compatibility.conftest import RELEASED
from tests.tables_for_tests import REFERENCE, needs_reference_data

FAULTS = Path(__file__).parent / "faults"
VISITS, EXACT = FAULTS / "visits.csv", 10**6
BY_PERSON = {"person": "patient_id", "max_rows": 50}


def claim(name):
    return protected_unit(WorkspaceSession.of_command().declared()[name])


@pytest.mark.parametrize("name", ["visits", "the same rows"])
def test_what_was_spent_on_rows_is_not_said_to_protect_people(name):
    workspace = Workspace()
    workspace.add_dataset("visits", VISITS, budget=1)
    workspace.query("visits", "count", epsilon=0.9)
    with pytest.raises(
        Refused, match="protected single rows, and may have cost each patient_id more"
    ):
        workspace.add_dataset(name, VISITS, budget=1, **BY_PERSON)
    assert workspace.history("visits")["Protected"].tolist() == ["single rows"]


def test_the_unit_may_change_where_the_spend_still_holds():
    workspace = Workspace()
    workspace.add_dataset("visits", VISITS, budget=1)
    for cap in (50, 3):
        workspace.add_dataset("visits", VISITS, budget=1, **BY_PERSON | {"max_rows": cap})
        workspace.query("visits", "count", epsilon=0.1)
    assert "protects each person" in claim("visits")
    workspace.add_dataset("by rows", VISITS, budget=1)
    with pytest.raises(Refused, match="would void that"):
        workspace.query("by rows", "count", epsilon=0.1)
    renamed = pd.read_csv(VISITS).rename(columns={"patient_id": "Patient ID"})
    workspace.add_dataset("visits", renamed, budget=1, person="Patient ID", max_rows=3)
    workspace.delete_dataset("visits")
    assert workspace.query("by rows", "count", epsilon=0.1).spent == 0.3
    assert "protects rows" in claim("by rows")
    assert workspace.history("visits")["Protected"][1] == "each patient_id, at most 3 rows"


def test_a_stored_ledger_learns_each_charges_unit(workspace_folder):
    workspace_folder.mkdir()
    shutil.copy(RELEASED / "workspace.db", workspace_folder)
    with closing(sqlite3.connect(workspace_folder / "workspace.db")) as db, db:
        # As that release stored the table again by person, and then answered once more.
        db.executescript("""
            INSERT INTO versions SELECT 90, name, 2, ledger, json_set(schema, '$.person', 'who',
                '$.max_rows', 5), digest, sketch, length FROM versions WHERE name = 'records';
            UPDATE charges SET version = 90 WHERE id = 4""")
    history = Workspace().history("records")
    for said in (Workspace().dataset("records"), Workspace().set_budget("records", 3)):
        assert ("does not hold" in str(said), "suspicion" in str(said)) == (True, False)
    assert history["Protected"].tolist() == ["single rows"] * 4 + ["each who, at most 5 rows"]
    assert "does not hold for each who: earlier answers on its ledger protected single" in claim(
        "records"
    )


def test_storing_says_how_many_rows_a_cap_drops():
    stored = Workspace().add_dataset("visits", VISITS, budget=1, **BY_PERSON | {"max_rows": 3})
    visits = pd.read_csv(VISITS)
    dropped = len(visits) - 3 * visits["patient_id"].nunique()
    assert f"drops {dropped:,} of {len(visits):,} rows" in stored.warnings[0]


@pytest.mark.parametrize(
    ("rows", "shares"),
    [
        (slice(250, 1250), True),
        (slice(750), True),
        (slice(250, 3000), True),
        (slice(800, 1800), False),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_three_quarters_of_another_tables_rows_share_its_budget(rows, shares, seed):
    frame = pd.DataFrame(
        np.random.default_rng(seed).integers(60, size=(3000, 4)), columns=list("abcd")
    )
    Workspace().add_dataset("first", frame[:1000], budget=1)
    assert Workspace().add_dataset("second", frame[rows], budget=5).budget == (1 if shares else 5)


def test_a_second_grouping_is_refused_and_not_dropped(run):
    groups = ["--group-by", "sex", "--group-by", "service"]
    status, _, message = run("query", "service-sample", "count", "--epsilon", "0.1", *groups)
    assert (status, "groups by one column" in message) == (2, True)
    assert json.loads(run("dataset", "list", "--json")[1])[0]["spent"] == 0


def test_amounts_and_dates_count_as_people_write_them():
    workspace = Workspace()
    workspace.add_dataset(
        "pay", FAULTS / "units.csv", budget=EXACT, bounds={"pay": (-1000, 50_000)}
    )
    assert workspace.query("pay", "sum", "pay", epsilon=EXACT).answer == pytest.approx(
        76_000, abs=1
    )
    workspace.add_dataset("dates", FAULTS / "dates.csv", budget=EXACT)
    assert workspace.query("dates", "count", epsilon=999, where="visit=2024/3/1").answer == 3


def test_what_cannot_be_added_up_is_named_when_storing():
    frame = pd.DataFrame({"height": ["1.7m", "170cm", "tall", "", "180"]})
    warnings = Workspace().add_dataset("d", frame, budget=1, bounds={"height": (0, 250)}).warnings
    assert [warning[:34] for warning in warnings] == [
        "1 of the values of height are not ",
        "height has fractions, but its synt",
        "height mixes the units cm and m, w",
    ]


def test_noise_gives_a_classifier_no_certainty_and_it_has_a_baseline():
    chance = np.random.default_rng(0)
    frame = pd.DataFrame(chance.integers(4, size=(650, 31))).add_prefix("c")
    Workspace().add_dataset("d", frame, budget=9, categories=dict.fromkeys(frame, range(4)))
    session = WorkspaceSession.of_command()
    assert "Always guessing the commonest value" in str(session.train("d", "c0", epsilon=0.5))
    assert np.median(session.predict("d", frame).confidence) < 0.75
    session.train_once(session.declared()["d"], "c0", [], 0.5, "token")
    assert len(session.models("d")["c0"].classifier.counts) == 5


@needs_reference_data
def test_a_classifier_of_student_por_claims_no_certainty():
    frame = pd.read_csv(REFERENCE / "tables" / "student-por.csv", sep=";", dtype=str)
    drafts = {name: draft(Column.of(name, frame[name])) for name in frame}
    bounds = {name: (own.low, own.high) for name, own in drafts.items() if own.low}
    categories = {name: own.categories for name, own in drafts.items() if own.categories}
    Workspace().add_dataset("d", frame, budget=1, bounds=bounds, categories=categories)
    session = WorkspaceSession.of_command()
    session.train_once(session.declared()["d"], "G3", [], 0.5, "token")
    assert np.median(session.predict("d", frame).confidence) < 0.8


def test_privcore_chooses_the_feature_that_tells():
    frame = pd.DataFrame(np.random.default_rng(0).integers(4, size=(2000, 31))).add_prefix("c")
    Workspace().add_dataset(
        "d", frame.assign(c7=frame["c0"]), budget=9, categories=dict.fromkeys(frame, range(4))
    )
    session = WorkspaceSession.of_command()
    for _ in range(2):
        session.train_once(session.declared()["d"], "c0", [], 1, "token")
    assert "c7" in session.models("d")["c0"].classifier.counts
    assert max(session.predict("d", frame).confidence) <= 0.99
    assert session.dataset("d").spent == 1


def test_a_short_scale_has_whole_bins_and_a_whole_median():
    values = [0, 1, 2, 2, 3, 4] * 20
    own = draft(Column.of("Medu", map(str, values)))
    workspace = Workspace()
    workspace.add_dataset(
        "d", pd.DataFrame({"Medu": values}), budget=EXACT, bounds={"Medu": (own.low, own.high)}
    )
    counts = workspace.query("d", "histogram", "Medu", epsilon=999).answer
    assert counts == {"0": 20, "1": 20, "2": 40, "3": 20, "4": 20}
    assert workspace.query("d", "median", "Medu", epsilon=0.001).answer in range(5)
    assert draft(Column.of("gpa", ["0.5", "2.25", "3.9"])).high == "4.0"
