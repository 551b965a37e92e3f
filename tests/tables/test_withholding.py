"""A column goes out only for a reason, and what names or reaches a person never does."""

import json
import random

import pandas as pd
import pytest

from privcore import BadInput, anonymize, apply_recipe, audit
from privcore.anonymity.backends import stream, survey
from privcore.anonymity.backends.large_file import LargeFile
from privcore.tables.read.reading import ReadOptions
from privcore.tables.words.headers import header_concept
from tests.tables_for_tests import SERVICE_RECORDS, frame

GIVEN = "Maria John Aisha Ngozi Priya Olga Tyrell Sven Yesenia Mark Grace Hiroshi"
FAMILY = "Smith Okonjo Garcia Kowalski Patel Nguyen Brown Fontenot O'Neill Müller Hill Tanaka"


def digits(draw, count):
    return "".join(draw.choices("0123456789", k=count))


def resident_id(draw):
    body = f"330106{draw.randint(1950, 2005)}0{draw.randint(1, 9)}1{digits(draw, 4)}"
    return body + "10X98765432"[sum(int(d) << (17 - n) for n, d in enumerate(body)) % 11]


def latin_name(draw):
    given, family = draw.choice(GIVEN.split()), draw.choice(FAMILY.split())
    return draw.choice([f"{given} {family}", f"{family}, {given}", f"{given} {family}".upper()])


def chinese_name(draw):
    given = draw.choices("伟芳娜敏静丽强磊军洋勇艳杰涛明超秀英华梓涵", k=draw.randint(1, 2))
    return draw.choice("王李张刘陈杨黄赵吴周陳張") + "".join(given)


SECRETS = [
    latin_name,
    chinese_name,
    resident_id,
    lambda draw: f"1{draw.choice('3589')}{digits(draw, 9)}",
    lambda draw: f"({draw.randint(201, 989)}) 555-01{digits(draw, 2)}",
    lambda draw: f"{draw.randint(201, 989)}55501{digits(draw, 2)}",
    lambda draw: f"+44 7700 900{digits(draw, 3)}",
    lambda draw: f"u{digits(draw, 3)}@example.org",
    lambda draw: f"{draw.randint(100, 899)}-{digits(draw, 2)}-{digits(draw, 4)}",
    lambda draw: f"E{draw.randint(1234567, 9876543)}{digits(draw, 1)}",
]
FILLERS = [
    lambda draw: "",
    lambda draw: draw.choice(["ok", "late", "no show"]),
    lambda draw: draw.choice(["正常", "迟到", ""]),
    lambda draw: str(draw.randint(0, 9)),
    lambda draw: f"{draw.uniform(0, 5000):.2f}",
    lambda draw: f"2024-03-{draw.randint(10, 28)}",
]


@pytest.mark.parametrize("seed", range(60))
def test_a_planted_identifier_reaches_no_default_release(seed, tmp_path, monkeypatch):
    # Small parts and a short memory, so that most rows lie beyond the sample.
    monkeypatch.setattr(stream, "_BLOCK_BYTES", 4000)
    monkeypatch.setattr(stream, "EDGE_ROWS", 50)
    monkeypatch.setattr(survey, "_MOST_VALUES", 0)
    monkeypatch.setattr(survey, "_LEAST_VALUES", 100)
    draw, rows, planted = random.Random(seed), 600, set()
    table = {"age": [draw.choice("34") + "0" for _ in range(rows)], "sex": ["F"] * rows}
    for header in draw.sample(["c1", "x", "Q7", "var_3", "字段5", "misc", "F09"], 3):
        secret, filler = draw.choice(SECRETS), draw.choice(FILLERS)
        table[header] = [filler(draw) for _ in range(rows)]
        for row in draw.sample(range(rows), draw.choice([1, 1, 2, 30, rows])):
            planted.add(text := secret(draw))
            table[header][row] = draw.choice(["{}", "{}", "ask {} first", "已联系{}。"]).format(
                text
            )
    pd.DataFrame(table).to_csv(tmp_path / "in.csv", index=False)
    for source in (tmp_path / "in.csv", LargeFile(tmp_path / "in.csv", ReadOptions())):
        anonymize(source, k=5, suppress=0.05).save(tmp_path / "out.csv")
        released = (tmp_path / "out.csv").read_text(encoding="utf-8")
        assert [text for text in planted if text in released] == []


@pytest.mark.parametrize(
    ("headers", "key"),
    [
        ("LAST_NM|FRST_NM|xingming|學生姓名|xsxm", "name"),
        ("dateofbirth|BIRTH_DT|csrq|chushengriqi", "birth_date"),
        ("RSPGENDR|xingbie|What is your gender?", "sex"),
        ("agegrp|AGE_YRS|fqnl|1、您的年龄是？", "age"),
        ("eduyrs|zymc|最高學歷", "education"),
        ("job_level|years_at_company|occup", "work"),
        ("job satisfaction|time in hospital|mileage|usage|您认为学校是否需要扩建", None),
    ],
)
def test_headers_are_split_and_spelled_out(headers, key):
    found = {header: header_concept(header) for header in headers.split("|")}
    assert {h: concept and concept.key for h, concept in found.items()} == dict.fromkeys(found, key)


ROWS = 40
UNCLEAR = {
    "near-unique text": [
        f"{a} {b}"
        for a in ("red", "old", "wet", "low", "big")
        for b in ["door", "lamp", "sock", "fork", "tent", "coat", "desk", "vase"]
    ],
    "codes": [f"K{n % 25:03}" for n in range(ROWS)],
    "free text": [f"came in late again on day {n} and left soon after" for n in range(ROWS)],
    "a strange word": ["ok"] * (ROWS - 1) + ["Zvqorath"],
    "nested values": [{"a": n % 2} for n in range(ROWS)],
}


@pytest.mark.parametrize("kind", UNCLEAR)
def test_what_is_not_understood_is_withheld_until_the_user_speaks(kind, tmp_path):
    table = pd.DataFrame({"sex": "F", "x": UNCLEAR[kind]})
    default = anonymize(table, k=5, confirm_roles=True)
    assert (list(default.withheld), list(default.to_frame())) == (["x"], ["sex"])
    for spoken in (anonymize(table, k=5, keep=["x"]), anonymize(table, k=5, quasi=["sex"])):
        assert (spoken.withheld, list(spoken.to_frame())) == ({}, ["sex", "x"])
        assert "what is in x was not understood" in spoken.verdict
    anonymize(table.assign(x="ok"), k=5).save_recipe(tmp_path / "recipe.json")
    assert list(apply_recipe(table, tmp_path / "recipe.json").to_frame()) == ["sex", "x"]


def test_what_reaches_a_person_is_withheld_until_it_is_kept(tmp_path):
    table = pd.DataFrame({"sex": "F", "x": ["ok"] * 9 + ["ring 415-555-0134"]})
    assert anonymize(table, k=5, quasi=["sex"]).withheld == {
        "x": "It holds phone numbers in 1 row."
    }
    kept = anonymize(table, k=5, quasi=["sex"], keep=["x"])
    assert "x may still identify people outright" in kept.verdict
    kept.save_recipe(tmp_path / "recipe.json")
    assert list(apply_recipe(table, tmp_path / "recipe.json").to_frame()) == ["sex", "x"]
    assert anonymize(table, k=5, identifier=["x"]).withheld == {}


@pytest.mark.parametrize(
    "values",
    [
        [f"{n * 37.31 % 200:.3f}" for n in range(ROWS)],
        [str(int(1.9**n)) for n in range(ROWS)],
        [f"1:{n + 10}:45" for n in range(ROWS)],
        [f"<{n}.2" for n in range(ROWS)],
        ["10000-20000", "20001-50000"] * (ROWS // 2),
        ["高血压", "黄色", "白领", "常规"] * (ROWS // 4),
        ["Very good", "Don't know", "Black coffee", "Grand Theft"] * (ROWS // 4),
    ],
)
def test_measurements_and_plain_categories_are_kept(values):
    assert anonymize(pd.DataFrame({"sex": "F", "level": values}), k=5).withheld == {}


def test_rows_unique_on_all_columns_are_counted():
    table = frame(sex="F F F F M", reading="1.5 1.5 2.5 3.5 1.5")
    assert audit(table).unique_rows_all_columns == 3
    assert (
        anonymize(table, k=4, suppress=0.2, generalize={"sex": "0"}).audit.unique_rows_all_columns
        == 2
    )


def visits(**more):
    draw = random.Random(0)
    people = [(n, draw.choice("FM"), draw.randint(20, 80)) for n in draw.sample(range(9000), 60)]
    table = pd.DataFrame(people * 3, columns=["key", "sex", "age"])
    return table.assign(
        **{name: [make(draw, n) for n in range(180)] for name, make in more.items()}
    )


@pytest.mark.parametrize("header", ["patient id", "id_inmate", "借款人编号", "pidp", "nr"])
def test_people_are_told_apart_by_the_column_that_repeats_with_them(header):
    table = visits(visit_id=lambda _, n: n, doctor_id=lambda draw, _: draw.randint(1, 9))
    found = audit(table.rename(columns={"key": header}))
    assert (found.person, found.people, found.rows) == (header, 60, 180)


def test_a_number_that_different_people_share_is_no_person():
    table = visits(key=lambda draw, _: f"T{draw.randint(1000, 1100)}")
    assert audit(table.rename(columns={"key": "ticket no"})).person is None


def test_sizing_by_people_can_be_turned_off():
    table = visits().rename(columns={"key": "patient id"})
    for found in (audit(table, by_rows=True), audit(table, quasi=["sex"])):
        assert (found.person, found.people) == (None, 180)
        assert "Rows are not people: patient id repeats" in found.warnings[0]
    with pytest.raises(BadInput, match="Choose one"):
        audit(table, by_rows=True, person="patient id")


def test_a_table_with_no_quasi_identifier_loses_its_identifiers_and_gets_no_pass():
    release = anonymize(frame(学号="1 2 3 4 5", 成绩="70 80 90 80 70"), k=5)
    assert list(release.to_frame()) == ["成绩"]
    assert release.verdict.startswith("Nothing was checked")


@pytest.mark.parametrize(
    ("flags", "confirmed"),
    [([], False), (["--confirm-roles"], True), (["--quasi", "age,postcode,sex"], True)],
)
def test_every_output_gives_one_verdict(run, tmp_path, flags, confirmed):
    report = tmp_path / "report.html"
    command = ["anonymize", SERVICE_RECORDS, "--k", 5, "--out", tmp_path / "o.csv", *flags]
    found = json.loads(run(*command, "--json", "--report", report)[1])
    verdict = "This meets the target of k = 5" + " if the suggested roles are right" * (
        not confirmed
    )
    assert (found["verdict"], found["roles_confirmed"]) == (f"{verdict}.", confirmed)
    assert run(*command)[1].startswith(found["verdict"])
    assert anonymize(SERVICE_RECORDS, k=5, confirm_roles=confirmed).verdict == found["verdict"]
    page = report.read_text(encoding="utf-8")
    assert (found["verdict"] in page, "Passed" in page) == (True, confirmed)
    released = pd.read_csv(tmp_path / "o.csv")
    assert found["unique_rows_all_columns"] == (~released.duplicated(keep=False)).sum()


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("Lead", ["SMITH/JOHN", "PATEL/ANITA", "CLARK/EMMA"] * 8),
        ("Account", ["Smith J", "Patel A", "Clark E"] * 8),
        ("Created by", ["jsmith", "CORP\\mgarcia", "kiran.patel"] * 8),
        ("老师", ["小王", "老李", "小张"] * 8),
        ("Badge", [str(10007 + 3571 * n) for n in range(24)]),
        ("残疾证", [f"1101051954072715{n:02}42" for n in range(24)]),
        ("Susan Robinson", ["1", "2"] * 12),
        *(
            ("Status", ["paid"] * 23 + [note])
            for note in ("jo(at)example.org", "@joholt88", "微信wxid_ab12cd34", "spoke to Linda")
        ),
    ],
)
def test_people_under_ordinary_headers_are_withheld(header, values):
    assert list(audit(pd.DataFrame({"sex": "F", header: values})).withheld) == [header]


def test_people_with_split_names_are_not_passed_as_rows():
    table = frame(
        first_name="Ann Ann Bo Bo Ann Ann", last_name="Lee Lee Lee Lee Wu Wu", sex="F F F F F F"
    )
    assert "these are rows and not people" in anonymize(table, k=5, confirm_roles=True).verdict
