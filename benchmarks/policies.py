"""Time the analysis of policies, and score it on excerpts kept out of tuning."""

import argparse
import json
import random
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import spacy

from benchmarks.measure import cpu_seconds, peak_megabytes, report
from privcore import analyze_policy
from privcore.policy.document.corpus import policies_in
from privcore.policy.extract.english.model import download

_FILLER = {
    "en": "Our office is open on weekdays from nine to five.\nThe library has a reading room on "
    "its second floor.\nThis notice is reviewed every spring by the board.\n\n",
    "zh": "本公司办公时间为工作日九点至十七点。\n阅览室位于办公楼二层。\n"
    "本说明由理事会每年春季审阅。\n\n",
}
_FILLER_CHARACTERS = 2000  # On each side.


def check_all(texts: Sequence[str], rules_only: bool) -> None:
    for text in texts:
        analyze_policy(text.encode(), rules_only=rules_only)


def status(text: str, rules_only: bool) -> str:
    promises = analyze_policy(text.encode(), rules_only=rules_only).promises
    return promises[0].status if promises else "unmatched"


def cases(name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in Path(__file__).with_name(name).read_bytes().splitlines()]


def score_excerpts(rules_only: bool) -> None:
    for language, filler in _FILLER.items():
        own = [case for case in cases("excerpts.jsonl") if case["language"] == language]
        found = [case for case in own if status(case["text"], rules_only) == "contradicted"]
        hits = [case for case in found if case["label"] == "contradiction"]
        real = sum(case["label"] == "contradiction" for case in own)
        figures = (2 * len(hits) / (real + len(found)), len(hits) / len(found), len(hits) / real)
        shown = ", ".join(f"{figure:.2f}" for figure in figures)
        report(f"{len(own)} excerpts ({language}): F1, precision, recall", shown)
        around = filler * (_FILLER_CHARACTERS // len(filler))
        padded = (f"{around}{case['text']}\n\n{around}" for case in hits)
        lost = sum(status(text, rules_only) != "contradicted" for text in padded)
        report("  finds that filler loses", f"{lost} of {len(hits)}")
    limited = cases("limited-denials.jsonl")
    counts = Counter((case["label"], status(case["text"], rules_only)) for case in limited)
    for label in ("contradiction", "none"):
        shown = ", ".join(str(counts[label, s]) for s in ("contradicted", "doubtful", "unmatched"))
        report(f"Limited denials ({label}): contradicted, doubtful, neither", shown)


def time_policies(english: list[str], chinese: list[str], rules_only: bool) -> None:
    runs, stock = 3 if rules_only else 1, spacy.load(download())
    check_all([english[0][:2000], chinese[0][:500]], rules_only)  # Loads the models.
    baseline, _ = cpu_seconds(lambda: [len(stock(text)) for text in english], 3)
    seconds, _ = cpu_seconds(partial(check_all, english, rules_only), runs)
    report("English: whole analysis / stock parse", f"{seconds / baseline:.2f}")
    report("  CPU seconds a policy", f"{seconds / len(english):.2f}")
    joined, _ = cpu_seconds(partial(check_all, ["\n\n".join(english)], rules_only), runs)
    report(f"  {len(english)} policies as one text / one by one", f"{joined / seconds:.2f}")
    other, _ = cpu_seconds(partial(check_all, chinese, rules_only), runs)
    report(
        "A Chinese policy / an English one", f"{other / len(chinese) * len(english) / seconds:.2f}"
    )
    report("Peak memory", f"{peak_megabytes():,.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("english", type=Path, help="a folder of policies, or JSON Lines")
    parser.add_argument("chinese", type=Path)
    parser.add_argument("--rules-only", action="store_true")
    parser.add_argument("--only", choices=("time", "accuracy"))
    args = parser.parse_args()
    if not (args.rules_only or analyze_policy(b"We never sell it.").judged):
        parser.error("run `privcore setup --judge`, or give --rules-only")
    if args.only != "accuracy":
        english, chinese = (
            random.Random(0).sample(list(policies_in(source)), count)
            for source, count in ((args.english, 10), (args.chinese, 4))
        )
        time_policies(english, chinese, args.rules_only)
    if args.only != "time":
        score_excerpts(args.rules_only)


if __name__ == "__main__":
    main()
