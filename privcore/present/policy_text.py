"""A rule's finding in plain words, and statements as a table."""

from collections.abc import Iterable

import pandas as pd

from privcore.language import constant, said, sentences, tr
from privcore.policy.extract.clauses import Mention
from privcore.policy.extract.statements import Statement
from privcore.policy.ontology.terms import Label, term_name
from privcore.policy.rules.findings import Finding

_ACTIONS = {
    "share": (constant("share"), constant("does not share")),
    "sell": (constant("sell"), constant("does not sell")),
    "collect": (constant("collect"), constant("does not collect")),
    "store": (constant("store"), constant("does not store")),
    "use": (constant("use"), constant("does not use")),
    "ask": (constant("ask"), constant("does not ask")),
}


def data_name(term: str) -> str:
    return str(term_name(Label.DATA, term))


def entity_name(term: str) -> str:
    return str(term_name(Label.ENTITY, term))


def written(label: Label, term: str, mention: Mention | None) -> str:
    """Chinese terms are shown as the policy writes them."""
    return (
        mention.text
        if mention
        and not mention.text.isascii()
        and mention.term.name == term
        and len(mention.text) < 20
        else term_name(label, term)
    )


def explain(finding: Finding, *, reason: bool = True) -> str:
    positive, negative = finding.positive, finding.negative
    clash = _clash(
        finding.rule,
        data=written(Label.DATA, positive.data, positive.data_mention),
        denied=written(Label.DATA, negative.data, negative.data_mention),
        entity=written(Label.ENTITY, finding.entity, positive.entity_mention),
        whom=written(Label.ENTITY, negative.entity, negative.entity_mention),
    )
    ruled = tr("{clash} (rule {rule}).", clash=clash, rule=finding.rule)
    return sentences([ruled, finding.reason if reason else ""])


def _clash(rule: str, **terms: str) -> str:
    return {
        "C1": tr("The policy both denies and states the same thing about “{data}”", **terms),
        "C2": tr(
            "It denies this for “{denied}”, yet states it for “{data}”, which is a kind of that",
            **terms,
        ),
        "C3": tr(
            "It denies that “{whom}” gets “{data}”, yet “{entity}”, a kind of “{whom}”, gets it",
            **terms,
        ),
        "C4": tr(
            "It denies that “{whom}” gets “{denied}”, yet “{entity}” gets “{data}”: kinds of both",
            **terms,
        ),
        "C5": tr(
            "It denies that “{whom}” gets “{denied}”, yet “{data}” goes to “{entity}”, which "
            "includes them",
            **terms,
        ),
        "N1": tr(
            "It states this for “{data}” in general, then denies it for “{denied}”, one kind of "
            "that",
            **terms,
        ),
        "N2": tr(
            "It gives “{data}” to “{entity}”, then denies that “{whom}” gets “{denied}”, one kind "
            "of that",
            **terms,
        ),
        "N3": tr(
            "It gives “{data}” to “{entity}” in general, then denies that “{whom}”, one of them, "
            "gets it",
            **terms,
        ),
        "N4": tr(
            "It gives “{data}” to “{entity}” in general, then denies that “{whom}” gets “{denied}”",
            **terms,
        ),
    }[rule]


def action(statement: Statement) -> str:
    return _ACTIONS[statement.sense][statement.negated]


def statements_table(statements: Iterable[Statement]) -> pd.DataFrame:
    rows = (
        (
            s.id,
            entity_name(s.actor),
            said(action(s)),
            said(written(Label.DATA, s.data, s.data_mention)),
            said(written(Label.ENTITY, s.entity, s.entity_mention)),
            s.qualifiers.purpose,
            s.qualifiers.exception or s.qualifiers.condition or s.qualifiers.audience,
            s.sentence.quoted,
        )
        for s in statements
    )
    return pd.DataFrame(
        rows,
        columns=[
            "#",
            tr("Actor"),
            tr("Action"),
            tr("Data"),
            tr("Entity"),
            tr("Purpose"),
            tr("Condition"),
            tr("Sentence"),
        ],
    )
