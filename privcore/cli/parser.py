"""An argument parser that takes --lang, and gives its help and errors in that language."""

import argparse
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from privcore.formatting import display_width
from privcore.language import LANGUAGES, Language, constant, current, said, tr

# What argparse asks gettext for. Python ships no translation, and any other text stays English.
_ARGPARSE_WORDS = {
    str(words): words
    for words in (
        constant("positional arguments"),
        constant("options"),
        constant("show this help message and exit"),
        constant("%(prog)s: error: %(message)s\n"),
        constant("argument %(argument_name)s: %(message)s"),
        constant("the following arguments are required: %s"),
        constant("one of the arguments %s is required"),
        constant("unrecognized arguments: %s"),
        constant("not allowed with argument %s"),
        constant("ignored explicit argument %r"),
        constant("expected one argument"),
        constant("expected at least one argument"),
        constant("ambiguous option: %(option)s could match %(matches)s"),
        constant("invalid %(type)s value: %(value)r"),
        constant("invalid choice: %(value)r (choose from %(choices)s)"),
    )
}
# A Latin word or one other character, with the marks that must not end or begin a line.
_UNBROKEN = re.compile(r" *[（“]*(?:[!-~]+|\S)[，。；：、）”]*")


def asked_language(argv: Sequence[str] | None) -> Language:
    """Read ahead, as help is written while the parser is built. That parser reports a bad value."""
    ahead = argparse.ArgumentParser(add_help=False, allow_abbrev=False)  # --l is another flag.
    ahead.add_argument("--lang", nargs="?")
    asked = ahead.parse_known_args(argv)[0].lang
    return next((language for language in LANGUAGES if language == asked), "en")


@contextmanager
def argparse_translated() -> Iterator[None]:
    """argparse has no hook for its own words but its module's `_`."""
    names = vars(argparse)
    original = names["_"]
    names["_"] = lambda text: said(_ARGPARSE_WORDS.get(text, text))
    try:
        yield
    finally:
        names["_"] = original


class Parser(argparse.ArgumentParser):
    """Subcommands are made of the same class, so --lang may stand anywhere."""

    def __init__(self, **settings: Any) -> None:
        if current() == "zh":
            settings["formatter_class"] = _ChineseHelp
        super().__init__(**settings)
        self.add_argument(
            "--lang",
            choices=LANGUAGES,
            default=argparse.SUPPRESS,  # A subcommand's default would overrule an earlier flag.
            help=tr("English (the default) or Chinese"),
        )


class _ChineseHelp(argparse.HelpFormatter):
    """argparse counts characters and breaks at spaces, but Chinese is wide and has few."""

    def format_help(self) -> str:
        # Replaced after the layout, which holds as both are equally wide.
        return super().format_help().replace("usage: ", tr("usage: "), 1)

    def _split_lines(self, text: str, width: int) -> list[str]:
        lines = [""]
        for piece in _UNBROKEN.findall(text):
            if lines[-1] and display_width(lines[-1] + piece) > width:
                lines.append(piece.lstrip())
            else:
                lines[-1] += piece
        return lines

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        return "\n".join(indent + line for line in self._split_lines(text, width - len(indent)))
