"""Dates and times as SPSS and Stata store them: numbers that a display format gives a meaning."""

import datetime as dt
import re
from collections.abc import Callable

from privcore.tables.values.cells import cell_text

_SPSS_ORIGIN, _STATA_ORIGIN = dt.datetime(1582, 10, 14), dt.datetime(1960, 1, 1)
_SECOND, _MILLISECOND, _DAY = (dt.timedelta(seconds=n) for n in (1, 0.001, 86_400))
# The formats that are written, with the origin and the unit of each.
_COUNTS = {
    "SDATE10": (_SPSS_ORIGIN, _SECOND),
    "DATETIME20": (_SPSS_ORIGIN, _SECOND),
    "%td": (_STATA_ORIGIN, _DAY),
    "%tc": (_STATA_ORIGIN, _MILLISECOND),
}


def serial_number(text: str, display: str) -> float | None:
    """The number for a date in ISO spelling, if that number reads as the same text."""
    origin, unit = _COUNTS[display]
    try:
        number = (dt.datetime.fromisoformat(text) - origin) / unit
    except (ValueError, TypeError):
        return None
    return number if _moment(number, display) == text else None


def date_reader(display: str) -> Callable[[float], str] | None:
    """What spells the numbers of this format. It raises for one that is beyond the calendar."""
    return next((read for start, read in _READERS.items() if re.match(start, display)), None)


def _moment(number: float, display: str) -> str:
    origin, unit = _COUNTS[display]
    # A double holds the seconds since 1582 to no better than a few millionths.
    return cell_text(origin + round(number * unit / _MILLISECOND) * _MILLISECOND)


def _duration(seconds: float) -> str:
    minutes, rest = divmod(round(abs(seconds) * 1000), 60_000)
    text = f"{minutes // 60:02}:{minutes % 60:02}:{rest / 1000:06.3f}"
    return "-" * (seconds < 0) + text.removesuffix(".000")


def _month(months: float) -> str:
    year, month = divmod(int(months), 12)
    return dt.date(1960 + year, month + 1, 1).isoformat()[:7]


def _week(weeks: float) -> str:
    year, week = divmod(int(weeks), 52)
    return (dt.date(1960 + year, 1, 1) + dt.timedelta(weeks=week)).isoformat()


# A period reads as its start. A part that the format hides is still in the file, and so is read.
_READERS: dict[str, Callable[[float], str]] = {
    "[AEJS]?DATE|YMDHMS|MOYR|QYR|WKYR": lambda n: _moment(n, "DATETIME20"),
    "[DM]?TIME": _duration,
    "%-?t[cC][Hh]": lambda n: _moment(n, "%tc").removeprefix("1960-01-01").strip() or "00:00:00",
    "%-?t[cC]": lambda n: _moment(n, "%tc"),
    "%-?t?d": lambda n: _moment(n, "%td"),
    "%-?tw": _week,
    "%-?tm": _month,
    "%-?tq": lambda n: _month(3 * n),
    "%-?th": lambda n: _month(6 * n),
}
