"""A group of verbs: where its clause lies, and whether it is denied, or asserted at all."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from spacy.tokens import Token

from privcore.policy.extract.english.chunks import ENGLISH, WORDS
from privcore.policy.extract.english.negation import NEGATORS, directly_negated, shares_auxiliary
from privcore.policy.extract.english.phrases import Phrases
from privcore.policy.ontology.terms import singular

_CONDITIONALS = frozenset(("if", "unless", "whether", "until", "should", "before", "except"))
_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "expl")
_BREAK = re.compile(
    r"; |[–—] |(?:, )?\b(?:but(?! also| (?:is |are )?not limited)|however(?! ,)|although|though"
    r"|whereas|so(?! that)|because) |(?:, (?:and |or )?|\b(?:and|or) )(?=(?:we|you|they|it|our) )"
)


@dataclass(eq=False)
class Verbs:
    """Conjoined verbs that share their arguments, as in "sell, rent or trade"."""

    phrases: Phrases
    tokens: list[Token]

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
        if phrases.answered_no or directly_negated(self.tokens[0], words):
            return True
        if re.search(
            r"^no access|^neither\b|\bneither (?:to|with)\b",
            phrases.text(self.last, self.clause_end),
        ):
            return True
        if ENGLISH.found("permitted", phrases.text(self.first - 12, self.first)):
            return False
        opening = re.split(r"[;:]", phrases.text(self.clause_start - 8, self.clause_start))[-1]
        inverted = re.search(r"(?:will|do|does|shall|is|are|would|have|has)$", opening)
        own = re.split(" (?:,|and|but|that|you) ", phrases.text(self.first - 7, self.first))[-1]
        if ENGLISH.found("denial", own) or (inverted and ENGLISH.found("denial", opening)):
            return True
        for verb, above in pairwise(self.chain):
            apart = verb.dep_ == "conj" and not shares_auxiliary(verb, above, words)
            earlier = verb.dep_ == "advcl" and verb.i < above.i
            if apart or earlier or verb.head.lower_ in ("before", "after"):
                return False
            if verb.head.lower_ == "without" or directly_negated(above, words):
                return True
        top = self.chain[-1]  # "We do not allow advertisers to collect"
        allowed = top.dep_ == "ccomp" and top.head.lemma_ in WORDS["controlling"]
        return allowed and top.head.i < top.i and directly_negated(top.head, words)

    @cached_property
    def is_main(self) -> bool:
        """Whether this is what the sentence claims, and not a clause inside that."""
        top = self.chain[-1]
        while top.dep_ == "conj" and top.head.pos_ in ("VERB", "AUX"):
            top = top.head
        if top.dep_ == "ccomp":  # "Please note that we …", or the first half of "A; B".
            after_break = self.phrases.words[self.clause_start - 1] in (",", ":")
            return top.i < top.head.i or top.head.lemma_ in WORDS["vouching"] or after_break
        stated = self.pronoun is not None and top.dep_ != "relcl"
        return stated or top.dep_ in ("ROOT", "conj", "parataxis", "dep")

    @cached_property
    def is_plainly_negated(self) -> bool:
        """Whether the denial is of this verb, and not only inherited from a clause around it."""
        return directly_negated(self.tokens[0], self.phrases.words) or all(
            verb.dep_ in ("conj", "pcomp") or verb.head.lemma_ in WORDS["pass_denial"]
            for verb, above in pairwise(self.chain)
            if directly_negated(above, self.phrases.words)
        )

    @cached_property
    def is_conditional(self) -> bool:
        """Whether the verb is inside an if-clause."""
        return any(
            c.lower_ in _CONDITIONALS
            and c.dep_ in ("mark", "aux")
            and c.i < verb.i
            and self.phrases.words[self.clause_start - 1] != ","  # "Except as stated, we …"
            for verb in (*self.tokens, *self.chain)
            for c in verb.children
        )

    @cached_property
    def is_asserted(self) -> bool:
        if "?" in self.phrases.words[-2:]:
            return self.phrases.answered_no and self.phrases.words[0] in ("do", "does", "will")
        if "would" in self.phrases.words[self.clause_start : self.first] and not self.negated:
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
        found = _BREAK.search(rest)
        return self.last + len(rest[: found.start()].split()) if found else len(self.phrases.words)


def lemma(token: Token) -> str:
    """Also for verbs that the tagger took for nouns."""
    found = token.lemma_.lower()
    return found if found in ENGLISH.verbs else singular(token.lower_)


def _governor(verb: Token) -> Token | None:
    head = verb.head
    if verb.dep_ in ("conj", "xcomp", "advcl", "dep") and head.pos_ in ("VERB", "AUX"):
        return head
    # "By collecting", "are able to collect", "have no plan to sell".
    if verb.dep_ in ("pcomp", "xcomp") or (
        verb.dep_ in ("acl", "relcl") and verb.doc[verb.i - 1].lower_ == "to"
    ):
        return next((a for a in verb.ancestors if a.pos_ in ("VERB", "AUX")), None)
    return None
