"""A reviewer's own decision on a promise, which prevails over privcore's."""

from dataclasses import dataclass
from typing import Literal

from privcore.policy.promises.weighing import Promise

Mark = Literal["broken", "fine"]
Standing = Literal["broken", "doubtful", "not checked", "no clash", "fine"]
STANDINGS: tuple[Standing, ...] = ("broken", "doubtful", "not checked", "no clash", "fine")


@dataclass(frozen=True)
class ReviewedPromise:
    promise: Promise
    mark: Mark | None = None
    note: str = ""

    @property
    def standing(self) -> Standing:
        if self.mark:
            return self.mark
        if self.promise.status == "unmatched":
            return "no clash" if self.promise.checked else "not checked"
        return "broken" if self.promise.status == "contradicted" else "doubtful"
