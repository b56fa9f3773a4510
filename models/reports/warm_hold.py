"""What it cost to keep models loaded with nothing to do."""

from models.filters import EVERYTHING, Filters
from models.published.snapshot import Snapshot
from models.sql import Row

COLUMNS = ("workload", "cost", "gpu_hours", "cost_per_gpu_hour", "session_utilization")


def warm_hold(snapshot: Snapshot, filters: Filters = EVERYTHING) -> list[Row]:
    """A row a workload, the dearest first."""
    return snapshot.rows("reports/warm_hold", filters)
