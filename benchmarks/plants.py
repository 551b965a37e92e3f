"""Score the promises found in whole policies into which contradictions and decoys were planted."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from privcore.policy.promises.scores import STATUSES
from privcore.policy.promises.weighing import Promise

Plant = Mapping[str, Any]  # Its "text" and its "label", which is "contradiction" or "none".


def is_plant(sentence: str, plant: Plant) -> bool:
    sentence, text = ("".join(own.split()) for own in (sentence, plant["text"]))
    return text[:30] in sentence or (len(sentence) > 15 and sentence in text)


def score(cases: Iterable[tuple[Sequence[Plant], Sequence[Promise]]]) -> dict[str, float]:
    """A promise counts for a plant that it is, or that is among its first three sentences."""
    counts, policies = Counter[tuple[str, str]](), 0
    for plants, promises in cases:
        policies += 1
        found = dict.fromkeys(range(len(plants)), STATUSES[2])
        for promise in (own for own in promises if own.status != "unmatched"):
            texts = [promise.sentence.text, *(e.sentence.text for e in promise.evidence[:3])]
            hit = [n for n, plant in enumerate(plants) if any(is_plant(t, plant) for t in texts)]
            counts["other", promise.status] += not hit
            found |= {n: min(found[n], promise.status, key=STATUSES.index) for n in hit}
        counts.update((plants[n]["label"], status) for n, status in found.items())
    real, decoys, others = (
        [counts[label, status] for status in STATUSES]
        for label in ("contradiction", "none", "other")
    )
    return {
        "f1": 2 * real[0] / (sum(real) + real[0] + decoys[0]),
        "recall": real[0] / sum(real),
        "precision": real[0] / max(real[0] + decoys[0], 1),
        "others": others[0] / policies,
        "shown": sum(real[:2]) / sum(real),
        "decoys_shown": sum(decoys[:2]) / sum(decoys),
        "others_shown": sum(others[:2]) / policies,
    }
