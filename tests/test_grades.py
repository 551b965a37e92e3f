import json
from fractions import Fraction
from itertools import product

import pandas as pd
import pytest

from privcore import BadInput, anonymize, apply_recipe, audit
from tests.tables_for_tests import SERVICE_RECORDS

BEST = {"controls": "strong", "motive": "low", "security": "strong"}
ATTACK = {"strong": "0.05 0.1 0.2", "medium": "0.2 0.3 0.4", "weak": "0.4 0.5 0.6"}
BREACH = {"strong": "0.14", "medium": "0.27", "weak": "0.55"}
MOTIVES = ["low", "medium", "high"]


def table(*sizes):
    return pd.DataFrame({"age": [20 + n for n, size in enumerate(sizes) for _ in range(size)]})


def graded(sizes, **sharing):
    return audit(table(*sizes), quasi=["age"], **sharing).grade


def recount(sizes, sharing, controls="weak", motive="high", security="weak"):
    risks = [Fraction(1, size) for size in sizes]
    tau = Fraction(1, {"public": 20, "controlled": 5, "enclave": 3}[sharing])
    attack = Fraction(ATTACK[controls].split()[MOTIVES.index(motive)])
    context = 1 if sharing == "public" else max(attack, Fraction(BREACH[security]))
    r_a, r_c = Fraction(sum(risk > tau for risk in risks), len(risks)), sum(risks) / len(risks)
    risk = 1 if r_a else max(risks) if sharing == "public" else r_c * context
    figures = {"risk": risk, "r_a": r_a, "r_b": max(risks), "r_c": r_c, "context": context}
    return {"level": 2 + (risk < Fraction(1, 20))} | {n: float(own) for n, own in figures.items()}


@pytest.mark.parametrize("sharing", ["public", "controlled", "enclave"])
@pytest.mark.parametrize("smallest", [1, 2, 3, 4, 5, 12, 13, 19, 20, 21])
def test_grades_equal_a_recount(sharing, smallest):
    for others, factors in product(
        [(), (smallest, 30, 400)], [{}, BEST, {"controls": "medium", "security": "medium"}]
    ):
        sizes = (smallest, *others)
        assert graded(sizes, sharing=sharing, **factors).to_dict() == recount(
            sizes, sharing, **factors
        )


@pytest.mark.parametrize(
    ("sharing", "factors", "size"),
    [("public", {}, 20), ("controlled", {}, 12), ("enclave", BEST | {"motive": "high"}, 4)],
)
def test_a_risk_of_exactly_one_in_twenty_is_level_2(sharing, factors, size):
    at, above = (graded([own] * 7, sharing=sharing, **factors) for own in (size, size + 1))
    assert (at.risk, at.level, above.level) == (0.05, 2, 3)


@pytest.mark.parametrize("sharing", ["public", "controlled", "enclave"])
def test_sharing_sets_the_least_k_that_guarantees_level_3(sharing):
    for controls, motive, security in product(ATTACK, MOTIVES, BREACH):
        factors = {"controls": controls, "motive": motive, "security": security}
        k = audit(table(2), quasi=["age"], sharing=sharing, **factors).target_k
        assert [recount([size], sharing, **factors)["level"] for size in (k - 1, k)] == [2, 3]


def test_identifiers_pseudonyms_and_unchecked_tables_do_not_pass(tmp_path):
    named = table(30, 30).assign(email=[f"p{n}@example.org" for n in range(60)])
    public = {"sharing": "public", "quasi": ["age"]}
    results = [
        audit(named, **public),
        anonymize(named, **public),
        anonymize(named, keep=["email"], **public),
        anonymize(named, pseudonym=["email"], key=tmp_path / "key", **public),
        audit(table(30), sharing="public", quasi=[]),
        audit(pd.DataFrame({"salary": range(9)}), sharing="public", quasi=[]),
    ]
    assert [result.grade.level for result in results] == [1, 3, 1, 2, 2, 4]


def test_knowing_someone_can_be_the_largest_chance():
    found = graded([50, 50], sharing="enclave", population=10_000, acquaintances=150, **BEST)
    assert found.context == pytest.approx(1 - 0.99**150)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Give k, or say how"),
        ({"k": 2, "controls": "weak"}, "how the data will be shared"),
        ({"sharing": "open"}, "Choose a way of sharing"),
        ({"sharing": "enclave", "motive": "weak"}, "Choose the motive"),
        ({"sharing": "enclave", "acquaintances": 150}, "Give both"),
    ],
)
def test_what_is_missing_or_wrong_is_named(options, message):
    with pytest.raises(BadInput, match=message):
        anonymize(table(30), **options)


def test_the_commands_grade_and_the_report_can_be_filed(run, tmp_path):
    out = ["--out", tmp_path / "a.csv", "--report", tmp_path / "a.html", "--json"]
    assert "grade" not in json.loads(run("audit", SERVICE_RECORDS, "--json")[1])
    typed = json.loads(run("anonymize", SERVICE_RECORDS, "--sharing", "public", "--k", 5, *out)[1])
    assert (typed["target_k"], typed["grade"]["level"]) == (5, 2)
    flags = [
        "--sharing",
        "controlled",
        "--controls",
        "strong",
        "--purpose",
        "A <study>",
        "--confirm-roles",
    ]
    found = json.loads(run("anonymize", SERVICE_RECORDS, *flags, *out)[1])
    sizes = pd.read_csv(tmp_path / "a.csv").groupby(["age", "postcode", "sex"]).size().tolist()
    assert (found["target_k"], found["grade"]) == (12, recount(sizes, "controlled", "strong"))
    report = (tmp_path / "a.html").read_text()
    for part in (
        "A &lt;study&gt;",
        "level 3 of 4",
        "the worst is assumed",
        "(system user)",
        "Approved by",
    ):
        assert part in report


def test_a_recipe_grades_the_next_table_afresh(tmp_path):
    recipe = tmp_path / "recipe.json"
    anonymize(table(9, 9), quasi=["age"], k=5, sharing="controlled", **BEST).save_recipe(recipe)
    expected = recount([5, 8], "controlled", **BEST)
    assert apply_recipe(table(5, 8), recipe).grade.to_dict() == expected
    saved = json.loads(recipe.read_text())
    for damaged in ("public", {}, {"way": "mail"}, {"way": "public", "population": "many"}):
        recipe.write_text(json.dumps(saved | {"sharing": damaged}))
        with pytest.raises(BadInput, match='"sharing" is wrong'):
            apply_recipe(table(5, 8), recipe)
