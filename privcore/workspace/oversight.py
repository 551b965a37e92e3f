"""Operations on accounts, grants and the log."""

from privcore.dp.budget import Epsilon
from privcore.errors import BadInput
from privcore.language import tr
from privcore.workspace import accounts, audit_log, refusals
from privcore.workspace.accounts import Account, AccountRole
from privcore.workspace.audit_log import LogEntry, Verification
from privcore.workspace.gate import Gate, NotAllowed, Operation


class Oversight:
    def __init__(self, gate: Gate) -> None:
        self._gate = gate

    def accounts(self) -> list[Account]:
        with self._gate.operation("list accounts", "manage", logged=False) as op:
            return accounts.every(op.db)

    def add_account(self, name: str, role: AccountRole, password: str) -> None:
        with self._gate.operation("add account", "manage", detail=f"{name}, {role}") as op:
            accounts.add(op.db, name, role, password)
            self._keep_a_steward(op)

    def change_account(
        self, name: str, *, role: AccountRole | None = None, password: str | None = None
    ) -> None:
        changes = ", ".join(
            filter(None, (name, role, None if password is None else "new password"))
        )
        with self._gate.operation("change account", "manage", detail=changes) as op:
            account = accounts.get(op.db, name)
            accounts.check_role(role or account.role)
            secret = account.password if password is None else accounts.hashed(password)
            op.db.execute(
                "UPDATE accounts SET role = ?, password = ? WHERE id = ?",
                [role or account.role, secret, account.id],
            )
            self._keep_a_steward(op)

    def change_own_password(self, current: str, new: str) -> Account:
        """Gives the account to stay signed in with; other sign-ins end."""
        name = self._gate.identity()[0]
        with self._gate.operation("change own password", "own account", logged=False):
            pass
        self._gate.sign_in(name, current)  # Wrong guesses are slowed and logged as they are there.
        with self._gate.operation("change own password", "own account") as op:
            found = [accounts.hashed(new), accounts.get(op.db, name).id]
            op.db.execute("UPDATE accounts SET password = ? WHERE id = ?", found)
            return accounts.get(op.db, name)

    def remove_account(self, name: str) -> None:
        with self._gate.operation("remove account", "manage", detail=name) as op:
            op.db.execute("DELETE FROM accounts WHERE id = ?", [accounts.get(op.db, name).id])
            self._keep_a_steward(op)

    def _keep_a_steward(self, op: Operation) -> None:
        """A page must neither lock everyone out nor switch sign-in off."""
        stewards = any(account.role == "steward" for account in accounts.every(op.db))
        if not stewards and self._gate.caller.needs_account:
            raise NotAllowed(refusals.NO_STEWARD)

    def grants(self, dataset: str) -> dict[str, Epsilon | None]:
        with self._gate.operation("list grants", "manage", dataset, logged=False) as op:
            return accounts.grants(op.db, dataset)

    def grant(self, dataset: str, analyst: str, share: Epsilon | None = None) -> None:
        detail = f"to {analyst}" + (f", with a share of ε = {share}" if share else "")
        with self._gate.operation("grant", "manage", dataset, detail=detail) as op:
            total, account = op.dataset(dataset).budget.total, accounts.get(op.db, analyst)
            if account.role != "analyst" or (share and share > total):
                raise BadInput(
                    tr("Grant to an analyst, with a share of at most {total}.", total=total)
                )
            op.db.execute(
                "INSERT OR REPLACE INTO grants VALUES (?, ?, ?)",
                [account.id, dataset, share and share.millionths],
            )

    def revoke(self, dataset: str, analyst: str) -> None:
        with self._gate.operation("revoke", "manage", dataset, detail=f"from {analyst}") as op:
            found = [accounts.get(op.db, analyst).id, dataset]
            if not op.db.execute(
                "DELETE FROM grants WHERE account = ? AND dataset = ?", found
            ).rowcount:
                raise BadInput(
                    tr(
                        '"{dataset}" is not granted to {analyst}. Check both names.',
                        dataset=dataset,
                        analyst=analyst,
                    )
                )

    def log(self) -> list[LogEntry]:
        with self._gate.operation("read the log", "read the log", logged=False) as op:
            return audit_log.entries(op.db)

    def verify_log(self, head: str | None = None) -> Verification:
        with self._gate.operation("read the log", "read the log", logged=False) as op:
            return audit_log.verify(op.db, head)
