"""A rule's finding in plain words, and statements as a table."""

from collections.abc import Iterable

import pandas as pd

from privcore.policy.extract.clauses import Mention
from privcore.policy.extract.statements import Statement
from privcore.policy.rules.findings import Finding

_RULES = {
    "C1": "The policy both denies and states the same thing about {data}",
    "C2": "It denies this for {denied}, yet states it for {data}, which is a kind of that",
    "C3": "It denies that {whom} gets {data}, yet {entity}, a kind of {whom}, gets it",
    "C4": "It denies that {whom} gets {denied}, yet {entity} gets {data}: kinds of both",
    "C5": "It denies that {whom} gets {denied}, yet {data} goes to {entity}, which includes them",
    "N1": "It states this for {data} in general, then denies it for {denied}, one kind of that",
    "N2": "It gives {data} to {entity}, then denies that {whom} gets {denied}, one kind of that",
    "N3": "It gives {data} to {entity} in general, then denies that {whom}, one of them, gets it",
    "N4": "It gives {data} to {entity} in general, then denies that {whom} gets {denied}",
}


def written(term: str, mention: Mention | None) -> str:
    """Chinese terms are shown as the policy writes them."""
    return (
        mention.text
        if mention
        and not mention.text.isascii()
        and mention.term.name == term
        and len(mention.text) < 20
        else term
    )


def explain(finding: Finding, *, reason: bool = True) -> str:
    positive, negative = finding.positive, finding.negative
    terms = {
        "data": written(positive.data, positive.data_mention),
        "denied": written(negative.data, negative.data_mention),
        "entity": written(finding.entity, positive.entity_mention),
        "whom": written(negative.entity, negative.entity_mention),
    }
    rule = _RULES[finding.rule].format(**{name: f"“{term}”" for name, term in terms.items()})
    return f"{rule} (rule {finding.rule}). {finding.reason * reason}".strip()


def statements_table(statements: Iterable[Statement]) -> pd.DataFrame:
    rows = (
        (
            s.id,
            s.actor,
            ("does not " if s.negated else "") + s.sense,
            written(s.data, s.data_mention),
            written(s.entity, s.entity_mention),
            s.qualifiers.purpose,
            s.qualifiers.exception or s.qualifiers.condition or s.qualifiers.audience,
            s.sentence.quoted,
        )
        for s in statements
    )
    return pd.DataFrame(
        rows, columns=["#", "Actor", "Action", "Data", "Entity", "Purpose", "Condition", "Sentence"]
    )
