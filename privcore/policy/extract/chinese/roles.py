"""A verb's data and recipients, read from word order and markers such as 将, 向 and 给."""

import re
from dataclasses import dataclass

from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.chinese.phrases import WORDS, is_placed, noun_list
from privcore.policy.extract.clauses import Mention
from privcore.policy.ontology.terms import INFORMATION, THIRD_PARTY, WE, Label, Term
from privcore.policy.vocabulary import simplified

FRONTED = re.compile(r"[将把](?![会不在被向与通无可对根按自仅依以于为继严采来])")
_TO = re.compile(
    r"(?<![方倾定面转])(?<![^同]意)向|(?<![参])与|跟|(?<=[会要不们])给"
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
    def text(self) -> str:
        return simplified(self.sentence.text)

    @property
    def before(self) -> str:
        return self.text[self.lead : self.group.start()]


def find_recipients(place: Place, *, object_first: bool) -> tuple[list[Mention], bool, bool]:
    """Who gets the data; whether that is the owner; and whether it is the user."""
    sentence = place.sentence
    if not (span := _recipient_span(place, object_first)):
        return [], False, bool(re.search("[为给][您你]", place.before))
    phrase = _MANNER.sub("", place.text[slice(*span)]).rstrip("。：:；")
    if re.fullmatch("(?:我们的?|自有)?(?:云端|后台|服务器|服务端|云服务器)|.*后续版本.?", phrase):
        return [], True, False
    if re.fullmatch("(?:您|你|用户|您本人)[^的]{0,2}", phrase):
        return [], False, True
    first, last = span[0], span[0] + len(phrase)
    mentions = [
        m
        for m in noun_list(sentence, first, last, Label.ENTITY, sure=True)
        if m.term.known
        or not re.search("(?:信息|数据|(?<![诊律究务出验])所|产品|服务|时)$", m.term.name)
    ]
    others = [m for m in mentions if m.term.name != WE]
    if not mentions and phrase:
        others = [Mention(sentence, first, last, Label.ENTITY, Term(THIRD_PARTY))]
        others[0].refers_back = phrase == "其"
    return others, bool(mentions) and not others, False


def _recipient_span(place: Place, object_first: bool) -> tuple[int, int] | None:
    text, group = place.text, place.group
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
    fronted = FRONTED.search(text, markers[0].end(), group.start())
    return markers[0].end(), fronted.start() if fronted else group.start()


def fronted_data(place: Place, *, sure: bool) -> list[Mention]:
    """The object after 将 or 把."""
    text, group = place.text, place.group
    if not (fronted := FRONTED.search(text, place.lead, group.start())):
        return []
    # In "将您的信息与第三方共享", the recipient ends the object.
    marker = "[向与](?![^的]*的.{0,5}$)|向" if group[0].startswith(("共享", "分享")) else "向"
    to = re.compile(marker).search(text, fronted.end(), group.start())
    stop = to.start() if to else group.start()
    words = _MANNER.sub("", text[fronted.end() : stop])
    return _objects(place.sentence, fronted.end(), fronted.end() + len(words), sure)


def following_data(place: Place, *, sure: bool) -> list[Mention] | None:
    """The object after the verb; None if the verb has none of its own."""
    sentence, group = place.sentence, place.group
    text = place.text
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
    found = noun_list(sentence, start, end, Label.DATA, sure=True)
    if sentence.text[start:end].rstrip("。") in ("其", "它"):
        return [
            Mention(sentence, start, start + 1, Label.DATA, Term(INFORMATION), refers_back=True)
        ]
    known = list(filter(is_placed, found))
    return (
        found if len(known) > 1 or any(m.owned or (sure and is_placed(m)) for m in found) else known
    )
