"""Load a file within the size limit, and save one whole or not at all."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from privcore.errors import BadInput
from privcore.files.limits import MAX_FILE_BYTES, check_file_size
from privcore.language import constant, tr

# The system words its errors in English.
_REASONS: dict[str | None, str] = {
    str(reason): reason
    for reason in (
        constant("No such file or directory"),
        constant("Permission denied"),
        constant("Is a directory"),
        constant("Not a directory"),
        constant("No space left on device"),
        constant("Read-only file system"),
        constant("File name too long"),
    )
}


def system_reason(error: OSError) -> str | None:
    return _REASONS.get(error.strerror, error.strerror)


def load_bytes(path: str | os.PathLike[str]) -> bytes:
    try:
        check_file_size(Path(path).stat().st_size)
        with Path(path).open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)  # A pipe has no size to check beforehand.
    except OSError as error:
        raise BadInput(
            tr(
                'Cannot read "{path}": {reason}. Check the path.',
                path=os.fspath(path),
                reason=system_reason(error),
            )
        ) from None


def unwritable(path: str | os.PathLike[str], error: OSError) -> BadInput:
    reason = system_reason(error)
    return BadInput(
        tr('Cannot write "{path}": {reason}. Choose another path.', path=path, reason=reason)
    )


def save(path: str | os.PathLike[str], data: bytes) -> None:
    """Write a file whole or not at all."""
    target = Path(path)
    unfinished = target.with_name(f".{secrets.token_hex(4)}.partial")
    try:
        unfinished.write_bytes(data)
        unfinished.replace(target)
    except OSError as error:
        raise unwritable(path, error) from None
    finally:
        with suppress(OSError):
            unfinished.unlink()
