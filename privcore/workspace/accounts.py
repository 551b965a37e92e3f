"""Accounts, passwords and grants."""

import time
from dataclasses import dataclass, field
from functools import cache
from sqlite3 import Connection
from typing import Literal, get_args

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from privcore.dp.budget import Epsilon
from privcore.errors import BadInput
from privcore.language import Message, constant, said, tr

AccountRole = Literal["steward", "analyst", "auditor"]
ACCOUNT_ROLES: tuple[AccountRole, ...] = get_args(AccountRole)
_ROLE_NAMES = {
    str(role): role for role in (constant("steward"), constant("analyst"), constant("auditor"))
}

_HASHER = PasswordHasher()
_FREE_FAILURES = 3
_LONGEST_WAIT = 900


@dataclass(frozen=True)
class Account:
    id: int
    name: str
    role: AccountRole
    password: str = field(repr=False, default="")  # Its hash; a new one ends older sign-ins.


def role_name(role: str) -> str:
    """A message for a stored role."""
    return Message(lambda: said(_ROLE_NAMES.get(role, role)))


def exist(db: Connection) -> bool:
    return db.execute("SELECT 1 FROM accounts").fetchone() is not None


def every(db: Connection) -> list[Account]:
    return [
        Account(*row) for row in db.execute("SELECT id, name, role FROM accounts ORDER BY name")
    ]


def find(db: Connection, name: str) -> Account | None:
    row = db.execute(
        "SELECT id, name, role, password FROM accounts WHERE name = ?", [name]
    ).fetchone()
    return Account(*row) if row else None


def get(db: Connection, name: str) -> Account:
    if account := find(db, name):
        return account
    raise BadInput(tr('There is no account "{name}". Check the name.', name=name))


def hashed(password: str) -> str:
    if not 8 <= len(password) <= 1000:
        raise BadInput(tr("A password needs at least 8 characters."))
    return _HASHER.hash(password)


def check_role(role: str) -> None:
    if role not in ACCOUNT_ROLES:
        raise BadInput(tr("Choose a role from {roles}.", roles=", ".join(ACCOUNT_ROLES)))


def add(db: Connection, name: str, role: AccountRole, password: str) -> None:
    check_role(role)
    # Brackets are kept for those who act without an account, so that nobody can pose as them.
    if not (0 < len(name) <= 60 and name.isprintable() and name == name.strip()) or "(" in name:
        raise BadInput(
            tr("An account's name has 1 to 60 characters, and no brackets or outer spaces.")
        )
    if find(db, name):
        raise BadInput(tr('The account "{name}" exists already. Choose another name.', name=name))
    db.execute(
        "INSERT INTO accounts (name, role, password) VALUES (?, ?, ?)",
        [name, role, hashed(password)],
    )


@cache
def _decoy() -> str:
    return _HASHER.hash("no such account")


def seconds_to_wait(db: Connection, key: str) -> float:
    """After a few failures in a row, each doubles the wait."""
    count, last = db.execute(
        "SELECT count, last FROM failures WHERE name = ?", [key]
    ).fetchone() or (0, 0)
    wait = (
        min(5 * 2 ** min(count - _FREE_FAILURES, 10), _LONGEST_WAIT)
        if count >= _FREE_FAILURES
        else 0
    )
    return float(max(last + wait - time.time(), 0))


def password_fits(db: Connection, key: str, account: Account | None, password: str) -> bool:
    """An unknown name takes as long, and is counted the same, so it cannot be told apart."""
    try:
        fits = _HASHER.verify(account.password if account else _decoy(), password) and bool(account)
    except (VerificationError, InvalidHashError):
        fits = False
    db.execute(
        "DELETE FROM failures WHERE (name = ? AND ?) OR last < ?", [key, fits, time.time() - 86_400]
    )
    if not fits:
        db.execute(
            "INSERT INTO failures VALUES (?, 1, ?) ON CONFLICT DO UPDATE SET count = count + 1, "
            "last = excluded.last",
            [key, time.time()],
        )
    return fits


def grants(db: Connection, dataset: str) -> dict[str, Epsilon | None]:
    """Who may ask a dataset, each with their share of its budget if they have one."""
    rows = db.execute(
        "SELECT name, share FROM grants JOIN accounts ON id = account WHERE dataset = ?", [dataset]
    )
    return {name: None if share is None else Epsilon(share) for name, share in rows}
