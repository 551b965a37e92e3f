from fractions import Fraction
from itertools import combinations

import numpy as np
import opendp.prelude as dp
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize

from privcore import BadInput
from privcore.dp import classifier, noise
from privcore.dp.budget import Epsilon
from privcore.dp.products import bulletin, synthesis
from privcore.dp.products.drawing import draw
from privcore.dp.products.fitting import fit, least_squares
from privcore.dp.products.marginals import Measurement
from privcore.dp.products.rounding import largest_gap, round_together
from privcore.dp.rows import Rows
from tests.dp.datasets_for_tests import declared

ONE, HUGE = Epsilon.parse(1), Epsilon.parse(100_000)
CATEGORIES = {"sex": ["F", "M"], "job": ["vet", "cook", "judge"], "rich": ["no", "yes"]}
BOUNDS = {"age": "20:60", "gpa": "0:4.00", "kids": "0:4"}
TABLES = [["age", "sex"], ["sex", "job"], ["rich", "job", "sex"], ["kids"]]


def people(rows=3000, seed=0):
    chance = np.random.default_rng(seed)
    job, age = chance.integers(3, size=rows), chance.integers(20, 61, rows)
    return pd.DataFrame(
        {
            "who": np.arange(rows) // 4,
            "age": age,
            "sex": np.where(chance.random(rows) < 0.1 + 0.4 * job, "F", "M"),
            "job": np.take(CATEGORIES["job"], job),
            "rich": np.where(chance.random(rows) < (age - 20) / 40, "yes", "no"),
            "gpa": chance.integers(401, size=rows) / 100,
            "kids": chance.integers(5, size=rows),
        }
    )


def rows_of(frame, **more):
    return Rows.of(*declared(frame, BOUNDS, CATEGORIES, **more))


def make_bulletin(rows, epsilon=ONE, tables=TABLES):
    return bulletin.measure(bulletin.request(rows.schema, tables, epsilon), rows)


def make_model(rows, epsilon=ONE, target="rich"):
    return synthesis.measure(synthesis.request(rows.schema, target, epsilon), rows)


def choose_features(rows, epsilon=ONE):
    return classifier.train(rows, "rich", ["age", "sex", "job", "gpa"], epsilon, choose=True)


MAKERS = {
    "bulletin": make_bulletin,
    "synthesis": make_model,
    "no target": lambda rows, epsilon=ONE: make_model(rows, epsilon, None),
    "classifier": choose_features,
}


@pytest.fixture
def parts(monkeypatch):
    """Each of OpenDP's measurements that is run, with its input and its output."""
    monkeypatch.setattr(classifier, "_MOST_CHOSEN", 1)
    found = []

    def recording(make):
        def constructor(*args, **kwargs):
            measurement = make(*args, **kwargs)

            def run(exact):
                found.append((measurement, exact, measurement(exact)))
                return found[-1][2]

            return run

        return constructor

    for name in ("make_laplace", "make_noisy_max"):
        monkeypatch.setattr(dp.m, name, recording(getattr(dp.m, name)))
    return found


def replaying(monkeypatch, parts):
    """Give the recorded outputs again, whatever the rows are. Collects the inputs."""
    outputs, inputs = iter([output for _, _, output in parts]), []

    def replay(exact, _scale):
        inputs.append(exact)
        return next(outputs)

    monkeypatch.setattr(noise, "laplace", replay)
    monkeypatch.setattr(noise, "noisy_least", replay)
    return inputs


@pytest.mark.parametrize("epsilon", ["0.1", "0.7", "1", "3.3"])
@pytest.mark.parametrize("cap", [None, 3])
@pytest.mark.parametrize("product", MAKERS)
def test_by_opendps_own_maps_the_parts_cost_no_more_than_the_charge(parts, product, cap, epsilon):
    MAKERS[product](
        rows_of(people(200), person=cap and "who", max_rows=cap), Epsilon.parse(epsilon)
    )
    spent = sum(Fraction(measurement.map(cap or 1)) for measurement, _, _ in parts)
    assert Fraction(epsilon) * Fraction(999, 1000) < spent <= Fraction(epsilon)


@pytest.mark.parametrize("cap", [None, 4])
@pytest.mark.parametrize("product", MAKERS)
def test_one_unit_moves_each_input_by_no_more_than_those_maps_assume(
    parts, monkeypatch, product, cap
):
    frame, unit = people(200), {"person": cap and "who", "max_rows": cap}
    MAKERS[product](rows_of(frame, **unit))
    odd = pd.concat([frame[:1].assign(who=999, age="?", job="spy", gpa=99)] * (40 if cap else 1))
    for other in (pd.concat([frame, odd]), frame[cap or 1 :]):
        inputs = replaying(monkeypatch, parts)
        MAKERS[product](rows_of(other, **unit))
        for (measurement, exact, _), moved in zip(parts, inputs, strict=True):
            change = np.abs(np.subtract(exact, moved))
            distance = change.sum() if "L1" in str(measurement.input_metric) else change.max()
            assert distance <= (cap or 1)


@pytest.mark.parametrize("product", MAKERS)
def test_what_is_stored_depends_on_the_rows_only_through_the_measurements(
    parts, monkeypatch, product
):
    stored = MAKERS[product](rows_of(people())).to_json()
    replaying(monkeypatch, parts)
    assert MAKERS[product](rows_of(people(7, seed=1).assign(job="spy", age=""))).to_json() == stored


def test_the_fit_is_the_constrained_least_squares_solution():
    chance = np.random.default_rng(0)
    one, other = chance.integers(-8, 25, (2, 3)), chance.integers(-8, 25, (3, 4))
    total, measured = 70, [Measurement(("a", "b"), one, 2.0), Measurement(("b", "c"), other, 3.0)]
    fitted = least_squares(measured, total)

    def split(x):
        return x[:6].reshape(2, 3), x[6:].reshape(3, 4)

    best = minimize(
        lambda x: ((split(x)[0] - one) ** 2).sum() / 4 + ((split(x)[1] - other) ** 2).sum() / 9,
        np.ones(18),
        bounds=[(0, None)] * 18,
        constraints={
            "type": "eq",
            "fun": lambda x: [*split(x)[0].sum(0) - split(x)[1].sum(1), x[:6].sum() - total],
        },
        tol=1e-12,
    )
    assert np.concatenate([own.ravel() for own in fitted]) == pytest.approx(best.x, abs=0.05)


@settings(max_examples=40)
@given(st.randoms(use_true_random=True))
def test_rounded_tables_have_one_total_and_the_stated_gap(chance):
    numbers = np.random.default_rng(chance.getrandbits(32))
    sizes = {name: chance.randint(1, 6) for name in "abcde"}
    every = [own for n in (1, 2, 3) for own in combinations("abcde", n)]
    names = [
        tuple(chance.sample(own, len(own))) for own in chance.sample(every, chance.randint(1, 6))
    ]
    mean = chance.choice([-3, 2, 40])
    total, fitted = fit(
        [
            Measurement(own, numbers.integers(mean - 9, mean + 9, [sizes[n] for n in own]), 5.0)
            for own in names
        ]
    )
    tables = dict(
        zip(names, round_together(dict(zip(names, fitted, strict=True)), total), strict=True)
    )
    assert all(cells.sum() == total and cells.min() >= 0 for cells in tables.values())
    assert all(
        np.abs(tables[own] - exact).max() < 3 for own, exact in zip(names, fitted, strict=True)
    )
    series = {
        own: pd.Series(
            cells.ravel(), pd.MultiIndex.from_product(map(range, cells.shape), names=own)
        )
        for own, cells in tables.items()
    }
    gaps = [
        (series[one].groupby(list(kept)).sum() - series[other].groupby(list(kept)).sum())
        .abs()
        .max()
        for one, other in combinations(names, 2)
        for kept in every
        if set(kept) <= set(one) & set(other)
    ]
    assert max(gaps, default=0) <= largest_gap(tables) <= 3


def test_without_noise_a_bulletin_is_the_true_tables_and_shows_undeclared_rows():
    frame = people()
    frame.loc[:8, "job"] = "spy"
    fitted = make_bulletin(rows_of(frame), HUGE)
    true = frame.replace({"spy": "(other or blank)"}).groupby(["rich", "job", "sex"]).size()
    assert {cell.labels: cell.count for cell in fitted.cells(fitted.tables[2])} == true.to_dict()
    assert (fitted.total, fitted.margin_gap, fitted.tables[3].labels) == (3000, 0, [list("01234")])


@pytest.mark.parametrize("rows", [1, 40])
@pytest.mark.parametrize("epsilon", ["0.000001", "1"])
def test_a_tiny_table_gives_whole_products_all_the_same(rows, epsilon):
    stored, cost = rows_of(people(rows).assign(job="spy")[:rows]), Epsilon.parse(epsilon)
    fitted = make_bulletin(stored, cost)
    assert {sum(table.counts) for table in fitted.tables} == {fitted.total}
    assert len(draw(make_model(stored, cost), 50)) == 50


@pytest.mark.parametrize("target", ["rich", "age", None])
def test_synthetic_rows_keep_links_and_stay_within_the_declarations(target):
    model = make_model(rows_of(people(6000)), Epsilon.parse(20), target)
    rows = draw(synthesis.Model.from_json(model.to_json()), 20_000).to_pandas()
    assert list(rows) == ["age", "sex", "job", "rich", "gpa", "kids"]
    assert set(rows["age"]) == set(map(str, range(20, 61)))
    assert set(rows["kids"]) == set("01234")
    assert rows["gpa"].str.fullmatch(r"4|[0-3](\.\d\d?)?").all()
    assert rows["gpa"].nunique() > 300
    women = (rows["sex"] == "F").groupby(rows["job"]).mean()
    assert women[CATEGORIES["job"]].tolist() == pytest.approx([0.1, 0.5, 0.9], abs=0.05)
    numbers = rows.assign(rich=rows["rich"] == "yes")[["age", "rich", "gpa", "kids"]].astype(float)
    assert numbers.corr()["age"].tolist() == pytest.approx([1, 0.58, 0, 0], abs=0.07)
    assert abs(numbers["age"].corr(pd.Series(range(20_000)))) < 0.04


@pytest.mark.parametrize("seed", range(5))
def test_the_noise_of_empty_cells_does_not_come_out_of_a_full_one(seed):
    noisy = np.random.default_rng(seed).laplace(0, 2, 1000).round().astype(int)
    noisy[7] += 100
    assert fit([Measurement(("a",), noisy, 2.0)])[1][0][7] == pytest.approx(noisy[7], abs=0.5)


@pytest.mark.parametrize(
    ("bounds", "bins", "pattern"), [("0.00:5000.00", "", r"\d+(\.\d\d?)?"), ("1:5", "10", "[1-5]")]
)
def test_synthetic_numbers_are_whole_only_where_the_bounds_are(bounds, bins, pattern):
    rows = Rows.of(*declared(people(), {"gpa": bounds}, bins={"gpa": bins}))
    numbers = draw(make_model(rows, target=None)).to_pandas()["gpa"]
    assert numbers.str.fullmatch(pattern).all()
    assert numbers.str.contains(".", regex=False).any() == ("." in bounds)


def test_what_is_often_missing_is_missing_in_synthetic_rows():
    frame = people().assign(gpa=lambda own: own["gpa"].mask(own["job"] == "vet"))
    rows = draw(make_model(rows_of(frame), Epsilon.parse(20))).to_pandas()
    blank = (rows["gpa"] == "").groupby(rows["job"]).mean()
    assert blank[CATEGORIES["job"]].tolist() == pytest.approx([1, 0, 0], abs=0.05)
    assert len(rows) == pytest.approx(3000, abs=20)


@pytest.mark.parametrize("target", ["sex", None])
def test_one_declared_column_can_be_synthesized(target):
    rows = Rows.of(*declared(people(), categories={"sex": ["F", "M"]}))
    assert set(draw(make_model(rows, target=target)).to_pandas()["sex"]) == {"F", "M"}


def test_too_many_cells_are_refused_from_the_declarations_alone():
    schema = declared(
        people(9), {"age": "0:999", "gpa": "0:999"}, bins={"age": "999", "gpa": "999"}
    )[1]
    with pytest.raises(BadInput, match="too many cells: 998,001"):
        bulletin.request(schema, [["age", "gpa"]], ONE)
    with pytest.raises(BadInput, match="too many cells: 998,001"):
        synthesis.request(schema, "age", ONE)
