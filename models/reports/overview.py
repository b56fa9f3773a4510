"""A period's totals, and its cost by state."""

from models.core.filters import EVERYTHING, Filters
from models.core.sql import Row
from models.published.snapshot import Snapshot
from models.reports.ledger import ledger

_SAME_COVERAGE = 0.05


def totals(snapshot: Snapshot, filters: Filters | None = EVERYTHING) -> Row:
    """Empty without a period or a bill. A figure that nothing could have measured is None."""
    return next(iter(snapshot.rows("reports/overview", filters)), {}) if filters else {}


def comparable(before: Row, now: Row) -> Row:
    """The earlier totals, without those that moved only because telemetry came or went."""
    shift = abs((now.get("measured_share") or 0) - (before.get("measured_share") or 0))
    return before if shift <= _SAME_COVERAGE else before | {"warm_hold": None, "inactive": None}


def by_state(snapshot: Snapshot, filters: Filters = EVERYTHING) -> list[Row]:
    """A row a state that has lines, with its share of the spend."""
    rows = ledger(snapshot, filters, ("family", "state"))
    spend = sum(row["cost"] for row in rows)
    for row in rows:
        if row["state"] == "idle" and not row["gpu_hours"]:
            row["gpu_hours"] = None  # OpenCost prices idle capacity without counting its hours
    return [row | {"share": row["cost"] / spend if spend > 0 else None} for row in rows]
