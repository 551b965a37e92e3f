"""Turn a text file into UTF-8. charset-normalizer tells which encoding it is in."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
from charset_normalizer import from_bytes

from privcore.errors import BadInput
from privcore.language import tr

# The name shown to users, and Python's codec. cp950 is Big5 as Windows writes it.
ENCODINGS = {
    "UTF-8": "utf_8",
    "GB18030": "gb18030",
    "Big5": "cp950",
    "cp1252": "cp1252",
    "UTF-16": "utf_16",
    "UTF-16LE": "utf_16_le",
    "UTF-16BE": "utf_16_be",
    "UTF-32": "utf_32",
}
# Loading and streaming show the library the same bytes, so that they cannot disagree.
SAMPLE_BYTES = 1 << 23


def to_utf8(data: bytes, encoding: str | None = None) -> tuple[bytes, str]:
    """The text as UTF-8 without a byte-order mark, and the encoding it was in."""
    encoding = encoding or detect_encoding(data)
    return b"".join(utf8_blocks([data], encoding)), encoding


def detect_encoding(data: bytes, among: Iterable[str] = ENCODINGS) -> str:
    if len(data) >= SAMPLE_BYTES:
        # The even offset next to a line break splits no character in any of the encodings.
        end = max(data.rfind(mark, 0, SAMPLE_BYTES) for mark in b"\r\n") + 1 or SAMPLE_BYTES
        data = data[: end - end % 2]
    names = {ENCODINGS[name]: name for name in among} | {"ascii": "UTF-8"}
    # Tables are not prose: scoring their letters by language takes Big5 for cp1252.
    match = from_bytes(
        data, steps=32, chunk_size=2048, cp_isolation=list(names), language_threshold=1
    ).best()
    # Valid UTF-8 always matches, so decoding a file with no match names its first bad line.
    return names[match.encoding] if match else "UTF-8"


def guess_notes(encoding: str) -> tuple[str, ...]:
    """What to tell a user about an encoding that was detected."""
    note = tr(
        "The file was read as {encoding}, which is a guess. If its text looks wrong, choose "
        'another "Encoding" under "How it was read", or give --encoding on the command line.',
        encoding=encoding,
    )
    return () if encoding == "UTF-8" else (note,)


def utf8_blocks(blocks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    codec, lines = ENCODINGS.get(encoding, encoding), 0
    try:
        "a".encode(codec)  # Refuses codecs that are not for text.
    except (LookupError, UnicodeError):
        raise BadInput(
            tr(
                '"{encoding}" is not a known encoding. Try one of {known}.',
                encoding=encoding,
                known=", ".join(ENCODINGS),
            )
        ) from None
    decoder = codecs.getincrementaldecoder(codec)()
    for number, block in enumerate(chain(filter(None, blocks), [b""])):
        try:
            utf8 = decoder.decode(block, final=not block).encode()
        except UnicodeError as error:
            lines += block[: getattr(error, "start", 0)].decode(codec, "ignore").count("\n")
            raise BadInput(
                tr(
                    "Line {line:,} is not valid {encoding}. Choose another encoding, or save the "
                    'file again as "CSV UTF-8".',
                    line=lines + 1,
                    encoding=encoding,
                )
            ) from None
        lines += count_lines(utf8)
        if utf8:
            yield utf8 if number else utf8.removeprefix(codecs.BOM_UTF8)


def count_lines(utf8: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(utf8, np.uint8) == ord("\n")))
