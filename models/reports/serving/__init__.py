"""What each serving workload did, how fast, and at what price per token."""

import math
from collections.abc import Sequence
from datetime import date
from operator import itemgetter
from typing import TypedDict

from models.core.arithmetic import ratio
from models.core.filters import EVERYTHING, Filters
from models.core.rows import columns_of, grouped, part_of, sum_of
from models.published.snapshot import Snapshot
from models.reports.caveats import caveats_of_workloads
from models.reports.serving.latency import Bin, percentile
from models.reports.serving.load import Saturation, loads, saturation

NOT_MEASURED = "Pull an inference engine's metrics from Prometheus, or load requests, for hours that are billed."
NOT_TIMED, NO_TARGET = "No first-token times", "No target set"
_Z_95 = 1.96


class _Counts(TypedDict):
    requests: int | None
    input_tokens: int | None
    output_tokens: int | None


class _Addends(_Counts):
    unrecorded_tokens: int | None
    seen_seconds: float | None
    busy_seconds: float | None
    sampled_seconds: float | None
    samples: float | None
    busy_samples: float | None
    bounded_days: int | None
    cost: float | None
    priced_cost: float | None
    priced_tokens: int | None
    working_cost: float | None
    working_tokens: int | None


class _Levels(TypedDict):
    gpu_activity: float | None
    mean_queue_depth: float | None
    peak_queue_depth: float | None


class _Sums(_Addends, _Levels):
    workload: str


class _Bins(TypedDict):
    workload: str
    measure: str
    is_exact: bool
    bins: list[Bin]
    with_target: int | None
    on_target: int | None
    maybe_on_target: int | None


class _Figures(_Counts):
    unrecorded_tokens: int | None
    cost_per_million_tokens: float | None
    working_cost_per_million_tokens: float | None
    cost: float | None
    priced_cost: float | None
    busy_share: float | None
    busy_share_margin: float | None


class _Latencies(TypedDict):
    """`at_most` is the edge of the engine's bucket, where the percentile is only estimated inside one."""

    p50_ttft_ms: float | None
    p50_ttft_ms_at_most: float | None
    p95_ttft_ms: float | None
    p95_ttft_ms_at_most: float | None
    p50_queue_ms: float | None
    p50_queue_ms_at_most: float | None
    p95_queue_ms: float | None
    p95_queue_ms_at_most: float | None


class _OnTarget(TypedDict):
    on_target_share: float | None
    on_target_at_least: float | None
    on_target_at_most: float | None


class ServingTotal(_Figures, Saturation, _OnTarget):
    """The figures that make sense for several workloads together."""


class Serving(_Figures, Saturation, _Latencies, _OnTarget, _Levels):
    workload: str
    caveat: str | None
    """Why its figures are incomplete or doubtful, if a finding says that they are."""
    why_no_target_share: str | None


class ServingDay(_Counts):
    day: date
    workload: str
    busy_share: float | None
    gpu_activity: float | None


COLUMNS = ("workload", *columns_of(_Counts), "cost_per_million_tokens", "p95_ttft_ms", "p95_queue_ms")


def serving(snapshot: Snapshot, filters: Filters = EVERYTHING) -> list[Serving]:
    """One row per workload, most expensive first. A team member sees the workloads that the team owns."""
    return serving_with_total(snapshot, filters)[0]


def serving_with_total(snapshot: Snapshot, filters: Filters = EVERYTHING) -> tuple[list[Serving], ServingTotal]:
    sums = snapshot.read(_Sums, "reports/serving/sums", filters, is_narrowed=bool(filters.teams or filters.services))
    bins = grouped(snapshot.read(_Bins, "reports/serving/bins", filters), itemgetter("workload", "measure"))
    caveats = caveats_of_workloads(snapshot, filters, [row["workload"] for row in sums])
    own_loads = grouped(loads(snapshot, filters).values(), itemgetter("workload"))
    rows: list[Serving] = [
        {
            "workload": row["workload"],
            **_figures(row),
            **saturation(own_loads[row["workload"]]),
            **_latencies(bins[row["workload"], "ttft"], bins[row["workload"], "queue"]),
            **_on_target(bins[row["workload"], "ttft"]),
            **part_of(row, _Levels),
            "caveat": caveats[row["workload"]],
            "why_no_target_share": _why_no_target_share(bins[row["workload"], "ttft"]),
        }
        for row in sums
    ]
    ttft_bins = [part for row in sums for part in bins[row["workload"], "ttft"]]
    all_loads = [load for row in sums for load in own_loads[row["workload"]]]
    total: ServingTotal = {**_figures(sum_of(sums, _Addends)), **saturation(all_loads), **_on_target(ttft_bins)}
    return rows, total


def serving_by_day(snapshot: Snapshot, filters: Filters, workloads: Sequence[str]) -> list[ServingDay]:
    return snapshot.read(ServingDay, "reports/serving/by_day", filters, workloads=list(workloads))


def _figures(sums: _Addends) -> _Figures:
    return {
        **part_of(sums, _Counts),
        "unrecorded_tokens": sums["unrecorded_tokens"],
        "cost_per_million_tokens": _per_million(sums["priced_cost"], sums["priced_tokens"]),
        "working_cost_per_million_tokens": _per_million(sums["working_cost"], sums["working_tokens"]),
        "cost": sums["cost"],
        "priced_cost": sums["priced_cost"],
        "busy_share": ratio(sums["busy_seconds"], sums["seen_seconds"]),
        "busy_share_margin": _margin(sums),
    }


def _per_million(cost: float | None, tokens: int | None) -> float | None:
    return None if cost is None else ratio(cost * 1e6, tokens)


def _margin(sums: _Addends) -> float | None:
    """Half the 95% interval of the busy share. Only the time that rests on gauge samples adds to it."""
    if not sums["seen_seconds"] or sums["bounded_days"]:  # an upper bound has no margin
        return None
    if not (samples := sums["samples"]):
        return 0.0
    # Agresti-Coull, so that a gauge that always read zero does not look certain.
    share = ((sums["busy_samples"] or 0) + 2) / (samples + 4)
    margin = _Z_95 * math.sqrt(share * (1 - share) / (samples + 4))
    return margin * (sums["sampled_seconds"] or 0) / sums["seen_seconds"]


def _latencies(ttft: list[_Bins], queue: list[_Bins]) -> _Latencies:
    figures: dict[str, float | None] = {}
    for measure, parts in (("ttft", ttft), ("queue", queue)):
        by_kind = {part["is_exact"]: part["bins"] for part in parts}
        for percent in (50, 95):
            found = percentile(percent, by_kind.get(True, []), by_kind.get(False, []))
            figures |= {f"p{percent}_{measure}_ms": found.value, f"p{percent}_{measure}_ms_at_most": found.at_most}
    return part_of(figures, _Latencies)


def _why_no_target_share(parts: list[_Bins]) -> str | None:
    if not parts:
        return NOT_TIMED
    return None if any(part["with_target"] for part in parts) else NO_TARGET


def _on_target(parts: list[_Bins]) -> _OnTarget:
    """A target inside one of the engine's buckets gives a range, and no single figure."""
    judged = sum(part["with_target"] or 0 for part in parts)
    met = sum(part["on_target"] or 0 for part in parts)
    maybe = sum(part["maybe_on_target"] or 0 for part in parts)
    return {
        "on_target_share": None if maybe else ratio(met, judged),
        "on_target_at_least": ratio(met, judged),
        "on_target_at_most": ratio(met + maybe, judged),
    }
