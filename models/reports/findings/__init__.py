"""Whatever is doubtful in the data. Each file in this folder gives the findings of one code."""

from models.core import sql
from models.core.filters import EVERYTHING, Filters
from models.core.sql import Row
from models.published.snapshot import Snapshot

COLUMNS = ("code", "severity", "cost", "message", "fix")
SEVERITIES = ("error", "warning", "info")


def findings(snapshot: Snapshot, filters: Filters = EVERYTHING) -> list[Row]:
    """The gravest first, then the dearest. `cost` is the money at stake, where that is known."""
    found: list[Row] = [
        {"code": name.removeprefix("reports/findings/")} | row
        for name in sql.names_in("reports/findings")
        for row in snapshot.rows(name, filters)
    ]
    found.sort(key=lambda row: (SEVERITIES.index(row["severity"]), -abs(row["cost"] or 0), row["message"]))
    return [{column: row[column] for column in COLUMNS} for row in found]
