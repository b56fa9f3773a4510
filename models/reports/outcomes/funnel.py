"""Follows the money from billed, to allocated, to busy, to verified."""

from typing import TypedDict

from models.core.filters import EVERYTHING, Filters
from models.core.states import Term
from models.published.snapshot import Snapshot
from models.reports.outcomes import tallies
from models.reports.outcomes.spend import BY_BOTH, BY_SHARE, BY_TASK, Work, split, work_in_view

STEPS = {
    "billed": Term("Billed", "Everything on the bill."),
    "allocated": Term("Allocated", "What pods reserved: the bill without unreserved idle."),
    "busy": Term("Busy", "Time with a request in flight, or a job using the GPU."),
    "verified": Term("Verified", "Busy time spent on tasks that passed on time."),
}
_HOW = {
    None: "Not measured: no graded outcomes cover this work.",
    BY_TASK: "Traced by the requests' task_id.",
    BY_SHARE: "Estimated from each service's share of verified tasks.",
    BY_BOTH: "Traced by task_id where requests have one, else estimated from the share of verified tasks.",
}


class Step(TypedDict):
    step: str
    label: str
    cost: float | None
    share: float | None
    unknown: float
    lost: float
    method: str | None
    definition: str


def funnel(snapshot: Snapshot, filters: Filters = EVERYTHING) -> list[Step]:
    """A row per step, or none without a bill. At each step, `cost + unknown + lost` is the bill.

    `cost` is known to have come this far (None if the step is not measured at all), `lost` is known not to
    have, and `unknown` has no telemetry, no outcome feed or no verdict yet. `share` is of the bill. The last
    step's `method` says how it was worked out, and its `definition` says so in words.
    """
    work = work_in_view(snapshot, filters)
    if not work:
        return []
    billed = sum(row["billed"] for row in work)
    allocated = sum(row["allocated"] or 0.0 for row in work)
    busy = sum(row["busy"] or 0.0 for row in work)
    unmeasured = sum(row["unmeasured"] or 0.0 for row in work)
    verified, ungraded, method = _verified(snapshot, filters, work)
    is_measured = any(row["busy"] is not None for row in work)
    amounts = {
        "billed": (billed, 0.0),
        "allocated": (allocated, 0.0),
        "busy": (busy if is_measured or not unmeasured else None, unmeasured),
        "verified": (verified if method else None, unmeasured + ungraded),
    }
    return [
        {
            "step": step,
            "label": STEPS[step].label,
            "cost": cost,
            "share": cost / billed if cost is not None and billed > 0 else None,
            "unknown": unknown,
            "lost": round(billed - (cost or 0) - unknown, 9),
            "method": method if step == "verified" else None,
            "definition": STEPS[step].definition + (f" {_HOW[method]}" if step == "verified" else ""),
        }
        for step, (cost, unknown) in amounts.items()
    ]


def _verified(snapshot: Snapshot, filters: Filters, work: list[Work]) -> tuple[float, float, str | None]:
    """The busy cost that was verified, that whose result is unknown, and the method."""
    found = tallies(snapshot, filters)
    verified, unknown, methods = 0.0, 0.0, set()
    for row in work:
        service, covered = row["service"], row["covered"] or 0.0
        unknown += row["busy"] or 0.0
        tally = found.get((service, None))
        parts = tally and split(row, tally, snapshot.settings.service(service))
        if covered and parts and parts.shares["ungraded"] < 1:
            verified += covered * parts.shares["verified"]
            unknown -= covered * (1 - parts.shares["ungraded"])
            methods.add(parts.method)
    return verified, round(unknown, 9), BY_BOTH if len(methods) > 1 else next(iter(methods), None)
