"""Find or fetch the parser, en_core_web_sm. Only `download` uses the network."""

import asyncio
import importlib.util
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from platformdirs import user_cache_path

from privcore.errors import BadInput
from privcore.language import tr

_NAME = "en_core_web_sm"
_VERSION = "3.8.0"
_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"


class ModelMissing(BadInput):
    def __init__(self) -> None:
        super().__init__(
            tr("English policies need a language model (13 MB). Run `privcore setup` once.")
        )


def _cached() -> Path:
    return user_cache_path("privcore", appauthor=False) / f"{_NAME}-{_VERSION}"


def find_model() -> Path | None:
    """A folder that the user names, an installed copy, or the downloaded one."""
    places = [Path(named)] if (named := os.environ.get("PRIVCORE_MODEL")) else []
    if (installed := importlib.util.find_spec(_NAME)) and installed.origin:
        places += Path(installed.origin).parent.glob(f"{_NAME}-*")
    return next((place for place in (*places, _cached()) if (place / "config.cfg").is_file()), None)


def download() -> Path:
    """Fetch the model from conda-forge, unless there is one already."""
    if found := find_model():
        return found
    try:
        _cached().parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=_cached().parent) as scratch:
            # In a child process, because the downloader can crash its process on exit.
            subprocess.run(
                [sys.executable, "-P", "-m", __name__, scratch],
                capture_output=True,
                timeout=900,
                check=False,
            )
            if Path(scratch, "complete").exists() and not _cached().exists():
                Path(scratch, "site-packages", _NAME, _cached().name).rename(_cached())
    except (OSError, subprocess.TimeoutExpired):
        pass
    if found := find_model():
        return found
    raise BadInput(
        tr(
            "The language model could not be downloaded from conda-forge. Check the connection, or "
            "set PRIVCORE_MODEL to a folder that holds {name}.",
            name=_NAME,
        )
    )


async def _fetch(folder: Path) -> None:
    from rattler import Gateway
    from rattler.networking import Client
    from rattler.package_streaming import download_and_extract

    spec = f"spacy-model-{_NAME} =={_VERSION}"
    found = await Gateway().query(["conda-forge"], ["noarch"], [spec], recursive=False)
    record = next(r for r in found[0] if r.sha256 and r.sha256.hex() == _SHA256)
    await download_and_extract(Client(), record.url, folder, record.sha256)
    (folder / "complete").touch()


if __name__ == "__main__":
    asyncio.run(_fetch(Path(sys.argv[1])))
