"""Find the sharing and collection verbs, and tell whether each states a practice."""

import re

from privcore.policy.extract.chinese.phrases import CHINESE, CUES, EXAMPLES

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
_IN_NOUN_PHRASE = re.compile(
    "(?:[和及或并]..|发布)的|(?:[您你]授权)?或[^，、的]{2,8}的|哪些|什么|[^，。]{0,8}等(?:行为|交易)|策略|清单"
    "|/(?!或)|SDK|[^，。]{0,24}的(?:情况|情形|规则|方式|目的|行为|做法|(?:授权)?范围|实体|人员|接收方|权利|前提|过程|合法性)"
)
_ON_DEVICE = re.compile(".?存.?[在于][您你]的.{0,4}设备")  # So the owner does not get it.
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
        modifies = text.startswith("用于识别", group.start())
        if not (nested or aside or modifies) and _is_verb(text, group, start):
            groups.append(group)
    return groups


def is_asserted(
    text: str, start: int, group: re.Match[str], owner: re.Pattern[str], *, by_user: bool
) -> bool:
    """Not if it is wished, supposed, or the aim of something else."""
    before = text[start : group.start()]
    if CUES["unasserted"].search(before) or (group[0] == "使用" and re.search("无法|不能", before)):
        return False
    if _ON_DEVICE.match(text, group.start()) and not CUES["denial"].search(before):
        return False
    if opening := _AIMS.match(before) or (not by_user and _SUPPOSES.match(before)):
        main = owner.search(before, opening.end() + 2)  # The main clause may follow with no comma.
        return bool(main and re.search("会|将|需|可能|不|已", before[main.end() :]))
    return True


def _is_verb(text: str, group: re.Match[str], start: int) -> bool:
    first, last = group.span()
    before, after = text[start:first], text[last:]
    if re.match(
        "的[^。，]", after
    ):  # "我们收集的信息包括…" states it; "您提供的信息" only names it.
        listing = re.match("的[^，]{0,8}(?:包括|包含|如下|[:：])", after)
        return bool(listing) and group[0] not in ("使用", "处理", "访问")
    if group[0] in ("给", "卖"):  # A verb only in "把X给Y" and "不会给Y", with no other to come.
        alone = not VERBS.search(re.split("[，。；]", text[start:first] + after)[0])
        return alone and bool(re.search("把.{2}|不会?$|拿去$", before))
    listed = re.search("[不会将既](?:[^、，的]{2}、)+$", before)  # "不会查看、复制、收集"
    acts = listed or re.search("[会动将要并们不时只仅]$", before)
    if not acts and (
        before.endswith(("的", "、", "/")) or (group[0] == "记录" and not after.startswith("您"))
    ):
        return False
    # "收集行为" is a noun, but "不收集行为数据" has an object.
    has_object = acts and re.match("[^，。的时后]{2,4}(?:信息|数据|记录|日志)", after)
    return not (_IN_NOUN_PHRASE.match(after) or (_NOT_A_VERB.match(after) and not has_object))
