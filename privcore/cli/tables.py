"""`privcore audit`, `privcore anonymize` and `privcore apply`."""

import argparse
from collections.abc import Callable
from typing import Any

from privcore.api import tables
from privcore.api.release import Release
from privcore.api.release_files import check_outputs
from privcore.api.types import DIVERSITIES, FACTORS, METRICS, WAYS, Goal, Protection
from privcore.cli import options
from privcore.cli.output import Commands, ProgressLines, show, tell, tell_notes
from privcore.errors import BadInput
from privcore.language import said, tr


def register(commands: Commands) -> None:
    audit = commands.add_parser("audit", help=tr("count the people who can be picked out"))
    options.add_table(audit)
    options.add_roles(audit)
    audit.add_argument("--k", type=int, help=tr("the target (default: by --sharing, or 5)"))
    audit.add_argument("--population", type=int, metavar="N", help=tr("estimate its unique people"))
    audit.set_defaults(run=_audit)

    anonymize = commands.add_parser("anonymize", help=tr("write the safe release that keeps most"))
    options.add_table(anonymize)
    options.add_roles(anonymize)
    rules = anonymize.add_argument_group(tr("protection"))
    rules.add_argument("--k", type=int, help=tr("the smallest class allowed; or give --sharing"))
    rules.add_argument(
        "--suppress",
        type=float,
        default=0.0,
        metavar="SHARE",
        help=tr("rows that may be left out, as 0.05 (default: none)"),
    )
    rules.add_argument("--l", type=float, help=tr("different sensitive values in each class"))
    rules.add_argument("--diversity", choices=DIVERSITIES, default="distinct")
    rules.add_argument("--c", type=float, default=Protection.c, help=tr("for recursive diversity"))
    rules.add_argument(
        "--t", type=float, help=tr("the largest distance from the whole table, 0 to 1")
    )
    search = anonymize.add_argument_group(tr("search"))
    search.add_argument("--metric", choices=METRICS, default="loss")
    search.add_argument("--method", choices=("global", "local"), default="global")
    search.add_argument("--weight", action="append", metavar="COLUMN=N", help=tr("default: 1 each"))
    search.add_argument("--time-limit", type=float, default=Goal.time_limit, metavar="SECONDS")
    search.add_argument("--predict", metavar="COLUMN", help=tr("keep this column predictable"))
    anonymize.add_argument(
        "--pseudonym", action="append", metavar="A,B", help=tr("replace by codes; needs --key")
    )
    anonymize.add_argument("--key", metavar="FILE", help=tr("the codes' secret, made if missing"))
    anonymize.add_argument("--save-recipe", metavar="FILE", help=tr("for `privcore apply`"))
    anonymize.set_defaults(run=_anonymize)

    apply = commands.add_parser("apply", help=tr("treat a new table as a recipe says"))
    apply.add_argument("recipe", metavar="RECIPE", help=tr("the JSON file saved with a release"))
    options.add_table(apply)
    apply.add_argument(
        "--keep",
        action="append",
        metavar="A,B",
        help=tr("withheld columns to release all the same"),
    )
    apply.add_argument("--key", metavar="FILE", help=tr("the recipe's key, if it has pseudonyms"))
    apply.set_defaults(run=_apply, save_recipe=None)

    anonymize.add_argument("--population", type=int, metavar="N", help=tr("for --acquaintances"))
    for parser in (audit, anonymize):
        group = parser.add_argument_group(
            tr("sharing (gives a grade, and sets k unless that is given)")
        )
        group.add_argument(
            "--sharing", choices=WAYS, help=tr("openly, by agreement, or on your systems")
        )
        for name, choices in FACTORS.items():
            group.add_argument(
                f"--{name}",
                choices=choices,
                help=tr("the recipient's (default: {choice})", choice=choices[-1]),
            )
        group.add_argument(
            "--acquaintances", type=int, metavar="N", help=tr("people whom they know")
        )
    for parser in (anonymize, apply):
        for flag in ("--purpose", "--recipient"):
            parser.add_argument(flag, default="", metavar="TEXT", help=tr("for the report"))
        parser.add_argument(
            "--out", required=True, metavar="FILE", help=tr(".csv, .xlsx, .parquet, .sav or .dta")
        )
        parser.add_argument("--report", metavar="FILE", help=tr("a printable HTML report"))
    for parser in (audit, anonymize, apply):
        parser.add_argument("--stream", action="store_true", help=tr("as for a file over 200 MB"))
        parser.add_argument("--json", action="store_true", help=tr("print for programs"))


def _audit(args: argparse.Namespace) -> None:
    with options.recording("audit", args):
        opened, table = options.read_or_stream(args)
        columns = options.columns(args, table)
        audit = tables.audit(opened, k=args.k, **_sharing(args), **columns)
    tell_notes(audit.notes)
    show(audit, args, notes=list(map(said, audit.notes)))


def _sharing(args: argparse.Namespace) -> dict[str, Any]:
    return {n: getattr(args, n) for n in ("sharing", *FACTORS, "population", "acquaintances")}


def _anonymize(args: argparse.Namespace) -> None:
    check_outputs([args.table], args.out, args.report, args.save_recipe, args.key)
    _deliver(args, _search)


def _search(args: argparse.Namespace) -> Release:
    opened, table = options.read_or_stream(args)
    try:
        weights = {
            n: float(w) for n, w in options.assignments(args.weight, "age=2", table.names).items()
        }
    except ValueError:
        raise BadInput(tr("A weight must be a number, as in age=2.")) from None
    settings = ("k", "suppress", "l", "diversity", "c", "t", "metric", "method", "time_limit")
    return tables.anonymize(
        opened,
        weights=weights,
        progress=ProgressLines(lambda done: tr("Searching: {done}%", done=done)),
        predict=args.predict,
        pseudonym=options.split(args.pseudonym, table.names),
        key=args.key,
        **_sharing(args),
        **{name: getattr(args, name) for name in settings},
        **options.columns(args, table),
    )


def _apply(args: argparse.Namespace) -> None:
    check_outputs(filter(None, [args.table, args.recipe, args.key]), args.out, args.report)
    _deliver(args, _follow_recipe)


def _follow_recipe(args: argparse.Namespace) -> Release:
    opened, table = options.read_or_stream(args)
    return tables.apply_recipe(
        opened, args.recipe, keep=options.split(args.keep, table.names), key=args.key
    )


def _deliver(args: argparse.Namespace, make: Callable[[argparse.Namespace], Release]) -> None:
    with options.recording("release", args):
        release = make(args)
        tell_notes(release.notes)  # A new key is announced even if saving fails.
        release.save(args.out)
    if args.report:
        release.save_report(args.report, purpose=args.purpose, recipient=args.recipient)
    if args.save_recipe:
        release.save_recipe(args.save_recipe)
    for name, reason in release.withheld.items():
        tell(tr("Withheld {name}: {reason}", name=name, reason=reason))
    if release.withheld:
        tell(tr("To release such a column all the same, name it with --keep."))
    tell(tr("Wrote {path}.", path=args.out))
    show(release, args, notes=list(map(said, release.notes)))
