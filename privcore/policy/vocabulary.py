"""Word lists and cue expressions for each language, from data/policy."""

import re
import tomllib
from functools import cache
from typing import Any

from privcore.resources import POLICY_DATA


class Vocabulary:
    def __init__(self, language: str) -> None:
        text = (POLICY_DATA / f"{language}.toml").read_text(encoding="utf-8")
        entries: dict[str, Any] = tomllib.loads(text)
        self.words = {name: frozenset(_split(words)) for name, words in entries["words"].items()}
        self.cues = {name: re.compile(cue, re.I | re.X) for name, cue in entries["cues"].items()}
        # For each ontology, the words that give away what kind of thing an unknown term is.
        self.kinds = {
            label: {term: re.compile(cue, re.I | re.X) for term, cue in kinds.items()}
            for label, kinds in entries["kinds"].items()
        }
        # Each verb's class and sense.
        self.verbs = {
            verb: (kind, sense)
            for kind, senses in entries["verbs"].items()
            for sense, verbs in senses.items()
            for verb in _split(verbs)
        }


def _split(words: str) -> list[str]:
    return [word.strip() for word in words.split(",") if word.strip()]


@cache
def vocabulary(language: str) -> Vocabulary:
    return Vocabulary(language)
