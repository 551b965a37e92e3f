"""The clause rules: what each verb of a sentence claims, and whether it is denied."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.chinese.phrases import CHINESE, CUES, EXAMPLES, WORDS
from privcore.policy.extract.chinese.qualifiers import qualify
from privcore.policy.extract.chinese.roles import (
    FRONTED,
    Place,
    find_recipients,
    following_data,
    fronted_data,
)
from privcore.policy.extract.chinese.subjects import Subject
from privcore.policy.extract.chinese.verbs import VERB, is_asserted, verb_groups
from privcore.policy.extract.clauses import Branch, Clause, Mention
from privcore.policy.vocabulary import simplified

_SEPARATOR = re.compile(r"[（(][^（()）]*[)）]|[，,；;。]|——")
_ASKED = re.compile(
    "(?:(?:要求|需要|需)(?:您|你|用户)|[您你](?:还|可能)?(?:需要?|须|必须))(?:向我们|主动)?$"
)
# A "not" in one of these is not the verb's: an aside, a waiver of consent, or a modifier.
_NOT_OF_VERB = re.compile(
    "[（(][^)）]*[)）]|在不[^，]*?(?:情况|前提)下|(?:无需|无须|不必|不需)[^，]{0,8}(?:同意|授权)|(?<=[将把向与]).*的"
)
_ABOUT_FEATURE = re.compile("(?i)SDK|权限|本地|功能|模式|此时|其他.{0,4}信息")
_BY_USER = re.compile(
    "(?<![向给为与对])[您你](?:可以?|能|还?需要?|将|可能|无法|通过|选择|自行|主动|正常|继续)*$"
)


def find_clauses(sentence: Sentence, owner: re.Pattern[str]) -> Iterator[Clause]:
    text, subject = simplified(sentence.text), Subject(owner)
    if text.endswith(("?", "？")) or (sentence.is_heading and not owner.search(text)):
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
    sentence, text, group, before = place.sentence, place.text, place.group, place.before
    asked = bool(_ASKED.search(before))
    user = (
        asked
        or bool(_BY_USER.search(before))
        or (subject.user and not re.search("(?<![向给为与过用])我们(?!的|提供的)", before))
    )
    negated = bool(CUES["denial"].search(_NOT_OF_VERB.sub("", before)))
    # With no one to act, "访问订单信息" is a title, or one of the user's rights.
    acted = (
        subject.named
        or user
        or negated
        or re.search("[会将需被把向]|可能|收集|采集|获取|留存|记录", text[: group.end()])
    )
    if not (acted and is_asserted(text, start, group, subject.owner, by_user=user)):
        return
    # One verb speaks for each sense, and in "公开或共享" it is the wider one.
    listed = sorted(re.findall(VERB, group[0]), key=lambda verb: verb in WORDS["publishing"])
    verbs = {CHINESE.verbs[verb]: verb for verb in reversed(listed)}
    plain = not WORDS["vague_verbs"].issuperset(verbs.values())
    object_first = bool(FRONTED.search(before) or subject.topic)
    recipients, to_us, to_user = find_recipients(place, object_first=object_first)
    data = _data(place, subject, recipients, sure=not user and (plain or negated))
    if not data or (group[0] in ("得到", "收到", "拿到") and not (subject.others and negated)):
        return
    for (verb_class, sense), verb in reversed(verbs.items()):
        gives = verb_class == "enter" or verb in ("提供", "提交", "上传")
        if (not gives or recipients or (negated and not asked)) if user else verb_class == "enter":
            continue
        uploads = verb in ("上传", "同步", "提交", "回传") and not recipients
        shares = verb_class == "share" and not (user or to_us or uploads)
        vague = verb in WORDS["vague_verbs"] - {"公开", "分享", "销售"}
        to_no_one = vague and not recipients and not re.search("对外|向外", before)
        has_actor = subject.others or subject.owner.search(text, start, group.start())
        if (shares and (to_user or to_no_one)) or (
            sense == "use" and not negated and not (verb == "使用" and has_actor)
        ):
            continue
        ours = to_us or (user and "第三方" not in before)
        clause = Clause(
            verb=verb,
            action="share" if shares else "collect",
            sense="ask" if asked else "collect" if verb_class == "share" and not shares else sense,
            negated=negated,
            actors=[] if ours else list(subject.others),
            data=data,
            recipients=recipients if shares else [],
            local=bool(_ABOUT_FEATURE.search(text)),
        )
        if clause.actors and re.search("从我们(?:这里|处)", before):
            clause = replace(
                clause, action="share", sense="share", actors=[], recipients=clause.actors
            )
        yield qualify(sentence, replace(clause, tree=_tree(clause, group)), start, group, place.end)


def _data(
    place: Place, subject: Subject, recipients: list[Mention], *, sure: bool
) -> list[Mention]:
    addressed = recipients and recipients[0].start == place.group.end()
    own = fronted_data(place, sure=sure or bool(recipients)) or (
        None if addressed else following_data(place, sure=sure)
    )
    if own and own[0].refers_back and not own[0].examples:
        return list(subject.topic) or own
    return list(subject.topic) if own is None else own


def _tree(clause: Clause, group: re.Match[str]) -> tuple[Branch, ...]:
    roles = (("actor", clause.actors), ("data", clause.data), ("recipient", clause.recipients))
    return tuple(
        Branch("before" if m.start < group.start() else "after", role, m.label, m.text)
        for role, own in roles
        for m in own
    )
