"""Who did what and when. Each entry's hash covers the one before it."""

import hashlib
import json
import re
from dataclasses import astuple, dataclass, replace
from sqlite3 import Connection

from privcore.errors import BadInput
from privcore.language import english, tr
from privcore.workspace.store import now


@dataclass(frozen=True)
class LogEntry:
    """One action: `who` took it and from which `source`, at what `time` (UTC), on which `dataset`.

    `outcome` is "done", "refused" or "failed". `detail` names files and columns, never a value.
    `hash` covers this entry and the one before.
    """

    id: int
    time: str
    who: str
    source: str
    action: str
    dataset: str
    outcome: str
    detail: str
    hash: str = ""

    def _digest(self, previous: str) -> str:
        fields = json.dumps([previous, *astuple(self)[:-1]], default=repr)
        return hashlib.sha256(fields.encode()).hexdigest()


@dataclass(frozen=True)
class Verification:
    entries: int
    head: str  # NUMBER:HASH, to keep elsewhere and check against later.
    problem: str = ""
    first_bad: int | None = None


def _issued(db: Connection) -> int:
    """The highest number ever given out, which outlives a deleted entry."""
    row = db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'audit_log'").fetchone()
    return int(row[0]) if row else 0


def append(
    db: Connection, *, who: str, source: str, action: str, dataset: str, outcome: str, detail: str
) -> None:
    last = db.execute("SELECT id, hash FROM audit_log ORDER BY id DESC LIMIT 1").fetchone() or (
        0,
        "",
    )
    texts = (
        english(text)[:500].encode(errors="replace").decode()
        for text in (who, source, action, dataset, outcome, detail)
    )
    entry = LogEntry(max(last[0], _issued(db)) + 1, now(), *texts)
    signed = replace(entry, hash=entry._digest(last[1]))
    db.execute("INSERT INTO audit_log VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", astuple(signed))


def entries(db: Connection) -> list[LogEntry]:
    columns = "id, time, who, source, action, dataset, outcome, detail, hash"
    return [LogEntry(*row) for row in db.execute(f"SELECT {columns} FROM audit_log ORDER BY id")]


def verify(db: Connection, head: str | None = None) -> Verification:
    """Without a `head` kept elsewhere, a chain that was rewritten whole cannot be caught."""
    kept = re.fullmatch(r"(\d{1,18}):([0-9a-f]{64})", head.strip()) if head is not None else None
    if head is not None and not kept:
        raise BadInput(tr("A head looks like 12:9f86d0…, as `privcore log head` prints it."))
    chain, previous = entries(db), ""

    def broken(number: int, problem: str) -> Verification:
        return Verification(len(chain), "", problem, number)

    for number, entry in enumerate(chain, 1):
        if entry.id != number:
            return broken(number, tr("Entry {number} is missing.", number=number))
        if entry.hash != entry._digest(previous):
            return broken(number, tr("Entry {number} was altered or moved.", number=number))
        if kept and number == int(kept[1]) and entry.hash != kept[2]:
            return broken(
                number,
                tr(
                    "Entry {number} differs from the saved head: it or an earlier one was "
                    "rewritten.",
                    number=number,
                ),
            )
        previous = entry.hash
    if max(_issued(db), int(kept[1]) if kept else 0) > len(chain):
        return broken(
            len(chain) + 1,
            tr("Entry {number} is missing: the end of the log was cut off.", number=len(chain) + 1),
        )
    return Verification(len(chain), f"{len(chain)}:{previous}" if chain else "")
