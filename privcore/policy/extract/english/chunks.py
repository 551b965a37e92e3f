"""Where a sentence's noun phrases start and end. The parser's own chunks need much repair."""

from collections.abc import Iterator

from spacy.tokens import Doc, Token

from privcore.policy.extract.english.pipeline import dictionary
from privcore.policy.ontology.terms import Label, is_person, lexicon, singular
from privcore.policy.vocabulary import vocabulary

ENGLISH = vocabulary("english")
WORDS = ENGLISH.words

BEFORE_VERBS = frozenset(("we", "not", "n't", "never", "neither", "may", "will"))
QUESTIONS = frozenset(("how", "which", "what", "whether", "where", "when"))
PRONOUNS = frozenset(("it", "them", "this", "these", "those", "that", "they", "both", "any"))

Span = tuple[int, int]


class Tokens:
    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        self.words = [token.lower_ for token in doc]

    def text(self, first: int, last: int) -> str:
        """Lower case, with a space between tokens."""
        return " ".join(self.words[max(first, 0) : last])


class Chunker(Tokens):
    def spans(self) -> list[Span]:
        chunks = (c for c in self.doc.noun_chunks if c.root.tag_ not in ("WP", "WDT"))
        spans = [self._widen(*part) for c in chunks for part in self._split(c.start, c.end)]
        for first, last in (*self._questions(), *self._compounds()):
            if not any(start <= first and last <= stop for start, stop in spans):
                spans = self._overlay(spans, first, last)
        spans += self._recognized(spans)
        spans += self._loose(spans)
        return [
            span
            for span in self._mended(sorted(spans))
            if self.text(*span)
            not in ("other things", "example", "instance", "limitation", "a term", "the term", ":")
        ]

    def _widen(self, first: int, last: int) -> Span:
        if not first:
            return first, last
        before = self.doc[first - 1]
        # In a list, "reading speed" is a noun phrase whatever its tags say.
        listed = (
            before.tag_ == "VBG"
            and before.dep_ == "conj"
            and before.head.pos_ == self.doc[first].pos_ == "NOUN"
        )
        masked = before.lower_ in WORDS["aggregated"] and before.pos_ == "VERB"
        return first - (listed or masked), last

    def _overlay(self, spans: list[Span], first: int, last: int) -> list[Span]:
        touching = [span for span in spans if span[0] < last and first < span[1]]
        start = min((first, *(a for a, _ in touching)))
        end = max((last, *(b for _, b in touching)))
        listed = self.words[last : last + 1] in (["and"], ["or"], [","])
        merged = [(start, last), *self._split(last, end)] if listed else [(start, end)]
        return [span for span in spans if span not in touching] + merged

    def _recognized(self, spans: list[Span]) -> list[Span]:
        """The parser misses items of long lists, which the recognizer still shows."""
        taken = _taken(spans)
        return [
            (
                e.start
                - (
                    e.start > 0
                    and e.start - 1 not in taken
                    and self.doc[e.start - 1].tag_ in ("PRP$", "DT")
                ),
                e.end,
            )
            for e in self.doc.ents
            if taken.isdisjoint(range(e.start, e.end)) and not self._is_verb(e.start)
        ]

    def _loose(self, spans: list[Span]) -> list[Span]:
        """Nouns that are in no phrase yet."""
        doc, taken, found = self.doc, _taken(spans), []
        for token in reversed(doc):
            loose = (
                token.pos_ in ("NOUN", "PROPN")
                or (token.pos_ == "ADJ" and token.dep_ == "nsubj")
                or self._is_bare_name(token)
                or (
                    token.lower_ in PRONOUNS
                    and (
                        token.dep_ in ("pobj", "dobj", "nsubjpass")
                        or self.text(token.i, token.i + 2)
                        in ("both to", "both with", "both for", "both .", "both indefinitely")
                    )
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
                found.append((first, token.i + 1))
                taken.update(range(first, token.i + 1))
        return found

    def _mended(self, spans: list[Span]) -> Iterator[Span]:
        """Rejoin what a hyphen, a participle or a mistagged noun has cut in two."""
        taken, end = _taken(spans), 0
        for position, (first, last) in enumerate(spans):
            if first < end:
                continue
            for start, stop in spans[position + 1 :]:
                if not self._bridges(first, last, start):
                    break
                last = stop
            while (
                last + 1 < len(self.doc)
                and self.words[last] == "-"
                and not (self.doc[last - 1].whitespace_ or self.doc[last].whitespace_)
                and last + 1 not in taken
            ):
                last += 2  # "e-mail"
            if last not in taken and self._is_last_noun(first, last):
                last += 1
            while first > end and first - 1 not in taken and self._is_modifier(first - 1):
                first -= 1
            yield first, (end := last)

    def _bridges(self, first: int, last: int, start: int) -> bool:
        doc = self.doc
        if start > last and not any(token.whitespace_ for token in doc[last - 1 : start]):
            return self.words[last] == "-"
        opens = doc[last - 1].tag_ in ("PRP$", "POS")
        follows_on = doc[start].tag_ in ("NN", "NNS", "JJ", "VBN", "VBG") and doc[start].is_lower
        if opens:
            return (
                follows_on
                and start - last < 3
                and all(t.is_alpha and not t.is_stop for t in doc[last:start])
            )
        # After "to" or "with" there is one recipient, however the parser cuts it.
        return (
            start == last
            and follows_on
            and doc[last - 1].tag_ == "NN"
            and (
                self.words[first - 1] in ("to", "with")
                or self.words[last - 2] == "-"
                or (self.words[first] == "your" and doc[start].tag_ == "NNS")
            )
        )

    def _is_last_noun(self, first: int, i: int) -> bool:
        """As "adjusters" in "to loss adjusters.", which the tagger takes for a verb."""
        return (
            i + 1 < len(self.doc)
            and self.doc[i - 1].tag_ in ("NN", "NNP")
            and self.doc[i].tag_ in ("VBZ", "NNS")
            and self.doc[i].pos_ != "AUX"
            and (
                self.words[i + 1] in (".", "are")
                or self.doc[i].dep_ in ("dobj", "pobj", "ccomp")
                or self.doc[i - 1].dep_ in ("dobj", "pobj")
            )
            and self.doc[i + 1].pos_ in ("ADP", "PUNCT", "AUX", "CCONJ", "PART")
            and self.doc[i - 1].dep_ != "nsubj"
            and not any(child.dep_ == "nsubj" for child in self.doc[i].lefts)
        ) or (
            first > 0
            and i + 1 < len(self.doc)
            and self.doc[first - 1].lemma_
            in ENGLISH.verbs.keys() - {"know", "see", "note", "learn", "make", "have"}
            and (self.doc[i - 1].tag_, self.doc[i].tag_, self.doc[i].pos_) == ("NN", "VBZ", "VERB")
            and self.words[i + 1] in ("to", "with", ".")
        )

    def _is_modifier(self, i: int) -> bool:
        """As "estate" in "to estate agents", and the parts of "in-car audio"."""
        doc, word = self.doc, self.words[i]
        if not doc[i].whitespace_ and "-" in (word, self.words[i + 1]) and i:
            return word != "-" or not doc[i - 1].whitespace_
        if doc[i].tag_ in ("PRP$", "POS") or (self.words[i + 1] in ("'s", "'") and doc[i].is_alpha):
            return True
        if doc[i].tag_ == "VB" and doc[i].is_lower and word not in dictionary("verb"):
            return (
                self.text(i - 1, i) == "to"
                and word not in ENGLISH.verbs
                and doc[i + 1].pos_ == "NOUN"
            )
        if (
            doc[i].tag_ == "VBG"
            and i
            and doc[i - 1].lemma_ in ENGLISH.verbs
            and doc[i - 1].pos_ == "VERB"
        ):
            return doc[i + 1].pos_ == "NOUN" and doc[i - 1].lemma_ not in (
                "keep",
                "go",
            )  # "report counselling visits"
        head = next((t for t in doc[i + 1 : i + 4] if t.tag_ == "NNS"), None)
        return (
            self.text(i - 1, i) == "to"
            and doc[i].pos_ == "VERB"
            and doc[i + 1].tag_ in ("NN", "NNS")
            and (
                doc[i].lemma_ not in WORDS["aims"]
                or bool(lexicon(Label.ENTITY).exact(self.text(i, i + 2)))
            )
            and head is not None
            and (
                is_person(head.lower_)
                or bool(lexicon(Label.ENTITY).exact(head.lower_))
                or (
                    word in dictionary("noun")
                    and head.i + 2 == len(doc)
                    and singular(head.lower_) not in WORDS["not_data"]
                )
            )
            and singular(head.lower_) not in WORDS["people"]
        )

    def _is_bare_name(self, token: Token) -> bool:
        """A name that opens the sentence and looks like an adverb: "Orchardly never sells …"."""
        acts = self.words[1:2] in (["never"], ["does"], ["will"], ["may"]) or (
            len(self.words) > 1
            and self.words[1].endswith("s")
            and singular(self.words[1]) in ENGLISH.verbs
        )
        return token.i == 0 and token.is_title and not token.is_stop and acts

    def _questions(self) -> Iterator[Span]:
        """Clauses that name data, as in "such as which pages you visit"."""
        words, last = self.words, -9
        for i, word in enumerate(words):
            cued = (
                self.text(i - 2, i).endswith(("such as", "information about", "about :", "e.g. ,"))
                or (words[i - 1] in ("including", "like") and word not in ("when", "where"))
                or (
                    word in ("which", "what", "where")
                    and singular(words[i - 1]) in ("track", "monitor", "record", "log", "collect")
                    and self.doc[i - 1].pos_ == "VERB"
                )
            )
            if (
                word in QUESTIONS
                and i >= last
                and (cued or self.text(last, i) in (",", ", and", ", or"))
            ):
                last = next(
                    (j for j in range(i + 2, len(words)) if words[j] in (",", ";", ".", ")", "(")),
                    len(words),
                )
                if last - i < 16 and word != "when":
                    yield i, last

    def _compounds(self) -> Iterator[Span]:
        """Known terms that the parser often cuts in the wrong place."""
        if len(self.words) < 4 and lexicon(Label.DATA).exact(self.doc.text):  # A bare list item.
            yield 0, len(self.words) - self.doc[-1].is_punct
        for i, word in enumerate(self.words[1:-1], 1):
            if (
                (
                    word == "following"
                    and self.text(i - 1, i + 2)
                    in (
                        "the following are",
                        "the following is",
                        "the following will",
                        "the following never",
                    )
                )
                or self.text(i - 1, i + 2) in ("the same to", "the same with")
                or self.text(i - 1, i + 1) == "the latter"
            ):
                yield i - 1, i + 1
            elif word == "of" and lexicon(Label.DATA).exact(self.text(i - 1, i + 2)):
                yield i - 1, i + 2
            elif (
                (word == "you" or self.doc[i].pos_ == "VERB")
                and (
                    last := next(
                        (
                            j
                            for j in (i + 2, i + 1)
                            if lexicon(Label.DATA).exact(self.text(i - 1, j))
                        ),
                        None,
                    )
                )
                and self.doc[i - 1].is_alpha
                and self.doc[i].dep_ != "ROOT"
            ):
                yield i - 1, last
            elif (
                self.doc[i].tag_ == "VBG"
                and self.words[i - 1] in (",", "and", "or")
                and lexicon(Label.DATA).exact(self.text(i, i + 2))
            ):
                yield i, i + 2  # "and advertising ID"

    def _is_verb(self, i: int) -> bool:
        token = self.doc[i]
        if singular(token.lower_) in ENGLISH.verbs and self.words[i - 1] in BEFORE_VERBS:
            return True
        return (
            token.pos_ == "VERB"
            and token.lemma_ in ENGLISH.verbs
            and token.dep_ not in ("amod", "compound", "conj", "appos", "nmod")
        )

    def _split(self, first: int, last: int) -> list[Span]:
        """A chunk that swallowed a list, a bracket or "e.g." becomes its parts."""
        doc, parts, start = self.doc, [], first
        for i in range(first, last):
            word = self.words[i]
            after_noun = i > start and doc[i - 1].pos_ in ("NOUN", "PROPN")
            listed = (
                word in (",", "and", "or", "/")
                and after_noun
                and (word == "," or self._known(start, i) or self._are_compounds(start, i, last))
                and not self._known(first, last)
            )
            bracket = word in ("(", ")") and not (
                "(" in self.words[first:last] and ")" in self.words[first : last - 1]
            )
            if (
                listed
                or bracket
                or word in ("e.g.", "i.e.", "e.g", ";", ":", "especially")
                or (
                    i == start
                    and word in ("not", "only", "also", "together", "collectively")
                    and i + 1 < last
                )
                or (
                    i == start
                    and (doc[i].is_punct or doc[i].pos_ == "CCONJ" or word in ("to", "which"))
                    and word != "neither"
                )
            ):
                parts.append((start, i))
                start = i + 1
            elif word == "your" and after_noun:  # "Give drivers your number"
                parts.append((start, i))
                start = i
        return [(a, b) for a, b in (*parts, (start, last)) if a < b]

    def _are_compounds(self, first: int, joiner: int, last: int) -> bool:
        """ "Account number and mouse movements" are two things; "name and address data" is one."""
        return (
            joiner - first > 1
            and self.doc[joiner - 2].pos_ in ("NOUN", "VERB")
            and last - joiner > 2
        )

    def _known(self, first: int, last: int) -> bool:
        text = self.doc[first:last].text
        return lexicon(Label.DATA).term(text).known or lexicon(Label.ENTITY).term(text).known


def _taken(spans: list[Span]) -> set[int]:
    return {i for first, last in spans for i in range(first, last)}
