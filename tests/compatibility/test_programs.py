"""Programs written against a release. They use nothing but its public names and its commands."""

import io
import json
import os
import shlex
from pathlib import Path

import pandas as pd
import pytest

import privcore
from tests.compatibility.conftest import PASSWORD, RELEASED

CSV = "--encoding utf-8 --separator , --header-row 1 --decimal . --date-order day-first"
XLSX = "t.xlsx --sheet 学生名册"
ROLES = (
    "--quasi age,sex --sensitive service --identifier postcode --hierarchies h "
    "--generalize age=band:20"
)
AUDIT = (
    "rows classes unique_rows k l t sensitive average_risk rows_at_risk target_k people person "
    "roles warnings"
)
RELEASE = f"{AUDIT} levels suppressed_rows loss discernibility proven_optimal"
BUDGET = "budget spent remaining"
STATEMENT = (
    "id actor action negated data entity data_text entity_text sentence start end verb sense "
    "purpose condition audience scope aggregated"
)
FINDING = "rule kind positive negative reason unsure"
RULING = "column data status sentence condition path"
CHECK = "--policy policies/p.txt --recipient advertiser"

# A command line, its status, and the keys of its JSON; "a.b" is the key b in the first item of a.
SCRIPT = [
    (f"audit t.csv {CSV} {ROLES} --k 3 --population 5000 --json", 0, f"{AUDIT} notes"),
    ("audit t.csv --population 5000 --json", 0, "population_uniques.zayatz sensitive.l"),
    ("audit visits.csv --quasi age --person pid --stream", 0, ""),
    (f"audit {XLSX} --keep 家长电话", 0, ""),
    (
        f"anonymize t.csv {CSV} {ROLES} --k 2 --suppress 0.1 --l 2 --diversity recursive --c 9 "
        "--t 0.9 --metric discernibility --weight sex=2 --time-limit 9 --out o.xlsx "
        "--report r.html --save-recipe r.json --json",
        0,
        RELEASE,
    ),
    ("anonymize visits.csv --quasi age --person pid --k 2 --method local --out o.csv", 0, ""),
    ("anonymize t.csv --k 5 --stream --out o.parquet", 0, ""),
    (f"anonymize {XLSX} --keep 家长电话 --k 999 --out o.csv", 3, ""),
    (f"apply recipe.json t.csv {CSV} --stream --out o.csv --report r.html --json", 0, RELEASE),
    (f"apply recipe.json {XLSX} --out o.csv", 2, ""),
    (
        f"dataset add d t.csv {CSV} --budget 9 --bounds age=17:90:1 --bins age=18,40,65 "
        "--categories sex=F,M --other-people --json",
        0,
        f"name version {BUDGET}",
    ),
    ("dataset add visits visits.csv --budget 1 --person pid --max-rows 3", 0, ""),
    (f"dataset add school {XLSX} --budget 1", 0, ""),
    ("dataset list --json", 0, f"name version deleted {BUDGET}"),
    ("dataset budget d 20", 0, ""),
    ("dataset delete school", 0, ""),
    (
        "query d quantile age --quantile 0.9 --where sex=F --where age>=30 --group-by sex "
        "--epsilon 0.1 --json",
        0,
        f"answer interval note epsilon {BUDGET}",
    ),
    *((f"query d {s} age --epsilon 0.1", 0, "") for s in ("count", "sum", "mean", "median")),
    ("query d histogram sex --epsilon 99", 3, ""),
    ("dataset history d", 0, ""),
    ("train d sex --epsilon 1 --features age --accuracy 0.1", 0, ""),
    (f"predict d t.csv {CSV} --target sex --out p.csv --json", 0, "predictions confidence"),
    (f"predict d {XLSX}", 2, ""),
    ("setup", 0, ""),
    (
        "policy policies/p.txt --json --strict",
        1,
        " ".join(
            [
                "source language warnings",
                *(f"statements.{key}" for key in STATEMENT.split()),
                *(f"findings.{key}" for key in FINDING.split()),
            ]
        ),
    ),
    ("policy missing.txt --json", 2, "source error"),
    (
        f"check t.csv {CSV} {CHECK} --identifier postcode --map service=age --json --strict",
        1,
        " ".join(
            [
                "recipient not_checked",
                *(f"{part}.{key}" for part in ("columns", "conflicts") for key in RULING.split()),
            ]
        ),
    ),
    (f"check {XLSX} {CHECK}", 0, ""),
    ("ontology policies --out h --support 1 --jobs 1", 0, ""),
    ("user add ann --role auditor --password-stdin", 0, ""),
    ("user change ann --role analyst --password-stdin", 0, ""),
    ("user grant ann d --share 0.5", 0, ""),
    ("user revoke ann d", 0, ""),
    ("user list", 0, ""),
    ("user remove ann", 0, ""),
    ("log --json", 0, "id time who source action dataset outcome detail hash"),
    ("log verify --json", 0, "entries head problem first_bad"),
    ("log head", 0, ""),
    (f"log verify --head 1:{'0' * 64}", 1, ""),
]
SERVING = [
    "--headless --port 8599 --address 127.0.0.1",
    "--headless --host 127.0.0.1 --demo --public-name example.org",
]


def has(document, path):
    document = document[0] if isinstance(document, list) else document
    key, _, rest = path.partition(".")
    if key == "sensitive" and rest:
        return all(rest in column for column in document[key].values())
    return key in document and (not rest or has(document[key], rest))


def test_a_script_of_every_command(folder, run, monkeypatch):
    for line, expected, keys in SCRIPT:
        monkeypatch.setattr("sys.stdin", io.StringIO(f"{PASSWORD}\n"))
        status, out, errors = run(*shlex.split(line))
        assert status == expected, f"{line}: {errors}"
        assert [path for path in keys.split() if not has(json.loads(out), path)] == [], line


@pytest.mark.skipif(os.name != "posix", reason="elsewhere the server is a child process")
@pytest.mark.parametrize("line", [*SERVING, "--version"])
def test_the_flags_without_a_command(run, monkeypatch, line):
    def started(_, command):
        raise SystemExit(int("--server.address=127.0.0.1" not in command))

    monkeypatch.setattr(os, "execv", started)
    monkeypatch.setenv("PRIVCORE_MODE", "")  # The command sets it.
    with pytest.raises(SystemExit, match="0"):
        run(*line.split())


def test_those_use_every_released_command_and_flag():
    lines = [f"privcore {line} " for line, _, _ in SCRIPT]
    for entry in (RELEASED / "commands.txt").read_text().splitlines()[1:]:
        command, _, flags = entry.partition(":")
        own = [line for line in lines if line.startswith(f"{command} ")]
        used = " ".join([*SERVING, "--version"] if command == "privcore" else own).split()
        assert used, command
        assert set(flags.split()) <= set(used), command


def test_a_program_that_reads_and_audits(folder):
    table = privcore.read_table(
        path=Path("t.csv"),
        sheet=None,
        encoding="utf-8",
        separator=",",
        header_row=1,
        decimal=".",
        date_order="day-first",
    )
    assert isinstance(table, privcore.Table)
    assert (len(table), table.notes, table.resolve("AGE")) == (200, (), "age")
    assert table.names == tuple(column.name for column in table.columns)
    assert table["sex"].cells() == table.to_pandas()["sex"].tolist()
    for source in (table, "t.csv", pd.read_csv("t.csv")):
        found = privcore.audit(source)
        assert (found.classes, found.unique_rows, found.k) == (178, 159, 1)
    found = privcore.audit(
        table=table,
        k=3,
        quasi=["age", "sex"],
        sensitive=["service"],
        identifier=["postcode"],
        keep=[],
        person=None,
        hierarchies="h",
        generalize={"age": "band:20"},
    )
    assert isinstance(found, privcore.Audit)
    assert set(AUDIT.split()) <= set(found.to_dict())
    for name in (*AUDIT.split(), "unique_people", "people_at_risk", "doubts"):
        assert hasattr(found, name), name
    assert (found.sensitive["service"].l, found.sensitive["service"].t) == (found.l, found.t)


def test_a_program_that_releases(folder):
    shares = []
    release = privcore.anonymize(
        table="t.csv",
        k=5,
        suppress=0.05,
        l=2,
        diversity="distinct",
        c=3.0,
        t=0.9,
        metric="loss",
        method="global",
        weights={"age": 2},
        time_limit=9,
        progress=shares.append,
        quasi=["age", "postcode", "sex"],
        sensitive=["service"],
    )
    assert isinstance(release, privcore.Release)
    assert set(RELEASE.split()) <= set(release.to_dict())
    release.save(path="o.csv")
    release.save_report(path="r.html")
    release.save_recipe(path="r.json")
    again = privcore.apply_recipe(table="t.csv", recipe="r.json")
    for name in ("levels", "suppressed_rows", "loss", "discernibility"):
        assert getattr(again, name) == getattr(release, name)
    assert (release.proven_optimal, release.audit.k >= 5) == (True, True)
    assert len(release.to_frame()) == len(pd.read_csv("o.csv")) == release.audit.rows


@pytest.mark.parametrize(
    ("failure", "settings"),
    [(privcore.BadInput, {"k": 5, "quasi": ["nope"]}), (privcore.Refused, {"k": 999})],
)
def test_a_program_that_catches_failures(folder, failure, settings):
    with pytest.raises(failure) as caught:
        privcore.anonymize("t.csv", **settings)
    assert isinstance(caught.value, privcore.PrivcoreError)
