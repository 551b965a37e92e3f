"""Find the sentences that bear on a promise, by meaning."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from privcore.policy.judge.checkpoints import RETRIEVER
from privcore.policy.judge.models import adapter_of, model_of
from privcore.policy.judge.positions import Array

_SHORTLIST = 48  # Sentences of the nearest topic, which are then compared word by word.


class Vectors(NamedTuple):
    topic: Array
    asking: Array  # The topic that would contradict this text.
    prior: float  # How much the text reads like a practice.
    tokens: Array
    weights: Array  # Of each token, when the text is the promise.


def encode(texts: Sequence[str]) -> Iterator[Vectors]:
    model, head = model_of(RETRIEVER), adapter_of(RETRIEVER)
    for states in model.states([model.tokens.of(text) for text in texts]):
        mean = states.mean(0)
        weights = np.exp((raw := (states * head["head.weight"]).sum(1)) - raw.max())
        yield Vectors(
            _unit(mean),
            _unit(mean + _times(mean[None], head["head.promise"])[0] / 5),
            float((mean * head["head.prior"]).sum()) / 10,
            _unit(_times(states, head["head.tokens"])),
            weights / weights.sum(),
        )


class Index:
    def __init__(self, texts: Sequence[Vectors]) -> None:
        self._texts = texts
        self._topics = np.array([text.topic for text in texts])
        self._priors = np.array([text.prior for text in texts])

    def nearest(self, promise: Vectors) -> list[tuple[int, float]]:
        """Positions and relevance, the most relevant first."""
        topics = _times(promise.asking[None], self._topics)[0] + self._priors
        shortlist = np.argsort(-topics, kind="stable")[:_SHORTLIST].tolist()
        return sorted(
            ((n, relevance(promise, self._texts[n])) for n in shortlist), key=lambda own: -own[1]
        )


def relevance(promise: Vectors, text: Vectors) -> float:
    topic = (promise.asking * text.topic).sum() + text.prior
    words = (_times(promise.tokens, text.tokens).max(1) * promise.weights).sum()
    return float(topic + 2 * words) / 2


def _times(left: Array, right: Array) -> Array:
    """Small products, without the BLAS threads that would spin beside the models' own."""
    return np.asarray(np.einsum("ik,jk->ij", left, right))


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))
