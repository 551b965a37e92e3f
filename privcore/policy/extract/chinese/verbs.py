"""Find the sharing and collection verbs, and tell whether each states a practice."""

import re

from privcore.policy.extract.chinese.phrases import CHINESE, CUES, EXAMPLES, PERSON
from privcore.policy.ontology.terms import Label, lexicon

VERB = "|".join(sorted(CHINESE.verbs, key=len, reverse=True))
_AND = "(?:、|/|和/或|或者|或|和|及|以及|与|并)"
# Any two characters amid known verbs are a verb too, as 赠与 is in "提供、赠与或售卖".
_OTHER_VERB = (
    rf"加工|交易|分析|篡改|毁损|核验|比对|整理|复制|查看|核对|汇总|备份"
    rf"|[^、，。的]{{2}}(?=[、或](?:{VERB})(?:[、或]|[您你]|.{{1,4}}的))"
)
VERBS = re.compile(
    rf"(?!(?<=[直间])接收)(?:{VERB})(?:{_AND}(?:以其他方式|以任何方式|对外|加密|自动"
    rf"|向第三方)?(?:{VERB}|{_OTHER_VERB}))*"
)
_NOT_A_VERB = re.compile(
    "的(?![。，]|$)|过的|到的|时|后|前|过程|期间|者|商|方(?!式)|服务(?!器)|功能|目的|期限|方式|场景|规则|情况|行为|权|地点|范围|中"
)
_LEADS_TO_VERB = re.compile("[并且会将把向与跟再后时以来需要须可不供由均被也]|我们|或$")
_SUPPOSES = re.compile(
    r"[\W\d]*(?:但|且|而)?(?:如果|如(?!下)|若|倘若|假如|假使|假设|万一|一旦|除非|当(?=我们不))"
)
_AIMS = re.compile(
    r"[\W\d]*(?:[^：:]{2,10}[：:])?(?:为了|为(?![此您你])|以便|用于|用以|以(?![及下上]))"
)


def verb_groups(text: str, start: int, stop: int) -> list[re.Match[str]]:
    """Conjoined verbs count as one group."""
    groups: list[re.Match[str]] = []
    in_list = EXAMPLES.match(text, start)
    for group in VERBS.finditer(text, start, stop):
        # In another verb's object, as in "获取您的公开信息", it is part of a noun phrase.
        since = groups[-1].end() if groups else start
        item = re.split("、", text[since : group.start()])[-1]
        nested = (
            (groups or in_list) and item and not _LEADS_TO_VERB.search(item) and group[0] != "用于"
        )
        bracket = re.search("[（(]([^）)]*)$", text[start : group.start()])
        aside = bracket and not re.search("我们|[会将不]", bracket[1])
        modifies = (
            group[0] == "用于" and groups and item in ("", "可", "您", "任何", "“")
        )  # "用于识别您的信息"
        if not (nested or aside or modifies) and _is_verb(text, group, start):
            groups.append(group)
    return groups


def is_asserted(
    text: str, start: int, group: re.Match[str], owner: re.Pattern[str], *, by_user: bool
) -> bool:
    """Not if it is wished, supposed, or the aim of something else."""
    if CUES["unasserted"].search(text, start, group.start()):
        return False
    before, after = text[start : group.start()], re.split("[，。；]", text[group.end() :])[0]
    unable = re.search("无法|不能", before) and re.search("使用|访问|填写", group[0])
    # Far into an unpunctuated stretch, such as a flattened table, a verb has no subject.
    adrift = len(before) > 60 and not re.search("我们|[会将需]", before[-30:])
    on_device = (
        re.search("在[您你]的.{0,4}设备", before[-10:] + after[:10])
        and re.search("录入|存|储", group[0])
        and not CUES["denial"].search(before)
    )
    if unable or adrift or on_device or re.search("不(?:承担|负)[^，]*责", after):
        return False
    if opening := _AIMS.match(text, start) or (not by_user and _SUPPOSES.match(text, start)):
        # The main clause may follow with no comma.
        main = owner.search(text, opening.end() + 2, group.start())
        return bool(
            (main and re.search("会|将|需|可能|不|已", text[main.end() : group.start()]))
            or re.search(
                "(?:需要?|要求|请)[您你]|[您你](?:需|须)|[会将]$",
                text[opening.end() : group.start()],
            )
            or (
                opening[0].endswith(("为", "以"))
                and CUES["denial"].search(text, start, group.start())
            )
        )
    return True


def _is_verb(text: str, group: re.Match[str], start: int) -> bool:
    first, last = group.span()
    if text[last : last + 1] == "的" and text[last + 1 : last + 2] not in (
        "。",
        "，",
        "",
    ):  # "我们收集的信息包括…" states it; "您提供的信息" only names it.
        return bool(
            re.match("的[^，]{0,8}(?:包括|包含|有[:：]|如下|[:：])", text[last:])
        ) and group[0] not in ("使用", "处理", "访问")
    if group[0] == "给":  # A verb only in "把X给Y" and "不会给Y", with no other verb to come.
        later = VERBS.search(re.split("[，。；]", text[last:])[0])
        return (
            not later
            and not (VERBS.search(text, start, first) and "不" not in text[first - 2 : first])
            and bool(re.search("把.{2}|不会?$", text[start:first]))
        )
    if group[0] == "卖":
        return bool(re.search("(?:不会?|拿去)$", text[start:first]))
    if group[0] == "存储" and text[first - 2 : first] in ("外部", "外置", "网络", "设备"):
        return False
    data = lexicon(Label.DATA)
    in_term = any(
        data.exact(text[max(first - n, start) : last]) for n in (2, 3, 4) if first - n >= start
    ) or (
        group[0] in ("访问", "使用", "记录")
        and any(data.exact(text[first : last + n]) for n in (2, 3, 5))
        and text[first - 1] in "、的和及"
    )
    listed = re.search(
        "[不会将既](?:[^、，的]{2}、)+$", text[start:first]
    )  # "不会查看、复制、收集"
    nominal = (
        (text[first - 2 : first] in ("资产", "非法", "授权") and group[0] in ("转让", "使用"))
        or (text[first - 1 : first] in ("的", "、", "/") and not listed)
        or (
            group[0] == "记录"
            and not (
                listed
                or re.search("[会动将要并们不时只仅]$|被.{0,6}$", text[:first])
                or re.match(f"[您你其]|{PERSON}的", text[last:])
            )
        )
    )
    within_np = bool(
        re.match(r"[^，、（(的]{0,8}(?:时|过程中|中|期间)(?:所?[^，、的]{2,4})?的", text[last:])
    ) and group[0] in ("使用", "访问", "提供", "存储", "保存")
    named = re.match(
        "(?:[和及或并]..|发布)的|(?:[您你]授权)?或[^，、的]{2,8}的|哪些|什么|[^，。]{0,8}等(?:行为|交易)|策略|清单|/(?!或)|SDK|[^，。]{0,24}的(?:情况|情形|规则|方式|目的|行为|做法|(?:授权)?范围|实体|人员|接收方|权利|前提|过程|合法性)",
        text[last:],
    )
    # "收集行为" is a noun, but "不收集行为数据" has an object.
    has_object = re.search("[会不将要]$", text[:first]) and re.match(
        "[^，。的时后]{2,4}(?:信息|数据|记录|日志)", text[last:]
    )
    return not (
        named
        or in_term
        or nominal
        or within_np
        or (_NOT_A_VERB.match(text, last) and not has_object)
    )
