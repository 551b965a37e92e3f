"""The one sentence with which every result begins."""

from typing import Literal, Self

from privcore.language import said

# "open" is for a search that found nothing, where that proves nothing.
Tone = Literal["risk", "caution", "open", "met"]


class Verdict(str):
    """A result in one sentence. It is a string, with two attributes more.

    `tone` is "risk", "caution", "open" (nothing was found, which proves nothing) or "met".
    `detail` is the sentences that follow it on a page.
    """

    tone: Tone
    detail: str

    def __new__(cls, tone: Tone, sentence: str, detail: str = "") -> Self:
        verdict = super().__new__(cls, said(sentence))
        verdict.tone, verdict.detail = tone, said(detail)
        return verdict

    def __reduce__(self) -> tuple[type[Self], tuple[Tone, str, str]]:
        return type(self), (self.tone, str(self), self.detail)
