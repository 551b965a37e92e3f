import pytest
from playwright.sync_api import expect

from tests.browser.server import click, download, settle, shows

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("gap", [0, 120, 300])
def test_a_double_click_is_charged_once(page, gap):
    def twice(name):
        button = page.get_by_role("button", name=name).first
        button.hover()
        for _ in range(2):
            page.mouse.down()
            page.mouse.up()
            page.wait_for_timeout(gap)
        page.wait_for_timeout(1500)
        settle(page)

    page.goto("/differential-privacy?view=Ask+real+questions")
    twice("Ask")
    shows(page, "Budget: 0.1 of 1 spent")
    click(page, "Predictions only", "tab")
    twice("Train")
    shows(page, "Budget: 0.6 of 1 spent")
    twice("Measure")
    shows(page, "Budget: 0.7 of 1 spent")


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
