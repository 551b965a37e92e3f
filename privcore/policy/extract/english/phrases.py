"""Label a parsed sentence's noun phrases as data, entities or the user."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field

from spacy.tokens import Doc, Token

from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.clauses import Mention
from privcore.policy.extract.english.chunks import PRONOUNS, QUESTIONS, WORDS, Chunker, Tokens
from privcore.policy.ontology.graph import shipped
from privcore.policy.ontology.terms import (
    ABOUT_YOU,
    INFORMATION,
    PERSONAL,
    THIRD_PARTY,
    WE,
    Label,
    Term,
    is_owned,
    is_person,
    lexicon,
    singular,
)

_POINTERS = frozenset(
    ("this", "these", "that", "those", "such", "said", "above", "aforementioned", "same")
)
_ABOUT = re.compile(r"about|regarding|concerning|on|(?:relat(?:ing|ed)|pertaining) to")
_IDENTIFIES = re.compile(
    r"(?:that|which) (?:(?!not|n't)\w+ ){0,5}identif(?:y|ies)\b|(?:capable of )?identifying\b"
    r"|personal(?: \W|$)"
)
_OWNED = re.compile(
    r"(?:your|my|his|her|their)\b(?! (?:device|browser|computer|phone)\b)|the (?:\w+ ){1,2}you\b"
)
_BY_YOU = re.compile(r"\b(?:your|my|users?'|customers?')|\b(?:user|customer)'s")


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
        mention = Mention(self.sentence, *self.offsets(first, last), label, term)
        mention.aggregated = not WORDS["aggregated"].isdisjoint(
            span.text.lower().replace(",", " ").split()
        )
        mention.announces = "following" in words or self.text(last, last + 2).endswith("below")
        generic = (
            label is not Label.DATA
            or INFORMATION in (term.name, term.parent)
            or term.name == PERSONAL
        )
        mention.refers_back = (
            words in (["the", "latter"], ["the", "same"], ["the", "foregoing"])
            or (len(words) == 1 and words[0] in PRONOUNS)
            or (generic and not _POINTERS.isdisjoint(words))
        )
        mention.announces |= self.words[-1] == ":" and (
            words in (["any"], ["them"])
            or words in (["these"], ["these", "items"], ["these", "things"])
        )
        mention.owned = bool(_OWNED.match(self.text(first, last + 3)) or is_owned(span.text)) or (
            self.text(last, last + 1) == "of"
            and any(map(is_person, self.words[last + 1 : last + 3]))
        )
        heads = [
            token for token in span if not first <= token.head.i < last or token.head.i == token.i
        ]
        denied = (
            words[:2] == ["absolutely", "no"]
            or words[0] in ("no", "none", "neither", "nothing", "nobody", "zero")
            or self.text(first - 1, first + 2).startswith(("not a single", "not one"))
        )
        is_name = (
            span[-1].pos_ == "PROPN"
            or (span[-1].is_title and last > 1)
            or (span[0].is_title and len(span) == 1 and span[0].tag_ in ("NN", "JJ", "RB"))
        )
        return Phrase(first, last, heads, mention, denied, is_name)

    def _classify(self, first: int, last: int) -> tuple[Label, Term]:
        span, words = self.doc[first:last], self.words[first:last]
        text, head = span.text, singular(words[-1])
        data, entity = lexicon(Label.DATA).term(text), lexicon(Label.ENTITY).term(text)
        if words[0] in QUESTIONS and len(words) > 2:
            known = lexicon(Label.DATA).exact(" ".join(words[1:4]))
            return Label.DATA, Term(known) if known else Term(" ".join(words), known=False)
        outside = not {
            "third",
            "other",
            "their",
            "those",
            "another",
            "external",
            "outside",
            "such",
            "these",
            "any",
            "partner",
        }.isdisjoint(words)
        ours = (
            words[0] in ("our", "this", "the")
            and (
                len(words) == 2
                or words[0] == "our"
                or head in ("app", "application")
                or (words[0] == "this" and head in ("site", "website"))
            )
            and words[-1] != "companies"
        )
        if words[-1] in ("we", "us", "ourselves") or (head in WORDS["we"] and ours and not outside):
            return Label.ENTITY, Term(WE)
        is_company = len(words) > 1 and text.istitle() and self.text(last, last + 1) == "does"
        if words[-1] in ("you", "yourself", "me") or (
            head in WORDS["people"] and not (outside or entity.known or is_company)
        ):
            return Label.USER, Term("you")
        if (
            words[0] == "your"
            and head in ("browser", "device", "computer", "phone")
            and span.root.dep_ == "nsubj"
        ):
            return Label.USER, Term("you")
        tagged = span[-1].ent_type_
        if data.known and not (entity.known and tagged == Label.ENTITY):
            of_people = (
                _BY_YOU.search(text.lower()) or is_owned(text) or any(map(is_person, words[:-1]))
            )
            if data.name == INFORMATION and of_people:
                return Label.DATA, Term(ABOUT_YOU)
            return Label.DATA, data
        if entity.known or (entity.parent and not data.parent and tagged != Label.DATA):
            return Label.ENTITY, entity
        defined = (
            len(words) > 1 and span[-1].is_title and head in WORDS["containers"]
        )  # "Trip Records"
        if defined or data.parent or data.name in shipped(Label.DATA) or tagged == Label.DATA:
            return Label.DATA, data
        if outside and (head in WORDS["we"] or head in WORDS["people"]):
            return Label.ENTITY, Term(entity.name, known=False, parent=THIRD_PARTY)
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
                self._read_tail(phrase)
        self.all = joined[::-1]

    def _read_tail(self, phrase: Phrase) -> None:
        mention = phrase.mention
        if mention.term.name in (INFORMATION, ABOUT_YOU) and _IDENTIFIES.match(
            self.text(phrase.last, phrase.last + 8)
        ):
            mention.term, mention.refers_back = Term(PERSONAL), False
        # "any of", "none of": the quantifier is no noun, but the parse hangs from it.
        if (
            phrase.first > 1
            and self.words[phrase.first - 1] == "of"
            and self.words[phrase.first - 2] in ("any", "all", "some", "none", "most")
        ):
            phrase.heads.append(self.doc[phrase.first - 2])
            phrase.denied |= self.words[phrase.first - 2] == "none"

    def _join(self, left: Phrase, right: Phrase) -> bool:
        """Whether `right` has absorbed `left`."""
        link, data = self.text(left.last, right.first), lexicon(Label.DATA)
        mine, theirs = left.mention, right.mention
        whole = (
            data.term(self.doc[left.first : right.last].text)
            if link in ("of", "and", "or", "")
            else None
        )
        term = None
        if (
            whole
            and whole.known
            and (link or (left.label is not Label.ENTITY and self.words[right.first] != "your"))
            and whole.name != INFORMATION
        ):
            term = whole
        elif (
            link == "of"
            and (
                singular(self.words[left.last - 1]) in WORDS["partitives"]
                or re.search("engages? in (?:the )?sale$", self.text(left.first - 2, left.last))
            )
            and (
                right.label in (Label.DATA, Label.ENTITY)
                or self.text(left.first, left.last) in ("each", "all", "any", "some")
            )
            and not self._flipped(left, right).known
            and not (
                mine.term.known
                and left.label is Label.DATA
                and mine.term.name.count(" ")
                and self.words[left.last - 1].startswith(("number", "histor", "list"))
            )
            and not (
                right.label is Label.DATA
                and {"special", "sensitive"} & set(self.words[left.first : left.last])
            )
        ):
            right.first, right.heads = left.first, left.heads + right.heads
            right.denied |= left.denied
            theirs.announces |= mine.announces
            theirs.refers_back |= self.words[left.first] in _POINTERS and theirs.term.name in (
                INFORMATION,
                PERSONAL,
            )
            return True
        elif (
            link == "of"
            and theirs.owned
            and right.label is Label.OTHER
            and singular(self.words[left.last - 1])
            in ("scan", "copy", "record", "recording", "detail", "log", "list", "history")
        ):
            term = theirs.term
        elif link == "of" and right.label is not Label.USER and self._flipped(left, right).known:
            term = self._flipped(left, right)
        elif mine.term.name == INFORMATION and left.label is Label.DATA and _ABOUT.fullmatch(link):
            if right.label is Label.USER or (
                right.label is Label.OTHER and is_person(self.words[right.last - 1])
            ):
                term = Term(ABOUT_YOU)
            elif link != "on":
                topic = data.term(f"{self.doc[right.first : right.last].text} information")
                term = theirs.term if right.label is Label.DATA and not topic.known else topic
        if term is None:
            return False
        right.first, right.heads, right.denied = left.first, left.heads, left.denied
        right.mention = Mention(
            self.sentence, mine.start, theirs.end, Label.DATA, term, mine.aggregated, theirs.owned
        )
        self._read_tail(right)
        return True

    def _flipped(self, left: Phrase, right: Phrase) -> Term:
        """ "The type of your browser" as "browser type"."""
        return lexicon(Label.DATA).term(
            f"{self.doc[right.first : right.last].text} {self.doc[left.first : left.last].text}"
        )
