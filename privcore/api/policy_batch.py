"""The policies that one reviewer has open. The judge reads them in the background."""

import hashlib
import threading
import weakref
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from privcore.api.policy_review import PolicyReview
from privcore.errors import PrivcoreError
from privcore.language import constant, current, said, tr
from privcore.policy.extract.english.model import ModelMissing
from privcore.policy.judge.models import is_installed
from privcore.policy.promises.scores import scores_from_json
from privcore.present.promise_text import left_to_read
from privcore.resources import SAMPLES

SAMPLE_POLICIES = {
    "Contradictory": "policy_contradictory.md",
    "Subtle": "policy_subtle.md",
    "Clean": "policy_clean.md",
    "Chinese": "policy_chinese.md",
}
SAMPLE_TITLES = {
    "Contradictory": constant("Contradictory"),
    "Subtle": constant("Subtle"),
    "Clean": constant("Clean"),
    "Chinese": constant("Chinese"),
}


@dataclass(eq=False, repr=False)
class PolicyFile:
    """Once it is read, it has a review or the reason why it has none."""

    name: str
    data: bytes
    encoding: str | None = None
    sample: str | None = None
    pasted: bool = False
    review: PolicyReview | None = None
    error: str = ""
    judge_error: str = ""
    progress: float = 0.0  # Of the judge.

    @property
    def waiting(self) -> bool:
        return not (self.review or self.error)

    @property
    def unjudged(self) -> bool:
        return self.review is not None and self.review.scores is None and not self.judge_error

    def read(self) -> None:
        file_name = SAMPLE_POLICIES[self.sample] if self.sample else self.name
        try:
            review = PolicyReview.of(self.data, file_name, self.encoding)
        except ModelMissing:  # No fault of the file's, so it stays waiting.
            raise
        except PrivcoreError as error:
            self.error = error.message
            return
        review.name = self.name
        if self.sample:
            stored = stored_scores(file_name, review.analysis.text)
            review.scores = scores_from_json(stored.read_text("utf-8")) if stored.exists() else None
        self.review = review

    def read_again(self, encoding: str | None) -> None:
        self.encoding, self.review, self.error, self.progress = encoding, None, "", 0.0


def stored_scores(file_name: str, text: str) -> Path:
    """Scores go by offsets, so the file's name holds a digest of the text that they are for."""
    digest = hashlib.sha256(text.encode()).hexdigest()[:8]
    return SAMPLES / "judged" / f"{Path(file_name).stem}-{digest}.json"


def _first_sample() -> str:
    return "Chinese" if current() == "zh" else "Contradictory"


class _Abandoned(Exception):
    """Nobody is waiting for the judge any more."""


class PolicyBatch:
    def __init__(self) -> None:
        self.files: list[PolicyFile] = []  # The reviewer's own.
        self._samples: dict[str, PolicyFile] = {}
        self._judging: threading.Thread | None = None
        self.open_sample(_first_sample())

    def open_sample(self, title: str) -> None:
        data = (SAMPLES / SAMPLE_POLICIES[title]).read_bytes()
        name = tr("{title} sample (fictional)", title=SAMPLE_TITLES[title])
        file = PolicyFile(name, data, sample=title)
        self.current = self._samples.setdefault(title, file)

    def add(self, name: str, data: bytes) -> PolicyFile:
        """A file that is open already keeps its marks."""
        same = (file for file in self.files if (file.name, file.data) == (name, data))
        if (file := next(same, None)) is None:
            self.files.append(file := PolicyFile(name, data))
        self.current = file
        return file

    def paste(self, text: str) -> None:
        data, pasted = text.encode(errors="replace"), [f for f in self.files if f.pasted]
        if (file := next((own for own in pasted if own.data == data), None)) is None:
            name = (
                tr("Pasted text {number}", number=len(pasted) + 1) if pasted else tr("Pasted text")
            )
            self.files.append(file := PolicyFile(name, data, "UTF-8", pasted=True))
        self.current = file

    def close(self, file: PolicyFile) -> None:
        self.files = [own for own in self.files if own is not file]
        if self.current is file and self.files:
            self.current = self.files[-1]
        elif self.current is file:
            self.open_sample(_first_sample())

    @property
    def every(self) -> list[PolicyFile]:
        """The one on show comes first."""
        return list(dict.fromkeys([self.current, *self.files]))

    @property
    def has_judge(self) -> bool:
        return is_installed()

    @property
    def unjudged(self) -> list[PolicyFile]:
        return [file for file in self.every if file.unjudged]

    def keep_judging(self) -> bool:
        """Start the judge if a policy needs it. Gives whether one does."""
        if not (self.unjudged and self.has_judge):
            return False
        if not (self._judging and self._judging.is_alive()):
            # A weak reference, so that a visitor who leaves frees the batch and stops the judge.
            self._judging = threading.Thread(
                target=_judge_all, args=(weakref.ref(self),), daemon=True
            )
            self._judging.start()
        return True

    def summary(self) -> pd.DataFrame:
        """A row for each file. An unchecked one gets no counts, which would read as clean."""
        rows: list[tuple[object, ...]] = []
        for file in self.files:
            if file.review and not (result := file.review.result).found_nothing_to_check:
                counts = (len(result.promises), result.counts["broken"], result.counts["doubtful"])
                rows.append((said(file.name), *counts, said(left_to_read(result))))
            else:
                problem = file.error or tr("No statements: not checked.")
                rows.append((said(file.name), None, None, None, said(problem)))
        return pd.DataFrame(
            rows,
            columns=[
                tr("File"),
                tr("Promises"),
                tr("Contradicted"),
                tr("Read to be sure"),
                tr("Problem"),
            ],
        )


def _judge_all(batch: "weakref.ref[PolicyBatch]") -> None:
    while file := next(iter(getattr(batch(), "unjudged", ())), None):

        def report(done: float, file: PolicyFile = file) -> None:
            if file not in getattr(batch(), "every", ()):
                raise _Abandoned
            file.progress = done

        try:
            if review := file.review:
                review.run_judge(report)
        except _Abandoned:
            pass
        except PrivcoreError as error:
            file.judge_error = error.message
        except Exception:  # Or the page would start the judge again for ever.
            file.judge_error = tr(
                "The judge failed on this policy. The server's output has the cause."
            )
            raise
