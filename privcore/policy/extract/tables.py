"""Carry a table's header into its rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.clauses import Branch, Clause, Mention, Qualifiers, Reading
from privcore.policy.ontology.terms import WE, Label
from privcore.policy.vocabulary import Vocabulary

_COLUMNS = ("purpose", "ignored", "recipient", "data")  # The first cue that fits a header decides.


def row_clauses(
    cells: Sequence[Reading], leads: Sequence[Clause], words: Vocabulary
) -> Iterator[tuple[Sentence, Clause]]:
    """A row says that its data is collected, or goes to its recipients, unless a cell says no."""
    cues = words.cues
    columns: dict[str, list[Reading]] = {name: [] for name in (*_COLUMNS, "answer")}
    for cell in cells:
        header = cell.sentence.header or ""
        if cues["yes"].fullmatch(cell.sentence.text) or cues["no"].fullmatch(cell.sentence.text):
            columns["answer"].append(cell)
        else:
            columns[
                next((n for n in _COLUMNS if cues[f"{n}_column"].search(header)), "ignored")
            ].append(cell)
    purpose = Qualifiers(purpose=next((cell.sentence.text for cell in columns["purpose"]), ""))
    recipients = [m for cell in columns["recipient"] for m in _named(cell, Label.ENTITY)]
    for cell in columns["data"]:
        if any(not clause.presupposed for clause in cell.clauses) or not (
            data := _named(cell, Label.DATA)
        ):
            continue
        tree = tuple(
            Branch("table cell", role, m.label, m.text)
            for role, ms in (("data", data), ("recipient", recipients))
            for m in ms
        )
        base = Clause(
            verb="collect",
            action="collect",
            sense="collect",
            data=data,
            qualifiers=purpose,
            tree=tree,
        )
        answered = [
            replace(
                _by_header(base, answer.sentence.header or "", words),
                negated=bool(cues["no"].fullmatch(answer.sentence.text)),
            )
            for answer in columns["answer"]
            if any(
                cues[f"{sense}_column"].search(answer.sentence.header or "")
                for sense in ("sell", "share", "collect")
            )
        ]
        yield from (
            (cell.sentence, replace(c, qualifiers=Qualifiers() if c.negated else purpose))
            for c in answered
        )
        for whom in columns["recipient"]:
            if named := _named(whom, Label.ENTITY):
                shared = _by_header(base, whom.sentence.header or "", words, default="share")
                by_sdk = "sdk" in (whom.sentence.header or "").lower() and not cues[
                    "share_column"
                ].search(cell.sentence.header or "")
                yield (
                    cell.sentence,
                    replace(base, actors=named) if by_sdk else replace(shared, recipients=named),
                )
        if not recipients and not any(clause.action == "collect" for clause in answered):
            implied = [
                replace(lead, data=data, tree=tree, presupposed=False, indirect=False)
                for lead in leads
            ]
            yield from (
                (cell.sentence, c)
                for c in implied or [_by_header(base, cell.sentence.header or "", words)]
            )


def _named(cell: Reading, label: Label) -> list[Mention]:
    mentions = [
        m for m in cell.mentions if m.label is label and not m.refers_back and m.term.name != WE
    ]
    if mentions or len(cell.sentence.text) > 40:
        return mentions
    return [replace(m, label=label) for m in cell.mentions[:1] if m.label is Label.OTHER]


def _by_header(clause: Clause, header: str, words: Vocabulary, default: str = "collect") -> Clause:
    sense = next(
        (s for s in ("share", "sell") if words.cues[f"{s}_column"].search(header)), default
    )
    return replace(
        clause, verb=sense, sense=sense, action="collect" if sense == "collect" else "share"
    )
