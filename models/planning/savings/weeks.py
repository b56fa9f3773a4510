"""Which days a change is judged on: the week before it, and the latest week of the four that follow."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from zoneinfo import ZoneInfo

from models.core.days import DAY, day_of, start_of
from models.core.filters import Filters
from models.planning.common import claims_overlap
from models.planning.decisions import Decision

WEEK = 7 * DAY
FOLLOWED_FOR = 4 * WEEK
"""Long enough for a node to be given back, and short enough that the week before is still a fair baseline."""


@dataclass(frozen=True)
class Weeks:
    """The first days of the two weeks."""

    before: date
    after: date

    @property
    def last_day(self) -> date:
        return self.after + WEEK - DAY

    @property
    def periods(self) -> tuple[Filters, Filters]:
        return Filters(self.before, self.before + WEEK - DAY), Filters(self.after, self.last_day)

    @property
    def pairs(self) -> list[tuple[date, date]]:
        """Each day before, with the same day of the week after."""
        days = [self.before + number * DAY for number in range(7)]
        return [(day, self.after + (day - self.after) % WEEK) for day in days]


def overlapping_groups(accepted: Sequence[Decision], zone: ZoneInfo) -> list[list[Decision]]:
    """Groups the changes that affect the same cost with no whole week between them. Oldest first."""
    groups: list[list[Decision]] = []
    for one in accepted:
        near = [
            group
            for group in groups
            if any(
                claims_overlap(one.claims, other.claims) and day_of(one.made_at, zone) < _first_day(other, zone) + WEEK
                for other in group
            )
        ]
        joined = sorted([*(other for group in near for other in group), one], key=lambda other: other.made_at)
        groups = [*(group for group in groups if group not in near), joined]
    return groups


def weeks_of(group: Sequence[Decision], accepted: Sequence[Decision], latest: date, zone: ZoneInfo) -> Weeks:
    """The week after ends before the cluster's next change, where a whole one fits. It may end after `latest`."""
    first = _first_day(group[-1], zone)
    clusters = {cluster for one in group for cluster in one.clusters}
    others = [day_of(one.made_at, zone) for one in accepted if clusters & {*one.clusters}]
    end = min(latest + DAY, first + FOLLOWED_FOR, *(day for day in others if day >= first + WEEK))
    return Weeks(day_of(group[0].made_at, zone) - WEEK, max(first, end - WEEK))


def _first_day(change: Decision, zone: ZoneInfo) -> date:
    day = day_of(change.made_at, zone)
    return day if change.made_at == start_of(day, zone) else day + DAY
