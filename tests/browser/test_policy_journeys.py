import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from privcore.resources import SAMPLES
from tests.browser.server import click, download, settle, shows, upload
from tests.tables_for_tests import HOSTILE

pytestmark = pytest.mark.browser
WHOLE = Path(__file__).parents[1] / "policy" / "whole"


def graphs(page):
    return page.get_by_test_id("stGraphVizChart")


def test_upload_open_a_finding_and_see_its_subgraph_and_tuples(page, tmp_path):
    text = (
        (SAMPLES / "policy_contradictory.md")
        .read_text()
        .replace("come from", f"<img src=//127.0.0.1:9> {HOSTILE} come from")
    )
    (tmp_path / "mine.txt").write_text(text)
    page.goto("/policy")
    upload(page, tmp_path / "mine.txt")
    shows(page, "The rules ran alone")
    shows(page, "This policy contradicts 3")
    page.get_by_text("We do not share your location with third parties.").first.click()
    subgraph = graphs(page).filter(has_text="precise location", visible=True)
    expect(subgraph.filter(has_text="geographic location")).to_have_count(1)
    expect(page.locator("mark", has_text="GPS coordinates").first).to_be_visible()
    settle(page)
    page.get_by_role("radio", name="Fine", exact=True).last.click()
    shows(page, "This policy contradicts 2")
    assert "Marked by the reviewer: 1" in download(page, "Report").decode()
    click(page, "Extracted tuples", "tab")
    shows(page, "Statement 0 in the text")
    expect(graphs(page)).to_contain_text("not collect")
    click(page, "Ontology", "tab")
    assert graphs(page).locator("text").first.bounding_box()["height"] >= 12
    click(page, "Who gets what", "tab")
    expect(page.get_by_test_id("stException")).to_have_count(0)


def test_the_chinese_register_against_the_chinese_policy(page):
    page.goto("/")
    click(page, "Chinese school register", "radio")
    click(page, "Policy", "link")
    click(page, "Chinese", "radio")
    expect(graphs(page).first).to_contain_text("生物识别信息")
    click(page, "Check a table", "tab")
    shows(page, "The policy denies giving 身份证号, 家长电话 and 健康状况")
    click(page, "The release", "radio")
    shows(page, "The policy denies giving 健康状况 to")
    page.get_by_text("Add to the release report").click()
    settle(page)
    click(page, "Anonymity", "link")
    assert "我们不会向任何第三方提供" in download(page, "Report").decode()


@pytest.mark.judge
@pytest.mark.parametrize(
    ("policy", "promise", "evidence", "term"),
    [
        (
            SAMPLES / "policy_contradictory.md",
            "We do not share your location with third parties.",
            "GPS",
            "precise location",
        ),
        (WHOLE / "whole-zh-1.txt", "我们不采集您的任何生物识别信息。", "面部特征", "生物识别信息"),
    ],
)
def test_a_whole_policy_is_judged_marked_and_exported(page, policy, promise, evidence, term):
    page.goto("/policy")
    upload(page, policy)
    shows(page, "The judge is reading")
    expect(page.get_by_test_id("stMain")).not_to_contain_text("rules ran alone", timeout=180_000)
    settle(page)
    box = page.get_by_test_id("stExpander").filter(has_text=f"Contradicted. {promise}")
    if not box.get_by_text("Your decision").is_visible():
        box.locator("summary").click()
    expect(box).to_contain_text(evidence)
    expect(box.get_by_test_id("stGraphVizChart").first).to_contain_text(term)
    settle(page)
    box.get_by_placeholder("A note for the report").fill("Ask the vendor")
    box.get_by_role("radio", name="Broken", exact=True).click()
    shows(page, f"Marked broken. {promise}")
    settle(page)
    exported = json.loads(download(page, "Everything as JSON"))
    marked = [(p["sentence"], p["mark"], p["note"]) for p in exported["promises"] if p["mark"]]
    assert (exported["judged"], marked) == (True, [(promise, "broken", "Ask the vendor")])
    for export in ("Report", "Findings as CSV"):
        assert "Ask the vendor" in download(page, export).decode()
