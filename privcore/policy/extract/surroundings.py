"""What the heading, the lead-in and the neighbouring sentences do to a clause's reach."""

from collections.abc import Sequence
from dataclasses import replace

from privcore.policy.extract.clauses import Clause, Reading
from privcore.policy.ontology.terms import PERSONAL, VAGUE


def in_surroundings(clause: Clause, readings: Sequence[Reading], at: int) -> Clause:
    """The clause of the reading at `at`, with the audience, exception and topic set around it."""
    sentence, words, own = readings[at].sentence, readings[at].words, clause.qualifiers
    if not clause.negated:
        if sentence.lead_in and words.found("exception", sentence.lead_in.text):
            return replace(clause, qualifiers=replace(own, exception=sentence.lead_in.text))
        return clause
    before, after = (
        [r for r in near if r.sentence.heading == sentence.heading]
        for near in (readings[max(at - 1, 0) : at], readings[at + 1 : at + 3])
    )
    exceptions = [own.exception] + [
        r.sentence.text
        for r in after
        if (r.clauses or r.sentence.text.endswith((":", "：")))
        and r.words.found("carve_out", r.sentence.text)
    ]
    if any(c.action == "share" and not c.negated for r in before for c in r.clauses):
        exceptions.append(words.found("anyone_else", sentence.text))
    qualifiers = replace(
        own,
        audience=own.audience or words.found("children", sentence.heading),
        exception=" ".join(filter(None, exceptions)),
    )
    broad = any(m.term.name in (*VAGUE, PERSONAL) for m in clause.data)
    # Whatever the topic, no denial of selling means that the rest is sold.
    topical = broad and clause.sense != "sell" and bool(words.found("topic", sentence.heading))
    return replace(clause, qualifiers=qualifiers, local=clause.local or topical)
