"""Hold each promise against the few sentences that bear on it."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from privcore.policy.judge.cross_encoder import log_odds
from privcore.policy.judge.retrieval import Index, Vectors, encode, relevance
from privcore.policy.promises.candidates import Candidates, can_break, clause_pairs, texts_to_read
from privcore.policy.promises.passages import Passage
from privcore.policy.promises.scores import Score, Scores, Settings

_NEAREST = 3  # Sentences that are kept for a reviewer, whether or not they are read.
_MOST_LINKED = 5
_RETRIEVAL_SHARE = 0.2  # Of the time.


class Pair(NamedTuple):
    promise: Passage
    practice: Passage
    relevance: float
    read: bool


def judge(
    candidates: Candidates,
    linked: Collection[tuple[int, int]],
    settings: Settings,
    progress: Callable[[float], None] = lambda _: None,
) -> Scores:
    """`linked` are the offsets of sentences whose tuples clash. They are read however they rank."""
    pairs = list(
        retrieve(candidates, linked, settings, lambda done: progress(done * _RETRIEVAL_SHARE))
    )
    read = [pair for pair in pairs if pair.read]
    scores = {_offsets(pair): Score(round(pair.relevance, 3)) for pair in pairs}
    found = log_odds([texts_to_read(pair.promise, pair.practice) for pair in read])
    for done, (pair, own) in enumerate(zip(read, found, strict=True), 1):
        earlier = scores[_offsets(pair)].log_odds
        if earlier is None or own > earlier:  # A long sentence is read in parts.
            clause = pair.practice.text * (pair.practice.sentence is pair.promise.sentence)
            scores[_offsets(pair)] = Score(round(pair.relevance, 3), round(own, 2), clause)
        progress(_RETRIEVAL_SHARE + (1 - _RETRIEVAL_SHARE) * done / len(read))
    return scores


def retrieve(
    candidates: Candidates,
    linked: Collection[tuple[int, int]],
    settings: Settings,
    progress: Callable[[float], None] = lambda _: None,
) -> Iterator[Pair]:
    promises, practices = candidates.promises, candidates.practices
    if not (promises and practices):
        return
    vectors = _encoded([*promises, *practices], progress)
    index = Index([vectors[practice.as_evidence] for practice in practices])
    by_offset: dict[int, list[Passage]] = {}
    for practice in practices:
        by_offset.setdefault(practice.sentence.start, []).append(practice)
    by_rule: dict[int, list[Passage]] = {}
    for denial, statement in linked:
        by_rule.setdefault(denial, []).extend(by_offset.get(statement, ()))
    for promise in promises:
        own = vectors[promise.as_evidence]
        ranked = [
            (practices[n], near)
            for n, near in index.nearest(own)
            if can_break(promise, practices[n])
        ]
        pairs = {
            practice: Pair(
                promise,
                practice,
                near,
                rank < settings.most_read and near >= settings.least_relevance,
            )
            for rank, (practice, near) in enumerate(ranked[: max(_NEAREST, settings.most_read)])
        }
        clashing = (
            Pair(promise, practice, relevance(own, vectors[practice.as_evidence]), read=True)
            for practice in by_rule.get(promise.sentence.start, ())
        )
        for pair in sorted(clashing, key=lambda pair: -pair.relevance)[:_MOST_LINKED]:
            pairs[pair.practice] = pair
        yield from pairs.values()
        yield from (Pair(*clauses, 0.0, read=True) for clauses in clause_pairs(promise))


def _encoded(passages: Sequence[Passage], progress: Callable[[float], None]) -> dict[str, Vectors]:
    texts, vectors = list(dict.fromkeys(passage.as_evidence for passage in passages)), {}
    for text, own in zip(texts, encode(texts), strict=True):
        vectors[text] = own
        progress(len(vectors) / len(texts))
    return vectors


def _offsets(pair: Pair) -> tuple[int, int]:
    return pair.promise.sentence.start, pair.practice.sentence.start
