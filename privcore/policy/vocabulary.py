"""Word lists and cue expressions for each language, from data/policy."""

import re
import tomllib
from functools import cache, lru_cache
from typing import Any

import opencc

from privcore.policy.document.language import HAN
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

    def found(self, cue: str, text: str) -> str:
        """The words that match a cue, as written; empty if none do."""
        match = self.cues[cue].search(simplified(text))
        return text[slice(*match.span())] if match else ""


def _split(words: str) -> list[str]:
    return [word.strip() for word in words.split(",") if word.strip()]


@cache
def vocabulary(language: str) -> Vocabulary:
    return Vocabulary(language)


@lru_cache(1 << 12)
def simplified(text: str) -> str:
    """Traditional Chinese as the word lists spell it. One character for one, so offsets hold."""
    if text.isascii():
        return text
    for regional, usual in map(str.split, vocabulary("chinese").words["regional"]):
        text = text.replace(regional, usual)
    return "".join(map(_simplified_character, text))


@cache
def _simplified_character(character: str) -> str:
    return str(_converter().convert(character))[0] if HAN.match(character) else character


@cache
def _converter() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")
