import subprocess
import sys
import venv

import pytest

from privcore.resources import APP_FOLDER
from tests.browser.server import click, serving, shows, visitors

pytestmark = pytest.mark.install


def test_a_wheel_and_a_git_url_each_serve_the_dashboard(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "build", "--outdir", tmp_path, APP_FOLDER],
        check=True,
        capture_output=True,
    )
    venv.create(tmp_path / "env", with_pip=True)
    programs = tmp_path / "env" / "bin"
    for source in (*tmp_path.glob("*.whl"), f"git+{APP_FOLDER.as_uri()}"):
        subprocess.run([programs / "pip", "install", "--quiet", "--no-compile", source], check=True)
        with (
            serving(program=[programs / "privcore"], cwd=tmp_path) as address,
            visitors(address) as visit,
        ):
            page = visit()
            page.goto("/")
            shows(page, "159 of 200 people")
            click(page, "Chinese school register", "radio")
            shows(page, "of 480 people")
        subprocess.run([programs / "pip", "uninstall", "--quiet", "--yes", "privcore"], check=True)
