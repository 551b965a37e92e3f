"""Print what each threshold gives on the project's own plants and on labelled excerpts.

calibration.toml is set from these tables.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.plants import Plant, score
from privcore.policy.analysis import Analysis, analyze
from privcore.policy.judge.judging import judge
from privcore.policy.promises.candidates import Candidates
from privcore.policy.promises.scores import (
    Scores,
    Settings,
    scores_from_json,
    scores_to_json,
    shipped_settings,
)
from privcore.policy.promises.weighing import Promise, candidates_of, linked_by_rules, weigh
from scripts.judge.examples import DATA, LANGUAGES, Corpora, parser_for, records


@dataclass(frozen=True)
class Case:
    analysis: Analysis
    candidates: Candidates
    scores: Scores
    plants: Sequence[Plant]

    @classmethod
    def of(cls, text: str, plants: Sequence[Plant], kept: Path) -> "Case":
        analysis = analyze(text)
        candidates = candidates_of(analysis)
        if not kept.exists():
            scores = judge(candidates, linked_by_rules(analysis), shipped_settings())
            kept.write_text(scores_to_json(scores), encoding="utf-8")
        return cls(analysis, candidates, scores_from_json(kept.read_text("utf-8")), plants)

    def promises(self, settings: Settings) -> list[Promise]:
        return weigh(self.analysis, self.candidates, self.scores, settings)


def planted(corpora: Corpora, language: str, folder: Path) -> Iterator[Case]:
    for case in records(DATA / f"plants-{language}.jsonl"):
        kept = folder / f"{language}-{case['policy']}.json"
        yield Case.of(corpora.planted(case), case["plants"], kept)


def excerpts(corpora: Corpora, language: str, folder: Path) -> Iterator[Case]:
    for row in records(corpora.folder / "contradictions.jsonl") + records(DATA / "excerpts.jsonl"):
        if row["language"] == language:
            yield Case.of(row["text"], [row], folder / f"{row['id']}.json")


def excerpt_f1(cases: Sequence[Case], settings: Settings) -> float:
    real = np.array([case.plants[0]["label"] == "contradiction" for case in cases])
    found = np.array([any(p.status == "contradicted" for p in c.promises(settings)) for c in cases])
    return float(2 * (real & found).sum() / (real.sum() + found.sum()))


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("scores", type=Path, help="a folder that keeps the judge's scores")
    args = parser.parse_args()
    for language in LANGUAGES:
        whole, short = (
            list(own(args.corpora, language, args.scores)) for own in (planted, excerpts)
        )
        print(f"{language}: threshold, F1, recall, precision, others, F1 on excerpts")
        for threshold in np.arange(-2, 5, 0.25).tolist():
            both = dict.fromkeys(("contradicted", "doubtful"), threshold)
            settings = replace(shipped_settings(), thresholds=dict.fromkeys(LANGUAGES, both))
            figures = list(score((case.plants, case.promises(settings)) for case in whole).values())
            row = (threshold, *figures[:4], excerpt_f1(short, settings))
            print("  ".join(f"{figure:5.2f}" for figure in row))


if __name__ == "__main__":
    main()
