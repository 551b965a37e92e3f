"""Carry a table's header into its rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.clauses import Branch, Clause, Mention, Qualifiers, Reading
from privcore.policy.ontology.terms import WE, Label

_COLUMNS = ("purpose", "ignored", "recipient", "data")  # The first cue that fits a header decides.
_SENSES = ("share", "sell", "collect")
_LONGEST_NAME = 60  # Characters.


def row_clauses(
    cells: Sequence[Reading], leads: Sequence[Clause]
) -> Iterator[tuple[Sentence, Clause]]:
    """A row says that its data is collected, or goes to its recipients, unless a cell says no."""
    columns: dict[str, list[Reading]] = {name: [] for name in (*_COLUMNS, "answer")}
    for cell in cells:
        answers = any(cell.words.found(cue, cell.sentence.text) for cue in ("yes", "no"))
        columns["answer" if answers else _headed(cell, _COLUMNS) or "ignored"].append(cell)
    purpose = Qualifiers(purpose=next((cell.sentence.text for cell in columns["purpose"]), ""))
    for cell in columns["data"]:
        data = listed_in(cell, Label.DATA)
        if not data or any(not clause.presupposed for clause in cell.clauses):
            continue
        found = []
        for answer in columns["answer"]:
            if sense := _headed(answer, _SENSES):
                no = bool(answer.words.found("no", answer.sentence.text))
                found.append(
                    listed_clause(sense, data, [], Qualifiers() if no else purpose, negated=no)
                )
        for whom in columns["recipient"]:
            if named := listed_in(whom, Label.ENTITY):
                by_sdk = "sdk" in (whom.sentence.header or "").lower()
                sense = _headed(cell, ("share",)) or ("collect" if by_sdk else "share")
                found.append(
                    listed_clause(_headed(whom, _SENSES[:2]) or sense, data, named, purpose)
                )
        if not any(clause.action == "collect" or clause.recipients for clause in found):
            plain = listed_clause(_headed(cell, _SENSES) or "collect", data, [], purpose)
            found += [
                replace(lead, data=data, tree=plain.tree, presupposed=False, indirect=False)
                for lead in leads
            ] or [plain]
        yield from ((cell.sentence, clause) for clause in found)


def listed_in(item: Reading, label: Label) -> list[Mention]:
    """What a cell or a list item names. A lone unknown phrase is taken to have the label."""
    named = [
        m for m in item.mentions if m.label is label and not m.refers_back and m.term.name != WE
    ]
    if named or len(item.sentence.text) > _LONGEST_NAME:
        return named
    return [
        replace(m, label=label) for m in item.mentions[:1] if m.label is Label.OTHER and not m.start
    ]


def _headed(cell: Reading, kinds: Sequence[str]) -> str:
    header = cell.sentence.header or ""
    return next((kind for kind in kinds if cell.words.found(f"{kind}_column", header)), "")


def listed_clause(
    sense: str,
    data: list[Mention],
    parties: list[Mention],
    qualifiers: Qualifiers,
    *,
    negated: bool = False,
) -> Clause:
    roles = (("data", data), ("recipient", parties))
    tree = tuple(Branch("listed", role, m.label, m.text) for role, own in roles for m in own)
    clause = Clause(verb=sense, action="share", sense=sense, negated=negated, data=data, tree=tree)
    if sense == "collect":
        return replace(clause, action="collect", actors=parties, qualifiers=qualifiers)
    return replace(clause, recipients=parties, qualifiers=qualifiers)
