"""How the two encoders know where a token stands. Building, running and training share this."""

import math
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Weights: TypeAlias = Mapping[str, Array]

HEADS = 12
LAYERS = 12


def place_vectors(base: Weights) -> Array:
    """What is added to each token's embedding for its place in the text. DeBERTa adds nothing."""
    if "embeddings.position_embeddings.weight" not in base:
        return np.zeros((512, 1), np.float32)
    kinds = base["embeddings.token_type_embeddings.weight"]
    return np.asarray(base["embeddings.position_embeddings.weight"] + kinds[0])


def relative_positions(tokens: int) -> tuple[Array, Array]:
    """DeBERTa's position rows that a text needs, and which of them each pair of tokens takes.

    Distances up to 128 have a row each, and longer ones share rows on a logarithmic scale.
    """
    apart = np.arange(tokens)[:, None] - np.arange(tokens)
    far = np.ceil(np.log(np.maximum(abs(apart), 128) / 128) / math.log(511 / 128) * 127) + 128
    rows = np.where(abs(apart) <= 128, apart, np.sign(apart) * far).astype(np.int64) + 256
    return np.arange(rows.min(), rows.max() + 1), rows - rows.min()


def position_vectors(base: Weights, projection: str) -> Array:
    """Each relative position as a query or a key: heads by head width by positions.

    The adapter does not change these.
    """
    rows = base["encoder.rel_embeddings.weight"]
    rows = (rows - rows.mean(1, keepdims=True)) / np.sqrt(rows.var(1, keepdims=True) + 1e-7)
    rows = rows * base["encoder.LayerNorm.weight"] + base["encoder.LayerNorm.bias"]
    projected = rows @ base[f"{projection}.weight"].T + base[f"{projection}.bias"]
    return np.ascontiguousarray(projected.reshape(len(rows), HEADS, -1).transpose(1, 2, 0))
