"""Who may do what. Every operation passes here: permission, action and log in one transaction."""

import getpass
import hashlib
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from sqlite3 import Connection
from typing import Literal

from privcore.dp.budget import Budget, BudgetExceeded
from privcore.errors import PrivcoreError, Refused
from privcore.language import english
from privcore.workspace import accounts, audit_log, datasets, ledger, refusals
from privcore.workspace.accounts import Account, AccountRole
from privcore.workspace.datasets import Dataset
from privcore.workspace.store import Store

PERMISSIONS: dict[str, tuple[AccountRole, ...]] = {
    "see rows": ("steward",),
    "manage": ("steward",),
    "ask": ("steward", "analyst"),
    "read ledgers": ("steward", "analyst", "auditor"),
    "own account": ("steward", "analyst", "auditor"),
    "read the log": ("steward", "auditor"),
}


class NotAllowed(Refused):
    """Its message is safe to log."""


@dataclass(frozen=True)
class Caller:
    source: Literal["page", "command line", "Python"] = "command line"
    account: Account | None = None

    @property
    def needs_account(self) -> bool:
        """Whoever can run a command or a program can read the workspace anyway."""
        return self.source == "page"


@dataclass
class Operation:
    """An action under way. What it sets here goes into its log entry."""

    db: Connection
    who: str
    role: AccountRole | None
    detail: str = ""
    logged: bool = True

    def dataset(self, name: str, *, deleted: bool = False) -> Dataset:
        """For an analyst, only one that was granted, with their share."""
        if self.role != "analyst":
            return datasets.get(self.db, name, deleted=deleted)
        granted = accounts.grants(self.db, name)
        if self.who not in granted:  # Whether it exists is none of their business either.
            raise NotAllowed(refusals.NOT_GRANTED)
        dataset, share = datasets.get(self.db, name), granted[self.who]
        if share is None:
            return dataset
        spent = ledger.spent_by(self.db, dataset, self.who)
        return replace(dataset, share=Budget(total=share, spent=spent))


class Gate:
    def __init__(self, store: Store, caller: Caller) -> None:
        self._store = store
        self.caller = caller

    def identity(self) -> tuple[str, AccountRole | None]:
        """The caller's name and role as they are now. With no role, they must sign in."""
        with self._store.transaction() as db:
            return self._identify(db)

    def may(self, permission: str) -> bool:
        return self.identity()[1] in PERMISSIONS[permission]

    def has_accounts(self) -> bool:
        with self._store.transaction() as db:
            return accounts.exist(db)

    def _identify(self, db: Connection) -> tuple[str, AccountRole | None]:
        signed_in = self.caller.account
        if signed_in:
            now = accounts.find(db, signed_in.name)
            same = now and (now.id, now.password) == (signed_in.id, signed_in.password)
            return signed_in.name, now.role if now and same else None
        if not self.caller.needs_account:
            return system_user(), "steward"
        return ("(not signed in)", None) if accounts.exist(db) else ("(single user)", "steward")

    @contextmanager
    def operation(
        self,
        action: str,
        permission: str,
        dataset: str = "",
        *,
        detail: str = "",
        logged: bool = True,
    ) -> Iterator[Operation]:
        """A failure undoes the action and is logged in its place."""
        failure = None
        with self._store.transaction() as db:
            operation = Operation(db, *self._identify(db), detail, logged)
            db.execute("SAVEPOINT action")
            try:
                if operation.role not in PERMISSIONS[permission]:
                    raise NotAllowed(
                        refusals.wrong_role(operation.role) if operation.role else refusals.SIGN_IN
                    )
                yield operation
            except PrivcoreError as error:
                db.execute("ROLLBACK TO action")
                failure = error
            if operation.logged or isinstance(failure, Refused):
                self._log(operation, action, dataset, failure)
        if failure:
            raise failure

    def _log(
        self, operation: Operation, action: str, dataset: str, failure: PrivcoreError | None
    ) -> None:
        # Other messages may quote a cell.
        reason = failure.message if isinstance(failure, NotAllowed | BudgetExceeded) else ""
        audit_log.append(
            operation.db,
            who=operation.who,
            source=self.caller.source,
            action=action,
            dataset=dataset,
            outcome="refused" if isinstance(failure, Refused) else "failed" if failure else "done",
            detail=". ".join(map(english, filter(None, (operation.detail, reason)))),
        )

    def sign_in(self, name: str, password: str) -> Account:
        # A mistyped name is often a password, so an unknown one is neither kept nor logged.
        key = hashlib.sha256(name.strip().casefold().encode(errors="replace")).hexdigest()[:8]
        with self._store.transaction() as db:
            account, failure = accounts.find(db, name.strip()), None
            if wait := accounts.seconds_to_wait(db, key):
                failure = NotAllowed(refusals.too_many_attempts(math.ceil(wait)))
            elif not accounts.password_fits(db, key, account, password):
                failure = NotAllowed(refusals.WRONG_PASSWORD)
            self._log(
                Operation(db, account.name if account else "(unknown name)", None),
                "sign in",
                "",
                failure,
            )
        if failure or not account:
            raise failure or NotAllowed()
        return account

    @contextmanager
    def recording(self, action: str, detail: str) -> Iterator[None]:
        """Log work on a table that is not stored. Its result is usable only once this has ended."""
        with self.operation(action, "see rows", detail=detail, logged=False):
            pass
        try:
            yield  # Outside any transaction, since it may take minutes.
        except PrivcoreError as failure:
            with self.operation(action, "see rows", detail=detail):
                raise failure from None
        with self.operation(action, "see rows", detail=detail):
            pass


def system_user() -> str:
    try:
        name = getpass.getuser()
    except (KeyError, OSError):
        name = "unknown"
    return f"{name} (system user)"
