"""Time pages in Chromium, from the key or click to the finished drawing, against a bare page."""

import os
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.adult import adult_folder
from benchmarks.measure import report
from benchmarks.server import DASHBOARD, listening

MOVES, _WARMING = 28, 2  # Together a multiple of ten, which returns a slider to its start.
_BARE = (
    *(sys.executable, "-m", "streamlit", "run", str(Path(__file__).with_name("bare_page.py"))),
    *("--server.address=127.0.0.1", "--server.headless=true", "--browser.gatherUsageStats=false"),
    "--runner.postScriptGC=true",  # Streamlit's default, which the project's settings change.
    "--server.port",
)

# Drawing is finished with the frame after the last change to any part of the page, in view or not,
# and after the last long task, since tables are drawn on a canvas.
_WATCH = """() => {
    const app = document.querySelector('[data-testid=stApp]');
    let start, end;
    const busy = () => requestAnimationFrame(() => setTimeout(() => { end = performance.now(); }));
    for (const type of ['keydown', 'pointerdown'])
        addEventListener(type, input => { start ??= input.timeStamp; }, true);
    const changes = new MutationObserver(busy);
    const tasks = new PerformanceObserver(busy);
    changes.observe(
        document.querySelector('[data-testid=stMain]'),
        {subtree: true, childList: true, characterData: true, attributes: true},
    );
    tasks.observe({type: 'longtask'});
    window.drawn = new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error('The page did not answer.')), 30000);
        const timer = setInterval(() => {
            const resting = app.dataset.testScriptState == 'notRunning';
            if (!(resting && performance.now() - end > 700)) return;
            clearInterval(timer);
            [changes, tasks].forEach(observer => observer.disconnect());
            resolve(end - start);
        }, 100);
    });
}"""


def milliseconds(page: Page, act: Callable[[], None]) -> float:
    page.evaluate(_WATCH)
    act()
    return float(page.evaluate("window.drawn"))


def slide(page: Page, move: int) -> float:
    page.get_by_role("slider").first.focus()
    key = "ArrowRight" if move % 10 < 5 else "ArrowLeft"
    return milliseconds(page, lambda: page.keyboard.press(key))


def pick(page: Page, move: int) -> float:
    """Age goes through its levels."""
    box = page.locator("[class*=st-key-level-age]").get_by_role("combobox")
    box.evaluate("box => box.scrollIntoView({block: 'center'})")
    page.wait_for_timeout(300)
    box.click()
    page.wait_for_timeout(300)
    return milliseconds(page, page.get_by_role("option", name=f"({(move + 1) % 4})").click)


def compare(name: str, page: Page, move: Callable[[Page, int], float], bare: Page) -> None:
    """The two pages take turns, so that a busy moment slows both."""
    page.wait_for_timeout(5000)
    times = [(move(page, n), slide(bare, n)) for n in range(MOVES + _WARMING)][_WARMING:]
    own, baseline = map(statistics.median, zip(*times, strict=True))
    report(name, f"{own / baseline:.2f}  ({own:.0f} ms against {baseline:.0f})")


def main() -> None:
    adult = adult_folder(__doc__) / "adult.csv"
    with tempfile.TemporaryDirectory() as workspace:
        os.environ["PRIVCORE_HOME"] = workspace
        with (
            listening(DASHBOARD) as dashboard,
            listening(_BARE) as baseline,
            sync_playwright() as playwright,
        ):
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page, bare = (
                browser.new_page(viewport={"width": 1366, "height": 900}) for _ in range(2)
            )
            bare.goto(baseline)
            page.goto(f"{dashboard}/differential-privacy")
            compare("A change of ε", page, slide, bare)
            page.goto(f"{dashboard}/anonymity")
            compare("A picker move on the sample", page, pick, bare)
            page.goto(dashboard)
            page.locator("input[type=file]").first.set_input_files(adult)
            page.get_by_text("30,162").first.wait_for()
            page.get_by_role("link", name="Anonymity").first.click()
            compare("A picker move on Adult", page, pick, bare)


if __name__ == "__main__":
    main()
