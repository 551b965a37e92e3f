"""Lists, and the lexico-syntactic patterns that make their items kinds of something.

Lists are read from left to right, because parsers often misplace the items of a long one.
"""

import re

from privcore.policy.extract.clauses import Mention
from privcore.policy.extract.english.phrases import Phrase, Phrases
from privcore.policy.ontology.terms import INFORMATION, WE, Label

_AND = r"(?:and / or|and/or|and|or|nor|&|/|as well as|along with|together with|plus|but also)"
_NEXT_ITEM = re.compile(
    rf"(?:\" )?(?:\) )?(?:[,;](?: \")?(?: {_AND})?|{_AND})(?: , [\w ]{{3,25}} ,| also| even"
    rf"| \( \w{{1,3}} \)| \")*"
)
_NOT_LIMITED = (
    r"(?:(?: ,| \()?(?: but)?(?: is| are)? (?:not limited to|without limitation)(?: ,| \))?)?"
)
_EXAMPLES = re.compile(
    r"\b(?:such as|including|especially|particularly|in particular|e\.? ?g\.?|i\.? ?e\.?"
    r"|for example|for instance|like|namely|specifically|meaning"
    rf"|(?:which|that) (?:(?!not|never)\w+ ){{0,2}}includes?){_NOT_LIMITED}(?: [,:.])?(?: \")?$"
)
_DEFINES = re.compile(
    r"\b(?:includes?|means?|refers? to|consists? of|comprises?|covers?|is defined as"
    rf"|encompass(?:es)?|contains?|(?:is|are)(?= :)){_NOT_LIMITED}(?: [,:])?$"
)
_OWNED = re.compile(
    r"|that|of|for|from|on|in|at|to|with|associated with|used|(?:that )?you \w+(?: \w+)?"
)
_HARMLESS = re.compile(
    r"(?:[\",(:–—-] ?|\) ?|(?:about|from|of) (?:you|\w+s) ?|(?:may|also|can|will|collected) ?"
    r"|(?:that )?(?:we|you) (?:may )?\w+(?: (?:to |from |about )?(?:us|you))? ?)*"
)
# What ties a list to a name given after it: 'A and B (together, "X")', "A and B count as X".
_CALLED = re.compile(
    r'(?:\( (?:(?:together|collectively) (?:, )?)?(?:the |your )?"'
    r'|counts? as|constitutes?|(?:is|are)(?: called| considered| treated as)?)(?: ")?'
)
_KINDS = (Label.DATA, Label.ENTITY)


def arrange(phrases: Phrases) -> list[tuple[Mention, Mention]]:
    """Set each phrase's siblings and host. Returns the is-a pairs, narrower first."""
    lists = _lists(phrases)
    pairs: list[tuple[Phrase, Phrase]] = []
    for position, items in enumerate(lists):
        _share_label(phrases, items)
        first, last = items[0], items[-1]
        if found := _host(phrases, items):
            host, defines = found
            for item in items:
                if item.label is Label.OTHER and defines:
                    phrases.relabel(item, host.label)
                if item.label is host.label:
                    item.host = host
                    host.mention.refers_back &= not defines
                    host.mention.examples.append(item.mention)
                    pairs += [(item, host)] * defines
        if "other" in phrases.words[last.first : last.first + 2]:  # "X and other Y"
            pairs += [(item, last) for item in items[:-1]]
        if position and first.label is Label.DATA and first.mention.term.name.endswith(INFORMATION):
            earlier = lists[position - 1]
            if _CALLED.fullmatch(phrases.text(earlier[-1].last, first.first)):
                pairs += [(item, first) for item in earlier]
    return [(narrower.mention, broader.mention) for narrower, broader in pairs]


def _lists(phrases: Phrases) -> list[list[Phrase]]:
    lists: list[list[Phrase]] = []
    for position, phrase in enumerate(phrases.all):
        earlier = _continued(phrases, position) if position else None
        phrase.siblings = earlier.siblings if earlier else []
        phrase.siblings.append(phrase)
        if not earlier:
            lists.append(phrase.siblings)
    return lists


def _continued(phrases: Phrases, position: int) -> Phrase | None:
    """The phrase whose list this one continues, looking past a bracket or a short tail."""
    before, phrase = phrases.all[position - 1 : position + 1]
    gap = phrases.text(before.last, phrase.first)
    starts_clause = any(
        h.dep_.startswith("nsubj") and h.head.i >= phrase.last - 1 for h in phrase.heads
    )
    in_subject = any(
        h.dep_ in ("nsubj", "nsubjpass", "nmod", "ROOT") for s in before.siblings for h in s.heads
    )
    if starts_clause and not in_subject:
        return None
    if ")" in gap.split():  # Go back to the item before the bracket.
        opened = max((i for i in range(phrase.first) if phrases.words[i] == "("), default=-1)
        outer = next((p for p in phrases.all if p.last == opened and _alike(p, phrase)), None)
        return outer if _NEXT_ITEM.fullmatch(gap[gap.rindex(")") :]) else None
    owner = _owner(phrases, position - 1) if phrase.label is Label.DATA else None
    if _NEXT_ITEM.fullmatch(gap):
        return (
            before
            if _alike(before, phrase) and not (owner and before.label is Label.OTHER)
            else owner
        )
    if re.fullmatch(rf"\w+(?: \w+)? (?:{_NEXT_ITEM.pattern})", gap):
        if before.label is phrase.label is Label.DATA:
            return before  # "pages viewed, and links"
        return owner if before.label is Label.USER else None
    return None


def _owner(phrases: Phrases, position: int) -> Phrase | None:
    """For "your device" in "the model of your device", the model."""
    for at in range(position, max(position - 3, 0), -1):
        earlier, later = phrases.all[at - 1], phrases.all[at]
        if not _OWNED.fullmatch(phrases.text(earlier.last, later.first)):
            return None
        if earlier.label is Label.DATA:
            return earlier
    return None


def _alike(one: Phrase, other: Phrase) -> bool:
    labels = {one.label, other.label} - {Label.OTHER}
    return len(labels) < 2 or labels == {Label.ENTITY, Label.USER}


def _share_label(phrases: Phrases, items: list[Phrase]) -> None:
    """An unknown item among data is data."""
    known = [item.label for item in items if item.label in _KINDS and item.mention.term.name != WE]
    for item in items if known else ():
        if (
            item.label in (Label.OTHER, Label.ENTITY)
            and item.label is not known[0]
            and not item.mention.refers_back
        ):
            phrases.relabel(item, known[0])


def _host(phrases: Phrases, items: list[Phrase]) -> tuple[Phrase, bool] | None:
    """What a list gives examples of, and whether it surely defines that."""
    start = max(items[0].first - 14, 0)
    lead = phrases.text(start, items[0].first)
    cue = _EXAMPLES.search(lead) or _DEFINES.search(lead) or re.search(r"(?:[(:–—]|\bas)$", lead)
    if not cue or re.search(r"(?:not|n't|never|no) (?:\w+ )?$", lead[: cue.start()]):
        return None
    at = start + len(lead[: cue.start()].split())
    before = [p for p in phrases.all if p.last <= at and p.mention.term.name != WE]
    labels = {item.label for item in items} & set(_KINDS) or set(_KINDS)
    for p in before if cue.re is _DEFINES else ():
        quoted = phrases.text(p.last, p.last + 1) == '"'
        if any(h.head.i in (at, at - 1) and h.dep_.startswith("nsubj") for h in p.heads) or (
            quoted and p.last + 1 == at
        ):
            if quoted and p.label is Label.OTHER and Label.DATA in labels:
                phrases.relabel(p, Label.DATA)
            return (p, True) if p.label in labels else None
    host = next((p for p in reversed(before[-12:]) if p.label in labels), None)
    if not host:
        return None
    adjacent = bool(_HARMLESS.fullmatch(phrases.text(host.last, at)))
    alike = any(item.label is host.label for item in items)
    if cue[0] == "as":  # "such X as Y"
        such = "such" in phrases.words[host.first - 1 : host.last]
        return (host, True) if adjacent and such else None
    if cue[0] in "(:–—":
        return (
            (host, adjacent and len(items) > 1) if alike and (adjacent or cue[0] == ":") else None
        )
    return (host, adjacent) if adjacent or alike else None
