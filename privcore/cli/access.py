"""`privcore user` and `privcore log`."""

import argparse
import getpass
import sys
from dataclasses import asdict

from privcore.api.types import ACCOUNT_ROLES
from privcore.api.workspace_session import WorkspaceSession
from privcore.cli import options
from privcore.cli.output import Commands, say, say_json, say_pairs, show
from privcore.errors import BadInput
from privcore.language import said, tr
from privcore.present import audit_log


def register(commands: Commands) -> None:
    user = commands.add_parser("user", help=tr("manage accounts; with any, the pages need sign-in"))
    actions = user.add_subparsers(required=True, metavar="ACTION")
    actions.add_parser("list", help=tr("show the accounts")).set_defaults(run=_list)
    named = options.add_named_actions(
        actions,
        ("add", _add, tr("make an account")),
        ("change", _change, tr("change a role or a password")),
        ("remove", _remove, tr("remove an account")),
        ("grant", _grant, tr("let an analyst ask a dataset")),
        ("revoke", _revoke, tr("take that back")),
    )
    for action in ("add", "change"):
        named[action].add_argument("--role", choices=ACCOUNT_ROLES, required=action == "add")
        named[action].add_argument(
            "--password-stdin", action="store_true", help=tr("instead of asking")
        )
    for action in ("grant", "revoke"):
        named[action].add_argument("dataset", metavar="DATASET")
    named["grant"].add_argument("--share", metavar="EPSILON", help=tr("their part of its budget"))

    log = commands.add_parser("log", help=tr("print or verify the audit log"))
    log.add_argument(
        "action", nargs="?", choices=("verify", "head"), help=tr("head: a line to keep elsewhere")
    )
    log.add_argument("--head", metavar="HEAD", help=tr("verify against a head saved earlier"))
    log.add_argument("--json", action="store_true", help=tr("print for programs"))
    log.set_defaults(run=_log)


def _password(args: argparse.Namespace) -> str:
    if args.password_stdin:
        return str(sys.stdin.readline().rstrip("\r\n"))
    if not sys.stdin.isatty():
        raise BadInput(tr("There is no terminal to ask for a password. Use --password-stdin."))
    if (password := getpass.getpass(tr("Password: "))) != getpass.getpass(tr("Again: ")):
        raise BadInput(tr("The two passwords differ. Try again."))
    return password


def _list(_: argparse.Namespace) -> None:
    say_pairs(
        (account.name, account.role)
        for account in WorkspaceSession.of_command().oversight.accounts()
    )


def _add(args: argparse.Namespace) -> None:
    WorkspaceSession.of_command().oversight.add_account(args.name, args.role, _password(args))
    say(
        tr(
            "Added {name} as {role}. Every page now asks for sign-in.",
            name=args.name,
            role=args.role,
        )
    )


def _change(args: argparse.Namespace) -> None:
    password = _password(args) if args.password_stdin or not args.role else None
    WorkspaceSession.of_command().oversight.change_account(
        args.name, role=args.role, password=password
    )
    say(tr("Changed {name}.", name=args.name))


def _remove(args: argparse.Namespace) -> None:
    workspace = WorkspaceSession.of_command()
    workspace.oversight.remove_account(args.name)
    if workspace.gate.has_accounts():
        say(tr("Removed {name}.", name=args.name))
    else:
        say(tr("Removed {name}. Sign-in is now off.", name=args.name))


def _grant(args: argparse.Namespace) -> None:
    WorkspaceSession.of_command().grant(args.dataset, args.name, args.share)
    say(tr("{name} may now ask {dataset}.", name=args.name, dataset=args.dataset))


def _revoke(args: argparse.Namespace) -> None:
    WorkspaceSession.of_command().oversight.revoke(args.dataset, args.name)
    say(tr("{name} may no longer ask {dataset}.", name=args.name, dataset=args.dataset))


def _log(args: argparse.Namespace) -> int:
    if args.action is None:
        entries = WorkspaceSession.of_command().log()
        if args.json:
            say_json([asdict(entry) for entry in entries])
        for row in () if args.json else audit_log.log_table(entries).to_numpy():
            say("  ".join(" ".join(str(said(cell)).split()) for cell in row[:-1] if cell))
        return 0
    checked = WorkspaceSession.of_command().verify_log(args.head)
    if args.action == "head" and checked.head and not args.json:
        say(checked.head)
    else:
        show(checked, args)
    return int(bool(checked.problem))
