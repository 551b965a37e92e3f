"""What a language's reader finds in one sentence, before its context is taken into account."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from privcore.policy.document.sentences import Sentence
from privcore.policy.ontology.terms import WE, Label, Term
from privcore.policy.vocabulary import Vocabulary

Action = Literal["collect", "share"]


@dataclass(eq=False)
class Mention:
    """A phrase that names data or an entity. Offsets are within its sentence."""

    sentence: Sentence
    start: int
    end: int
    label: Label
    term: Term
    aggregated: bool = False
    owned: bool = False  # Said to be a person's: "your", "each member's"
    refers_back: bool = False  # "it", "this information"
    announces: bool = False  # "the following"
    examples: list["Mention"] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.sentence.text[self.start : self.end]

    def with_examples(self) -> list["Mention"]:
        return [self, *(deeper for example in self.examples for deeper in example.with_examples())]


class Branch(NamedTuple):
    """One branch of a data-and-entity dependency tree, from the verb to a phrase."""

    path: str
    role: str
    label: Label
    text: str


@dataclass(frozen=True, kw_only=True)
class Qualifiers:
    """Words that narrow a statement, quoted from the policy."""

    purpose: str = ""
    condition: str = ""
    consent: str = ""
    audience: str = ""
    exception: str = ""
    scope: str = ""
    excepted: tuple[tuple[str, str], ...] = ()  # Each excepted term, and its words.


@dataclass(eq=False, kw_only=True)
class Clause:
    """One verb's claim. With no actor it is the policy's owner; its data may be in a list."""

    verb: str
    action: Action
    sense: str
    negated: bool = False
    actors: list[Mention] = field(default_factory=list)
    data: list[Mention] = field(default_factory=list)
    recipients: list[Mention] = field(default_factory=list)
    excepted: list[Mention] = field(default_factory=list)
    qualifiers: Qualifiers = Qualifiers()
    aggregated: bool = False  # "in aggregate form"
    presupposed: bool = False  # "the information we collect"
    indirect: bool = False  # Inside another clause, so that it is not the sentence's claim.
    local: bool = False  # It leans on the text around it, as "the data is not passed on" does.
    tree: tuple[Branch, ...] = ()


@dataclass(eq=False)
class Reading:
    sentence: Sentence
    words: Vocabulary  # Those of its language.
    mentions: list[Mention] = field(default_factory=list)  # Examples hang from these.
    clauses: list[Clause] = field(default_factory=list)
    definitions: list[tuple[Mention, Mention]] = field(default_factory=list)  # Narrower, broader.
    awaits: Label | None = None  # What a list after this sentence would hold.

    @cached_property
    def defines(self) -> Mention | None:
        """What the items of that list would be kinds of."""
        kinds = [m for m in self.mentions if m.label is self.awaits and m.term.name != WE]
        defining = not (
            self.sentence.is_heading or self.words.found("excludes", self.sentence.text)
        )
        return kinds[0] if len(kinds) == 1 and defining else None
