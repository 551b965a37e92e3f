"""Keep users' text as text in Markdown and Plotly, and write figures for people."""

import html
import re

from privcore.language import said, tr

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit makes links, arrows and emoji of these even when they are escaped.
_REWRITTEN = re.compile(r"://|www\.|\w@\w|->|<-|^(?:--|>=|<=|~=)$|:[\w/+-]+:", re.IGNORECASE)


def markdown(text: str) -> str:
    """Markdown that shows `text` as it is, and never loads or links to anything."""
    return " ".join(map(_word, said(text).split()))


def _word(word: str) -> str:
    if _REWRITTEN.search(word):
        fence = "`" * (max(map(len, re.findall("`+", word)), default=0) + 1)
        return f"{fence} {word} {fence}"
    return _PUNCTUATION.sub(r"\\\g<0>", word)


def plotly(text: str, longest: int = 40) -> str:
    return html.escape(shorten(text, longest), quote=False).replace("%{", "%&#123;")


def shorten(text: str, longest: int = 40) -> str:
    text = str(said(text))
    return text if len(text) <= longest else text[: longest - 1] + "…"


def value(text: str) -> str:
    return text or tr("(blank)")


def percent(share: float) -> str:
    """Never rounds some to none, or most to all."""
    if 0 < share < 0.0005:
        return tr("under 0.1%")
    if 0.9995 <= share < 1 - 1e-12:
        return tr("over 99.9%")
    return f"{share:.1%}".replace(".0%", "%")
