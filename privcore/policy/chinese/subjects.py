"""Who acts in a clause, and what it is about. Chinese says so once, then leaves it out."""

import re
from dataclasses import dataclass

from privcore.policy.chinese.phrases import noun_list
from privcore.policy.chinese.verbs import VERBS
from privcore.policy.clauses import Mention
from privcore.policy.sentences import Sentence
from privcore.policy.terms import THIRD_PARTY, WE, Label, Term, lexicon

_USER = re.compile(r"(?<![向为对给与于在将把当])(?:您|你|用户)(?![的们])")
_MODAL = re.compile(
    r"(?:可能|也|还|均|都|仅|只|一般|在.{1,12}[时下中])*(?:会|将|不|绝不|从不|需|可以?|承诺|对"
    r"|深知|仍|向|收集|通过|自动)"
)


@dataclass
class Subject:
    owner: re.Pattern[str]
    named: bool = False  # Whether the sentence has had a subject yet.
    user: bool = False
    others: tuple[Mention, ...] = ()
    topic: tuple[Mention, ...] = ()


def note_subject(sentence: Sentence, start: int, stop: int, subject: Subject) -> None:
    text, owner = sentence.text[start:stop], subject.owner
    opening = re.sub(
        r"^[\W\d]*(?:[^，：:会]{2,8}[：:])?(?:但是?|同时|此外|另外|因此|则|否则|其中|且|并|而"
        r"|如果|如"
        r"|若|当|在(?!线)|请(?=您(?!注意|知悉|理解|放心|了解)))?",
        "",
        text,
    )
    at = stop - len(opening)
    verb = VERBS.search(opening)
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
    if not others and re.match("(?:该|这些|此类)?第三方(?!.*[的时后])", head):
        others = [Mention(sentence, at, at + len(head), Label.ENTITY, Term(THIRD_PARTY))]
    others = [m for m in others if m.term.name != WE and not owner.search(m.text)]
    subject.named |= bool(others or owner.search(text) or re.search("(?i)SDK|第三方", text))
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
                _sdk(sdk[0]),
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
            subject.named, subject.user, subject.others = True, False, ()
            return
    if others:
        subject.user, subject.others = False, tuple(others)
    elif owner.search(opening[: verb.start()] if verb else opening) and not re.match(
        "(?:您|你|用户)(?!.*(?:时|后|同意|授权|允许).*我们)|向我们|(?:通过|使用)我们", opening
    ):
        subject.user, subject.others = False, ()
    elif _USER.match(opening):
        subject.user, subject.others = True, ()
    # In "我们使用了某SDK，需要获取…", it is the SDK that goes on to collect.
    if used := re.search(
        "(?:使用|接入|集成|嵌入)了?(?:[^，。]{0,24}的)?([^，。、的]{0,20}?SDK)", text, re.I
    ):
        term = _sdk(used[1])
        subject.others = (
            Mention(sentence, start + used.start(1), start + used.end(1), Label.ENTITY, term),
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
