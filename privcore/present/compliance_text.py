"""What a policy says about each column of a table, in words."""

import pandas as pd

from privcore.compliance.rulings import STATUSES, Rulings
from privcore.formatting import counted, listed
from privcore.present.promise_text import RULES_ALONE, STANDING_NAMES
from privcore.present.verdict import Verdict

_STATUS_NAMES = {
    "denied": "Denied",
    "conditional": "Only on a condition",
    "disclosed": "Disclosed",
    "not mentioned": "Not mentioned",
}
_LIMIT = (
    "The check does not judge whether coarsened values still count as personal, and is no legal "
    "opinion."
)


def compliance_verdict(rulings: Rulings, recipient: str) -> Verdict:
    denied, conditional, _, unmentioned = (
        [r.column for r in rulings.having(status)] for status in STATUSES
    )
    detail = (
        f"{counted(len(conditional), 'column is', 'columns are')} allowed only on a condition, "
        f"and {len(unmentioned):,} not mentioned. "
        + f"{counted(len(rulings.unread), 'denial')} in the policy could not be read. "
        * bool(rulings.unread)
        + " ".join((*rulings.unread_parts, *[RULES_ALONE] * (not rulings.judged), _LIMIT))
    )
    if denied:
        return Verdict(
            "risk", f"The policy denies giving {listed(denied, 10)} to “{recipient}”.", detail
        )
    return Verdict(
        "caution" if conditional or unmentioned or rulings.not_checked else "open",
        f"No denial of giving these columns to “{recipient}” was found.",
        detail,
    )


def rulings_table(rulings: Rulings) -> pd.DataFrame:
    rows = [
        (
            r.column,
            _STATUS_NAMES[r.status] + (f": {r.condition}" if r.condition else ""),
            " → ".join(r.to_dict()["path"]) or "no term",
            r.sentence.quoted if r.sentence else "",
        )
        for status in STATUSES
        for r in rulings.having(status)
    ]
    rows += [
        ("Any", STANDING_NAMES["not checked"], "no term", sentence)
        for sentence in rulings.not_checked
    ]
    return pd.DataFrame(rows, columns=["Column", "Ruling", "Ontology path", "Sentence"])
