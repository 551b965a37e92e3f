import numpy as np
import pandas as pd
import pytest

from privcore import anonymize, apply_recipe, audit

COUNTIES = {
    "浙江省杭州市西湖区": "浙江省杭州市西湖区",
    "杭州市余杭区": "浙江省杭州市余杭区",
    "浙江宁波 海曙区": "浙江省宁波市海曙区",
    "江苏省南京市玄武区": "江苏省南京市玄武区",
}
ROLES = {"quasi": ["家庭住址", "性别"], "keep": ["序"]}


def register(rows=200, seed=0, households=60):
    draw = np.random.default_rng(seed)
    homes = [
        f"{draw.choice(list(COUNTIES))}文化路{draw.integers(999)}号" for _ in range(households)
    ]
    columns = {"家庭住址": draw.choice(homes, rows), "性别": draw.choice(["男", "女"], rows)}
    return pd.DataFrame({"序": [f"r{n}" for n in range(rows)], **columns})


def test_an_address_is_withheld_unless_it_is_named():
    assert "家庭住址" in anonymize(register(), k=5).withheld


@pytest.mark.parametrize("method", ["global", "local"])
def test_an_address_goes_out_as_its_county_even_where_a_household_reaches_k(method):
    table = register(households=9)
    release = anonymize(table, k=2, method=method, **ROLES)
    rows = release.to_frame().merge(table, on="序", suffixes=("", "原"))
    assert rows["家庭住址"].tolist() == [
        COUNTIES[home.split("文化路")[0]] for home in rows["家庭住址原"]
    ]
    assert rows.groupby(ROLES["quasi"]).size().min() == release.audit.k
    assert "street address" not in release.verdict


@pytest.mark.parametrize("level", ["0", "prefix:14"])
def test_an_address_that_is_not_coarsened_to_a_place_is_a_doubt(level):
    found = audit(register(households=9), k=2, generalize={"家庭住址": level}, **ROLES)
    assert "a street address names a household" in found.verdict


@pytest.mark.parametrize("method", ["global", "local"])
def test_a_recipe_and_a_report_hold_no_address_and_new_ones_are_covered(method, tmp_path):
    pins = {"家庭住址": "city"} if method == "global" else {}
    first = anonymize(register(households=9), k=5, method=method, generalize=pins, **ROLES)
    first.save_recipe(tmp_path / "recipe.json")
    first.save_report(tmp_path / "report.html")
    assert not any("文化路" in path.read_text() for path in tmp_path.glob("re*"))
    later = register(400, seed=1, households=12).replace("南京市玄武区", "苏州市吴中区", regex=True)
    labels = set(apply_recipe(later, tmp_path / "recipe.json").to_frame()["家庭住址"])
    assert ("江苏省苏州市" if pins else "江苏省苏州市吴中区") in labels
    assert not any("文化路" in label for label in labels)
