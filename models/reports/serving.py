"""What each serving workload did, how fast, and at what price per token."""

import math
from collections.abc import Sequence
from typing import Any

from models.core.filters import EVERYTHING, Filters
from models.core.sql import Row
from models.published.snapshot import Snapshot
from models.reports.serving_latency import percentile

COLUMNS = (
    "workload",
    "requests",
    "input_tokens",
    "output_tokens",
    "cost_per_million_tokens",
    "p95_ttft_ms",
    "p95_queue_ms",
)
NOT_MEASURED = "Pull an inference engine's metrics from Prometheus, or load requests, for hours that are billed."
_Z_95 = 1.96


def serving(snapshot: Snapshot, filters: Filters = EVERYTHING) -> list[Row]:
    """A row a workload, the dearest first. A team member sees the workloads that the team owns."""
    return serving_with_total(snapshot, filters)[0]


def serving_with_total(snapshot: Snapshot, filters: Filters = EVERYTHING) -> tuple[list[Row], Row]:
    """The same, and the figures that make sense for all of those workloads together."""
    sums = snapshot.rows("reports/serving", filters, is_narrowed=bool(filters.teams or filters.services))
    bins: dict[tuple[str, str], list[Row]] = {}
    for row in snapshot.rows("reports/serving_bins", filters):
        bins.setdefault((row["workload"], row["measure"]), []).append(row)
    rows = [
        {
            "workload": row["workload"],
            **_figures(row),
            **_latencies("ttft", bins.get((row["workload"], "ttft"), [])),
            **_latencies("queue", bins.get((row["workload"], "queue"), [])),
            **_on_target(bins.get((row["workload"], "ttft"), [])),
            **{name: row[name] for name in ("gpu_activity", "mean_queue_depth", "peak_queue_depth")},
        }
        for row in sums
    ]
    total = _figures({name: _sum(sums, name) for name in sums[0] if name != "workload"}) if sums else {}
    ttft_bins = [part for row in sums for part in bins.get((row["workload"], "ttft"), [])]
    return [{name: row[name] for name in COLUMNS} | row for row in rows], total | _on_target(ttft_bins)


def serving_by_day(snapshot: Snapshot, filters: Filters, workloads: Sequence[str]) -> list[Row]:
    return snapshot.rows("reports/serving_by_day", filters, workloads=list(workloads))


def _figures(sums: Row) -> Row:
    return {
        **{name: sums[name] for name in ("requests", "input_tokens", "output_tokens", "unrecorded_tokens")},
        "cost_per_million_tokens": _ratio(sums["priced_cost"], sums["priced_tokens"], 1e6),
        "working_cost_per_million_tokens": _ratio(sums["working_cost"], sums["working_tokens"], 1e6),
        "cost": sums["cost"],
        "priced_cost": sums["priced_cost"],
        "busy_share": _ratio(sums["busy_seconds"], sums["seen_seconds"]),
        "busy_share_margin": _margin(sums),
    }


def _margin(sums: Row) -> float | None:
    """Half the 95% interval of the busy share. Only the time that rests on gauge samples adds to it."""
    if not sums["seen_seconds"]:
        return None
    if not (samples := sums["samples"]):
        return 0.0
    # Agresti-Coull, so that a gauge that always read zero does not look certain.
    share = (sums["busy_samples"] + 2) / (samples + 4)
    margin = _Z_95 * math.sqrt(share * (1 - share) / (samples + 4))
    return float(margin * sums["sampled_seconds"] / sums["seen_seconds"])


def _latencies(measure: str, parts: list[Row]) -> Row:
    by_kind = {part["is_exact"]: part["bins"] for part in parts}
    figures: Row = {}
    for percent in (50, 95):
        found = percentile(percent, by_kind.get(True, []), by_kind.get(False, []))
        name = f"p{percent}_{measure}_ms"
        figures |= {name: found.value, f"{name}_at_most": found.at_most}
    return figures


def _on_target(parts: list[Row]) -> Row:
    """A target inside one of the engine's buckets gives a range, and no single figure."""
    judged, met, maybe = (_sum(parts, name) or 0 for name in ("with_target", "on_target", "maybe_on_target"))
    return {
        "on_target_share": None if maybe else _ratio(met, judged),
        "on_target_at_least": _ratio(met, judged),
        "on_target_at_most": _ratio(met + maybe, judged),
    }


def _sum(rows: list[Row], name: str) -> Any:
    known = [row[name] for row in rows if row[name] is not None]
    return sum(known) if known else None


def _ratio(amount: float | None, per: float | None, scale: float = 1) -> float | None:
    return amount * scale / per if amount is not None and per else None
