"""Tell people's names from other words, in Latin letters and in Chinese."""

import re
from functools import cache
from itertools import accumulate
from typing import Literal, NamedTuple

from privcore.tables.words.lexicon import value_concept, value_pattern, words
from privcore.tables.words.vocabulary import (
    HAN,
    ListName,
    character_table,
    fold,
    has_han,
    is_common_word,
    is_place,
    is_word,
    public_list,
)

_LATIN_WORD = re.compile(rf"[^\W\d_{HAN}]+(?:['’][^\W\d_{HAN}]{{2,}})?")
_HAN_RUN = re.compile(f"[{HAN}]{{2,}}")
_MASKED_OR_DOTTED = re.compile(
    rf"[{HAN}][*×某]{{1,2}}[{HAN}]?|[{HAN}]{{2,7}}[·•・][{HAN}·•・]{{2,12}}"
)
_FREQUENT_SURNAMES = 100  # The lexicon lists the commonest first.
_UNSEEN_CHARACTER = -2.0
_SURE_POINTS = 5
_SURE_ODDS = 2.0
_LISTS: dict[str, tuple[ListName, ListName]] = {
    "given": ("frequent-given-names", "given-names"),
    "family": ("frequent-family-names", "family-names"),
}


class _Word(NamedTuple):
    text: str  # Folded.
    capital: bool  # As a name is written: Smith, or SMITH among lower case.
    gap: str  # What stands between it and the word before.


def holds_name(text: str) -> bool:
    """Whether a text names a person plainly enough that one such cell settles it."""
    return _holds_name(text, _SURE_POINTS, _SURE_ODDS)


def _holds_name(text: str, points: int, odds: float) -> bool:
    if has_han(text) and _holds_chinese_name(fold(text), odds):
        return True
    found = _latin_words(text)
    alone = len(found) <= 3 or (len(found) <= 6 and found[0].text in words("titles"))
    # Capitals say nothing where every word of a phrase has one.
    telling = alone or not all(word.capital for word in found if word.text[3:])
    starts = (at for at in range(len(found) - 1) if _may_start_name(found[at]))
    return any(_points(found, at, alone, telling) >= points for at in starts) and not is_place(text)


def is_person_name(text: str) -> bool:
    """Whether a whole cell could be a name or a part of one. It takes many to be sure."""
    if len(text) > 90:
        return False
    if has_han(text):
        text = fold(text).replace(" ", "")
        familiar = len(text) == 2 and text[0] in "小老" and _is_frequent_surname(text[1])
        return familiar or bool(_MASKED_OR_DOTTED.fullmatch(text)) or _could_be_chinese_name(text)
    found = _latin_words(text)
    if len(found) != 1 or is_frequent_name(text):
        return is_frequent_name(text) or (len(found) < 10 and holds_name(text))
    word = found[0].text
    return len(word) > 2 and (_is_frequent(word) or (_is_listed(word) and not is_word(word)))


def is_frequent_name(text: str) -> bool:
    """Whether a cell is a common name that is no everyday word, or a login such as jsmith."""
    word = fold(text).rpartition("\\")[2]
    if _is_frequent(word):
        return not is_common_word(word)
    initialled = re.fullmatch(r"([a-z]{3,}),? [a-z]\.?|[a-z][._]?([a-z]{4,})\d{0,4}", word)
    family = initialled and (initialled[1] or initialled[2])
    return (
        family in public_list("frequent-family-names") and not is_word(word) and not is_place(word)
    )


def is_usual_full_name(text: str) -> bool:
    given, _, family = fold(text).partition(" ")
    frequent = given in public_list("frequent-given-names") and family in public_list(
        "frequent-family-names"
    )
    return frequent and not (is_common_word(given) and is_common_word(family))


def may_hold_name(text: str) -> bool:
    """Whether a text has a word that is not known to be anything but a name."""
    if value_concept(text) or value_pattern("calendar").fullmatch(text):
        return False
    if is_place(text) and fold(text) not in public_list("frequent-given-names"):
        return False
    if _holds_name(text, _SURE_POINTS - 1, 0) or (has_han(text) and _is_strange(fold(text))):
        return True
    return any(
        (word.capital and word.text in public_list("frequent-given-names"))
        or (
            len(word.text) > 2
            and not is_word(word.text)
            and not is_place(word.text)
            and (
                word.capital
                or _is_listed(word.text)
                or not word.text.isascii()
                or is_frequent_name(word.text)
            )
        )
        for word in _latin_words(text)
    )


def _latin_words(text: str) -> list[_Word]:
    found, end, mixed = [], 0, text != text.upper()
    for match in _LATIN_WORD.finditer(text := re.sub(r"\b\w+n['’]t\b", "not", text)):
        word = match[0]
        capital = word[0].isupper() and (not word.isupper() or (mixed and len(word) > 3))
        folded = fold(word).replace("'", "").replace("’", "")
        found.append(_Word(folded, capital, text[end : match.start()]))
        end = match.end()
    return found


def _is_frequent(word: str) -> bool:
    return any(
        word in public_list(name) for name in ("frequent-given-names", "frequent-family-names")
    )


def _is_listed(word: str) -> bool:
    return word in public_list("given-names") or word in public_list("family-names")


@cache
def _pinyin_name() -> re.Pattern[str]:
    sounds = character_table("pinyin")
    (surnames,) = words("chinese_surnames")
    family = "|".join({sounds[char] for char in surnames[:200] if char in sounds})
    given = "(?:{}){{1,2}}".format("|".join(s for s in set(sounds.values()) if len(s) > 1))
    return re.compile(f"(?:{family}) {given}|{given} (?:{family})")


def _part_points(word: _Word, part: Literal["given", "family"]) -> int:
    """How much a word speaks for being that part of a name. An everyday word speaks against it."""
    frequent, listed = _LISTS[part]
    if word.text in public_list(frequent):
        return 3 - is_common_word(word.text)
    if not is_word(word.text):
        return 3 if word.text in public_list(listed) else 1
    return 1 if word.text in public_list(listed) else -9


def _may_start_name(word: _Word) -> bool:
    text = word.text
    return not is_common_word(text) or _is_listed(text) or text in words("titles") or not text[1:]


def _points(found: list[_Word], at: int, alone: bool, capitals_tell: bool) -> int:
    """How likely a name starts at a position, as in Ann Lee; Lee, Ann; A. Lee or Dr Lee."""
    first, following = found[at], found[at + 1 : at + 4]
    gap = re.sub(r"\d", "", following[0].gap)
    if len(found) == 2:  # As in john.smith and SMITH/JOHN.
        gap = {".": " " if found[0].text[1:] else ".", "/": ","}.get(gap, gap)
    initial, titled = len(first.text) == 1, first.text in words("titles")
    if gap not in (
        (".", ". ") if initial else (" ", ". ", ".") if titled else (" ", ", ", ",", "_")
    ):
        return 0
    # Past a middle initial, or particles such as "de la".
    last = next((w for w in following if w.text[1:] and w.text not in words("particles")), None)
    if last is None or ("/" in last.gap and len(found) > 2):
        return 0
    if titled or initial:
        return (2 + titled) * last.capital + _part_points(last, "family") + alone
    if "," in gap:
        first, last = last, first
    context = alone + (capitals_tell and first.capital and last.capital)
    given, family = _part_points(first, "given"), _part_points(last, "family")
    points, pair = given + family + context, f"{first.text} {last.text}"
    if first.text not in public_list("given-names"):  # As likely a town, a brand or a short form.
        points = min(
            points, _SURE_POINTS - (family < 3 or is_place(first.text) or not first.text[3:])
        )
    if points < _SURE_POINTS and context and _pinyin_name().fullmatch(pair):
        points = _SURE_POINTS + 1 - is_common_word(first.text) - is_common_word(last.text)
    named = points >= _SURE_POINTS - 1 and pair not in public_list("places")
    return points if named and not _names_something_else(found, at) else 0


def _names_something_else(found: list[_Word], at: int) -> bool:
    """As in "Thomas Jefferson School" or "Stevens Johnson syndrome"."""
    following = (word for word in found[at + 2 : at + 4] if word.gap == " ")
    concepts = (value_concept(f"{found[at].text} {word.text}") for word in following)
    return any(concept and concept.key != "work" for concept in concepts)


def _tagged(text: str) -> list[tuple[str, str]]:
    import rjieba  # Its dictionary takes time and memory that English tables can be spared.

    return list(rjieba.tag(text))


def _in_dictionary(text: str) -> bool:
    import rjieba

    return bool(rjieba.has_word(text))


def _surname_length(text: str) -> int:
    (surnames,) = words("chinese_surnames")
    return 2 if text[:2] in words("compound_surnames") else int(text[0] in surnames)


def _is_frequent_surname(char: str) -> bool:
    (surnames,) = words("chinese_surnames")
    return char in surnames[:_FREQUENT_SURNAMES]


def _name_odds(text: str) -> float:
    """The log odds, roughly, that a surname and one or two characters are a name."""
    length, odds = _surname_length(text), character_table("given-name-characters")
    given = text[length:]
    if not length or not 1 <= len(given) <= 2:
        return float("-inf")
    frequent = length == 2 or _is_frequent_surname(text[0])
    return frequent + sum(float(odds.get(char, _UNSEEN_CHARACTER)) for char in given)


def _is_other_word(text: str) -> bool:
    listed = _in_dictionary(text) and _tagged(text)[0][1] not in ("nr", "nrfg")
    return listed or is_place(text) or bool(value_concept(text))


def _could_be_chinese_name(text: str) -> bool:
    if not _HAN_RUN.fullmatch(text) or _name_odds(text) == float("-inf") or _is_other_word(text):
        return False
    worded = _in_dictionary(text) or any(map(_is_other_word, (text[:2], text[-2:])))
    return _name_odds(text) > (1 if worded else -4)


def _is_strange(text: str) -> bool:
    """Whether a few characters are no words, and begin or end as a name does."""
    if not _HAN_RUN.fullmatch(text) or len(text) > 4:
        return is_person_name(text)
    if _in_dictionary(text) or _is_other_word(text[:2]):
        return is_person_name(text)
    odds = character_table("given-name-characters")
    like_given = sum(float(odds.get(char, _UNSEEN_CHARACTER)) for char in text[1:]) > _SURE_ODDS
    return (len(text) < 4 and (like_given or _is_frequent_surname(text[0]))) or is_person_name(text)


def _holds_chinese_name(text: str, least_odds: float) -> bool:
    if _MASKED_OR_DOTTED.fullmatch(text) and (_surname_length(text) or len(text) > 6):
        return True
    for run in _HAN_RUN.findall(text.replace(" ", "") if len(text) <= 6 else text):
        alone = len(run) <= 4 and _could_be_chinese_name(run)
        if alone and _name_odds(run) > least_odds - 2 * (not _in_dictionary(run)):
            return True
        if len(run) <= 5 and value_concept(run):
            continue  # An illness or a place that bears a name.
        tagged = _tagged(run)
        ends = list(accumulate(len(token) for token, _ in tagged))
        for (token, tag), end in zip(tagged, ends, strict=True):
            start = end - len(token)
            length = _surname_length(run[start : start + 2])
            if not length or (len(token) > length and _is_other_word(token)):
                continue
            titled = value_pattern("chinese_title").match(run, start + length)
            if titled and _is_frequent_surname(run[start]):
                return True
            for stop in (start + length + 2, start + length + 1):
                name = run[start:stop]
                # The segmenter takes a name for one word, or runs it together with the next.
                if stop in ends or (tag.startswith("nr") and not _in_dictionary(token)):
                    doubt = least_odds + (not tag.startswith("nr") or len(token) == 1)
                    doubt -= (
                        tag.startswith("nr")
                        and _is_frequent_surname(name[0])
                        and not _in_dictionary(name)
                    )
                    if _name_odds(name) > doubt and _could_be_chinese_name(name):
                        return True
    return False
