"""What the cost behind the figure went on: by result of the work, and by state."""

from typing import NamedTuple

from models.core.filters import EVERYTHING, Filters
from models.core.sql import Row
from models.published.snapshot import Snapshot
from models.reports.outcomes import outcomes, tallies
from models.reports.outcomes_figures import Tally

GRADES = ("verified", "late", "failed")
BY_TASK, BY_SHARE, BY_BOTH = "task_id", "share of tasks", "task_id and share of tasks"
DUST = 1e-6
"""Requests' costs are rounded one by one, so a smaller share that is left over is only that rounding."""


class Split(NamedTuple):
    shares: dict[str, float]
    """By grade, and `ungraded` for the rest."""
    method: str


def split(work: Row | None, tally: Tally, sampled: bool) -> Split | None:
    """By task_id as far as requests have one, and the rest by the tasks' shares. None if nothing is known.

    `work` is the service's row of `reports/outcome_work`.
    """
    spoken_for = tally.graded if sampled else tally.tasks
    by_count = {grade: getattr(tally, grade) / (spoken_for or 1) for grade in GRADES}
    if work and work["traced"] and (work["covered"] or 0) > 0 and not sampled:
        unnamed = min(work["unnamed"] or 0, max(work["covered"] - work["traced"], 0)) / work["covered"]
        unnamed = unnamed if unnamed > DUST else 0
        shares = {grade: (work[grade] or 0) / work["covered"] + unnamed * by_count[grade] for grade in GRADES}
        method = BY_BOTH if unnamed else BY_TASK
    elif tally.tasks:
        shares, method = by_count, BY_SHARE
    else:
        return None
    rest = 1 - sum(shares.values())
    return Split(shares | {"ungraded": rest if rest > DUST else 0.0}, method)


def spend_by_result(snapshot: Snapshot, filters: Filters = EVERYTHING, basis: str = "loaded") -> list[Row]:
    """A row a service that has a cost and tasks: the cost of its figure, divided as its work was."""
    work = whole_work(snapshot, filters)
    rows = []
    for (service, _), tally in sorted(tallies(snapshot, filters, basis).items()):
        parts = split(work.get(service), tally, snapshot.settings.service(service).sampled)
        if parts and tally.cost is not None and not tally.is_partial:
            costs = {f"{result}_cost": tally.cost * share for result, share in parts.shares.items()}
            wasted = {"failed_or_late_cost": costs["failed_cost"] + costs["late_cost"] if tally.graded else None}
            rows.append({"service": service, "cost": tally.cost, **costs, **wasted, "divided_by": parts.method})
    return rows


def makeup(snapshot: Snapshot, filters: Filters = EVERYTHING, basis: str = "loaded") -> list[Row]:
    """A row a service that has a figure, and state. The parts add up to the figure."""
    wholes = {row["service"]: row for row in outcomes(snapshot, filters, basis) if not row["why"]}
    return [
        row | {"cost_per_verified": whole["cost_per_verified"] * row["cost"] / whole["cost"]}
        for row in snapshot.rows("reports/outcome_makeup", filters, basis=basis)
        if row["cost"] and (whole := wholes.get(row["service"]))
    ]


def uncovered_spend(snapshot: Snapshot, filters: Filters = EVERYTHING) -> list[Row]:
    """A row a service, dearest first: the cost that is in no figure, as no outcomes cover its days."""
    return snapshot.rows("reports/outcome_uncovered", filters)


def whole_work(snapshot: Snapshot, filters: Filters) -> dict[str, Row]:
    """By service, its row of `reports/outcome_work` over all teams and clusters."""
    whole = Filters(filters.first_day, filters.last_day, services=filters.services)
    return {row["service"]: row for row in snapshot.rows("reports/outcome_work", whole)}
