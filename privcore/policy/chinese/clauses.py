"""The clause rules: who does what, read from word order and markers such as 将, 向 and 给."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from privcore.policy.chinese.phrases import CHINESE, CUES, EXAMPLES, noun_list
from privcore.policy.chinese.qualifiers import qualify
from privcore.policy.clauses import Branch, Clause, Mention
from privcore.policy.sentences import Sentence
from privcore.policy.terms import INFORMATION, PUBLIC, THIRD_PARTY, WE, Label, Term, lexicon

_VERB = "|".join(sorted(CHINESE.verbs, key=len, reverse=True))
_VERBS = re.compile(
    rf"(?:{_VERB})(?:(?:、|/|和/或|或者|或|和|及|以及|与|并)(?:以其他方式|以任何方式|对外|加密"
    rf"|自动|向第三方)?(?:{_VERB}|加工|交易|交换|分析|篡改|毁损))*"
)
_NOT_A_VERB = re.compile(
    "的|过的|到的|时|后|前|过程|期间|者|商|方(?!式)|服务(?!器)|功能|目的|期限|方式|场景|规则|情况|行为|权|地点|范围|中"
)
_SEPARATOR = re.compile(r"[（(][^（()）]*[)）]|[，,；;。]")
_OBJECT_END = re.compile(
    r"(?<![适应])用于|用以|用来|以便|以供|以(?![及下上外内])|来(?![源电自])|(?<![作行成称])为了"
    r"|进行|并(?!非)|且|给|至|时(?![间长区段刻])|后(?![台四])|供其|作为|是为|之前|之后|的目的"
)
_USER = re.compile(r"(?<![向为对给与于在将把当])(?:您|你|用户)(?![的们])")
_FRONTED = re.compile(r"(?:将|把|將)(?![会不在被向与通无可对根按自仅依以于为其继严采])")
_TO = re.compile(r"(?<![方倾意定面转])向|(?<![参])与|與|跟|同(?![意步时一等类])")
_IF = re.compile(r"\W*(?:但|且|而)?(?:如果|如(?!下)|若|倘若|假如|一旦|除非)")
_MODAL = re.compile(
    r"(?:可能|也|还|均|都|仅|只|一般|在.{1,12}[时下中])*(?:会|将|不|绝不|从不|需|可以?|承诺|对"
    r"|深知|仍|向|收集|通过|自动)"
)


@dataclass
class _Subject:
    """Carried from clause to clause, since Chinese leaves it out."""

    owner: re.Pattern[str]
    user: bool = False
    others: tuple[Mention, ...] = ()
    topic: tuple[Mention, ...] = ()


def find_clauses(sentence: Sentence, owner: re.Pattern[str]) -> Iterator[Clause]:
    text, subject = sentence.text, _Subject(owner)
    if text.endswith(("?", "？")):
        return
    cuts = [0, *(m.end() for m in _SEPARATOR.finditer(text) if len(m[0]) == 1), len(text) + 1]
    for start, stop in pairwise(cuts):
        stop, lead = stop - 1, start
        _note_subject(sentence, start, stop, subject)
        groups = [m for m in _VERBS.finditer(text, start, stop) if _is_verb(text, m, start)]
        for group, following in zip(groups, [*groups[1:], None], strict=False):
            end = following.start() if following else _list_end(text, group.end(), stop)
            found = list(_read(sentence, group, (start, lead, end), subject))
            if found:
                subject.topic = tuple(found[0].data)
                lead = max(group.end(), *(m.end for m in found[0].data))
            elif not re.search("[并且]", text[group.end() : end]):
                lead = lead if _FRONTED.search(text, lead, group.start()) else group.end()
            yield from found


def _is_verb(text: str, group: re.Match[str], start: int) -> bool:
    first, last = group.span()
    if (
        text[last : last + 1] == "的"
    ):  # "我们收集的信息包括…" states it; "您提供的信息" only names it.
        return bool(
            re.match("的[^，]{0,8}(?:包括|包含|有[:：]|如下|[:：])", text[last:])
        ) and group[0] not in ("使用", "处理", "访问")
    data = lexicon(Label.DATA)
    in_term = any(
        data.exact(text[max(first - n, start) : last]) for n in (2, 3, 4) if first - n >= start
    ) or (
        group[0] in ("访问", "使用", "记录")
        and any(data.exact(text[first : last + n]) for n in (2, 3, 5))
        and text[first - 1] in "、的和及"
    )
    nominal = text[first - 1 : first] in ("的", "、") or (
        group[0] == "记录" and not re.search("[会动将要并们不时]$", text[:first])
    )
    within_np = bool(
        re.match(r"[^，、（(的]{0,8}(?:时|过程中|中|期间)(?:所?[^，、的]{2,4})?的", text[last:])
    ) and group[0] in ("使用", "访问", "提供", "存储", "保存")
    named = re.match(
        "(?:[和及或并]..|发布)的|SDK|[^，。]{0,24}的(?:情况|规则|方式|目的|行为|做法)", text[last:]
    ) or text[first - 1 : first + 2] in ("间接收", "直接收")
    return not (named or in_term or nominal or within_np or _NOT_A_VERB.match(text, last))


def _list_end(text: str, start: int, stop: int) -> int:
    """A list runs on past a comma that leads to examples, and past a colon."""
    if re.search("[:：]|包括", text[start:stop]) or EXAMPLES.match(text, stop + 1):
        more = re.search(
            r"[，,；;](?:我们|您|以|用于|为|并|这|该|此|如果|若|但|上述)|。", text[stop:]
        )
        return stop + more.start() if more else len(text)
    return stop


def _note_subject(sentence: Sentence, start: int, stop: int, subject: _Subject) -> None:
    text, owner = sentence.text[start:stop], subject.owner
    opening = re.sub(
        r"^\W*(?:[^，：:会]{2,8}[：:])?(?:但是?|同时|此外|另外|因此|则|否则|其中|且|并|而|如果|如"
        r"|若|当|在|请(?=您(?!注意|知悉|理解|放心|了解)))?",
        "",
        text,
    )
    at = stop - len(opening)
    verb = _VERBS.search(opening)
    modal = next(
        (m for n in range(2, min(len(opening), 24)) if (m := _MODAL.match(opening, n))), None
    )
    head = opening[: modal.start()] if modal else ""
    others = (
        noun_list(sentence, at, at + len(head), Label.ENTITY)
        if head
        and not (verb and verb.start() < len(head))
        and not re.match("[为向与对将把您经]", head)
        else []
    )
    others = [m for m in others if m.term.name != WE and not owner.search(m.text)]
    if sdk := re.match(
        r"(?![为向与对将把您我通以])[^，。、我的]{0,24}?SDK(?=[将会可需并不在收获采读仅]|$)",
        opening,
        re.I,
    ):
        others = [
            Mention(
                sentence,
                at,
                at + sdk.end(),
                Label.ENTITY,
                Term(sdk[0], known=False, parent="sdk provider"),
            )
        ]
    elif topic := re.match(
        "(?:对于|关于|至于|针对)?(.{2,20}?)(?:仅|只|绝不|从不|永不|不会|不被|将|会|均|都|一概|一律|我们|$)",
        opening,
    ):
        named = (
            []
            if verb and verb.start() < topic.end(1)
            else noun_list(sentence, at + topic.start(1), at + topic.end(1), Label.DATA)
        )
        subject.topic = tuple(named) or subject.topic
        if named:
            subject.user, subject.others = False, ()
            return
    if others:
        subject.user, subject.others = False, tuple(others)
    elif owner.search(opening[: verb.start()] if verb else opening) and not re.match(
        "(?:您|你|用户)(?!.*(?:时|后|同意|授权|允许).*我们)|向我们", opening
    ):
        subject.user, subject.others = False, ()
    elif _USER.match(opening):
        subject.user, subject.others = True, ()
    # In "我们使用了某SDK，需要获取…", it is the SDK that goes on to collect.
    if used := re.search(
        "(?:使用|接入|集成|嵌入)了?(?:[^，。]{0,24}的)?([^，。、的]{0,20}?SDK)", text, re.I
    ):
        term = Term(used[1], known=False, parent="sdk provider")
        subject.others = (
            Mention(sentence, start + used.start(1), start + used.end(1), Label.ENTITY, term),
        )


def _read(
    sentence: Sentence, group: re.Match[str], span: tuple[int, int, int], subject: _Subject
) -> Iterator[Clause]:
    text, (start, lead, end) = sentence.text, span
    before = text[lead : group.start()]
    asked = bool(
        re.search(
            "(?:(?:要求|需要|需)(?:您|你|用户)|[您你](?:还|可能)?(?:需要?|须))(?:向我们|主动)?$",
            before,
        )
    )
    user = (
        asked
        or bool(
            re.search(
                "(?<![向给为与对])[您你](?:可以?|能|还?需要?|将|可能|无法|通过|选择|自行|主动)*$",
                before,
            )
        )
        or (subject.user and not re.search("(?<![向给为与])我们", before))
    )
    verbs = {CHINESE.verbs[verb]: verb for verb in reversed(re.findall(_VERB, group[0]))}
    if CUES["unasserted"].search(text, start, group.start()) or (
        _IF.match(text, start) and not user and "我们" in before[:6]
    ):
        return
    negated = bool(
        CUES["denial"].search(re.sub(r"[（(][^)）]*[)）]|(?<=[将把向与]).*的", "", before))
    )
    recipients, to_us, to_user = _recipients(sentence, lead, group, end)
    data = _data(
        sentence,
        lead,
        group,
        end,
        subject,
        sure=bool({"收集", "采集", "共享", "出售", "披露"} & set(verbs.values())),
    )
    for (verb_class, sense), verb in reversed(verbs.items()):
        gives = verb_class == "enter" or verb in ("提供", "提交", "上传")
        if (
            not data
            or (user and (not gives or recipients or (negated and not asked)))
            or (verb_class == "enter" and not user)
        ):
            continue
        shares = verb_class == "share" and not (
            user or to_us or (verb in ("上传", "同步", "提交", "回传") and not recipients)
        )
        vague = (
            verb in ("提供", "发送", "推送", "告知", "开放", "传输", "转移", "传递", "转发")
            and not recipients
            and "对外" not in before
        )
        if (
            (shares and (to_user or vague))
            or (
                sense == "use"
                and not negated
                and (
                    verb != "使用"
                    or not (subject.others or subject.owner.search(text, start, group.start()))
                )
            )
            or "员工" in before
        ):
            continue
        own = "ask" if asked else "collect" if verb_class == "share" and not shares else sense
        clause = Clause(
            verb=verb,
            action="share" if shares else "collect",
            sense=own,
            negated=negated,
            data=data,
            recipients=recipients if shares else [],
        )
        if shares and not recipients and verb.startswith("公开"):
            clause.recipients = [Mention(sentence, *group.span(), Label.ENTITY, Term(PUBLIC))]
        ours = user or to_us or any(m.start > group.start() for m in subject.others)
        clause.actors = [] if ours else list(subject.others)
        clause = qualify(sentence, clause, start, group, end)
        roles = (("actor", clause.actors), ("data", clause.data), ("recipient", clause.recipients))
        tree = tuple(
            Branch("before" if m.start < group.start() else "after", role, m.label, m.text)
            for role, own in roles
            for m in own
        )
        yield replace(
            clause,
            tree=tree,
            local=not _stands_alone(sentence, clause, start, group, subject.owner),
        )


def _stands_alone(
    sentence: Sentence, clause: Clause, start: int, group: re.Match[str], owner: re.Pattern[str]
) -> bool:
    """Whether a clause means the same wherever in the policy it stands."""
    text = sentence.text
    subject = owner.search(text, start, group.start())
    if (
        not subject
        or clause.actors
        or re.search("(?i)SDK|权限|本地|(?:如|若)(?:果|您|未来|业务|涉及|需)", text)
    ):
        return False
    if not clause.negated:
        return not CUES["denial"].search(text, start, group.end() + 30)
    opening = re.sub("请您?(?:放心|注意|知悉)|[，：:]", "", text[: subject.start()])
    return not opening and not re.search("[，；]", text[group.end() :])


def _recipients(
    sentence: Sentence, lead: int, group: re.Match[str], end: int
) -> tuple[list[Mention], bool, bool]:
    """Who gets the data; whether that is the owner; and whether it is the user."""
    text = sentence.text
    after = re.match(
        "给|至|予|到|与|于(?=第三方)" if group[0][-1] not in "给予由" else "",
        text[group.end() : end],
    )
    later = None if after else re.search("给(?!予)", text[group.end() : end])
    marker = _TO.search(text, lead, group.start())
    if found := after or later:
        first = group.end() + found.end()
        stop = re.search(r"用于|以便|以(?![及下上外])|进行|并|供其|使用", text[first:end])
        span = first, first + stop.start() if stop else end
    elif marker:
        fronted = _FRONTED.search(text, marker.end(), group.start())
        span = marker.end(), fronted.start() if fronted else group.start()
    else:
        return [], False, bool(re.search("[为给]您", text[lead : group.start()]))
    phrase = re.sub("(?:进行|对外|直接|主动|公开|实时|加密)+$", "", text[slice(*span)])
    if re.fullmatch("(?:您|你|用户|您本人)[^的]{0,2}", phrase):
        return [], False, True
    mentions = noun_list(sentence, span[0], span[0] + len(phrase), Label.ENTITY, sure=True)
    others = [
        m if m.term.known or m.term.parent else replace(m, term=Term(THIRD_PARTY))
        for m in mentions
        if m.term.name != WE
    ]
    if not mentions and phrase:  # 向其提供
        others = [
            Mention(sentence, span[0], span[0] + len(phrase), Label.ENTITY, Term(THIRD_PARTY))
        ]
    return others, bool(mentions) and not others, False


def _data(
    sentence: Sentence, lead: int, group: re.Match[str], end: int, subject: _Subject, *, sure: bool
) -> list[Mention]:
    text = sentence.text
    if fronted := _FRONTED.search(text, lead, group.start()):
        to = next(
            (
                m
                for m in _TO.finditer(text, fronted.end(), group.start())
                if "的" not in text[m.end() : group.start()][-6:] or m[0] == "向"
            ),
            None,
        )
        stop = (
            to.start()
            if to and (to[0] == "向" or group[0].startswith(("共享", "分享")))
            else group.start()
        )
        stop = fronted.end() + len(
            re.sub(
                "(?:进行|对外|直接|主动|加密|一并|实时|自动|擅自|打包|定期|通过.*|以.*方式|[仅只])+$",
                "",
                text[fronted.end() : stop],
            )
        )
        if found := noun_list(sentence, fronted.end(), stop, Label.DATA):
            return found
    rest = re.sub(
        r"[（(][^（()）]*[)）]|(?:您|用户)?[在于当][^、，]{1,25}?的"
        r"|[^、，]{1,15}?[时后]所?[^、，]{0,4}的",
        lambda m: "_" * len(m[0]),
        text[group.end() : end],
    )
    stop = group.end() + (
        found_end.start() if (found_end := _OBJECT_END.search(rest)) else len(rest)
    )
    takes_object = group[0] != "用于" and group[0][-1] not in "给予由"
    if takes_object and (
        found := noun_list(
            sentence,
            group.end(),
            stop,
            Label.DATA,
            sure=sure and text.startswith("您的", group.end()),
        )
    ):
        return found
    if takes_object and re.fullmatch("[:：]", text[group.end() :]):
        return [
            Mention(sentence, len(text), len(text), Label.DATA, Term(INFORMATION), announces=True)
        ]
    bare = (
        not takes_object
        or not text[group.end() : stop].strip("。！ ")
        or re.match("于|在|[一二三四五六七八九十\\d]", text[group.end() : stop])
    )
    return list(subject.topic) if bare else []
