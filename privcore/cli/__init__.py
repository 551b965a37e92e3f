"""The `privcore` command. With no subcommand it serves the dashboard."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version

from privcore.cli import access, compliance, policies, predictions, products, queries, serve, tables
from privcore.cli.output import tell
from privcore.errors import PrivcoreError, Refused


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A console may lack Chinese.
    parser = argparse.ArgumentParser(
        prog="privcore",
        description="Check personal data before it leaves your organization. "
        "With no command, open the dashboard.",
        epilog="Exit status: 0 done, 2 bad input, 3 refused.",
    )
    parser.add_argument("--version", action="version", version=f"privcore {version('privcore')}")
    serve.register(parser)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in (tables, queries, products, predictions, policies, compliance, access):
        module.register(commands)
    args = parser.parse_args(argv)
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
