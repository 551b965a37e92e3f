import pytest
from playwright.sync_api import expect

from tests.browser.server import click, download, settle, shows

pytestmark = pytest.mark.browser


def test_ten_queries_fill_the_gauge_and_the_eleventh_is_refused(page):
    page.goto("/differential-privacy")
    shows(page, "a 50% suspicion about one person can rise to 73%")
    click(page, "Ask real questions", "tab")
    for asked in range(1, 11):
        click(page, "Ask")
        shows(page, f"Budget: {asked / 10:g} of 1 spent")
    answer, history = page.get_by_test_id("stMetricValue").inner_text(), download(page, "history")
    click(page, "Ask")
    shows(page, "Refused: this costs ε = 0.1, but only 0 of the budget of 1 remains")
    expect(page.get_by_test_id("stMetricValue")).to_have_count(0)
    page.reload()
    shows(page, "Budget: 1 of 1 spent")
    click(page, "Understand the trade-off", "tab")
    page.get_by_role("slider").press("ArrowRight")
    shows(page, "At ε = 1.5")
    settle(page)
    click(page, "Ask real questions", "tab")
    expect(page.get_by_test_id("stMetricValue")).to_have_text(answer)
    assert download(page, "history") == history
