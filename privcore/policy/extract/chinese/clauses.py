"""The clause rules: what each verb of a sentence claims, and whether it is denied."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.chinese.phrases import CHINESE, CUES, EXAMPLES, WORDS, noun_list
from privcore.policy.extract.chinese.qualifiers import qualify
from privcore.policy.extract.chinese.roles import (
    FRONTED,
    Place,
    find_recipients,
    following_data,
    fronted_data,
)
from privcore.policy.extract.chinese.subjects import Owner, Subject
from privcore.policy.extract.chinese.verbs import VERB, is_asserted, verb_groups
from privcore.policy.extract.clauses import Branch, Clause, Mention
from privcore.policy.ontology.terms import PUBLIC, Label, Term

_SEPARATOR = re.compile(r"[（(][^（()）]*[)）]|[，,；;。]|——")
_ASKED = re.compile(
    "(?:(?:要求|需要|需)(?:您|你|用户)|[您你](?:还|可能)?(?:需要?|须|必须))(?:向我们|主动)?$"
)
_FROM_US = re.compile("从我们这里|从我[们司方]处")
_OUT_OF_SCOPE = re.compile(
    "不(?:在|属于)(?:我们的?)?(收集|采集)(?:的?范围之?内?|之列)(?=[。：:]|$)"
)
_BY_USER = re.compile(
    "(?<![向给为与对])[您你](?:可以?|能|还?需要?|将|可能|无法|通过|选择|自行|主动|正常|继续)*$"
)


def find_clauses(sentence: Sentence, owner: Owner) -> Iterator[Clause]:
    text, subject = sentence.text, Subject(owner)
    if text.endswith(("?", "？")) or (sentence.is_heading and not owner.names.search(text)):
        return
    if (outside := _OUT_OF_SCOPE.search(text)) and (
        data := noun_list(sentence, 0, outside.start(), Label.DATA)
    ):
        negated = Clause(
            verb=outside[1], action="collect", sense="collect", negated=True, data=data
        )
        yield replace(negated, tree=_tree(negated, outside), local=True)
        return
    breaks = [m.span() for m in _SEPARATOR.finditer(text) if m[0][0] not in "（("]
    for (_, start), (stop, _) in pairwise([(0, 0), *breaks, (len(text), len(text))]):
        groups = verb_groups(text, start, stop)
        subject.note(sentence, start, stop, groups[0].start() if groups else None)
        lead = start
        for group, following in zip(groups, [*groups[1:], None], strict=False):
            end = following.start() if following else _list_end(text, group.end(), stop)
            found = list(_read(Place(sentence, lead, group, end), start, subject))
            # A denial runs on through "转让或向第三方提供".
            runs_on = re.match("或", text[group.end() : end])
            if found:
                subject.topic = tuple(found[0].data)
                lead = lead if runs_on else max(group.end(), *(m.end for m in found[0].data))
            elif not (runs_on or re.search("[并且]", text[group.end() : end])):
                lead = lead if FRONTED.search(text, lead, group.start()) else group.end()
            yield from found


def _list_end(text: str, start: int, stop: int) -> int:
    """A list runs on past a comma that leads to examples, and past a colon."""
    if re.search("[:：]|包括", text[start:stop]) or EXAMPLES.match(text, stop + 1):
        more = re.search(
            r"[，,；;](?:我们|您|以|用于|为|并|这|该|此|如果|若|但|上述)|。", text[stop:]
        )
        return stop + more.start() if more else len(text)
    return stop


def _read(place: Place, start: int, subject: Subject) -> Iterator[Clause]:
    sentence, group, before = place.sentence, place.group, place.before
    asked = bool(_ASKED.search(before))
    user = (
        asked
        or bool(_BY_USER.search(before))
        or (subject.user and not re.search("(?<![向给为与过用])我们(?!的|提供的)", before))
    )
    negated = bool(
        CUES["denial"].search(
            re.sub(r"[（(][^)）]*[)）]|在不[^，]*?(?:情况|前提)下|(?<=[将把向与]).*的", "", before)
        )
    )
    if not is_asserted(sentence.text, start, group, subject.owner.names, by_user=user) or not (
        subject.named or user or negated or _needs_no_subject(place)
    ):
        return
    verbs = {CHINESE.verbs[verb]: verb for verb in reversed(re.findall(VERB, group[0]))}
    plain = not WORDS["vague_verbs"].issuperset(verbs.values())
    object_first = bool(FRONTED.search(before) or subject.topic)
    recipients, to_us, to_user = find_recipients(place, object_first=object_first)
    data = _data(
        place, subject, recipients, sure=not user and (plain or bool(recipients and negated))
    )
    from_us = (
        bool(_FROM_US.search(before) or re.match("我们提供的", sentence.text[group.end() :]))
        and not user
    )
    if group[0] in ("得到", "收到", "拿到") and not (from_us and subject.others):
        return
    if not data or re.search("员工(?![的个信])|人员才", before):
        return
    for (verb_class, sense), verb in reversed(verbs.items()):
        gives = verb_class == "enter" or verb in ("提供", "提交", "上传")
        if (user and (not gives or recipients or (negated and not asked))) or (
            verb_class == "enter" and not user
        ):
            continue
        uploads = verb in ("上传", "同步", "提交", "回传") and not recipients
        shares = verb_class == "share" and not (user or to_us or uploads)
        to_no_one = (
            verb in WORDS["vague_verbs"] - {"公开", "分享", "销售"}
            and not recipients
            and not re.search("对外|向外", before)
        )
        by_owner = subject.others or subject.owner.names.search(sentence.text, start, group.start())
        if (shares and (to_user or to_no_one)) or (
            sense == "use" and not negated and not (verb == "使用" and by_owner)
        ):
            continue
        clause = Clause(
            verb=verb,
            action="share" if shares else "collect",
            sense="ask" if asked else "collect" if verb_class == "share" and not shares else sense,
            negated=negated,
            data=data,
            recipients=recipients if shares else [],
        )
        if shares and not recipients and verb.startswith("公开"):
            clause.recipients = [Mention(sentence, *group.span(), Label.ENTITY, Term(PUBLIC))]
        ours = (
            (user and not (asked and "第三方" in before))
            or to_us
            or bool(subject.embedded and shares and recipients)
            or any(m.start > group.start() for m in subject.others)
        )
        clause.actors = [] if ours else list(subject.others)
        listed = shares and not recipients and re.match(".{0,4}[:：]", sentence.text[group.end() :])
        if from_us or (clause.actors and listed):  # They get it from us.
            clause = replace(
                clause, action="share", sense="share", actors=[], recipients=clause.actors
            )
        clause = qualify(sentence, clause, start, group, place.end)
        yield replace(
            clause,
            tree=_tree(clause, group),
            local=not _stands_alone(place, clause, start, subject.owner),
        )


def _needs_no_subject(place: Place) -> bool:
    """With no one to act, "访问订单信息" is a title, or one of the user's rights."""
    sentence, group = place.sentence, place.group
    return bool(
        re.search("[会将需被把向]|可能", sentence.text[: group.start()])
        or sentence.header is not None
        or re.search("收集|采集|获取|留存|记录", group[0])
        or (sentence.lead_in and "共享" in group[0])
    )


def _data(
    place: Place, subject: Subject, recipients: list[Mention], *, sure: bool
) -> list[Mention]:
    addressed = recipients and recipients[0].start == place.group.end()
    own = fronted_data(place, sure=sure or bool(recipients)) or (
        None if addressed else following_data(place, sure=sure)
    )
    if own and own[0].refers_back and not own[0].examples:
        earlier = noun_list(place.sentence, 0, place.lead, Label.DATA)
        return (
            list(subject.topic) or [m for m in earlier if m.term.known and not m.refers_back] or own
        )
    return list(subject.topic) if own is None else own


def _tree(clause: Clause, group: re.Match[str]) -> tuple[Branch, ...]:
    roles = (("actor", clause.actors), ("data", clause.data), ("recipient", clause.recipients))
    return tuple(
        Branch("before" if m.start < group.start() else "after", role, m.label, m.text)
        for role, own in roles
        for m in own
    )


def _stands_alone(place: Place, clause: Clause, start: int, owner: Owner) -> bool:
    """Whether a clause means the same wherever in the policy it stands."""
    text, group = place.sentence.text, place.group
    subject = owner.names.search(text, start, group.start())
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
