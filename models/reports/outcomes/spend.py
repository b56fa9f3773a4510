"""What the cost behind the figure went on: by result of the work, and by state."""

from typing import Literal, NamedTuple, TypedDict

from models.core.filters import EVERYTHING, Filters
from models.core.rows import part_of
from models.core.settings.accounting import Service
from models.published.snapshot import Snapshot
from models.reports.outcomes import outcomes, tallies
from models.reports.outcomes.reasons import needs_review_answer
from models.reports.outcomes.tally import Tally, all_tasks, among_decided

GRADES: tuple[Literal["verified", "late", "failed"], ...] = ("verified", "late", "failed")
BY_TASK, BY_SHARE, BY_BOTH = "task_id", "share of tasks", "task_id and share of tasks"
DUST = 1e-6
"""Requests' costs are rounded one by one, so a smaller share that is left over is only that rounding."""


class Work(TypedDict):
    """A service's cost, and how much of its working cost is traced to each result."""

    service: str
    billed: float
    allocated: float | None
    busy: float | None
    unmeasured: float | None
    covered: float | None
    traced: float | None
    verified: float | None
    late: float | None
    failed: float | None
    unnamed: float | None


class SpendByResult(TypedDict):
    service: str
    cost: float
    verified_cost: float
    late_cost: float
    failed_cost: float
    ungraded_cost: float
    failed_or_late_cost: float | None
    divided_by: str


class _StateCost(TypedDict):
    service: str
    family: str
    state: str
    cost: float


class Part(_StateCost):
    cost_per_verified: float


class UncoveredSpend(TypedDict):
    service: str
    cost: float
    days: int


class Split(NamedTuple):
    shares: dict[str, float]
    """By grade, and `ungraded` for the rest."""
    method: str


def split(work: Work | None, tally: Tally, service: Service) -> Split | None:
    """By task_id as far as requests have one, and the rest by the tasks' shares. None if nothing is known."""
    is_in_doubt = tally.hides_failures or needs_review_answer(tally, service)
    if is_in_doubt or (not service.sampled and all_tasks(tally, service) is None):
        return None
    passed, verified = (among_decided(tally, service, measure).value for measure in ("passed", "verified"))
    counts = {"verified": verified, "late": passed - verified, "failed": tally.graded - passed}
    by_count = {
        grade: count / ((tally.decided if service.sampled else tally.named) or 1) for grade, count in counts.items()
    }
    if work and work["traced"] and (covered := work["covered"] or 0) > 0 and not service.sampled:
        unnamed = min(work["unnamed"] or 0, max(covered - work["traced"], 0)) / covered
        unnamed = unnamed if unnamed > DUST else 0
        shares: dict[str, float] = {grade: (work[grade] or 0) / covered + unnamed * by_count[grade] for grade in GRADES}
        method = BY_BOTH if unnamed else BY_TASK
    elif tally.tasks:
        shares, method = by_count, BY_SHARE
    else:
        return None
    rest = 1 - sum(shares.values())
    return Split(shares | {"ungraded": rest if rest > DUST else 0.0}, method)


def spend_by_result(snapshot: Snapshot, filters: Filters = EVERYTHING, basis: str = "loaded") -> list[SpendByResult]:
    """A row per service that has a cost and tasks: the cost of its figure, divided as its work was."""
    of_everyone = Filters(filters.first_day, filters.last_day, services=filters.services)
    work = {row["service"]: row for row in work_in_view(snapshot, of_everyone)}
    rows: list[SpendByResult] = []
    for (service, _), tally in sorted(tallies(snapshot, filters, basis).items()):
        parts = split(work.get(service), tally, snapshot.settings.service(service))
        if parts and tally.cost is not None and not tally.hides_cost:
            costs = {f"{result}_cost": tally.cost * share for result, share in parts.shares.items()}
            wasted = costs["failed_cost"] + costs["late_cost"] if tally.graded else None
            whole = {"service": service, "cost": tally.cost, "failed_or_late_cost": wasted, "divided_by": parts.method}
            rows.append(part_of({**whole, **costs}, SpendByResult))
    return rows


def makeup(snapshot: Snapshot, filters: Filters = EVERYTHING, basis: str = "loaded") -> list[Part]:
    """A row per service that has a figure, and state. The parts add up to the figure."""
    wholes = {
        row["service"]: (row["cost_per_verified"], row["cost"])
        for row in outcomes(snapshot, filters, basis)
        if row["cost_per_verified"] and row["cost"]
    }
    parts: list[Part] = []
    for row in snapshot.read(_StateCost, "reports/outcomes/makeup", filters, basis=basis):
        if row["cost"] and row["service"] in wholes:
            each, cost = wholes[row["service"]]
            parts.append({**row, "cost_per_verified": each * row["cost"] / cost})
    return parts


def uncovered_spend(snapshot: Snapshot, filters: Filters = EVERYTHING) -> list[UncoveredSpend]:
    """A row per service, dearest first: the cost that is in no figure, as no outcomes cover its days."""
    return snapshot.read(UncoveredSpend, "reports/outcomes/uncovered", filters)


def work_in_view(snapshot: Snapshot, filters: Filters) -> list[Work]:
    return snapshot.read(Work, "reports/outcomes/work", filters)
