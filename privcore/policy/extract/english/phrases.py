"""Label a parsed sentence's noun phrases as data, entities or the user."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field, replace

from spacy.tokens import Doc, Token

from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.clauses import Mention
from privcore.policy.extract.english.chunks import PRONOUNS, WORDS, Chunker, Tokens
from privcore.policy.ontology.graph import shipped
from privcore.policy.ontology.terms import (
    ABOUT_YOU,
    INFORMATION,
    PERSONAL,
    WE,
    Label,
    Term,
    is_owned,
    is_person,
    lexicon,
    singular,
)

_POINTERS = frozenset(("this", "these", "that", "those", "such", "said", "above", "same"))
_ABOUT = re.compile(r"about|regarding|concerning|on|(?:relat(?:ing|ed)|pertaining) to")
_IDENTIFIES = re.compile(r"(?:that|which) (?:(?!not|n't)\w+ ){0,5}identif(?:y|ies)\b")
_OWNED = re.compile(
    r"(?:your|my|his|her|their)\b(?! (?:device|browser|computer|phone)\b)|the (?:\w+ ){1,2}you\b"
)
_NONE = frozenset(("no", "none", "neither", "nothing", "nobody", "zero"))


@dataclass(eq=False)
class Phrase:
    """A mention with its tokens: from `first` up to `last`, which is left out."""

    first: int
    last: int
    heads: list[Token]  # The tokens by which it can hang in the parse.
    mention: Mention
    denied: bool = False  # "no data", "none of it"
    is_name: bool = False
    siblings: list["Phrase"] = field(default_factory=list)  # The list it is in, itself included.
    host: "Phrase | None" = None  # What it is an example of.

    @property
    def label(self) -> Label:
        return self.mention.label


class Phrases(Tokens):
    def __init__(self, sentence: Sentence, doc: Doc, borrowed: int = 0) -> None:
        """`borrowed` characters at the start of `doc` come from the sentence's lead-in."""
        super().__init__(doc)
        self.answered_no = False  # "Do we sell your data? Never."
        self.sentence, self._borrowed = sentence, borrowed
        # The parser saw runs of spaces as one.
        self._extra = [m.start() for m in re.finditer(r"(?<= ) ", sentence.text)]
        self._extra = [at - n for n, at in enumerate(self._extra)]
        self.all = [self._phrase(first, last) for first, last in Chunker(doc).spans()]
        self._join_neighbours()

    def offsets(self, first: int, last: int) -> tuple[int, int]:
        start, end = self.doc[first].idx, self.doc[last - 1].idx + len(self.doc[last - 1])
        start, end = max(start - self._borrowed, 0), max(end - self._borrowed, 0)
        return start + bisect_left(self._extra, start + 1), end + bisect_left(self._extra, end)

    def quote(self, first: int, last: int) -> str:
        if first >= last:
            return ""
        return self.sentence.text[slice(*self.offsets(first, last))].strip(" ,.;:()")

    def _phrase(self, first: int, last: int) -> Phrase:
        span, words = self.doc[first:last], self.words[first:last]
        label, term = self._classify(first, last)
        if term.name in (INFORMATION, ABOUT_YOU) and _IDENTIFIES.match(self.text(last, last + 8)):
            term = Term(PERSONAL)
        mention = Mention(self.sentence, *self.offsets(first, last), label, term)
        mention.aggregated = not WORDS["aggregated"].isdisjoint(
            span.text.lower().replace(",", " ").split()
        )
        mention.announces = "following" in words or self.text(last, last + 2).endswith("below")
        generic = (
            label is not Label.DATA
            or term.name == PERSONAL
            or INFORMATION in (term.name, term.parent)
        )
        mention.refers_back = (len(words) == 1 and words[0] in PRONOUNS) or (
            generic and not _POINTERS.isdisjoint(words)
        )
        mention.announces |= self.words[-1] == ":" and words[0] == "these"
        mention.owned = bool(_OWNED.match(self.text(first, last + 3)) or is_owned(span.text))
        heads = [
            token for token in span if not first <= token.head.i < last or token.head.i == token.i
        ]
        denied = not _NONE.isdisjoint(words[:2]) or self.text(first - 2, first) == "none of"
        denied |= self.text(first - 1, first + 2).startswith(("not a single", "not one"))
        is_name = span[-1].pos_ == "PROPN" or (
            span[-1].is_title and (last > 1 or span[0].tag_ in ("NN", "JJ", "RB"))
        )
        return Phrase(first, last, heads, mention, denied, is_name)

    def _classify(self, first: int, last: int) -> tuple[Label, Term]:
        span, words = self.doc[first:last], self.words[first:last]
        text, head, tagged = span.text, singular(words[-1]), span[-1].ent_type_
        data, entity = lexicon(Label.DATA).term(text), lexicon(Label.ENTITY).term(text)
        outside = not WORDS["outside"].isdisjoint(words)
        ours = words[0] == "our" or (words[0] in ("this", "the") and len(words) == 2)
        if words[-1] in ("we", "us", "ourselves") or (
            head in WORDS["we"] and ours and not outside and words[-1] != "companies"
        ):
            return Label.ENTITY, Term(WE)
        if words[-1] in ("you", "yourself", "me") or (
            head in WORDS["people"] and not (outside or entity.known)
        ):
            return Label.USER, Term("you")
        if data.known and not (entity.known and tagged == Label.ENTITY):
            of_people = "your" in words or is_owned(text) or any(map(is_person, words[:-1]))
            return Label.DATA, Term(ABOUT_YOU) if data.name == INFORMATION and of_people else data
        if entity.known or (entity.parent and not data.parent and tagged != Label.DATA):
            return Label.ENTITY, entity
        if data.parent or data.name in shipped(Label.DATA) or tagged == Label.DATA:
            return Label.DATA, data
        return (Label.ENTITY, entity) if tagged == Label.ENTITY else (Label.OTHER, data)

    def relabel(self, phrase: Phrase, label: Label) -> None:
        phrase.mention.label = label
        phrase.mention.term = lexicon(label).term(self.doc[phrase.first : phrase.last].text)

    def _join_neighbours(self) -> None:
        """Phrases that "of" or "about" makes one: "date of birth", "any of your data"."""
        joined: list[Phrase] = []
        for phrase in reversed(self.all):
            if not (joined and self._join(phrase, joined[-1])):
                joined.append(phrase)
        self.all = joined[::-1]

    def _join(self, left: Phrase, right: Phrase) -> bool:
        """Whether `right` has absorbed `left`."""
        link, mine, theirs = self.text(left.last, right.first), left.mention, right.mention
        if term := self._joint_term(left, right, link):
            right.first, right.heads, right.denied = left.first, left.heads, left.denied
            right.mention = replace(
                theirs, start=mine.start, label=Label.DATA, term=term, refers_back=False
            )
            right.mention.aggregated = mine.aggregated
            return True
        partitive = link == "of" and singular(self.words[left.last - 1]) in WORDS["partitives"]
        if (
            partitive
            and right.label in (Label.DATA, Label.ENTITY)
            and not (mine.term.known and " " in mine.term.name)
        ):
            right.first, right.heads = left.first, left.heads + right.heads
            right.denied |= left.denied
            theirs.announces |= mine.announces
            return True
        return False

    def _joint_term(self, left: Phrase, right: Phrase, link: str) -> Term | None:
        data = lexicon(Label.DATA)
        one, other = (self.doc[p.first : p.last].text for p in (left, right))
        if link in ("of", "and", "or") or (not link and left.label is right.label):
            # "The type of your browser" is "browser type".
            flipped = [f"{other} {one}"] * (link == "of" and right.label is not Label.USER)
            terms = map(data.term, (f"{one} {link} {other}", *flipped))
            return next((term for term in terms if term.known and term.name != INFORMATION), None)
        if left.mention.term.name != INFORMATION or not _ABOUT.fullmatch(link):
            return None
        if right.label is Label.USER:
            return Term(ABOUT_YOU)
        topic = data.term(f"{other} information")
        if link == "on":
            return None
        return right.mention.term if right.label is Label.DATA and not topic.known else topic
