"""A guessed encoding is announced, can be overruled, and is the same loaded or streamed."""

import pytest

from privcore import BadInput
from privcore.anonymity.backends import stream
from privcore.anonymity.backends.large_file import LargeFile
from privcore.files import encoding
from privcore.files.encoding import ENCODINGS, guess_notes
from privcore.tables.read.reading import ReadOptions, read_bytes

TEXT = "age,sex\r\n" + "30,男\r\n41,女\r\n" * 200


@pytest.fixture(params=["loaded", "streamed"])
def read(request, tmp_path, monkeypatch):
    """Gives a file's values of "sex" and its notes, with a sample shorter than the file."""
    monkeypatch.setattr(stream, "_BLOCK_BYTES", 501)
    for module in (encoding, stream):
        monkeypatch.setattr(module, "SAMPLE_BYTES", 1003)

    def read(data, **given):
        if request.param == "loaded":
            table = read_bytes(data, ReadOptions(**given)).table
        else:
            (tmp_path / "in.csv").write_bytes(data)
            table = LargeFile(tmp_path / "in.csv", ReadOptions(**given)).survey().sample
        return set(table["sex"].values), table.notes

    return read


@pytest.mark.parametrize("name", sorted(ENCODINGS.keys() - {"cp1252"}))
def test_only_a_guess_that_is_not_utf8_gets_a_note(read, name):
    data = TEXT.encode(ENCODINGS[name])
    values, notes = read(data)
    assert (values, notes) == ({"男", "女"}, guess_notes(name))
    assert [f"read as {name}," in note for note in notes] == [True] * (name != "UTF-8")
    assert read(data, encoding=name) == (values, ())


def test_a_given_encoding_overrules_the_guess(read):
    assert read("age,sex\n30,男\n".encode("gb18030"), encoding="GB18030") == ({"男"}, ())


def test_another_encoding_beyond_the_sample_is_refused_until_it_is_given(read):
    data = ("age,sex\n" + "30,F\n" * 300 + "41,男\n" * 20).encode("gb18030")
    with pytest.raises(BadInput, match="Line 302 is not valid UTF-8"):
        read(data)
    assert read(data, encoding="GB18030") == ({"F", "男"}, ())


@pytest.mark.parametrize(
    ("data", "name", "message"),
    [
        (TEXT.encode("gb18030") + b"52,\xff\r\n", "GB18030", "Line 402 is not valid GB18030"),
        # 上 holds the byte of a line break.
        ("sex\n上\n上\n".encode("utf-16") + b"\0\xdca\0", "UTF-16", "Line 4 is not valid"),
        (TEXT.encode(), "hex", "not a known encoding"),
        (TEXT.encode(), "Chinese please", "not a known encoding"),
    ],
    ids=["damaged", "damaged UTF-16", "not for text", "unknown"],
)
def test_a_given_encoding_that_does_not_fit(read, data, name, message):
    with pytest.raises(BadInput, match=message):
        read(data, encoding=name)
