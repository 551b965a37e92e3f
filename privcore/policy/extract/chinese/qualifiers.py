"""The words that narrow a Chinese statement: exceptions, conditions, purposes and scope."""

import re
from dataclasses import replace

from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.chinese.phrases import CHINESE, CUES, PERSON, noun_list
from privcore.policy.extract.clauses import Clause, Mention, Qualifiers
from privcore.policy.ontology.terms import WE, Label
from privcore.policy.vocabulary import simplified

_EXCEPTED = re.compile(r"(?:除了?(?!非)|^(?=[^，除]{2,12}[以之]外的))(.{2,40}?)(?:以外|之外|外)")
_PURPOSE = re.compile(
    r"(?:[出基]于|为了?)[^，。；]{1,20}?(?:目的|用途|需要)|(?:用于(?!识别)|用以|以便"
    r"|为了)[^，。；]+|(?:^"
    r"|(?<=[，；]))为[^，。；]+"
)
_CONDITION = re.compile(
    r"(?:^|(?<=[，；]))(?:但|且)?(?:(?:如果|如(?!下)|若|倘若|假如|万一|一旦|当"
    r"|[^，。；]{2,6}(?:如[告有果]|一旦|若))[^，。；]+"
    r"|[^，。；]{2,40}(?:时|后|之前|期间|过程中|情况下|状态下|模式下)(?=[，,]|我们))"
)
_ALWAYS = re.compile(
    "任何|无论|不论|各[项类]|全过程|全部|整个|所有|^在?您?使用(?:本|我们)[^，]{0,6}(?:时|期间|过程中)$"
)
_OWNED = re.compile(
    r"(?:任何|有关|关于|涉及|与)?(?:(?:形式|种类|类型)的|与[您你]个人[有相]关的"
    rf"|(?:[您你]的)?(?:{PERSON}"
    rf"|用户)(?:[^的无外]{{0,4}}|在本[^的]{{2,8}})的?"
    rf"|(?:能够?|可以?|可?用于)(?:直接)?识别[^的]{{1,8}}的)?(?:任何|全部|所有)?"
)


def qualify(
    sentence: Sentence, clause: Clause, start: int, verbs: re.Match[str], end: int
) -> Clause:
    text = simplified(sentence.text)
    opening = text.rfind("；", 0, start) + 1
    own = text[opening:end]
    purpose = _PURPOSE.search(text, start, end) or (
        None if clause.negated else _PURPOSE.search(text, opening)
    )
    conditions = [
        m[0] for m in _CONDITION.finditer(text[opening : verbs.start()]) if not _ALWAYS.search(m[0])
    ]
    excepted = _excepted(sentence, clause, opening, verbs.start())
    denies = clause.negated and not excepted
    exception = "" if clause.negated else CHINESE.found("legal", own)
    if denies and (cue := CUES["exception"].search(text)):
        closes = cue[0] in ("除外", "不在此限", "不受此限")  # These end their part of the sentence.
        at = max(text.rfind(mark, 0, cue.start()) for mark in "，；") + 1 if closes else cue.start()
        exception = re.split("[，。；]", text[at:])[0]

    def written(part: str) -> str:
        at = text.find(part)
        return sentence.text[at : at + len(part)]

    qualifiers = Qualifiers(
        purpose=written(purpose[0]) if purpose else "",
        condition=written(conditions[-1]) if conditions else "",
        consent=written(CHINESE.found("consent", own)),
        audience=written(CHINESE.found("children", own if clause.negated else text[start:end])),
        exception=written(exception),
        scope=written(_scope(text, clause, start, verbs)) if denies else "",
    )
    return replace(clause, qualifiers=qualifiers, excepted=excepted)


def _excepted(sentence: Sentence, clause: Clause, start: int, end: int) -> list[Mention]:
    found = _EXCEPTED.search(simplified(sentence.text), start, end)
    if (
        not found
        or not clause.negated
        or re.search("法律|同意|授权|政策|情[况形]|规定|必[需要]", found[1])
    ):
        return []
    named = noun_list(sentence, *found.span(1), Label.DATA) or noun_list(
        sentence, *found.span(1), Label.ENTITY
    )
    return [mention for mention in named if mention.term.name != WE]


def _scope(text: str, clause: Clause, start: int, verbs: re.Match[str]) -> str:
    """What is left of a denial once its roles and its emphasis are taken away."""
    after = max(
        (m.end() for m in CUES["denial"].finditer(text, start, verbs.start())),
        default=verbs.start(),
    )
    if hedge := CUES["hedge"].search(text, start, verbs.start()):
        return str(hedge[0])
    first = clause.data[0]
    marker = max(text.rfind(word, start, first.start) for word in "将把")
    modifier = text[verbs.end() if first.start >= verbs.end() else marker + 1 : first.start]
    modifier = modifier.strip("“「")
    if (
        first.start >= after
        and not (first.announces or first.refers_back)
        and not _OWNED.fullmatch(modifier)
    ):
        return text[first.start - len(modifier) : first.end]
    between = re.sub(
        r"(?:[将把向与同跟被给让]|(?<!理)由).*|从我们.*|(?<!理)(?:[^、理]{2}[、或])+$",
        "",
        text[after : verbs.start()],
    )
    if CUES["general"].sub("", between):
        return between
    end = clause.recipients[0].end if clause.recipients else after
    limit = re.search("(?:无关|境外|境内|海外|未经|无权|没有|不具).*", text[after:end])
    return limit[0] if limit else ""
