"""What the money bought: verified outcomes and tasks."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from app.reports.declaration import Result, report
from app.reports.parameters import Basis, Param
from models.core.errors import Command, Message
from models.core.filters import Filters
from models.core.rows import columns_of

if TYPE_CHECKING:
    from models.published.snapshot import Snapshot

_MAIN = (
    *("tasks", "verified", "late", "failed", "pending", "cost", "cost_per_verified"),
    *("cost_per_1000_verified", "pass_rate", "on_time_rate", "meets_requirement"),
)
_IF_ANY = ("cost_divided_by", "estimated", "review_cost", "tasks_left_out", "cost_left_out", "caveat")
_BY = Param("Break each service down. Weeks start on Monday. `uncovered` is the cost that no outcomes cover.")


@report("report outcomes", "/reports/outcomes")
def outcomes(
    snapshot: "Snapshot",
    filters: Filters,
    basis: Basis = "loaded",
    by: Annotated[Literal["day", "week", "task_type", "result", "uncovered"] | None, _BY] = None,
) -> Result[Any]:
    """Cost per verified outcome and quality per service.

    CSV and JSON add intervals and bounds. Outcomes have no team or cluster, so those filters select whole
    services.
    """
    from models.reports.outcomes import NO_OUTCOMES, columns, outcomes
    from models.reports.outcomes.figures import caveats
    from models.reports.outcomes.spend import SpendByResult, UncoveredSpend, spend_by_result, uncovered_spend

    if by == "result":
        return Result(spend_by_result(snapshot, filters, basis), columns_of(SpendByResult))
    if by == "uncovered":
        return Result(uncovered_spend(snapshot, filters), columns_of(UncoveredSpend), ["This cost is fully loaded."])
    if not (rows := outcomes(snapshot, filters, basis, by)):
        meanwhile = Command("report request-costs", "Until then, see the cost per completed request <how>.")
        return Result(rows, columns(by), [NO_OUTCOMES, Message(meanwhile)])
    notes: list[str] = [
        Message(f"{row['service']}:", text)
        for row in rows
        for text in caveats(row, basis)
        if text != row["caveat"] and (not by or text == row["why"])
    ]
    if filters.teams or filters.clusters:
        notes.append("Outcomes have no team or cluster, so each service is shown whole.")
    extra = [column for column in _IF_ANY if any(row.get(column) for row in rows)]
    extra += ["cost_per_task"] * any(row["cost_per_task"] and not row["tasks"] for row in rows)
    return Result(rows, ["service", *([by] if by else []), *_MAIN, *extra], [*dict.fromkeys(notes)])


@report("report request-costs", "/reports/request-costs")
def request_costs(snapshot: "Snapshot", filters: Filters) -> Result[Any]:
    """Cost per completed request, regardless of quality."""
    from models.reports.request_costs import BASIS, NEXT_STEP, RequestCost, request_costs
    from models.reports.serving import NOT_MEASURED

    rows = request_costs(snapshot, filters)
    return Result(rows, columns_of(RequestCost), [BASIS, NEXT_STEP] if rows else [NOT_MEASURED])


@report("report tasks", "/reports/tasks")
def tasks(
    snapshot: "Snapshot",
    filters: Filters,
    dearest: Annotated[int | None, Param("List the costliest tasks instead.", "N", min=1, max=1_000_000)] = None,
) -> Result[Any]:
    """Working cost of tasks, retries, failures and ungraded work.

    Needs requests that carry the outcomes' task_id.
    """
    from models.reports.outcomes.tasks import NOT_TRACED, Task, TaskCosts, dearest_tasks, task_costs

    rows = dearest_tasks(snapshot, filters, dearest) if dearest else task_costs(snapshot, filters)
    return Result(rows, columns_of(Task if dearest else TaskCosts), [] if rows else [NOT_TRACED])


@report("report review-sample", "/reports/review-sample", needs_prices=False)
def review_sample(
    snapshot: "Snapshot",
    filters: Annotated[Filters, "first", "last", "services"],
    size: Annotated[int, Param("The number of tasks.", "N", min=1, max=100_000)] = 100,
) -> Result[Any]:
    """Draw random tasks for human review.

    Fill in the CSV's `verdict` column, and load it as outcomes.
    """
    from models.reports.outcomes.tasks import Review, review_sample

    rows = review_sample(snapshot, filters, size)
    return Result(rows, columns_of(Review), [] if rows else ["No graded task with a task_id is left to review."])
