"""One suite for pandas, DuckDB and Spark: each must agree with the loaded table."""

import json
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from privcore import BadInput, Refused, anonymize, apply_recipe, audit, read_table
from privcore.anonymity.backends import engine, large_file, stream
from privcore.anonymity.backends.large_file import LargeFile
from privcore.tables.read.reading import ReadOptions

ODD = "a\"b'; DROP `x`.y --"
ROLES = {"quasi": ["age", "zip", ODD], "sensitive": ["disease"]}
draw = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "patient id": [f"p{n}" for n in draw.integers(150, size=400)],
        "age": draw.choice(["31", " 31", "35", "47", "52 ", "68", ""], 400),
        "zip": draw.choice(["02139", "2139", "02140", "10001"], 400),
        ODD: draw.choice(["男", "女", "NA", 'x,"y"'], 400),
        "disease": draw.choice(["flu", "Flu", "gout", "", "=hiv"], 400),
        "pet": draw.choice([" cat", "dog", "", "-5"], 400),
    }
)


@pytest.fixture(scope="module")
def spark():
    from pyspark.sql import SparkSession

    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    builder = SparkSession.builder.master("local[2]").config("spark.driver.host", "127.0.0.1")
    session = (
        builder.config("spark.ui.enabled", "false")
        .config("spark.sql.shuffle.partitions", "2")
        .getOrCreate()
    )
    yield session
    session.stop()


@pytest.fixture(
    params=["utf-8-sig", "gb18030", "parquet", pytest.param("spark", marks=pytest.mark.spark)]
)
def source(request, tmp_path):
    path = tmp_path / "it's [a]*.table"
    (tmp_path / "it's a decoy.table").write_text("x\n1\n")
    if request.param == "spark":
        rows = [tuple(cell or None for cell in row) for row in TABLE.to_numpy().tolist()]
        return request.getfixturevalue("spark").createDataFrame(rows, list(TABLE))
    if request.param == "parquet":
        TABLE.to_parquet(path)
    else:
        path.write_text(
            "A title\n\n" + TABLE.to_csv(index=False) + ",,,,,\n", encoding=request.param
        )
    return LargeFile(path, ReadOptions())


def figures(result):
    shown = result.to_dict()
    del shown["warnings"], shown["sensitive"]
    return {
        name: round(value, 9) if isinstance(value, float) else value
        for name, value in shown.items()
    }


def released(release, source, path):
    if isinstance(source, LargeFile) or source is TABLE:
        release.save(path)
        frame = read_table(path).to_pandas()
    else:
        frame = release.to_frame().toPandas()
    return list(frame), sorted(frame.to_numpy().tolist())


@pytest.mark.parametrize(
    "options", [{}, {"person": "patient id"}, {"generalize": {"age": "band:20", "zip": "prefix:1"}}]
)
def test_equal_figures(source, options):
    assert figures(audit(source, **ROLES, **options)) == figures(audit(TABLE, **ROLES, **options))


@pytest.mark.parametrize(
    "rules",
    [
        {"suppress": 0.1, "l": 2},
        {"person": "patient id", "suppress": 0.3, "generalize": {"age": "band:20"}},
    ],
)
def test_equal_releases(source, rules, tmp_path):
    theirs, ours = (anonymize(table, k=5, **ROLES, **rules) for table in (source, TABLE))
    assert figures(theirs) == figures(ours)
    for name in ("out.parquet", "out.csv")[: 1 + isinstance(source, LargeFile)]:
        assert released(theirs, source, tmp_path / name) == released(ours, TABLE, tmp_path / name)


def test_equal_pseudonyms_and_scores(source, tmp_path):
    options = {"predict": "pet", "pseudonym": ["patient id"], "key": tmp_path / "key"}
    theirs, ours = (anonymize(t, k=5, suppress=0.1, **ROLES, **options) for t in (source, TABLE))
    assert vars(theirs.utility) == pytest.approx(vars(ours.utility))
    path = tmp_path / "a.parquet"  # CSV would quote a formula, which a DataFrame does not.
    assert released(theirs, source, path) == released(ours, TABLE, path)


def test_a_recipe_gives_an_equal_release(source, tmp_path):
    first = anonymize(TABLE, k=5, suppress=0.1, **ROLES)
    first.save_recipe(tmp_path / "recipe.json")
    again = apply_recipe(source, tmp_path / "recipe.json")
    assert released(again, source, tmp_path / "a.parquet") == released(
        first, TABLE, tmp_path / "b.parquet"
    )


def test_too_many_combinations_suggest_a_start_that_fits(source, monkeypatch):
    monkeypatch.setattr(engine, "MAX_COMBINATIONS", 100)
    with pytest.raises(BadInput, match="coarser level"):
        audit(source, **ROLES)
    assert audit(source, **ROLES, generalize={"age": "*"}).rows == 400


def test_the_command_streams_a_large_file_by_itself(run, tmp_path, monkeypatch):
    TABLE.to_csv(tmp_path / "big.csv", index=False)
    monkeypatch.setattr(large_file, "MAX_FILE_BYTES", 100)
    monkeypatch.setattr(stream, "_BLOCK_BYTES", 2000)
    status, out, _ = run(
        "anonymize",
        tmp_path / "big.csv",
        "--k",
        5,
        "--out",
        tmp_path / "out.csv",
        "--report",
        tmp_path / "r.html",
        "--json",
    )
    assert (status, json.loads(out)["rows"]) == (0, 400)
    with (tmp_path / "big.csv").open("a") as file:
        file.write("secret,1\n")
    status, _, errors = run("audit", tmp_path / "big.csv")
    assert (status, "Row 402" in errors, "secret" in errors) == (2, True, False)


def test_a_failed_run_leaves_no_partial_release(tmp_path):
    TABLE.to_csv(tmp_path / "big.csv", index=False)
    release = anonymize(LargeFile(tmp_path / "big.csv", ReadOptions()), k=5, **ROLES)
    TABLE[:50].to_csv(tmp_path / "big.csv", index=False)
    with pytest.raises(Refused, match="second audit"):
        release.save(tmp_path / "out.csv")
    assert [path.name for path in tmp_path.iterdir()] == ["big.csv"]


@pytest.mark.spark
def test_spark_searches_values_beyond_its_sample(spark):
    rows = spark.range(30_000).selectExpr(
        "30 + id % 2 AS age",
        "id / 7 AS reading",
        "CASE WHEN id = 29990 THEN 'ann@example.org' ELSE 'ok' END AS c1",
        "array(id % 2) AS c2",
    )
    release = anonymize(rows.coalesce(1), k=5)
    assert release.withheld["c1"] == "It holds e-mail addresses in 1 row."
    assert release.to_frame().columns == ["age", "reading"]
    assert release.audit.unique_rows_all_columns == 30_000


def test_a_wide_table_is_released(tmp_path):
    wide = pd.DataFrame({f"m{n}": draw.integers(9, size=3000) for n in range(150)})
    wide.assign(age=draw.integers(20, 30, 3000)).to_csv(tmp_path / "wide.csv", index=False)
    anonymize(LargeFile(tmp_path / "wide.csv", ReadOptions()), k=5).save(tmp_path / "out.csv")
    released = pd.read_csv(tmp_path / "out.csv").drop(columns="age").to_numpy().tolist()
    assert released != sorted(released) == sorted(wide.to_numpy().tolist())
    assert released != wide.to_numpy().tolist()


STOPPED_WHILE_WRITING = """
import os, signal, sys, time
from privcore import anonymize
from privcore.anonymity.backends import large_file as files

release = anonymize(files.LargeFile(sys.argv[1], files.ReadOptions()), k=5)
files._check = lambda *_, **__: (os.kill(os.getpid(), signal.SIGTERM), time.sleep(30))
release.save(sys.argv[2])
"""


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_a_terminated_run_leaves_no_rows_behind(tmp_path):
    TABLE.to_csv(tmp_path / "big.csv", index=False)
    command = [
        sys.executable,
        "-c",
        STOPPED_WHILE_WRITING,
        tmp_path / "big.csv",
        tmp_path / "o.csv",
    ]
    assert subprocess.run(command, check=False).returncode == 143
    assert [path.name for path in tmp_path.iterdir()] == ["big.csv"]
