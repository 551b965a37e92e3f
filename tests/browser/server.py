"""A real server on loopback, and a Chromium page that records what it asks for."""

import shutil
import sys
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from benchmarks.server import listening

expect.set_options(timeout=30_000)


def serving(*arguments, program=(sys.executable, "-m", "privcore"), cwd=None):
    return listening([*program, "--headless", *arguments, "--port"], cwd)


@contextmanager
def visitors(address):
    """Gives a function that opens a page for a new visitor. Fails on any outside request."""
    outside = []

    def guard(route):
        if route.request.url.startswith(f"{address}/"):
            route.continue_()
        else:
            outside.append(route.request.url)
            route.abort()

    def visit(**options):
        page = browser.new_page(
            base_url=address, viewport={"width": 1366, "height": 900}, **options
        )
        page.set_default_timeout(30_000)
        page.route("**/*", guard)
        return page

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield visit
        browser.close()
    assert outside == []


def settle(page):
    page.wait_for_timeout(500)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def click(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()
    settle(page)


def choose(page, label, option):
    boxes = page.get_by_test_id("stSelectbox").or_(page.get_by_test_id("stMultiSelect"))
    box = boxes.filter(has_text=label).first.get_by_role("combobox")
    for _ in range(5):  # Scrolling, or a page that is still being drawn, closes the list again.
        box.click()
        settle(page)
        if page.get_by_role("option").count():
            break
    click(page, option, "option")


def upload(page, path):
    page.locator("input[type=file]").first.set_input_files(path)
    expect(page.get_by_test_id("stFileUploader").first).to_contain_text(path.suffix)
    settle(page)


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).first.click()
    return started.value.path().read_bytes()


def shows(page, text):
    expect(page.get_by_test_id("stMain")).to_contain_text(text)
