"""From Chinese sentences to clauses."""

import re
from collections import Counter
from collections.abc import Sequence

from privcore.policy.chinese.clauses import find_clauses
from privcore.policy.chinese.phrases import CUES, EXAMPLES, definitions_in, noun_list
from privcore.policy.clauses import Branch, Clause, Mention, Reading
from privcore.policy.sentences import Sentence
from privcore.policy.terms import THIRD_PARTY, Label, Term, lexicon

_CALLED_WE = re.compile(r"([\u3400-\u9fffA-Za-z0-9]{2,20})[”」]?[（(][^）)]{0,40}?[“\"「]?我们")
_ACTING = re.compile(
    r"(?:^|[。\n，；])([\u3400-\u9fffA-Za-z]{2,8}?)(?:在任何时候|郑重|对在)?(?:都|均)?(?:不会"
    r"|绝不|承诺|深知|可能会|将会|会|对在)"
)
_FIELD = re.compile(r"([^，。：:]{2,14})[:：]\s*(?=\S)")
_OPENS_LIST = re.compile(
    r"(?:(?:信息|数据|内容|资料|第三方|伙伴|机构|SDK)(?:类型|种类)?(?:主要|可能)?(?:包括|如下"
    r"|有)?(?:但不限于)?|收集|获取|采集|包括)[：:]$"
)
_FIELD_REACH = 8  # Lines for which "SDK名称：…" says who the following fields are about.


def read(text: str, sentences: Sequence[Sentence]) -> list[Reading]:
    """A reading for each sentence."""
    owner = _owner(text)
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


def _owner(text: str) -> re.Pattern[str]:
    """Matches "we", and the names by which the policy calls its owner."""
    names = {
        re.sub("(?:科技|网络|信息|技术|股份|有限|公司)+$", "", name)[-6:]
        for name in _CALLED_WE.findall(text[:3000])
    }
    acting = Counter(
        name
        for name in _ACTING.findall(text)
        if not re.search("[您我的们将不可能该这其此并也]|信息|数据|第三方|合作|网站|机构|商$", name)
        and not lexicon(Label.ENTITY).exact(name)
    )
    names |= {name for name, count in acting.most_common(1) if count > 2 or len(text) < 1500}
    return re.compile(
        "|".join([CUES["we"].pattern, *(re.escape(name) for name in names if len(name) > 1)]), re.I
    )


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


def _read(sentence: Sentence, owner: re.Pattern[str]) -> Reading:
    text = sentence.text
    clauses = list(find_clauses(sentence, owner))
    mentions = list(
        dict.fromkeys(m for clause in clauses for m in (*clause.data, *clause.recipients))
    )
    if not clauses and (sentence.lead_in or sentence.header is not None or EXAMPLES.search(text)):
        mentions = _listed(sentence)
    reading = Reading(sentence, mentions, clauses, list(definitions_in(mentions)))
    reading.carves_out = bool(CUES["carve_out"].search(text))
    leads = not clauses or any(m.announces or m.end > len(text) - 8 for m in mentions)
    if (
        leads
        and _OPENS_LIST.search(text)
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


def _listed(sentence: Sentence) -> list[Mention]:
    """The mentions in a definition, a list item or a table cell."""
    text = sentence.text
    if sentence.header is not None and CUES["recipient_column"].search(sentence.header):
        return [_partner(sentence, 0)]
    if defined := re.match(
        r"(?:.{0,8}所称的?|.{0,8}所指的?)?[“「]?([^，。“”]{2,12}?)[”」]?[，,：:]?(?:是指|系指"
        r"|指的是|指)",
        text,
    ):
        cue = re.search("包括但不限于|包括|例如|比如|如(?!果)", text[defined.end() :])
        terms = noun_list(sentence, *defined.span(1), Label.DATA)
        if terms and cue:
            terms[0].examples = noun_list(
                sentence, defined.end() + cue.end(), len(text), Label.DATA, sure=True
            )
        return terms
    start = found.end() if (found := re.match(".{0,8}所[称指]的?", text)) else 0
    short = len(text) < 12 and not sentence.is_heading and bool(sentence.lead_in)
    if sentence.lead_in and len(text) > 25 and re.search("[会将]|我们|您可", text):
        return []  # An item that is a sentence of its own.
    mentions = noun_list(sentence, start, len(text), Label.DATA) or noun_list(
        sentence, start, len(text), Label.ENTITY
    )
    return mentions or (
        noun_list(sentence, start, len(text), Label.DATA, sure=True) if short else []
    )
