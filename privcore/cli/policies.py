"""`privcore policy`, `privcore ontology` and `privcore setup`."""

import argparse
from pathlib import Path

from privcore.api.policies import analyze_policy
from privcore.api.policy_resources import mine_ontologies, set_up
from privcore.cli.options import TypedPath
from privcore.cli.output import Commands, ProgressLines, say, say_json, tell, tell_each
from privcore.errors import PrivcoreError


def register(commands: Commands) -> None:
    policy = commands.add_parser("policy", help="find where privacy policies contradict themselves")
    policy.add_argument("files", nargs="+", metavar="FILE", help="txt, Markdown, HTML, PDF or docx")
    policy.add_argument("--encoding", metavar="NAME", help="of a text file; detected unless given")
    policy.add_argument("--json", action="store_true", help="one JSON object a line")
    policy.add_argument("--strict", action="store_true", help="exit with 1 on a contradiction")
    policy.set_defaults(run=_policy)

    ontology = commands.add_parser("ontology", help="mine is-a edges from many policies")
    ontology.add_argument("sources", nargs="+", type=Path, metavar="FOLDER", help="or JSON Lines")
    ontology.add_argument("--out", required=True, type=Path, metavar="FOLDER")
    ontology.add_argument(
        "--support", type=int, default=3, metavar="N", help="policies an edge needs"
    )
    ontology.add_argument("--jobs", type=int, default=1, metavar="N", help="processes to use")
    ontology.set_defaults(run=_ontology)

    setup = commands.add_parser("setup", help="download the language model if it is missing")
    setup.set_defaults(run=lambda _: say(set_up()))


def _policy(args: argparse.Namespace) -> int:
    failed = contradicted = False
    progress = ProgressLines("Reading")
    for done, path in enumerate(args.files):
        progress(done / len(args.files) if len(args.files) > 9 else 0)
        try:
            analysis = analyze_policy(TypedPath(path), encoding=args.encoding)
        except PrivcoreError as error:
            failed = True
            tell(f"privcore: {path}: {error}")
            if args.json:
                say_json({"source": path, "error": str(error)})
            continue
        contradicted |= any(finding.kind == "contradiction" for finding in analysis.findings)
        tell_each(f"Note on {path}", analysis.notes)
        if args.json:
            say_json(analysis.to_dict())
        else:
            say(f"{analysis}\n")
    return 2 if failed else int(args.strict and contradicted)


def _ontology(args: argparse.Namespace) -> None:
    written = mine_ontologies(
        args.sources,
        args.out,
        support=args.support,
        jobs=args.jobs,
        progress=ProgressLines("Mining"),
    )
    for path, edges in written.items():
        say(f"Wrote {edges:,} edges to {path}.")
