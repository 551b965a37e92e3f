"""Find pairs to label: those that the retriever, or the whole judge, takes for contradictions.

Each is written with the label "none", which a reader must then check.
"""

import json
import random
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from privcore.policy.document.sentences import split_sentences
from privcore.policy.judge.cross_encoder import log_odds
from privcore.policy.judge.judging import retrieve
from privcore.policy.judge.retrieval import Index, encode
from privcore.policy.promises.candidates import Candidates
from privcore.policy.promises.passages import Passage
from privcore.policy.promises.scores import shipped_settings
from scripts.judge.examples import DATA, LANGUAGES, Corpora, parser_for, records

Row = dict[str, Any]


def within(corpora: Corpora, language: str, policy: int, written: list[Row]) -> Iterator[Row]:
    """A policy's own pairs, with the decoys that were written for it planted at its end."""
    text = corpora.texts[language][policy]
    decoys = [row["decoy"] for row in written if row["source"][0] == policy][:6]
    candidates = Candidates.among(split_sentences("\n\n".join([text, *decoys])))

    def named(passage: Passage) -> str | list[int] | None:
        if passage.sentence.start >= len(text):
            return passage.text
        own = corpora.at(language, policy, passage.sentence.start)
        if (at := passage.sentence.text.find(passage.text)) >= 0 and own.text != passage.text:
            return [policy, own.sentence.start, at, at + len(passage.text)]
        return [policy, own.sentence.start] if own.text == passage.text else None

    for pair in retrieve(candidates, (), replace(shipped_settings(), most_read=3)):
        promise, practice = named(pair.promise), named(pair.practice)
        if pair.read and promise and practice:
            yield {
                "policy": policy,
                "promise": promise,
                "practice": practice,
                "relevance": pair.relevance,
            }


def across(corpora: Corpora, language: str, written: list[Row]) -> Iterator[Row]:
    """One policy's promise and another's practice. Real contradictions are too rare within one."""
    promises, practices = (
        [r["source"] for r in written if r["role"] == role] for role in ("promise", "practice")
    )
    index = Index(list(encode([corpora.at(language, *own).as_evidence for own in practices])))
    asking = encode([corpora.at(language, *own).as_evidence for own in promises])
    for promise, vectors in zip(promises, asking, strict=True):
        for n, relevance in index.nearest(vectors)[:2]:
            yield {
                "policy": promise[0],
                "promise": promise,
                "practice": practices[n],
                "relevance": relevance,
            }


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("language", choices=LANGUAGES)
    parser.add_argument(
        "--policies",
        type=int,
        nargs=2,
        metavar=("FROM", "TO"),
        help="of a fixed shuffle; else across policies",
    )
    parser.add_argument("--judge", action="store_true", help="add the cross-encoder's log odds")
    args = parser.parse_args()
    corpora, language = args.corpora, args.language
    written = [
        row
        for row in records(DATA / "written.jsonl")
        if row["language"] == language and "decoy" in row and not isinstance(row["source"], str)
    ]
    # Those with written pairs, which leaves out every policy that is kept for measuring.
    policies = sorted({row["source"][0] for row in written})
    policies = [n for n in policies if len(corpora.texts[language][n]) < 20_000]
    random.Random(0).shuffle(policies)
    batches = (
        (list(within(corpora, language, n, written)) for n in policies[slice(*args.policies)])
        if args.policies
        else [list(across(corpora, language, written))]
    )
    for rows in batches:
        rows = [{"language": language, **row, "label": "none"} for row in rows]
        if args.judge:
            texts = [(pair.promise, pair.practice) for pair in map(corpora.pair, rows)]
            rows = [row | {"log_odds": own} for row, own in zip(rows, log_odds(texts), strict=True)]
        for row in rows:
            print(json.dumps(row, ensure_ascii=False), flush=True)


if __name__ == "__main__":
    main()
