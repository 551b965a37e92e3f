"""Tell English from Chinese, and both from languages that privcore cannot read."""

import re
from itertools import accumulate
from typing import Literal

from privcore.errors import BadInput
from privcore.language import tr

Language = Literal["en", "zh"]
HAN = re.compile("[\u3400-\u9fff]")

# Short English is often taken for Nigerian Pidgin, and short Chinese for Wu or Cantonese.
_READABLE = ("en", "pcm", "zh", "wuu", "yue")
# How far another language must lead, in log likelihood. A few words fit many languages.
_CLEAR_LEAD = 18
_NAME_OR_NUMBER = re.compile(r"\b[A-Z][a-z]+\b|\d")  # An address abroad is no other language.


def detect_language(text: str) -> Language:
    pieces = _pieces(text)
    sample = "".join(pieces)
    readable = accumulate((len(piece) for piece in pieces if not _is_foreign(piece)), initial=0)
    if not any(2 * characters >= len(sample) for characters in readable):  # Stops at half.
        raise BadInput(
            tr("The policy is not in English or Chinese, so it was not checked. Use a translation.")
        )
    words = re.findall(r"[^\W\d_\u3400-\u9fff]+", sample)
    return "zh" if len(HAN.findall(sample)) > len(words) else "en"


def foreign_parts(text: str) -> list[str]:
    """What to say of a policy that is partly in another language."""
    found = next(filter(_is_foreign, _pieces(text)), None)
    if found is None:
        return []
    line = text.count("\n", 0, text.index(found) + len(found) // 2) + 1
    return [
        tr(
            "Text near line {line:,} is not in English or Chinese, so it was not checked.",
            line=line,
        )
    ]


def _pieces(text: str) -> list[str]:
    step = len(text) // 20_000 + 1
    return [text[at : at + 2000] for at in range(0, len(text), 2000 * step)]


def _is_foreign(text: str) -> bool:
    import py3langid  # Slow to import.

    scores: dict[str, float] = dict(py3langid.rank(_NAME_OR_NUMBER.sub("", text)))
    return max(scores.values()) - max(scores[name] for name in _READABLE) > _CLEAR_LEAD
