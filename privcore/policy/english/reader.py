"""From English sentences to clauses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from privcore.policy.clauses import Action, Branch, Clause, Mention, Reading
from privcore.policy.english.chunks import ENGLISH, WORDS
from privcore.policy.english.descriptions import mark_descriptions
from privcore.policy.english.hyponyms import arrange
from privcore.policy.english.owner import mark_names
from privcore.policy.english.phrases import Phrase, Phrases
from privcore.policy.english.pipeline import parse
from privcore.policy.english.positions import label_by_position
from privcore.policy.english.qualifiers import qualify
from privcore.policy.english.sieve import worth_parsing
from privcore.policy.english.standing import stands_alone
from privcore.policy.english.trees import Arc, ded_tree, match, patterns
from privcore.policy.english.verbs import Verbs, verb_groups
from privcore.policy.ontology import shipped
from privcore.policy.sentences import Sentence
from privcore.policy.terms import PERSONAL, TRACKER, WE, Label

_BARE_DENIAL = re.compile(
    r"(?i)(?:not|never) (?:collected|stored|shared|sold|disclosed|recorded|kept|requested"
    r"|asked for)\b[^.]*$"
)
_OPENS_VERBS = re.compile(
    r"(?i)\b(?:we|it)(?:['’]ll| (?:will|may|do|does|shall|promise to|won|don|doesn))?( not| never"
    r"|['’]t)?(?: ever| also)?(?: do)? ?[:…]$"
)
_KEEPS_SAFE = re.compile(
    r"^back\b|^(?:\w+ ){1,6}(?:private|secure|safe|confidential|accurate|up to date)\b"
)
_NO = re.compile(
    r"(?i)(?:(?:no|nope|never|absolutely not|(?:we|it) (?:do not|don['’]t|does not"
    r"|doesn['’]t))[,.! ]*)+"
)
_ELSEWHERE = re.compile(r"\b(?:on|under) their own (?:web ?)?(?:sites?|terms|privacy)")
_STAYS = re.compile(
    r"^(?:your|the) (?:\w+ )?(?:device|phone|computer|browser|handset|watch|machine)"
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
    definitions = list(map(arrange, parsed))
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
    if _BARE_DENIAL.match(sentence.text):
        return "The following data is "
    lead = (
        sentence.lead_in and sentence.header is None and _OPENS_VERBS.search(sentence.lead_in.text)
    )
    if not lead or sentence.text.split()[0].lower().strip(",") not in ENGLISH.verbs:
        return ""
    return "We do not " if lead[1] else "We "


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
    clauses = [clause for verbs in verb_groups(phrases) for clause in _clauses(verbs)]
    if ENGLISH.cues["housekeeping"].search(phrases.sentence.text):
        clauses = [clause for clause in clauses if not clause.presupposed]
    clauses += _trackers_used(phrases, clauses)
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


def _clauses(verbs: Verbs) -> Iterator[Clause]:
    if not verbs.is_asserted:
        return
    tree = ded_tree(verbs)
    label_by_position(verbs, tree)
    seen = set()
    for verb, verb_class, sense in verbs.actions:
        if verb == "engage" and "sale" not in verbs.phrases.words[verbs.last : verbs.last + 3]:
            continue
        if verb == "let" and not any(
            word in ("have", "see", "access")
            for word in verbs.phrases.words[verbs.last : verbs.last + 6]
        ):
            continue
        if (verb_class, sense) not in seen and (roles := match(verb_class, tree, patterns())):
            seen.add((verb_class, sense))
            action: Action = "share" if sense in ("share", "sell") else "collect"
            if clause := _clause(verbs, Clause(verb=verb, action=action, sense=sense), roles):
                yield clause


def _clause(verbs: Verbs, clause: Clause, roles: dict[str, list[Arc]]) -> Clause | None:
    def having(role: str) -> list[Phrase]:
        lists = (
            phrase.siblings[phrase.siblings.index(phrase) :] for _, phrase in roles.get(role, ())
        )
        return list(dict.fromkeys(item for items in lists for item in items))

    actors, data, recipients = having("actor"), having("data"), having("recipient")
    data = [phrase for phrase in data if phrase.label is Label.DATA]
    clause.negated = verbs.negated or any(
        phrase.denied for phrase in (*actors, *data[:1], *recipients[:1])
    )
    if (
        clause.sense == "store"
        and not clause.negated
        and _KEEPS_SAFE.search(verbs.phrases.text(verbs.last, verbs.last + 9))
    ):
        return None
    if clause.verb == "provide" and [arc.path for arc in roles.get("recipient", ())] == ["with"]:
        return None  # "Provide schools with notices" gives the schools something.
    if clause.verb == "leave" and not (
        clause.negated and _STAYS.search(verbs.phrases.text(verbs.last, verbs.last + 4))
    ):
        return None
    by_user = bool(actors) and all(phrase.label is Label.USER for phrase in actors)
    to_us = bool(recipients) and all(phrase.mention.term.name == WE for phrase in recipients)
    if by_user:
        asked = (
            any(
                verb.lemma_ in ("ask", "require", "request") and verb.tag_ != "VBN"
                for verb in (verbs.top.head, verbs.chain[-1].head)
                if verbs.top.dep_ != "conj"
            )
            or "must" in verbs.phrases.words[verbs.clause_start : verbs.first]
        )
        if (
            (clause.negated and (not asked or "must" in verbs.phrases.words))
            or ((recipients or _names_recipient(verbs)) and not to_us)
            or clause.sense == "sell"
            or (
                clause.verb in ("share", "send", "post", "add", "disclose", "transfer")
                and not (to_us or asked)
            )
        ):
            return None
        if not (asked or to_us) and verbs.tokens[0].tag_ == "VBG":
            return None  # Advice, as in "before providing your data".
        clause.sense = "ask" if asked else "collect"
    elif (
        verbs.is_conditional
        or _to_user(verbs, clause)
        or (clause.verb in WORDS["addressed"] and not recipients)
    ):
        return None
    elif (
        clause.verb in WORDS["vague_verbs"]
        and (clause.action == "share" or clause.verb in ("keep", "read", "note"))
        and not (recipients or clause.negated)
        and not any(map(_is_personal, data))
        and not (clause.verb == "keep" and all(p.last <= verbs.first for p in data))
    ):
        return None  # "We send emails" and "we provide information" pass nothing on.
    if (
        not recipients
        and clause.verb in ("upload", "sync")
        and all(p.mention.term.name == WE for p in actors)
    ):
        to_us = True
    if recipients and re.fullmatch(
        r"(?i)your (?:\w+ )?(?:account|profile)", recipients[0].mention.text
    ):
        to_us = True
    if by_user or to_us:
        clause.action, actors, recipients = "collect", [], []
        clause.sense = "ask" if clause.sense == "ask" else "collect"
    if (
        clause.action == "collect"
        and _ELSEWHERE.search(verbs.phrases.text(verbs.last, verbs.clause_end))
        and all(p.mention.term.name == WE for p in actors)
    ):
        return None
    sources = having("source")
    if actors and any(p.mention.term.name == WE for p in sources):  # "They receive it from us."
        clause.action, actors, recipients = "share", sources, actors
        clause.sense = "sell" if clause.verb in ("buy", "purchase") else "share"
    elif clause.verb in ("buy", "purchase"):
        return None
    placed = [*actors, *data, *recipients, *(() if clause.negated else sources)]
    clause.qualifiers, excepted = qualify(verbs, placed, clause.negated)
    if clause.negated and (means := having("means")):
        clause.qualifiers = replace(clause.qualifiers, scope=means[0].mention.text)
    clause.actors = [phrase.mention for phrase in actors if phrase.label is Label.ENTITY]
    clause.data = [phrase.mention for phrase in data if phrase not in excepted]
    clause.recipients = [
        p.mention
        for p in recipients
        if p.label is Label.ENTITY and p not in excepted and p.mention.term.name != WE
    ]
    clause.excepted = [phrase.mention for phrase in excepted]
    clause.presupposed = any(arc.path == "antecedent" for arc in roles.get("data", ())) or (
        by_user and clause.sense != "ask"
    )
    antecedent = not verbs.opens_claim and any(
        arc.path == "antecedent" for arc in roles.get("data", ())
    )
    vague = (
        clause.action == "share"
        and not recipients
        and clause.verb not in ("share", "disclose")
        and clause.sense != "sell"
        and not clause.negated
    )
    clause.indirect = (
        antecedent
        or vague
        or not (verbs.is_main or by_user)
        or not verbs.is_plainly_negated
        or (by_user and not (to_us or clause.sense == "ask" or verbs.is_main))
    )
    in_passing = (
        not clause.negated
        and all(m.term.name == PERSONAL and not m.examples for m in clause.data)
        and bool(ENGLISH.cues["housekeeping"].search(verbs.phrases.sentence.text))
    )
    rest = verbs.phrases.text(verbs.clause_start, verbs.clause_end)
    clause.aggregated = bool(
        re.search(r"\b(?:anonymously|in (?:the |an? )?(?:aggregat|anonym|de - identif))", rest)
    )
    in_passing |= not clause.negated and bool(
        ENGLISH.cues["rights"].search(verbs.phrases.sentence.quoted)
    )
    clause.local = in_passing or not stands_alone(verbs, clause, data, placed)
    clause.tree = tuple(
        Branch(path, role, item.label, item.mention.text)
        for role, arcs in roles.items()
        for path, phrase in arcs
        for item in phrase.siblings
        if item.mention.text
    )
    return clause if clause.data else None


def _is_personal(phrase: Phrase) -> bool:
    mention = phrase.mention
    return (
        mention.refers_back
        or mention.owned
        or mention.announces
        or bool(re.search(r"(?i)\b(?:your?|personal|pii|user|record|log)", mention.text))
    )


def _names_recipient(verbs: Verbs) -> bool:
    return bool(
        re.search(
            r"\b(?:to|with) (?:the|a|an|other|any)\b",
            verbs.phrases.text(verbs.last, verbs.last + 8),
        )
    )


def _to_user(verbs: Verbs, clause: Clause) -> bool:
    """ "We send you information" shares nothing."""
    if clause.action != "share":
        return False
    following = verbs.phrases.text(verbs.last, verbs.clause_end)
    if clause.verb in ("send", "deliver") and re.match(
        r"(?:\w+ ){0,3}(?:e - mails?|emails?|messages?|communications?)\b(?! address)", following
    ):
        return not following.startswith("your")
    return bool(
        re.match(
            r"(?:you|users|customers)\b(?! '| personal)|(?:\S+ ){0,5}?(?:to|with) you\b", following
        )
    )
