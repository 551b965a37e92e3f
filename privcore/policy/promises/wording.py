"""Tell a promise by its words, with a logistic model that needs no download."""

import re
from functools import cache
from itertools import pairwise

from privcore.policy.vocabulary import simplified
from privcore.resources import POLICY_DATA

WEIGHTS = POLICY_DATA / "promise-words.tsv"
BIAS = "<bias>"

_TOKEN = re.compile(r"[\u3400-\u9fff]|\d+|[^\W\d\u3400-\u9fff]+|[,，:：?？]")
_NEGATION = re.compile(r"n[’']t\b|(?<=can)not\b")


def features(text: str) -> set[str]:
    """Words and Chinese characters, alone and in runs of two; Chinese ones also in threes."""
    words = _TOKEN.findall(_NEGATION.sub(" not", simplified(text).lower()))
    words = ["^", *("0" if word.isdigit() else word[:7] for word in words), "$"]
    threes = (own for own in zip(words, words[1:], words[2:], strict=False) if not own[1].isascii())
    return {BIAS, *words[1:-1], *map(" ".join, (*pairwise(words), *threes))}


@cache
def _weights() -> dict[str, float]:
    rows = (line.split("\t") for line in WEIGHTS.read_text(encoding="utf-8").splitlines())
    return {feature: float(weight) for feature, weight in rows}


def promise_score(text: str) -> float:
    """Above zero for a promise."""
    weights = _weights()
    return round(sum(weights.get(feature, 0.0) for feature in features(text)), 6)
