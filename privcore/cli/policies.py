"""`privcore policy`, `privcore ontology` and `privcore setup`."""

import argparse
from pathlib import Path
from time import monotonic

from privcore.api.policies import analyze_policy
from privcore.api.policy_resources import has_judge, mine_ontologies, set_up, set_up_judge
from privcore.cli.options import TypedPath
from privcore.cli.output import Commands, ProgressLines, say, say_json, tell, tell_notes
from privcore.errors import PrivcoreError
from privcore.language import tr

_QUIET_SECONDS = 3


def register(commands: Commands) -> None:
    policy = commands.add_parser(
        "policy", help=tr("find where privacy policies contradict themselves")
    )
    policy.add_argument(
        "files", nargs="+", metavar="FILE", help=tr("txt, Markdown, HTML, PDF or docx")
    )
    policy.add_argument(
        "--encoding", metavar="NAME", help=tr("of a text file; detected unless given")
    )
    policy.add_argument("--rules-only", action="store_true", help=tr("leave the judge out"))
    policy.add_argument("--json", action="store_true", help=tr("one JSON object a line"))
    policy.add_argument("--strict", action="store_true", help=tr("exit with 1 on a contradiction"))
    policy.set_defaults(run=_policy)

    ontology = commands.add_parser("ontology", help=tr("mine is-a edges from many policies"))
    ontology.add_argument(
        "sources", nargs="+", type=Path, metavar="FOLDER", help=tr("or JSON Lines")
    )
    ontology.add_argument("--out", required=True, type=Path, metavar="FOLDER")
    ontology.add_argument(
        "--support", type=int, default=3, metavar="N", help=tr("policies an edge needs")
    )
    ontology.add_argument("--jobs", type=int, default=1, metavar="N", help=tr("processes to use"))
    ontology.set_defaults(run=_ontology)

    setup = commands.add_parser("setup", help=tr("download the language model if it is missing"))
    setup.add_argument(
        "--judge", action="store_true", help=tr("also get the policy judge's models")
    )
    setup.add_argument(
        "--from", dest="source", type=Path, metavar="FOLDER", help=tr("take them from here instead")
    )
    setup.set_defaults(run=_setup)


def _setup(args: argparse.Namespace) -> None:
    # The judge comes first, as a folder serves where there is no network for the parser either.
    if args.judge or args.source:
        try:
            say(set_up_judge(args.source, tell))
        except KeyboardInterrupt:
            tell(
                tr(
                    "privcore: The setup was interrupted, so the rules run alone until you "
                    "repeat it."
                )
            )
            raise
    say(set_up())


def tell_judge_missing(args: argparse.Namespace) -> None:
    if not (args.rules_only or has_judge()):
        tell(
            tr(
                "Note: the judge is not set up, so the rules run alone. "
                "Run `privcore setup --judge`."
            )
        )


def _policy(args: argparse.Namespace) -> int:
    failed = contradicted = False
    progress = ProgressLines(lambda done: tr("Reading: {done}%", done=done))
    started = monotonic()
    tell_judge_missing(args)
    for done, path in enumerate(args.files):

        def report(share: float, done: int = done) -> None:
            if monotonic() - started > _QUIET_SECONDS:
                progress((done + share) / len(args.files))

        report(0)
        try:
            analysis = analyze_policy(
                TypedPath(path), encoding=args.encoding, rules_only=args.rules_only, progress=report
            )
        except PrivcoreError as error:
            failed = True
            tell(f"privcore: {path}: {error}")
            if args.json:
                say_json({"source": path, "error": str(error)})
            continue
        contradicted |= any(promise.status == "contradicted" for promise in analysis.promises)
        tell_notes(analysis.notes, path)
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
        progress=ProgressLines(lambda done: tr("Mining: {done}%", done=done)),
    )
    for path, edges in written.items():
        say(tr("Wrote {edges:,} edges to {path}.", edges=edges, path=path))
