"""Lists, and the lexico-syntactic patterns that make their items kinds of something.

Lists are read from left to right, because parsers often misplace the items of a long one.
"""

import re

from privcore.policy.extract.clauses import Mention
from privcore.policy.extract.english.chunks import WORDS
from privcore.policy.extract.english.phrases import Phrase, Phrases
from privcore.policy.ontology.terms import ABOUT_YOU, ANYONE, INFORMATION, WE, Label, singular

_AND = r"(?:and / or|and/or|and|or|nor|&|/|as well as|along with|together with|plus|but also)"
_NEXT_ITEM = re.compile(
    rf"(?:\" )?(?:\) )?(?:[,;](?: \")?(?: {_AND})?|{_AND})(?: , [\w ]{{3,25}} ,| also| even"
    rf"| possibly| optionally| \( \w{{1,3}} \)| \")*"
)
_NOT_LIMITED = (
    r"(?: ,| \()?(?: but)?(?: is| are)?(?: not limited to| without limitation| among others"
    r"| among other things)(?: ,| \))?"
)
_EXAMPLES = re.compile(
    r"(?:such as|including|especially|particularly|in particular|e\.? ?g\.?|i\.? ?e\.?"
    r"|for example|for instance|like|namely|specifically|meaning|by which we mean"
    r"|a term that (?:takes in|covers"
    r"|includes)|that is(?= ,)"
    r"|(?:which|that) (?:(?!not"
    rf"|never)\w+ ){{0,2}}includes?)(?:{_NOT_LIMITED})?(?: [,:.])?(?: \")?$"
)
_DEFINES = re.compile(
    r"(?:includes?|means?|denotes?|extends to|is our (?:name|term) for|refers? to|(?:construed"
    r"|understood|taken) (?:as including"
    r"|to mean|to include)"
    r"|consists? of|comprises?|covers?|is defined as"
    rf"|encompass(?:es)?|contains?|(?:is|are)(?= :)|(?<=\" )are to)(?:{_NOT_LIMITED})?(?: [,:])?$"
)
_OWNED = re.compile(
    r"(?:of|for|from|on|in|at|to|with|associated with|used|you \w+(?: \w+)?|that you \w+)"
)
_HARMLESS = re.compile(
    r"(?:[\",(:–—-] ?|\) ?|(?:about|from|of) (?:you|\w+s) ?|(?:that )?(?:we"
    r"|you) (?:may )?\w+(?: (?:to |from |about )?(?:us|you))? ?|collected ?|may ?|also ?|can ?"
    r"|will ?|might ?)*"
)
_CALLED = re.compile(
    r"(?:\( (?:(?:together|collectively|jointly|hereinafter) (?:, )?)?(?:referred to as )?(?:the "
    r'|your )?"?'
    r"|(?:all )?counts? as|(?:is|are) (?:what we call|(?:together |collectively )?(?:called"
    r"|referred to as|known as))"
    r"|(?:, )?(?:which )?we (?:collectively )?(?:call|refer to as)|(?:together )?(?:make up"
    r'|form)(?: your)?)(?: ?")? ?'
)
_KINDS = (Label.DATA, Label.ENTITY)


def arrange(phrases: Phrases) -> list[tuple[Mention, Mention]]:
    """Set each phrase's siblings and host. Returns the is-a pairs, narrower first."""
    lists = _lists(phrases)
    pairs: list[tuple[Mention, Mention]] = []
    for position, items in enumerate(lists):
        _share_label(phrases, items)
        if found := _host(phrases, lists[:position], items):
            host, defines = found
            for item in items:
                if item.label is Label.OTHER and (
                    defines or any(i.label is host.label for i in items)
                ):
                    phrases.relabel(item, host.label)
                if item.label is host.label:
                    item.host, host.mention.refers_back = (
                        host,
                        host.mention.refers_back and not defines,
                    )
                    host.mention.examples.append(item.mention)
                    pairs += [(item.mention, host.mention)] * defines
        last = items[-1]
        if (
            len(items) > 1 and "other" in phrases.words[last.first : last.first + 2]
        ):  # "X and other Y"
            if len(items) == 2 and items[0].mention.term.name in WORDS["not_data"]:
                items[0].mention.term = last.mention.term  # "Internet or other network activity"
            pairs += [
                (item.mention, last.mention) for item in items[:-1] if item.label is last.label
            ]
        pairs += _classed_as(phrases, lists[:position], items)
        pairs += _called(phrases, lists[:position], items)
    return [
        (narrower, broader)
        for narrower, broader in pairs
        if narrower.label in _KINDS
        and not narrower.refers_back
        and narrower.term.name not in (broader.term.name, INFORMATION, ABOUT_YOU, ANYONE, WE)
        and broader.term.name != WE
    ]


def _lists(phrases: Phrases) -> list[list[Phrase]]:
    lists: list[list[Phrase]] = []
    for position, phrase in enumerate(phrases.all):
        earlier = _continued(phrases, position)
        phrase.siblings = earlier.siblings if earlier else []
        phrase.siblings.append(phrase)
        if not earlier:
            lists.append(phrase.siblings)
    return lists


def _continued(phrases: Phrases, position: int) -> Phrase | None:
    """The phrase whose list this one continues, looking past a bracket or a short tail."""
    phrase = phrases.all[position]
    if not position:
        return None
    before = phrases.all[position - 1]
    gap = phrases.text(before.last, phrase.first)
    starts_clause = any(
        h.dep_ in ("nsubj", "nsubjpass") and h.head.i >= phrase.last - 1 for h in phrase.heads
    )
    if starts_clause and not any(
        h.dep_ in ("nsubj", "nsubjpass", "nmod", "ROOT") for s in before.siblings for h in s.heads
    ):
        pronoun = (
            phrase.label is Label.USER
            or phrase.mention.term.name == WE
            or phrase.mention.refers_back
        )
        if (
            pronoun
            or phrase.label is not before.label
            or len(before.siblings) == 1
            or phrases.words[phrase.last : phrase.last + 1]
            not in ([","], ["and"], ["or"], [")"], ["."])
        ):
            return None
    if ")" in gap.split():  # Go back to the item before the bracket.
        opened = max((i for i in range(phrase.first) if phrases.words[i] == "("), default=-1)
        outer = [p for p in phrases.all[:position] if p.last <= opened]
        rest = gap[gap.rindex(")") :]
        if outer and outer[-1].last == opened and _NEXT_ITEM.fullmatch(rest):
            return outer[-1] if _alike(outer[-1], phrase) else None
        return None
    if not _NEXT_ITEM.fullmatch(gap):
        tail = re.fullmatch(
            rf"(?:\( [^()]* \)|\w+ed|\w+ed (?:on|to|in)|you \w+) ({_NEXT_ITEM.pattern})", gap
        )
        trailing = (
            re.fullmatch(rf"\w+(?: \w+)? ({_NEXT_ITEM.pattern})", gap)
            and before.label is Label.USER
        )
        if not trailing:
            return before if tail and before.label is phrase.label is Label.DATA else None
    elif (_alike(before, phrase) or _amid_data(before, phrase, gap)) and not (
        before.label is Label.OTHER and phrase.label is Label.DATA and _owner(phrases, position - 1)
    ):
        return before
    owner = _owner(phrases, position - 1)
    return owner if owner and owner.label is phrase.label is Label.DATA else None


def _owner(phrases: Phrases, position: int) -> Phrase | None:
    """For "your device" in "the model of your device", the model."""
    for at in range(position, max(position - 3, 0), -1):
        earlier, later = phrases.all[at - 1], phrases.all[at]
        gap = phrases.text(earlier.last, later.first)
        if gap not in ("", "that") and not _OWNED.fullmatch(gap):
            return None
        if earlier.label is Label.DATA:
            return earlier
    return None


def _alike(one: Phrase, other: Phrase) -> bool:
    labels = {one.label, other.label}
    return len(labels - {Label.OTHER}) < 2 or labels == {Label.ENTITY, Label.USER}


def _amid_data(before: Phrase, phrase: Phrase, gap: str) -> bool:
    """In a long list of data, "employer" and "school" are data too."""
    data = sum(item.label is Label.DATA for item in before.siblings)
    stranger = phrase.label is not Label.USER and phrase.mention.term.name != WE
    return gap.startswith(",") and stranger and data >= 2


def _share_label(phrases: Phrases, items: list[Phrase]) -> None:
    """An unknown item among data is data."""
    known = next(
        (item.label for item in items if item.label in _KINDS and item.mention.term.name != WE),
        None,
    )
    for item in items:
        if (
            known
            and (item.label is Label.OTHER or (known is Label.DATA and item.label is Label.ENTITY))
            and not item.mention.refers_back
        ):
            phrases.relabel(item, known)


def _host(
    phrases: Phrases, earlier: list[list[Phrase]], items: list[Phrase]
) -> tuple[Phrase, bool] | None:
    """What a list gives examples of, and whether it surely defines that."""
    first = items[0]
    before = sorted(
        (p for own in earlier for p in own if p.last <= first.first), key=lambda p: p.last
    )
    if not before or first.label is Label.USER or first.mention.term.name == WE:
        return None
    start = max(first.first - 14, 0)
    lead = phrases.text(start, first.first)
    cue = _EXAMPLES.search(lead) or _DEFINES.search(lead) or re.search(r"(?:[(:–—]|\bas)$", lead)
    if (
        not cue
        or (cue.start() and lead[cue.start() - 1] != " ")
        or re.search(r"(?:not|n't|never|no) (?:\w+ )?$", lead[: cue.start()])
    ):
        return None
    at = start + len(lead[: cue.start()].split())
    before = [p for p in before if p.last <= at]
    labels = {item.label for item in items} & set(_KINDS) or set(_KINDS)
    hosts = [p for p in before[-12:] if p.label in labels and p.mention.term.name != WE]
    is_verb = bool(_DEFINES.search(lead)) and not _EXAMPLES.search(lead)
    subject = next(
        (
            p
            for p in before
            if is_verb
            and any(h.head.i in (at, at - 1) and h.dep_.startswith("nsubj") for h in p.heads)
        ),
        None,
    )
    if (
        subject
        and subject.label is Label.OTHER
        and Label.DATA in labels
        and (len(labels) == 1 or '"' in phrases.words[subject.last : subject.last + 1])
        and (
            subject.is_name
            or subject.mention.refers_back
            or '"' in phrases.words[subject.last : subject.last + 1]
        )
    ):
        phrases.relabel(subject, Label.DATA)
    if subject and subject.label in labels and subject.label in _KINDS:
        return subject, True
    defined = _defined(phrases, before, at)
    if (
        defined
        and Label.DATA in labels
        and (
            not hosts
            or bool(_DEFINES.search(lead))
            or hosts[-1].mention.term.name in (INFORMATION, ABOUT_YOU)
            or hosts[-1] is defined
        )
    ):
        phrases.relabel(defined, Label.DATA)
        return defined, True
    if before and _names_kind(phrases, before[-1], at, items) and _EXAMPLES.search(lead):
        phrases.relabel(before[-1], Label.DATA)
        return before[-1], True
    if not hosts or (is_verb and subject):
        return None
    host = hosts[-1]
    adjacent = bool(_HARMLESS.fullmatch(phrases.text(host.last, at)))
    if cue[0] == "as":  # "such X as Y"
        return (
            (host, True)
            if adjacent and "such" in phrases.words[host.first - 1 : host.last]
            else None
        )
    if cue[0] in "(:–—":
        named = phrases.words[first.first - 1 : first.first] == ['"'] or (
            len(items) == 1 and first.label is Label.OTHER
        )
        if (
            named
            or not (adjacent or cue[0] == ":")
            or all(item.label is Label.OTHER for item in items)
        ):
            return None
        return host, adjacent and len(items) > 1
    sure = adjacent or (phrases.text(before[-1].last, at) in ("", ",", "(") and before[-1] is host)
    return (host, bool(sure)) if sure or any(item.label is host.label for item in items) else None


def _names_kind(phrases: Phrases, phrase: Phrase, at: int, items: list[Phrase]) -> bool:
    """In "vitals, such as your pulse", the examples show that an unknown word is data."""
    return (
        phrase.label is Label.OTHER
        and phrases.text(phrase.last, at) in ("", ",", "(")
        and any(h.dep_ in ("dobj", "nsubj", "nsubjpass") for h in phrase.heads)
        and singular(phrases.words[phrase.last - 1]) not in WORDS["not_data"]
        and any(item.label is Label.DATA and item.mention.term.known for item in items)
    )


def _defined(phrases: Phrases, before: list[Phrase], at: int) -> Phrase | None:
    """The term in '"X" is any means of reaching you, for instance …'."""
    for phrase in before[:4]:
        after = phrases.text(phrase.last, min(phrase.last + 5, at + 1))
        quoted = after.startswith(('"', ', "'))
        if (
            re.match(
                r'(?:, )?(?:" )?(?:[,(] )?(?:means|meaning|we mean|refers to|is defined as|includes'
                r"|covers?|denotes|extends|is our"
                r"|shall|are to)\b",
                after,
            )
            or re.match(r'(?:" )?(?:is|are) (?:any|information|data)', after)
            or (quoted and re.match(r'" (?:is|are)\b', after))
        ):
            return (
                phrase
                if phrase.label is Label.DATA
                or ((quoted or phrase.is_name) and phrase.label is Label.OTHER)
                else None
            )
    return None


def _called(
    phrases: Phrases, earlier: list[list[Phrase]], items: list[Phrase]
) -> list[tuple[Mention, Mention]]:
    """A name given after its list: 'A and B (together, "X")', "A and B are what we call X"."""
    name = items[0]
    named = [own for own in earlier if own[0].mention.term.name != WE]
    if not named or name.label not in (Label.DATA, Label.OTHER) or not name.is_name:
        return []
    listed = named[-1]
    link = phrases.text(listed[-1].last, name.first)
    we_call = link in ('"', 'as "') and re.search(
        r"we (?:call|refer to|treat|regard|class)$", phrases.text(0, listed[0].first)
    )
    if listed[0].label is Label.ENTITY or not (we_call or _CALLED.fullmatch(link)):
        return []
    if name.label is not Label.DATA and not any(item.label is Label.DATA for item in listed):
        return []
    for item in (name, *listed):
        if item.label is Label.OTHER:
            phrases.relabel(item, Label.DATA)
    return [(item.mention, name.mention) for item in listed if item.label is Label.DATA]


def _classed_as(
    phrases: Phrases, earlier: list[list[Phrase]], items: list[Phrase]
) -> list[tuple[Mention, Mention]]:
    """ "IP addresses are personal data", and "we treat them as personal data"."""
    broader = items[0]
    if (
        not earlier
        or broader.label is not Label.DATA
        or not broader.mention.term.name.endswith(INFORMATION)
    ):
        return []
    narrower = earlier[-1]
    link = phrases.text(narrower[-1].last, broader.first).strip('" ')
    treated = link in ("as", "to be") and re.search(
        r"(?<!not )(?:treat|consider|regard|classify)s?$",
        phrases.text(narrower[0].first - 2, narrower[0].first),
    )
    if treated or re.fullmatch(
        r"(?:is|are|counts? as|constitutes?)(?: (?:considered|treated as|deemed))?(?: to be)?", link
    ):
        return [(item.mention, broader.mention) for item in narrower if item.label is Label.DATA]
    return []
