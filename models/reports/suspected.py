"""Pods that look like wrong pre-warms, though nobody declared one."""

from models.core.filters import EVERYTHING, Filters
from models.core.sql import Row
from models.published.snapshot import Snapshot

COLUMNS = ("pod", "workload", "team", "start", "end", "gpu_hours", "cost")


def suspected_prewarms(snapshot: Snapshot, filters: Filters = EVERYTHING) -> list[Row]:
    """A row for each life of a serving pod that began and ended without a request, the dearest first.

    Beside `COLUMNS` it has day, cluster, service and seconds. `team` owns the pod. The cost is in the
    ledger as `standby` and `cold_start`, so it must never be added to `prewarm_miss`.
    """
    return snapshot.rows("reports/suspected_prewarms", filters)
