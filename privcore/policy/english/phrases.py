"""Merge a parsed sentence's noun phrases, and label them as data, entities or the user."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field

from spacy.tokens import Doc, Token

from privcore.policy.clauses import Mention
from privcore.policy.ontology import shipped
from privcore.policy.sentences import Sentence
from privcore.policy.terms import (
    ABOUT_YOU,
    INFORMATION,
    PERSONAL,
    THIRD_PARTY,
    WE,
    Label,
    Term,
    lexicon,
    singular,
)
from privcore.policy.vocabulary import vocabulary

ENGLISH = vocabulary("english")
WORDS = ENGLISH.words

BEFORE_VERBS = frozenset(("we", "not", "n't", "never", "neither", "may", "will"))
_QUESTIONS = frozenset(("how", "which", "what", "whether", "where", "when"))
_PRONOUNS = frozenset(("it", "them", "this", "these", "those", "that", "they"))
_POINTERS = frozenset(
    ("this", "these", "that", "those", "such", "said", "above", "aforementioned", "same")
)
_ABOUT = re.compile(r"about|regarding|concerning|on|(?:relat(?:ing|ed)|pertaining) to")
_IDENTIFIES = re.compile(r"(?:that|which) (?:(?!not|n't)\w+ ){0,5}identif(?:y|ies)\b")
_BY_YOU = re.compile(r"\b(?:your|users?'|customers?')|\b(?:user|customer)'s")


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


class Phrases:
    def __init__(self, sentence: Sentence, doc: Doc) -> None:
        self.sentence, self.doc = sentence, doc
        self.words = [token.lower_ for token in doc]
        # The parser saw runs of spaces as one.
        self._extra = [m.start() for m in re.finditer(r"(?<= ) ", sentence.text)]
        self._extra = [at - n for n, at in enumerate(self._extra)]
        self.all = [self._phrase(first, last) for first, last in self._spans()]
        self._join_neighbours()

    def text(self, first: int, last: int) -> str:
        """Lower case, with a space between tokens."""
        return " ".join(self.words[max(first, 0) : last])

    def offsets(self, first: int, last: int) -> tuple[int, int]:
        start, end = self.doc[first].idx, self.doc[last - 1].idx + len(self.doc[last - 1])
        return start + bisect_left(self._extra, start + 1), end + bisect_left(self._extra, end)

    def quote(self, first: int, last: int) -> str:
        if first >= last:
            return ""
        return self.sentence.text[slice(*self.offsets(first, last))].strip(" ,.;:()")

    def _spans(self) -> list[tuple[int, int]]:
        doc = self.doc
        spans = [(c.start, c.end) for c in doc.noun_chunks if c.root.tag_ not in ("WP", "WDT")]
        spans = [part for span in spans for part in self._split(*span)]
        # In a list, "reading speed" is a noun phrase whatever its tags say.
        spans = [
            (
                a
                - (
                    a > 1
                    and doc[a - 1].tag_ == "VBG"
                    and doc[a - 1].dep_ == "conj"
                    and doc[a - 1].head.pos_ == "NOUN"
                    and doc[a].pos_ == "NOUN"
                ),
                b,
            )
            for a, b in spans
        ]
        spans = [
            (
                a
                - (
                    a > 0 and self.words[a - 1] in WORDS["aggregated"] and doc[a - 1].pos_ == "VERB"
                ),
                b,
            )
            for a, b in spans
        ]
        for first, last in (*self._questions(), *self._compounds()):
            touching = [span for span in spans if span[0] < last and first < span[1]]
            spans = [span for span in spans if span not in touching]
            start = min((first, *(a for a, _ in touching)))
            end = max((last, *(b for _, b in touching)))
            spans += (
                [(start, last), *self._split(last, end)]
                if self.words[last : last + 1] in (["and"], ["or"], [","])
                else [(start, end)]
            )
        taken = {i for first, last in spans for i in range(first, last)}
        # The parser misses items of long lists, which the recognizer or the tags still show.
        spans += [
            (
                e.start
                - (
                    e.start > 0
                    and e.start - 1 not in taken
                    and doc[e.start - 1].tag_ in ("PRP$", "DT")
                ),
                e.end,
            )
            for e in doc.ents
            if taken.isdisjoint(range(e.start, e.end)) and not self._is_verb(e.start)
        ]
        taken = {i for first, last in spans for i in range(first, last)}
        for token in reversed(doc):
            loose = (
                token.pos_ in ("NOUN", "PROPN")
                or (token.pos_ == "ADJ" and token.dep_ == "nsubj")
                or self._is_bare_name(token)
                or (
                    token.lower_ in _PRONOUNS
                    and token.dep_ in ("pobj", "dobj", "nsubjpass")
                    and token.tag_ != "WDT"
                )
            )
            if loose and token.i not in taken and not self._is_verb(token.i):
                first = token.i
                while (
                    first
                    and first - 1 not in taken
                    and (
                        doc[first - 1].pos_ in ("NOUN", "PROPN", "ADJ", "DET")
                        or doc[first - 1].tag_ in ("PRP$", "HYPH", "POS")
                    )
                ):
                    first -= 1
                spans.append((first, token.i + 1))
                taken.update(range(first, token.i + 1))
        return sorted(
            span
            for span in spans
            if self.text(*span) not in ("other things", "example", "instance", "limitation")
        )

    def _is_bare_name(self, token: Token) -> bool:
        """A name that opens the sentence and looks like an adverb: "Orchardly never sells …"."""
        acts = self.words[1:2] in (["never"], ["does"], ["will"], ["may"]) or (
            len(self.words) > 1
            and self.words[1].endswith("s")
            and singular(self.words[1]) in ENGLISH.verbs
        )
        return token.i == 0 and token.is_title and not token.is_stop and acts

    def _questions(self) -> Iterator[tuple[int, int]]:
        """Clauses that name data, as in "such as which pages you visit"."""
        words, last = self.words, -9
        for i, word in enumerate(words):
            cued = self.text(i - 2, i).endswith(
                ("such as", "information about", "about :", "e.g. ,")
            ) or (words[i - 1] in ("including", "like") and word not in ("when", "where"))
            if (
                word in _QUESTIONS
                and i >= last
                and (cued or self.text(last, i) in (",", ", and", ", or"))
            ):
                last = next(
                    (j for j in range(i + 2, len(words)) if words[j] in (",", ";", ".", ")", "(")),
                    len(words),
                )
                if last - i < 16 and word != "when":
                    yield i, last

    def _compounds(self) -> Iterator[tuple[int, int]]:
        """Known terms with "of", which the parser often cuts in the wrong place."""
        for i, word in enumerate(self.words[1:-1], 1):
            if word == "of" and lexicon(Label.DATA).exact(self.text(i - 1, i + 2)):
                yield i - 1, i + 2

    def _is_verb(self, i: int) -> bool:
        token = self.doc[i]
        if singular(token.lower_) in ENGLISH.verbs and self.words[i - 1] in BEFORE_VERBS:
            return True
        return (
            token.pos_ == "VERB"
            and token.lemma_ in ENGLISH.verbs
            and token.dep_ not in ("amod", "compound", "conj", "appos", "nmod")
        )

    def _split(self, first: int, last: int) -> list[tuple[int, int]]:
        """A chunk that swallowed a list, a bracket or "e.g." becomes its parts."""
        doc, parts, start = self.doc, [], first
        for i in range(first, last):
            word = self.words[i]
            after_noun = i > start and doc[i - 1].pos_ in ("NOUN", "PROPN")
            listed = (
                word in (",", "and", "or", "/")
                and after_noun
                and (word == "," or self._known(start, i))
                and not self._known(first, last)
            )
            bracket = word in ("(", ")") and not (
                "(" in self.words[first:last] and ")" in self.words[first : last - 1]
            )
            if (
                listed
                or bracket
                or word in ("e.g.", "i.e.", "e.g", ";", ":", "especially")
                or (i == start and word in ("not", "only", "also") and i + 1 < last)
                or (
                    i == start and (doc[i].is_punct or doc[i].pos_ == "CCONJ") and word != "neither"
                )
            ):
                parts.append((start, i))
                start = i + 1
        return [(a, b) for a, b in (*parts, (start, last)) if a < b]

    def _known(self, first: int, last: int) -> bool:
        text = self.doc[first:last].text
        return lexicon(Label.DATA).term(text).known or lexicon(Label.ENTITY).term(text).known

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
        mention.refers_back = (len(words) == 1 and words[0] in _PRONOUNS) or (
            generic and not _POINTERS.isdisjoint(words)
        )
        heads = [
            token for token in span if not first <= token.head.i < last or token.head.i == token.i
        ]
        denied = words[0] in ("no", "none", "neither", "nothing", "nobody", "zero")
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
        if words[0] in _QUESTIONS and len(words) > 2:
            return Label.DATA, Term(" ".join(words), known=False)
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
            and (len(words) == 2 or words[0] == "our" or head in ("app", "application"))
            and words[-1] != "companies"
        )
        if words[-1] in ("we", "us", "ourselves") or (head in WORDS["we"] and ours and not outside):
            return Label.ENTITY, Term(WE)
        if words[-1] in ("you", "yourself") or (
            head in WORDS["people"] and not outside and not entity.known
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
            if data.name == INFORMATION and _BY_YOU.search(text.lower()):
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
            and (link or left.label is not Label.ENTITY)
            and whole.name != INFORMATION
        ):
            term = whole
        elif (
            link == "of"
            and singular(self.words[left.last - 1]) in WORDS["partitives"]
            and right.label in (Label.DATA, Label.ENTITY)
            and not self._flipped(left, right).known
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
        elif link == "of" and right.label is not Label.USER and self._flipped(left, right).known:
            term = self._flipped(left, right)
        elif mine.term.name == INFORMATION and left.label is Label.DATA and _ABOUT.fullmatch(link):
            if right.label is Label.USER:
                term = Term(ABOUT_YOU)
            elif link != "on":
                topic = data.term(f"{self.doc[right.first : right.last].text} information")
                term = theirs.term if right.label is Label.DATA and not topic.known else topic
        if term is None:
            return False
        right.first, right.heads, right.denied = left.first, left.heads, left.denied
        right.mention = Mention(
            self.sentence, mine.start, theirs.end, Label.DATA, term, mine.aggregated
        )
        self._read_tail(right)
        return True

    def _flipped(self, left: Phrase, right: Phrase) -> Term:
        """ "The type of your browser" as "browser type"."""
        return lexicon(Label.DATA).term(
            f"{self.doc[right.first : right.last].text} {self.doc[left.first : left.last].text}"
        )
