"""The few changes worth the most, from all the planners, with no money counted under two of them."""

from collections.abc import Sequence
from dataclasses import replace

from models.core.days import DAY
from models.core.filters import Filters
from models.core.names import notes_by_name
from models.planning.candidates import Recommendation, Scope, candidates
from models.planning.common import MONTH_HOURS, billed_months, workloads
from models.published.snapshot import Snapshot
from models.reports.periods import billed_days

RECENT_DAYS, FEWEST_DAYS, MOST = 30, 3, 5
TOO_THIN = f"Monthly savings need at least {FEWEST_DAYS} days of bills."
NOTHING = (
    "No change stands out. Request records, load and pre-warm holds, load tests and jobs each give the "
    "planners more to go on."
)


def recent(snapshot: Snapshot, filters: Filters) -> Filters | None:
    """The period's last 30 billed days, or None if too little of it is billed to speak for a month."""
    first, last = filters.first_day, filters.last_day
    days = [day for day in billed_days(snapshot) if (first or day) <= day <= (last or day)]
    if not days:
        return None
    period = replace(filters, first_day=max(days[0], days[-1] - (RECENT_DAYS - 1) * DAY), last_day=days[-1])
    hours = max(billed_months(snapshot, period).values(), default=0) * MONTH_HOURS
    return period if round(hours, 6) >= FEWEST_DAYS * 24 else None


def recommendations(snapshot: Snapshot, filters: Filters) -> list[Recommendation]:
    return choose([one for one in _candidates(snapshot, filters) if not one.doubt])


def withheld(snapshot: Snapshot, filters: Filters) -> list[str]:
    """Why the largest of the cuts that look worthwhile are not advised."""
    doubtful = choose([one for one in _candidates(snapshot, filters) if one.doubt])
    return [f"No cut is advised for {line}" for line in notes_by_name(one.doubt for one in doubtful if one.doubt)]


def _candidates(snapshot: Snapshot, filters: Filters) -> list[Recommendation]:
    period = recent(snapshot, filters)
    if period is None or period.last_day is None or snapshot.teams is not None:
        return []
    months = billed_months(snapshot, period)
    running = {
        name: row
        for name, row in workloads(snapshot, period).items()
        if row["last_day"] > period.last_day - 7 * DAY
        and round(months.get(row["cluster"], 0) * MONTH_HOURS, 6) >= FEWEST_DAYS * 24
    }
    scope = Scope(snapshot, period, running, months)
    return snapshot.answers.to((__name__, period), lambda: candidates(scope))


def choose(found: Sequence[Recommendation], most: int = MOST) -> list[Recommendation]:
    """The largest savings that share no money, then any shortage. What is short is not also cut."""
    shortages = sorted((one for one in found if one.monthly_saving < 0), key=lambda one: one.monthly_saving)
    savings: list[Recommendation] = []
    for one in sorted(found, key=lambda one: -one.monthly_saving):
        if one.monthly_saving >= 1 and not any(map(one.overlaps, [*shortages, *savings])):
            savings.append(one)
    return savings[:most] + shortages[:most]


def total_saving(chosen: Sequence[Recommendation]) -> float:
    return sum(one.monthly_saving for one in chosen if one.monthly_saving > 0)
