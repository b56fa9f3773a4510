"""Workloads that held GPUs for a whole week and did nothing with them, and reserved GPUs that nobody held."""

from dataclasses import replace
from typing import TypedDict

from models.core.days import DAY
from models.core.filters import Filters
from models.planning.common import billed_months, workloads
from models.published.snapshot import Snapshot
from models.reports.caveats import usage_caveats
from models.reports.prices.unset import blank_unpriced, priced_only

DAYS, QUOTA_DAYS = 7, 14
_UNPROVEN = "Its GPUs read 0% for a week, but nothing shows that the cluster's exporter works."


class _Found(TypedDict):
    workload: str
    cost: float
    gpus: float
    stood_by: bool
    is_unproven: bool


class Unused(_Found):
    monthly_saving: float
    doubt: str | None
    """Why it may have been in use after all."""


class UnusedQuota(TypedDict):
    team: str
    scope: str
    reserved: float
    spare: int
    hourly_cost: float


def unused_quota(snapshot: Snapshot, filters: Filters) -> list[UnusedQuota]:
    """In the two weeks that end with the period."""
    weeks = last_days(filters, QUOTA_DAYS)
    rows = snapshot.read(UnusedQuota, "planning/unused_quota", weeks, days=QUOTA_DAYS)
    rows, _ = blank_unpriced(snapshot, weeks.period, rows, ["hourly_cost"], ["team"])  # a reservation spans clusters
    return [row for row in rows if row["hourly_cost"]]


def last_days(filters: Filters, count: int = DAYS) -> Filters:
    return replace(filters, first_day=filters.last_day and filters.last_day - (count - 1) * DAY)


def unused(snapshot: Snapshot, filters: Filters) -> list[Unused]:
    """In the week that ends with the period, most expensive first. Admins only, since it needs every team's lines."""
    if snapshot.teams is not None or filters.last_day is None:
        return []
    week = priced_only(snapshot, last_days(filters))
    if not week or not (found := snapshot.read(_Found, "planning/unused", week, days=DAYS)):
        return []
    known, months = workloads(snapshot, week), billed_months(snapshot, week)
    doubts = usage_caveats(snapshot, week, [row["workload"] for row in found])
    return [
        {
            **row,
            "monthly_saving": row["cost"] / months[known[name]["cluster"]],
            "doubt": doubts[name] or (_UNPROVEN if row["is_unproven"] else None),
        }
        for row in found
        if (name := row["workload"]) in known
    ]
