"""Who acts in a clause, and what it is about. Chinese says so once, then leaves it out."""

import re
from collections import Counter
from dataclasses import dataclass

from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.chinese.phrases import CUES, looks_like_data, noun_list
from privcore.policy.extract.clauses import Mention
from privcore.policy.ontology.terms import THIRD_PARTY, WE, Label, Term, lexicon
from privcore.policy.vocabulary import simplified

_CALLED_WE = re.compile(r"([\u3400-\u9fffA-Za-z0-9]{2,20})[”」]?[（(][^）)]{0,40}?[“\"「]?我们")
_ACTING = re.compile(
    r"(?:^|[。\n，；])([\u3400-\u9fffA-Za-z]{2,8}?)(?:在任何时候|郑重|对在)?(?:都|均)?"
    r"(?:不会|绝不|从不|一律不|承诺|深知|可能会|将会|会(?!员)|对在|不(?=[向将把与收采出对]))"
)
_NO_NAME = re.compile(
    "[您你我的们将不可能该这其此并也下]|信息|数据|记录|资料|档案|第三方|对方|合作|网站|机构|商$"
    "|号码?$|地址|位置"
)
_OPENING = re.compile(
    r"[\W\d]*(?:[^，：:会]{2,8}[：:])?(?:但是?|不过|同时|此外|另外|因此|因为|则|否则|其中|且|并"
    r"|而|如果|如|若|当|在(?!线)"
    r"|对于|关于|至于|针对|有关|对(?![方外])|请(?=[您你](?!注意|知悉|理解|放心|了解)))?"
)
# Where the noun phrase that opens a clause ends.
_PREDICATE = re.compile(
    r"可能|也|还|均|都|仅|只|一[般律概]|随后|永远|从来|始终|绝对|决不|自身|每[日天周月年]|定期"
    r"|在.{1,12}[时下中上]"
    r"|(?<![社协工学委员])会(?![员议话计])|将|不|绝不|从不|永不|概不|需|可以?"
    r"|承诺|深知|仍|(?<![方倾意定取])向|通常|通过|自动|被|由|属于?(?![地性])|是|我们|本公司|把"
    r"|对(?![局话账方象])"
)
_NO_SUBJECT = re.compile("[也亦更概绝决从]?不|可能|[会将](?!员)")
_LET = re.compile("不会?(?:让|允许)([^，。您你我]{2,10}?)(?:访问|获[取得]|收集|读取|使用)")
_NO_ACTOR = re.compile("[为向与将把您你经由以并]|对(?!方)|保护|确保|要求|帮助|委托")
_USER = re.compile(r"(?:您|你|用户)(?:(?=[可需应能将有]|通过|选择)|(?![的们]|.{0,8}的[^时后]*$))")
_STRANGER = re.compile(
    "^(?:[它他]们|对方|(?:该[等类]?|这些|此类)(?:公司|机构|网站|平台|应用|商))"
    "|^(?:[^的]*的)?(?:该|这些|此类)?第三方(?!.*[时后]$)"
)


def find_owner(text: str) -> re.Pattern[str]:
    """How a policy speaks of its owner: "we", a declared name, or the name that most acts."""
    names = {
        re.sub("(?:科技|网络|信息|技术|股份|有限|公司)+$", "", name)[-6:]
        for name in _CALLED_WE.findall(text)
    }
    acting = Counter(
        name
        for name in _ACTING.findall(text)
        if not _NO_NAME.search(name)
        and not re.search(f"[向与给]{name}", text)
        and (name.endswith(("校", "院", "行", "馆")) or not lexicon(Label.ENTITY).exact(name))
    )
    names |= {name for name, _ in acting.most_common(1)}
    known = (re.escape(name) for name in names if len(name) > 1)
    return re.compile("|".join([CUES["we"].pattern, *known]), re.I)


@dataclass
class Subject:
    owner: re.Pattern[str]
    named: bool = False  # Whether the sentence has had a subject yet.
    user: bool = False
    others: tuple[Mention, ...] = ()
    topic: tuple[Mention, ...] = ()

    def note(self, sentence: Sentence, start: int, stop: int, verb_at: int | None) -> None:
        """Read the part of a clause that comes before its first verb."""
        text = simplified(sentence.text)
        opening = _OPENING.match(text, start, stop)
        at, end = opening.end() if opening else start, stop if verb_at is None else verb_at
        predicate = _NO_SUBJECT.match(text, at, end) or _PREDICATE.search(
            text, min(at + 2, end), end
        )
        head_end = predicate.start() if predicate else end
        head, lead = text[at:head_end], text[at:end]
        ours = self.owner.search(lead)
        self.named |= bool(ours or (predicate and head and not re.match("[为以]", head)))
        if others := self._others(
            sentence, at, head_end, acts=verb_at is not None or bool(predicate)
        ):
            self.named, self.user, self.others = True, False, others
        elif _USER.match(lead) and not re.search("(?:时|后|同意|授权|允许).*我们", lead):
            self.user, self.others = True, ()
        elif ours and not re.match("向我们|(?:通过|使用)我们", lead):
            self.user, self.others = False, ()
        if topic := self._topic(sentence, at, head_end, end):
            self.named, self.user, self.topic = True, False, topic

    def _others(
        self, sentence: Sentence, start: int, end: int, *, acts: bool
    ) -> tuple[Mention, ...]:
        text = simplified(sentence.text)
        head = text[start:end]
        if let := _LET.search(text, start, start + 40):
            return tuple(noun_list(sentence, *let.span(1), Label.ENTITY))
        if _NO_ACTOR.match(head) or (self.owner.search(head) and "我们的" not in head):
            return ()
        named = noun_list(sentence, start, end, Label.ENTITY) if acts else []
        if found := tuple(m for m in named if m.term.name != WE):
            return found
        stranger = Mention(sentence, start, end, Label.ENTITY, Term(THIRD_PARTY))
        return (stranger,) if _STRANGER.search(head) else ()

    def _topic(
        self, sentence: Sentence, start: int, head_end: int, end: int
    ) -> tuple[Mention, ...]:
        """Data named before the verb, as in "您的住址，我们不收集" and "对客户信息严格保密"."""
        text = simplified(sentence.text)
        if kept := re.compile(
            "对(?![外方话])(.{2,20}?)(?:(?:严格|予以|负有?)?保密|一[律概]|概不|不[做作予])"
        ).search(text, start, end):
            return tuple(noun_list(sentence, *kept.span(1), Label.DATA))
        ours = self.owner.search(text, start, head_end)
        head_end = ours.start() if ours else head_end
        head = text[start:head_end]
        if len(head) > 30 or re.search(
            "^[为向与将把经以]|^[您你][^的]*$(?<!信息)|[时后前中的]$", head
        ):
            return ()
        return tuple(
            filter(looks_like_data, noun_list(sentence, start, head_end, Label.DATA, sure=True))
        )
