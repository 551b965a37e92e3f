"""Real noise cannot be seeded, so each margin here is at least five standard errors."""

import math
import random
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from privcore import BadInput, read_table
from privcore.dp import noise
from privcore.dp.budget import Budget, Epsilon
from privcore.dp.declaring import declare
from privcore.dp.mechanisms import answer, half_width, sensitivity, totals
from privcore.dp.rows import Rows
from privcore.dp.schema import Bounds, Schema
from tests.dp.datasets_for_tests import declared, question, rows_of
from tests.tables_for_tests import ADULT, needs_reference_data

PEOPLE = {"age": [20, 30, 30, 40, 85], "sex": list("FFMMM")}
DECLARED = {"age": "18:80"}, {"sex": ["M", "F", "X"]}
EXACT = "1000000"  # Leaves no noise to speak of.


def ask(rows, *args, **kwargs):
    return answer(question(rows.schema, *args, **kwargs), rows)


def repeated(values, statistic, epsilon, runs, bounds="0:100"):
    """Independent answers, drawn together by giving each of many groups the same rows."""
    groups = [f"g{n}" for n in range(1000)]
    rows = rows_of(
        {"x": list(values) * 1000, "g": np.repeat(groups, len(values))},
        {"x": bounds},
        {"g": groups},
    )
    return [
        e
        for _ in range(runs // 1000)
        for e in ask(rows, statistic, "x", epsilon, group_by="g").estimates
    ]


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ({}, 5),
        ({"where": ["sex=m", "age>=35"]}, 2),
        ({"where": ["age=20,30", "sex!=F"]}, 1),
        ({"statistic": "sum", "column": "age"}, 200),
        ({"statistic": "mean", "column": "age", "where": ["sex=M"]}, 50),
        ({"statistic": "median", "column": "age"}, 30),
        ({"statistic": "quantile", "column": "age", "quantile": 0.7}, 40),
        ({"statistic": "histogram", "column": "sex"}, {"M": 3, "F": 2, "X": 0}),
        ({"group_by": "age"}, {"[18, 30)": 1, "[30, 80]": 4}),
    ],
)
def test_with_a_huge_epsilon_answers_are_the_truth(asked, expected):
    rows = rows_of(PEOPLE, *DECLARED, bins={"age": "18,30"})
    assert ask(rows, epsilon=EXACT, **asked).nested("value") == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("epsilon", "error"), [("0.1", 9.983), ("0.5", 1.919), ("1", 0.851), ("2", 0.276)]
)
def test_pitfall_1_counts_are_whole_and_match_the_error_table(epsilon, error):
    counts = [estimate.value for estimate in repeated([1], "count", epsilon, 10_000)]
    assert {type(count) for count in counts} == {int}
    assert np.abs(np.subtract(counts, 1)).mean() == pytest.approx(error, rel=0.1)


def observed_loss():
    """How much likelier a high count is with one more row: e^ε for a right mechanism."""
    shares = [
        np.mean([ask(rows).estimates[0].value >= 11 for _ in range(1200)])
        for rows in (rows_of({"x": [1] * length}) for length in (11, 10))
    ]
    return math.log(shares[0] / shares[1])


def test_neighbouring_tables_are_held_to_epsilon_and_halved_noise_is_caught(monkeypatch):
    assert observed_loss() < 1.4
    honest = noise.laplace
    monkeypatch.setattr(noise, "laplace", lambda totals, scale: honest(totals, scale / 2))
    assert observed_loss() > 1.4


@pytest.mark.parametrize(
    ("statistic", "values", "epsilon", "truth"),
    [
        ("count", [5] * 3, "0.1", 3),
        ("sum", [12.25, 99, 0.5], "1", 111.75),
        ("mean", [1] * 60, "1", 1),
        ("mean", [10, 90, 65] * 20, "0.5", 55),
        ("mean", [97, 99], "0.5", 98),
    ],
)
def test_intervals_cover_the_truth(statistic, values, epsilon, truth):
    intervals = [estimate.interval for estimate in repeated(values, statistic, epsilon, 14_000)]
    assert np.mean([low <= truth <= high for low, high in intervals]) >= 0.94


def test_the_median_is_right_on_heavily_tied_data():
    rows = rows_of({"age": [40] * 600 + [60] * 400}, {"age": "17:90"})
    answers = [ask(rows, "median", "age") for _ in range(50)]
    assert {found.estimates[0].value for found in answers} == {40}
    assert (answers[0].nested("interval"), "no interval" in answers[0].note) == (None, True)


@needs_reference_data
def test_the_mean_and_median_age_of_adult():
    table = read_table(ADULT / "adult.csv")
    rows = Rows.of(table, declare(table, bounds={"age": "17:90"}, categories={}))
    errors = [abs(ask(rows, "mean", "age").estimates[0].value - 38.437902) for _ in range(400)]
    assert np.mean(errors) <= 0.003
    assert ask(rows, "median", "age").estimates[0].value == 37


CELLS = st.sampled_from(["-7", "0", "3.5", "12", "1e300", "-inf", "nan", "", "?", "9"])


@given(
    st.lists(st.tuples(CELLS, st.sampled_from("abc")), min_size=1, max_size=8),
    st.lists(st.tuples(CELLS, st.sampled_from("abc")), min_size=1, max_size=6),
    st.sampled_from(["count", "sum", "mean", "quantile", "histogram"]),
    st.sampled_from(["-5:10", "100:101", "-20:-3"]),
)
def test_pitfall_14_one_person_moves_all_parts_together_by_at_most_the_sensitivity(
    others, added, statistic, bounds
):
    def exact(*people):
        frame = pd.DataFrame(
            [(*row, f"p{n}") for n, own in enumerate(people) for row in own],
            columns=["x", "g", "who"],
        )
        rows = rows_of(frame, {"x": bounds}, {"g": ["a", "b"]}, person="who", max_rows=2)
        asked = question(rows.schema, statistic, "x", group_by="g", quantile=0.3)
        return totals(asked, rows), sensitivity(asked, rows.schema)

    (before, limit), (after, _) = exact(*zip(others)), exact(*zip(others), added)
    moved = np.abs(after - before)
    assert (moved.max(axis=1) if statistic == "quantile" else moved).sum() <= limit


@pytest.mark.parametrize("statistic", ["count", "sum", "mean", "median", "histogram"])
def test_pitfall_14_the_noise_drawn_costs_what_is_charged(monkeypatch, statistic):
    scales = []
    monkeypatch.setattr(noise, "laplace", lambda totals, scale: scales.append(scale) or totals)
    monkeypatch.setattr(noise, "noisy_least", lambda _, scale: scales.append(scale / 2) or 0)
    rows = rows_of(PEOPLE, *DECLARED)
    asked = question(rows.schema, statistic, "age", "0.3")
    answer(asked, rows)
    assert sum(sensitivity(asked, rows.schema) / scale for scale in scales) == pytest.approx(0.3)


def test_the_scale_never_overspends():
    for hundredths in range(1, 101):
        assert 1 / Fraction(noise.scale_for(1, Epsilon(hundredths * 10_000))) <= Fraction(
            hundredths, 100
        )


@pytest.mark.parametrize(
    "extra", [(500, "F"), (30, "Holand"), ("?", "F"), ("NaN", "F"), ("inf", "F"), ("", "")]
)
def test_pitfalls_2_and_7_an_odd_row_changes_no_label_width_or_status(extra):
    def shape(frame):
        rows = rows_of(frame, *DECLARED)
        counts = ask(rows, "histogram", "age", group_by="sex").estimates
        others = [
            len(ask(rows, statistic, "age").estimates) for statistic in ("sum", "mean", "median")
        ]
        return rows.schema, [(e.labels, e.interval[1] - e.interval[0]) for e in counts], others

    assert shape({"age": [*PEOPLE["age"], extra[0]], "sex": [*PEOPLE["sex"], extra[1]]}) == shape(
        PEOPLE
    )


def test_pitfall_4_a_mean_uses_only_noisy_figures(monkeypatch):
    monkeypatch.setattr(noise, "laplace", lambda *_: [3 * 10**9, 5 * 10**9])
    small, large = (rows_of({"age": ages}, {"age": "0:80"}) for ages in ([1], [70] * 500))
    assert ask(small, "mean", "age") == ask(large, "mean", "age")


def test_pitfall_5_a_person_with_a_thousand_rows_counts_as_the_cap():
    rows = rows_of({"who": ["a"] * 999 + ["A ", "b", "", ""], "x": 1}, person="who", max_rows=3)
    assert totals(question(rows.schema), rows).item() == 3 + 1 + 2
    assert half_width(question(rows.schema), rows.schema) == 9


def test_pitfall_6_sums_neither_wrap_nor_depend_on_order():
    huge = rows_of({"x": [2**62] * 3}, {"x": f"0:{2**62}"})
    assert ask(huge, "sum", "x", EXACT).estimates[0].value == pytest.approx(3 * 2**62, rel=1e-4)
    narrow = rows_of({"x": [100]}, {"x": "100:101"})
    assert half_width(question(narrow.schema, "sum", "x"), narrow.schema) == pytest.approx(
        101 * math.log(20)
    )
    values = np.random.default_rng(0).lognormal(size=300)
    orders = (rows_of({"x": order}, {"x": "0:50"}) for order in (values, values[::-1]))
    assert len({totals(question(rows.schema, "sum", "x"), rows).item() for rows in orders}) == 1


@pytest.mark.parametrize(
    "typed", ["nan", "inf", "0", "-1", "", "abc", "0.0000001", "0.1234567", "1e99999", float("nan")]
)
def test_pitfall_7_a_senseless_epsilon_is_refused(typed):
    with pytest.raises(BadInput, match="above 0"):
        Epsilon.parse(typed)


@pytest.mark.parametrize(
    ("total", "costs"), [("1.0", [0.1] * 10), ("0.3", [0.1] * 3), ("1", [0.1, 0.9])]
)
def test_pitfall_8_budgets_add_exactly(total, costs):
    budget = Budget(total=Epsilon.parse(total), spent=Epsilon(0))
    for cost in map(Epsilon.parse, costs):
        budget.check(cost)
        budget = Budget(total=budget.total, spent=budget.spent + cost)
    assert str(budget.remaining) == "0"


def test_pitfall_12_seeds_do_not_repeat_noise():
    def draw():
        random.seed(0)
        np.random.seed(0)
        return repeated([1], "count", "0.1", 1000)

    assert draw() != draw()


@pytest.mark.parametrize(
    ("text", "step"),
    [
        ("17:90", "1"),
        ("0:4", "1"),
        ("0:4.0", "0.1"),
        ("0:1", "0.1"),
        ("0:4.00", "0.01"),
        ("0:500000", "100"),
        ("0:10:0.5", "0.5"),
    ],
)
def test_the_step_comes_from_the_bounds_as_written(text, step):
    bounds = Bounds.parse("x", text)
    assert f"{bounds.step:f}" == step
    schema = Schema(columns=("x",), bounds={"x": bounds}, categories={"y": ("a",)})
    assert Schema.from_json(schema.to_json()) == schema


@pytest.mark.parametrize(
    "declarations",
    [
        {"bounds": {"age": "90:17"}},
        {"bounds": {"age": "0:inf"}},
        {"bounds": {"age": "nan:1"}},
        {"bounds": {"age": "0:9:0"}},
        {"bounds": {"age": "0:9"}, "bins": {"age": "3,50"}},
        {"categories": {"sex": ["F", "f"]}},
        {"person": "sex"},
        {"person": "sex", "max_rows": 0},
        {"person": "sex", "max_rows": 1, "categories": {"sex": ["F"]}},
    ],
)
def test_senseless_declarations_are_refused(declarations):
    with pytest.raises(BadInput):
        declared(PEOPLE, **declarations)
