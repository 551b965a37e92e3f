"""Train data/policy/ner, the recognizer of data objects and entities.

Labels come from PolicyIE's spans, and weakly from policies: phrases that the lexicon knows, and the
unknown ones listed beside them, which is how the model learns terms that the lexicon lacks. The
last fifth of the PolicyIE file is never read, so that it can serve as a test.
"""

import argparse
import json
import random
import shutil
from collections.abc import Iterator
from pathlib import Path

import spacy
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import fix_random_seed

from privcore.policy.document.corpus import policies_in
from privcore.policy.document.sentences import Sentence, split_sentences
from privcore.policy.extract.english.chunks import WORDS
from privcore.policy.extract.english.hyponyms import arrange
from privcore.policy.extract.english.phrases import Phrases
from privcore.policy.extract.english.pipeline import RECOGNIZER, parse
from privcore.policy.ontology.terms import WE, Label

WEAK_SENTENCES = 12_000
EPOCHS = 3
MODEL = {
    "@architectures": "spacy.TransitionBasedParser.v2",
    "state_type": "ner",
    "extra_state_tokens": False,
    "hidden_width": 48,
    "maxout_pieces": 2,
    "use_upper": True,
    "tok2vec": {
        "@architectures": "spacy.HashEmbedCNN.v2",
        "pretrained_vectors": None,
        "width": 64,
        "depth": 2,
        "embed_size": 4000,
        "window_size": 1,
        "maxout_pieces": 2,
        "subword_features": True,
    },
}


def tags(doc: Doc, gold: list[str]) -> list[str]:
    phrases = Phrases(Sentence(doc.text, 0, len(doc.text), 0), doc)
    arrange(phrases)
    spans = [(at, at + len(text)) for text in gold if (at := doc.text.find(text)) >= 0]
    found = ["O"] * len(doc)
    for phrase in phrases.all:
        mention, label = phrase.mention, phrase.label
        if label is Label.OTHER and any(
            mention.start <= start < mention.end <= end for start, end in spans
        ):
            label = Label.DATA
        first = phrase.first
        while first < phrase.last - 1 and phrases.words[first] in WORDS["fillers"]:
            first += 1
        if label in (Label.DATA, Label.ENTITY) and mention.term.name != WE:
            inner = [f"B-{label}", *[f"I-{label}"] * (phrase.last - first - 2), f"L-{label}"]
            found[first : phrase.last] = inner if phrase.last - first > 1 else [f"U-{label}"]
    return found


def weak_sentences(corpus: Path, draw: random.Random) -> Iterator[str]:
    """Sentences rich in lists, a few from each policy."""
    for text in policies_in(corpus):
        sentences = [s.text for s in split_sentences(text) if 40 < len(s.text) < 400]
        lists = [
            s
            for s in sentences
            if s.count(",") > 2 and any(w in s for w in ("collect", "such as", "includ", "share"))
        ]
        yield from draw.sample(lists, min(len(lists), 6))
        yield from draw.sample(sentences, min(len(sentences), 2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("policyie", type=Path, help="JSON Lines with text and statements")
    parser.add_argument("corpus", type=Path, help="a folder of policies, or JSON Lines with text")
    args = parser.parse_args()
    fix_random_seed(0)
    draw = random.Random(0)
    rows = [json.loads(line) for line in args.policyie.read_bytes().splitlines()]
    labelled = {
        r["text"]: [s["data_text"] for s in r["statements"]]
        for r in rows[: len(rows) * 4 // 5]
        if r["statements"]
    }
    held_out = {row["text"] for row in rows[len(rows) * 4 // 5 :]}
    weak = [
        text for text in dict.fromkeys(weak_sentences(args.corpus, draw)) if text not in held_out
    ]
    texts = [*labelled, *labelled, *draw.sample(weak, min(len(weak), WEAK_SENTENCES))]

    nlp = spacy.blank("en")
    nlp.add_pipe("ner", config={"model": MODEL})
    examples = [
        Example.from_dict(
            Doc(nlp.vocab, [t.text for t in doc], [bool(t.whitespace_) for t in doc]),
            {"entities": tags(doc, labelled.get(text, []))},
        )
        for text, doc in zip(texts, parse(texts, recognize=False), strict=True)
    ]
    optimizer = nlp.initialize(lambda: examples[:500])
    for epoch in range(EPOCHS):
        draw.shuffle(examples)
        losses: dict[str, float] = {}
        for at in range(0, len(examples), 32):
            nlp.update(examples[at : at + 32], drop=0.2, sgd=optimizer, losses=losses)
        print(f"epoch {epoch + 1}: loss {losses['ner']:.0f}", flush=True)
    shutil.rmtree(RECOGNIZER, ignore_errors=True)
    # Only weights ship: the vocabulary would list the corpus's words.
    nlp.to_disk(RECOGNIZER, exclude=["vocab", "tokenizer"])


if __name__ == "__main__":
    main()
