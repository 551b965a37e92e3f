"""`privcore policy`, `privcore ontology` and `privcore setup`."""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from privcore.cli.output import Commands, ProgressLines, say, say_json, tell
from privcore.errors import BadInput, PrivcoreError
from privcore.files.disk import load_bytes
from privcore.policy.analysis import Analysis, analyze
from privcore.policy.document.corpus import policies_in
from privcore.policy.document.reading import read_document
from privcore.policy.extract.english.model import download
from privcore.policy.mining import Pair, pairs_in, write_ontologies
from privcore.present import policy_text


def register(commands: Commands) -> None:
    policy = commands.add_parser("policy", help="find where privacy policies contradict themselves")
    policy.add_argument("files", nargs="+", metavar="FILE", help="txt, Markdown, HTML, PDF or docx")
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
    setup.set_defaults(run=lambda _: say(f"The language model is in {download()}."))


def read_policy(path: str) -> Analysis:
    return analyze(read_document(load_bytes(path), path).text)


def _policy(args: argparse.Namespace) -> int:
    failed = contradicted = False
    progress = ProgressLines("Reading")
    for done, path in enumerate(args.files):
        progress(done / len(args.files) if len(args.files) > 9 else 0)
        try:
            analysis = read_policy(path)
        except PrivcoreError as error:
            failed = True
            tell(f"privcore: {path}: {error}")
            if args.json:
                say_json({"source": path, "error": str(error)})
            continue
        contradicted |= any(finding.kind == "contradiction" for finding in analysis.findings)
        if args.json:
            say_json({"source": path} | analysis.to_dict())
        else:
            _say_findings(path, analysis)
    return 2 if failed else int(args.strict and contradicted)


def _say_findings(path: str, analysis: Analysis) -> None:
    groups = policy_text.grouped(analysis.findings)
    verdict = policy_text.policy_verdict(analysis, groups)
    say(f"{path}: {verdict.sentence} {verdict.detail}")
    for group in groups:
        say(f"\n  {group.title}: {group.denial.quoted}")
        for finding in group.by_sentence[:3]:
            say(
                f"    against: {finding.positive.sentence.quoted}\n      "
                f"{policy_text.explain(finding)}"
            )
        if len(group.by_sentence) > 3:
            say(f"    and {len(group.by_sentence) - 3} more")
    for listing in policy_text.other_denials(analysis):
        for line in listing.lines:
            say(f"\n  {listing.title}: {line}")
    say()


def _ontology(args: argparse.Namespace) -> None:
    if not args.out.is_dir() or args.jobs < 1:
        raise BadInput("--out must be a folder that exists, and --jobs at least 1.")
    # Copies of one policy must not vouch for each other.
    texts = list(dict.fromkeys(text for source in args.sources for text in policies_in(source)))
    if not texts:
        raise BadInput("No policy could be read there. Name a folder of policy files.")
    support, progress = Counter[Pair](), ProgressLines("Mining")
    with ProcessPoolExecutor(args.jobs, get_context("spawn")) as workers:
        found = workers.map(pairs_in, texts, chunksize=8) if args.jobs > 1 else map(pairs_in, texts)
        for done, pairs in enumerate(found, 1):
            support.update(pairs)
            progress(done / len(texts))
    for path, edges in write_ontologies(support, args.out, args.support).items():
        say(f"Wrote {edges:,} edges to {path}.")
