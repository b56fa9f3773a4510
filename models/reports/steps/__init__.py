"""Where a task's money goes: its steps, summed by name or one by one."""

from datetime import datetime
from typing import TypedDict

from models.core.filters import EVERYTHING, Filters
from models.published.snapshot import Snapshot

NO_STEPS = "No steps match. Load traces, or requests that have a `task_id` or a `step`."


class Step(TypedDict):
    service: str
    step: str
    kind: str
    count: int
    failed: int
    seconds: float | None
    cost: float | None
    failed_cost: float | None
    held_cost: float | None
    held_gpu_seconds: float | None
    unpriced_calls: int
    unmeasured_holds: int


class TimelineStep(TypedDict):
    service: str
    task_id: str | None
    trace_id: str | None
    step: str
    kind: str
    start: datetime
    end: datetime | None
    offset_seconds: float
    seconds: float | None
    has_failed: bool
    calls: int
    unpriced_calls: int
    cost: float | None
    held_cost: float | None
    gpu_seconds: float | None
    held_gpu_seconds: float | None


class Totals(TypedDict):
    seconds: float | None
    cost: float | None
    held_cost: float | None
    used_gpu_seconds: float | None
    kept_gpu_seconds: float | None
    """Used and held together."""


class CostlyTask(TypedDict):
    service: str
    task_id: str
    start: datetime
    result: str | None
    cost: float
    held_cost: float | None


def steps(snapshot: Snapshot, filters: Filters = EVERYTHING) -> list[Step]:
    return snapshot.read(Step, "reports/steps/steps", filters)


def timeline(snapshot: Snapshot, filters: Filters, task_or_trace: str) -> list[TimelineStep]:
    """Only the filters' services apply, so that a task is never cut at the period's edge."""
    return snapshot.read(TimelineStep, "reports/steps/timeline", filters, id=task_or_trace.strip())


def costliest(snapshot: Snapshot, filters: Filters = EVERYTHING, limit: int = 10) -> list[CostlyTask]:
    return snapshot.read(CostlyTask, "reports/steps/costliest", filters, limit=limit)


def totals(rows: list[TimelineStep]) -> Totals:
    """A total is unknown if any of its parts is."""

    def total(values: list[float | None]) -> float | None:
        return None if None in values else round(sum(filter(None, values)), 9)

    ends = [row["end"] for row in rows if row["end"]]
    used = [row["gpu_seconds"] for row in rows]
    return {
        "seconds": (max(ends) - min(row["start"] for row in rows)).total_seconds() if len(ends) == len(rows) else None,
        "cost": total([None if row["unpriced_calls"] else row["cost"] for row in rows]),
        "held_cost": total([row["held_cost"] for row in rows]),
        "used_gpu_seconds": total(used),
        "kept_gpu_seconds": total([*used, *(row["held_gpu_seconds"] for row in rows)]),
    }


def caveats(unpriced_calls: int, unmeasured_holds: int) -> list[str]:
    notes = {
        f"Calls left out of the cost, with no rate or no billed working time: {unpriced_calls:,}.": unpriced_calls,
        "Some held cost is left out, since no request records show when its pod was free.": unmeasured_holds,
    }
    return [note for note, count in notes.items() if count]
