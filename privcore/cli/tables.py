"""`privcore audit`, `privcore anonymize` and `privcore apply`."""

import argparse
from collections.abc import Callable
from pathlib import Path

from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.risk.audit import DEFAULT_K, Audit
from privcore.anonymity.risk.population import estimate_uniques
from privcore.anonymity.risk.protection import DIVERSITIES, Protection
from privcore.anonymity.search.lattice import METRICS, Goal
from privcore.api import tables
from privcore.api.sources import prepare, with_unique_rows
from privcore.cli import options
from privcore.cli.output import Commands, ProgressLines, say, say_json, say_pairs, tell
from privcore.errors import BadInput
from privcore.present import verdicts
from privcore.tables.writing import format_of


def register(commands: Commands) -> None:
    audit = commands.add_parser("audit", help="count the people who can be picked out")
    options.add_table(audit)
    options.add_roles(audit)
    audit.add_argument("--k", type=int, default=DEFAULT_K, help="the target (default: 5)")
    audit.add_argument("--population", type=int, metavar="N", help="estimate its unique people")
    audit.set_defaults(run=_audit)

    anonymize = commands.add_parser("anonymize", help="write the safe release that keeps most")
    options.add_table(anonymize)
    options.add_roles(anonymize)
    rules = anonymize.add_argument_group("protection")
    rules.add_argument("--k", type=int, required=True, help="the smallest class allowed")
    rules.add_argument(
        "--suppress",
        type=float,
        default=0.0,
        metavar="SHARE",
        help="rows that may be left out, as 0.05 (default: none)",
    )
    rules.add_argument("--l", type=float, help="different sensitive values in each class")
    rules.add_argument("--diversity", choices=DIVERSITIES, default="distinct")
    rules.add_argument("--c", type=float, default=Protection.c, help="for recursive diversity")
    rules.add_argument("--t", type=float, help="the largest distance from the whole table, 0 to 1")
    search = anonymize.add_argument_group("search")
    search.add_argument("--metric", choices=METRICS, default="loss")
    search.add_argument("--method", choices=("global", "local"), default="global")
    search.add_argument("--weight", action="append", metavar="COLUMN=N", help="default: 1 each")
    search.add_argument("--time-limit", type=float, default=Goal.time_limit, metavar="SECONDS")
    anonymize.add_argument("--save-recipe", metavar="FILE", help="for `privcore apply`")
    anonymize.set_defaults(run=_anonymize)

    apply = commands.add_parser("apply", help="treat a new table as a recipe says")
    apply.add_argument("recipe", metavar="RECIPE", help="the JSON file saved with a release")
    options.add_table(apply)
    apply.add_argument(
        "--keep", action="append", metavar="A,B", help="withheld columns to release all the same"
    )
    apply.set_defaults(run=_apply, save_recipe=None)

    for parser in (anonymize, apply):
        parser.add_argument("--out", required=True, metavar="FILE", help=".csv, .xlsx or .parquet")
        parser.add_argument("--report", metavar="FILE", help="a printable HTML report")
    for parser in (audit, anonymize, apply):
        parser.add_argument("--stream", action="store_true", help="as for a file over 200 MB")
        parser.add_argument("--json", action="store_true", help="print for programs")


def _audit(args: argparse.Namespace) -> None:
    with options.recording("audit", args):
        opened, table = options.read_or_stream(args)
        prepared, levels = prepare(opened, options.columns(args, table))
        generalized = with_unique_rows(GeneralizedTable(prepared, levels, Protection(k=args.k)))
    notes, verdict = options.noted(prepared.sample).notes, verdicts.table_verdict(generalized)
    estimate = (
        None
        if args.population is None
        else estimate_uniques(generalized.classes.sizes, args.population)
    )
    if args.json:
        extra = {"population_uniques": vars(estimate)} if estimate else {}
        say_json(
            generalized.audit.to_dict() | {"verdict": verdict.sentence, "notes": notes} | extra
        )
        return
    _say_outcome(generalized, verdict)
    if estimate:
        say(f"\n{verdicts.population_summary(estimate)}")
    _say_risks(generalized.audit)


def _anonymize(args: argparse.Namespace) -> None:
    _check_outputs(args, args.table)
    _deliver(args, _search)


def _search(args: argparse.Namespace) -> tables.Release:
    opened, table = options.read_or_stream(args)
    try:
        weights = {
            n: float(w) for n, w in options.assignments(args.weight, "age=2", table.names).items()
        }
    except ValueError:
        raise BadInput("A weight must be a number, as in age=2.") from None
    settings = ("k", "suppress", "l", "diversity", "c", "t", "metric", "method", "time_limit")
    return tables.anonymize(
        opened,
        weights=weights,
        progress=ProgressLines("Searching"),
        **{name: getattr(args, name) for name in settings},
        **options.columns(args, table),
    )


def _apply(args: argparse.Namespace) -> None:
    _check_outputs(args, args.table, args.recipe)
    _deliver(args, _follow_recipe)


def _follow_recipe(args: argparse.Namespace) -> tables.Release:
    opened, table = options.read_or_stream(args)
    return tables.apply_recipe(opened, args.recipe, keep=options.split(args.keep, table.names))


def _check_outputs(args: argparse.Namespace, *inputs: str) -> None:
    """Refuse before the search, and before anything is written."""
    format_of(args.out)
    taken = {Path(path).resolve() for path in inputs}
    for path in filter(None, (args.out, args.report, args.save_recipe)):
        place = Path(path).resolve()
        if place in taken:
            raise BadInput(f'Writing "{path}" would overwrite another file of this run. Rename it.')
        if place.is_dir() or not place.parent.is_dir():
            raise BadInput(f'Cannot write "{path}". Name a file in a folder that exists.')
        taken.add(place)


def _deliver(
    args: argparse.Namespace, make: Callable[[argparse.Namespace], tables.Release]
) -> None:
    with options.recording("release", args):
        release = make(args)
        release.save(args.out)
    if args.report:
        release.save_report(args.report)
    if args.save_recipe:
        release.save_recipe(args.save_recipe)
    generalized = release._generalized
    notes = options.noted(generalized.prepared.sample).notes
    for name, reason in release.withheld.items():
        tell(f"Withheld {name}: {reason}")
    if release.withheld:
        tell("To release such a column all the same, name it with --keep.")
    tell(f"Wrote {args.out}.")
    if args.json:
        say_json(release.to_dict() | {"notes": notes})
    else:
        _say_outcome(generalized, verdicts.release_verdict(generalized))
        _say_risks(release.audit)
        say(f"\n{verdicts.search_summary(generalized, by_recipe='recipe' in args)}")


def _say_outcome(generalized: GeneralizedTable, verdict: verdicts.Verdict) -> None:
    prepared, withheld = generalized.prepared, generalized.audit.withheld
    say(f"{verdict.sentence}\n{verdict.detail}\n{verdicts.uniqueness(generalized.audit)}")
    say_pairs(verdicts.figures(generalized.audit).items())
    levels = {name: level for name, level in (generalized.column_levels or {}).items() if level}
    say_pairs(
        (
            name,
            verdicts.ROLE_NAMES[role].lower()
            + (f", {prepared.hierarchy(name).levels[levels[name]].name}" if name in levels else "")
            + (f", withheld. {withheld[name]}" if name in withheld else ""),
        )
        for name, role in prepared.roles.by_column.items()
    )


def _say_risks(audit: Audit) -> None:
    say("".join(f"\n- {risk}" for risk in verdicts.remaining_risks(audit)))
