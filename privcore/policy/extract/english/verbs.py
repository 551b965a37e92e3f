"""A group of verbs: where its clause lies, and whether it is denied, or asserted at all."""

import re
from dataclasses import dataclass
from functools import cached_property

from spacy.tokens import Token

from privcore.policy.extract.english.chunks import ENGLISH, WORDS
from privcore.policy.extract.english.negation import NEGATORS, directly_negated, shares_auxiliary
from privcore.policy.extract.english.phrases import Phrases
from privcore.policy.ontology.terms import singular

_CONDITIONALS = frozenset(("if", "unless", "whether", "until", "should", "before", "except"))
_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "expl")
_DISOWNS = re.compile(
    r" is (?:something .*(?:not|n['’]t|never) do|against our|not (?:something|what|part of|our)\b)"
)
_OPENS_CLAIM = re.compile(
    r"(?::|(?:word|promise|assurance|position is|policy is) that|, (?:through|by|to|with"
    r"|from) (?:which|whom)|\bno (?:time|point|stage) \w+)$"
)
_BREAK = re.compile(
    r"; |: |[–—] |(?:, )?\b(?:but(?! also)|however|although|though|whereas|so|because) "
    r"|(?:, (?:and |or )?"
    r"|\b(?:and|or) )(?=(?:we|you|they|it|our) )"
)


@dataclass(eq=False)
class Verbs:
    """Conjoined verbs that share their arguments, as in "sell, rent or trade"."""

    phrases: Phrases
    tokens: list[Token]
    is_clefted: bool = False  # "X is something we never store" is a main clause all the same.

    @property
    def first(self) -> int:
        return self.tokens[0].i

    @property
    def last(self) -> int:
        return self.tokens[-1].i + 1

    @cached_property
    def actions(self) -> list[tuple[str, str, str]]:
        """Each known verb, with its class and sense."""
        return [
            (verb, *ENGLISH.verbs[verb])
            for token in self.tokens
            if (verb := lemma(token)) in ENGLISH.verbs
        ]

    @cached_property
    def children(self) -> list[Token]:
        return [
            child
            for token in self.tokens
            for child in token.children
            if not self.first <= child.i < self.last
        ]

    @cached_property
    def top(self) -> Token:
        """The verb by which the group hangs in the parse."""
        return next(
            (t for t in self.tokens if not self.first <= t.head.i < self.last), self.tokens[0]
        )

    @cached_property
    def chain(self) -> list[Token]:
        """The group's top, then each verb from which it inherits its subject."""
        chain = [self.top]
        has_subject = any(
            child.dep_ in _SUBJECTS and child.i < self.first for child in self.children
        )
        while not has_subject and len(chain) < 6 and (above := _governor(chain[-1])) is not None:
            chain.append(above)
            has_subject = any(child.dep_ in _SUBJECTS for child in above.children)
        return chain

    @cached_property
    def clause_start(self) -> int:
        """Where the clause begins, after any that merely precedes it."""
        subjects = [
            c
            for verb in (*self.tokens, self.chain[-1])
            for c in verb.children
            if c.dep_ in _SUBJECTS and c.i < self.first
        ]
        start = min(
            (subject.left_edge.i for subject in subjects), default=min(self.first, self.chain[-1].i)
        )
        return start if self.pronoun is None else min(start, self.pronoun.i)

    @cached_property
    def pronoun(self) -> Token | None:
        """A "we" just before the verb, which is its subject whatever the parser says."""
        for token in reversed(self.phrases.doc[max(self.first - 7, 0) : self.first]):
            if token.lower_ == "we":
                return token
            if token.pos_ not in ("AUX", "ADV", "PUNCT") and token.lower_ not in NEGATORS:
                break
        return None

    @cached_property
    def negated(self) -> bool:
        words, phrases = self.phrases.words, self.phrases
        if phrases.answered_no or self.is_disowned or directly_negated(self.tokens[0], words):
            return True
        if words[self.last : self.last + 2] == ["no", "access"] or re.search(
            r"^neither\b|\bneither (?:to|with)\b", phrases.text(self.last, self.clause_end)
        ):
            return True
        opening = re.split(r"[;:]", phrases.text(self.clause_start - 8, self.clause_start))[-1]
        inverted = re.search(r"(?:will|do|does|shall|is|are|would|have|has)$", opening)
        if (inverted and ENGLISH.cues["denial"].search(opening)) or ENGLISH.cues["denial"].search(
            phrases.text(self.first - 7, self.first)
            .rpartition(" , ")[2]
            .rpartition(" and ")[2]
            .rpartition(" but ")[2]
            .rpartition(" that ")[2]
            .rpartition(" you ")[2]
        ):
            return True
        for verb, above in zip(self.chain, self.chain[1:], strict=False):
            if verb.dep_ == "conj" and not shares_auxiliary(verb, above, words):
                return False
            if verb.dep_ == "advcl" and verb.i < above.i:
                return False
            if verb.dep_ == "pcomp" and verb.head.lower_ == "without":
                return True
            if directly_negated(above, words):
                return True
        # "We do not allow advertisers to collect"
        top = self.chain[-1]
        return (
            top.dep_ == "ccomp"
            and top.tag_ in ("VB", "VBP")
            and top.head.lemma_
            in ("allow", "permit", "let", "require", "ask", "enable", "authorize")
            and directly_negated(top.head, words)
        )

    @cached_property
    def is_disowned(self) -> bool:
        """ "Selling your data is something we never do." """
        return self.first == 0 and bool(_DISOWNS.search(self.phrases.sentence.text))

    @cached_property
    def opens_claim(self) -> bool:
        """Whether the words before it start a claim, wherever the parser has hung the verb."""
        phrases = self.phrases
        return bool(
            _OPENS_CLAIM.search(phrases.text(self.clause_start - 6, self.clause_start))
            or phrases.text(self.first - 2, self.first) == ", which"
            or re.match(r"at no \w+ (?:is|are|will) ", phrases.text(0, self.first))
            or (
                self.pronoun
                and phrases.words[0] in ("after", "when", "once", "before")
                and self.pronoun.i > 2
                and self.top.dep_ != "relcl"
            )
        )

    @cached_property
    def is_main(self) -> bool:
        """Whether this is what the sentence claims, and not a clause inside that."""
        if self.is_clefted or self.is_disowned or self.opens_claim:
            return True
        top = self.chain[-1]
        while top.dep_ == "conj" and top.head.pos_ in ("VERB", "AUX"):
            top = top.head
        marks = {c.lower_ for c in top.children if c.dep_ in ("mark", "advmod") and c.i < top.i}
        if top.dep_ == "ccomp":  # "Please note that we …", or the first half of "A; B".
            return (
                top.i < top.head.i
                or (self.pronoun is not None and directly_negated(top, self.phrases.words))
                or top.head.lemma_ in WORDS["vouching"]
                or self.phrases.words[self.clause_start - 1] == ","
            )
        if top.dep_ == "advcl":
            return bool(
                marks & {"although", "though", "while", "because", "as", "since", "so"}
            ) or (self.pronoun is not None and not marks)
        return top.dep_ in ("ROOT", "conj", "parataxis", "dep") or (
            self.pronoun is not None
            and (
                top.dep_ != "relcl"
                or any(c.dep_ == "dobj" and c.i > self.first for c in self.children)
            )
        )

    @cached_property
    def is_plainly_negated(self) -> bool:
        """Whether the denial is of this verb, and not only inherited from a clause around it."""
        inherited = (
            verb
            for verb, above in zip(self.chain, self.chain[1:], strict=False)
            if directly_negated(above, self.phrases.words)
        )
        return directly_negated(self.tokens[0], self.phrases.words) or all(
            v.dep_ in ("conj", "pcomp") or v.head.lemma_ in WORDS["pass_denial"] for v in inherited
        )

    @cached_property
    def is_conditional(self) -> bool:
        """Whether the verb is inside an if-clause."""
        return any(
            c.lower_ in _CONDITIONALS
            and c.dep_ in ("mark", "aux")
            and c.i < verb.i
            and self.phrases.words[self.clause_start - 1] != ","  # "Except as stated, we …"
            and (c.dep_ == "mark" or c.i <= self.clause_start)
            for verb in (*self.tokens, *self.chain)
            for c in verb.children
        )

    @cached_property
    def is_asserted(self) -> bool:
        if "?" in self.phrases.words[-2:]:
            opening = self.phrases.words[0]
            return (opening == "who" and self.first < 3) or (
                self.phrases.answered_no and opening in ("do", "does", "will")
            )
        words = self.phrases.words
        if (
            "would" in words[self.clause_start : self.first]
            and not {"if", "were", "should"}.isdisjoint(words[: self.clause_start])
            and not self.negated
        ):
            return False
        lead = self.phrases.text(min(self.clause_start - 6, self.first - 8), self.first + 1)
        own = self.phrases.text(self.clause_start, self.first + 1)
        lead = re.split(r"[;:,] |\b(?:but|and) ", lead[: len(lead) - len(own)])[-1] + re.sub(
            r", whether [^,]*,", "", own
        )
        return not ENGLISH.cues["unasserted"].search(
            lead.replace(" n't", "n't").replace("can not", "cannot").replace(" - ", "-")
        )

    @cached_property
    def clause_end(self) -> int:
        rest = self.phrases.text(self.last, len(self.phrases.words)) + " "
        found = next(
            (
                m
                for m in _BREAK.finditer(rest)
                if not re.match(
                    r"\S* ?but (?:is |are )?not limited|, however ,|however ,|: |so that|so ",
                    rest[m.start() :],
                )
                or (m[0].endswith("so ") and not rest[m.end() :].startswith("that"))
            ),
            None,
        )
        return self.last + len(rest[: found.start()].split()) if found else len(self.phrases.words)


def lemma(token: Token) -> str:
    """Also for verbs that the tagger took for nouns."""
    found = token.lemma_.lower()
    return found if found in ENGLISH.verbs else singular(token.lower_)


def _governor(verb: Token) -> Token | None:
    head = verb.head
    if verb.dep_ in ("conj", "xcomp", "advcl", "dep") and head.pos_ in ("VERB", "AUX"):
        return head
    if verb.dep_ == "xcomp" and head.pos_ == "ADJ":  # "are able to collect"
        return head.head
    if verb.dep_ == "pcomp":  # "by collecting", "in the business of selling"
        return next((a for a in verb.ancestors if a.pos_ in ("VERB", "AUX")), None)
    if verb.dep_ in ("acl", "relcl") and verb.i and verb.nbor(-1).lower_ == "to":
        return next((a for a in head.ancestors if a.pos_ in ("VERB", "AUX")), None)
    return None
