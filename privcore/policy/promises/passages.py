"""Sentences with as much of their surroundings as it takes to understand them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from privcore.policy.document.sentences import Sentence

# In bytes of UTF-8, which is about as many tokens in English as in Chinese.
_LONGEST = 480
_LONGEST_CONTEXT = 200
_LONGEST_HEADING = 60
_LEANS = re.compile(
    r"(?i)\b(?:this|these|such|that|those) (?:\w+ )?(?:data|information|details?|cookies?|records?"
    r"|files?|logs?)\b|^\W*(?:it|they|this|these)\b(?! (?:privacy|policy|notice|website|site))"
    r"|\b(?:it|them) (?:to|with|for|on|in)\b|\b(?:it|them)[.,]|(?:该|此类|上述|前述|这些|这类)"
)
_ANSWER = re.compile(r"(?i)(?:A: |答：)?(?:no|never|yes|不会?|否|是的?|会的?)[.,!。，！]")
_PIECE = re.compile(r".+?(?:[;；,，、]|$)")


@dataclass(frozen=True, eq=False)
class Passage:
    """A sentence, or a part of a long one. `context` is what it continues or leans on."""

    sentence: Sentence
    text: str
    context: str = ""

    @property
    def as_evidence(self) -> str:
        return f"{self.context} {self.text}".strip()

    @property
    def as_promise(self) -> str:
        """With its heading, which may limit it to one product or audience."""
        return under_heading(self.sentence.heading, self.as_evidence)


def under_heading(heading: str, text: str) -> str:
    heading = _first(heading, _LONGEST_HEADING)
    return text if heading in text else f"[{heading}] {text}"


def passages(sentences: Sequence[Sentence]) -> list[Passage]:
    found = []
    for before, sentence in zip([None, *sentences], sentences, strict=False):
        context = _last(leans_on(sentence, before), _LONGEST_CONTEXT)
        for window in _windows(sentence.text.lstrip("# ")):
            found.append(Passage(sentence, window, context))
    return found


def leans_on(sentence: Sentence, before: Sentence | None) -> str:
    """A cell's header, an item's lead-in, an answer's question, or what "this data" points to."""
    if lead_in := sentence.quoted.removesuffix(sentence.text.rstrip()).strip():
        return "" if sentence.is_heading else lead_in
    if before is None:
        return ""
    answers = before.text.endswith(("?", "？")) and _ANSWER.match(sentence.text)
    points_back = before.line == sentence.line and _LEANS.search(sentence.text)
    return before.text.lstrip("# ") if answers or points_back else ""


def _windows(text: str) -> Iterator[str]:
    """A long sentence in parts. Each repeats its opening, which usually has the verb."""
    if len(text.encode()) <= _LONGEST:
        yield " ".join(text.split())
        return
    opening, window = _first(text, _LONGEST // 4), ""
    for piece in _PIECE.findall(text):
        while piece:
            part = _first(piece, _LONGEST // 2)
            if len((window + part).encode()) > _LONGEST:
                yield " ".join(window.split())
                window = f"{opening}… "
            window, piece = window + part, piece[len(part) :]
    yield " ".join(window.split())


def _first(text: str, size: int) -> str:
    return text.encode(errors="replace")[:size].decode(errors="ignore")


def _last(text: str, size: int) -> str:
    return text.encode(errors="replace")[-size:].decode(errors="ignore")
