"""From English sentences to clauses."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.clauses import Branch, Clause, Mention, Qualifiers, Reading
from privcore.policy.extract.english.chunks import ENGLISH
from privcore.policy.extract.english.clauses import find_clauses
from privcore.policy.extract.english.descriptions import mark_descriptions
from privcore.policy.extract.english.grouping import verb_groups
from privcore.policy.extract.english.hyponyms import arrange
from privcore.policy.extract.english.owner import mark_names
from privcore.policy.extract.english.phrases import Phrases
from privcore.policy.extract.english.pipeline import parse
from privcore.policy.extract.english.sentence_filter import deemed_sale, worth_parsing
from privcore.policy.ontology.graph import shipped
from privcore.policy.ontology.terms import PERSONAL, TRACKER, WE, Label, Term

_BARE_PARTICIPLE = re.compile(
    r"(?i)(?:not |never |(?=\w+(?: (?:from|by|about|with) .*)?:$))(?:collected|stored|shared|sold"
    r"|disclosed|recorded|kept|requested"
    r"|asked for)\b[^.]*$"
)
_OPENS_VERBS = re.compile(
    r"(?i)(?:\b(?:we|it)(?:['’]ll| (?:will|may|do|does|shall))?|((?<!you) (?:will|do|does"
    r"|shall) (?:not|never)"
    r"|\bwe(?:['’]ll| promise to)? never|\bwe (?:won|don)['’]t))(?: ever| also)?(?: do)? ?[:…]$"
)
_NO = re.compile(
    r"(?i)(?:(?:no|nope|never|absolutely not|(?:we|it) (?:do not|don['’]t|does not"
    r"|doesn['’]t))[,.! ]*)+"
)
_RECIPIENT_LIST = re.compile(
    r"(?:\b(?:with|to)|recipients|parties|partners|providers|companies|entities"
    r"|organi[sz]ations)(?: \w+){0,2} ?:?$"
)
_NO_LIST = re.compile(
    r"\b(?:purposes?|reasons?|ways?|cases|circumstances|situations|instances|sources?|methods?"
    r"|when|if|order to|from|through|by|for|rights?|basis|bases|conditions|except"
    r"|unless)(?: (?:\w+ ){0,2}(?:below|follows))? ?:?$|\buse\b.* to :$"
)


def read(text: str, sentences: Sequence[Sentence]) -> list[Reading]:
    """A reading for each sentence."""
    chosen = worth_parsing(sentences)
    leads = list(map(_borrowed, chosen))
    texts = [
        lead + _lowered(s.text) if lead else s.text for lead, s in zip(leads, chosen, strict=True)
    ]
    parsed = list(map(Phrases, chosen, parse(texts), map(len, leads)))
    refused = {a for a, b in pairwise(sentences) if a.text.endswith("?") and _NO.fullmatch(b.text)}
    for phrases in parsed:
        phrases.answered_no = phrases.sentence in refused
    mark_names(text, parsed)
    mark_descriptions(text, parsed)
    definitions = [arrange(phrases) + _names_for_personal(phrases) for phrases in parsed]
    _spread_labels(parsed)
    readings = {p.sentence: _read(p, own) for p, own in zip(parsed, definitions, strict=True)}
    found = [readings.get(sentence) or Reading(sentence) for sentence in sentences]
    for reading in found:
        words = reading.sentence.text
        on_topic = (
            reading.clauses
            or words.endswith(":")
            or re.search("(?i)exception|include|apply|cover|information|data", words)
        )
        reading.carves_out = bool(on_topic and ENGLISH.cues["carve_out"].search(words))
    return found


def _lowered(text: str) -> str:
    return text.lower() if text.isupper() and text.isascii() else text[0].lower()[0] + text[1:]


def _borrowed(sentence: Sentence) -> str:
    """After "We will never:", the item "sell your data" needs that subject and denial."""
    if _BARE_PARTICIPLE.match(sentence.text):
        return "The following data is "
    lead = (
        sentence.lead_in and sentence.header is None and _OPENS_VERBS.search(sentence.lead_in.text)
    )
    if not lead or sentence.text.split()[0].lower().strip(",") not in ENGLISH.verbs:
        return ""
    return "We do not " if lead[1] else "We "


def _names_for_personal(phrases: Phrases) -> list[tuple[Mention, Mention]]:
    """As in: information that identifies a resident ("California Information")."""
    sentence = phrases.sentence
    found = ENGLISH.cues["identifying"].search(sentence.text)
    if not found or ENGLISH.cues["excludes"].search(sentence.text):
        return []
    names = [p for p in phrases.all if p.is_name and phrases.text(p.last, p.last + 1) == '"']
    if (
        len(names) != 1
        or names[0].label is not Label.DATA
        or names[0].mention.term.known
        or names[0].mention.aggregated
    ):
        return []
    return [(names[0].mention, Mention(sentence, *found.span(), Label.DATA, Term(PERSONAL)))]


def _spread_labels(parsed: Sequence[Phrases]) -> None:
    """What one sentence lists among data is data in the others too."""
    every = [(phrases, phrase) for phrases in parsed for phrase in phrases.all]
    names = {p.mention.term.name for _, p in every if p.host and p.label is Label.DATA}
    for phrases, phrase in every:
        if (
            phrase.label is Label.OTHER
            and " " in phrase.mention.term.name
            and phrase.mention.term.name in names
        ):
            phrases.relabel(phrase, Label.DATA)


def _read(phrases: Phrases, definitions: list[tuple[Mention, Mention]]) -> Reading:
    clauses = [clause for verbs in verb_groups(phrases) for clause in find_clauses(verbs)]
    if ENGLISH.cues["housekeeping"].search(phrases.sentence.text):
        clauses = [clause for clause in clauses if not clause.presupposed]
    clauses += _trackers_used(phrases, clauses) + _deemed_sales(phrases.sentence)
    mentions = [phrase.mention for phrase in phrases.all if not phrase.host]
    awaits = _awaited(phrases, clauses)
    kinds = [m for m in mentions if m.label is awaits and m.term.name != WE]
    defining = not (
        phrases.sentence.is_heading or ENGLISH.cues["excludes"].search(phrases.sentence.text)
    )
    defines = kinds[0] if len(kinds) == 1 and defining else None
    return Reading(phrases.sentence, mentions, clauses, definitions, awaits, defines)


def _trackers_used(phrases: Phrases, clauses: list[Clause]) -> list[Clause]:
    """Collecting "through cookies" is also using cookies."""
    if not clauses or any(clause.negated for clause in clauses):
        return []
    trackers = [
        item.mention
        for phrase in phrases.all
        if phrases.text(phrase.first - 3, phrase.first).endswith(
            ("through", "using", "via", "use of", "by")
        )
        for item in phrase.siblings
        if TRACKER
        in shipped(Label.DATA).ancestors(item.mention.term.parent or item.mention.term.name)
    ]
    tree = tuple(Branch("through", "data", Label.DATA, mention.text) for mention in trackers)
    return (
        [
            replace(
                clauses[0],
                verb="use",
                action="collect",
                sense="use",
                data=trackers,
                recipients=[],
                excepted=[],
                tree=tree,
            )
        ]
        if trackers
        else []
    )


def _deemed_sales(sentence: Sentence) -> list[Clause]:
    """ "This may be considered a sale" admits selling, though only in the law's sense."""
    if not (found := deemed_sale(sentence.text)):
        return []
    sold = Mention(sentence, *found.span(1), Label.DATA, Term(PERSONAL))
    legal = ENGLISH.cues["legal"].search(sentence.text)
    return [
        Clause(
            verb="sell",
            action="share",
            sense="sell",
            data=[sold],
            qualifiers=Qualifiers(exception=legal[0] if legal else ""),
            local=True,
            tree=(Branch("deemed", "data", Label.DATA, sold.text),),
        )
    ]


def _awaited(phrases: Phrases, clauses: list[Clause]) -> Label | None:
    text = phrases.text(0, len(phrases.words))
    if any(m.announces for clause in clauses for m in clause.recipients) and text[-1] != ".":
        return Label.ENTITY
    if not (text.endswith(":") or phrases.sentence.is_heading) or _NO_LIST.search(text):
        return None
    shares = any(
        clause.action == "share" and not all(m.announces for m in clause.data) for clause in clauses
    )
    return Label.ENTITY if shares and _RECIPIENT_LIST.search(text) else Label.DATA
