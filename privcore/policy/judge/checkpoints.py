"""The two public models that the judge is tuned from, and how their files are fetched."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from privcore.errors import BadInput
from privcore.language import tr
from privcore.policy.judge.positions import Weights

WORDS = "embeddings.word_embeddings.weight"


@dataclass(frozen=True)
class Checkpoint:
    role: str
    repository: str
    revision: str
    sha256: tuple[tuple[str, str], ...]  # Of each file.


RETRIEVER = Checkpoint(
    "retriever",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    (
        ("model.safetensors", "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"),
        ("tokenizer.json", "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"),
    ),
)
CROSS_ENCODER = Checkpoint(
    "cross-encoder",
    "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli",
    "8adb042d524ecd5c26d3e3ba0e3fbcf7e2d0864c",
    (
        ("model.safetensors", "65af59b1ff4450b09ecbf13ca35c840dbf038b26ff8e10e5ea89ca724828ed1e"),
        ("tokenizer.json", "3aca3ce69a0a35aeb144a52c4f1d41c4246b8785f8f398315cc8fb6b24057810"),
    ),
)


def load_weights(path: Path) -> Weights:
    """Under BERT's names, and in single precision but for the large table of words."""
    renamed = {
        name.removeprefix("deberta.").replace("_proj.", "."): weights
        for name, weights in load_file(path).items()
    }
    return {n: w if n == WORDS else w.astype(np.float32) for n, w in renamed.items()}


def fetch(checkpoint: Checkpoint) -> list[Path]:
    """Download the weights and the tokenizer from Hugging Face."""
    from huggingface_hub import hf_hub_download  # Only this needs it.

    try:
        paths = [
            Path(hf_hub_download(checkpoint.repository, name, revision=checkpoint.revision))
            for name, _ in checkpoint.sha256
        ]
    except Exception:  # The client raises its HTTP library's errors, and its own.
        raise BadInput(
            tr(
                "{model} could not be downloaded from Hugging Face, so check the connection and "
                "free space and try again, or name a folder with --from.",
                model=checkpoint.repository,
            )
        ) from None
    for path, (_, digest) in zip(paths, checkpoint.sha256, strict=True):
        if _digest(path) != digest:
            path.resolve().unlink()  # Or the next try would find it in the client's cache.
            raise BadInput(
                tr("The download of {model} is damaged, so try again.", model=checkpoint.repository)
            )
    return paths


def find_in(folder: Path, checkpoint: Checkpoint) -> list[Path]:
    """The same files, anywhere under a folder. They are known by their checksums."""
    paths = []
    for name, digest in checkpoint.sha256:
        found = (path for path in folder.rglob(name) if path.is_file() and _digest(path) == digest)
        if (path := next(found, None)) is None:
            raise BadInput(
                tr(
                    '"{folder}" lacks {name} of {model} at revision {revision}, so copy that '
                    "model's folder into it.",
                    folder=folder,
                    name=name,
                    model=checkpoint.repository,
                    revision=checkpoint.revision[:7],
                )
            )
        paths.append(path)
    return paths


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
