import numpy as np
import pandas as pd
import pytest

from privcore import anonymize, apply_recipe, audit
from privcore.anonymity.hierarchies.editing import edited
from privcore.api.table_session import TableSession
from privcore.api.types import ReadOptions, Role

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


@pytest.mark.parametrize("pins", [{}, {"家庭住址": "*"}])
def test_a_hierarchy_file_puts_no_address_into_the_release_or_the_report(pins, tmp_path):
    table = register(households=9)
    rows = (f"{home};{home[:3]};*\n" for home in set(table["家庭住址"]))
    (tmp_path / "家庭住址.csv").write_text("".join(rows))
    release = anonymize(table, k=2, hierarchies=tmp_path, generalize=pins, **ROLES)
    release.save_report(tmp_path / "report.html")
    assert "文化路" not in release.to_frame().to_csv() + (tmp_path / "report.html").read_text()


def test_an_address_stays_coarse_when_a_steward_leaves_local_recoding():
    session = TableSession("t.csv", register().to_csv(index=False).encode(), ReadOptions(), None)
    session.choose_roles({"家庭住址": Role.QUASI})
    session.method = "local"
    session.find_best(lambda _: None)
    session.pick({"性别": 1})
    assert session.levels == {"家庭住址": 1, "性别": 1}


def test_a_streamed_table_keeps_its_hierarchies_when_it_is_counted_again(tmp_path):
    register().to_csv(tmp_path / "t.csv", index=False)
    session = TableSession("t.csv", tmp_path / "t.csv", ReadOptions(), None)
    session.set_hierarchy(edited(session.prepared.hierarchy("性别"), [{"男": "人", "女": "人"}]))
    session.pseudonymize(["家庭住址"])
    assert session.generalized.labels["性别"].values == ("人",)
