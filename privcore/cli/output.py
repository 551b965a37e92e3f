"""Print for people and for programs."""

import argparse
import json
import re
import sys
from collections.abc import Callable, Iterable
from typing import Any, Protocol, TypeAlias

import pandas as pd

from privcore.formatting import aligned
from privcore.language import said, speaking, tr
from privcore.present.privacy_text import as_csv

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str = "") -> None:
    """Print to standard output. Text from a file must not be able to steer the terminal."""
    print(_CONTROL.sub("?", said(text)))


def tell(text: str) -> None:
    print(_CONTROL.sub("?", said(text)), file=sys.stderr)


def tell_notes(notes: Iterable[str], path: str | None = None) -> None:
    for note in notes:
        if path is None:
            tell(tr("Note: {note}", note=note))
        else:
            tell(tr("Note on {path}: {note}", path=path, note=note))


def tell_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        tell(tr("Warning: {warning}", warning=warning))


def say_json(document: object) -> None:
    print(json.dumps(document), flush=True)


class Result(Protocol):
    def to_dict(self) -> dict[str, Any]: ...


def show(result: Result, args: argparse.Namespace, **more: object) -> None:
    """Print a result as the flag --json asks. `more` are further JSON keys."""
    if args.json:
        say_json(result.to_dict() | more)
    else:
        say(str(result))


def say_csv(make: Callable[[], pd.DataFrame]) -> None:
    """Programs read it, so it is made in English."""
    with speaking("en"):
        written = as_csv(make())
    say(written.decode("utf-8-sig").replace("\r\n", "\n").rstrip("\n"))


def say_pairs(pairs: Iterable[tuple[str, str]]) -> None:
    say(aligned(pairs))


class ProgressLines:
    """Reports each tenth of a long job on standard error. `line` takes the percentage."""

    def __init__(self, line: Callable[[int], str]) -> None:
        self._line = line
        self._tenths = 0

    def __call__(self, done: float) -> None:
        if int(done * 10) != self._tenths:  # It falls when another pass begins.
            self._tenths = int(done * 10)
            tell(self._line(10 * self._tenths))
