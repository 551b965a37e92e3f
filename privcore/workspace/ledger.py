"""What has been spent. An answer exists only as part of the charge that paid for it."""

import secrets
from dataclasses import dataclass
from sqlite3 import Connection

from privcore.dp.budget import Epsilon
from privcore.dp.question import Answer, Question
from privcore.workspace.datasets import Dataset
from privcore.workspace.store import now


@dataclass(frozen=True, kw_only=True)
class Charge:
    id: int
    time: str
    who: str
    dataset: str
    version: int
    epsilon: Epsilon
    person: str | None  # The unit that it protected; None is a row.
    max_rows: int
    question: Question
    answer: Answer


def _charges(db: Connection, condition: str, *values: object) -> list[Charge]:
    rows = db.execute(
        "SELECT charges.*, name, number FROM charges JOIN versions ON versions.id = version "
        f"WHERE {condition} ORDER BY charges.id",
        values,
    )
    return [
        Charge(
            id=row["id"],
            time=row["time"],
            who=row["who"],
            dataset=row["name"],
            version=row["number"],
            epsilon=Epsilon(row["epsilon"]),
            person=row["person"],
            max_rows=row["max_rows"],
            question=Question.from_json(row["question"]),
            answer=Answer.from_json(row["answer"]),
        )
        for row in rows
    ]


def history(db: Connection, dataset: Dataset) -> list[Charge]:
    return _charges(db, "charges.ledger = ?", dataset.ledger)


def spent_by(db: Connection, dataset: Dataset, who: str) -> Epsilon:
    """By name, so that removing and adding an account does not renew a share."""
    query = (
        "SELECT coalesce(sum(epsilon), 0) FROM charges WHERE ledger = ? AND who = ? COLLATE NOCASE"
    )
    return Epsilon(db.execute(query, [dataset.ledger, who]).fetchone()[0])


def by_request(db: Connection, dataset: Dataset, request: str) -> Charge | None:
    return next(iter(_charges(db, "request = ? AND name = ?", request, dataset.name)), None)


def earlier_answer(db: Connection, dataset: Dataset, question: Question) -> Charge | None:
    same = _charges(db, "version = ? AND question = ?", dataset.id, question.to_json())
    return same[-1] if same else None


def product(db: Connection, charge: Charge) -> str:
    return str(
        db.execute("SELECT product FROM products WHERE charge = ?", [charge.id]).fetchone()[0]
    )


def record(
    db: Connection,
    dataset: Dataset,
    request: str | None,
    who: str,
    question: Question,
    result: Answer | str,
) -> Charge:
    """The result is an answer, or a product as JSON."""
    charge = db.execute(
        "INSERT INTO charges (request, ledger, version, time, epsilon, question, answer, who, "
        "person, max_rows) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            request or secrets.token_hex(16),
            dataset.ledger,
            dataset.id,
            now(),
            question.epsilon.millionths,
            question.to_json(),
            (result if isinstance(result, Answer) else Answer(())).to_json(),
            who,
            dataset.schema.person,
            dataset.schema.max_rows,
        ],
    ).lastrowid
    if isinstance(result, str):
        db.execute("INSERT INTO products VALUES (?, ?)", [charge, result])
    return _charges(db, "charges.id = ?", charge)[0]
