"""What single tasks cost, where requests carry a task_id. All of it is working cost."""

from dataclasses import replace
from datetime import date, datetime
from typing import TypedDict

from models.core.days import DAY
from models.core.filters import EVERYTHING, Filters
from models.published.snapshot import Snapshot
from models.reports.outcomes import tallies

REVIEW, REVIEW_SIZE = "review", 100
NOT_TRACED = "No request names a task that has an outcome. Give both the same `service` and `task_id`."


class TaskCosts(TypedDict):
    service: str
    traced_tasks: int
    mean_cost: float
    median_cost: float
    p95_cost: float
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


class _Unreviewed(TypedDict):
    service: str
    task_id: str
    attempt: int
    finished_at: datetime
    task_type: str | None


class Review(_Unreviewed):
    """It leaves out the judge's verdict, which would sway the review."""

    grader: str
    verdict: None


def task_costs(snapshot: Snapshot, filters: Filters = EVERYTHING) -> list[TaskCosts]:
    """A row per service. `working_cost` is the sum of the verified, late, failed, ungraded and unnamed (no task_id)
    costs, and `retry_cost` is a part of those."""
    return snapshot.read(TaskCosts, "reports/outcomes/task_costs", filters, services=_services(snapshot, filters))


def review_sample(snapshot: Snapshot, filters: Filters, size: int = REVIEW_SIZE) -> list[Review]:
    """Random tasks for the most trusted grader. With their verdicts filled in, the rows load as outcomes."""
    tasks = snapshot.read(_Unreviewed, "reports/outcomes/review_sample", filters, size=size)
    graders = {row["service"]: snapshot.settings.service(row["service"]).graders for row in tasks}
    return [{**row, "grader": next(iter(graders[row["service"]]), REVIEW), "verdict": None} for row in tasks]


def has_named_tasks(snapshot: Snapshot, filters: Filters) -> bool:
    """Only tasks with a task_id can be reviewed."""
    return bool(snapshot.column(int, "reports/outcomes/named_loads", filters))


def dearest_tasks(snapshot: Snapshot, filters: Filters = EVERYTHING, limit: int = 20) -> list[Task]:
    services = _services(snapshot, filters)
    return snapshot.read(Task, "reports/outcomes/dearest_tasks", filters, services=services, limit=limit)


def latest_days(snapshot: Snapshot, filters: Filters, days: int) -> Filters:
    """The end of the period, for a page: these reports read a row per task."""
    stored = [key for key in snapshot.manifest.tables["task_work"] if key <= str(filters.last_day or "9")]
    if len([key for key in stored if key >= str(filters.first_day or "")]) <= days:
        return filters
    last = date.fromisoformat(max(stored))
    return replace(filters, first_day=last - (days - 1) * DAY, last_day=last)


def _services(snapshot: Snapshot, filters: Filters) -> list[str]:
    """Those that the filters choose, and whose whole cost the viewer can see."""
    found = tallies(snapshot, filters)
    return [service for (service, _), tally in found.items() if not tally.hides_cost]
