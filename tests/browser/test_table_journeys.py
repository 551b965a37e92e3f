import io

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.server import choose, click, download, settle, shows, upload
from tests.tables_for_tests import ADULT, HOSTILE, SERVICE_RECORDS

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


def test_a_changed_role_survives_a_page_switch(page):
    page.goto("/")
    shows(page, "159 of 200")
    grid = page.get_by_test_id("stDataFrame").last
    grid.scroll_into_view_if_needed()
    settle(page)
    grid.dblclick(position={"x": 300, "y": 52})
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
    point = page.locator(".scatterlayer .trace").first.locator(".point").nth(3)
    point.scroll_into_view_if_needed()
    settle(page)
    point.click(force=True)
    shows(page, "This meets the target of k = 10")
    settle(page)
    release = pd.read_csv(io.BytesIO(download(page, "Download the release")))
    assert release.groupby(list(release)[:-1]).size().min() >= 10
    assert f"Each of the {len(release):,} people" in download(page, "Report").decode()
