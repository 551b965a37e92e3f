"""Keyed codes in place of identifiers. docs/pseudonyms.md fixes the method for good."""

import base64
import hmac
import secrets
from dataclasses import dataclass, field, replace

from privcore.errors import BadInput
from privcore.language import tr
from privcore.tables.people import normalized_id
from privcore.tables.table import BLANK, Column
from privcore.tables.values.cells import cell_text
from privcore.tables.values.kinds import says_nothing

_CODE_LENGTH = 20  # 100 bits, so that no two people's codes collide.
_SHORTEST_STRONG, _LONGEST_KEY = 20, 1024


@dataclass(frozen=True)
class Key:
    secret: str = field(repr=False)

    @classmethod
    def new(cls) -> "Key":
        return cls(secrets.token_hex(32))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Key":
        """No encoding is guessed, since a wrong guess would change every code unnoticed."""
        secret = data.decode("utf-8-sig", "replace").strip()
        if not 0 < len(secret) <= _LONGEST_KEY or not secret.isprintable() or "\ufffd" in secret:
            raise BadInput(
                tr(
                    "That is not a key. A key file holds one line of UTF-8 text, of at most "
                    "{limit:,} characters. Choose the file that privcore made.",
                    limit=_LONGEST_KEY,
                )
            )
        return cls(secret)

    def to_bytes(self) -> bytes:
        return f"{self.secret}\n".encode()

    @property
    def is_short(self) -> bool:
        return len(self.secret) < _SHORTEST_STRONG

    @property
    def fingerprint(self) -> str:
        """No normalized value holds a space, so this is nobody's code."""
        return self._digest("privcore key fingerprint").hex()[:16]

    def code(self, value: str) -> str:
        """It starts with a letter, so that no spreadsheet takes it for a number."""
        if not (normalized := normalized_id(value)):
            return BLANK
        return "P" + base64.b32encode(self._digest(normalized))[:_CODE_LENGTH].decode()

    def coded(self, column: Column) -> Column:
        """An SPSS or Stata value that reads as its label is coded by its number."""
        book = {v: own.code for v, own in (column.codebook or {}).items() if not says_nothing(v)}
        ids = (cell_text(book.get(value, value)) for value in column.values)
        return replace(column.relabel(map(self.code, ids)), codebook=None)

    def _digest(self, text: str) -> bytes:
        return hmac.digest(self.secret.encode(), text.encode(errors="surrogatepass"), "sha256")
