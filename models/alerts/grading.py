"""A service's tasks day by day, with the benefit of the doubt for verdicts that have yet to come."""

from collections.abc import Sequence
from datetime import date
from statistics import median
from typing import NamedTuple

from models.alerts.figures import TaskDay
from models.core.settings.accounting import Service


class Graded(NamedTuple):
    day: date
    tasks: int
    verified: int
    late: int
    failed: int
    awaited: float
    """Pending tasks beyond the share that this service always has. They are taken to be verified."""
    team: str | None
    is_partial: bool

    @property
    def graded(self) -> int:
        return self.verified + self.late + self.failed


def graded_days(rows: Sequence[TaskDay], service: Service) -> list[Graded]:
    days, pending_shares = [], list[float]()
    for row in rows:
        tasks = row["verified"] + row["late"] + row["failed"] + row["pending"]
        if not tasks:
            continue
        # Failures are often known first. A random sample needs no such allowance.
        never_graded = median(pending_shares[-28:]) if row["pending"] and pending_shares else 0
        awaited = 0 if service.sampled else max(row["pending"] - never_graded * tasks, 0)
        pending_shares.append(row["pending"] / tasks)
        counts = row["verified"], row["late"], row["failed"]
        days.append(Graded(row["day"], tasks, *counts, awaited, row["team"] or service.team, row["is_partial"]))
    return days
