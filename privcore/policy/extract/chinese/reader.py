"""From Chinese sentences to clauses."""

import re
from collections.abc import Sequence

from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.chinese.clauses import find_clauses
from privcore.policy.extract.chinese.phrases import CUES, EXAMPLES, definitions_in, noun_list
from privcore.policy.extract.chinese.subjects import Owner, find_owner
from privcore.policy.extract.clauses import Branch, Clause, Mention, Reading
from privcore.policy.ontology.terms import THIRD_PARTY, Label, Term

_FIELD = re.compile(r"([^，。：:]{2,14})[:：]\s*(?=\S)")
_OPENS_LIST = re.compile(
    r"(?:(?:信息|数据|内容|资料|第三方|伙伴|机构|SDK)(?:类型|种类)?(?:主要|可能)?(?:包括|如下"
    r"|有)?(?:但不限于)?|收集|获取|采集|包括)[：:]$"
)
_NAMED_FIRST = re.compile(
    r"(?:[^，。“]{0,10}?(?:所[称指说]的?|中的|[：:])"
    r"|[^。“]{0,12}(?=“))?[“「]?([^，。“”：:]{2,12}?)[”」]?[，,：:]?"
    r"(?:是指|系指|指的是|的意思是|说的是|是对(?=.*[总统]称)|指(?![纹标定导示南引令])"
    r"|即(?![时使可将])"
    r"|(?<=[”」，])(?=涵盖|包[括含]))"
)
_NAMED_LAST = re.compile(
    r"[，,（(]?(?:以下)?(?:统称|合称|简称|称为|称作|叫作|叫做)为?[“「]?([^，。“”）)]{2,12}(?:信息"
    r"|数据"
    r"|资料|记录"
    r"|档案|标[记识]))[”」]?"
)
_FIELD_REACH = 8  # Lines for which "SDK名称：…" says who the following fields are about.


def read(text: str, sentences: Sequence[Sentence]) -> list[Reading]:
    """A reading for each sentence."""
    owner = find_owner(text)
    partner: Mention | None = None
    readings = []
    for sentence in sentences:
        field = _FIELD.match(sentence.text)
        if field and CUES["recipient_column"].search(field[1]):
            partner = _partner(sentence, field.end())
        elif partner and (not field or sentence.line > partner.sentence.line + _FIELD_REACH):
            partner = (
                None
                if sentence.line != partner.sentence.line and len(sentence.text) > 30
                else partner
            )
        if (
            field
            and partner
            and CUES["data_column"].search(field[1])
            and not re.search("目的|方式|链接|政策", field[1])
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
    tree = (
        Branch("list of SDKs", "recipient", Label.ENTITY, partner.text),
        *(Branch("field", "data", m.label, m.text) for m in data),
    )
    if CUES["share_column"].search(field[1]):
        clause = Clause(
            verb="共享", action="share", sense="share", data=data, recipients=[partner], tree=tree
        )
    else:
        clause = Clause(
            verb="收集", action="collect", sense="collect", data=data, actors=[partner], tree=tree
        )
    return Reading(sentence, data, [clause] if data else [], list(definitions_in(data)))


def _read(sentence: Sentence, owner: Owner) -> Reading:
    text = sentence.text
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
        parts = re.finditer("[您你]家?的[^，。；]+|(?<=提交|提供|填写)[^，。；]+", text)
        mentions = [
            m
            for part in parts
            for m in noun_list(
                sentence, *part.span(), Label.DATA, sure=part[0][0] in "您你" and len(part[0]) < 16
            )
        ]
    reading = Reading(sentence, mentions, clauses, list(definitions_in(mentions)))
    reading.carves_out = bool(CUES["carve_out"].search(text))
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
        kinds = [m for m in mentions if m.label is reading.awaits]
        reading.defines = (
            kinds[0] if len(kinds) == 1 and not CUES["excludes"].search(text) else None
        )
    return reading


def _defined(sentence: Sentence) -> list[Mention]:
    """A term that the sentence defines, with what it covers as its examples."""
    text = sentence.text
    if named := _NAMED_LAST.search(text):
        span = text.find("把", 0, named.start()) + 1, named.start()
    elif named := _NAMED_FIRST.match(text):
        cue = re.search("包括但不限于|包括|包含|涵盖|例如|比如|如(?!果)", text[named.end() :])
        span = named.end() + (cue.end() if cue else 0), len(re.sub("的[总统]称。?$", "", text))
        span = span if cue or "、" in text[named.end() :] else (0, 0)
    else:
        return []
    label = (
        Label.ENTITY
        if named[1].endswith(("单位", "伙伴", "方", "机构", "公司", "商"))
        else Label.DATA
    )
    terms = noun_list(sentence, *named.span(1), label, sure=True)[:1]
    examples = noun_list(sentence, *span, label, sure=True)
    quoted = text[named.end(1) : named.end(1) + 1] in ("”", "」")
    if not any(m.term.known or m.term.parent for m in (*terms, *examples)) and not (
        quoted and len(examples) > 1
    ):
        return []
    for term in terms:
        term.examples = examples
    return terms


def _listed(sentence: Sentence) -> list[Mention]:
    """The mentions in a list item or a table cell."""
    text = sentence.text
    if sentence.header is not None and CUES["recipient_column"].search(sentence.header):
        return [_partner(sentence, 0)]
    start = found.end() if (found := re.match(".{0,8}所[称指]的?", text)) else 0
    short = len(text) < 14 and not sentence.is_heading and bool(sentence.lead_in)
    if sentence.lead_in and len(text) > 25 and re.search("[会将]|我们|您可", text):
        return []  # An item that is a sentence of its own.
    mentions = noun_list(sentence, start, len(text), Label.DATA) or noun_list(
        sentence, start, len(text), Label.ENTITY
    )
    return mentions or (
        noun_list(sentence, start, len(text), Label.DATA, sure=True) if short else []
    )
