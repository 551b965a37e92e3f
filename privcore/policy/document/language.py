"""Tell English from Chinese, and both from languages that privcore cannot read."""

import re
from typing import Literal

from privcore.errors import BadInput

Language = Literal["en", "zh"]
HAN = re.compile("[\u3400-\u9fff]")

_ENGLISH = frozenset(
    [
        "the",
        "of",
        "and",
        "to",
        "we",
        "you",
        "your",
        "our",
        "with",
        "or",
        "is",
        "are",
        "not",
        "that",
        "this",
        "for",
        "by",
        "any",
        "may",
        "will",
        "be",
        "information",
        "it",
    ]
)
_OTHERS = frozenset(
    [
        "der",
        "die",
        "das",
        "und",
        "wir",
        "ihre",
        "nicht",
        "sie",
        "von",
        "le",
        "les",
        "des",
        "et",
        "nous",
        "vous",
        "vos",
        "pas",
        "el",
        "los",
        "las",
        "y",
        "que",
        "sus",
        "datos",
        "não",
        "os",
        "dados",
        "di",
        "che",
        "il",
        "dati",
        "het",
        "een",
        "wij",
        "niet",
        "uw",
        "de",
        "la",
    ]
)


def detect_language(text: str) -> Language:
    step = len(text) // 20_000 + 1
    sample = "".join(text[at : at + 2000] for at in range(0, len(text), 2000 * step))
    words = re.findall(r"[^\W\d_\u3400-\u9fff]+", sample.lower())
    han, kana = len(HAN.findall(sample)), len(re.findall("[\u3040-\u30ff\uac00-\ud7af]", sample))
    if han > len(words) and kana < han / 10:
        return "zh"
    english = sum(word in _ENGLISH for word in words)
    foreign = sum(word in _OTHERS or not word.isascii() for word in words)
    if foreign > max(english, 1) or (len(words) > 40 and english < len(words) / 25):
        raise BadInput(
            "The policy is not in English or Chinese, so it was not checked. Use a translation."
        )
    return "en"
