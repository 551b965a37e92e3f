import doctest
import re

from privcore.resources import APP_FOLDER

PAGES = [APP_FOLDER / "README.md", *sorted((APP_FOLDER / "docs").glob("*.md"))]


def test_the_python_examples_hold(monkeypatch):
    monkeypatch.chdir(APP_FOLDER)
    results = [
        doctest.testfile(str(page), module_relative=False, encoding="utf-8") for page in PAGES
    ]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0


def test_links_between_pages_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
