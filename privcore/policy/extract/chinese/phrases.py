"""Lists of noun phrases, and the terms in them. A Chinese phrase ends in its head."""

import re
from collections.abc import Iterator
from itertools import pairwise

from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.clauses import Mention
from privcore.policy.ontology.terms import (
    ABOUT_YOU,
    INFORMATION,
    PERSONAL,
    THIRD_PARTY,
    WE,
    Label,
    Term,
    lexicon,
)
from privcore.policy.vocabulary import simplified, vocabulary

CHINESE = vocabulary("chinese")
CUES, WORDS = CHINESE.cues, CHINESE.words

_EXAMPLES = (
    r"(?:主要|具体|可能|一般|通常)?(?:包括但不限于|包含但不限于|包括|包含|内含|例如|比如|诸如|譬如"
    r"|是指|系指|(?<![假例])如(?![果下何有需您实])|即(?![时使可将])|[:：])[:：]?"
)
EXAMPLES = re.compile(_EXAMPLES)
_BREAK = re.compile(
    rf"(?P<open>[（(【])|(?P<examples>[，,]?{_EXAMPLES})|(?P<etc>等(?![级待])+)|[、，,；;/／]|以及"
    r"|及/或|和/或|或者|还有|连同|(?<![涉普])及|和|或|(?<![参])与"
)
_LEAD = re.compile(
    r"\s*(?:含|您|你|用户|任何|其他|其它|全部|所有|部分|一些|某些|必要|相关|相应|有关|上述|前述"
    r"|以上|以下|下列|下面|如下|该等|此类|该类|此等|此|这些|该|其|个人(?=.{3})|[“\"「【\s\d.)）])+"
)
_TRAIL = re.compile(r"(?:[”\"」】。.！\s]|在内|本身|之一|[哦啦呢呀吧哟])+$")
_NO_NOUN = re.compile(
    "(?<![社协工学委])会(?![员议话计])|[将把让被]|(?<![方倾意取去])向|(?<!行)为|以(?!往)|使(?!用)|我们|进行|用于|可能|需要|如果|(?:服务|功能|的|情况|注册|登录|化|处理者|其他方)$"
)
PERSON = (
    r"(?:每[位名个]|各位?|全体|所有|任何)?(?:您|你|其|本人|阁下|[甲乙]方|玩家|家长|家属|会员|居民"
    r"|[选骑]手|[^、，的]{0,2}司机"
    r"|孩子|宝宝|买家|卖家"
    r"|[^、，的和及或]{1,4}?[人者员客户主生民友工众师东士童妇])们?"
)
_PERSON = re.compile(PERSON)
_OWNED = re.compile(rf"{PERSON}(?:[^的]{{0,4}}的)?(?:任何|全部|所有)?$")
_BRACKETED = re.compile("(?:[^（(【】)）]|[（(【][^（(【】)）]*[】)）])*+(?=[】)）])")
_NOT_OURS = re.compile("第三方|合作|关联|以外|之外|委托|商$|伙伴|(?<!我们|公司|平台)的服务器")
_LONGEST_TERM = 16
_UNKNOWN_LENGTH = 10


def noun_list(
    sentence: Sentence, start: int, end: int, label: Label, *, sure: bool = False
) -> list[Mention]:
    """The mentions in a stretch, with their examples. If `sure`, unknown phrases count too."""
    text = simplified(sentence.text)
    found: list[Mention] = []
    unknown: list[Mention] = []
    at, closed = start, False
    while at < end:
        gap = _BREAK.search(text, at, end)
        mention = _mention(sentence, at, gap.start() if gap else end, label)
        if "的" in text[at : gap.start() if gap else end]:
            unknown.clear()  # In "甲、乙的号码", the earlier words only modify this one.
        if mention and is_placed(mention):
            if closed and found and not mention.refers_back:  # "A、B等X"
                mention.examples = sorted(found + unknown, key=lambda m: m.start)
                found, unknown = [], []
            found.append(mention)
        elif mention and (len(mention.text) > 2 - sure or mention.owned or label is Label.ENTITY):
            unknown.append(mention)
        if not gap:
            break
        at, closed = gap.end(), bool(gap["etc"])
        if gap["open"] or gap["examples"]:
            closing = _BRACKETED.match(text, at, end) if gap["open"] else None
            stop = closing.end() if closing else end
            host = mention if mention in found else found[-1] if found and not gap["open"] else None
            examples = noun_list(sentence, at, stop, label, sure=bool(host and gap["examples"]))
            (host.examples if host else found).extend(examples)
            at = stop + 1
    mentions = sorted(found + (unknown if len(found) > 1 or sure else []), key=lambda m: m.start)
    for earlier, later in pairwise(mentions):  # "您的" reaches the whole list.
        later.owned |= earlier.owned
    return mentions


def _longest_ending(text: str, label: Label) -> tuple[int, str] | None:
    """Where the longest known term at the end of a phrase starts, and the term."""
    for at in range(max(len(text) - _LONGEST_TERM, 0), len(text) - 1):
        inside_word = (
            at and text[at - 1].isascii() and text[at - 1].isalpha() and text[at].isascii()
        )
        if not inside_word and (name := lexicon(label).exact(text[at:])):
            return at, name
    return None


def _mention(sentence: Sentence, start: int, end: int, label: Label) -> Mention | None:
    whole = _TRAIL.sub("", simplified(sentence.text)[start:end])
    head = whole.rpartition("的")[2]
    topic = re.search(
        "([^您你的与何]{2,6}?)(?:方面|[有相]关|类)的(?:个人)?(?:信息|数据|资料)$", whole
    )
    if label is Label.DATA and topic and (kind := lexicon(label).exact(f"{topic[1]}信息")):
        return Mention(sentence, start + topic.start(1), start + len(whole), label, Term(kind))
    lead = _LEAD.match(head)
    if lead and lead.end() < len(head) - 1 and not lexicon(label).exact(head):
        head = next(
            (head[n:] for n in range(lead.end()) if lexicon(label).exact(head[n:])),
            head[lead.end() :],
        )
    owner = _PERSON.match(head) if label is Label.DATA and not lexicon(label).exact(head) else None
    if owner and (lexicon(label).exact(head[owner.end() :]) or len(head) - owner.end() > 3):
        head = head[owner.end() :]
    if len(head) < 2 or not (term := _term(head, whole, label)):
        return None
    first = start + len(whole) - len(head)
    mention = Mention(
        sentence, first, first + len(head), label, term, bool(CUES["aggregated"].search(whole))
    )
    mention.owned = bool(
        _OWNED.search(whole[: len(whole) - len(head)]) or re.match("[您你][^，]{1,10}的", whole)
    )
    mention.announces = bool(CUES["announces"].search(whole))
    pointer = re.search(f"(?:{CUES['refers_back'].pattern}).{{0,4}}$", whole.removesuffix(head))
    if pointer and term.name in (INFORMATION, ABOUT_YOU, PERSONAL) and not mention.announces:
        mention.refers_back, mention.start = True, start + pointer.start()
    return mention


def _term(head: str, whole: str, label: Label) -> Term | None:
    stems = [head, *(head.removesuffix(c) for c in WORDS["containers"] if head[2:].endswith(c))]
    if label is Label.ENTITY:
        if CUES["we"].search(whole) and not _NOT_OURS.search(whole):
            return Term(WE)
        if CUES["anyone"].fullmatch(head):
            return Term(THIRD_PARTY)
        stems = [head, re.sub("(?i)(?:统计|推送|广告|地图)?SDK$|公司$", "", head)]
    if name := next(filter(None, map(lexicon(label).exact, stems)), None):
        if name == INFORMATION and re.search("(?<![不法])(?:能够?|可以?|用于)(?:直接)?识别", whole):
            return Term(PERSONAL)
        return Term(
            ABOUT_YOU if name == INFORMATION and _OWNED.search(whole.removesuffix(head)) else name
        )
    pointed = CUES["announces"].search(whole) or CUES["refers_back"].match(whole)
    if label is Label.DATA and pointed and head in WORDS["containers"]:
        return Term(INFORMATION)
    endings = [found for stem in stems if (found := _longest_ending(stem, label))]
    at, parent = next(
        (found for found in endings if found[1] != INFORMATION),
        endings[0] if endings else (0, None),
    )
    if len(head) > _UNKNOWN_LENGTH + 6 * head.isascii() or _NO_NOUN.search(
        head[:at] if parent else head
    ):
        return Term(parent) if parent and parent != INFORMATION else None
    if lexicon(label).is_closed(head[at:]) and not re.search(
        "[人户员]|常用|当前|详细|真实", head[:at]
    ):
        parent = INFORMATION
    if not parent and label is Label.DATA and CUES["not_data"].search(head):
        return None
    if not parent and head.upper().endswith(tuple(WORDS[f"{label.lower()}_endings"])):
        parent = INFORMATION if label is Label.DATA else THIRD_PARTY
    return Term(head, known=False, parent=parent)


def is_placed(mention: Mention) -> bool:
    """Whether its wording says what kind of thing it is."""
    return mention.term.known or mention.term.parent is not None


def looks_like_data(mention: Mention) -> bool:
    return is_placed(mention) or mention.owned


def definitions_in(mentions: list[Mention]) -> Iterator[tuple[Mention, Mention]]:
    for top in mentions:
        for broader in top.with_examples():
            yield from ((m, broader) for m in broader.examples if m.term.name != PERSONAL)
