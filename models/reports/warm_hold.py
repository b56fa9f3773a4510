"""What it cost to keep models loaded with nothing to do."""

from models.core.filters import EVERYTHING, Filters
from models.core.sql import Row
from models.published.snapshot import Snapshot

COLUMNS = ("workload", "cost", "gpu_hours", "cost_per_gpu_hour", "session_utilization")


def warm_hold(snapshot: Snapshot, filters: Filters = EVERYTHING) -> list[Row]:
    """A row a workload, the dearest first."""
    return snapshot.rows("reports/warm_hold", filters)


def by_gpu_model(snapshot: Snapshot, filters: Filters = EVERYTHING) -> list[Row]:
    return snapshot.rows("reports/warm_hold_models", filters)


def by_hour_of_day(snapshot: Snapshot, filters: Filters = EVERYTHING, top: int = 12) -> list[Row]:
    """How much of each workload's measured cost went on waiting, at each hour on the clock."""
    return snapshot.rows("reports/warm_hold_hours", filters, top=top)
