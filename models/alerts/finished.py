"""Which days can be judged: those that are over, and that a cluster's bill covers."""

from dataclasses import dataclass
from datetime import date
from typing import TypedDict

from models.core import days
from models.core.days import DAY, day_of, start_of
from models.published.snapshot import Snapshot

WHOLE = 0.9
"""A day may lack an hour or two of its bill, which can only hide a rise."""


class BilledDay(TypedDict):
    day: date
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


def calendar_of(snapshot: Snapshot) -> Calendar | None:
    """None until a day is finished."""
    zone = snapshot.settings.zone
    yesterday = day_of(days.now(), zone) - DAY
    billed = snapshot.read(BilledDay, "alerts/billed_days")
    over = [row for row in billed if row["is_over"] and row["day"] <= yesterday]
    known = [row["day"] for row in over] if billed else snapshot.column(date, "alerts/ledger_days")
    if not known:
        return None
    whole: dict[str, set[date]] = {row["cluster"]: set() for row in billed if row["cluster"]}
    for row in over:
        length = start_of(row["day"] + DAY, zone) - start_of(row["day"], zone)
        if row["cluster"] and row["hours"] * 3600 >= WHOLE * length.total_seconds():
            whole[row["cluster"]].add(row["day"])
    hours = {row["day"]: row["hours"] for row in billed if row["cluster"] is None}
    return Calendar(min(max(known), yesterday), whole, hours)
