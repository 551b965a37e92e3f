"""`privcore check`."""

import argparse

from privcore.api.compliance import check_table
from privcore.api.policies import analyze_policy
from privcore.cli import options
from privcore.cli.output import Commands, show, tell_notes
from privcore.cli.policies import tell_judge_missing
from privcore.language import said, tr


def register(commands: Commands) -> None:
    check = commands.add_parser("check", help=tr("hold a table against a privacy policy"))
    options.add_table(check)
    check.add_argument("--policy", required=True, metavar="FILE")
    check.add_argument("--policy-encoding", metavar="NAME", help=tr("detected unless given"))
    check.add_argument(
        "--recipient", required=True, metavar="TERM", help=tr("as advertiser, or public")
    )
    check.add_argument(
        "--identifier", action="append", metavar="A,B", help=tr("columns that will be dropped")
    )
    check.add_argument(
        "--map", action="append", metavar="COLUMN=TERM", help=tr("say what a column holds")
    )
    check.add_argument("--rules-only", action="store_true", help=tr("leave the judge out"))
    check.add_argument("--strict", action="store_true", help=tr("exit with 1 on a conflict"))
    check.add_argument("--json", action="store_true", help=tr("print for programs"))
    check.set_defaults(run=_check)


def _check(args: argparse.Namespace) -> int:
    table = options.read(args)
    policy = analyze_policy(
        options.TypedPath(args.policy), encoding=args.policy_encoding, rules_only=args.rules_only
    )
    notes = (said(note).replace("--encoding", "--policy-encoding") for note in policy.notes)
    tell_judge_missing(args)
    tell_notes(notes, args.policy)
    check = check_table(
        table,
        policy,
        recipient=args.recipient,
        identifier=options.split(args.identifier, table.names),
        map=options.assignments(args.map, "lat=location", table.names),
    )
    show(check, args)
    return int(args.strict and bool(check.conflicts))
