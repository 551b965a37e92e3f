"""Statements: (actor, action, data, entity), with lists, tables and pronouns resolved."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice, product

from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.clauses import Action, Branch, Clause, Mention, Qualifiers, Reading
from privcore.policy.extract.passages import Passages
from privcore.policy.extract.references import References, is_pronoun
from privcore.policy.extract.tables import row_clauses
from privcore.policy.ontology.terms import INFORMATION, PERSONAL, THIRD_PARTY, VAGUE, WE, Label
from privcore.policy.vocabulary import Vocabulary

_MOST_PAIRS = 400  # From one clause.


@dataclass(frozen=True, kw_only=True, eq=False)
class Statement:
    """`entity` is who ends up with the data."""

    id: int
    actor: str
    action: Action
    negated: bool
    data: str
    entity: str
    verb: str
    sense: str
    aggregated: bool
    indirect: bool
    local: bool
    qualifiers: Qualifiers
    sentence: Sentence
    data_mention: Mention
    entity_mention: Mention | None
    tree: tuple[Branch, ...]


def assemble(readings: Sequence[Reading], words: Vocabulary) -> list[Statement]:
    context = _Context(readings, words)
    found: dict[object, Statement] = {}
    for sentence, clause in context.clauses():
        for statement in context.statements(sentence, clause):
            key = (
                sentence,
                statement.action,
                statement.sense,
                statement.negated,
                statement.data,
                statement.entity,
                statement.data_mention.text,
            )
            found.setdefault(key, replace(statement, id=len(found)))
    return list(found.values())


def _named(mentions: list[Mention], default: str) -> Sequence[tuple[str, Mention | None]]:
    return [(m.term.name, m) for m in mentions] if mentions else [(default, None)]


class _Context:
    def __init__(self, readings: Sequence[Reading], words: Vocabulary) -> None:
        self.readings, self.words = readings, words
        self.references = References(readings)
        self.position = self.references.position
        self.passages = Passages(readings, self.position, words)
        self.leads = {r.sentence.lead_in for r in readings}

    def clauses(self) -> Iterator[tuple[Sentence, Clause]]:
        for _, group in groupby(self.readings, key=lambda reading: reading.sentence.line):
            line = list(group)
            if line[0].sentence.header is not None:
                yield from row_clauses(line, self._lead_clauses(line[0]), self.words)
            for reading in line:
                own = [
                    c
                    for c in reading.clauses
                    if not (reading.sentence.is_heading and c.presupposed)
                ]
                yield from (
                    (reading.sentence, self.passages.qualified(reading.sentence, c)) for c in own
                )
                if reading.sentence.header is None and all(c.presupposed for c in reading.clauses):
                    yield from (
                        (reading.sentence, clause) for clause in self._item_clauses(reading)
                    )

    def _lead(self, reading: Reading) -> Reading | None:
        lead_in = reading.sentence.lead_in
        return self.readings[self.position[lead_in]] if lead_in else None

    def _lead_clauses(self, reading: Reading) -> list[Clause]:
        lead = self._lead(reading)
        if not lead or not lead.awaits:
            return []
        before = self.readings[max(self.position[lead.sentence] - 1, 0)]
        if (
            not lead.clauses
            and before.sentence.line == lead.sentence.line
            and re.search("categories|types", lead.sentence.text)
        ):
            return [c for c in before.clauses[:1] if not c.negated]  # "The categories are:"
        announcing = [clause for clause in lead.clauses if any(m.announces for m in clause.data)]
        last = lead.clauses[-1:] and lead.clauses[-1].data
        return announcing or [clause for clause in lead.clauses if clause.data == last]

    def _item_clauses(self, item: Reading) -> Iterator[Clause]:
        """Carry a lead-in's verb into one of its list items."""
        lead = self._lead(item)
        mentions = [
            m for m in item.mentions if m.label in (Label.DATA, Label.ENTITY) and m.term.name != WE
        ]
        if len(item.sentence.text) < 60 and not mentions and lead and lead.awaits:
            mentions = [
                replace(m, label=lead.awaits)
                for m in item.mentions[:1]
                if m.label is Label.OTHER and m.start == 0
            ]
        for clause in self._lead_clauses(item) if lead and mentions else ():
            label = mentions[0].label
            named = [m for m in mentions if m.label is label and not m.refers_back]
            tree = (
                *clause.tree,
                *(Branch("list item", label.lower(), label, m.text) for m in named),
            )
            if label is Label.DATA and lead and lead.awaits is Label.DATA:
                qualifiers = clause.qualifiers
                if clause.negated and self.words.cues["exception"].search(item.sentence.text):
                    qualifiers = replace(qualifiers, exception=item.sentence.text)
                elif clause.negated and len(item.sentence.text) > 25 + sum(
                    len(e.text) + 6 for m in named for e in m.with_examples()
                ):
                    qualifiers = replace(qualifiers, scope=item.sentence.text)
                yield replace(
                    clause,
                    data=named,
                    tree=tree,
                    presupposed=False,
                    indirect=False,
                    local=clause.local and not clause.presupposed,
                    qualifiers=qualifiers,
                )
            elif label is Label.ENTITY and clause.action == "share":
                yield replace(
                    clause,
                    recipients=named[:1] if len(item.sentence.text) > 80 else named,
                    indirect=clause.presupposed,
                    tree=tree,
                )

    def _leans(self, sentence: Sentence, clause: Clause, data: Mention) -> bool:
        if clause.sense == "sell":  # Whatever the topic, no denial means that the rest is sold.
            return not clause.negated and self.passages.is_sale_in_law(sentence.lead_in or sentence)
        broad = data.term.name in (*VAGUE, PERSONAL)
        return clause.negated and self.passages.is_under_topic(sentence, broad=broad)

    def statements(self, sentence: Sentence, clause: Clause) -> Iterator[Statement]:
        yield from self._product(sentence, clause)
        # What is excepted gets the opposite polarity.
        data = [m for m in clause.excepted if m.label is Label.DATA]
        entities = [
            m for m in clause.excepted if m.label is Label.ENTITY and clause.action == "share"
        ]
        if data or entities:
            opposite = replace(
                clause, negated=not clause.negated, qualifiers=Qualifiers(), excepted=[], local=True
            )
            yield from self._product(
                sentence,
                replace(
                    opposite, data=data or clause.data, recipients=entities or clause.recipients
                ),
            )

    def _product(self, sentence: Sentence, clause: Clause) -> Iterator[Statement]:
        listed = sentence in self.leads
        data = [
            (mention, meant)
            for top in clause.data
            for mention in top.with_examples()
            if mention.text
            and not (mention.announces and (listed or mention.examples) and clause.negated)
            for meant in self.references.meanings(mention)
        ]
        actors = _named(clause.actors, WE)
        recipients = [
            (self.references.recipient(m) if m and m.refers_back and is_pronoun(m) else name, m)
            for name, m in _named(
                [m for top in clause.recipients for m in top.with_examples()], THIRD_PARTY
            )
        ]
        awaited = (
            self.readings[self.position[sentence]].awaits is Label.ENTITY and not clause.recipients
        )
        if listed and clause.negated and (awaited or any(m.announces for m in clause.recipients)):
            return  # "Not with the following third parties" denies only those in its list.
        parties = [
            (a, r) for a in actors for r in (recipients if clause.action == "share" else [a])
        ]
        for (mention, meant), ((actor, _), (entity, named)) in islice(
            product(data, parties), _MOST_PAIRS
        ):
            qualifiers = clause.qualifiers
            if clause.excepted:
                qualifiers = replace(
                    qualifiers, excepted=tuple((m.term.name, m.text) for m in clause.excepted)
                )
            # "Such data, including X" and "this personal data" deny only a part of their kind.
            partial = (
                mention.refers_back
                and meant.term.name in (*VAGUE, PERSONAL)
                and not (
                    meant is not mention and meant.term.name != INFORMATION and is_pronoun(mention)
                )
            )
            if clause.negated and (partial or (mention.examples and meant.term.name in VAGUE)):
                qualifiers = replace(qualifiers, scope=qualifiers.scope or mention.text)
            if (
                clause.negated
                and named
                and named.refers_back
                and entity == THIRD_PARTY
                and not is_pronoun(named)
            ):
                qualifiers = replace(
                    qualifiers, scope=qualifiers.scope or named.text
                )  # "such firms"
            yield Statement(
                id=0,
                actor=actor,
                action=clause.action,
                negated=clause.negated,
                data=meant.term.name,
                entity=entity,
                verb=clause.verb,
                sense=clause.sense,
                aggregated=clause.aggregated
                or mention.aggregated
                or meant.aggregated
                or any(top.aggregated for top in clause.data if mention in top.examples),
                indirect=clause.indirect or sentence.is_heading,
                local=clause.local or mention.refers_back or self._leans(sentence, clause, meant),
                qualifiers=qualifiers,
                sentence=sentence,
                data_mention=meant if meant.sentence is mention.sentence else mention,
                entity_mention=named,
                tree=clause.tree,
            )
