"""How full a serving workload is. One request in flight makes a pod busy, though it could take a hundred."""

from collections.abc import Sequence
from datetime import date
from typing import Literal, TypedDict

from models.core.arithmetic import ratio
from models.core.filters import Filters
from models.published.snapshot import Snapshot

BASIS = (
    "From the engines' metrics. Load is tokens per second, divided by the best that one of the workload's "
    "replicas sustained for 15 minutes without a queue. Its real capacity may be higher, "
    "so load is an upper bound."
)


class Saturation(TypedDict):
    load_share: float | None
    mean_concurrency: float | None
    """Requests running on one replica."""
    kv_cache_use: float | None


class Load(Saturation):
    """Rates are in tokens a second. `best` is of one replica, and `peak` of all in the busiest minute."""

    workload: str
    pod_seconds: float
    days: int
    counted_share: float
    step_seconds: float | None
    is_simple: bool
    peak_input: float | None
    peak_output: float | None
    best_input: float | None
    best_output: float | None
    best_day: date | None


def loads(snapshot: Snapshot, filters: Filters) -> dict[str, Load]:
    return {row["workload"]: row for row in snapshot.read(Load, "reports/serving/load", filters)}


def saturation(rows: Sequence[Load]) -> Saturation:
    """The workloads' means, weighted by pod time as busy time is."""

    def mean(name: Literal["load_share", "mean_concurrency", "kv_cache_use"]) -> float | None:
        known = [(value, row["pod_seconds"]) for row in rows if (value := row[name]) is not None]
        return ratio(sum(value * seconds for value, seconds in known), sum(seconds for _, seconds in known))

    return {
        "load_share": mean("load_share"),
        "mean_concurrency": mean("mean_concurrency"),
        "kv_cache_use": mean("kv_cache_use"),
    }


def describe(figures: Saturation) -> str | None:
    share, running, cache = figures["load_share"], figures["mean_concurrency"], figures["kv_cache_use"]
    parts = [
        *([] if share is None else [f"carried at most {share:.0%} of what it could"]),
        *([] if running is None else [f"ran {running:,.1f} requests at once"]),
        *([] if cache is None else [f"used {cache:.0%} of its KV cache"]),
    ]
    return f"Busy is not full: where engines report it, the mean replica {' and '.join(parts)}." if parts else None
