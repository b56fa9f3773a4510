"""Which days can be judged: those that are over, and that a cluster's bill covers."""

from dataclasses import dataclass, field
from datetime import date
from typing import TypedDict

from models.core import days
from models.core.days import DAY, day_of, start_of
from models.published.snapshot import Snapshot

WHOLE = 0.9
"""A day may lack an hour or two of its bill, which can only hide a rise."""


class BilledDay(TypedDict):
    day: date
    is_api: bool
    cluster: str | None
    hours: float
    is_over: bool


@dataclass(frozen=True)
class Calendar:
    last_day: date
    """The last finished day."""
    whole: dict[str, set[date]]
    """By cluster, the finished days that its bill covers."""
    hours: dict[date, float]
    """The hours of each day in which any cluster was billed."""
    api_hours: dict[date, float] = field(default_factory=dict)
    """Those in which calls to any hosted API were being logged."""

    def finished(self) -> "Calendar":
        """Without the days that are still being billed."""
        hours, api_hours = (
            {day: side[day] for day in sorted(side) if day <= self.last_day} for side in (self.hours, self.api_hours)
        )
        whole = {cluster: {*sorted(self.whole[cluster])} for cluster in sorted(self.whole)}
        return Calendar(self.last_day, whole, hours, api_hours)


def calendar_of(snapshot: Snapshot) -> Calendar | None:
    """None until a day is finished."""
    zone = snapshot.settings.zone
    yesterday = day_of(days.now(), zone) - DAY
    rows = snapshot.read(BilledDay, "alerts/billed_days")
    billed, logged = [row for row in rows if not row["is_api"]], [row for row in rows if row["is_api"]]
    over = [row for row in billed or logged if row["is_over"] and row["day"] <= yesterday]
    if not over:
        return None
    whole: dict[str, set[date]] = {row["cluster"]: set() for row in billed if row["cluster"]}
    for row in over if billed else ():
        length = start_of(row["day"] + DAY, zone) - start_of(row["day"], zone)
        if row["cluster"] and row["hours"] * 3600 >= WHOLE * length.total_seconds():
            whole[row["cluster"]].add(row["day"])
    hours, api_hours = ({row["day"]: row["hours"] for row in side if not row["cluster"]} for side in (billed, logged))
    return Calendar(max(row["day"] for row in over), whole, hours, api_hours)
