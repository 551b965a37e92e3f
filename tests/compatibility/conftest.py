import shutil
from pathlib import Path

import pytest

from privcore.resources import SAMPLES

RELEASED = Path(__file__).parent / "cc8e70e"  # Written by that release; never edit them.
PASSWORD = "a long test passphrase"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A working folder with the files that the released programs name."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLES / "service_records.csv", "t.csv")
    shutil.copy(SAMPLES / "school_register.xlsx", "t.xlsx")
    shutil.copy(RELEASED / "recipe.json", "recipe.json")
    Path("h").mkdir()
    Path("h/sex.csv").write_text("F;*\nM;*\n")
    Path("visits.csv").write_text("pid,age\n" + "".join(f"p{n % 9},{20 + n}\n" for n in range(27)))
    Path("policies").mkdir()
    Path("policies/p.txt").write_text(
        "We never share your age with advertisers. We share your age with advertisers."
    )
    return tmp_path
