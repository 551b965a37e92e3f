import hashlib
import io
import re
import sys

import pandas as pd
import pytest
from playwright.sync_api import expect

from privcore import read_table
from tests.anonymity.test_prediction import people
from tests.browser.server import choose, click, download, serving, settle, shows, upload, visitors
from tests.tables_for_tests import ADULT, FAULTS, HOSTILE, REFERENCE, SERVICE_RECORDS

pytestmark = pytest.mark.browser


def figures(page, label):
    exactly = page.get_by_text(label, exact=True)
    return page.get_by_test_id("stMetric").filter(has=exactly).get_by_test_id("stMetricValue")


@pytest.mark.parametrize("sex", ["sex", HOSTILE])
def test_upload_read_pick_and_download(page, tmp_path, sex):
    (tmp_path / "mine.csv").write_text(SERVICE_RECORDS.read_text().replace("sex", sex))
    page.goto("/")
    upload(page, tmp_path / "mine.csv")
    shows(page, "mine.csv: 200 rows")
    shows(page, f"159 of 200 people can be picked out by age, postcode and {sex}.")
    click(page, "Anonymity", "link")
    choose(page, "age", "bands of 20")
    choose(page, "postcode", "first 2 characters")
    for label, values in {
        "Classes": ["178", "18"],
        "Unique rows": ["159", "0"],
        "k": ["1", "4"],
    }.items():
        expect(figures(page, label)).to_have_text(values)
    shows(page, "This download misses the target")
    release = pd.read_csv(io.BytesIO(download(page, "Download anyway")))
    assert release.groupby(["age", "postcode", sex]).size().agg(["size", "min"]).tolist() == [18, 4]
    for tab in page.get_by_role("tab").all():
        tab.click()
        settle(page)
        expect(page.get_by_test_id("stException")).to_have_count(0)
    expect(page.get_by_test_id("stMain").locator("img, a[href*=':9/']")).to_have_count(0)


def test_predict_pseudonymize_and_join_two_months(page, tmp_path):
    months = [people(900, seed).rename(columns={"tag": "staff id"}) for seed in (0, 1)]
    for name, month in zip(("jan.csv", "feb.csv"), months, strict=True):
        month.to_csv(tmp_path / name, index=False)
    page.goto("/")
    upload(page, tmp_path / "jan.csv")
    shows(page, "jan.csv: 900 rows")
    click(page, "Anonymity", "link")
    choose(page, "What must it still predict?", "hired")
    click(page, "Find the best release")
    shows(page, "a model of hired scores 0.8")
    shows(page, "drawn from the data")
    click(page, "Links between columns", "tab")
    shows(page, "Strength of the link")
    choose(page, "Replace by codes", "staff id")
    page.keyboard.press("Escape")
    shows(page, "it is still personal data")
    for name, button in (("my.key", "Download the key"), ("recipe.json", "Recipe")):
        (tmp_path / name).write_bytes(download(page, button))
    first = pd.read_csv(io.BytesIO(download(page, "Download the release")))
    assert (tmp_path / "my.key").read_bytes().strip() not in download(page, "Report")

    page.goto("/")  # A new visit, which has no key.
    upload(page, tmp_path / "feb.csv")
    shows(page, "feb.csv: 900 rows")
    click(page, "Anonymity", "link")
    page.get_by_text("Type k, add rules").click()
    upload(page, tmp_path / "recipe.json")
    click(page, "Apply the recipe")
    shows(page, "Give the key file")
    page.locator("input[type=file]").nth(1).set_input_files(tmp_path / "my.key")
    shows(page, "my.key")
    settle(page)
    click(page, "Apply the recipe")
    shows(page, "Your key is in use")
    second = pd.read_csv(io.BytesIO(download(page, "Download the release")))
    joined = first.merge(second, on="staff id")
    pays = set(zip(*(month["pay"].astype(int) for month in months), strict=True))
    assert len(joined) > 800
    assert set(zip(joined["pay_x"], joined["pay_y"], strict=True)) <= pays


def test_a_changed_role_survives_a_page_switch(page):
    page.goto("/")
    shows(page, "159 of 200")
    grid = page.get_by_test_id("stDataFrame").last
    grid.scroll_into_view_if_needed()
    settle(page)
    grid.dblclick(position={"x": 260, "y": 87})  # Age, under the doubtful column.
    click(page, "Ordinary", "option")
    for link in ("Anonymity", "Overview"):
        click(page, link, "link")
        shows(page, "on postcode and sex")


def test_search_click_the_frontier_and_file_the_release(page):
    table = ADULT / "adult.csv" if ADULT.is_dir() else SERVICE_RECORDS
    page.goto("/anonymity")  # A cold deep link.
    click(page, "Change the table", "link")
    upload(page, table)
    shows(page, f"{table.name}: ")
    click(page, "Anonymity", "link")
    click(page, "Find the best release")
    shows(page, "This meets the target of k = 5")
    click(page, "The trade-off", "tab")
    point = page.locator(".scatterlayer .trace").first.locator(".point").nth(3)
    point.scroll_into_view_if_needed()
    settle(page)
    point.click(force=True)
    shows(page, "This meets the target of k = 10")
    settle(page)
    release = pd.read_csv(io.BytesIO(download(page, "Download the release")))
    assert release.groupby(list(release)[:-1]).size().min() >= 10
    assert f"Each of the {len(release):,} people" in download(page, "Report").decode()


@pytest.mark.parametrize(
    ("table", "names"),
    [
        (FAULTS / "aid-register.xlsx", "救助对象"),
        (REFERENCE / "tables" / "real" / "titanic.csv", "Name"),
    ],
    ids=["register", "titanic"],
)
def test_confirm_roles_search_and_recount_the_download(page, table, names):
    if not table.exists():
        pytest.skip("no reference data")
    page.goto("/")
    upload(page, table)
    shows(page, f"{table.name}: ")
    click(page, "Confirm these roles")
    click(page, "Next: make a safe release", "link")
    click(page, "Find the best release")
    shows(page, "This meets the target of k = 5")
    said = page.get_by_test_id("stAlert").first.inner_text()
    assert "suggested roles" not in said
    data = download(page, "Download the release")
    release = pd.read_csv(io.BytesIO(data), dtype=str, keep_default_na=False)
    quasi = re.split(", | and ", re.search(r"at least [\d,]+ on (.*?)\. ", said)[1])
    sizes = release.groupby(quasi).size()
    for label, value in {"Classes": len(sizes), "k": sizes.min(), "Unique rows": 0}.items():
        expect(figures(page, label).last).to_have_text(str(value))
    unique = (~release.duplicated(keep=False)).sum()
    assert f"Unique on all released columns: {unique} of {len(release)} rows" in said
    assert not any(name in data.decode() for name in read_table(table)[names].values)


def test_the_report_describes_the_file_of_its_format(page):
    page.goto("/anonymity")
    click(page, "Find the best release")
    first = download(page, "Download the release")
    click(page, "xlsx", "radio")
    download(page, "Download the release")
    click(page, "csv", "radio")
    assert hashlib.sha256(first).hexdigest() in download(page, "Report").decode()


def test_a_k_that_is_still_being_typed_applies_to_the_download(page):
    page.goto("/anonymity")
    page.get_by_text("Type k, add rules").click()
    page.get_by_role("spinbutton", name="Leave out at most").fill("60")
    click(page, "Find the best release")
    shows(page, "This meets the target of k = 5")
    page.get_by_role("spinbutton", name="Target k").fill("8")
    release = pd.read_csv(io.BytesIO(download(page, "Download the release")))
    shows(page, f"Each of the {len(release)} people")
    assert release.groupby(["age", "postcode", "sex"]).size().min() >= 8


def test_a_reload_says_that_the_table_is_gone(page):
    page.goto("/")
    upload(page, FAULTS / "members.csv")
    page.wait_for_function("document.cookie.includes('privcore')")
    page.reload()
    shows(page, "Your table is no longer open")
    page.wait_for_function("!document.cookie.includes('privcore')")
    page.reload()
    shows(page, "159 of 200")
    expect(page.get_by_test_id("stMain")).not_to_contain_text("no longer open")


WATCHED_SERVER = """
import sys, weakref
from pathlib import Path
from streamlit.web import cli
from privcore.resources import APP_FOLDER
from privcore.api.table_session import TableSession

build, mark = TableSession.__init__, Path(sys.argv[-3])

def watched(self, *arguments):
    build(self, *arguments)
    if not self.sample:
        weakref.finalize(self, mark.touch)

TableSession.__init__ = watched
cli.main(["run", str(APP_FOLDER / "app.py"), "--server.headless=true",
          f"--server.port={sys.argv[-1]}", "--server.disconnectedSessionTTL=1"])
"""


def test_a_table_is_freed_once_its_visitor_has_left(tmp_path):
    freed = tmp_path / "freed"
    program = (sys.executable, "-c", WATCHED_SERVER)
    with serving(freed, program=program) as address, visitors(address) as visit:
        page, idle = visit(), visit()
        page.goto("/")
        upload(page, FAULTS / "members.csv")
        shows(page, "members.csv: 20 rows")
        assert not freed.exists()
        page.close()
        for _ in range(60):
            if not freed.exists():
                idle.wait_for_timeout(500)
        assert freed.exists()
