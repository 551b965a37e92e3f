"""From a phrase as written to a term of the ontologies."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache

from privcore.language import Message, current, tr
from privcore.policy.document.language import HAN
from privcore.policy.vocabulary import vocabulary
from privcore.resources import POLICY_DATA

INFORMATION = "information"
ABOUT_YOU = "information about you"
GOVERNMENT = "government"
MARKETERS = frozenset(("advertiser", "marketer", "data broker", "sponsor"))
VAGUE = (INFORMATION, ABOUT_YOU)
PERSONAL = "personal information"
NON_PERSONAL = "non-personal information"
TRACKER = "tracking technology"
ANYONE = "anyone"
THIRD_PARTY = "third party"
COMMERCIAL = "commercial company"
PUBLIC = "public"
WE = "we"

_POSSESSOR = re.compile(r".*?(\w+)(?:['’]s|(?<=s)['’]) +(?=\w)")
_PERSON = re.compile(r"\w{2}(?:er|or|ee|ant|ist|ian|man|men)$")
_SAME = dict.fromkeys(("data", "datum", "info", "detail", "particulars"), INFORMATION)


class Label(StrEnum):
    DATA = "DATA"
    ENTITY = "ENTITY"
    USER = "USER"
    OTHER = "OTHER"


@lru_cache(1 << 16)
def singular(word: str) -> str:
    if (
        word in vocabulary("english").words["uncounted"]
        or len(word) < 3
        or word.endswith(("ss", "us", "sis"))
    ):
        return word
    if word.endswith("ies") and word not in ("cookies", "selfies", "movies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "ches", "xes", "shes")) else word.removesuffix("s")


def is_person(word: str) -> bool:
    """Whether an English noun names people, as "pupils" and "parishioner" do."""
    words, noun = vocabulary("english").words, singular(word.lower())
    return noun in words["people"] or (noun not in words["things"] and bool(_PERSON.search(noun)))


def is_owned(phrase: str) -> bool:
    """Whether an English phrase starts with a person's possessive."""
    owner = _POSSESSOR.match(phrase)
    if not owner:
        return False
    plural = not owner[0].rstrip().endswith("s")  # Things seldom own in the plural.
    words = vocabulary("english").words
    noun = singular(owner[1].lower())
    is_thing = any(noun in words[kind] for kind in ("things", "we", "not_data"))
    return is_person(owner[1]) or (plural and not is_thing)


@lru_cache(1 << 16)
def _key(phrase: str) -> tuple[str, ...]:
    """A phrase's words, in the form in which they are compared."""
    phrase = unicodedata.normalize("NFKC", phrase).casefold()
    phrase = re.sub(r"['’]s\b", "", re.sub(r"\be[- ]mail", "email", phrase))
    if HAN.search(phrase):
        return (re.sub(r"[\s-]", "", phrase),)
    return tuple(_SAME.get(word, word) for word in map(singular, re.findall(r"\w+", phrase)))


@dataclass(frozen=True)
class Term:
    name: str
    known: bool = True
    parent: str | None = None  # What its wording makes it a kind of, if it is not known.


class Lexicon:
    """The curated terms of one ontology, with their synonyms."""

    def __init__(self, label: Label) -> None:
        self.parents: dict[str, list[str]] = {}
        self.synonyms: dict[str, list[str]] = {}
        self._names: dict[tuple[str, ...], str] = {}
        self._closed: set[tuple[str, ...]] = set()
        self._label = label
        path = POLICY_DATA / f"{label.lower()}-core.txt"
        for line in path.read_text(encoding="utf-8").splitlines():
            if line and not line.startswith("#"):
                self._add(line)

    def _add(self, line: str) -> None:
        head, _, synonyms = line.removeprefix("! ").partition(" = ")
        name, _, parents = head.partition(" < ")
        self.parents[name] = parents.split(", ") if parents else []
        self.synonyms[name] = synonyms.split(", ") if synonyms else []
        for key in map(_key, (name, *self.synonyms[name])):
            self._names.setdefault(key, name)
            if line.startswith("!") and len(key) == 1 and (key[0].isascii() or len(key[0]) < 3):
                self._closed.add(key)

    def exact(self, phrase: str) -> str | None:
        return self._names.get(_key(phrase))

    def is_closed(self, phrase: str) -> bool:
        """Whether a word before this one can make it mean something else."""
        return _key(phrase) in self._closed

    def chinese_label(self, name: str) -> str | None:
        return next(filter(HAN.search, self.synonyms.get(name, ())), None)

    def term(self, phrase: str) -> Term:
        """For an English phrase; Chinese ones are matched whole."""
        if self._label is Label.DATA and is_owned(phrase) and not self.exact(phrase):
            whole = self.exact(" ".join(phrase.split()[1:]))  # "Your driver's license"
            return Term(whole) if whole else self.term(_POSSESSOR.sub("", phrase, count=1))
        plain = _key(re.sub(r"\([^)]*\)?", " ", phrase))
        words = (
            tuple(word for word in plain if word not in vocabulary("english").words["fillers"])
            or plain[-1:]
        )
        for key in (
            plain,
            plain[1:] if plain[:1] != words[:1] else plain,
            *self._rewordings(words),
        ):
            if key in self._names:
                return Term(self._names[key])
        *_, words = self._rewordings(words)
        return Term(" ".join(words), known=False, parent=self._parent(words))

    def _rewordings(self, words: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
        yield words
        if self._label is Label.DATA:
            masked = vocabulary("english").words["aggregated"]
            if (
                words[:1]
                and words[0] in masked
                and self._names.get(words[1:], PERSONAL) not in (INFORMATION, PERSONAL, ABOUT_YOU)
            ):
                yield (words := words[1:])  # The statement remembers that it is aggregated.
            people = vocabulary("english").words["people"]
            # "Customer names" are names.
            while words[1:] not in ((), ("record",), ("number",)) and (
                (words[0] in people and len(words) > 2)
                or (is_person(words[0]) and words[1:] in self._names)
            ):
                yield (words := words[1:])
        elif words[:2] == ("third", "party") and len(words) > 2:
            yield (words := words[2:])
        if len(words) > 1 and words[-1] == INFORMATION and words[:-1] in self._names:
            yield words[:-1]

    def _parent(self, words: tuple[str, ...]) -> str | None:
        containers = vocabulary("english").words["containers"]
        stems = (
            [words, words[:-1]]
            if self._label is Label.DATA and words[-1:] and words[-1] in containers
            else [words]
        )
        found = [
            self._names[stem[start:]]
            for stem in stems
            for start in range(len(stem))
            if stem[start:] in self._names and not (start and stem[start:] in self._closed)
        ]
        return next((name for name in found if name != INFORMATION), found[0] if found else None)


@cache
def lexicon(label: Label) -> Lexicon:
    return Lexicon(label)


def term_name(label: Label, term: str) -> Message:
    """A term for readers: in Chinese, the lexicon's name for it, if it has one."""
    if term == WE:
        return tr("we")
    return Message(lambda: (current() == "zh" and lexicon(label).chinese_label(term)) or term)
