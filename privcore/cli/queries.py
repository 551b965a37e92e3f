"""`privcore dataset` and `privcore query`."""

import argparse

from privcore.api.types import STATISTICS
from privcore.api.workspace_session import WorkspaceSession
from privcore.cli import options
from privcore.cli.output import (
    Commands,
    say,
    say_csv,
    say_json,
    say_pairs,
    show,
    tell,
    tell_warnings,
)
from privcore.errors import BadInput
from privcore.language import tr


def register(commands: Commands) -> None:
    dataset = commands.add_parser("dataset", help=tr("store tables for private queries"))
    actions = dataset.add_subparsers(required=True, metavar="ACTION")
    named = options.add_named_actions(
        actions,
        ("add", _add, tr("store a table, or a new version of one")),
        ("history", _history, tr("print what was asked, as CSV")),
        ("budget", _budget, tr("change the total budget")),
        ("delete", _delete, tr("delete the rows; the spend is remembered")),
    )
    listing = actions.add_parser("list", help=tr("show each dataset's budget"))
    listing.set_defaults(run=_list)
    named["budget"].add_argument("total", metavar="EPSILON")
    add = named["add"]
    options.add_table(add)
    add.add_argument(
        "--budget", required=True, metavar="EPSILON", help=tr("the total, for all time")
    )
    add.add_argument("--bounds", action="append", metavar="COLUMN=LOW:HIGH[:STEP]")
    add.add_argument("--categories", action="append", metavar="COLUMN=A,B")
    add.add_argument(
        "--bins", action="append", metavar="COLUMN=N", help=tr("or edges: age=18,40,65")
    )
    add.add_argument("--person", metavar="COLUMN", help=tr("protect people, not rows"))
    add.add_argument("--max-rows", type=int, metavar="N", help=tr("the cap on each person's rows"))
    add.add_argument(
        "--other-people", action="store_true", help=tr("the table only resembles a stored one")
    )

    query = commands.add_parser("query", help=tr("get a noisy answer, and pay for it"))
    query.add_argument("name", metavar="NAME")
    query.add_argument("statistic", choices=STATISTICS)
    query.add_argument("column", nargs="?", metavar="COLUMN")
    query.add_argument("--epsilon", required=True, help=tr("what this answer costs"))
    query.add_argument(
        "--where", action="append", metavar="FILTER", help=tr("sex=Male, job=vet,nurse or age>=65")
    )
    query.add_argument("--group-by", action="append", metavar="COLUMN")
    query.add_argument("--quantile", type=float, metavar="Q", help=tr("for quantile, as 0.9"))
    query.set_defaults(run=_query)
    for parser in (add, listing, query):
        parser.add_argument("--json", action="store_true", help=tr("print for programs"))


def _add(args: argparse.Namespace) -> None:
    table = options.read(args)
    dataset = WorkspaceSession.of_command().add_dataset(
        args.name,
        table,
        budget=args.budget,
        bounds=options.assignments(args.bounds, "age=17:90", table.names),
        categories=options.assignments(args.categories, "sex=Male,Female", table.names),
        bins=options.assignments(args.bins, "age=10", table.names),
        person=args.person,
        max_rows=args.max_rows,
        other_people=args.other_people,
    )
    tell_warnings(dataset.warnings)
    if args.json:
        tell(str(dataset))
    show(dataset, args)


def _list(args: argparse.Namespace) -> None:
    datasets = WorkspaceSession.of_command().datasets()
    if args.json:
        say_json([dataset.to_dict() for dataset in datasets])
    else:
        say_pairs((dataset.name, str(dataset)) for dataset in datasets)


def _history(args: argparse.Namespace) -> None:
    say_csv(lambda: WorkspaceSession.of_command().history(args.name))


def _budget(args: argparse.Namespace) -> None:
    say(str(WorkspaceSession.of_command().set_budget(args.name, args.total)))


def _delete(args: argparse.Namespace) -> None:
    WorkspaceSession.of_command().delete_dataset(args.name)
    say(tr('Deleted the rows of "{name}". Its spend is remembered.', name=args.name))


def _query(args: argparse.Namespace) -> None:
    if len(groups := list(dict.fromkeys(args.group_by or [None]))) > 1:
        raise BadInput(
            tr(
                "A query groups by one column. To cross two, ask for a histogram of one grouped by "
                "the other, or for a bulletin."
            )
        )
    answer = WorkspaceSession.of_command().query(
        args.name,
        args.statistic,
        args.column,
        epsilon=args.epsilon,
        where=args.where or (),
        group_by=groups[0],
        quantile=args.quantile,
    )
    tell_warnings(answer.warnings)
    show(answer, args)
