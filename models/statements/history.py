"""Stored statements, and what has changed since a month was closed."""

from datetime import datetime
from decimal import Decimal
from typing import TypedDict

from models.core.errors import Command, Refused
from models.core.rows import part_of
from models.published.snapshot import Snapshot
from models.statements.reading import statement_of, stored_statements
from models.statements.rounding import ZERO, totals_by


class Record(TypedDict):
    id: int
    month: str
    status: str
    total: Decimal
    currency: str
    closed_at: datetime
    closed_by: str
    is_forced: bool
    reopened_at: datetime | None
    reopened_by: str | None
    reopened_because: str | None
    is_intact: bool | None
    digest: str


class SinceClose(TypedDict):
    team: str
    as_closed: Decimal
    as_known_now: Decimal
    difference: Decimal
    corrected: Decimal
    to_correct: Decimal
    due_in: str | None


def statement_history(snapshot: Snapshot, month: str | None = None) -> list[Record]:
    """Oldest first. `is_intact`: the stored lines still give the hash taken at the close."""
    rows = []
    for row in stored_statements(snapshot):
        if month in (None, row["month"]):
            statement = statement_of(snapshot, row["month"], row["id"])
            is_intact = statement.digest() == row["digest"] if snapshot.teams is None else None
            own = {"status": statement.status, "total": statement.total, "currency": statement.terms.currency}
            rows.append(part_of({**row, **own, "is_intact": is_intact}, Record))
    return rows


def since_close(snapshot: Snapshot, month: str) -> list[SinceClose]:
    """One row per team: the month as closed, as known now, and how much of the difference is billed."""
    statement = statement_of(snapshot, month)
    if statement.closure is None:
        raise Refused(f"{month} is open, so there is no close to compare with.", Command("chargeback", "See it <how>."))
    names = {line.team_key: line.team for line in statement.lines}
    closed = totals_by((line.team_key, line.amount) for line in statement.lines if not line.corrects)
    rows = []
    for row in snapshot.exact_rows("statements/since_close", month=month):
        as_closed = closed.get(row["team_key"], ZERO)
        team, difference = names.get(row["team_key"], row["team"]), row["as_known_now"] - as_closed
        rows.append(part_of({**row, "team": team, "as_closed": as_closed, "difference": difference}, SinceClose))
    return rows
