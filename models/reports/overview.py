"""A period's totals, and its cost by state."""

from collections.abc import Sequence
from typing import TypedDict

from models.core.filters import EVERYTHING, Filters
from models.core.sql import Row
from models.published.snapshot import Snapshot
from models.reports.ledger import LedgerRow

_SAME_COVERAGE = 0.05


class Totals(TypedDict):
    """A figure that nothing could have measured is None."""

    spend: float
    hosted_api: float | None
    has_unpriced_calls: bool
    warm_gpu_hour: float | None
    measured_share: float | None
    session_utilization: float | None
    idle: float | None
    warm_hold: float | None
    inactive: float | None
    wrong_prewarms: float | None
    cold_starts: float | None
    preemptions: float | None
    session_hold_share: float | None


def totals(snapshot: Snapshot, filters: Filters | None = EVERYTHING) -> Totals | None:
    """None without a period or a bill."""
    return next(iter(snapshot.read(Totals, "reports/overview", filters)), None) if filters else None


def is_hosted_only(found: Totals | None) -> bool:
    """All of the spend is API calls, so no figure about GPUs applies."""
    return found is not None and found["hosted_api"] == found["spend"] and found["measured_share"] is None


def comparable(before: Totals, now: Totals) -> Totals:
    """The earlier totals, without those that moved only because telemetry came or went."""
    shift = abs((now["measured_share"] or 0) - (before["measured_share"] or 0))
    return before if shift <= _SAME_COVERAGE else {**before, "warm_hold": None, "inactive": None}


def with_shares(states: Sequence[LedgerRow]) -> list[Row]:
    """The ledger by state, with each one's share of the spend."""
    spend = sum(row["cost"] for row in states)
    return [
        {
            **row,
            # OpenCost prices idle capacity without counting its hours, and a provider tells none.
            "gpu_hours": None if row["state"] in ("idle", "api") and not row["gpu_hours"] else row["gpu_hours"],
            "share": row["cost"] / spend if spend > 0 else None,
        }
        for row in states
    ]
