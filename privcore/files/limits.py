"""How large a file may be. Each limit is checked before the work that it bounds."""

from privcore.errors import BadInput

MEGABYTE = 1024**2
MAX_FILE_BYTES = 200 * MEGABYTE
MAX_UNPACKED_BYTES = 1024 * MEGABYTE


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise BadInput(
            f"The file is {size / MEGABYTE:,.0f} MB, over the limit of "
            f"{MAX_FILE_BYTES // MEGABYTE} MB. Remove columns you will not release, or save it "
            "as Parquet."
        )


def check_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise BadInput(
            f"The file unpacks to {size / MEGABYTE:,.0f} MB, over the limit of 1 GB. "
            "Remove sheets or columns you will not release."
        )
