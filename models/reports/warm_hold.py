"""What it cost to keep models loaded with nothing to do."""

from typing import TypedDict

from models.core.filters import EVERYTHING, Filters
from models.core.rows import columns_of
from models.published.snapshot import Snapshot


class _Price(TypedDict):
    cost: float
    gpu_hours: float
    cost_per_gpu_hour: float | None


class WarmWorkload(_Price):
    workload: str
    gpu_model: str | None
    session_utilization: float | None
    session_hold_cost: float | None
    standby_cost: float
    prewarm_cost: float | None
    session_hold_share: float | None


class WarmGpuModel(_Price):
    gpu_model: str


class WaitingHour(TypedDict):
    workload: str
    hour: int
    waiting_cost: float
    cost: float
    waiting_share: float | None


COLUMNS = ("workload", *columns_of(_Price), "session_utilization")


def warm_hold(snapshot: Snapshot, filters: Filters = EVERYTHING) -> list[WarmWorkload]:
    """One row per workload, most expensive first."""
    return snapshot.read(WarmWorkload, "reports/warm_hold", filters)


def by_gpu_model(snapshot: Snapshot, filters: Filters = EVERYTHING) -> list[WarmGpuModel]:
    return snapshot.read(WarmGpuModel, "reports/warm_hold_models", filters)


def by_hour_of_day(snapshot: Snapshot, filters: Filters = EVERYTHING, top: int = 12) -> list[WaitingHour]:
    """How much of each workload's measured cost went on waiting, at each hour on the clock."""
    return snapshot.read(WaitingHour, "reports/warm_hold_hours", filters, top=top)
