"""Who acts in a clause, and what it is about. Chinese says so once, then leaves it out."""

import re
from collections import Counter
from dataclasses import dataclass

from privcore.policy.document.sentences import Sentence
from privcore.policy.extract.chinese.phrases import CUES, looks_like_data, noun_list
from privcore.policy.extract.clauses import Mention
from privcore.policy.ontology.graph import shipped
from privcore.policy.ontology.terms import THIRD_PARTY, WE, Label, Term, lexicon

_CALLED_WE = re.compile(r"([\u3400-\u9fffA-Za-z0-9]{2,20})[”」]?[（(][^）)]{0,40}?[“\"「]?我们")
_ACTING = re.compile(
    r"(?:^|[。\n，；])([\u3400-\u9fffA-Za-z]{2,8}?)(?:在任何时候|郑重|对在)?(?:都|均)?"
    r"(?:不会|绝不|从不|一律不|承诺|深知|可能会|将会|会(?!员)|对在|不(?=[向将把与收采出对]))"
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
_USER = re.compile(r"(?:您|你|用户)(?:(?=[可需应能将有]|通过|选择)|(?![的们]|.{0,8}的[^时后]*$))")
_SDK = re.compile(
    r"(?i)(?![为向与对将把您我通以来])[^，。、我的]{0,24}?SDK(?=[将会可需并不在收获采读仅]|$)"
)
_USES_SDK = re.compile("(?i)(?:使用|接入|集成|嵌入)了?(?:[^，。]{0,24}的)?([^，。、的]{0,20}?SDK)")
_STRANGER = re.compile(
    "^(?:它们|对方|他们|(?:.{0,4}时)?(?:该[等类]?|这些|此类|那些)(?:公司|机构|网[站店页]|平台|应用|商))|^[^本我的]{2,6}(?:站点|网[店页]|驿站)$|(?<!们)的[^的]*网站$|^(?:[^的]*的)?(?:该|这些|此类)?第三方(?!.*[时后]$)"
)
_HOSTS = frozenset(
    ("school", "bank", "healthcare provider", "merchant", "insurer", "employer", "charity")
)


@dataclass(frozen=True)
class Owner:
    """How a policy speaks of its owner."""

    names: re.Pattern[str]
    impersonal: bool  # It never says "we", so "学校" or "公司" is the owner.


def find_owner(text: str) -> Owner:
    names = {
        re.sub("(?:科技|网络|信息|技术|股份|有限|公司)+$", "", name)[-6:]
        for name in _CALLED_WE.findall(text[:3000])
    }
    acting = Counter(
        name
        for name in _ACTING.findall(text)
        if not re.search(
            "[您你我的们将不可能该这其此并也下]|信息|数据|记录|资料|档案|第三方|合作|网站|机构|商$",
            name,
        )
        and not lexicon(Label.ENTITY).exact(name)
        and not lexicon(Label.DATA).exact(name)
        and not re.search(f"[向与给]{name}|{name}会自行|{name}(?:不会|会|将)(?:被|提供给)", text)
    )
    names |= {name for name, count in acting.most_common(1) if count > 2 or len(text) < 1500}
    pattern = "|".join([CUES["we"].pattern, *(re.escape(name) for name in names if len(name) > 1)])
    return Owner(
        re.compile(pattern, re.I), not re.search("我们|本(?:公司|平台|应用|站|网站)", text)
    )


@dataclass
class Subject:
    owner: Owner
    named: bool = False  # Whether the sentence has had a subject yet.
    user: bool = False
    others: tuple[Mention, ...] = ()
    embedded: bool = False  # Whether `others` is an SDK that the owner says it uses.
    topic: tuple[Mention, ...] = ()

    def note(self, sentence: Sentence, start: int, stop: int, verb_at: int | None) -> None:
        """Read the part of a clause that comes before its first verb."""
        text = sentence.text
        opening = _OPENING.match(text, start, stop)
        at, end = opening.end() if opening else start, stop if verb_at is None else verb_at
        predicate = _NO_SUBJECT.match(text, at, end) or _PREDICATE.search(
            text, min(at + 2, end), end
        )
        head_end = predicate.start() if predicate else end
        head, lead = text[at:head_end], text[at:end]
        ours = self.owner.names.search(lead)
        self.named |= bool(
            ours
            or (predicate and head and not re.match("[为以]", head))
            or re.search("(?i)SDK|第三方", lead)
        )
        if others := self._others(
            sentence, at, head_end, acts=verb_at is not None or bool(predicate)
        ):
            self.named, self.user, self.others = True, False, others
        elif re.match("(?:从而|以)?[使让][您你]", lead) or (
            _USER.match(lead) and not re.search("(?:时|后|同意|授权|允许).*我们", lead)
        ):
            self.user, self.others = True, ()
        elif ours and not re.match("向我们|(?:通过|使用)我们", lead):
            self.user, self.others = False, ()
        if topic := self._topic(sentence, at, head_end, end):
            self.named, self.user, self.topic = True, False, topic
        # In "我们使用了某SDK，需要获取…", it is the SDK that goes on to collect.
        if used := _USES_SDK.search(text, start, stop):
            self.embedded = True
            self.others = (Mention(sentence, *used.span(1), Label.ENTITY, _sdk(used[1])),)

    def _others(
        self, sentence: Sentence, start: int, end: int, *, acts: bool
    ) -> tuple[Mention, ...]:
        text = sentence.text
        head = text[start:end]
        if sdk := _SDK.match(text, start):
            return (Mention(sentence, *sdk.span(), Label.ENTITY, _sdk(sdk[0])),)
        if let := re.compile(
            "(?:让|允许)(?![您你]|用户|我们)([^，。]{0,6}第三方|任何人|他人)"
        ).search(text, start, start + 40):
            return (Mention(sentence, *let.span(1), Label.ENTITY, Term(THIRD_PARTY)),)
        if (
            re.match("[为向与将把您你经由以]|对(?!方)|保护|确保|要求|帮助|委托|并", head)
            and not head.endswith("网站")
        ) or (self.owner.names.search(head) and "我们的" not in head):
            return ()
        named = noun_list(sentence, start, end, Label.ENTITY) if acts else []
        if found := tuple(m for m in named if m.term.name != WE and not self._is_host(m)):
            return found
        apart = head and re.match("[会将]?(?:自行|按它?自己)", text[end:])
        return (Mention(sentence, start, end, Label.ENTITY, Term(THIRD_PARTY)),) * bool(
            apart or _STRANGER.search(head)
        )

    def _is_host(self, mention: Mention) -> bool:
        kinds = shipped(Label.ENTITY).ancestors(mention.term.parent or mention.term.name)
        if mention.text.endswith(("中心", "院", "校", "馆")) and not re.search(
            "第三方|其他|合作|外部", mention.text
        ):
            return self.owner.impersonal or not mention.term.known
        generic = THIRD_PARTY in (mention.term.name, mention.term.parent) or not _HOSTS.isdisjoint(
            kinds
        )
        return (
            self.owner.impersonal
            and generic
            and not re.search("第三方|其他|合作|外部", mention.text)
        )

    def _topic(
        self, sentence: Sentence, start: int, head_end: int, end: int
    ) -> tuple[Mention, ...]:
        """Data named before the verb, as in "您的住址，我们不收集" and "对客户信息严格保密"."""
        text = sentence.text
        if kept := re.compile(
            "对(?![外方话])(.{2,20}?)(?:(?:严格|予以|负有?)?保密|一[律概]|概不|不[做作予])"
        ).search(text, start, end):
            return tuple(noun_list(sentence, *kept.span(1), Label.DATA))
        ours = self.owner.names.search(text, start, head_end)
        head_end = ours.start() if ours else head_end
        head = text[start:head_end]
        if len(head) > 30 or re.search(
            "^[为向与将把经以]|^[您你][^的]*$(?<!信息)|[时后前中的]$", head
        ):
            return ()
        return tuple(
            filter(looks_like_data, noun_list(sentence, start, head_end, Label.DATA, sure=True))
        )


def _sdk(words: str) -> Term:
    name = re.sub(
        r".*(?:[给由]|此类|这些|上述|前述|部分|该|此)|软件(?:工具)?开发包[（(]", "", words
    ).strip()
    known = lexicon(Label.ENTITY).exact(name) or lexicon(Label.ENTITY).exact(name[:-3])
    return (
        Term(known)
        if known and known != THIRD_PARTY
        else Term(name, known=False, parent="sdk provider")
    )
