"""`privcore dataset` and `privcore query`."""

import argparse

from privcore.cli import options
from privcore.cli.output import Commands, say, say_csv, say_json, say_pairs, tell
from privcore.dp.budget import Budget, Epsilon
from privcore.dp.declaring import cautions, declare
from privcore.dp.question import STATISTICS, Filter, Question
from privcore.dp.schema import matching_key
from privcore.errors import BadInput
from privcore.present import privacy_text
from privcore.workspace.workspace import Workspace


def register(commands: Commands) -> None:
    dataset = commands.add_parser("dataset", help="store tables for private queries")
    actions = dataset.add_subparsers(required=True, metavar="ACTION")
    named = options.add_named_actions(
        actions,
        ("add", _add, "store a table, or a new version of one"),
        ("history", _history, "print what was asked, as CSV"),
        ("budget", _budget, "change the total budget"),
        ("delete", _delete, "delete the rows; the spend is remembered"),
    )
    listing = actions.add_parser("list", help="show each dataset's budget")
    listing.set_defaults(run=_list)
    named["budget"].add_argument("total", metavar="EPSILON")
    add = named["add"]
    options.add_table(add)
    add.add_argument("--budget", required=True, metavar="EPSILON", help="the total, for all time")
    add.add_argument("--bounds", action="append", metavar="COLUMN=LOW:HIGH[:STEP]")
    add.add_argument("--categories", action="append", metavar="COLUMN=A,B")
    add.add_argument("--bins", action="append", metavar="COLUMN=N", help="or edges: age=18,40,65")
    add.add_argument("--person", metavar="COLUMN", help="protect people, not rows")
    add.add_argument("--max-rows", type=int, metavar="N", help="the cap on each person's rows")
    add.add_argument(
        "--other-people", action="store_true", help="the table only resembles a stored one"
    )

    query = commands.add_parser("query", help="get a noisy answer, and pay for it")
    query.add_argument("name", metavar="NAME")
    query.add_argument("statistic", choices=STATISTICS)
    query.add_argument("column", nargs="?", metavar="COLUMN")
    query.add_argument("--epsilon", required=True, help="what this answer costs")
    query.add_argument(
        "--where", action="append", metavar="FILTER", help="sex=Male, job=vet,nurse or age>=65"
    )
    query.add_argument("--group-by", metavar="COLUMN")
    query.add_argument("--quantile", type=float, metavar="Q", help="for quantile, as 0.9")
    query.set_defaults(run=_query)
    for parser in (add, listing, query):
        parser.add_argument("--json", action="store_true", help="print for programs")


def _amounts(budget: Budget) -> dict[str, float]:
    return {
        "budget": float(budget.total),
        "spent": float(budget.spent),
        "remaining": float(budget.remaining),
    }


def _add(args: argparse.Namespace) -> None:
    total, table = Epsilon.parse(args.budget, "The budget"), options.read(args)
    categories = options.assignments(args.categories, "sex=Male,Female", table.names)
    schema = declare(
        table,
        bounds=options.assignments(args.bounds, "age=17:90", table.names),
        categories={name: options.split([values]) for name, values in categories.items()},
        bins=options.assignments(args.bins, "age=10", table.names),
        person=args.person,
        max_rows=args.max_rows,
    )
    added = Workspace().add_dataset(args.name, table, schema, total, other_people=args.other_people)
    for caution in cautions(table, schema):
        tell(f"Warning: {caution}")
    (tell if args.json else say)(
        f"{privacy_text.added(added)} {privacy_text.protected_unit(schema)}"
    )
    if args.json:
        say_json(
            {"name": args.name, "version": added.dataset.version} | _amounts(added.dataset.budget)
        )


def _list(args: argparse.Namespace) -> None:
    datasets = Workspace().datasets()
    if args.json:
        say_json(
            [
                {"name": d.name, "version": d.version, "deleted": d.deleted} | _amounts(d.budget)
                for d in datasets
            ]
        )
    else:
        say_pairs(
            (
                d.name,
                f"{d.budget.spent} of {d.budget.total} spent{', deleted' if d.deleted else ''}",
            )
            for d in datasets
        )


def _history(args: argparse.Namespace) -> None:
    say_csv(privacy_text.as_csv(privacy_text.history_table(Workspace().history(args.name))))


def _budget(args: argparse.Namespace) -> None:
    budget = Workspace().set_budget(args.name, Epsilon.parse(args.total, "The budget")).budget
    say(
        f"{budget.remaining} of {budget.total} remains. In all, "
        f"{privacy_text.risk(float(budget.total))}."
    )


def _delete(args: argparse.Namespace) -> None:
    Workspace().delete_dataset(args.name)
    say(f'Deleted the rows of "{args.name}". Its spend is remembered.')


def _query(args: argparse.Namespace) -> None:
    epsilon, workspace = Epsilon.parse(args.epsilon), Workspace()
    if (args.statistic == "quantile") != (args.quantile is not None):
        raise BadInput("The statistic quantile and the flag --quantile go together. Give both.")
    schema = workspace.dataset(args.name).schema
    filters = tuple(Filter.parse(text, schema) for text in args.where or ())
    for condition in filters:
        declared = set(map(matching_key, schema.categories.get(condition.column, condition.values)))
        if condition.operator in ("=", "!=") and not declared.issuperset(
            map(matching_key, condition.values)
        ):
            tell(f"Warning: {condition} names a value that is not a declared category.")
    question = Question(
        statistic=args.statistic,
        epsilon=epsilon,
        column=args.column,
        filters=filters,
        group_by=args.group_by,
        quantile=0.5 if args.quantile is None else args.quantile,
    )
    receipt = workspace.ask(args.name, question)
    answer, budget = receipt.charge.answer, receipt.budget
    if args.json:
        figures = {
            "answer": answer.nested("value"),
            "interval": answer.nested("interval"),
            "note": answer.note,
        }
        say_json(figures | {"epsilon": float(epsilon)} | _amounts(budget))
        return
    say(f"Noisy {receipt.charge.question}:")
    say_pairs(
        (
            privacy_text.label(e),
            privacy_text.number(e.value)
            + (f"  (95%: {privacy_text.interval(e)})" if e.interval else ""),
        )
        for e in answer.estimates
    )
    cost = f"This cost ε = {epsilon}; {budget.remaining} of {budget.total} remains."
    say("\n" + f"{answer.note} {cost}".strip())
