"""Pods that look like wrong pre-warms, though nobody declared one and no counters prove it."""

from datetime import date, datetime
from typing import TypedDict

from models.core.filters import EVERYTHING, Filters
from models.published.snapshot import Snapshot


class UnusedLife(TypedDict):
    day: date
    cluster: str
    workload: str
    pod: str
    team: str
    service: str
    start: datetime
    end: datetime
    seconds: float
    gpu_hours: float
    cost: float


def suspected_prewarms(snapshot: Snapshot, filters: Filters = EVERYTHING) -> list[UnusedLife]:
    """A row for each life of a serving pod that began and ended without a request, most expensive first.

    `team` owns the pod. The cost is in the ledger as `standby` and `cold_start`,
    so it must never be added to `prewarm_miss`.
    """
    return snapshot.read(UnusedLife, "reports/suspected_prewarms", filters)
