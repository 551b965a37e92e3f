"""What values give away under any header: identifiers by their shape and check digits."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress

from privcore.tables.dates import parse_date
from privcore.tables.lexicon import words
from privcore.tables.table import Column

_EMAIL = r"[A-Za-z0-9._%+'-]+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*\.[A-Za-z]{2,}"
_RESIDENT_ID = r"[1-9][0-9]{16}[0-9Xx]"
_SSN = r"[0-8][0-9]{2}[- ][0-9]{2}[- ][0-9]{4}"
_CARD = r"[2-6][0-9]{3}(?:[ -]?[0-9]){10,15}"
_PHONE = (
    r"(?:\+?86[ -]?)?1[3-9][0-9][ -]?[0-9]{4}[ -]?[0-9]{4}"
    r"|\+[1-9][0-9]{0,2}[ .-]?\(?[0-9]{1,4}\)?(?:[ .-]?[0-9]){6,11}"
    r"|(?:1[ .-])?(?:\([0-9]{3}\) ?|[0-9]{3}[ .-])[0-9]{3}[ .-][0-9]{4}"
    r"|\(?0[1-9][0-9]{0,3}\)?[ -][0-9]{3,4}[ -]?[0-9]{3,4}"
    r"|0[79][0-9]{8,9}"
)
_IP_ADDRESS = r"(?:[0-9]{1,3}\.){3}[0-9]{1,3}"
_OTHER_NUMBERS = re.compile(
    rf"{_IP_ADDRESS}|(?:[0-9A-Fa-f]{{1,4}}:){{5,7}}[0-9A-Fa-f]{{1,4}}"  # IP and MAC
    r"|[0-9a-fA-F]{8}(?:-?[0-9a-fA-F]{4}){3}-?[0-9a-fA-F]{12,44}"  # UUID or hash
    r"|[A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]{4}){3,7} ?[A-Z0-9]{0,3}"  # IBAN
    r"|[\u4e00-\u9fff][A-Z][ ·]?[A-Z0-9]{5,6}"  # Chinese number plate
)
_OTHER_IDS = re.compile(
    r"[1-9][0-9]{5}(?:19|20)[0-9]{2}[01][0-9][0-3][0-9]{4}[0-9Xx]"  # Mistyped resident ID
    r"|[1-9][0-9]{7}[01][0-9][0-3][0-9]{4}"  # Its old 15-digit form
    r"|[1-9][0-9]{2,13}\*{4,12}[0-9]{0,3}[0-9Xx]"  # Masking leaves enough to match on.
    r"|[A-Z][12][0-9]{8}|[A-Z]{1,2}[0-9]{6}\([0-9A]\)"  # Taiwan, Hong Kong
)
_STREET = re.compile(
    r"(?i)\b\d{1,5}[a-z]? [\w .'-]{2,40} (?:st|street|rd|road|ave|avenue|lane|ln|drive|dr|blvd|way"
    r"|court|ct|close|place)\b|[路街道巷弄村].{0,20}\d+ ?[号號组室栋幢]"
)
_POSTCODE = re.compile(
    r"[0-9]{5,6}|[0-9]{5}-[0-9]{4}|[A-Z]{1,2}[0-9][A-Z0-9]? ?[0-9][A-Z]{2}"
    r"|[A-Z][0-9][A-Z] ?[0-9][A-Z][0-9]|[0-9]{4} ?[A-Z]{2}|[0-9]{3}-[0-9]{4}"
)
_DEGREES = r"-?(?:1[0-7]|[1-9])?[0-9]\.[0-9]{3,}"
_NOT_A_GIVEN_NAME = tuple(
    "省市县縣区區镇鎮乡鄉村族班科部局院校系组股路街店厂司病炎症癌费费险类型级"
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


@dataclass(frozen=True)
class Recognizer:
    says: str
    concept: str
    pattern: str  # Also valid RE2, so that a whole column can be searched quickly.
    check: Callable[[str], bool] = bool

    def fits(self, text: str) -> bool:
        text = unicodedata.normalize("NFKC", text).removeprefix("'")
        return bool(re.fullmatch(self.pattern, text)) and self.check(text)

    def rows_holding(self, column: Column) -> int:
        """How many rows hold such an identifier anywhere in their text."""
        within = re.compile(rf"(?<![0-9])(?<![0-9]\.)(?:{self.pattern})(?![0-9])")
        suspects = compress(
            zip(column.values, column.counts, strict=True), column.matches(self.pattern)
        )
        return sum(
            int(n) for text, n in suspects if any(map(self.check, within.findall(text[:5000])))
        )


RECOGNIZERS = (
    Recognizer("e-mail addresses", "email", _EMAIL),
    Recognizer("Chinese resident ID numbers", "government_id", _RESIDENT_ID, is_resident_id),
    Recognizer("Social Security numbers", "government_id", _SSN),
    Recognizer("card numbers", "account", _CARD, is_card_number),
    Recognizer("phone numbers", "phone", _PHONE),
)


def is_other_id(text: str) -> bool:
    return bool(_OTHER_IDS.fullmatch(text))


def is_account_number(text: str) -> bool:
    return bool(_OTHER_NUMBERS.fullmatch(text))


def is_street_address(text: str) -> bool:
    return len(text) < 120 and bool(_STREET.search(text))


def is_postcode(text: str) -> bool:
    return bool(_POSTCODE.fullmatch(text))


def is_coordinate(text: str) -> bool:
    return bool(re.fullmatch(rf"\(?{_DEGREES}(?:[,; ] ?{_DEGREES})?\)?", text))


def is_chinese_name(text: str) -> bool:
    (surnames,) = words("chinese_surnames")
    text = text.replace(" ", "")
    shaped = re.fullmatch(r"[\u3400-\u9fff][\u3400-\u9fff*]{1,3}", text)
    return bool(shaped) and text[0] in surnames and not text.endswith(_NOT_A_GIVEN_NAME)


def is_latin_name(text: str) -> bool:
    parts = re.split(r"[,.]? +", text.casefold())
    if len(parts) > 4 or not re.fullmatch(r"(?:[^\W\d_]|[ ,.'’-])+", text):
        return False
    return any(part in words("given_names") or part in words("family_names") for part in parts)
