"""Lists, counts and numbers in running text."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from unicodedata import combining, east_asian_width

from privcore.language import Message, current, said, tr


def listed(names: Sequence[str], most: int = 6) -> Message:
    """Names as a phrase: "a, b and c", or "a, b and 4 more"."""
    shown = list(names if len(names) <= most else names[: most - 1])

    def joined(items: Sequence[str]) -> Message:
        return Message(lambda: ("、" if current() == "zh" else ", ").join(map(said, items)))

    if len(shown) < len(names):
        return tr("{names} and {more:,} more", names=joined(shown), more=len(names) - len(shown))
    if len(shown) < 2:
        return joined(shown)
    return tr("{names} and {last}", names=joined(shown[:-1]), last=shown[-1])


def plain(number: Decimal) -> str:
    return f"{number.normalize() + 0:f}"


def display_width(text: str) -> int:
    """The columns that a terminal gives it: two for a Chinese character, none for an accent."""
    return sum(1 + (east_asian_width(char) in ("W", "F")) for char in text if not combining(char))


def aligned(pairs: Iterable[tuple[str, str]]) -> Message:
    """Names and values in two columns, each pair after a line break."""
    kept = list(pairs)

    def lines() -> str:
        shown = [(said(name), said(value)) for name, value in kept]
        width = max((display_width(name) for name, _ in shown), default=0)
        return "".join(
            f"\n  {name}{' ' * (width - display_width(name))}  {value}" for name, value in shown
        )

    return Message(lines)


def split_items(text: str) -> list[str]:
    """The items of a typed list. One that holds a comma goes in double quotes."""
    items = re.findall(r'\s*(?:"((?:[^"]|"")*)"\s*(?=[,，]|$)|([^,，]+))', text)
    return [item for quoted, bare in items if (item := quoted.replace('""', '"') or bare.strip())]


def join_items(items: Iterable[str]) -> str:
    return ", ".join(
        '"' + i.replace('"', '""') + '"' if re.search('[,，"]', i) else i for i in items
    )
