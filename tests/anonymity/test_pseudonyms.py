import base64
import hmac
import json
import sys

import pandas as pd
import pytest

from privcore import BadInput, Workspace, anonymize, apply_recipe, read_table
from privcore.tables.pseudonyms import Key

SECRET = "a secret of quite enough length"


def month(ids):
    rows = range(len(ids))
    columns = {"sex": ["FM"[n % 2] for n in rows], "score": [str(n) for n in rows]}
    return pd.DataFrame({"student id": ids, **columns})


JANUARY = month([f"{n:06}" for n in range(1000, 1020)])


def code(text):
    digest = hmac.new(SECRET.encode(), text.encode(), "sha256").digest()
    return "P" + base64.b32encode(digest).decode()[:20]


@pytest.fixture
def key(tmp_path):
    (tmp_path / "key").write_text(SECRET)
    return tmp_path / "key"


def coded(table, key, **options):
    return anonymize(table, k=5, quasi=["sex"], pseudonym=["student id"], key=key, **options)


@pytest.mark.parametrize(
    ("spellings", "normal"),
    [
        (["00123", "123", "１２３", "1 23"], "123"),
        (["AB 12x", "ab12X", "ＡＢ12x"], "ab12x"),
        (["张 三"], "张三"),
        (["12.345.678", "12,345,678", "12345678.0"], "12345678"),
    ],
)
def test_a_code_is_the_hmac_of_the_normalized_value(spellings, normal):
    assert set(map(Key(SECRET).code, spellings)) == {code(normal)}


def test_what_says_nothing_gets_no_code():
    assert set(map(Key(SECRET).code, ["", "n/a", "不详"])) == {""}


@pytest.mark.parametrize(
    "encoded", [f"{SECRET}\r\n".encode("utf-8-sig"), f" {SECRET}\n\n".encode()]
)
def test_a_key_that_an_editor_saved_is_the_same_key(encoded):
    assert Key.from_bytes(encoded) == Key(SECRET)


@pytest.mark.parametrize("data", [b"", b" \n", b"a,b\n1,2\n", b"\xff\xfek\0", b"x" * 2000])
def test_another_file_is_no_key(data, key):
    key.write_bytes(data)
    with pytest.raises(BadInput, match="not a key"):
        coded(JANUARY, key)
    assert key.read_bytes() == data


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.parquet"])
def test_the_written_file_has_each_rows_code_and_meets_k(name, key, tmp_path):
    release = coded(JANUARY, key)
    release.save(tmp_path / name)
    rows = read_table(tmp_path / name).to_pandas()
    assert dict(zip(rows["score"], rows["student id"], strict=True)) == {
        str(n): code(str(1000 + n)) for n in range(20)
    }
    assert rows.groupby("sex").size().min() == release.audit.k == 10
    assert (release.withheld, release.audit.pseudonyms) == ({}, ("student id",))
    assert release.audit.unique_rows_all_columns == 20
    assert release.verdict.tone == "caution"
    assert "still personal data, and joined releases can single people out" in release.verdict


def test_codes_that_repeat_are_a_doubt_until_classes_count_people(key):
    table = month(["7", "007", "8", "08"] * 5 + [str(n) for n in range(20, 40)])
    by_rows, by_people = coded(table, key), coded(table, key, person="student id")
    assert "these are rows and not people" in by_rows.verdict
    assert (by_people.audit.people, by_people.to_frame()["student id"].nunique()) == (22, 22)
    assert any("can be read together" in warning for warning in by_people.audit.warnings)


def test_a_short_key_is_warned_of(key):
    key.write_text("1234")
    assert any("short enough to be guessed" in w for w in coded(JANUARY, key).audit.warnings)


def test_two_months_join_and_the_key_stays_in_its_file(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    JANUARY.to_csv("jan.csv", index=False)
    month([str(n) for n in range(1010, 1030)]).to_csv("feb.csv", index=False)
    flags = ["--k", 5, "--pseudonym", "student id", "--key", "my.key", "--report", "report.html"]
    _, out, err = run(
        "anonymize", "jan.csv", *flags, "--out", "a.csv", "--save-recipe", "r.json", "--json"
    )
    assert "Made a new key in my.key" in err
    assert json.loads(out)["pseudonyms"] == ["student id"]
    assert sys.platform == "win32" or (tmp_path / "my.key").stat().st_mode & 0o077 == 0
    status, *printed = run("apply", "r.json", "feb.csv", "--key", "my.key", "--out", "b.csv")
    assert (status, "new key" in printed[1]) == (0, False)
    joined = pd.read_csv("a.csv").merge(pd.read_csv("b.csv"), on="student id")
    assert (joined["score_x"] - joined["score_y"]).tolist() == [10] * 10
    secret = (tmp_path / "my.key").read_text().strip()
    holders = [
        p.name for p in tmp_path.rglob("*") if p.is_file() and secret.encode() in p.read_bytes()
    ]
    assert holders == ["my.key"]
    assert secret not in "".join([out, err, *printed, repr(Key(secret)), str(Workspace().log())])


def test_a_recipe_refuses_another_key_or_none(key, tmp_path):
    coded(JANUARY, key).save_recipe(recipe := tmp_path / "recipe.json")
    key.write_text(SECRET + "!")
    for given, message in [
        (key, "not the recipe's key"),
        (None, "Give the key"),
        (tmp_path / "gone", "Cannot read"),
    ]:
        with pytest.raises(BadInput, match=message):
            apply_recipe(JANUARY, recipe, key=given)
    assert not (tmp_path / "gone").exists()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--pseudonym", "student id"], "both a column and a key"),
        (["--key", "my.key"], "both a column and a key"),
        (["--pseudonym", "sex", "--quasi", "sex", "--key", "my.key"], "named as both"),
        (["--pseudonym", "student id", "--key", "out.csv"], "overwrite another file"),
        (["--pseudonym", "student id", "--key", "my.key", "--k", 99], "No release meets"),
    ],
)
def test_a_run_that_fails_makes_no_key(flags, message, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    JANUARY.to_csv("in.csv", index=False)
    assert message in run("anonymize", "in.csv", "--k", 5, "--out", "out.csv", *flags)[2]
    assert {path.name for path in tmp_path.iterdir()} <= {"in.csv", "home"}
