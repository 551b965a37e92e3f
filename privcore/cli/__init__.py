"""The `privcore` command. With no subcommand it serves the dashboard."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version

from privcore.cli import access, compliance, policies, predictions, products, queries, serve, tables
from privcore.cli.output import tell
from privcore.cli.parser import Parser, argparse_translated, asked_language
from privcore.errors import PrivcoreError, Refused
from privcore.language import speaking, tr


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A console may lack Chinese.
    language = asked_language(argv)
    with speaking(language), argparse_translated():
        args = _parser().parse_args(argv)
    with speaking(vars(args).get("lang", language)):  # The flag may have been abbreviated.
        return _run(args)


def _parser() -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = Parser(
        prog="privcore",
        description=tr(
            "Check personal data before it leaves your organization. "
            "With no command, open the dashboard."
        ),
        epilog=tr("Exit status: 0 done, 2 bad input, 3 refused."),
    )
    parser.add_argument(
        "--version",
        action="version",
        version=f"privcore {version('privcore')}",
        help=tr("show program's version number and exit"),
    )
    serve.register(parser)
    commands = parser.add_subparsers(title=tr("commands"), metavar="COMMAND")
    for module in (tables, queries, products, predictions, policies, compliance, access):
        module.register(commands)
    return parser


def _run(args: argparse.Namespace) -> int:
    try:
        return int(args.run(args) or 0)
    except PrivcoreError as error:
        tell(f"privcore: {error}")
        return 3 if isinstance(error, Refused) else 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # As under `| head`; Python would complain again when it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
