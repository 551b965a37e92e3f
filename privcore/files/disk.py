"""Load a file within the size limit, and save one whole or not at all."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from privcore.errors import BadInput
from privcore.files.limits import MAX_FILE_BYTES, check_file_size


def load_bytes(path: str | os.PathLike[str]) -> bytes:
    try:
        check_file_size(Path(path).stat().st_size)
        with Path(path).open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)  # A pipe has no size to check beforehand.
    except OSError as error:
        raise BadInput(
            f'Cannot read "{os.fspath(path)}": {error.strerror}. Check the path.'
        ) from None


def save(path: str | os.PathLike[str], data: bytes) -> None:
    """Write a file whole or not at all."""
    target = Path(path)
    unfinished = target.with_name(f".{secrets.token_hex(4)}.partial")
    try:
        unfinished.write_bytes(data)
        unfinished.replace(target)
    except OSError as error:
        raise BadInput(f'Cannot write "{path}": {error.strerror}. Choose another path.') from None
    finally:
        with suppress(OSError):
            unfinished.unlink()
