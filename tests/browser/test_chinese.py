import io
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from privcore import Workspace
from privcore.resources import SAMPLES
from tests.browser.server import click, download, serving, settle, shows, upload, visitors
from tests.tables_for_tests import SCHOOL_REGISTER

pytestmark = pytest.mark.browser

# A grid draws a choice's label on its canvas, and keeps the choice's key in a cell beneath.
TEXTS = """() => {
    const skipped = `style, script, [data-testid="stIconMaterial"], [translate="no"],
        canvas td[aria-readonly="false"]`;
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), found = [];
    while (walker.nextNode())
        if (!walker.currentNode.parentElement.closest(skipped)) found.push(walker.currentNode.data);
    return [...found, ...[...document.querySelectorAll('[placeholder]')].map(e => e.placeholder)];
}"""
ENGLISH = re.compile(r"\b[A-Za-z][a-z']+,? [a-z']{2,}\b")
STREAMLITS_OWN = re.compile(r"per file|You need to enable JavaScript|Skip to main|Drag and drop")


def english(page):
    settle(page)
    expect(page.get_by_test_id("stException")).to_have_count(0)
    texts = page.evaluate(TEXTS)
    return {text for text in texts if ENGLISH.search(text) and not STREAMLITS_OWN.search(text)}


def english_in_every_tab(page):
    found = english(page)
    for title in page.get_by_role("tab").all_inner_texts():
        page.get_by_role("tab", name=title, exact=True).click()
        found |= english(page)
        for folded in page.locator("details:not([open]) > summary").all()[::-1][:4]:
            folded.click()
            settle(page)
        found |= english(page)
    return found


@pytest.mark.parametrize("path", ["", "anonymity", "differential-privacy", "policy", "log"])
def test_no_page_shows_an_english_sentence(page, path):
    workspace = Workspace()
    declared = {"性别": ["男", "女"], "年级": ["七年级", "八年级", "九年级"]}
    workspace.add_dataset("学籍", SCHOOL_REGISTER, budget=9, categories=declared)
    workspace.query("学籍", "count", epsilon=0.1, where="性别=男")
    workspace.bulletin("学籍", [list(declared)], epsilon=0.5)
    workspace.synthesize("学籍", epsilon=0.5)
    workspace.train("学籍", "性别", epsilon=0.5)
    page.goto(f"/{path}?lang=zh")
    expect(page.get_by_role("link", name="概览").first).to_be_visible()
    expect(page.get_by_test_id("stAlert").or_(page.get_by_role("tab")).first).to_be_visible()
    if path == "anonymity":
        click(page, "受控公开共享", "radio")
        page.get_by_test_id("stBaseButton-primary").first.click()
        shows(page, "3 级")
    assert english_in_every_tab(page) == set()


def test_each_visitor_has_their_own_language_and_a_switch_keeps_the_work():
    with serving() as address, visitors(address) as visit:
        chinese, other = visit(locale="zh-CN"), visit()
        for page in (chinese, other):
            page.goto("/anonymity")
        shows(chinese, "school_register.xlsx")
        click(other, "Find the best release")
        shows(other, "This meets the target")
        expect(chinese.get_by_role("link", name="概览").first).to_be_visible()
        other.get_by_text("中文").click()
        shows(other, "service_records.csv")
        expect(other.get_by_test_id("stAlert").first).to_contain_text("k = 5")
        sample = pd.read_csv(SAMPLES / "service_records.csv", dtype=str)
        values = re.compile("|".join(map(re.escape, {*sample["service"], *sample.columns})))
        assert {text for text in english(other) if ENGLISH.search(values.sub("", text))} == set()


def test_from_a_chinese_workbook_to_a_release_and_a_report_in_six_clicks(page):
    page.goto("/?lang=zh")
    upload(page, SCHOOL_REGISTER)
    expect(page.get_by_test_id("stFileUploader").first).to_contain_text("school_register")
    page.get_by_test_id("stBaseButton-primary").first.click()  # Confirm the roles.
    settle(page)
    click(page, "匿名化", "link")
    click(page, "受控公开共享", "radio")
    page.get_by_test_id("stBaseButton-primary").first.click()  # Find the best release.
    shows(page, "3 级")
    release = pd.read_csv(io.BytesIO(download(page, "下载发布数据")), dtype=str)
    assert release.groupby(["性别", "出生日期", "民族", "年级", "家庭邮编"]).size().min() >= 13
    page.set_content(download(page, "报告").decode())
    assert {text for text in page.evaluate(TEXTS) if ENGLISH.search(text)} == set()
    assert page.pdf(prefer_css_page_size=True).startswith(b"%PDF")
