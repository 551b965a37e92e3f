"""Make the file to hand over, and audit it again from its own bytes."""

import hashlib
from dataclasses import dataclass, replace

import numpy as np

from privcore.anonymity.generalized import GeneralizedTable
from privcore.anonymity.risk.audit import RiskMeasures
from privcore.anonymity.risk.classes import Classes
from privcore.anonymity.risk.frequency import Sensitive, count_rows, meaning
from privcore.anonymity.risk.grouping import Groups, combine
from privcore.errors import BadInput, Refused
from privcore.language import tr
from privcore.tables.table import Column, Ints, Table, random_order
from privcore.tables.writing import Format, check_row_count, read_written, spellings, write_table


@dataclass(frozen=True, eq=False, repr=False)
class Proof:
    """Which file was audited again, and what that showed."""

    file_format: Format
    sha256: str
    audit: RiskMeasures


@dataclass(frozen=True, eq=False, repr=False)
class Export(Proof):
    data: bytes


def check_exportable(generalized: GeneralizedTable, file_format: Format) -> None:
    prepared = generalized.prepared
    if not prepared.roles.released:
        raise BadInput(
            tr(
                "Every column is an identifier or is withheld, so nothing is left. Keep a "
                "column, or change its role."
            )
        )
    if not generalized.kept.any():
        raise Refused(tr("No row would be left. Generalize further, or lower the target."))
    check_row_count(prepared.rows - generalized.suppressed_rows, file_format)


def export(generalized: GeneralizedTable, file_format: Format) -> Export:
    check_exportable(generalized, file_format)
    rows = generalized.kept_rows
    rows = rows[random_order(len(rows))]
    table = generalized.shown(rows)
    data = write_table(table, file_format)
    written = read_written(data, file_format)
    if len(written) != len(table.columns) or len(written[0].codes) != len(rows):
        raise _unverified()
    columns = [_as_meant(c, meant) for c, meant in zip(written, table.columns, strict=True)]
    classes = _recount(generalized, columns, rows)
    unique = int((combine(map(Groups.of, written), len(rows)).total() == 1).sum())
    audit = replace(
        generalized.prepared.audit(classes, generalized.protection.k),
        unique_rows_all_columns=unique,
    )
    broken = generalized.meets_target and generalized.protection.failing(classes).any()
    if broken or audit.k < generalized.audit.k:
        raise _unverified()
    return Export(file_format, hashlib.sha256(data).hexdigest(), audit, data)


def _unverified() -> Refused:
    return Refused(tr("The written file did not pass its second audit. Try another file format."))


def _as_meant(written: Column, meant: Column) -> Column:
    """Undo the file's own spelling, so that values can be matched with the input's."""
    values = spellings(meant)
    return written.relabel(values.get(value, value) for value in written.values).renamed(meant.name)


def _recount(generalized: GeneralizedTable, columns: list[Column], rows: Ints) -> Classes:
    """The file's classes. Who is who, and the distribution for t, come from the input."""
    prepared = generalized.prepared
    if prepared.roles.person is not None:
        columns = [*columns, prepared.table[prepared.roles.person].take(rows)]
    frequency, _ = count_rows(Table(tuple(columns)), prepared.roles)
    pairs = zip(frequency.sensitive, prepared.frequency.sensitive, strict=True)
    frequency = replace(frequency, sensitive=tuple(_against(*pair) for pair in pairs))
    return Classes.of_cells(frequency)


def _against(written: Sensitive, source: Sensitive) -> Sensitive:
    """The file's tally, numbered by the input's values."""
    codes = {meaning(v, source.ordered): code for code, v in enumerate(source.values)}
    try:
        found = [codes[meaning(value, source.ordered)] for value in written.values]
    except (KeyError, ArithmeticError):
        raise _unverified() from None
    values = np.array(found)[written.tally.values]
    return replace(source, tally=replace(written.tally, values=values, distinct=len(codes)))
