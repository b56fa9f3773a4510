"""The days that alerts can use: those that have ended, and that a cluster's bill covers."""

from dataclasses import dataclass
from datetime import date
from typing import TypedDict

from models.core import days
from models.core.days import DAY, day_of, start_of
from models.published.snapshot import Snapshot

MIN_BILLED_SHARE = 0.9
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
    first_day: date


def calendar_of(snapshot: Snapshot, until: date | None = None) -> Calendar | None:
    """None until a day is finished. `until` is yesterday by default."""
    zone = snapshot.settings.zone
    until = until or day_of(days.now(), zone) - DAY
    rows = snapshot.read(BilledDay, "alerts/billed_days")
    billed, logged = [row for row in rows if not row["is_api"]], [row for row in rows if row["is_api"]]
    over = [row for row in billed or logged if row["is_over"] and row["day"] <= until]
    if not over:
        return None
    whole: dict[str, set[date]] = {row["cluster"]: set() for row in billed if row["cluster"]}
    for row in over if billed else ():
        length = start_of(row["day"] + DAY, zone) - start_of(row["day"], zone)
        if row["cluster"] and row["hours"] * 3600 >= MIN_BILLED_SHARE * length.total_seconds():
            whole[row["cluster"]].add(row["day"])
    return Calendar(max(row["day"] for row in over), whole, min(row["day"] for row in rows))
