"""What a policy says about each column of a table, in words."""

import pandas as pd

from privcore.compliance.rulings import STATUSES, Ruling, Rulings
from privcore.formatting import listed
from privcore.language import constant, said, sentences, tr, tr_n
from privcore.policy.ontology.terms import Label, term_name
from privcore.present.promise_text import RULES_ALONE, STANDING_NAMES
from privcore.present.verdict import Verdict

_STATUS_NAMES = {
    "denied": constant("Denied"),
    "conditional": constant("Only on a condition"),
    "disclosed": constant("Disclosed"),
    "not mentioned": constant("Not mentioned"),
}
_LIMIT = constant(
    "The check does not judge whether coarsened values still count as personal, and is no legal "
    "opinion."
)


def compliance_verdict(rulings: Rulings, recipient: str) -> Verdict:
    denied, conditional, _, unmentioned = (
        [r.column for r in rulings.having(status)] for status in STATUSES
    )
    allowed = tr_n(
        "{count} column is allowed only on a condition, and {unmentioned:,} not mentioned.",
        "{count} columns are allowed only on a condition, and {unmentioned:,} not mentioned.",
        len(conditional),
        unmentioned=len(unmentioned),
    )
    unread = tr_n(
        "{count} denial in the policy could not be read.",
        "{count} denials in the policy could not be read.",
        len(rulings.unread),
    )
    detail = sentences(
        [
            allowed,
            unread if rulings.unread else "",
            *rulings.unread_parts,
            "" if rulings.judged else RULES_ALONE,
            _LIMIT,
        ]
    )
    recipient = term_name(Label.ENTITY, recipient)
    if denied:
        return Verdict(
            "risk",
            tr(
                "The policy denies giving {columns} to “{recipient}”.",
                columns=listed(denied, 10),
                recipient=recipient,
            ),
            detail,
        )
    return Verdict(
        "caution" if conditional or unmentioned or rulings.not_checked else "open",
        tr("No denial of giving these columns to “{recipient}” was found.", recipient=recipient),
        detail,
    )


def rulings_table(rulings: Rulings) -> pd.DataFrame:
    no_term = said(tr("no term"))
    rows = [
        (
            r.column,
            said(_ruled(r)),
            " → ".join(term_name(Label.DATA, term) for term in r.to_dict()["path"]) or no_term,
            r.sentence.quoted if r.sentence else "",
        )
        for status in STATUSES
        for r in rulings.having(status)
    ]
    rows += [
        (said(tr("Any")), said(STANDING_NAMES["not checked"]), no_term, said(sentence))
        for sentence in rulings.not_checked
    ]
    return pd.DataFrame(
        rows, columns=[tr("Column"), tr("Ruling"), tr("Ontology path"), tr("Sentence")]
    )


def _ruled(ruling: Ruling) -> str:
    name = _STATUS_NAMES[ruling.status]
    return tr("{name}: {text}", name=name, text=ruling.condition) if ruling.condition else name
