import io

import pandas as pd
import pytest
from playwright.sync_api import expect

from privcore import Workspace
from privcore.dp.budget import Epsilon
from privcore.workspace.operations import Operations
from tests.browser.server import choose, click, download, serving, settle, shows, upload, visitors
from tests.dp.datasets_for_tests import declared
from tests.dp.test_products import BOUNDS, CATEGORIES, people

pytestmark = pytest.mark.browser

PASSWORD = "correct horse"
ROWS = 73_519


def sign_in(page, address, name):
    page.goto(address)
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    click(page, "Sign in")


def test_an_analyst_gets_no_rows_and_an_auditor_sees_what_they_did():
    workspace = Operations()
    pupils = {"age": [10 + n % 7 for n in range(ROWS)], "sex": "F", "pet": "axolotl"}
    table, schema = declared(pupils, {"age": "5:20"}, {"sex": ["F", "M"]})
    workspace.queries.add_dataset("pupils", table, schema, Epsilon.parse("2"))
    workspace.classifiers.train("pupils", "sex", ["age"], Epsilon.parse("1"))
    for name, role in (("ann", "analyst"), ("otto", "auditor")):
        workspace.oversight.add_account(name, role, PASSWORD)
    workspace.oversight.grant("pupils", "ann")
    with serving() as address, visitors(address) as visit:
        page, received = visit(), []
        page.on("websocket", lambda socket: socket.on("framereceived", received.append))
        for path in ("/log", "/anonymity", "/differential-privacy", "/policy", "/"):
            page.goto(path)
            expect(page.get_by_role("heading")).to_have_text("Sign in")
        sign_in(page, "/anonymity", "ann")
        shows(page, "This page is for another role")
        click(page, "Ask questions and get predictions", "link")
        # Noise this wide all but never leaves the count as it is.
        page.get_by_label("ε to spend", exact=True).fill("0.00001")
        page.keyboard.press("Enter")
        settle(page)
        click(page, "Ask")
        shows(page, "Noisy count of rows")
        click(page, "Predictions only", "tab")
        click(page, "Predict, for free")
        shows(page, "Predicted sex")
        sent = b"".join(frame for frame in received if isinstance(frame, bytes))
        assert b"Noisy count" in sent
        assert not any(secret.encode() in sent for secret in ("axolotl", f"{ROWS}", f"{ROWS:,}"))

        auditor = visit()
        sign_in(auditor, "/log", "otto")
        shows(auditor, "is intact")
        lines = download(auditor, "Export as CSV").decode().splitlines()
        assert [line.split(",")[4] for line in lines if ",ann,page," in line] == [
            "sign in",
            "query",
            "predict",
        ]


def test_an_analyst_downloads_a_bulletin_and_synthetic_rows_for_two_charges():
    Workspace().add_dataset("staff", people(), budget=2, bounds=BOUNDS, categories=CATEGORIES)
    oversight = Operations().oversight
    oversight.add_account("ann", "analyst", PASSWORD)
    oversight.grant("staff", "ann")
    with serving() as address, visitors(address) as visit:
        page = visit()
        sign_in(page, "/", "ann")
        click(page, "Bulletin of tables", "tab")
        choose(page, "Table 2", "job")
        page.keyboard.press("Escape")
        shows(page, "2 tables with 19 cells")
        click(page, "Make the bulletin")
        shows(page, "Budget: 0.5 of 2 spent")
        sheets = pd.read_excel(
            io.BytesIO(download(page, "Download the bulletin")), None, header=3, engine="calamine"
        )
        assert list(sheets) == ["Table 1", "Table 2", "Method", "All cells"]
        assert sheets["Table 1"].iloc[-1, -1] == sheets["Table 2"].iloc[-1, -1] > 2800
        click(page, "Synthetic rows", "tab")
        choose(page, "What must they predict?", "rich")
        click(page, "Make synthetic rows")
        shows(page, "Budget: 1 of 2 spent")
        rows = pd.read_csv(io.BytesIO(download(page, "Download the rows")))
        assert (len(rows), len(rows.columns)) == (pytest.approx(3000, abs=300), 6)
        expect(page.get_by_text("Compare with the real table")).to_have_count(0)
    assert Workspace().dataset("staff").spent == 1


def test_demo_visitors_share_nothing_and_nothing_is_stored(tmp_path, workspace_folder):
    (tmp_path / "mine.csv").write_text("age,sex\n30,F\n")
    with serving("--demo") as address, visitors(address) as visit:
        first, second = visit(), visit()
        first.goto("/")
        upload(first, tmp_path / "mine.csv")
        shows(first, "mine.csv: 1 row")
        click(first, "Log", "link")
        shows(first, "upload (1)")
        second.goto("/")
        shows(second, "service_records.csv")
        click(second, "Log", "link")
        shows(second, "Nothing has happened yet")
    assert not workspace_folder.exists()
