"""Read a promise and a practice together, and score how surely they contradict each other."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from privcore.policy.judge.checkpoints import CROSS_ENCODER
from privcore.policy.judge.models import adapter_of, model_of

_erf = np.vectorize(math.erf)


def log_odds(pairs: Sequence[tuple[str, str]]) -> Iterator[float]:
    model, head = model_of(CROSS_ENCODER), adapter_of(CROSS_ENCODER)
    for (state,) in model.states([model.tokens.of_pair(*pair) for pair in pairs]):
        pooled = (head["head.pooler.weight"] * state).sum(1) + head["head.pooler.bias"]
        pooled *= (1 + _erf(pooled / math.sqrt(2))) / 2  # GELU.
        yield float((head["head.score.weight"] * pooled).sum() + head["head.score.bias"][0])
