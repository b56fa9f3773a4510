"""What the planners share."""

import difflib
import math
from collections.abc import Mapping
from datetime import date
from typing import TypedDict

from models.core.errors import Command, Refused
from models.core.filters import Filters
from models.published.snapshot import Snapshot
from models.reports.periods import billed_seconds

MONTH_HOURS = 730
CASH_CAVEAT = "A freed GPU saves cash only if its node goes away or other work takes it."

Claims = frozenset[tuple[str, str | None]]
"""The cost that a change affects: a workload, and the team whose misses on it, or None for all of it."""


class Workload(TypedDict):
    workload: str
    cluster: str
    services: list[str]
    gpu_model: str | None
    last_day: date
    names: list[str]


def workloads(snapshot: Snapshot, filters: Filters) -> dict[str, Workload]:
    return {row["workload"]: row for row in snapshot.read(Workload, "planning/workloads", filters)}


def names_workload(name: str, workload: Workload) -> bool:
    return any(f"/{full}".endswith(f"/{name}") for full in workload["names"])


def find_workload(name: str, known: Mapping[str, Workload]) -> str:
    """The one workload that a name means: its own or a controller's, in full or by its last parts."""
    fits = [name] if name in known else [key for key in sorted(known) if names_workload(name, known[key])]
    if len(fits) == 1:
        return fits[0]
    if fits:
        raise Refused(f"{name} names several workloads: {', '.join(fits)}. Give one in full.")
    near = difflib.get_close_matches(name, known, n=3, cutoff=0.3)
    fix = f"Did you mean {' or '.join(near)}?" if near else Command("report ledger --by workload", "List them <how>.")
    raise Refused(f"No workload named {name} was billed in this period.", fix)


def billed_months(snapshot: Snapshot, filters: Filters) -> dict[str, float]:
    """By cluster, how much of the period has a bill, in months."""
    return {cluster: seconds / 3600 / MONTH_HOURS for cluster, seconds in billed_seconds(snapshot, filters).items()}


def per_month(snapshot: Snapshot, filters: Filters, workload: str, amount: float) -> float:
    return amount / billed_months(snapshot, filters)[workloads(snapshot, filters)[workload]["cluster"]]


def claims_overlap(some: Claims, others: Claims) -> bool:
    return any(
        workload == rival and (None in (part, rival_part) or part == rival_part)
        for workload, part in some
        for rival, rival_part in others
    )


def validate_amounts(**amounts: float | None) -> None:
    for name, amount in amounts.items():
        if amount is not None and not 0 <= amount < math.inf:
            raise Refused(f"The {name.replace('_', ' ')} cannot be {amount:g}. Give a number, 0 or more.")


def duration(seconds: float) -> str:
    """A length of time in its largest sensible unit: `45 s`, `5 min`, `1.5 h`."""
    size, unit = (3600, "h") if seconds >= 3600 else (60, "min") if seconds >= 120 else (1, "s")
    return f"{round(seconds / size, 1 if seconds >= 1 else 3):,g} {unit}"
