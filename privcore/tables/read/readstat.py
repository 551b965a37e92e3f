"""The variables of an SPSS or Stata file, as ReadStat finds them."""

import codecs
import pickle
import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, TypeAlias

from privcore.errors import BadInput
from privcore.files.encoding import ENCODINGS, detect_encoding, guess_notes, to_utf8
from privcore.files.limits import MAX_UNPACKED_BYTES, check_unpacked_size
from privcore.formatting import listed
from privcore.language import tr
from privcore.tables.limits import MAX_COLUMNS, MAX_LABELLED_CELLS, check_shape
from privcore.tables.table import Ints

Package = Literal["sav", "dta"]
PROGRAMS: dict[Package, str] = {"sav": "SPSS", "dta": "Stata"}
# In a Stata variable of numbers, the letters a to z are its missing values .a to .z.
Cell: TypeAlias = float | str | None

_ENCRYPTED = rb".{8}ENCRYPTEDSAV"
_STARTS: dict[Package, bytes] = {
    "sav": rb"\$FL[23][^,;\t|]|" + _ENCRYPTED,
    # Before Stata 13: the version, the byte order and a 1.
    "dta": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01",
}
_MOST_SECONDS = 600
_LIKELY_ENCODINGS = ("UTF-8", "GB18030", "Big5", "cp1252")


@dataclass(frozen=True, repr=False)
class Variable:
    """Row i holds `values[codes[i]]`."""

    name: str
    label: str
    storage: str  # "string", "float", "double", "int8" and so on.
    display: str  # Such as F8.2 or %td.
    values: Sequence[Cell]
    codes: Ints
    value_labels: Mapping[Cell, str]
    missing_ranges: Sequence[tuple[Any, Any]]

    def is_missing(self, cell: Cell) -> bool:
        if isinstance(cell, str) and self.storage != "string":
            return True
        return any(low <= cell <= high for low, high in self.missing_ranges)

    def with_texts(self, change: Callable[[str], str]) -> "Variable":
        def changed(cell: Any) -> Any:
            return change(cell) if isinstance(cell, str) else cell

        return replace(
            self,
            name=change(self.name),
            label=change(self.label),
            values=list(map(changed, self.values)),
            value_labels={changed(k): change(v) for k, v in self.value_labels.items()},
            missing_ranges=[(changed(low), changed(high)) for low, high in self.missing_ranges],
        )

    def texts(self) -> Iterator[str]:
        cells = (self.name, self.label, *self.value_labels.values(), *self.values)
        return (cell for cell in cells if isinstance(cell, str))


def package_of(data: bytes) -> Package | None:
    return next((name for name, start in _STARTS.items() if re.match(start, data)), None)


def check_installed() -> None:
    if not find_spec("pyreadstat"):
        raise BadInput(tr("SPSS and Stata files need pyreadstat. Run: pip install pyreadstat"))


def read_variables(
    data: bytes, package: Package, encoding: str | None, notes: list[str]
) -> tuple[list[Variable], str]:
    """The variables, and the encoding that they were in."""
    about = _parse(data, package)
    variables = [_variable(about, n) for n in range(about["number_columns"])]
    texts = list(dict.fromkeys(t for v in variables for t in v.texts() if not t.isascii()))
    if encoding:
        to_utf8(b"", encoding)  # Refuses a name that is no encoding.
    else:
        # Stata files are in UTF-8 since Stata 14. Earlier ones do not say.
        declared = about["file_encoding"] if package == "sav" else "UTF-8"
        encoding = _choose_encoding(texts, declared, notes)
    decoded = _decoded(texts, encoding)
    if decoded is None:
        raise BadInput(
            tr(
                "The file's text is not valid {encoding}. Choose another encoding.",
                encoding=encoding,
            )
        )
    if about["notes"]:
        notes.append(tr("The notes saved in the file were not checked. A release leaves them out."))
    if absent := about["variable_to_label"].keys() - about["variable_value_labels"].keys():
        names = listed([decoded.get(v.name, v.name) for v in variables if v.name in absent])
        notes.append(
            tr(
                "The value labels of {names} are not in the file, which may be cut off.",
                names=names,
            )
        )
    return [v.with_texts(lambda text: decoded.get(text, text)) for v in variables], encoding


def _parse(data: bytes, package: Package) -> dict[str, Any]:
    program = PROGRAMS[package]
    if re.match(_ENCRYPTED, data):
        raise BadInput(
            tr("The SPSS file has a password. Open it in SPSS, and save it without one.")
        )
    check_installed()
    script = Path(__file__).with_name("readstat_process.py")
    limits = map(str, (MAX_COLUMNS, MAX_LABELLED_CELLS, MAX_UNPACKED_BYTES))
    command = [sys.executable, "-P", str(script), package, *limits]
    try:
        done = subprocess.run(
            command, input=data, capture_output=True, check=True, timeout=_MOST_SECONDS
        )
        about: dict[str, Any] | str = pickle.loads(done.stdout)
    except subprocess.SubprocessError:
        about = "crash"
    if about == "MemoryError":
        raise BadInput(
            tr(
                "The {program} file is damaged, or unpacks to more than memory holds. Remove "
                "variables you will not release, and save it again.",
                program=program,
            )
        )
    if about == "UnicodeDecodeError" and package == "dta":
        raise BadInput(
            tr(
                "The Stata file is damaged, or has long texts (strL) that are not in UTF-8. Run "
                '"unicode translate" on it in Stata, or export it as CSV.'
            )
        )
    # ReadStat does not mind if a Stata file ends among its value labels.
    if isinstance(about, str) or (data.startswith(b"<") and b"</stata_dta>" not in data[-1024:]):
        raise BadInput(
            tr(
                "The {program} file is damaged or cut off. Save it again in {program}.",
                program=program,
            )
        )
    rows = about["number_rows"] or 0
    check_shape(rows=rows, columns=about["number_columns"], max_cells=MAX_LABELLED_CELLS)
    check_unpacked_size(rows * sum(about["variable_storage_width"].values()))
    return about


def _variable(about: dict[str, Any], position: int) -> Variable:
    """Its texts have one character for each of the file's bytes."""
    name, (values, codes) = about["column_names"][position], about["cells"][position]
    storage = about["readstat_variable_types"][name]
    if storage == "string" and not about["variable_storage_width"][name]:
        # ReadStat takes Stata's long texts as UTF-8, whatever it is told.
        values = [(value or "").encode().decode("latin-1") for value in values]
    return Variable(
        name or "",
        about["column_labels"][position] or "",
        storage,
        about["original_variable_types"][name] or "",
        values,
        codes,
        about["variable_value_labels"].get(name, {}),
        [(ends["lo"], ends["hi"]) for ends in about["missing_ranges"].get(name, ())],
    )


def _choose_encoding(texts: list[str], declared: str, notes: list[str]) -> str:
    if not texts:
        return "UTF-8"
    if not declared or _decoded(texts, declared) is None:
        fitting = [name for name in _LIKELY_ENCODINGS if _decoded(texts, name)] or ["UTF-8"]
        guess = detect_encoding("\n".join(texts).encode("latin-1"), fitting)
        guess = guess if guess in fitting else fitting[0]
        notes += guess_notes(guess)
        return guess
    if declared != "UTF-8":
        notes.append(
            tr(
                "The file says that it is in {encoding}. If its text looks wrong, choose another "
                '"Encoding" under "How it was read", or give --encoding on the command line.',
                encoding=declared,
            )
        )
    return declared


def _decoded(texts: list[str], encoding: str) -> dict[str, str] | None:
    """Both programs cut text off at a number of bytes, so half a last character is dropped."""
    try:
        decoder = codecs.getincrementaldecoder(ENCODINGS.get(encoding, encoding))
        decoded = {text: decoder().decode(text.encode("latin-1")) for text in texts}
    except (LookupError, UnicodeError):
        return None
    # The last byte of "café" is no half character, if few texts have a whole one.
    return None if 2 * sum(map(str.isascii, decoded.values())) > len(decoded) else decoded
