"""Replicas needed without a load test. The best that one replica has sustained is a lower bound on its capacity."""

import math
from typing import TypedDict

from models.core.filters import Filters
from models.core.names import counted
from models.core.rows import grouped
from models.planning.capacity import sizings
from models.planning.capacity.one_setup import MIN_DAYS, Demand, Fleet, replicas_needed
from models.planning.common import MONTH_HOURS, find_workload, workloads
from models.published.snapshot import Snapshot
from models.reports.caveats import usage_caveats
from models.reports.serving.load import Load, loads

_MAX_STEP_S = 300
"""Samples further apart than this hide the peak."""


class Estimate(TypedDict):
    workload: str
    replicas: int
    replicas_needed: int | None
    """Set only where the history proves that fewer would do."""
    monthly_saving: float | None
    monthly_cost: float
    needs_test: bool
    verdict: str


def untested(
    snapshot: Snapshot,
    filters: Filters,
    workload: str | None = None,
    burst: float | None = None,
    spares: int | None = None,
) -> list[Estimate]:
    """One for each workload with replicas to lose, token counters and no load test, the most expensive first."""
    picked = workloads(snapshot, filters)
    names = {find_workload(workload, picked)} if workload else set(picked)
    names -= {one.row["workload"] for one in sizings(snapshot, filters)}
    found = {name: row for name, row in loads(snapshot, filters).items() if name in names and row["is_simple"]}
    if not found:
        return []
    burst = snapshot.settings.planning.burst_allowance if burst is None else burst
    spares = snapshot.settings.planning.spare_replicas if spares is None else spares
    demand = snapshot.read(Demand, "planning/capacity/demand", filters, workloads=[*found])
    days, doubts = grouped(demand, lambda day: day["workload"]), usage_caveats(snapshot, filters, found)
    rows = [
        _estimate(found[name], fleet, days[name], burst, spares, doubts[name])
        for fleet in snapshot.read(Fleet, "planning/capacity/replicas", filters, workloads=[*found])
        if (found[name := fleet["workload"]]["peak_input"] or found[name]["peak_output"])
        and round(fleet["mean"], 6) > spares + 1
    ]
    return sorted(rows, key=lambda row: (-row["monthly_cost"], row["workload"]))


def _estimate(load: Load, fleet: Fleet, days: list[Demand], burst: float, spares: int, doubt: str | None) -> Estimate:
    each, mean = (fleet["hourly_cost"] or 0) * MONTH_HOURS, round(fleet["mean"], 6)
    peak = _peak_in_replicas(load)
    needed = replicas_needed(peak, 1, burst, spares) if peak < math.inf else None
    why_not = doubt or _why_not(load, days)
    if why_not or needed is None or needed >= mean:
        needed = None
        verdict = why_not or _load_test(load, days, math.ceil(mean) - 1, burst, spares)
    else:
        rate = load["best_output"] or load["best_input"]
        verdict = (
            f"{needed} are enough. On {load['best_day']}, one replica sustained {rate:,.0f} tokens a second "
            f"for 15 minutes without a queue. The busiest minute needs {peak:.1f} such replicas, before "
            f"{burst:.0%} for bursts and {counted(spares, 'spare')}. Per-token latency may rise."
        )
    return {
        "workload": load["workload"],
        "replicas": fleet["most"],
        "replicas_needed": needed,
        "monthly_saving": (mean - needed) * each if needed else None,
        "monthly_cost": mean * each,
        "needs_test": not needed and not why_not,
        "verdict": verdict,
    }


def _peak_in_replicas(load: Load) -> float:
    pairs = ((load["peak_input"], load["best_input"]), (load["peak_output"], load["best_output"]))
    return max(peak / best if best else math.inf for peak, best in pairs if peak)


def _why_not(load: Load, days: list[Demand]) -> str | None:
    reasons = {
        f"Under {MIN_DAYS} days of metrics may miss its peak.": load["days"] < MIN_DAYS,
        "Its token counters have gaps, which may hide its peak.": load["counted_share"] < 0.95,
        "Its token counters are stored too far apart to show its peak. Pull those days again.": (
            (load["step_seconds"] or 0) > _MAX_STEP_S
        ),
        "Queues persisted. Find out why before removing replicas.": any(day["persistent_queues"] for day in days),
    }
    return next((reason for reason, applies in reasons.items() if applies), None)


def _load_test(load: Load, days: list[Demand], fewer: int, burst: float, spares: int) -> str:
    """The rate that one replica must pass for the workload to do with `fewer`."""
    share = (1 + burst) / (fewer - spares)
    rates = ((load["peak_input"] or 0) * share, (load["peak_output"] or 0) * share)
    traffic = f"{rates[0]:,.0f} input and {rates[1]:,.0f} output tokens a second"
    requests = sum(day["requests"] for day in days)
    sizes = (sum(day["input_tokens"] or 0 for day in days), sum(day["output_tokens"] or 0 for day in days))
    if requests and any(sizes):
        rate = max(tokens * requests / size for tokens, size in zip(rates, sizes, strict=True) if size)
        traffic = (
            f"{rate:.3g} requests a second, of {sizes[0] / requests:,.0f} input and "
            f"{sizes[1] / requests:,.0f} output tokens"
        )
    return (
        f"Its history does not prove that fewer replicas would do. Load-test one at {traffic}, and at higher rates. "
        f"If it keeps up, {fewer} are enough."
    )
