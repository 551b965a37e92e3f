"""`privcore bulletin` and `privcore synthesize`."""

import argparse
from pathlib import Path

from privcore.api.products import (
    BULLETIN_FORMATS,
    SYNTHETIC_FORMATS,
    Bulletin,
    SyntheticTable,
    check_output,
)
from privcore.api.workspace_session import WorkspaceSession
from privcore.cli import options
from privcore.cli.output import Commands, show, tell
from privcore.errors import BadInput
from privcore.language import tr


def register(commands: Commands) -> None:
    named = options.add_named_actions(
        commands,
        ("bulletin", _bulletin, tr("pay once for a set of tables that add up")),
        ("synthesize", _synthesize, tr("pay once for any number of synthetic rows")),
    )
    bulletin, synthesize = named.values()
    bulletin.add_argument(
        "--table",
        action="append",
        metavar="A,B",
        help=tr('once for each table; "quote" a name with a comma'),
    )
    synthesize.add_argument("--target", metavar="COLUMN", help=tr("a column that it must predict"))
    synthesize.add_argument(
        "--rows", type=int, metavar="N", help=tr("default: about the real number")
    )
    for parser, formats in ((bulletin, ".xlsx"), (synthesize, tr(".csv, .xlsx or .parquet"))):
        source = parser.add_mutually_exclusive_group(required=True)
        source.add_argument("--epsilon", help=tr("what it costs"))
        source.add_argument(
            "--from", dest="from_id", type=int, metavar="ID", help=tr("a stored one, free")
        )
        parser.add_argument("--out", required=True, metavar="FILE", help=formats)
        parser.add_argument("--json", action="store_true", help=tr("print for programs"))


def _bulletin(args: argparse.Namespace) -> None:
    check_output(args.out, BULLETIN_FORMATS)
    workspace = WorkspaceSession.of_command()
    dataset = workspace.declared().get(args.name)
    names = dataset.schema.columns if dataset else ()
    tables = [options.split([text], names) for text in args.table or ()]
    _deliver(
        workspace.bulletin(args.name, tables, epsilon=args.epsilon, from_id=args.from_id), args
    )


def _synthesize(args: argparse.Namespace) -> None:
    check_output(args.out, SYNTHETIC_FORMATS, args.rows)
    table = WorkspaceSession.of_command().synthesize(
        args.name, epsilon=args.epsilon, target=args.target, rows=args.rows, from_id=args.from_id
    )
    _deliver(table, args)
    if "synth" not in Path(args.out).name.casefold():
        tell(
            tr(
                "Note: before you pass it on, give it a name that says so, such as {name}.",
                name=table.file_name,
            )
        )


def _deliver(product: Bulletin | SyntheticTable, args: argparse.Namespace) -> None:
    try:
        product.save(args.out)
    except BadInput as error:
        raise BadInput(
            tr(
                "{reason} It is paid for and stored: --from {id} gets it free.",
                reason=error.message,
                id=product.id,
            )
        ) from None
    tell(tr("Wrote {path}.", path=args.out))
    show(product, args)
