"""Dates in the spellings that people use."""

import datetime as dt
import re
import unicodedata
from typing import Literal, NamedTuple

DateOrder = Literal["day-first", "month-first"]

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name[:length]: number for number, name in enumerate(_MONTHS.split(), 1) for length in (3, 4, 9)
}
_TIME = re.compile(
    r"(?:[T\s]\s*|(?<=日))(\d{1,2}):(\d\d)(?::(\d\d)(\.\d+)?)?\s?([AP]M)?\s?(Z|[+-]\d\d:?\d\d)?$",
    re.IGNORECASE,
)
_UNMISTAKABLE = [
    re.compile(pattern)
    for pattern in (
        r"(?P<y>\d{4})(?P<s>[-/.])(?P<m>\d\d?)(?P=s)(?P<d>\d\d?)",
        r"(?P<y>\d{4}) ?年 ?(?P<m>\d\d?) ?月(?: ?(?P<d>\d\d?) ?[日号號]?)?",
        r"(?P<d>\d\d?)(?:st|nd|rd|th|\.)?[- ]?(?P<m>[A-Za-z]{3,9})[.,]?[- ]?(?P<y>\d{4})",
        r"(?P<m>[A-Za-z]{3,9})\.? (?:(?P<d>\d\d?)(?:st|nd|rd|th)?,? )?(?P<y>\d{4})",
        r"(?P<y>(?:19|20)\d\d)[-/](?P<m>\d\d?)",
    )
]
_NUMBER_LIKE = [
    re.compile(r"(?P<y>(?:19|20)\d\d)(?P<m>\d\d)(?P<d>\d\d)?"),
    re.compile(r"(?P<y>(?:19|20)\d\d)\.(?P<m>\d\d|[2-9])"),
]
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})")
_YEAR_ONLY = re.compile(r"((?:19|20)\d\d)(?:\.1|年)?")  # Excel turns 1990.10 into 1990.1.


class Date(NamedTuple):
    """What is known of a date. 01/02/2024 has only a year until the order is known."""

    year: int
    month: int | None = None
    day: int | None = None
    time: str = ""

    def iso(self) -> str:
        parts = [f"{self.year:04}", *(f"{n:02}" for n in (self.month, self.day) if n)]
        return f"{'-'.join(parts)} {self.time}".strip()


def parse_date(text: str, order: DateOrder | None = None, *, expected: bool = False) -> Date | None:
    """Read a date. Where one is `expected`, 19900305 and 1990.03 count too."""
    if len(text) > 40:
        return None
    text, time = _split_time(unicodedata.normalize("NFKC", text))
    if match := _YEAR_LAST.fullmatch(text):
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        readings = {"day-first": (second, first), "month-first": (first, second)}
        valid = {name: d for name, md in readings.items() if (d := _checked(year, *md, time))}
        if len(set(valid.values())) == 2:
            return valid[order] if order else Date(year)
        return next(iter(valid.values()), None)
    for pattern in _UNMISTAKABLE + _NUMBER_LIKE if expected else _UNMISTAKABLE:
        if match := pattern.fullmatch(text):
            month = (
                int(match["m"])
                if match["m"].isdigit()
                else _MONTH_NUMBERS.get(match["m"].lower(), 0)
            )
            day = match.groupdict().get("d")
            return _checked(int(match["y"]), month, int(day) if day else None, time)
    if expected and (match := _YEAR_ONLY.fullmatch(text)):
        return Date(int(match[1]))
    return None


def order_shown_by(text: str) -> DateOrder | None:
    """The order that a date such as 31/01/2024 proves."""
    match = _YEAR_LAST.match(text)
    if not match or (int(match[1]) > 12) == (int(match[3]) > 12):
        return None
    return "day-first" if int(match[1]) > 12 else "month-first"


def from_serial(text: str) -> Date | None:
    """The date that Excel stores as a five-digit day number: 1927 to 2064."""
    if not re.fullmatch(r"[1-5][0-9]{4}(\.0+)?", text):
        return None
    day = dt.date(1899, 12, 30) + dt.timedelta(int(text[:5]))
    return Date(day.year, day.month, day.day)


def _checked(year: int, month: int, day: int | None, time: str) -> Date | None:
    try:
        dt.date(year, month, 1 if day is None else day)
    except ValueError:
        return None
    return Date(year, month, day, time)


def _split_time(text: str) -> tuple[str, str]:
    match = _TIME.search(text)
    if not match:
        return text, ""
    hour, minute, second, fraction, half, zone = match.groups("")
    hours = int(hour) % 12 + 12 * (half.upper() == "PM") if half else int(hour)
    time = f"{hours:02}:{minute}:{second or '00'}{fraction.rstrip('0').rstrip('.')}{zone}"
    return text[: match.start()].rstrip(", "), "" if time == "00:00:00" else time
