"""What values give away under any header: identifiers by their shape and check digits."""

import ipaddress
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from privcore.language import constant
from privcore.tables.values.dates import parse_date

_EMAIL = r"[\w.%+'-] ?@ ?[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}\.[A-Za-z]{2,}"
_HANDLE = (
    r"(?i)\w ?[(\[]at[)\]] ?\w{1,63}|\w at \w{1,63} dot \w|(?<![\w.])@[a-z]\w{3,30}(?![\w(])"
    r"|wxid_\w|\b(?:linkedin|facebook|twitter|instagram|weibo|tiktok|github|x)\.com/\w"
)
_RESIDENT_ID = r"[1-9][0-9]{16}[0-9Xx]"
_SSN = r"[0-9]{3}[- ][0-9]{2}[- ][0-9]{4}"
_CARD = r"[2-6][0-9]{3}(?:[ -]?[0-9]){10,15}"
_PHONE = (
    r"(?:\+?86[ -]?)?1[3-9][0-9][ -]?[0-9]{4}[ -]?[0-9]{4}"
    r"|\+[1-9][0-9]{0,2}[ .-]?\(?[0-9]{1,4}\)?(?:[ .-]?[0-9]){6,11}"
    r"|(?:1[ .-])?(?:\([0-9]{3}\) ?|[0-9]{3}[ .-])[0-9]{3}[ .-][0-9]{4}"
    r"|\(?0[1-9][0-9]{0,3}\)?[ -][0-9]{3,4}[ -]?[0-9]{3,4}"
    r"|0[1-9](?:[ .-][0-9]{2}){4}|0[79][0-9]{8,9}"
)
_IBAN = r"[A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?"
_IP_ADDRESS = r"(?:[0-9]{1,3}\.){3}[0-9]{1,3}|(?:[0-9A-Fa-f]{1,4}::?){2,7}[0-9A-Fa-f]{1,4}"
_DEVICE_NUMBER = (
    r"(?:[0-9A-Fa-f]{2}[:-]){5}[0-9A-Fa-f]{2}"  # MAC
    r"|[0-9a-fA-F]{8}(?:-?[0-9a-fA-F]{4}){3}-?[0-9a-fA-F]{12,44}"  # UUID or hash
    r"|[京津沪渝冀豫云辽黑湘皖鲁新苏浙赣鄂桂甘晋蒙陕吉闽贵粤青藏川宁琼][A-Z][ ·]?[A-Z0-9]{5,6}"
)
_OTHER_ID = (
    r"[1-9][0-9]{5}(?:19|20)[0-9]{2}[01][0-9][0-3][0-9]{4}[0-9Xx][0-9B]{0,4}"  # Mistyped, extended
    r"|[1-9][0-9]{7}(?:0[1-9]|1[0-2])[0-3][0-9]{4}"  # Its old 15-digit form
    r"|[1-9][0-9]{2,13}\*{4,12}[0-9]{0,3}[0-9Xx]"  # Masking leaves enough to match on.
    r"|[A-Z][12][0-9]{8}|[A-Z]{1,2}[0-9]{6}\([0-9A]\)"  # Taiwan, Hong Kong
    r"|[A-Z]{2} ?[0-9]{2} ?[0-9]{2} ?[0-9]{2} ?[A-Z]\b"  # British national insurance
)
_STREET = (
    r"(?i:\b\d{1,5}[a-z]? (?:[\w.'-]{1,20} ){1,3}(?:street|road|rd|ave|avenue|ln|blvd|boulevard)\b)"
    r"|\b\d{1,5}[A-Za-z]? (?:[A-Z][\w.'-]{0,20} ){1,3}"
    r"(?:St|ST|Lane|Way|Close|Court|Ct|Place|Terrace|Crescent|Dr|(?<!Wheel )Drive)\b"
    r"|(?i:\b(?:apt|apartment|suite|flat|p\.?o\.? box)\.? ?#?\d{1,5}\b)"
    r"|(?s:\d.{5,80}[a-z],?\s(?:[A-Z]{2} \d{5}|[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2})\b)"
    r"|[市县縣区區][^,，;；。]{1,12}?[路街巷弄][A-Za-z\d]{1,5} ?[座号號]"
    r"|[路街道巷弄村苑区園园][^,，;；。]{0,20}?\d{1,5} ?(?:[号號组室]|[栋幢棟]|单元)(?![染线線])"
)
_POSTCODE = re.compile(
    r"[0-9]{5,6}|[0-9]{5}-[0-9]{4}|[A-Z]{1,2}[0-9][A-Z0-9]? ?[0-9][A-Z]{2}"
    r"|[A-Z][0-9][A-Z] ?[0-9][A-Z][0-9]|[0-9]{4} ?[A-Z]{2}|[0-9]{3}-[0-9]{4}"
)
_DEGREES = r"-?(?:1[0-7]|[1-9])?[0-9]\.[0-9]{3,}"
# Long runs of digits that are plainly something else: dates, times, decimals, money and ranges.
_HARMLESS_FIGURES = re.compile(
    r"(?<![\d.-])(?:(?:19|20)\d\d[-/.][01]?\d(?:[-/.][0-3]?\d)?|\d\d?[-/.]\d\d?[-/.](?:19|20)?\d\d"
    r"|(?:19|20)\d\d[01]\d[0-3]\d|(?:19|20)\d\d ?- ?(?:19|20)?\d\d(?:-\d)?"
    r"|\d{1,5}(?:0[01]|99) ?- ?\d{1,6}(?:00|99)|\d{1,9}\.\d+|\d{1,3}0{4,}|[$€£¥] ?\d+"
    r")(?![\d]|[.-]\d)|\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:[+-]\d\d:?\d\d)?"
)
_LONG_NUMBER = re.compile(
    r"\d{7}|[A-Za-z]-?\d{6}|\d{3}-\d{4}|(?:\d{2,6}[ ./()-]{1,2}){1,5}\d{2,}"
    r"|(?<![A-Za-z\d])[A-Za-z\d]{10,}"
)


def is_resident_id(text: str) -> bool:
    """A Chinese resident ID: a real birth date, and the check digit of GB 11643."""
    if not re.fullmatch(_RESIDENT_ID, text) or not parse_date(text[6:14], expected=True):
        return False
    digits = [10 if char in "Xx" else int(char) for char in text]
    return sum(digit << (17 - place) for place, digit in enumerate(digits)) % 11 == 1


def is_card_number(text: str) -> bool:
    """A payment card number, by the Luhn check."""
    if not re.fullmatch(_CARD, text):
        return False
    digits = [int(char) for char in reversed(text) if char.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0


def is_iban(text: str) -> bool:
    """By the remainder of ISO 13616."""
    compact = text.replace(" ", "")
    return int("".join(str(int(char, 36)) for char in compact[4:] + compact[:4])) % 97 == 1


def is_ip_address(text: str) -> bool:
    try:
        ipaddress.ip_address(text)
    except ValueError:
        return False
    return len(text) > 8  # 1.2.3.4 numbers a section.


@dataclass(frozen=True)
class Recognizer:
    says: str  # A constant, so that as a key it is the same in every language.
    concept: str
    pattern: str
    check: Callable[[str], bool] = bool
    partial: bool = False  # The pattern covers only the telling part of a value.

    @cached_property
    def _within(self) -> re.Pattern[str]:
        bounded = rf"(?<![0-9])(?<![0-9]\.)(?:{self.pattern})(?![0-9]|\.[0-9])"
        return re.compile(self.pattern if self.partial else bounded)

    def fits(self, text: str) -> bool:
        """Whether a cell is such an identifier, and little else."""
        text = unicodedata.normalize("NFKC", text).removeprefix("'")
        if self.partial:
            return len(text) < 120 and self.occurs_in(text)
        return bool(re.fullmatch(self.pattern, text)) and self.check(text)

    def occurs_in(self, normalized: str) -> bool:
        return any(self.check(match[0]) for match in self._within.finditer(normalized))


RECOGNIZERS = (
    Recognizer(constant("e-mail addresses"), "email", _EMAIL, partial=True),
    Recognizer(
        constant("Chinese resident ID numbers"), "government_id", _RESIDENT_ID, is_resident_id
    ),
    Recognizer(constant("Social Security numbers"), "government_id", _SSN),
    Recognizer(constant("card numbers"), "account", _CARD, is_card_number),
    Recognizer(constant("phone numbers"), "phone", _PHONE),
    Recognizer(constant("bank account numbers (IBAN)"), "account", _IBAN, is_iban),
    Recognizer(constant("IP addresses"), "account", _IP_ADDRESS, is_ip_address),
    Recognizer(constant("ID numbers"), "government_id", _OTHER_ID),
    Recognizer(constant("device, vehicle or account numbers"), "account", _DEVICE_NUMBER),
    Recognizer(constant("online accounts"), "account", _HANDLE, partial=True),
    Recognizer(constant("street addresses"), "address", _STREET, partial=True),
)


def holds_long_number(normalized: str) -> bool:
    """Whether a text has enough digits in a row for a phone or ID number of any country."""
    for match in _LONG_NUMBER.finditer(_HARMLESS_FIGURES.sub("#", normalized)):
        digits = sum(map(str.isdigit, match[0]))
        grouped = match[0][0].isdigit() and not re.fullmatch(r"\w+|\d{3}-\d{4}", match[0])
        if digits >= (9 if grouped else 7 if match[0][0].isdigit() else 5):
            return True
    return False


def holds_code(normalized: str) -> bool:
    """Whether a text has letters and five digits or more that are no date or amount."""
    rest = _HARMLESS_FIGURES.sub("#", normalized)
    return any(map(str.isalpha, rest)) and bool(re.search(r"\d(?:[ /-]?\d){4}(?<!000)", rest))


def is_postcode(text: str) -> bool:
    return bool(_POSTCODE.fullmatch(text))


def is_coordinate(text: str) -> bool:
    """A pair of degrees, or one that is too large for a share or a score."""
    if re.fullmatch(rf"\(?{_DEGREES}[,; ] ?{_DEGREES}\)?", text):
        return True
    return bool(re.fullmatch(_DEGREES, text)) and abs(float(text)) > 10
