"""Messages in English or Chinese, from a gettext catalogue. See docs/languages.md."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from typing import Any, Literal, Self, get_args

from privcore.resources import TRANSLATIONS

Language = Literal["en", "zh"]
LANGUAGES: tuple[Language, ...] = get_args(Language)

_chosen: ContextVar[Language | None] = ContextVar("language", default=None)
_fallbacks: list[Callable[[], Language | None]] = []


def current() -> Language:
    return _chosen.get() or (_fallbacks[0]() if _fallbacks else None) or "en"


def fall_back_on(ask: Callable[[], Language | None]) -> None:
    """A server's visitors each have their own, also in callbacks that no page's code wraps."""
    _fallbacks[:] = [ask]


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    token = _chosen.set(language)
    try:
        yield
    finally:
        _chosen.reset(token)


class Message(str):
    """Text in the language in which it was made. `said` gives it in the current one.

    So a result that is kept needs no language of its own. String operations give plain text.
    """

    say: Callable[[], str]

    def __new__(cls, say: Callable[[], str]) -> Self:
        message = super().__new__(cls, say())
        message.say = say
        return message

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)


def said(text: Any) -> Any:
    """A message in the current language. Anything else, such as users' text, stays as it is."""
    return text.say() if isinstance(text, Message) else text


def english(text: str) -> str:
    """For what is stored, logged or compared."""
    with speaking("en"):
        return str(said(text))


def tr(text: str, /, **values: object) -> Message:
    """A whole sentence or label, with `str.format` fields. A value may be a message itself."""
    return Message(partial(_translated, text, text, values))


def tr_n(one: str, several: str, count: int, /, **values: object) -> Message:
    """The same, by number. The field `count` has the number, with commas."""
    values["count"] = f"{count:,}"
    return Message(partial(_translated, one, one if count == 1 else several, values))


def constant(text: str) -> Message:
    """For a module's constant, which all visitors share. Show it through `said`."""
    with speaking("en"):
        return tr(text)


def sentences(parts: Iterable[str]) -> Message:
    """Whole sentences in a row. Empty ones are skipped."""
    kept = list(filter(None, parts))
    return Message(lambda: ("" if current() == "zh" else " ").join(map(said, kept)))


def _translated(key: str, text: str, values: Mapping[str, object]) -> str:
    if (language := current()) != "en":
        text = _catalogue(language).get(key) or text
    return text.format_map({name: said(value) for name, value in values.items()})


@cache
def _catalogue(language: Language) -> dict[str, str]:
    """Read from its source, so that no compiled copy can be out of date. Chinese has one plural."""
    from babel.messages.pofile import read_po

    with (TRANSLATIONS / f"{language}.po").open("rb") as file:
        pairs = ((own.id, own.string) for own in read_po(file) if not own.fuzzy)
        return {_first(key): _first(text or "") for key, text in pairs}


def _first(forms: str | Iterable[str]) -> str:
    return forms if isinstance(forms, str) else next(iter(forms))
