"""How far an exception reaches: "except as required by law" excuses no sharing with advertisers."""

import re

from privcore.policy.vocabulary import Vocabulary


def is_bounded(exception: str, words: Vocabulary) -> bool:
    """Whether it gives its grounds itself, and leaves no door open as consent or "see below" do."""
    return not any(
        words.cues[cue].search(exception) for cue in ("open_ended", "consent", "marketing")
    )


def is_mainly_legal(exception: str, words: Vocabulary) -> bool:
    legal, errand = (words.cues[cue].search(exception) for cue in ("legal_duty", "errand"))
    return bool(legal) and not errand and is_bounded(exception, words)


def is_only_legal(exception: str, words: Vocabulary) -> bool:
    """Whether every word of it is about legal duty or safety."""
    rest = words.cues["legal_wording"].sub("", exception)
    return is_mainly_legal(exception, words) and not re.search(r"\w", rest)
