import json
import re
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import log_loss, r2_score, roc_auc_score
from sklearn.model_selection import RepeatedKFold, cross_val_score
from sklearn.preprocessing import OneHotEncoder

from privcore import BadInput, Refused, anonymize, apply_recipe
from privcore.anonymity.prediction.regression import fit
from privcore.anonymity.prediction.scores import auc, r_squared
from privcore.anonymity.release.associations import strength
from privcore.anonymity.risk.grouping import Groups
from privcore.api.sources import prepare
from tests.anonymity import naive
from tests.tables_for_tests import ADULT, needs_reference_data

SCHOOLING = ["Primary", "Junior high", "High school", "Associate", "Bachelor", "Master", "PhD"]
TEAMS = ["Ash", "Birch", "Cedar", "Elm", "Fir"]
QUASI = ["age", "education", "team", "sex"]


def people(rows=1500, seed=0):
    """Being hired depends on an age of 37, a degree and two of the teams, and not on sex."""
    draw = np.random.default_rng(seed)
    age, step, team = (draw.integers(*span, rows) for span in ((18, 70), (0, 7), (0, 5)))
    odds = 3.0 * (age >= 37) + 2.0 * (step >= 4) + 2.0 * np.isin(team, (0, 3)) - 3.5
    return pd.DataFrame(
        {
            "tag": [f"r{n}" for n in range(rows)],
            "age": age,
            "education": np.take(SCHOOLING, step),
            "team": np.take(TEAMS, team),
            "sex": draw.choice(["F", "M"], rows),
            "hired": np.where(draw.logistic(size=rows) < odds, "yes", "no"),
            "pay": np.round(1000 * (odds + draw.normal(size=rows)) + 9000).astype(int),
        }
    ).astype(str)


def released(table, **options):
    roles = {"quasi": QUASI, "sensitive": ["hired"], "keep": ["tag"]}
    return anonymize(table, **{"k": 10, "suppress": 0.02, "predict": "hired", **roles, **options})


def one_hot(frame):
    return OneHotEncoder().fit_transform(frame)


def cross_validated(frame, quasi, outcome, model=None, scoring="roc_auc"):
    """Over several splits, since one split of a small table can be 0.01 off."""
    model = model or LogisticRegression(max_iter=500)
    folds = RepeatedKFold(n_splits=3, n_repeats=4 if len(frame) < 5000 else 1, random_state=0)
    return cross_val_score(model, one_hot(frame[quasi]), outcome, cv=folds, scoring=scoring).mean()


@pytest.mark.parametrize("logistic", [True, False])
def test_the_model_on_counts_is_scikit_learns_on_rows(logistic):
    table = people(400)
    table["y"] = (table["hired"] == "yes") * 1.0
    cells = table.groupby(QUASI[1:], as_index=False)["y"].agg(["size", "sum"])
    columns = [
        Groups(ids, ids.max() + 1)
        for n in QUASI[1:]
        for ids in [pd.factorize(cells[n], sort=True)[0]]
    ]
    found = fit(columns, cells["size"].to_numpy(float), cells["sum"].to_numpy(), logistic=logistic)
    model = LogisticRegression(tol=1e-10, max_iter=999) if logistic else Ridge(tol=1e-10)
    model.fit(one_hot(table[QUASI[1:]]), table["y"])
    assert np.concatenate(found.effects) == pytest.approx(model.coef_.ravel(), abs=1e-3)


def test_scores_on_counts_are_scikit_learns_on_rows():
    draw = np.random.default_rng(0)
    predicted, cell, y = (
        draw.integers(6, size=20) / 5,
        draw.integers(20, size=300),
        draw.random(300),
    )
    rows, high = np.bincount(cell) * 1.0, np.bincount(cell, y > 0.6)
    assert auc(predicted, high, rows - high) == pytest.approx(
        roc_auc_score(y > 0.6, predicted[cell])
    )
    assert r_squared(predicted, rows, np.bincount(cell, y), y @ y) == pytest.approx(
        r2_score(y, predicted[cell])
    )
    assert auc(predicted, 0 * rows, rows) is None


def test_an_effect_is_about_the_deviance_that_hiding_the_column_loses():
    table = people(4000)
    effects = prepare(table, {"quasi": QUASI}, predict="hired")[0].effects

    def deviance(names):
        x = one_hot(table[names])
        shares = LogisticRegression(max_iter=500).fit(x, table["hired"]).predict_proba(x)
        return 2 * log_loss(table["hired"], shares, normalize=False)

    assert "sex" not in effects
    lost = deviance(["age", "education"]) - deviance(["age", "education", "team"])
    assert effects["team"].total == pytest.approx(lost, rel=0.2)


def test_groups_are_drawn_where_the_outcome_changes():
    table = people(6000)
    release = released(table, k=200)
    rows = release.to_frame().merge(table, on="tag", suffixes=("", " was"))
    assert set(rows["age"]) == {"<37", "≥37"}
    assert ((rows["age"] == "≥37") == (rows["age was"].astype(int) >= 37)).all()
    assert {frozenset(label.split(" / ")) for label in rows["team"]} == {
        frozenset(["Ash", "Elm"]),
        frozenset(["Birch", "Cedar", "Fir"]),
    }
    steps = rows.groupby("education")["education was"].agg(
        lambda was: sorted(map(SCHOOLING.index, set(was)))
    )
    assert sorted(steps) == [[0, 1, 2, 3], [4, 5, 6]]
    assert (
        release.utility.after > released(table, k=200, generalize={"age": "band:20"}).utility.after
    )


@pytest.mark.parametrize("method", ["global", "local"])
@pytest.mark.parametrize("rules", [{"k": 10}, {"k": 5, "l": 2}, {"k": 5, "t": 0.4}])
def test_a_recount_meets_the_rules_and_gives_the_stated_scores(method, rules, tmp_path):
    table = people().rename(columns={"hired": "secret"})
    release = released(table, sensitive=["secret"], predict="secret", method=method, **rules)
    release.save(tmp_path / "out.csv")
    written = pd.read_csv(tmp_path / "out.csv", dtype=str)
    assert len(written) >= 0.98 * len(table)
    everyone = table.to_dict("records")
    for members in naive.classes(written.to_dict("records"), QUASI):
        assert naive.passes(members, everyone, rules, ["secret"], None)
    for frame, stated in ((table, release.utility.before), (written, release.utility.after)):
        assert stated == pytest.approx(cross_validated(frame, QUASI, frame["secret"]), abs=0.015)


@pytest.mark.parametrize("seed", range(4))
def test_the_search_for_prediction_agrees_with_brute_force(seed):
    table, k = people(300, seed), 3 + 3 * seed
    prepared = prepare(table, {"quasi": QUASI}, predict="hired")[0]
    whole = sum(effects.total for effects in prepared.effects.values())

    def option(name, level):
        hierarchy, effects = prepared.hierarchy(name), prepared.effects.get(name)
        labels = {value: hierarchy.label(value, level) for value in hierarchy.column.values}
        under = table[name].map(labels).map(pd.Series(labels).value_counts())
        lost = effects.lost(hierarchy.recoding(level).codes) / whole if effects else 0
        return table[name].map(labels), 0.3 * (under - 1) / (len(labels) - 1) / 4 + 0.7 * lost

    options = [[option(n, level) for level in range(prepared.hierarchy(n).top + 1)] for n in QUASI]
    scores = {}
    for node in product(*(range(len(own)) for own in options)):
        labels, losses = zip(*(own[at] for own, at in zip(options, node, strict=True)), strict=True)
        gone = table["tag"].groupby(list(labels)).transform("size") < k
        if gone.sum() <= 0.05 * len(table):
            scores[node] = sum(losses).mask(gone, 1).mean()
    found = released(table, k=k, suppress=0.05)
    assert scores[tuple(found.levels[n] for n in QUASI)] == pytest.approx(min(scores.values()))


def test_spellings_of_one_value_share_a_group():
    table = people(3000)
    table.loc[(table["team"] == "Ash") & (table["hired"] == "no"), "team"] = "ASH"
    rows = released(table, k=100).to_frame().merge(table, on="tag")
    assert rows[rows["team_y"].str.lower() == "ash"]["team_x"].nunique() == 1


@pytest.mark.parametrize("predict", ["hired", None])
def test_one_person_with_many_rows_is_named_in_no_label_and_no_report(predict, tmp_path):
    table = people(600)
    one = table[:1].assign(tag="x", team="Astronauts", age="93", hired="never")
    table = pd.concat([table, *[one] * 12])
    release = released(table, keep=[], person="tag", predict=predict, suppress=0.05)
    release.save_report(tmp_path / "report.html")
    said = (
        (tmp_path / "report.html").read_text() + str(release) + release.to_frame()[QUASI].to_csv()
    )
    assert not re.search("Astronauts|never|>93<|93 in age", said)


@pytest.mark.parametrize("spelling", ["${}", "{} kg"])
def test_an_amount_with_a_unit_or_an_odd_value_is_still_an_amount(spelling):
    table = people().assign(pay=lambda own: own["pay"].map(spelling.format))
    table.loc[0, "pay"] = "pending"
    utility = released(table, predict="pay", keep=["tag", "pay"]).utility
    assert (utility.metric, utility.after > 0.75) == ("r2", True)


def test_a_column_that_is_coarsened_itself_gets_no_score():
    assert released(people(), predict="team", generalize={"team": "*"}).utility.after is None


def test_declared_missing_values_join_no_drawn_group():
    table = people(3000).replace({"Ash": "[missing: Refused]"})
    assert "[missing: Refused]" in set(released(table, k=40).to_frame()["team"])


def test_an_amount_is_scored_by_r_squared():
    table = people()
    utility = released(table, predict="pay").utility
    assert utility.metric == "r2"
    assert utility.before == pytest.approx(
        cross_validated(table, QUASI, table["pay"].astype(float), Ridge(), "r2"), abs=0.02
    )
    assert utility.after > 0.75


def test_the_order_of_the_rows_changes_nothing():
    table = people()
    one, other = (released(own).to_dict() for own in (table, table[::-1]))
    assert one["levels"] == other["levels"]
    assert one["utility"] == pytest.approx(other["utility"])


def test_a_persons_rows_are_held_out_together():
    table = people(90).assign(hired=["yes", "no"] * 45)
    table = pd.concat([table] * 30)
    by_rows, by_people = (
        released(table, k=1, keep=[], **options).utility.before
        for options in ({"by_rows": True}, {"person": "tag"})
    )
    assert by_rows > 0.9 > 0.7 > by_people


def test_chosen_levels_and_a_quasi_identifier_to_predict_are_left_alone():
    rows = released(people(), predict="team", generalize={"age": "band:20"}).to_frame()
    assert (set(rows["team"]), set(rows["age"])) == (
        set(TEAMS),
        {"0–19", "20–39", "40–59", "60–79"},
    )
    with pytest.raises(Refused, match="To be predicted, age stays exact"):
        released(people(), predict="age", k=100)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"predict": "hierd"}, 'Did you mean "hired"'),
        ({"predict": "tag"}, "needs two values with at least 6 rows"),
        ({"predict": "pay", "identifier": ["pay"]}, '"pay" is not released'),
        ({"metric": "discernibility"}, "needs the loss metric"),
    ],
)
def test_what_cannot_be_predicted_is_named(options, message):
    with pytest.raises(BadInput, match=message):
        released(people(100), **options)


@pytest.mark.parametrize("method", ["global", "local"])
def test_a_recipe_carries_the_drawn_groups(method, tmp_path):
    first = released(people(), method=method)
    first.save_recipe(tmp_path / "recipe.json")
    same = apply_recipe(people(), tmp_path / "recipe.json")
    assert sorted(same.to_frame().to_numpy().tolist()) == sorted(
        first.to_frame().to_numpy().tolist()
    )
    later = people(3000, seed=1).replace({"age": {"69": "104"}})
    again = apply_recipe(later, tmp_path / "recipe.json")
    assert again.utility.after == pytest.approx(first.utility.after, abs=0.03)
    assert "drawn from the data" in str(again)
    assert same.utility == first.utility
    unscored = apply_recipe(later.assign(hired="no"), tmp_path / "recipe.json")
    assert (unscored.utility, "with hired in view" in str(unscored)) == (None, True)


def test_the_command_and_the_report_give_the_evidence(run, tmp_path):
    people().to_csv(tmp_path / "in.csv", index=False)
    flags = ["--k", 40, "--quasi", ",".join(QUASI), "--predict", "hired", "--json"]
    outputs = ["--out", tmp_path / "out.csv", "--report", tmp_path / "report.html"]
    utility = json.loads(run("anonymize", tmp_path / "in.csv", *flags, *outputs)[1])["utility"]
    report = (tmp_path / "report.html").read_text()
    assert (utility["column"], utility["metric"]) == ("hired", "auc")
    assert f"scores {utility['after']:.3f} on the release and {utility['before']:.3f}" in report
    for part in ("drawn from the data", "age, before", "age, after", "No row is left out"):
        assert part in report


def test_a_link_is_as_strong_as_the_correlation_of_normal_numbers():
    draw = np.random.default_rng(0)
    x, noise = draw.normal(size=(2, 40_000))
    x, y, noise = (
        Groups(pd.qcut(v, 20, labels=False), 20) for v in (x, 0.6 * x + 0.8 * noise, noise)
    )
    weights = np.ones(40_000)
    assert strength(x, y, weights) == pytest.approx(0.6, abs=0.02)
    assert strength(x, noise, weights) == 0


def test_a_hidden_link_and_a_group_that_is_hit_harder_are_reported(tmp_path):
    table = people().assign(sex=lambda t: np.where(t.index < 12, "X", t["sex"]))
    pins = {"sex": "0", "team": "0", "age": "*", "education": "*"}
    release = released(table, predict=None, generalize=pins)
    release.save_report(tmp_path / "report.html")
    assert "12 rows (0.8%) are left out, and not evenly. Hit hardest: X in sex (100% of 12)" in str(
        release
    )
    links = (tmp_path / "report.html").read_text().split("changed most")[1]
    pair, before, after = re.findall("<td>(.*?)</td>", links)[:3]
    expected = table["pay"].astype(int).corr(table["age"].astype(int) >= 37)
    assert (pair, float(before), after) == (
        "age and pay",
        pytest.approx(expected, abs=0.08),
        "0.00",
    )


@needs_reference_data
@pytest.mark.parametrize(("predict", "least"), [(None, 0.85), ("salary-class", 0.875)])
def test_adult_stays_useful(predict, least):
    release = anonymize(ADULT / "adult.csv", k=5, suppress=0.05, predict=predict)
    rows, quasi = release.to_frame(), list(release.levels)
    assert len(quasi) == 8
    assert rows.groupby(quasi).size().min() >= 5
    assert cross_validated(rows, quasi, rows["salary-class"]) >= least
    assert not rows[["education", "marital-status"]].isin(["Other (rare)"]).any(axis=None)
