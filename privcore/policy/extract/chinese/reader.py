"""From Chinese sentences to clauses."""

import re
from collections.abc import Sequence

from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.chinese.clauses import find_clauses
from privcore.policy.extract.chinese.phrases import (
    CHINESE,
    CUES,
    EXAMPLES,
    definitions_in,
    is_placed,
    noun_list,
)
from privcore.policy.extract.chinese.subjects import find_owner
from privcore.policy.extract.clauses import Mention, Qualifiers, Reading
from privcore.policy.extract.tables import listed_clause
from privcore.policy.ontology.terms import THIRD_PARTY, Label, Term
from privcore.policy.vocabulary import simplified

_FIELD = re.compile(r"([^，。：:]{2,14})[:：]\s*(?=\S)")
_OPENS_LIST = re.compile(
    r"(?:(?:信息|数据|内容|资料|第三方|伙伴|机构|SDK)(?:类型|种类)?(?:主要|可能)?(?:包括|如下"
    r"|有)?(?:但不限于)?|收集|获取|采集|包括)[：:]$"
)
_DEFINED = re.compile(
    r"(?:[^，。“]{0,10}?(?:所[称指说]的?|中的|[：:])"
    r"|[^。“]{0,12}(?=“))?[“「]?([^，。“”：:]{2,12}?)[”」]?[，,：:]?"
    r"(?:是指|系指|指的是|的意思是|说的是|是对(?=.*[总统]称)|指(?![纹标定导示南引令])"
    r"|即(?![时使可将])"
    r"|(?<=[”」，])(?=涵盖|包[括含]))"
)


def read(sentences: Sequence[Sentence]) -> list[Reading]:
    owner = find_owner("\n".join(simplified(sentence.text) for sentence in sentences))
    partner: Mention | None = None  # After "SDK名称：…", who the next fields are about.
    readings = []
    for sentence in sentences:
        field = _FIELD.match(simplified(sentence.text))
        key = field[1] if field else ""
        if field and CUES["recipient_column"].search(key):
            partner = _partner(sentence, field.end())
        elif (
            partner
            and not field
            and sentence.line != partner.sentence.line
            and len(sentence.text) > 30
        ):
            partner = None
        if (
            field
            and partner
            and CUES["data_column"].search(key)
            and not re.search("目的|方式|链接|政策", key)
        ):
            readings.append(_field(sentence, field, partner))
        else:
            readings.append(_read(sentence, owner))
    return readings


def _partner(sentence: Sentence, start: int) -> Mention:
    end = start + len(re.split("[，。；（(]", sentence.text[start:])[0])
    named = noun_list(sentence, start, end, Label.ENTITY, sure=True)
    return named[0] if named else Mention(sentence, start, end, Label.ENTITY, Term(THIRD_PARTY))


def _field(sentence: Sentence, field: re.Match[str], partner: Mention) -> Reading:
    """A line such as "收集信息：设备信息、IP地址" in a list of SDKs."""
    data = noun_list(sentence, field.end(), len(sentence.text), Label.DATA)
    sense = "share" if CUES["share_column"].search(field[1]) else "collect"
    clauses = [listed_clause(sense, data, [partner], Qualifiers())] if data else []
    return Reading(sentence, CHINESE, data, clauses, list(definitions_in(data)))


def _read(sentence: Sentence, owner: re.Pattern[str]) -> Reading:
    text = simplified(sentence.text)
    clauses = list(find_clauses(sentence, owner))
    mentions = list(
        dict.fromkeys(
            m for clause in clauses for m in (*clause.data, *clause.actors, *clause.recipients)
        )
    )
    if defined := _defined(sentence):
        mentions += defined
    elif not clauses and (sentence.lead_in or sentence.header is not None or EXAMPLES.search(text)):
        mentions = _listed(sentence)
    elif not clauses:  # A later "这些信息" may mean these.
        parts = re.finditer("[您你]的[^，。；]+|(?<=提交|提供|填写)[^，。；]+", text)
        mentions = [m for part in parts for m in noun_list(sentence, *part.span(), Label.DATA)]
    reading = Reading(sentence, CHINESE, mentions, clauses, list(definitions_in(mentions)))
    leads = not clauses or any(m.announces or m.end > len(text) - 8 for m in mentions)
    if (
        leads
        and (_OPENS_LIST.search(text) or (text[-1] in "：:" and any(m.announces for m in mentions)))
        and not re.search("(?:以下|下列|如下).{0,4}(?:情[况形]|目的|用途|方式|途径|场景)", text)
    ):
        recipients = any(
            c.action == "share" and any(m.announces for m in c.recipients) for c in clauses
        )
        reading.awaits = Label.ENTITY if recipients else Label.DATA
    return reading


def _defined(sentence: Sentence) -> list[Mention]:
    """A term that the sentence defines, with what it covers as its examples."""
    text = simplified(sentence.text)
    if not (named := _DEFINED.match(text)):
        return []
    cue = re.compile("包括但不限于|包括|包含|涵盖|例如|比如|如(?!果)").search(text, named.end())
    terms = noun_list(sentence, *named.span(1), Label.DATA, sure=True)[:1]
    listing = cue or "、" in text[named.end() :]
    examples = noun_list(sentence, (cue or named).end(), len(text), Label.DATA, sure=True)
    if not (listing and any(map(is_placed, (*terms, *examples)))):
        return []
    for term in terms:
        term.examples = examples
    return terms


def _listed(sentence: Sentence) -> list[Mention]:
    """The mentions in a list item or a table cell."""
    text = simplified(sentence.text)
    if sentence.header is not None and CHINESE.found("recipient_column", sentence.header):
        return [_partner(sentence, 0)]
    if sentence.lead_in and len(text) > 25 and re.search("[会将]|我们|您可", text):
        return []  # An item that is a sentence of its own.
    bare = len(text) < 14 and not sentence.is_heading and bool(sentence.lead_in)
    data, entities = (
        noun_list(sentence, 0, len(text), kind) for kind in (Label.DATA, Label.ENTITY)
    )
    return data or entities or noun_list(sentence, 0, len(text), Label.DATA, sure=bare)
