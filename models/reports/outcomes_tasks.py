"""What single tasks cost, where requests carry a task_id. All of it is working cost."""

from dataclasses import replace
from datetime import date

from models.core.days import DAY
from models.core.filters import EVERYTHING, Filters
from models.core.sql import Row
from models.published.snapshot import Snapshot
from models.reports.outcomes import tallies
from models.reports.outcomes_spend import DUST, whole_work

COLUMNS = (
    *("service", "traced_tasks", "mean_cost", "median_cost", "p95_cost", "working_cost", "verified_cost"),
    *("late_cost", "failed_cost", "ungraded_cost", "unnamed_cost", "retry_cost"),
)
DEAREST_COLUMNS = (*("service", "task_id", "task_type", "finished_at", "result", "attempts", "cost", "retry_cost"),)
NOT_TRACED = "No request names a task that has an outcome. Give both the same `service` and `task_id`."


def task_costs(snapshot: Snapshot, filters: Filters = EVERYTHING) -> list[Row]:
    """A row a service. Its working cost on the days that outcomes cover is the sum of the verified, late,
    failed, ungraded and unnamed (no task_id) costs; `retry_cost` is a part of those."""
    work = whole_work(snapshot, filters)
    rows = []
    for row in snapshot.rows("reports/outcome_task_costs", filters, services=_services(snapshot, filters)):
        sums = work.get(row["service"], {})
        working, unnamed, retries = (sums.get(name) or 0.0 for name in ("covered", "unnamed", "retries"))
        graded = {f"{grade}_cost": sums.get(grade) or 0.0 for grade in ("verified", "late", "failed")}
        left = {"ungraded_cost": working - unnamed - sum(graded.values()), "unnamed_cost": unnamed}
        rest = {name: round(cost, 9) if cost > DUST * working else 0.0 for name, cost in left.items()}
        rows.append(row | {"working_cost": working} | graded | rest | {"retry_cost": retries})
    return sorted(rows, key=lambda row: (-row["working_cost"], row["service"]))


def dearest_tasks(snapshot: Snapshot, filters: Filters = EVERYTHING, limit: int = 20) -> list[Row]:
    services = _services(snapshot, filters)
    return snapshot.rows("reports/outcome_dearest_tasks", filters, services=services, limit=limit)


def latest_days(snapshot: Snapshot, filters: Filters, days: int) -> Filters:
    """The end of the period, for a page: these reports read a row a task."""
    stored = [key for key in snapshot.manifest.tables["task_work"] if key <= str(filters.last_day or "9")]
    if len([key for key in stored if key >= str(filters.first_day or "")]) <= days:
        return filters
    last = date.fromisoformat(max(stored))
    return replace(filters, first_day=last - (days - 1) * DAY, last_day=last)


def _services(snapshot: Snapshot, filters: Filters) -> list[str]:
    """Those that the filters choose, and whose whole cost the viewer can see."""
    found = tallies(snapshot, filters)
    return [service for (service, _), tally in found.items() if tally.traced_tasks and not tally.is_partial]
