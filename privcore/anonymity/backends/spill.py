"""Shuffle or count more rows than fit in memory, by dealing them into temporary files."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import pairwise
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa

from privcore.tables.table import Ints, random_order

_FILES = 128


class Spill:
    def __init__(self, files: list[IO[bytes]]) -> None:
        self._files = files
        self._sizes: list[list[int]] = [[] for _ in files]

    def deal(self, values: pa.Array, lots: Ints) -> None:
        """Values with equal lots go to the same file."""
        places = (lots % _FILES).astype(np.uint8)
        ordered = pa.record_batch({"": values.take(np.argsort(places, kind="stable"))})
        self._schema = ordered.schema
        bounds = pairwise([0, *np.cumsum(np.bincount(places, minlength=_FILES)).tolist()])
        for file, sizes, (start, end) in zip(self._files, self._sizes, bounds, strict=True):
            if start < end:
                sizes.append(file.write(ordered[start:end].serialize()))

    def piles(self) -> Iterator[pa.Array]:
        for file, sizes in zip(self._files, self._sizes, strict=True):
            file.seek(0)
            batches = [
                pa.ipc.read_record_batch(pa.py_buffer(file.read(size)), self._schema)
                for size in sizes
            ]
            if batches:
                yield pa.concat_arrays([batch.column(0) for batch in batches])
            file.close()


@contextmanager
def open_spill(folder: Path | None) -> Iterator[Spill]:
    """The files have no names, so nothing is left of them however the process ends."""
    with ExitStack() as stack:
        yield Spill(
            [stack.enter_context(tempfile.TemporaryFile(dir=folder)) for _ in range(_FILES)]
        )


def shuffled(parts: Iterable[pa.Array], folder: Path) -> Iterator[pa.Array]:
    """Random piles, each in random order, make a uniform shuffle."""
    with open_spill(folder) as spill:
        for part in parts:
            spill.deal(part, np.frombuffer(os.urandom(len(part)), dtype=np.int8).astype(int))
        for pile in spill.piles():
            yield pile.take(random_order(len(pile)))


def count_unique(hashes: Spill) -> int:
    counts = (np.unique(pile.to_numpy(), return_counts=True)[1] for pile in hashes.piles())
    return sum(int(np.count_nonzero(rows == 1)) for rows in counts)
