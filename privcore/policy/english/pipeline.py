"""The stock parser, with the domain's own entity recognizer in place of the stock one."""

import re
import threading
from collections.abc import Sequence
from functools import cache

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from privcore.policy.english.model import ModelMissing, find_model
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
        docs = list(nlp.pipe((_tokens(nlp, text) for text in texts), batch_size=64))
        return list(_recognizer().pipe(docs, batch_size=64)) if recognize else docs


def _tokens(nlp: Language, text: str) -> Doc:
    text = text.translate(_PLAIN)
    if text.isupper() and len(lowered := text.lower()) == len(text):  # Shouting hides the grammar.
        text = text[0] + lowered[1:]
    # A run of spaces would be a token, and confuse the parser.
    doc = nlp.make_doc(re.sub(r"(?<=\S) +", " ", text))
    for token in doc[1:]:
        token.is_sent_start = False
    return doc
