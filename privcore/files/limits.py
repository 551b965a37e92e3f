"""How large a file may be. Each limit is checked before the work that it bounds."""

from privcore.errors import BadInput
from privcore.language import tr

MEGABYTE = 1024**2
MAX_FILE_BYTES = 200 * MEGABYTE
MAX_UNPACKED_BYTES = 1024 * MEGABYTE


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise BadInput(
            tr(
                "The file is {size:,.0f} MB, over the limit of {limit} MB. Remove columns you "
                "will not release, or save it as Parquet.",
                size=size / MEGABYTE,
                limit=MAX_FILE_BYTES // MEGABYTE,
            )
        )


def check_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise BadInput(
            tr(
                "The file unpacks to {size:,.0f} MB, over the limit of 1 GB. Remove sheets or "
                "columns you will not release.",
                size=size / MEGABYTE,
            )
        )
