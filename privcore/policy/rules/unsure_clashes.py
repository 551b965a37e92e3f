"""Why only a reader can settle a clash that the policy does not explain."""

from privcore.language import tr
from privcore.policy.extract.statements import Statement
from privcore.policy.ontology.graph import Ontology


def reason_to_read(positive: Statement, denial: Statement, data: Ontology) -> str:
    """Empty if the two sentences contradict each other as they stand."""
    if denial.indirect or positive.indirect:
        return tr("One of the sentences only mentions this in passing.")
    if denial.local:
        return tr("The denial leans on the text around it, so read both sentences in their places.")
    return ""
