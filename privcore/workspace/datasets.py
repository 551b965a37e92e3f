"""Stored tables. Each name has versions, and belongs to one ledger for good."""

import json
import re
from dataclasses import dataclass
from functools import cache
from sqlite3 import Connection, Row

import numpy as np

from privcore.dp.budget import Budget, Epsilon
from privcore.dp.rows import Rows
from privcore.dp.schema import Schema
from privcore.errors import BadInput, Refused
from privcore.language import sentences, tr
from privcore.tables.table import Column, Table
from privcore.workspace.fingerprint import Fingerprint


@dataclass(frozen=True, kw_only=True)
class Dataset:
    """What is public about a dataset. Its number of rows is not."""

    id: int
    name: str
    version: int
    ledger: int
    schema: Schema
    budget: Budget
    sample: bool
    deleted: bool
    # What else the ledger's charges protected, where they do not hold for this version's unit:
    # a person column, or None for rows.
    other_units: tuple[str | None, ...] = ()
    share: Budget | None = None  # The caller's personal part of the budget, if they have one.

    @property
    def available(self) -> Epsilon:
        """What the caller may still spend."""
        return min(own.remaining for own in (self.share, self.budget) if own)


_LATEST = """
    SELECT versions.*, total, sample,
        (SELECT coalesce(sum(epsilon), 0) FROM charges WHERE ledger = ledgers.id) AS spent
    FROM versions JOIN ledgers ON ledgers.id = ledger
    WHERE versions.id IN (SELECT max(id) FROM versions GROUP BY name)
"""


def other_units(db: Connection, ledger: int, person: str | None) -> tuple[str | None, ...]:
    """The units of the ledger's charges that do not protect this unit at their ε.

    What protected a row says nothing of a person, who may have any number. What protected a person
    holds for a row, unless the cap was 1: a new row may push another out, which makes two changes.
    """
    units = db.execute("SELECT DISTINCT person, max_rows FROM charges WHERE ledger = ?", [ledger])
    return tuple(dict.fromkeys(own for own, cap in units if not holds(own, cap, person)))


def unit_name(person: str | None) -> str:
    return tr("single rows") if person is None else tr("each {person}", person=person)


def holds(charged: str | None, cap: int, person: str | None) -> bool:
    """Whether what protected one unit protects another. A person column is known by its name."""
    if charged is None or person is None:
        return person is None and (charged is None or cap > 1)
    return re.sub(r"[\W_]", "", charged.casefold()) == re.sub(r"[\W_]", "", person.casefold())


def _dataset(db: Connection, row: Row) -> Dataset:
    schema = Schema.from_json(row["schema"])
    return Dataset(
        id=row["id"],
        name=row["name"],
        version=row["number"],
        ledger=row["ledger"],
        schema=schema,
        other_units=other_units(db, row["ledger"], schema.person),
        budget=Budget(total=Epsilon(row["total"]), spent=Epsilon(row["spent"])),
        sample=bool(row["sample"]),
        deleted=row["length"] is None,
    )


def every(db: Connection) -> list[Dataset]:
    return [_dataset(db, row) for row in db.execute(f"{_LATEST} ORDER BY sample, name")]


def find(db: Connection, name: str) -> Dataset | None:
    row = db.execute(f"{_LATEST} AND name = ?", [name]).fetchone()
    return _dataset(db, row) if row else None


def get(db: Connection, name: str, *, deleted: bool = False) -> Dataset:
    dataset = find(db, name)
    if dataset is None or (dataset.deleted and not deleted):
        raise BadInput(
            tr('There is no dataset "{name}". Check the name, or add it first.', name=name)
        )
    return dataset


def ledger_for(
    db: Connection, name: str, rows: Fingerprint, *, other_people: bool
) -> tuple[int, str] | None:
    """The ledger that a table must join, by its name or its rows, and a name on that ledger."""
    named = find(db, name)
    stored = db.execute(
        "SELECT name, ledger, digest, sketch, size FROM versions "
        "JOIN ledgers ON ledgers.id = ledger WHERE NOT sample"
    ).fetchall()
    twins = [row for row in stored if row["digest"] == rows.digest]
    if not twins and not other_people:
        twins = [row for row in stored if rows.is_like(Fingerprint(*row[2:]))]
    if named and twins and all(row["ledger"] != named.ledger for row in twins):
        raise Refused(
            tr(
                'These rows are already stored as "{name}", which has its own budget. Add them '
                "under that name.",
                name=twins[0]["name"],
            )
        )
    if named:
        return named.ledger, name
    return (twins[0]["ledger"], twins[0]["name"]) if twins else None


def open_ledger(db: Connection, total: Epsilon, *, sample: bool = False) -> int:
    cursor = db.execute(
        "INSERT INTO ledgers (total, sample) VALUES (?, ?)", [total.millionths, sample]
    )
    return int(cursor.lastrowid or 0)


def add_version(
    db: Connection, name: str, ledger: int, schema: Schema, rows: Table, fingerprint: Fingerprint
) -> Dataset:
    if units := other_units(db, ledger, schema.person):
        spent = tr(
            "What was already spent on these rows protected {before}, and may have cost {now} "
            "more than the ledger shows.",
            before=unit_name(units[0]),
            now=unit_name(schema.person) if schema.person else tr("a row"),
        )
        cure = (
            tr("Store them as before, with no person column.")
            if units[0] is None
            else tr("Store them as before, with {column} as the person column.", column=units[0])
        )
        raise Refused(sentences([spent, cure]))
    earlier = find(db, name)
    if earlier:
        drop_rows(db, earlier)
    version = db.execute(
        "INSERT INTO versions (name, number, ledger, schema, digest, sketch, size, length) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [
            name,
            earlier.version + 1 if earlier else 1,
            ledger,
            schema.to_json(),
            fingerprint.digest,
            fingerprint.sketch,
            fingerprint.size,
            len(rows),
        ],
    ).lastrowid
    for column in rows.columns:
        codes = column.codes.astype(_code_type(len(column.values))).tobytes()
        db.execute(
            "INSERT INTO columns VALUES (?, ?, ?, ?)",
            [version, column.name, json.dumps(column.values), codes],
        )
    return get(db, name)


def drop_rows(db: Connection, dataset: Dataset) -> None:
    db.execute("DELETE FROM columns WHERE version = ?", [dataset.id])
    db.execute("UPDATE versions SET length = NULL WHERE id = ?", [dataset.id])


def rows(db: Connection, dataset: Dataset) -> Rows:
    """Usable only within the transaction."""

    @cache
    def column(name: str) -> Column:
        texts, codes = db.execute(
            "SELECT texts, codes FROM columns WHERE version = ? AND name = ?", [dataset.id, name]
        ).fetchone()
        values = tuple(json.loads(texts))
        return Column(name, values, np.frombuffer(codes, _code_type(len(values))))

    (length,) = db.execute("SELECT length FROM versions WHERE id = ?", [dataset.id]).fetchone()
    return Rows(dataset.schema, length, column)


def _code_type(values: int) -> str:
    return "<i1" if values < 2**7 else "<i2" if values < 2**15 else "<i4"
