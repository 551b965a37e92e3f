"""How far an exception reaches: "except as required by law" excuses no sharing with advertisers."""

import re

from privcore.policy.vocabulary import Vocabulary


def is_bounded(exception: str, words: Vocabulary) -> bool:
    """Whether its grounds are legal duty or running the service, and it leaves no door open."""
    cues = words.cues
    return bool(
        cues["legal_duty"].search(exception) or cues["errand"].search(exception)
    ) and not any(cues[cue].search(exception) for cue in ("open_ended", "consent", "marketing"))


def is_mainly_legal(exception: str, words: Vocabulary) -> bool:
    return is_bounded(exception, words) and not words.cues["errand"].search(exception)


def is_only_legal(exception: str, words: Vocabulary) -> bool:
    """Whether every word of it is about legal duty or safety."""
    rest = words.cues["legal_wording"].sub("", exception)
    return is_mainly_legal(exception, words) and not re.search(r"\w", rest)
