"""What the judge made of pairs of sentences, and the settings that turn it into a status."""

import json
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple, TypeAlias

from privcore.policy.document.language import HAN
from privcore.policy.document.sentences import Sentence
from privcore.policy.promises.passages import Passage
from privcore.policy.promises.wording import promise_score
from privcore.policy.rules.findings import Finding
from privcore.resources import POLICY_DATA

Status = Literal["contradicted", "doubtful", "unmatched"]
STATUSES: tuple[Status, ...] = ("contradicted", "doubtful", "unmatched")  # Most urgent first.
_PLAIN_PROMISE = 4  # The score of its words from which a sentence is surely one.


class Score(NamedTuple):
    relevance: float
    log_odds: float | None = None  # None where the sentence was only retrieved.
    clause: str = ""  # Where a sentence is held against itself, the other clause.


# By the offsets of the promise's sentence and of the other one.
Scores: TypeAlias = Mapping[tuple[int, int], Score]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """calibration.toml explains each."""

    least_relevance: float
    most_read: int
    weights: Mapping[str, float]
    thresholds: Mapping[str, Mapping[str, float]]

    def strength(
        self, score: Score, promise: Passage, other: Sentence, by_rules: str = ""
    ) -> float | None:
        """The judge's log odds, weighed with what else is known of the two sentences."""
        if score.log_odds is None:
            return None
        signs = {
            "relevance": 0 if score.clause else score.relevance - 1,
            "weak_promise": max(_PLAIN_PROMISE - promise_score(promise.text), 0),
            "leaning_promise": bool(promise.context),
            "against_promise": promise_score(score.clause or other.text) > 0,
            "same_paragraph": other.line == promise.sentence.line,
            **({by_rules: 1} if by_rules else {}),
        }
        return score.log_odds + sum(self.weights[sign] * size for sign, size in signs.items())

    def status(self, strength: float, promise: str) -> Status:
        own = self.thresholds[language_of(promise)]
        return next((status for status in STATUSES[:2] if strength >= own[status]), "unmatched")


@cache
def shipped_settings() -> Settings:
    text = (POLICY_DATA / "judge" / "calibration.toml").read_text(encoding="utf-8")
    return Settings(**tomllib.loads(text))


def rule_level(finding: Finding) -> str:
    return "unsure" if finding.unsure else finding.kind


def language_of(sentence: str) -> str:
    """A policy may hold both languages. A Chinese character is about five letters' worth."""
    return "zh" if 5 * len(HAN.findall(sentence)) > len(sentence) else "en"


def scores_to_json(scores: Scores) -> str:
    rows = (json.dumps([*pair, *score], ensure_ascii=False) for pair, score in scores.items())
    return "[\n" + ",\n".join(rows) + "\n]\n"


def scores_from_json(text: str) -> Scores:
    return {(row[0], row[1]): Score(*row[2:]) for row in json.loads(text)}
