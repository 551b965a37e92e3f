"""The log is stored in English. Its words and its known details are translated for display."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from privcore.dp.budget import overspending
from privcore.dp.question import statistic_name
from privcore.language import constant, current, english, said, tr, tr_n
from privcore.present.privacy_text import who_name
from privcore.workspace import refusals
from privcore.workspace.accounts import role_name
from privcore.workspace.audit_log import LogEntry

# Makes a message, and calls its argument for each value in the order of the English text.
_Template = Callable[[Callable[[], str]], str]
_GAP = "\0"

_WORDS = {
    str(own): own
    for own in (
        constant("page"),
        constant("command line"),
        constant("done"),
        constant("refused"),
        constant("failed"),
        constant("sign in"),
        constant("upload"),
        constant("open sample"),
        constant("audit"),
        constant("release"),
        constant("list datasets"),
        constant("open dataset"),
        constant("store dataset"),
        constant("view rows"),
        constant("delete dataset"),
        constant("change budget"),
        constant("reset budget"),
        constant("query"),
        constant("read an answer"),
        constant("read a ledger"),
        constant("bulletin"),
        constant("synthesize"),
        constant("read a bulletin"),
        constant("draw rows"),
        constant("compare"),
        constant("train"),
        constant("measure accuracy"),
        constant("list classifiers"),
        constant("predict"),
        constant("list accounts"),
        constant("add account"),
        constant("change account"),
        constant("change own password"),
        constant("remove account"),
        constant("list grants"),
        constant("grant"),
        constant("revoke"),
        constant("read the log"),
    )
}
_REFUSALS: Sequence[_Template] = (
    lambda v: overspending(v(), "0", v(), share=False),
    lambda v: overspending(v(), "0", v(), share=True),
    lambda v: overspending(v(), v(), v(), share=False),
    lambda v: overspending(v(), v(), v(), share=True),
    lambda v: refusals.wrong_role(v()),
    lambda v: refusals.too_many_attempts(v()),
)
_STATISTICS: Sequence[_Template] = (lambda v: tr("{share} quantile", share=v()),)
_QUESTIONS: Sequence[_Template] = (
    lambda v: tr("{question}, ε = {epsilon}", question=_question(v()), epsilon=v()),
    lambda v: tr("bulletin of {tables}", tables=v()),
    lambda v: tr("synthetic rows around {column}", column=v()),
    lambda _: tr("synthetic rows"),
    lambda v: tr("{question} filtered on {columns}", question=_question(v()), columns=v()),
    lambda v: tr("{question} by {group}", question=_question(v()), group=v()),
    lambda _: tr("count of rows"),
    lambda v: tr(
        "{statistic} of {column}", statistic=_matched(statistic_name(v()), _STATISTICS), column=v()
    ),
)
_ACCOUNTS: Sequence[_Template] = (
    lambda v: tr("{account}, new password", account=_matched(v(), _ACCOUNTS)),
    lambda v: tr("{account}, {role}", account=v(), role=role_name(v())),
)
_RELEASES: Sequence[_Template] = (
    lambda v: tr("{release}, identifiers KEPT", release=_matched(v(), _RELEASES)),
    lambda v: tr("{release}, roles not confirmed", release=_matched(v(), _RELEASES)),
    lambda v: tr("{target} met", target=v()),
    lambda v: tr("{target} MISSED", target=v()),
)
_DETAILS: dict[str, Sequence[_Template]] = {
    "query": _QUESTIONS,
    "bulletin": _QUESTIONS,
    "synthesize": _QUESTIONS,
    "add account": _ACCOUNTS,
    "change account": _ACCOUNTS,
    "release": _RELEASES,
    "store dataset": (
        lambda v: tr(
            "version {version}, budget ε = {total}, declared to be other people",
            version=v(),
            total=v(),
        ),
        lambda v: tr("version {version}, budget ε = {total}", version=v(), total=v()),
    ),
    "view rows": (lambda v: tr("up to {rows}", rows=v()),),
    "change budget": (lambda v: tr("from {old} to {new}", old=v(), new=v()),),
    "draw rows": (lambda v: tr("from synthesis {number}", number=v()),),
    "compare": (lambda v: tr("synthesis {number} with the real rows", number=v()),),
    "train": (lambda v: tr("to predict {target}, ε = {epsilon}", target=v(), epsilon=v()),),
    "measure accuracy": (lambda v: tr("of {target}, ε = {epsilon}", target=v(), epsilon=v()),),
    "predict": (
        lambda _: tr_n("{count} row", "{count} rows", 1),
        lambda v: tr("{number} rows", number=v()),
    ),
    "grant": (
        lambda v: tr("to {analyst}, with a share of ε = {share}", analyst=v(), share=v()),
        lambda v: tr("to {analyst}", analyst=v()),
    ),
    "revoke": (lambda v: tr("from {analyst}", analyst=v()),),
}


def word(stored: str) -> str:
    """A source, an action or an outcome."""
    return str(said(_WORDS.get(stored, stored)))


def translated(entry: LogEntry) -> LogEntry:
    """For display only: its hash covers the English. What is not recognized stays as it is."""
    if current() == "en":
        return entry
    return replace(
        entry,
        who=who_name(entry.who),
        source=word(entry.source),
        action=word(entry.action),
        outcome=word(entry.outcome),
        detail=str(_detail(entry)),
    )


def _detail(entry: LogEntry) -> str:
    text, templates = entry.detail, _DETAILS.get(entry.action, ())
    if entry.outcome == "refused":  # The reason follows any detail.
        for start in (0, *(stop.end() for stop in re.finditer(r"\. ", text))):
            rest = text[start:]
            fixed = next((own for own in refusals.FIXED if own == rest), None)
            if (reason := said(fixed or _matched(rest, _REFUSALS))) == rest:
                continue
            if not start:
                return str(reason)
            detail = _matched(text[: start - 2], templates)
            return tr("{detail}. {reason}", detail=detail, reason=reason)
    return _matched(text, templates)


def _question(text: str) -> str:
    return _matched(text, _QUESTIONS)


def _matched(text: str, templates: Sequence[_Template]) -> str:
    for template in () if text == _GAP else templates:
        if found := _pattern(template).fullmatch(text):
            return template(iter(found.groups()).__next__)
    return text


@cache
def _pattern(template: _Template) -> re.Pattern[str]:
    return re.compile("(.+?)".join(map(re.escape, english(template(lambda: _GAP)).split(_GAP))))
