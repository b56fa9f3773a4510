"""From one service's counts and cost to its figures, and to the reason when there is none."""

from dataclasses import dataclass
from typing import TypedDict

from models.core.arithmetic import ratio
from models.core.settings.accounting import Service
from models.reports.outcomes.intervals import wilson

SETTLED_SHARE = 0.98


@dataclass(frozen=True)
class Tally:
    """What a service did and cost in one period, or on one type of task."""

    tasks: int = 0
    verified: int = 0
    late: int = 0
    failed: int = 0
    pending: int = 0
    needs_min_score: int = 0
    needs_timing: int = 0
    tasks_left_out: int = 0
    unbilled_tasks: int = 0
    traced_tasks: int | None = None
    timed_tasks: int | None = None
    latency_ms: float | None = None
    review_minutes: float | None = None
    cost: float | None = None
    cost_left_out: float = 0.0
    unmeasured_cost: float = 0.0
    days_covered: int = 0
    has_lines: bool = False
    is_picked: bool = False
    is_partial: bool = False
    """Other teams pay for part of it, and the viewer may not see their lines."""
    lacks_ungraded: bool = False
    """It is declared a sample, but nothing says how many tasks the sample stands for."""
    caveat: str | None = None

    @property
    def passed(self) -> int:
        return self.verified + self.late

    @property
    def graded(self) -> int:
        return self.passed + self.failed


class Figures(TypedDict):
    tasks: int
    verified: int
    late: int
    failed: int
    pending: int
    cost: float | None
    cost_per_verified: float | None
    cost_per_1000_verified: float | None
    pass_rate: float | None
    on_time_rate: float | None
    meets_requirement: bool | None
    min_pass_rate: float | None
    min_on_time_rate: float | None
    share_graded: float | None
    pass_rate_low: float | None
    pass_rate_high: float | None
    cost_per_verified_low: float | None
    cost_per_verified_high: float | None
    cost_per_verified_best: float | None
    cost_per_verified_worst: float | None
    is_extrapolated: bool
    estimated_verified: float | None
    review_minutes: float | None
    review_cost: float | None
    review_cost_per_verified: float | None
    tasks_left_out: int
    cost_left_out: float | None
    unmeasured_cost: float | None
    days_covered: int
    why: str | None
    """Why there is no cost per verified outcome, if there is none."""
    caveat: str | None
    """Why the cost is incomplete or doubtful, if a finding says that it is."""


def figures(tally: Tally, service: Service) -> Figures:
    why = why_empty(tally)
    cost = None if tally.is_partial else tally.cost
    priced = None if why else cost
    # A random sample speaks for the pending tasks too.
    spoken_for = tally.tasks if service.sampled else tally.graded
    verified = ratio(tally.verified * spoken_for, tally.graded)
    pass_low, pass_high = wilson(tally.passed, tally.graded) or (None, None)
    fewest, most = wilson(tally.verified, tally.graded) or (0.0, 0.0)
    each = ratio(priced, verified)
    rate, minutes = service.review_hourly_rate, tally.review_minutes
    review_cost = None if rate is None or minutes is None else rate * minutes / 60
    can_bound = cost is not None and cost > 0 and not tally.lacks_ungraded
    return {
        "tasks": tally.tasks,
        "verified": tally.verified,
        "late": tally.late,
        "failed": tally.failed,
        "pending": tally.pending,
        "cost": cost,
        "cost_per_verified": each,
        "cost_per_1000_verified": None if each is None else 1000 * each,
        "pass_rate": ratio(tally.passed, tally.graded),
        "on_time_rate": ratio(tally.verified, tally.passed),
        "meets_requirement": meets_requirement(tally, service),
        "min_pass_rate": service.min_pass_rate,
        "min_on_time_rate": _min_on_time_rate(service),
        "share_graded": ratio(tally.graded, tally.tasks),
        "pass_rate_low": pass_low,
        "pass_rate_high": pass_high,
        "cost_per_verified_low": ratio(priced, most * spoken_for),
        "cost_per_verified_high": ratio(priced, fewest * spoken_for),
        "cost_per_verified_best": ratio(cost, tally.verified + tally.pending) if can_bound else None,
        "cost_per_verified_worst": ratio(priced, tally.verified),
        "is_extrapolated": bool(service.sampled) and tally.pending > 0,
        "estimated_verified": verified if service.sampled and tally.pending else None,
        "review_minutes": minutes,
        "review_cost": review_cost,
        "review_cost_per_verified": ratio(review_cost, verified),
        "tasks_left_out": tally.tasks_left_out,
        "cost_left_out": None if tally.is_partial else tally.cost_left_out,
        "unmeasured_cost": None if tally.is_partial else tally.unmeasured_cost,
        "days_covered": tally.days_covered,
        "why": why,
        "caveat": tally.caveat,
    }


def meets_requirement(tally: Tally, service: Service) -> bool | None:
    floors = (
        (service.min_pass_rate, ratio(tally.passed, tally.graded)),
        (_min_on_time_rate(service), ratio(tally.verified, tally.passed)),
    )
    met = [rate >= floor for floor, rate in floors if floor is not None and rate is not None]
    return all(met) if met and tally.graded >= service.min_graded else None


def why_empty(tally: Tally) -> str | None:
    if not tally.tasks:
        return _why_no_tasks(tally)
    if tally.is_partial:
        return "Other teams pay for part of this service, and outcomes have no team. An admin can see it."
    if not tally.has_lines:
        return (
            "No cost is booked to this service on these days. "
            "If the bill has it under another name, add that name to its `aliases`."
        )
    if tally.cost is None:
        return "None of its cost is on this basis. Working cost needs request records or metrics."
    if tally.cost <= 0:
        return "Its cost on these days is zero or negative. Check OpenCost's prices."
    if not tally.verified:
        return _why_none_verified(tally)
    if tally.lacks_ungraded:
        return (
            "It is declared a sample, but no ungraded tasks are loaded. "
            "Load them as pending; one row a day with a `count` will do."
        )
    return None


def caveats(row: Figures, basis: str = "loaded") -> list[str]:
    """What to know before quoting the figures."""
    notes = [note for note in (row["why"], row["caveat"]) if note]
    if row["is_extrapolated"] and not row["why"]:
        graded = row["tasks"] - row["pending"]
        notes.append(f"Extrapolated from a random sample of {graded:,} of its {row['tasks']:,} tasks.")
    elif row["pending"] and not row["why"]:
        notes.append(f"{row['pending']:,} of its {row['tasks']:,} tasks are pending, so the figure may still fall.")
    if row["meets_requirement"] is False:
        notes.append("It misses its requirement, so it is not ranked as a cheaper choice.")
    if row["tasks_left_out"] and row["tasks"]:
        notes.append(f"Tasks left out, as no bill or load covers their time: {row['tasks_left_out']:,}.")
    if basis == "working" and row["unmeasured_cost"] and not row["why"]:
        notes.append("Some of its GPU time has no telemetry, so its working cost may be higher.")
    return notes


def is_settled(row: Figures) -> bool:
    """Whether the figures can be compared with another period's: pending tasks raise the figure."""
    return bool(row["is_extrapolated"] or (row["share_graded"] or 0) >= SETTLED_SHARE)


def _why_no_tasks(tally: Tally) -> str:
    if tally.unbilled_tasks:
        return "Its tasks finished outside the billed windows. Load allocations for that time."
    if tally.tasks_left_out:
        return "Its tasks finished outside the days that their load was said to cover."
    return "No task finished on these days." if tally.days_covered else "No outcomes cover these days."


def _why_none_verified(tally: Tally) -> str:
    if tally.needs_min_score:
        return "Its tasks have scores and no verdicts. Set the service's `min_score`."
    if tally.needs_timing:
        return "Its passed tasks have a deadline and no timing. Load `latency_ms` or `on_time`."
    if not tally.graded:
        return "No task has been graded yet."
    return "Every task that passed was late." if tally.late else "No graded task passed."


def _min_on_time_rate(service: Service) -> float | None:
    return service.min_pass_rate if service.min_on_time_rate is None else service.min_on_time_rate
