"""The SQLite file: where it lives, its schema, and transactions."""

import datetime as dt
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from platformdirs import user_data_path

from privcore.errors import BadInput
from privcore.language import tr

# Entry n takes the schema from version n to n + 1. A released entry is never edited.
MIGRATIONS = (
    """
    CREATE TABLE ledgers (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        total INTEGER NOT NULL,  -- ε in millionths
        sample INTEGER NOT NULL DEFAULT 0);
    CREATE TABLE versions (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL,
        number INTEGER NOT NULL,
        ledger INTEGER NOT NULL REFERENCES ledgers,
        schema TEXT NOT NULL,
        digest TEXT NOT NULL,
        sketch BLOB NOT NULL,
        length INTEGER,  -- NULL once the rows are replaced or deleted
        UNIQUE (name, number));
    CREATE TABLE columns (
        version INTEGER NOT NULL REFERENCES versions,
        name TEXT NOT NULL,
        texts TEXT NOT NULL,
        codes BLOB NOT NULL,
        PRIMARY KEY (version, name));
    CREATE TABLE charges (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        request TEXT NOT NULL UNIQUE,
        ledger INTEGER NOT NULL REFERENCES ledgers,
        version INTEGER NOT NULL REFERENCES versions,
        time TEXT NOT NULL,
        epsilon INTEGER NOT NULL CHECK (epsilon > 0),
        question TEXT NOT NULL,
        answer TEXT NOT NULL);
    CREATE INDEX charges_by_ledger ON charges (ledger, epsilon)
    """,
    """
    ALTER TABLE charges ADD COLUMN who TEXT NOT NULL DEFAULT '';
    CREATE TABLE accounts (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL UNIQUE COLLATE NOCASE,
        role TEXT NOT NULL,
        password TEXT NOT NULL);  -- an argon2 hash
    CREATE TABLE failures (name TEXT PRIMARY KEY, count INTEGER NOT NULL, last REAL NOT NULL);
    CREATE TABLE grants (
        account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
        dataset TEXT NOT NULL,
        share INTEGER,
        PRIMARY KEY (account, dataset));
    CREATE TABLE models (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        dataset TEXT NOT NULL,
        charge INTEGER NOT NULL REFERENCES charges ON DELETE CASCADE,
        classifier TEXT NOT NULL,
        accuracy TEXT);
    CREATE TABLE audit_log (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        time TEXT NOT NULL,
        who TEXT NOT NULL,
        source TEXT NOT NULL,
        action TEXT NOT NULL,
        dataset TEXT NOT NULL,
        outcome TEXT NOT NULL,
        detail TEXT NOT NULL,
        hash TEXT NOT NULL)
    """,
    """
    ALTER TABLE charges ADD COLUMN person TEXT;  -- NULL where the charge protected rows
    ALTER TABLE charges ADD COLUMN max_rows INTEGER NOT NULL DEFAULT 1;
    UPDATE charges SET (person, max_rows) = (
        SELECT json_extract(schema, '$.person'), json_extract(schema, '$.max_rows')
        FROM versions WHERE versions.id = charges.version);
    ALTER TABLE versions ADD COLUMN size INTEGER;  -- rows behind the sketch, where known
    UPDATE versions SET size = length WHERE json_extract(schema, '$.person') IS NULL;
    CREATE TABLE products (
        charge INTEGER PRIMARY KEY REFERENCES charges ON DELETE CASCADE,
        product TEXT NOT NULL)
    """,
)
_CREATING = threading.Lock()


def now() -> str:
    return dt.datetime.now(dt.UTC).isoformat(timespec="seconds")


def default_folder() -> Path:
    return Path(
        os.environ.get("PRIVCORE_HOME") or user_data_path("privcore", appauthor=False)
    ).expanduser()


class Store:
    def __init__(self, folder: Path | None = None) -> None:
        self.path = (folder or default_folder()) / "workspace.db"

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """One writer at a time, across threads and processes. Commits unless an error escapes."""
        try:
            with self._connection() as db:
                db.execute("BEGIN IMMEDIATE")
                with db:
                    _migrate(db)
                    yield db
        except (sqlite3.DatabaseError, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise BadInput(
                tr(
                    "The workspace at {path} cannot be used ({cause}). Check the folder's "
                    "permissions and free space, or restore the file from a backup.",
                    path=self.path,
                    cause=cause,
                )
            ) from None

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
        # Only ever created here: closing a second handle would drop this process's SQLite locks.
        with _CREATING, suppress(FileExistsError):
            os.close(os.open(self.path, os.O_CREAT | os.O_EXCL, 0o600))
        with closing(_connect(self.path)) as db:
            yield db


class MemoryStore(Store):
    """A throwaway workspace that never touches the disk."""

    def __init__(self) -> None:
        self.path = Path(":memory:")
        self._db, self._busy = _connect(":memory:"), threading.Lock()

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        with self._busy:
            yield self._db


def _connect(path: Path | str) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=120, isolation_level=None, check_same_thread=False)
    db.row_factory = sqlite3.Row
    db.executescript(
        "PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY"
    )
    return db


def _migrate(db: sqlite3.Connection) -> None:
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version > len(MIGRATIONS):
        raise BadInput(
            tr("The workspace was written by a newer privcore. Update privcore to open it.")
        )
    for reached, script in enumerate(MIGRATIONS[version:], version + 1):
        for statement in script.split(";"):
            db.execute(statement)
        db.execute(f"PRAGMA user_version = {reached}")
