"""A verb's data and recipients, read from word order and markers such as 将, 向 and 给."""

import re
from dataclasses import dataclass, replace

from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.chinese.phrases import WORDS, looks_like_data, noun_list
from privcore.policy.extract.clauses import Mention
from privcore.policy.ontology.terms import INFORMATION, THIRD_PARTY, WE, Label, Term

FRONTED = re.compile(r"(?:将|把|將)(?![会不在被向与通无可对根按自仅依以于为继严采来])")
_TO = re.compile(
    r"(?<![方倾定面转])(?<![^同]意)向|(?<![参])与|與|跟|(?<=[会要不们])给"
    r"|(?<![连合共相不])同(?![意步时一等类])"
)
_OBJECT_END = re.compile(
    r"(?<![适应可])用于(?!识别)|用以|用来|以便|以供|(?<!可)以(?![及下上外内])|来(?![源电自访])"
    r"|(?<![作行成称])为了"
    r"|进行|并(?!非)|且|给|至"
    r"|时(?![间长区段刻])|后(?![台四])|供其|作为|是为|之前|之后|的目的|无需|无须|不必|才[能可会]"
    r"|方可|(?<=信息)[前不违均是]"
    r"|暂时|不[少超低][于过]|(?<=措施)|(?<=手段)|[一二两三四五六七八九十百\d]+(?:年|个月|天"
    r"|日)(?=$|[。，])"
)
_MODIFIERS = re.compile(
    r"[（(][^（()）]*[)）]|(?:您|用户)?(?:[在于当]|(?<=[您你])用于)[^、，]{1,25}?的"
    r"|[^、，]{1,15}?[时后]所?[^、，]{0,4}的"
)
_MANNER = re.compile(
    "(?:进行|对外|直接|主动|公开|加密|一并|一同|实时|自动|擅自|打包|批量|定期|有偿|无偿|免费|如实|..地(?=$)(?<!住地)(?<!在地)|[按每][日天周月年季]度?|通过.*|以.*(?:方式|价格)|[仅只])+$"
)


@dataclass(frozen=True)
class Place:
    """A group of verbs, with the stretch in which its roles lie."""

    sentence: Sentence
    lead: int
    group: re.Match[str]
    end: int

    @property
    def before(self) -> str:
        return self.sentence.text[self.lead : self.group.start()]


def find_recipients(place: Place, *, object_first: bool) -> tuple[list[Mention], bool, bool]:
    """Who gets the data; whether that is the owner; and whether it is the user."""
    sentence = place.sentence
    if not (span := _recipient_span(place, object_first)):
        return [], False, bool(re.search("[为给][您你]", place.before))
    phrase = _MANNER.sub("", sentence.text[slice(*span)]).rstrip("。：:；")
    if re.fullmatch("(?:我们的?|自有)?(?:云端|后台|服务器|服务端|云服务器)|.*后续版本.?", phrase):
        return [], True, False
    if re.fullmatch("(?:您|你|用户|您本人)[^的]{0,2}", phrase):
        return [], False, True
    first, last = span[0], span[0] + len(phrase)
    mentions = noun_list(sentence, first, last, Label.ENTITY, sure=True)
    mentions = [
        m
        for m in mentions
        if not re.search("(?:信息|数据|所|产品|服务|时)$", m.text)
        or m.term.known
        or m.text.endswith(("诊所", "律所", "究所", "务所", "出所", "验所"))
    ]
    others = [
        m if m.term.known or m.term.parent else replace(m, term=replace(m.term, parent=THIRD_PARTY))
        for m in mentions
        if m.term.name != WE
    ]
    if phrase == "其" and (earlier := _fronted_party(place)):
        return earlier, False, False
    if not mentions and phrase:
        others = [
            Mention(
                sentence, first, last, Label.ENTITY, Term(THIRD_PARTY), refers_back=phrase == "其"
            )
        ]
    return others, bool(mentions) and not others, False


def _fronted_party(place: Place) -> list[Mention]:
    """Whom 其 means in "电话营销公司不在其列，我们不向其提供"."""
    text = place.sentence.text
    first = re.match("(?:对于|至于)?([^，]+?)(?:不在[^，]*)?，", text)
    if not first or first.end() > place.group.start():
        return []
    return [
        m for m in noun_list(place.sentence, *first.span(1), Label.ENTITY)[-1:] if m.term.name != WE
    ]


def _recipient_span(place: Place, object_first: bool) -> tuple[int, int] | None:
    text, group = place.sentence.text, place.group
    rest = text[group.end() : place.end]
    markers = list(_TO.finditer(text, place.lead, group.start()))
    # With its object in front, "告知" needs no marker before the recipient.
    direct = group[0][-1] in "给予由到" or (
        object_first and not markers and group[0].endswith(tuple(WORDS["addressed"]))
    )
    after = re.match(
        "[给至予到]|于(?=第三方)" + "|与" * (object_first and not markers) + "|(?=.{2})" * direct,
        rest,
    ) or re.search("给(?!予)|(?<=[传送步])至", rest)
    if after:
        first = group.end() + after.end()
        stop = re.search(
            r"用于|以便|以(?![及下上外])|进行|并|供其|使用|备案|打分", text[first : place.end]
        )
        return first, first + stop.start() if stop else place.end
    if not markers:
        return None
    # In "与我们联合提供服务时…与关联方共享", the first 与 is not this verb's.
    marker = (
        markers[-1]
        if re.search("联合|共同|一起|签[署订]|联系", text[markers[0].end() : markers[-1].start()])
        else markers[0]
    )
    fronted = FRONTED.search(text, marker.end(), group.start())
    return marker.end(), fronted.start() if fronted else group.start()


def fronted_data(place: Place, *, sure: bool) -> list[Mention]:
    """The object after 将 or 把."""
    text, group = place.sentence.text, place.group
    if not (fronted := FRONTED.search(text, place.lead, group.start())):
        return []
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
    words = _MANNER.sub("", text[fronted.end() : stop])
    return _objects(place.sentence, fronted.end(), fronted.end() + len(words), sure)


def following_data(place: Place, *, sure: bool) -> list[Mention] | None:
    """The object after the verb; None if the verb has none of its own."""
    sentence, group = place.sentence, place.group
    text = sentence.text
    if group[0] == "用于" or group[0][-1] in "给予由":
        return None
    if re.fullmatch(
        "(?:的(?:个人)?(?:信息|数据|内容|资料|材料|项目)(?:类型|种类)?(?:主要|可能)?(?:有|如下|包括)?)?[:：]|[^，、]{1,5}的[:：]",
        text[group.end() :],
    ):
        return [
            Mention(sentence, len(text), len(text), Label.DATA, Term(INFORMATION), announces=True)
        ]
    rest = _MODIFIERS.sub(lambda m: "_" * len(m[0]), text[group.end() : place.end])
    stop = group.end() + (found.start() if (found := _OBJECT_END.search(rest)) else len(rest))
    words = text[group.end() : stop]
    if not words.strip("。！ 、的了：:不") or re.match(
        "[于予]|到[^的]*$|在[^的]*$|在.*(?:服务器|设备|境内|本地)[上中内]?。?$|[一二三四五六七八九十\\d]+[年个天日]",
        words,
    ):
        return None
    return _objects(sentence, group.end(), stop, sure)


def _objects(sentence: Sentence, start: int, end: int, sure: bool) -> list[Mention]:
    if sentence.text[start:end].rstrip("。") in ("其", "它", "它们", "之", "二者", "两者"):
        last = start + len(sentence.text[start:end].rstrip("。"))
        return [Mention(sentence, start, last, Label.DATA, Term(INFORMATION), refers_back=True)]
    found = noun_list(sentence, start, end, Label.DATA, sure=True)
    known = [m for m in found if m.term.known or m.term.parent]
    told = (
        len(known) > 1 or any(m.owned for m in found) or (sure and any(map(looks_like_data, found)))
    )
    # "收集X" is clear enough if X is all that follows.
    plain = (
        sure
        and len(found) == 1
        and found[0].start == start
        and sentence.text[start - 2 : start] in ("收集", "采集")
    )
    return found if told or plain else known
