"""Set up the judge's two models, and run them. Only `install` uses the network."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from safetensors.numpy import load_file

from privcore.errors import BadInput
from privcore.language import tr
from privcore.policy.judge import checkpoints, positions
from privcore.policy.judge.checkpoints import CROSS_ENCODER, RETRIEVER, WORDS, Checkpoint
from privcore.policy.judge.positions import Array, Weights
from privcore.policy.judge.tokens import Tokens
from privcore.resources import POLICY_DATA

ADAPTERS = POLICY_DATA / "judge"
_LAYOUT = 1  # Raise it when the graph or the folder's files change.
_MOST_THREADS = 8


@cache
def adapter_of(checkpoint: Checkpoint) -> Weights:
    stored = load_file(ADAPTERS / f"{checkpoint.role}.safetensors")
    return {name: weights.astype(np.float32) for name, weights in stored.items()}


@cache
def _version(checkpoint: Checkpoint) -> str:
    adapter = (ADAPTERS / f"{checkpoint.role}.safetensors").read_bytes()
    return f"{checkpoint.role}-{_LAYOUT}-{hashlib.sha256(adapter).hexdigest()[:12]}"


def judge_folder() -> Path:
    named = os.environ.get("PRIVCORE_JUDGE")
    return Path(named).expanduser() if named else user_cache_path("privcore", False) / "judge"


def folder_of(checkpoint: Checkpoint) -> Path:
    return judge_folder() / _version(checkpoint)


def is_installed() -> bool:
    return all(folder_of(checkpoint).is_dir() for checkpoint in (RETRIEVER, CROSS_ENCODER))


def install(source: Path | None = None, say: Callable[[str], None] = lambda _: None) -> Path:
    """Get the base models, from Hugging Face or a folder, and merge the adapters into them."""
    for checkpoint in (RETRIEVER, CROSS_ENCODER):
        if not folder_of(checkpoint).is_dir():
            say(tr("Getting {model}…", model=checkpoint.repository))
            files = (
                checkpoints.find_in(source, checkpoint) if source else checkpoints.fetch(checkpoint)
            )
            prepare(checkpoint, *files)
    return judge_folder()


def prepare(checkpoint: Checkpoint, weights: Path, tokenizer: Path) -> None:
    """The folder appears whole or not at all."""
    from privcore.policy.judge import graph  # onnx is slow to import.

    target, base = folder_of(checkpoint), checkpoints.load_weights(weights)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            made = Path(scratch, "model")
            made.mkdir()
            (made / "graph.onnx").write_bytes(graph.build_graph(base, adapter_of(checkpoint)))
            np.save(made / "words.npy", base[WORDS].astype(np.float16, copy=False))
            np.save(made / "places.npy", positions.place_vectors(base))
            shutil.copyfile(tokenizer, made / "tokenizer.json")
            if not target.exists():  # Another process may have been quicker.
                made.rename(target)
    except OSError as error:
        raise BadInput(
            tr(
                'The judge could not be saved in "{folder}" ({reason}), so free 1 GB there or set '
                "PRIVCORE_JUDGE to another folder.",
                folder=target.parent,
                reason=error.strerror,
            )
        ) from None
    for outdated in set(target.parent.glob(f"{checkpoint.role}-[0-9]*-????????????")) - {target}:
        shutil.rmtree(outdated, ignore_errors=True)


class Model:
    def __init__(self, folder: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read when the runtime is imported.
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # A text to a thread keeps the cores busier than threads within a text.
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        try:
            self.tokens = Tokens(folder / "tokenizer.json")
            self._words = np.load(folder / "words.npy", mmap_mode="r")
            self._places = np.load(folder / "places.npy")
            self._session = onnxruntime.InferenceSession(
                folder / "graph.onnx", options, ["CPUExecutionProvider"]
            )
        except Exception:  # Three libraries, each with errors of its own.
            raise BadInput(
                tr(
                    'The judge\'s files are damaged, so delete "{folder}" and run `privcore setup '
                    "--judge`.",
                    folder=folder,
                )
            ) from None
        self._relative = len(self._session.get_inputs()) > 1

    def _states(self, tokens: Sequence[int]) -> Array:
        inputs = {"states": self._words[list(tokens)] + self._places[: len(tokens)]}
        if self._relative:
            inputs["positions"], index = positions.relative_positions(len(tokens))
            inputs["position_index"] = np.tile(index, (positions.HEADS, 1, 1))
        return np.asarray(self._session.run(None, inputs)[0])

    def states(self, texts: Sequence[Sequence[int]]) -> Iterator[Array]:
        threads = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
        try:
            yield from threads.map(self._states, texts)
        finally:
            threads.shutdown(cancel_futures=True)


@cache
def _model_in(folder: Path) -> Model:
    return Model(folder)


def model_of(checkpoint: Checkpoint) -> Model:
    return _model_in(folder_of(checkpoint))
