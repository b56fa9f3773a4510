"""Where a task's money goes, and whom it was for."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

from app.reports.declaration import Result, report
from app.reports.parameters import Param
from models.core.filters import Filters
from models.core.rows import columns_of

if TYPE_CHECKING:
    from models.published.snapshot import Snapshot

_STEPS = ("service", "step", "kind", "count", "failed", "seconds", "cost", "failed_cost", "held_cost")
_TIMELINE = ("step", "kind", "offset_seconds", "seconds", "has_failed", "cost", "held_cost")
_TASK = Param("A task or trace id. Default: the costliest task.", "ID", positional=True)


@report("report steps", "/reports/steps", needs_prices=False)
def steps(snapshot: "Snapshot", filters: Annotated[Filters, "first", "last", "teams", "services"]) -> Result[Any]:
    """Cost, failures and GPU waiting per agent step.

    A step is a tool or retrieval span, or a call outside one. `held_cost` is the session hold during the step.
    """
    from models.reports.prices.unset import blank_unpriced
    from models.reports.steps import NO_STEPS, caveats, steps

    if not (rows := steps(snapshot, filters)):
        return Result(rows, _STEPS, [NO_STEPS])
    notes = caveats(sum(row["unpriced_calls"] for row in rows), sum(row["unmeasured_holds"] for row in rows))
    rows, why = blank_unpriced(snapshot, filters, rows, ["cost", "failed_cost", "held_cost"], ["service"])
    return Result(rows, _STEPS, [why, *notes])


@report("report timeline", "/reports/timeline")
def timeline(
    snapshot: "Snapshot",
    filters: Annotated[Filters, "first", "last", "services"],
    task: Annotated[str | None, _TASK] = None,
) -> Result[Any]:
    """One task's steps, with cost and GPU time."""
    from models.reports.steps import NO_STEPS, caveats, costliest, timeline, totals

    columns = [*_TIMELINE, "gpu_seconds", "held_gpu_seconds"]
    if not task and (found := costliest(snapshot, filters, 1)):
        task, filters = found[0]["task_id"], replace(filters, services=(found[0]["service"],))
    if not task or not (rows := timeline(snapshot, filters, task)):
        return Result([], columns, [f"No task or trace has the id {task!r}." if task else NO_STEPS])
    notes = caveats(sum(row["unpriced_calls"] for row in rows), sum(row["held_cost"] is None for row in rows))
    if len({row["service"] for row in rows}) > 1:
        return Result(rows, ["service", *columns], ["Several services have steps with this id.", *notes])
    total = totals(rows)
    if total["seconds"] is not None and (kept := total["kept_gpu_seconds"]):
        used = f"{round(total['used_gpu_seconds'] or 0, 1):,} of the {round(kept, 1):,} GPU-seconds"
        notes.insert(0, f"{task} took {round(total['seconds'], 1):,} s, and used {used} that it held.")
    return Result(rows, columns, notes)


@report("report customers", "/reports/customers")
def customers(
    snapshot: "Snapshot",
    filters: Annotated[Filters, "first", "last", "services"],
    search: Annotated[str, Param("Only names containing this.", "TEXT")] = "",
    limit: Annotated[int | None, Param("Only the first N rows.", "N", min=1, max=100_000_000)] = None,
) -> Result[Any]:
    """Cost, value and margin per customer, worst first.

    A service's daily cost is split in proportion to its customers' working and API cost.
    The row without a name has the rest.
    """
    from models.reports.customers import NO_CUSTOMERS, Customer, customers

    rows = customers(snapshot, filters, search, limit)
    notes: list[str] = [] if search or any(row["customer"] for row in rows) else [NO_CUSTOMERS]
    if any(row["cost_awaiting_outcomes"] for row in rows):
        notes.append("A margin leaves out the cost of pending tasks, and of days that no outcomes cover.")
    if snapshot.teams is not None:
        notes.append("A service that other teams also pay for is not divided among its customers here.")
    return Result(rows, columns_of(Customer), notes)
