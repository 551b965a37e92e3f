"""Tell which encoding a text file is in, and turn it into UTF-8."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from privcore.errors import BadInput

# The name shown to users, and Python's codec. cp950 is Big5 as Windows writes it.
ENCODINGS = {
    "UTF-8": "utf-8",
    "UTF-16": "utf-16",
    "GB18030": "gb18030",
    "Big5": "cp950",
    "cp1252": "cp1252",
}
_LEGACY = ("GB18030", "Big5", "cp1252")
_SAMPLE_BYTES = 1 << 16
_NOT_ASCII = re.compile(rb"[\x80-\xff][^\r\n]{0,200}")


def to_utf8(data: bytes, encoding: str | None = None) -> tuple[bytes, str]:
    """The text as UTF-8 without a byte-order mark, and the encoding it was in."""
    encoding = encoding or detect_encoding(data)
    return b"".join(utf8_blocks([data], encoding)), encoding


def guess_notes(encoding: str) -> tuple[str, ...]:
    """What to tell a user about an encoding that was detected."""
    note = (
        f"The file was read as {encoding}. If its text looks wrong, choose another encoding "
        "(--encoding on the command line)."
    )
    return () if encoding == "UTF-8" else (note,)


def utf8_blocks(blocks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    codec, decoder, lines = ENCODINGS.get(encoding, encoding), None, 0
    for block in chain(filter(None, blocks), [b""]):
        first = decoder is None
        try:
            if decoder is None:
                marked = block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
                if codec == "utf-16" and not marked:
                    codec = _unmarked_utf16(block) or "utf-16-le"
                b"a".decode(codec, "ignore")  # Refuses codecs that are not for text.
                decoder = codecs.getincrementaldecoder(codec)()
            utf8 = decoder.decode(block, final=not block).encode()
        except LookupError:
            raise BadInput(
                f'"{encoding}" is not a known encoding. Try one of {", ".join(ENCODINGS)}.'
            ) from None
        except UnicodeError as error:
            line = lines + block.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise BadInput(
                f"Line {line:,} is not valid {encoding}. Choose another encoding, or save the "
                'file again as "CSV UTF-8".'
            ) from None
        lines += count_lines(utf8)
        if utf8:
            yield utf8.removeprefix(codecs.BOM_UTF8) if first else utf8


def count_lines(utf8: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(utf8, np.uint8) == ord("\n")))


def detect_encoding(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "UTF-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or _unmarked_utf16(data):
        return "UTF-16"
    if data.isascii() or data.startswith(codecs.BOM_UTF8) or _mostly_utf8(data):
        return "UTF-8"
    fitting = [name for name in _LEGACY if _decodes(data, ENCODINGS[name])]
    if not fitting:
        raise BadInput(
            "The file is not text in UTF-8, UTF-16, GB18030, Big5 or cp1252. "
            'Save it again as "CSV UTF-8" or as a workbook.'
        )
    return _likeliest(data, fitting)


def _unmarked_utf16(data: bytes) -> str | None:
    head = data[:4096]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) < len(head) / 20 or min(even, odd) > max(even, odd) / 3:
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _mostly_utf8(data: bytes) -> bool:
    """True for damaged UTF-8 too, which deserves an error and not another encoding."""
    if _decodes(data, "utf-8"):
        return True
    text = _not_ascii(data).decode("utf-8", "replace")
    return sum(not char.isascii() for char in text) > 10 * text.count("\ufffd")


def _decodes(data: bytes, codec: str) -> bool:
    try:
        data.decode(codec)
    except UnicodeError:
        return False
    return True


def _not_ascii(data: bytes) -> bytes:
    """The stretches that tell encodings apart, wherever in the file they start."""
    sample = bytearray()
    for match in _NOT_ASCII.finditer(data):
        sample += match.group() + b"\n"
        if len(sample) > _SAMPLE_BYTES:
            break
    return bytes(sample)


def _likeliest(data: bytes, fitting: list[str]) -> str:
    """Decoding proves little, as Big5 also decodes as GB18030: ask which reads as a language.

    General detectors mistake files whose only Chinese is a column of 男 and 女.
    """
    sample = _not_ascii(data)
    return max(
        fitting, key=lambda name: _everyday_share(sample.decode(ENCODINGS[name], "ignore"), name)
    )


def _everyday_share(text: str, encoding: str) -> float:
    """The share of non-ASCII characters that are in daily use where the encoding is."""
    runs = re.findall(r"[^\x00-\x7f]+", text)
    chars = "".join(runs)
    if encoding == "cp1252":  # Accents come one or two at a time.
        usual = sum(c >= "À" or c in "£°´º" for run in runs if len(run) <= 2 for c in run) * 0.9
    else:
        usual = sum(
            1 if _is_everyday(c.encode(ENCODINGS[encoding], "ignore"), encoding) else 0.4
            for c in chars
        )
    return usual / max(len(chars), 1)


def _is_everyday(char: bytes, encoding: str) -> bool:
    """Whether a character is punctuation or in the standard's block of frequent characters."""
    if encoding == "Big5":
        return b"\xa1\x40" <= char <= b"\xa1\x7e" or b"\xa4\x40" <= char <= b"\xc6\x7e"
    return (
        len(char) == 2 and char[1] > 0xA0 and (0xB0 <= char[0] <= 0xD7 or char[0] in (0xA1, 0xA3))
    )
