"""What every reader returns: a line for each block, with " | " between a table's cells."""

from dataclasses import dataclass

from privcore.errors import BadInput
from privcore.language import tr

CELL_BREAK = " | "
MAX_CHARACTERS = 2_000_000


@dataclass(frozen=True)
class Document:
    text: str
    notes: tuple[str, ...] = ()  # What was guessed in reading it.
    unread: tuple[str, ...] = ()  # A sentence for each part that could not be read.


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise BadInput(
            tr(
                "The policy is over the limit of {most:,} characters. Split it.",
                most=MAX_CHARACTERS,
            )
        )


def table_row(cells: list[list[str]]) -> str:
    """A row as one line, from the lines in each cell."""
    return CELL_BREAK.join(_one_line(cell).replace("|", "/") or "–" for cell in cells)


def _one_line(cell: list[str]) -> str:
    lines = [line.lstrip("#• ") or line for line in cell if line]
    ended = [line if line[-1] in ".:;,。：；，" else line + ";" for line in lines[:-1]]
    return " ".join(ended + lines[-1:])
