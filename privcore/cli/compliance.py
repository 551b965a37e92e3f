"""`privcore check`."""

import argparse

from privcore.cli import options
from privcore.cli.output import Commands, say, say_json
from privcore.cli.policies import read_policy
from privcore.compliance import rulings as compliance
from privcore.policy.ontology.terms import Label, lexicon
from privcore.present import compliance_text
from privcore.tables.roles.suggestions import suggest


def register(commands: Commands) -> None:
    check = commands.add_parser("check", help="hold a table against a privacy policy")
    options.add_table(check)
    check.add_argument("--policy", required=True, metavar="FILE")
    check.add_argument(
        "--recipient", required=True, metavar="TERM", help="as advertiser, or public"
    )
    check.add_argument(
        "--identifier", action="append", metavar="A,B", help="columns that will be dropped"
    )
    check.add_argument(
        "--map", action="append", metavar="COLUMN=TERM", help="say what a column holds"
    )
    check.add_argument("--strict", action="store_true", help="exit with 1 on a conflict")
    check.add_argument("--json", action="store_true", help="print for programs")
    check.set_defaults(run=_check)


def _check(args: argparse.Namespace) -> int:
    table, analysis = options.read(args), read_policy(args.policy)
    suggestions = suggest(table)
    terms = {c.name: compliance.term_for(c, suggestions[c.name], analysis) for c in table.columns}
    for name, typed in options.assignments(args.map, "lat=location", table.names).items():
        terms[table.resolve(name)] = lexicon(Label.DATA).term(typed).name
    dropped = set(map(table.resolve, options.split(args.identifier, table.names)))
    kept = {
        name: term
        for name, term in terms.items()
        if name not in dropped and table[name].values != ("*",)
    }
    recipient = compliance.recipient_term(args.recipient, analysis)
    rulings = compliance.check(kept, analysis, recipient)
    conflicts = [ruling.to_dict() for ruling in rulings.having("denied")]
    if args.json:
        say_json(
            {
                "recipient": recipient,
                "conflicts": conflicts,
                "columns": [r.to_dict() for r in rulings.columns],
                "not_checked": [sentence.quoted for sentence in rulings.unread],
            }
        )
    else:
        verdict = compliance_text.compliance_verdict(rulings, args.recipient)
        say(f"{verdict.sentence}\n{verdict.detail}\n")
        for column, ruling, path, sentence in compliance_text.rulings_table(rulings).to_numpy():
            say(f"  {column} ({path}): {ruling}. {sentence}")
    return int(args.strict and bool(conflicts))
