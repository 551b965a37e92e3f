"""Flags that several commands share: how to read a table, and its columns' roles."""

import argparse
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from privcore.api.sources import Columns, Source, open_file
from privcore.api.tables import read_table
from privcore.api.types import SEPARATORS, ReadOptions, Table
from privcore.api.workspace_session import WorkspaceSession
from privcore.cli.output import Commands, ProgressLines, tell, tell_notes
from privcore.errors import BadInput
from privcore.formatting import split_items
from privcore.language import tr


@dataclass(frozen=True)
class TypedPath:
    """A path that stays as it was typed, for output. `Path` would drop a leading "./"."""

    typed: str

    def __fspath__(self) -> str:
        return self.typed


def add_named_actions(
    commands: Commands, *actions: tuple[str, Callable[[argparse.Namespace], None], str]
) -> dict[str, argparse.ArgumentParser]:
    """A parser for each (action, run, meaning), taking the NAME to act on."""
    parsers = {}
    for action, run, meaning in actions:
        parser = parsers[action] = commands.add_parser(action, help=meaning)
        parser.add_argument("name", metavar="NAME")
        parser.set_defaults(run=run)
    return parsers


def add_table(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "table", metavar="TABLE", help=tr("a CSV, TSV, xlsx, xls, Parquet, SPSS or Stata file")
    )
    group = parser.add_argument_group(tr("reading (detected unless given)"))
    group.add_argument("--sheet", metavar="NAME")
    group.add_argument("--encoding", metavar="NAME")
    group.add_argument(
        "--separator", metavar="CHAR", type=_separator, help=tr('or a name, as "tab"')
    )
    group.add_argument("--header-row", type=int, metavar="N", help=tr("from 1; 0 for no header"))
    group.add_argument("--decimal", choices=(".", ","), metavar="MARK", help=tr('"." or ","'))
    group.add_argument("--date-order", choices=("day-first", "month-first"))


def _separator(text: str) -> str:
    return ({name: char for char, name in SEPARATORS.items()} | {r"\t": "\t"}).get(text, text)


def _read_options(args: argparse.Namespace) -> ReadOptions:
    return ReadOptions(**{field.name: getattr(args, field.name) for field in fields(ReadOptions)})


def read(args: argparse.Namespace) -> Table:
    table = read_table(args.table, **asdict(_read_options(args)))
    tell_notes(table.notes)
    return table


def read_or_stream(args: argparse.Namespace) -> tuple[Source, Table]:
    """The table or the streamed file, and its first rows."""
    opened = open_file(
        args.table,
        _read_options(args),
        ProgressLines(lambda done: tr("Streaming: {done}%", done=done)),
        stream=args.stream,
    )
    return opened, opened if isinstance(opened, Table) else opened.sample


def recording(action: str, args: argparse.Namespace) -> AbstractContextManager[None]:
    """Log work on a table. Where no workspace can be made, as in some CI jobs, only say so."""
    workspace = WorkspaceSession.of_command()
    if reason := workspace.cannot_be_made():
        tell(tr("Warning: this is not logged. {reason}", reason=reason))
        return nullcontext()
    names = (Path(path).name for path in (args.table, vars(args).get("out")) if path)
    return workspace.gate.recording(action, " → ".join(names))


def add_roles(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(tr("column roles (suggested unless given)"))
    for flag, meaning in (
        ("--quasi", tr("what outsiders could know; unnamed columns then become ordinary")),
        ("--sensitive", tr("what must not be learned about a person")),
        ("--identifier", tr("columns to drop")),
        ("--keep", tr("withheld columns to release all the same")),
    ):
        group.add_argument(flag, action="append", metavar="A,B", help=meaning)
    group.add_argument("--person", metavar="COLUMN", help=tr("size classes by people, not rows"))
    group.add_argument("--by-rows", action="store_true", help=tr("even where rows repeat people"))
    group.add_argument(
        "--confirm-roles", action="store_true", help=tr("you have checked the suggested roles")
    )
    group.add_argument("--hierarchies", metavar="FOLDER", help=tr("files in ARX's format"))
    group.add_argument(
        "--generalize",
        action="append",
        metavar="COLUMN=LEVEL",
        help=tr("band:20, prefix:2, round:1, date:year, level:3 or *"),
    )


def columns(args: argparse.Namespace, table: Table) -> Columns:
    return Columns(
        quasi=None if args.quasi is None else split(args.quasi, table.names),
        sensitive=split(args.sensitive, table.names),
        identifier=split(args.identifier, table.names),
        keep=split(args.keep, table.names),
        person=args.person,
        by_rows=args.by_rows,
        confirm_roles=args.confirm_roles,
        hierarchies=args.hierarchies,
        generalize=assignments(args.generalize, "age=band:20", table.names),
    )


def split(lists: Iterable[str] | None, whole: Iterable[str] = ()) -> list[str]:
    """The items of comma-separated lists. A name in `whole` may itself hold commas."""
    whole = set(whole)
    return [
        item for text in lists or () for item in ([text] if text in whole else split_items(text))
    ]


def assignments(texts: Iterable[str] | None, example: str, names: Iterable[str]) -> dict[str, str]:
    """COLUMN=VALUE pairs. Either side may itself hold an equals sign."""
    pairs = {}
    for text in texts or ():
        known = [name for name in names if text.startswith(f"{name}=")]
        name = max(known, key=len, default=text.partition("=")[0])
        if not name or not (value := text[len(name) + 1 :].strip()):
            raise BadInput(tr('"{text}" should look like {example}.', text=text, example=example))
        pairs[name] = value
    return pairs
