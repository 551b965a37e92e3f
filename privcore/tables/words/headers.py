"""What a header means: split into words, with abbreviations and pinyin spelled out."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from functools import cache, lru_cache

from privcore.tables.words.lexicon import (
    Concept,
    Kind,
    Role,
    abbreviations,
    concept,
    concept_phrases,
    words,
)
from privcore.tables.words.vocabulary import (
    HAN,
    character_table,
    fold,
    has_han,
    is_common_word,
    is_word,
    public_list,
)

_LONGEST_HEADER = 160
_LONGEST_PHRASE = 6
_WORD_LISTS = ("people", "things", "number_words", "qualifiers", "measures", "text_words")
# What each kind of piece costs when a run of letters is split. The cheapest split is taken.
_LISTED, _ABBREVIATED, _COMMON, _STRAY_LETTER = 1.0, 1.3, 1.5, 1.4


def _split(text: str) -> list[str]:
    """Latin words, split at camelCase too, and single Chinese characters."""
    text = unicodedata.normalize("NFKC", text[:_LONGEST_HEADER])
    text = re.sub(r"['’]s?\b|['’]", "", text).replace("#", " no ").replace("%", " percent ")
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", text)
    return re.findall(rf"[{HAN}]|[^\W\d_{HAN}]+", fold(text))


@cache
def _phrases(field: str) -> dict[str, Concept]:
    # The lexicon's Chinese is Simplified already, so that it loads without a converter.
    return {
        (phrase if has_han(phrase) else "".join(_split(phrase))): found
        for phrase, found in concept_phrases(field)
    }


@cache
def _listed_words() -> frozenset[str]:
    phrases = [phrase for field in ("headers", "weak") for phrase, _ in concept_phrases(field)]
    phrases += [word for name in _WORD_LISTS for word in words(name)]
    return frozenset(
        word for phrase in phrases if not has_han(phrase) for word in _split(phrase) if word[1:]
    )


@cache
def _short_forms() -> dict[str, str]:
    """Each listed word by its first letters (educ), and without its later vowels (gendr)."""
    forms: dict[str, str] = {}
    telling = {*_phrases("headers"), *words("people")}
    for word in sorted(_listed_words(), key=lambda word: (word not in telling, len(word), word)):
        for keep in range(1, len(word)):
            for form in (word[:keep], word[:keep] + re.sub("[aeiou]", "", word[keep:])):
                if len(form) > 3 and form != word and not is_common_word(form):
                    forms.setdefault(form, word)
    return forms | abbreviations()


@cache
def _pinyin_forms() -> dict[str, str]:
    """The listed Chinese phrases by their pinyin."""
    return {"".join(sounds): phrase for phrase, sounds in reversed(_pronounced())}


@cache
def _initials() -> dict[str, str]:
    """Short initials stand for too many phrases to be worked out, so the usual ones are listed."""
    longer = ((p, sounds) for p, sounds in reversed(_pronounced()) if len(sounds) > 3)
    forms = {"".join(sound[0] for sound in sounds): phrase for phrase, sounds in longer}
    return forms | dict(entry.split() for entry in words("initials"))


def _pronounced() -> list[tuple[str, list[str]]]:
    sounds = character_table("pinyin")
    listed = [*_phrases("headers"), *(w for name in _WORD_LISTS for w in sorted(words(name)))]
    return [(p, [sounds[c] for c in p]) for p in listed if p[1:] and all(c in sounds for c in p)]


def _piece(letters: str) -> tuple[float, list[str]] | None:
    if letters in _listed_words() or letters.removesuffix("s") in _listed_words():
        return _LISTED, [letters]
    if letters in _short_forms():
        return _ABBREVIATED, _short_forms()[letters].split()
    if len(letters) > 2 and is_common_word(letters):
        return _COMMON, [letters]
    if letters in _pinyin_forms():
        return _ABBREVIATED, list(_pinyin_forms()[letters])
    return (_STRAY_LETTER, [""]) if len(letters) == 1 else None


def _from_initials(token: str) -> list[str]:
    """The last words of a header in pinyin initials, as database exports have: zymc is 专业名称."""
    if len(token) > 10 or not re.fullmatch("[^iuv]*", token) or re.search("[aeo].*[aeo]", token):
        return []
    found: list[str] = []
    while tail := next((t for n in (5, 4, 3, 2) if (t := token[-n:]) in _initials()), ""):
        found, token = [*_initials()[tail], *found], token[: -len(tail)]
    return [] if len(token) == 1 or (found and _only_qualifies(found) and token) else found


def _spelled_out(token: str) -> list[str]:
    if token in abbreviations():
        return _split(abbreviations()[token])
    if len(token) < 3 or not token.isascii() or token in _listed_words() or is_common_word(token):
        return [token]
    if not is_word(token) and (phrases := _from_initials(token)):
        return phrases
    best: list[tuple[float, list[str]]] = [(0, [])]
    for end in range(1, len(token) + 1):
        pieces = ((start, _piece(token[start:end])) for start in range(max(end - 20, 0), end))
        best.append(min((best[at][0] + p[0], best[at][1] + p[1]) for at, p in pieces if p))
    parts, strays = list(filter(None, best[-1][1])), best[-1][1].count("")
    if is_word(token) and (strays or len(parts) > 2):
        return [token]
    if strays > 1 or (strays and len(token) < 4):
        # In a survey's code such as DMDEDUC, only a word that counts anywhere is believed.
        telling = (_phrases("headers").get(part) for part in parts)
        parts = [
            p
            for p, found in zip(parts, telling, strict=True)
            if found and len(token) > 4 and (found.anywhere or len(p) > 5)
        ]
    return [piece for part in parts for piece in _split(part)] or [token]


@lru_cache(maxsize=4096)
def header_words(header: str) -> tuple[str, ...]:
    return tuple(word for token in _split(header) for word in _spelled_out(token))


def _main_words(header: str) -> tuple[str, ...]:
    """Without a unit or a remark in brackets."""
    return header_words(re.sub(r"[(（\[【][^)）\]】]*[)）\]】]", " ", header)) or header_words(
        header
    )


def _spans(tokens: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    for start in range(len(tokens)):
        for end in range(start + 1, min(start + _LONGEST_PHRASE, len(tokens)) + 1):
            phrase = "".join(tokens[start:end])
            yield start, end, phrase
            if len(phrase) > 3 and phrase.endswith("s"):
                yield start, end, phrase[:-1]


def header_has(header: str, phrases: Collection[str]) -> bool:
    return any(phrase in phrases for _, _, phrase in _spans(header_words(header)))


def _before(tokens: Sequence[str], phrases: Collection[str]) -> Sequence[str] | None:
    """What comes before the last words, if those are one of the phrases."""
    starts = (at for at, end, p in _spans(tokens) if end == len(tokens) and p in phrases)
    return next((tokens[:at] for at in starts), None)


def header_ends_in(header: str, phrases: Collection[str]) -> bool:
    return _before(_main_words(header), phrases) is not None


def is_opaque(header: str) -> bool:
    """Whether a header, such as Q7 or Column 3, says nothing."""
    tokens = set(header_words(header)) - words("placeholder_headers")
    return not any(has_han(token) or (len(token) > 2 and is_word(token)) for token in tokens)


def numbered_thing(header: str) -> str | None:
    """What a header such as "order no" or "id_student" numbers; empty for a bare "ID"."""
    tokens = _main_words(header)
    thing = _before(tokens, words("number_words"))
    if thing is None and tokens[:1] == ("id",):
        thing = tokens[1:]
    if thing is None:
        return None
    return " ".join(_before(thing, words("number_words")) or thing)


def names_thing(header: str) -> bool:
    """Whether a header is about a product, a course or the like, or gives its name or number."""
    tokens = _main_words(numbered_thing(header) or header)
    thing = _before(tokens, ("name", "title", "description", "名称", "名")) or tokens
    return _before(thing, words("things")) is not None


def names_person(header: str) -> bool:
    """Whether a header's last word, in the singular, is one for a person."""
    tokens = _main_words(header)
    if not tokens or has_han(tokens[-1]):
        return header_ends_in(header, words("people"))
    return tokens[-1] in words("people") or tokens[-1] in public_list("person-nouns")


def header_numbers_people(header: str) -> bool:
    """Whether a header reads like "patient id" or 学生编号."""
    thing = numbered_thing(header)
    return bool(thing and names_person(thing))


def header_concept(header: str, *, weak: bool = False) -> Concept | None:
    """The concept that a header names. `weak` allows vague words such as "class"."""
    tokens = _main_words(header)
    whole = _phrases("whole")
    if found := whole.get("".join(_split(header))) or whole.get("".join(tokens)):
        return found
    if found := _head_concept(tokens, _phrases("headers")):
        return found
    if any(token in public_list("illnesses") for token in tokens):
        return concept("health")
    # In a long header, a vague word is seldom what the header is about.
    telling = [t for t in tokens if t not in words("prepositions") | words("qualifiers")]
    short = sum(0.5 if has_han(token) else 1 for token in telling) <= 3
    if not short and has_han(tokens[-1]):  # A Chinese question ends in what it asks for.
        tokens, short = tokens[-2:], True
    return _head_concept(tokens, _phrases("weak")) if weak and short else None


def _head_concept(tokens: Sequence[str], phrases: dict[str, Concept]) -> Concept | None:
    matches = [(start, end, phrases[p]) for start, end, p in _spans(tokens) if p in phrases]
    matches = [
        (start, end, found)
        for start, end, found in matches
        if not any(s <= start and end <= e and e - s > end - start for s, e, _ in matches)
    ]
    cut = next((n for n, token in enumerate(tokens) if token in words("prepositions")), len(tokens))
    matches = [
        (start, end, found)
        for start, end, found in matches
        if found.role is not Role.QUASI or found.anywhere or _is_head(tokens, start, end, cut)
    ]
    if not matches:
        return None
    return max(
        matches,
        key=lambda m: (
            m[2].role is Role.IDENTIFIER,
            m[0] < cut
            and "".join(tokens[m[0] : m[1]]).removesuffix("s") not in words("qualifiers"),
            m[2].key == "email",  # "Email address" is no street.
            m[1],
        ),
    )[2]


def _is_head(tokens: Sequence[str], start: int, end: int, cut: int) -> bool:
    """Whether a phrase says what the column holds: "job" in "job level", not "job satisfaction"."""
    if start > cut and (tokens[cut] == "per" or not _only_qualifies(tokens[cut - 1 : cut])):
        return False  # "Years at company" is about the company, and "time in hospital" is not.
    if len(tokens) > 8 and not has_han(tokens[start]) and not {"you", "your"} & set(tokens):
        return False  # A long question that is not about the one who answers it.
    after = tokens[end:]
    stop = set() if has_han(tokens[start]) else words("prepositions") | words("fillers")
    return _only_qualifies(after[: next((n for n, t in enumerate(after) if t in stop), None)])


def _only_qualifies(tokens: Sequence[str]) -> bool:
    allowed = (words("qualifiers"), words("number_words"), words("fillers"), _phrases("weak"))
    covered = {
        at
        for start, end, phrase in _spans(tokens)
        if any(phrase in listed for listed in allowed)
        for at in range(start, end)
    }
    return not any(
        has_han(token) or (len(token) > 2 and is_common_word(token))
        for at, token in enumerate(tokens)
        if at not in covered
    )


def header_kind(header: str) -> Kind | None:
    found = header_concept(header)
    return found.kind if found else None
