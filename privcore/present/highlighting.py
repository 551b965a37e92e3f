"""Sentences as HTML, with the terms that matter marked. The policy's own text is escaped."""

import re
from collections.abc import Iterable, Mapping
from html import escape

from privcore.policy.analysis import Analysis
from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.statements import Statement
from privcore.policy.promises.weighing import Evidence, Promise

_WORD = re.compile(r"[^\W\u3400-\u9fff]{5,}|(?=([\u3400-\u9fff]{3}))")
_Marks = Mapping[tuple[int, int], str]


def highlighted(sentence: Sentence, statements: Iterable[Statement]) -> str:
    """Data is marked, and entities are underlined."""
    return _marked(sentence.text, _terms(sentence, statements))


def promise_html(analysis: Analysis, promise: Promise) -> str:
    denials = [f.negative for e in promise.evidence for f in e.findings]
    others = " ".join(e.sentence.text for e in promise.evidence[:1])
    return _html(analysis, promise.sentence, promise.context, denials, others)


def evidence_html(analysis: Analysis, promise: Promise, evidence: Evidence) -> str:
    sentence = evidence.sentence
    lead_in = sentence.quoted.removesuffix(sentence.text.lstrip("# ").rstrip()).strip()
    stated = [finding.positive for finding in evidence.findings]
    return _html(analysis, sentence, lead_in, stated, promise.sentence.text)


def _html(
    analysis: Analysis, sentence: Sentence, context: str, clashing: list[Statement], other: str
) -> str:
    """The terms that a rule compared; failing those, any terms; failing those, shared words."""
    marks = (
        _terms(sentence, clashing)
        or _terms(sentence, analysis.statements)
        or _shared(sentence.text, other)
    )
    before = f'<span style="opacity:.7">{escape(context)}</span> ' if context else ""
    return before + _marked(sentence.text, marks).lstrip("# ")


def _terms(sentence: Sentence, statements: Iterable[Statement]) -> _Marks:
    return {
        (mention.start, mention.end): tag
        for own in statements
        for mention, tag in ((own.data_mention, "mark"), (own.entity_mention, "u"))
        if mention and mention.sentence is sentence and mention.end > mention.start
    }


def _shared(text: str, other: str) -> _Marks:
    other, marks = other.lower(), {}
    for word in _WORD.finditer(text):
        if (word[1] or word[0])[:6].lower() in other:
            marks[word.span(1) if word[1] else word.span()] = "mark"
    return marks


def _marked(text: str, marks: _Marks) -> str:
    parts, at = [], 0
    for (start, end), tag in sorted(marks.items()):
        if end > at:
            start = max(start, at)
            parts += [escape(text[at:start]), f"<{tag}>{escape(text[start:end])}</{tag}>"]
            at = end
    return ("".join(parts) + escape(text[at:])).replace("</mark><mark>", "")
