"""What single tasks cost, where requests carry a task_id. All of it is working cost."""

from dataclasses import replace
from datetime import date, datetime
from typing import Literal, TypedDict

from models.core.days import DAY
from models.core.filters import EVERYTHING, Filters
from models.published.snapshot import Snapshot
from models.reports.outcomes import tallies
from models.reports.outcomes.spend import DUST, Work, whole_work

NOT_TRACED = "No request names a task that has an outcome. Give both the same `service` and `task_id`."


class _Spread(TypedDict):
    service: str
    traced_tasks: int
    mean_cost: float
    median_cost: float
    p95_cost: float


class TaskCosts(_Spread):
    working_cost: float
    verified_cost: float
    late_cost: float
    failed_cost: float
    ungraded_cost: float
    unnamed_cost: float
    retry_cost: float


class Task(TypedDict):
    service: str
    task_id: str
    task_type: str | None
    finished_at: datetime
    result: str
    attempts: int
    cost: float
    retry_cost: float | None


def task_costs(snapshot: Snapshot, filters: Filters = EVERYTHING) -> list[TaskCosts]:
    """A row a service. Its working cost on the days that outcomes cover is the sum of the verified, late,
    failed, ungraded and unnamed (no task_id) costs; `retry_cost` is a part of those."""
    work = whole_work(snapshot, filters)
    spreads = snapshot.read(_Spread, "reports/outcomes/task_costs", filters, services=_services(snapshot, filters))
    rows = [_with_sums(spread, work.get(spread["service"])) for spread in spreads]
    return sorted(rows, key=lambda row: (-row["working_cost"], row["service"]))


def dearest_tasks(snapshot: Snapshot, filters: Filters = EVERYTHING, limit: int = 20) -> list[Task]:
    services = _services(snapshot, filters)
    return snapshot.read(Task, "reports/outcomes/dearest_tasks", filters, services=services, limit=limit)


def latest_days(snapshot: Snapshot, filters: Filters, days: int) -> Filters:
    """The end of the period, for a page: these reports read a row a task."""
    stored = [key for key in snapshot.manifest.tables["task_work"] if key <= str(filters.last_day or "9")]
    if len([key for key in stored if key >= str(filters.first_day or "")]) <= days:
        return filters
    last = date.fromisoformat(max(stored))
    return replace(filters, first_day=last - (days - 1) * DAY, last_day=last)


def _with_sums(spread: _Spread, work: Work | None) -> TaskCosts:
    def cost_of(name: Literal["covered", "unnamed", "retries", "verified", "late", "failed"]) -> float:
        return (work[name] if work else None) or 0.0

    def without_dust(cost: float) -> float:
        return round(cost, 9) if cost > DUST * cost_of("covered") else 0.0

    graded = cost_of("verified") + cost_of("late") + cost_of("failed")
    return {
        **spread,
        "working_cost": cost_of("covered"),
        "verified_cost": cost_of("verified"),
        "late_cost": cost_of("late"),
        "failed_cost": cost_of("failed"),
        "ungraded_cost": without_dust(cost_of("covered") - cost_of("unnamed") - graded),
        "unnamed_cost": without_dust(cost_of("unnamed")),
        "retry_cost": cost_of("retries"),
    }


def _services(snapshot: Snapshot, filters: Filters) -> list[str]:
    """Those that the filters choose, and whose whole cost the viewer can see."""
    found = tallies(snapshot, filters)
    return [service for (service, _), tally in found.items() if tally.traced_tasks and not tally.is_partial]
