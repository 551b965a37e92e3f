"""The file that holds the key for pseudonyms."""

import os
from pathlib import Path

from privcore.api.sources import FilePath
from privcore.files.disk import load_bytes, unwritable
from privcore.language import tr
from privcore.tables.pseudonyms import Key


def load_key(path: FilePath) -> Key:
    return Key.from_bytes(load_bytes(path))


def save_new_key(path: FilePath, key: Key) -> str:
    """Only its owner may read it, and it replaces no file. Returns the announcement."""
    try:
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(key.to_bytes())
    except OSError as error:
        raise unwritable(path, error) from None
    return tr(
        "Made a new key in {file}. Keep it safe and apart from the release: later "
        "releases need it for the same codes, and whoever has it can tell whose code "
        "is whose.",
        file=Path(path).name,
    )
