"""Ask the judge whether giving a column to a recipient would break one of the policy's promises."""

from collections.abc import Sequence
from dataclasses import replace

from privcore.compliance.rulings import Ruling, Rulings
from privcore.language import constant
from privcore.policy.document.sentences import Sentence
from privcore.policy.judge.cross_encoder import log_odds
from privcore.policy.judge.retrieval import encode, relevance
from privcore.policy.ontology.terms import PUBLIC, Label, lexicon
from privcore.policy.promises.passages import Passage
from privcore.policy.promises.scores import Score, language_of, shipped_settings

_MOST_READ = 3
_UNSURE = constant("the judge finds that this may break the promise, so read it")


class PromiseCheck:
    """It remembers what it has read, as a page asks again on every click."""

    def __init__(self, promises: Sequence[Passage]) -> None:
        self._promises = dict(zip(promises, encode([p.as_evidence for p in promises]), strict=True))
        self._read: dict[tuple[str, str], list[tuple[float, Passage]]] = {}

    def tightened(self, rulings: Rulings, recipient: str) -> Rulings:
        """A ruling only gets stricter, and by no sentence that the rules have ruled on."""
        columns = [self._tightened(ruling, recipient) for ruling in rulings.columns]
        return replace(rulings, columns=columns, judged=True)

    def _tightened(self, ruling: Ruling, recipient: str) -> Ruling:
        if ruling.status == "denied" or ruling.data is None:
            return ruling
        for strength, promise in self._strengths(ruling.data, recipient):
            if promise.sentence is ruling.sentence:
                continue
            own = Ruling(
                column=ruling.column, data=ruling.data, status="denied", promise=promise.sentence
            )
            if shipped_settings().status(strength, promise.text) == "contradicted":
                return own
            if strength > 0 and ruling.sentence is None:  # Likelier than not, but no more.
                return replace(own, status=ruling.status, condition=_UNSURE)
        return ruling

    def _strengths(self, data: str, recipient: str) -> list[tuple[float, Passage]]:
        if (data, recipient) not in self._read:
            practices = {own: _practice(own, data, recipient) for own in ("en", "zh")}
            vectors = dict(zip(practices, encode(list(practices.values())), strict=True))
            near = {
                p: relevance(own, vectors[language_of(p.text)]) for p, own in self._promises.items()
            }
            nearest = sorted(near, key=near.__getitem__, reverse=True)[:_MOST_READ]
            found = log_odds([(p.as_promise, practices[language_of(p.text)]) for p in nearest])
            weigh, release = shipped_settings().strength, Sentence(practices["en"], 0, 0, line=-1)
            strengths = (
                (weigh(Score(near[promise], own), promise, release) or 0.0, promise)
                for promise, own in zip(nearest, found, strict=True)
            )
            self._read[data, recipient] = sorted(strengths, key=lambda own: -own[0])
        return self._read[data, recipient]


def _practice(language: str, data: str, recipient: str) -> str:
    """The sentence that the policy would need, to own up to this release."""
    if language == "en":
        if recipient == PUBLIC:
            return f"We publish your {data} on the internet."
        return f"We share your {data} with an outside {recipient}."
    data = lexicon(Label.DATA).chinese_label(data) or data
    if recipient == PUBLIC:
        return f"我们会在互联网上公开您的{data}。"
    recipient = lexicon(Label.ENTITY).chinese_label(recipient) or recipient
    return f"我们会向外部的{recipient}提供您的{data}。"
