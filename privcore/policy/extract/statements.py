"""Statements: (actor, action, data, entity), with lists, tables and pronouns resolved."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice, product

from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.clauses import Action, Branch, Clause, Mention, Qualifiers, Reading
from privcore.policy.extract.references import References, is_pronoun
from privcore.policy.extract.surroundings import in_surroundings
from privcore.policy.extract.tables import listed_in, row_clauses
from privcore.policy.ontology.terms import PERSONAL, PUBLIC, THIRD_PARTY, VAGUE, WE, Label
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
    words: Vocabulary  # Those of its sentence's language.

    @property
    def names_recipient(self) -> bool:
        return self.entity_mention is not None or self.entity != THIRD_PARTY


def assemble(readings: Sequence[Reading]) -> list[Statement]:
    context = _Context(readings)
    found: dict[object, Statement] = {}
    for sentence, clause in context.clauses():
        for part in (clause, *_excepted(clause)):
            for s in context.statements(sentence, part):
                key = sentence, s.action, s.sense, s.negated, s.data, s.entity, s.data_mention.text
                found.setdefault(key, replace(s, id=len(found)))
    return list(found.values())


def _excepted(clause: Clause) -> Iterator[Clause]:
    """What is excepted gets the opposite polarity."""
    data = [m for m in clause.excepted if m.label is Label.DATA]
    entities = [m for m in clause.excepted if m.label is Label.ENTITY and clause.action == "share"]
    if data or entities:
        opposite = replace(
            clause, negated=not clause.negated, qualifiers=Qualifiers(), excepted=[], local=True
        )
        yield replace(opposite, data=data or clause.data, recipients=entities or clause.recipients)


def _is_partial(mention: Mention, meant: Mention) -> bool:
    """Whether it is only a part of its kind, as "such data" and "data, including X" are."""
    if mention.refers_back and not is_pronoun(mention) and meant.term.name == PERSONAL:
        return True
    return meant.term.name in VAGUE and (mention.refers_back or bool(mention.examples))


class _Context:
    def __init__(self, readings: Sequence[Reading]) -> None:
        self.readings = readings
        self.references = References(readings)
        self.position = self.references.position
        self.leads = {r.sentence.lead_in for r in readings}

    def clauses(self) -> Iterator[tuple[Sentence, Clause]]:
        for _, group in groupby(self.readings, key=lambda reading: reading.sentence.line):
            line = list(group)
            if line[0].sentence.header is not None:
                yield from row_clauses(line, self._lead_clauses(line[0]))
            for reading in line:
                sentence = reading.sentence
                for clause in reading.clauses:
                    if not (sentence.is_heading and clause.presupposed):
                        yield (
                            sentence,
                            in_surroundings(clause, self.readings, self.position[sentence]),
                        )
                if sentence.header is None and all(c.presupposed for c in reading.clauses):
                    yield from ((sentence, clause) for clause in self._item_clauses(reading))

    def _lead(self, reading: Reading) -> Reading | None:
        lead_in = reading.sentence.lead_in
        return self.readings[self.position[lead_in]] if lead_in else None

    def _lead_clauses(self, reading: Reading) -> list[Clause]:
        lead = self._lead(reading)
        if not lead or not lead.awaits:
            return []
        announcing = [clause for clause in lead.clauses if any(m.announces for m in clause.data)]
        return announcing or [c for c in lead.clauses if c.data == lead.clauses[-1].data]

    def _item_clauses(self, item: Reading) -> Iterator[Clause]:
        """Carry a lead-in's verb into one of its list items."""
        lead, text = self._lead(item), item.sentence.text
        if not lead or not lead.awaits:
            return
        kinds = (m.label for m in item.mentions if m.term.name != WE)
        label = next((kind for kind in kinds if kind in (Label.DATA, Label.ENTITY)), lead.awaits)
        named = listed_in(item, label)
        branches = [Branch("list item", label.lower(), label, m.text) for m in named]
        for clause in self._lead_clauses(item) if named else ():
            clause, own = replace(clause, tree=(*clause.tree, *branches)), clause.qualifiers
            if label is lead.awaits is Label.DATA:
                bare = sum(len(e.text) + 6 for m in named for e in m.with_examples()) + 25
                if clause.negated and item.words.found("exception", text):
                    own = replace(own, exception=text)
                elif clause.negated and len(text) > bare:  # The item says more than its terms.
                    own = replace(own, scope=text)
                yield replace(clause, data=named, presupposed=False, indirect=False, qualifiers=own)
            elif label is Label.ENTITY and clause.action == "share":
                yield replace(clause, recipients=named, indirect=clause.presupposed)

    def _parties(self, clause: Clause, words: Vocabulary) -> list[tuple[str, str, Mention | None]]:
        """Each actor, with who ends up with the data and the phrase that names them."""
        actors: list[tuple[str, Mention | None]] = [(m.term.name, m) for m in clause.actors]
        if clause.action == "collect":
            return [(name, name, m) for name, m in actors or [(WE, None)]]
        recipients: list[tuple[str, Mention | None]] = [
            (self.references.recipient(m) if m.refers_back and is_pronoun(m) else m.term.name, m)
            for top in clause.recipients
            for m in top.with_examples()
        ]
        unnamed = PUBLIC if clause.verb in words.words["publishing"] else THIRD_PARTY
        pairs = product(actors or [(WE, None)], recipients or [(unnamed, None)])
        return [(actor, entity, named) for (actor, _), (entity, named) in pairs]

    def statements(self, sentence: Sentence, clause: Clause) -> Iterator[Statement]:
        reading, listed = self.readings[self.position[sentence]], sentence in self.leads
        if listed and clause.negated and reading.awaits is Label.ENTITY:
            return  # "Not with the following third parties" denies only those in its list.
        data = [
            (mention, meant, top.aggregated or mention.aggregated or meant.aggregated)
            for top in clause.data
            for mention in top.with_examples()
            if mention.text
            and not (mention.announces and (listed or mention.examples) and clause.negated)
            for meant in self.references.meanings(mention)
        ]
        excepted = tuple((m.term.name, m.text) for m in clause.excepted)
        pairs = islice(product(data, self._parties(clause, reading.words)), _MOST_PAIRS)
        for (mention, meant, aggregated), (actor, entity, named) in pairs:
            scope = clause.qualifiers.scope
            if clause.negated and _is_partial(mention, meant):
                scope = scope or mention.text
            if clause.negated and named and named.refers_back and entity == THIRD_PARTY:
                scope = scope or named.text  # "such firms"
            yield Statement(
                id=0,
                actor=actor,
                action=clause.action,
                negated=clause.negated,
                data=meant.term.name,
                entity=entity,
                verb=clause.verb,
                sense=clause.sense,
                aggregated=clause.aggregated or aggregated,
                indirect=clause.indirect or sentence.is_heading,
                local=clause.local or (mention.refers_back and not is_pronoun(mention)),
                qualifiers=replace(clause.qualifiers, scope=scope, excepted=excepted),
                sentence=sentence,
                data_mention=meant if meant.sentence is mention.sentence else mention,
                entity_mention=named,
                tree=clause.tree,
                words=reading.words,
            )
