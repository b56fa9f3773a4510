"""One load-tested setup against one workload's arrivals: the replicas that it needs."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import TypedDict

from models.core.arithmetic import ratio, sum_of_known
from models.core.names import counted
from models.core.rows import part_of
from models.planning.capacity import loadtests
from models.planning.capacity.loadtests import Run, Targets
from models.planning.common import MONTH_HOURS, Workload

MIN_DAYS = 7


class Demand(TypedDict):
    day: date
    workload: str
    requests: int
    input_tokens: int | None
    output_tokens: int | None
    peak_rate: float
    is_by_minute: bool
    brief_queues: int | None
    persistent_queues: int | None


class Fleet(TypedDict):
    """A workload's replicas, and what one costs."""

    workload: str
    most: int
    mean: float
    hourly_cost: float | None


class Capacity(TypedDict):
    workload: str | None
    model: str | None
    hardware: str | None
    settings: str | None
    mix: str | None
    sustainable_rate: float | None
    peak_rate: float | None
    peak_is_by_minute: bool | None
    replicas: int | None
    capacity_rate: float | None
    headroom: float | None
    replicas_needed: int | None
    monthly_saving: float | None
    brief_queues: int | None
    persistent_queues: int | None


class CheckedRun(Run):
    faults: str | None


@dataclass(frozen=True)
class Sizing:
    """One load-tested setup against one workload."""

    row: Capacity
    runs: list[CheckedRun]
    days: list[Demand]
    targets: Targets
    blockers: list[str]
    """Why no number of replicas is given."""
    doubts: list[str]
    services: tuple[str, ...]

    @property
    def setup(self) -> str:
        row = self.row
        return " · ".join(filter(None, (row["model"], row["hardware"], row["settings"], row["mix"])))

    @property
    def name(self) -> str:
        return " · ".join(filter(None, (self.row["workload"], self.setup)))


def replicas_needed(peak_rate: float, sustainable_rate: float, burst: float, spares: int) -> int:
    return max(math.ceil(round(peak_rate * (1 + burst) / sustainable_rate, 9)), 1) + spares


def size(
    ramp: Sequence[Run],
    targets: Targets,
    workload: Workload | None,
    days: list[Demand],
    fleet: Fleet | None,
    burst: float,
    spares: int,
    caveat: str | None = None,
) -> Sizing:
    """`caveat` says why the workload may be busier than its arrivals show."""
    test, best = ramp[0], loadtests.sustainable(ramp, targets)
    rate = best["request_rate"] / best["replicas"] if best and best["request_rate"] else None
    peak = max((day["peak_rate"] for day in days), default=None)
    blockers = _blockers(test, best, targets, workload, days)
    capacity = needed = saving = None
    if rate and peak is not None and not blockers:
        needed = replicas_needed(peak, rate, burst, spares)
        if fleet and fleet["hourly_cost"] is not None:
            capacity = rate * fleet["most"]
            # An autoscaler that already averages fewer, and reaches enough, has nothing to gain.
            freed = fleet["most"] - needed if needed > fleet["most"] else max(fleet["mean"] - needed, 0)
            saving = freed * fleet["hourly_cost"] * MONTH_HOURS
    row: Capacity = {
        "workload": workload["workload"] if workload else None,
        "model": test["model"],
        "hardware": test["hardware"],
        "settings": test["settings"],
        "mix": loadtests.mix_of(test),
        "sustainable_rate": rate,
        "peak_rate": peak,
        "peak_is_by_minute": all(day["is_by_minute"] for day in days) if days else None,
        "replicas": fleet["most"] if fleet else None,
        "capacity_rate": capacity,
        "headroom": 1 - peak / capacity if capacity and peak is not None else None,
        "replicas_needed": needed,
        "monthly_saving": saving,
        "brief_queues": sum_of_known(day["brief_queues"] for day in days),
        "persistent_queues": sum_of_known(day["persistent_queues"] for day in days),
    }
    doubts = _doubts(ramp, best, targets, days, row)
    if caveat:
        doubts.append(f"{caveat} The real peak may be higher, so no saving is given.")
    if saving and saving > 0 and (caveat or not row["peak_is_by_minute"]):
        row["monthly_saving"] = None
    runs: list[CheckedRun] = [
        {**part_of(run, Run), "faults": "; ".join(loadtests.faults(run, targets)) or None} for run in ramp
    ]
    return Sizing(row, runs, days, targets, blockers, doubts, tuple(workload["services"]) if workload else ())


def verdict(row: Capacity) -> str:
    return " ".join(filter(None, (_describe_replicas(row), _describe_queues(row))))


def _describe_replicas(row: Capacity) -> str:
    if row["monthly_saving"] is None or row["replicas_needed"] is None or row["replicas"] is None:
        return ""
    if row["replicas_needed"] > row["replicas"]:
        return f"Yes: add {counted(row['replicas_needed'] - row['replicas'], 'replica')}."
    return f"No: the peak needs {counted(row['replicas_needed'], 'replica')}, and {row['replicas']} run."


def _describe_queues(row: Capacity) -> str:
    if row["persistent_queues"] is None:
        return "Queues are not measured: load requests with queue_ms, or pull the engine's metrics."
    if not row["persistent_queues"] and not row["brief_queues"]:
        return "No queue formed."
    return (
        f"{counted(row['persistent_queues'], 'queue')} persisted and {row['brief_queues']:,} cleared soon; "
        "only those that persist point to too little capacity."
    )


def _blockers(
    test: Run, best: Run | None, targets: Targets, workload: Workload | None, days: list[Demand]
) -> list[str]:
    found = [] if best else ["No tested rate keeps up and meets the targets. Test lower, fixed rates."]
    if targets.ttft_ms is None and targets.tpot_ms is None:
        found.append("There is no latency target. Set the service's `ttft_ms` or `tpot_ms`, or give one.")
    if workload is None:
        return [*found, "The test matches no billed workload. Load it again with `workload` set to one."]
    if not any(day["requests"] for day in days):
        return [*found, "No arrivals are known. Load the workload's requests, or pull its metrics."]
    tested, running = _gpu_names(test["hardware"]), _gpu_names(workload["gpu_model"])
    if tested and running and not tested & running:
        found.append(f"It was tested on {test['hardware']}, and runs on {workload['gpu_model']}.")
    for tokens in loadtests.TOKENS:
        known = [day for day in days if day[tokens] is not None]
        seen = ratio(sum_of_known(day[tokens] for day in known), sum(day["requests"] for day in known))
        if loadtests.differs(seen, (best or test)[tokens], 2):
            found.append(
                f"Real requests have {seen:,.0f} {tokens.replace('_', ' ')}, over twice or under half the test's."
            )
    return found


def _doubts(ramp: Sequence[Run], best: Run | None, targets: Targets, days: list[Demand], row: Capacity) -> list[str]:
    rated = [run for run in ramp if run["request_rate"]]
    lower = [run for run in rated if best and (run["request_rate"] or 0) < (best["request_rate"] or 0)]
    has_spare = row["replicas_needed"] and row["replicas"] and row["replicas_needed"] <= row["replicas"]
    doubts = {
        "The highest rate tested passed, so the true capacity may be higher.": best and best is rated[-1],
        "A lower rate failed, so the test is noisy. Run it again.": any(loadtests.faults(r, targets) for r in lower),
        "The test did not measure quality.": best and targets.min_pass_rate and best["pass_rate"] is None,
        f"Limited data: under {MIN_DAYS} days of arrivals may miss the peak.": 0 < len(days) < MIN_DAYS,
        "Some days have only hourly means, which hide the real peak, so no saving is given.": not all(
            day["is_by_minute"] for day in days
        ),
        "Queues persist though the test says there is room. Find out why before removing replicas.": has_spare
        and row["persistent_queues"],
    }
    return [doubt for doubt, applies in doubts.items() if applies]


def _gpu_names(text: str | None) -> set[str]:
    """`8 x NVIDIA-H100-80GB` names h100. Instance types such as g5.xlarge name none."""
    return set(re.findall(r"(?<![a-z])(?:[abhltv]|g[bh]|mi)\d+[a-z]?(?![a-z0-9]|\.)", (text or "").lower()))
