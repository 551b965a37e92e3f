"""Time the analysis of policies, and score its findings on excerpts kept out of tuning."""

import argparse
import json
import random
from collections import Counter
from functools import partial
from pathlib import Path

import spacy

from benchmarks.measure import cpu_seconds, report
from privcore.policy.analysis import analyze
from privcore.policy.document.corpus import policies_in
from privcore.policy.extract.english.model import download
from privcore.present.policy_text import grouped, policy_verdict

_EXCERPTS = Path(__file__).with_name("excerpts.jsonl")
_LIMITED = Path(__file__).with_name("limited-denials.jsonl")
_RUNS = 3


def check_all(texts: list[str]) -> int:
    return sum(len(analyze(text).findings) for text in texts)


def score_excerpts() -> None:
    """An excerpt counts as found if it has any finding of the kind "contradiction"."""
    cases = [json.loads(line) for line in _EXCERPTS.read_text(encoding="utf-8").splitlines()]
    for language in ("en", "zh"):
        pairs = [
            (
                case["label"] == "contradiction",
                any(f.kind == "contradiction" for f in analyze(case["text"]).findings),
            )
            for case in cases
            if case["language"] == language
        ]
        hits = sum(labelled and found for labelled, found in pairs)
        labelled, found = map(sum, zip(*pairs, strict=True))
        report(
            f"{len(pairs)} excerpts ({language}): F1, precision, recall",
            f"{2 * hits / (labelled + found):.2f}, {hits / found:.2f}, {hits / labelled:.2f}",
        )


def score_limited_denials() -> None:
    tones = Counter[tuple[str, str]]()
    for case in map(json.loads, _LIMITED.read_text(encoding="utf-8").splitlines()):
        analysis = analyze(case["text"])
        tones[case["label"], policy_verdict(analysis, grouped(analysis.findings)).tone] += 1
    for label in ("contradiction", "none"):
        report(
            f"Limited denials ({label}): red, amber, neither",
            ", ".join(str(tones[label, tone]) for tone in ("risk", "caution", "open")),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("english", type=Path, help="a folder of policies, or JSON Lines")
    parser.add_argument("chinese", type=Path)
    args = parser.parse_args()
    texts = random.Random(0).sample(list(policies_in(args.english)), 30)
    stock = spacy.load(download())
    check_all(texts[:1])  # Loads the models.
    baseline, _ = cpu_seconds(lambda: [len(stock(text)) for text in texts], _RUNS)
    seconds, _ = cpu_seconds(partial(check_all, texts), _RUNS)
    report("English: whole analysis / stock parse", f"{seconds / baseline:.2f}")
    apart, _ = cpu_seconds(partial(check_all, texts[:10]), _RUNS)
    joined, _ = cpu_seconds(partial(check_all, ["\n\n".join(texts[:10])]), _RUNS)
    report("  ten policies as one text / one by one", f"{joined / apart:.2f}")
    chinese = list(policies_in(args.chinese))
    seconds, _ = cpu_seconds(partial(check_all, chinese), _RUNS)
    report("Chinese: characters a CPU second", f"{sum(map(len, chinese)) / seconds:,.0f}")
    score_excerpts()
    score_limited_denials()


if __name__ == "__main__":
    main()
