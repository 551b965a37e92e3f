"""The stock parser, with the domain's own entity recognizer in place of the stock one."""

import re
import threading
from collections.abc import Sequence
from functools import cache

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from privcore.policy.extract.english.model import ModelMissing, find_model
from privcore.policy.extract.english.word_substitutions import substitutions
from privcore.policy.ontology.terms import singular
from privcore.resources import POLICY_DATA

RECOGNIZER = POLICY_DATA / "ner"

_BUSY = threading.Lock()  # Visitors share the pipelines, which are not thread-safe.
# One character for one, so that offsets hold.
_PLAIN = str.maketrans("’‘“”•·", "''\"\";;")


@cache
def parser() -> Language:
    if (folder := find_model()) is None:
        raise ModelMissing
    return spacy.load(folder, exclude=["ner", "senter"])


@cache
def _recognizer() -> Language:
    return spacy.load(RECOGNIZER, vocab=parser().vocab, exclude=["vocab", "tokenizer"])


def parse(texts: Sequence[str], *, recognize: bool = True) -> list[Doc]:
    """Each text is one sentence."""
    with _BUSY:
        nlp = parser()
        written = [_tokens(nlp, text) for text in texts]
        shown = [_with_stand_ins(doc) for doc in written]
        docs = list(map(_restored, written, nlp.pipe(shown, batch_size=64)))
        return list(_recognizer().pipe(docs, batch_size=64)) if recognize else docs


def _tokens(nlp: Language, text: str) -> Doc:
    text = text.translate(_PLAIN)
    if text.isupper() and len(lowered := text.lower()) == len(text):  # Shouting hides the grammar.
        text = text[0] + lowered[1:]
    # A run of spaces would be a token, and confuse the parser.
    return nlp.make_doc(re.sub(r"(?<=\S) +", " ", text))


def _with_stand_ins(doc: Doc) -> Doc:
    if plain := substitutions(doc):
        words = [plain.get(token.i, token.text) for token in doc]
        doc = Doc(doc.vocab, words=words, spaces=[bool(token.whitespace_) for token in doc])
    for token in doc[1:]:
        token.is_sent_start = False
    return doc


def _restored(written: Doc, parsed: Doc) -> Doc:
    """The parse, on the words as written."""
    if parsed is written:
        return parsed
    words, spaces = [t.text for t in written], [bool(t.whitespace_) for t in written]
    lemmas = [
        shown.lemma_ if shown.text == word else singular(word.lower())
        for word, shown in zip(words, parsed, strict=True)
    ]
    return Doc(
        written.vocab,
        words,
        spaces,
        lemmas=lemmas,
        tags=[t.tag_ for t in parsed],
        pos=[t.pos_ for t in parsed],
        heads=[t.head.i for t in parsed],
        deps=[t.dep_ for t in parsed],
    )
