"""Text to the models' token numbers."""

from pathlib import Path

from tokenizers import Tokenizer, Truncation

_MOST_TOKENS = 224  # Of one passage, which is seldom half of that.


class Tokens:
    def __init__(self, path: Path) -> None:
        tokenizer = Tokenizer.from_file(str(path))
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_MOST_TOKENS)
        self._tokenizer = tokenizer.compile()

    def of(self, text: str) -> list[int]:
        """A "[SEP]" in a policy is only text."""
        text = text.encode(errors="replace").decode()
        return list(self._tokenizer.encode(text, encode_special_tokens=True).ids)

    def of_pair(self, promise: str, evidence: str) -> list[int]:
        """The evidence is the premise, and the promise the hypothesis."""
        return self.of(evidence) + self.of(promise)[1:]
