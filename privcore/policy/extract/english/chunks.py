"""Where a sentence's noun phrases start and end. The parser's own chunks need some repair."""

from collections.abc import Iterator

from spacy.tokens import Doc

from privcore.policy.ontology.terms import Label, is_person, lexicon, singular
from privcore.policy.vocabulary import vocabulary

ENGLISH = vocabulary("english")
WORDS = ENGLISH.words

BEFORE_VERBS = frozenset(("we", "not", "n't", "never", "neither", "may", "will"))
PRONOUNS = frozenset(("it", "them", "this", "these", "those", "that", "they", "both", "any"))

Span = tuple[int, int]


class Tokens:
    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        self.words = [token.lower_ for token in doc]

    def text(self, first: int, last: int) -> str:
        """Lower case, with a space between tokens."""
        return " ".join(self.words[max(first, 0) : last])


_NO_PHRASES = ("other things", "example", "instance", "limitation", ":")


class Chunker(Tokens):
    def spans(self) -> list[Span]:
        chunks = (c for c in self.doc.noun_chunks if c.root.tag_ not in ("WP", "WDT"))
        spans = [part for chunk in chunks for part in self._split(chunk.start, chunk.end)]
        for first, last in self._whole():
            touching = [span for span in spans if span[0] < last and first < span[1]]
            ends = [first, last, *(end for span in touching for end in span)]
            spans = [span for span in spans if span not in touching] + [(min(ends), max(ends))]
        # The parser misses items of long lists, which the recognizer or the tagger still shows.
        taken = {i for span in spans for i in range(*span)}
        nouns = [(t.i, t.i + 1) for t in reversed(self.doc) if t.pos_ in ("NOUN", "PROPN")]
        nouns += [(0, 1)] * (
            self.doc[0].is_title and self.text(1, 2) in ("never", "neither", "does")
        )
        for first, last in (*((e.start, e.end) for e in self.doc.ents), *nouns):
            if taken.isdisjoint(range(first, last)) and not self._is_verb(first):
                while first and first - 1 not in taken and self._is_modifier(first - 1):
                    first -= 1
                spans.append((first, last))
                taken.update(range(first, last))
        return [span for span in self._joined(spans) if self.text(*span) not in _NO_PHRASES]

    def _joined(self, spans: list[Span]) -> list[Span]:
        """Rejoin what a hyphen, a possessive or a wrong tag has cut in two."""
        doc = self.doc
        joined: list[Span] = []
        for first, last in sorted(spans):
            end = joined[-1][1] if joined else 0
            while (
                first - 2 >= end and self.words[first - 1] == "-" and not doc[first - 1].whitespace_
            ):
                first -= 2
            first -= first > end and self._is_mistagged(first - 1, last)
            hyphened = self.text(end, first) == "-" and not doc[end].whitespace_
            if joined and (hyphened or (first == end and doc[end - 1].tag_ in ("PRP$", "POS"))):
                first = joined.pop()[0]
            joined.append((first, last))
        return joined

    def _whole(self) -> Iterator[Span]:
        """Known terms that the parser cuts up, such as "date of birth" and "call recordings"."""
        for i, token in enumerate(self.doc[:-1]):
            if token.lower_ == "of" or (token.pos_ == "VERB" and token.lemma_ not in ENGLISH.verbs):
                spans = ((max(i - 1, 0), i + 2), (i, i + 2))
                yield from (span for span in spans if lexicon(Label.DATA).exact(self.text(*span)))

    def _is_mistagged(self, i: int, last: int) -> bool:
        """Whether a "verb" opens a phrase: "aggregated data", "reading speed", "estate agents"."""
        token, head = self.doc[i], singular(self.words[last - 1])
        listed = token.tag_ == "VBG" and token.dep_ == "conj" and token.head.pos_ == "NOUN"
        party = lexicon(Label.ENTITY).exact(head) or (
            is_person(head) and head not in WORDS["people"]
        )
        verb = token.pos_ == "VERB" and token.lower_ not in WORDS["aims"]
        addressed = bool(party) and verb and self.words[i - 1] == "to"
        return token.lower_ in WORDS["aggregated"] or (
            (listed or addressed) and self.doc[i + 1].pos_ == "NOUN"
        )

    def _is_modifier(self, i: int) -> bool:
        token = self.doc[i]
        return token.pos_ in ("NOUN", "PROPN", "ADJ", "DET") or token.tag_ in ("PRP$", "POS")

    def _is_verb(self, i: int) -> bool:
        acts = self.words[i - 1] in BEFORE_VERBS or self.doc[i].pos_ == "VERB"
        return acts and singular(self.words[i]) in ENGLISH.verbs

    def _split(self, first: int, last: int) -> list[Span]:
        """A chunk that swallowed a list, a bracket or "e.g." becomes its parts."""
        doc, parts, start = self.doc, [], first
        for i, word in enumerate(self.words[first:last], first):
            after_noun = i > start and doc[i - 1].pos_ in ("NOUN", "PROPN")
            joins = word == "," or (word in ("and", "or", "/") and self._known(start, i))
            listed = after_noun and joins and not self._known(first, last)
            bracket = word in ("(", ")") and not {"(", ")"} <= set(self.words[first : last - 1])
            opens = i == start and (doc[i].is_punct or word in ("not", "only", "also", "together"))
            if listed or bracket or opens or word in ("e.g.", "i.e.", ";", ":", "especially"):
                parts.append((start, i))
                start = i + 1
            elif word == "your" and after_noun:  # "Give drivers your number"
                parts.append((start, i))
                start = i
        return [(a, b) for a, b in (*parts, (start, last)) if a < b]

    def _known(self, first: int, last: int) -> bool:
        return lexicon(Label.DATA).term(self.doc[first:last].text).known
