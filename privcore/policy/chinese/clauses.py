"""The clause rules: who does what, read from word order and markers such as 将, 向 and 给."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from privcore.policy.chinese.phrases import CHINESE, CUES, EXAMPLES, noun_list
from privcore.policy.chinese.qualifiers import qualify
from privcore.policy.chinese.subjects import Subject, note_subject
from privcore.policy.chinese.verbs import VERB, is_asserted, verb_groups
from privcore.policy.clauses import Branch, Clause, Mention
from privcore.policy.sentences import Sentence
from privcore.policy.terms import INFORMATION, PUBLIC, THIRD_PARTY, WE, Label, Term

_SEPARATOR = re.compile(r"[（(][^（()）]*[)）]|[，,；;。]")
_OBJECT_END = re.compile(
    r"(?<![适应])用于|用以|用来|以便|以供|以(?![及下上外内])|来(?![源电自])|(?<![作行成称])为了"
    r"|进行|并(?!非)|且|给|至|时(?![间长区段刻])|后(?![台四])|供其|作为|是为|之前|之后|的目的"
    r"|无需|无须|不必|才[能可会]|方可|(?<=信息)[前不违均是]|暂时|(?<=措施)|(?<=手段)"
)
_FRONTED = re.compile(r"(?:将|把|將)(?![会不在被向与通无可对根按自仅依以于为其继严采])")
_TO = re.compile(r"(?<![方倾定面转])(?<![^同]意)向|(?<![参])与|與|跟|同(?![意步时一等类])")


def find_clauses(sentence: Sentence, owner: re.Pattern[str]) -> Iterator[Clause]:
    text, subject = sentence.text, Subject(owner)
    if text.endswith(("?", "？")):
        return
    cuts = [0, *(m.end() for m in _SEPARATOR.finditer(text) if len(m[0]) == 1), len(text) + 1]
    for start, stop in pairwise(cuts):
        stop, lead = stop - 1, start
        note_subject(sentence, start, stop, subject)
        groups = verb_groups(text, start, stop)
        for group, following in zip(groups, [*groups[1:], None], strict=False):
            end = following.start() if following else _list_end(text, group.end(), stop)
            found = list(_read(sentence, group, (start, lead, end), subject))
            if found:
                subject.topic = tuple(found[0].data)
                lead = max(group.end(), *(m.end for m in found[0].data))
            elif not re.search("[并且]", text[group.end() : end]):
                lead = lead if _FRONTED.search(text, lead, group.start()) else group.end()
            yield from found


def _list_end(text: str, start: int, stop: int) -> int:
    """A list runs on past a comma that leads to examples, and past a colon."""
    if re.search("[:：]|包括", text[start:stop]) or EXAMPLES.match(text, stop + 1):
        more = re.search(
            r"[，,；;](?:我们|您|以|用于|为|并|这|该|此|如果|若|但|上述)|。", text[stop:]
        )
        return stop + more.start() if more else len(text)
    return stop


def _read(
    sentence: Sentence, group: re.Match[str], span: tuple[int, int, int], subject: Subject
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
                "(?<![向给为与对])[您你](?:可以?|能|还?需要?|将|可能|无法|通过|选择|自行|主动|正常|继续)*$",
                before,
            )
        )
        or (subject.user and not re.search("(?<![向给为与过用])我们(?!的|提供的)", before))
    )
    verbs = {CHINESE.verbs[verb]: verb for verb in reversed(re.findall(VERB, group[0]))}
    if not is_asserted(text, start, group, subject.owner, by_user=user):
        return
    negated = bool(
        CUES["denial"].search(re.sub(r"[（(][^)）]*[)）]|(?<=[将把向与]).*的", "", before))
    )
    # With no one to act, "访问订单信息" is a title, or one of the user's rights.
    if not (
        subject.named or user or negated or re.search("[会将需被把]|可能", text[: group.start()])
    ) and not (
        sentence.header is not None
        or re.search("收集|采集|获取", group[0])
        or (sentence.lead_in and "共享" in group[0])
    ):
        return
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
            or re.search("员工|人员才", before)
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
    if marker and not found and re.search("联合|共同|一起|签[署订]|联系", text[slice(*span)]):
        later_marker = [*_TO.finditer(text, marker.end(), group.start())]
        span = (later_marker[-1].end(), group.start()) if later_marker else span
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
    sentence: Sentence, lead: int, group: re.Match[str], end: int, subject: Subject, *, sure: bool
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
