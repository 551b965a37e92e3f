"""The training data. Sentences of the public corpora are named by policy and offset, not copied."""

import argparse
import gzip
import json
import random
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from privcore.policy.document.sentences import split_sentences
from privcore.policy.promises.passages import Passage, passages, under_heading

DATA = Path(__file__).with_name("data")
LANGUAGES = ("en", "zh")
WRITTEN = ("written.jsonl", "written-2.jsonl")
TARGETS = {"contradiction": 1.0, "doubtful": 0.4, "none": 0.0}


@dataclass(frozen=True)
class Pair:
    language: str
    promise: str
    practice: str
    target: float
    written: str  # The side that a model wrote: promise, practice, both or neither.


def records(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpora", type=Corpora, help="has corpus-*.jsonl.gz and pairs.jsonl")
    return parser


class Corpora:
    def __init__(self, folder: str) -> None:
        self.folder, self.texts = Path(folder), {}
        for language in LANGUAGES:
            with gzip.open(self.folder / f"corpus-{language}.jsonl.gz") as lines:
                self.texts[language] = [json.loads(line)["text"] for line in lines]
        self.passages = cache(self._passages)

    def _passages(self, language: str, policy: int) -> list[Passage]:
        return passages(split_sentences(self.texts[language][policy]))

    def at(self, language: str, policy: int, offset: int, *clause: int) -> Passage:
        """The sentence at an offset, or the part of it from one position to another."""
        own = self.passages(language, policy)
        found = own[min(bisect_right(own, offset, key=lambda p: p.sentence.end), len(own) - 1)]
        return replace(found, text=found.sentence.text[slice(*clause)]) if clause else found

    def side(self, language: str, named: str | list[int], role: str) -> str:
        """A written sentence as it is, or a corpus sentence in its context."""
        if isinstance(named, str):
            return named
        passage = self.at(language, *named)
        return passage.as_promise if role == "promise" else passage.as_evidence

    def placed(self, language: str, policy: int, promise: str, seed: object) -> str:
        """A written promise under one of its policy's headings, so that a heading is no cue."""
        passage = random.Random(str(seed)).choice(self.passages(language, policy))
        return under_heading(passage.sentence.heading, promise)

    def written_pairs(self, name: str) -> Iterator[Pair]:
        for row in records(DATA / name):
            if row["role"] == "neither":
                continue
            language, source = row["language"], row["source"]
            given = self.side(language, source, row["role"])
            for key, target in (("contradiction", 1.0), ("decoy", 0.0)):
                own, invented = row[key], isinstance(source, str)
                if row["role"] == "promise":
                    yield Pair(language, given, own, target, "both" if invented else "practice")
                else:
                    own = own if invented else self.placed(language, source[0], own, source)
                    yield Pair(language, own, given, target, "both" if invented else "promise")

    def given_pairs(self) -> Iterator[Pair]:
        for row in records(self.folder / "pairs.jsonl"):
            seed = row["practice" if row["written"] == "promise" else "promise"]
            promise = self.placed(row["language"], row["policy"], row["promise"], seed)
            written = row["written"] or "neither"
            yield Pair(row["language"], promise, row["practice"], TARGETS[row["label"]], written)

    def pair(self, row: dict[str, Any]) -> Pair:
        language, roles = row["language"], ("promise", "practice")
        promise, practice = (self.side(language, row[role], role) for role in roles)
        written = [role for role in roles if isinstance(row[role], str)]
        if "promise" in written and row["policy"] is not None:
            promise = self.placed(language, row["policy"], promise, practice)
        origin = "both" if len(written) == 2 else next(iter(written), "neither")
        return Pair(language, promise, practice, TARGETS[row["label"]], origin)

    def labelled_pairs(self, name: str) -> Iterator[Pair]:
        return map(self.pair, records(DATA / name))

    def edited_pairs(self, name: str) -> Iterator[Pair]:
        """Real sentences with a few words replaced, so that being real is no sign of being fine."""
        for row in records(DATA / name):
            pair, (start, end) = self.pair(row | {"label": "none"}), row["replace"]
            for key, target in (("contradiction", 1.0), ("decoy", 0.0)):
                practice = pair.practice[:start] + row[key] + pair.practice[end:]
                yield replace(pair, practice=practice, target=target)

    def planted(self, case: dict[str, Any]) -> str:
        lines = self.texts[case["language"]][case["policy"]].split("\n")
        for plant in case["plants"]:
            lines[plant["after"]] += "\n" + plant["text"]
        return "\n".join(lines)
