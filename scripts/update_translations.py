"""Bring data/translations/zh.po up to date with the messages in the code and the data files."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from privcore.resources import APP_FOLDER, TRANSLATIONS

CATALOGUE = TRANSLATIONS / "zh.po"
_KEYWORDS: dict[str, Any] = {"tr": None, "constant": None, "tr_n": (1, 2)}
_DATA_KEYS = ("says", "noun")  # Their values are shown, through `tr`.

Id = str | tuple[str, ...]


def messages() -> Iterator[tuple[Path, Id]]:
    code = [
        APP_FOLDER / "app.py",
        *APP_FOLDER.glob("pages/*.py"),
        *APP_FOLDER.glob("privcore/**/*.py"),
    ]
    for method, paths in (
        ("python", code),
        ("jinja2.ext:babel_extract", APP_FOLDER.glob("privcore/**/*.html")),
    ):
        for path in sorted(paths):
            for _, found, *_ in extract_from_file(
                method, path, _KEYWORDS, options={"silent": "false"}
            ):
                yield path, found
    for path in sorted(
        [*APP_FOLDER.glob("data/lexicons/*.toml"), *APP_FOLDER.glob("data/hierarchies/**/*.toml")]
    ):
        yield from (
            (path, text) for text in _shown(tomllib.loads(path.read_text(encoding="utf-8")))
        )


def _shown(table: dict[str, Any]) -> Iterator[str]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _shown(value)
        elif key in _DATA_KEYS:
            yield value


def template() -> Catalog:
    found = Catalog()
    for path, message in messages():
        found.add(message, locations=[(path.relative_to(APP_FOLDER).as_posix(), 0)])
    return found


def load() -> Catalog:
    with CATALOGUE.open("rb") as file:
        return read_po(file, locale="zh")


def save(catalogue: Catalog) -> None:
    with CATALOGUE.open("wb") as file:
        write_po(file, catalogue, width=100, ignore_obsolete=True, include_lineno=False)


def main() -> None:
    catalogue = load()
    catalogue.update(template(), no_fuzzy_matching=True, update_creation_date=False)
    save(catalogue)
    lacking = [own for own in catalogue if own.id and not all(own.string or [""])]
    print(f"{len(lacking):,} of {len(catalogue):,} messages need a translation in {CATALOGUE}.")


if __name__ == "__main__":
    main()
