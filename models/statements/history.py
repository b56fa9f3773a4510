"""The statements on record, and what has changed since a month was closed."""

from models.core.errors import Refused
from models.core.sql import Row
from models.published.snapshot import Snapshot
from models.statements.reading import statement_of
from models.statements.rounding import ZERO, totals_by

STATEMENT_COLUMNS = (
    *("id", "month", "status", "total", "currency", "closed_at", "closed_by", "is_forced"),
    *("reopened_at", "reopened_by", "reopened_because", "is_intact", "digest"),
)
SINCE_CLOSE_COLUMNS = ("team", "as_closed", "as_known_now", "difference", "corrected", "to_correct", "due_in")


def statements_on_record(snapshot: Snapshot, month: str | None = None) -> list[Row]:
    """Oldest first. `is_intact`: the stored lines still give the hash taken at the close."""
    rows = []
    for row in snapshot.exact_rows("statements/stored"):
        if month in (None, row["month"]):
            statement = statement_of(snapshot, row["month"], row["id"])
            row.update(status=statement.status, total=statement.total, currency=statement.terms.currency)
            row["is_intact"] = statement.digest() == row["digest"] if snapshot.teams is None else None
            rows.append({column: row[column] for column in STATEMENT_COLUMNS})
    return rows


def since_close(snapshot: Snapshot, month: str) -> list[Row]:
    """A row a team: the month as closed, as known now, and how much of the difference is billed."""
    statement = statement_of(snapshot, month)
    if statement.seal is None:
        raise Refused(f"{month} is open, so there is no close to compare with. See `goodspend chargeback`.")
    names = {line.team_key: line.team for line in statement.lines}
    closed = totals_by((line.team_key, line.amount) for line in statement.lines if not line.corrects)
    rows = []
    for row in snapshot.exact_rows("statements/since_close", month=month):
        as_closed = closed.get(row["team_key"], ZERO)
        row.update(team=names.get(row["team_key"], row["team"]), as_closed=as_closed)
        row["difference"] = row["as_known_now"] - as_closed
        rows.append({column: row[column] for column in SINCE_CLOSE_COLUMNS})
    return rows
