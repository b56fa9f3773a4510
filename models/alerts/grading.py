"""A service's tasks day by day, with unusually many pending verdicts assumed to pass."""

from collections.abc import Iterator, Sequence
from datetime import date
from statistics import median, median_high
from typing import NamedTuple

from models.alerts.baseline import WEEK
from models.alerts.figures import TaskDay
from models.core.days import DAY
from models.core.filters import Filters
from models.core.settings.accounting import Service
from models.published.snapshot import Snapshot
from models.reports.outcomes import tallies
from models.reports.outcomes.reasons import is_countable
from models.reports.outcomes.tally import all_tasks, among_decided

_ARRIVAL_DELAY = 3 * DAY
_MIN_USUAL_SHARE = 0.9
"""A day with under this share of its usual tasks may be lacking records."""


class GradedDay(NamedTuple):
    day: date
    tasks: int
    verified: int
    late: int
    failed: int
    awaited: float
    """Pending tasks beyond the share that this service always has. They are taken to be verified."""
    missing: float
    """How many more tasks such a day usually has. Records that are late or lost look just like fewer tasks."""
    is_final: bool
    """Whether later days' records have come, so that its own are unlikely to be on their way."""
    team: str | None
    has_figure: bool

    @property
    def graded(self) -> int:
        return self.verified + self.late + self.failed


def task_days(snapshot: Snapshot, period: Filters) -> Iterator[TaskDay]:
    """The reports' own daily counts: a judge's are corrected, and every known task without a verdict is pending."""
    teams = snapshot.lookup(tuple[date, str], str, "alerts/payers", period)
    wholes = tallies(snapshot, period, with_caveats=False)
    for (name, day), tally in sorted(tallies(snapshot, period, by="day", with_caveats=False).items()):
        if day and tally.tasks:
            service = snapshot.settings.service(name)
            passed, verified = (round(among_decided(tally, service, one).value) for one in ("passed", "verified"))
            has_figure = is_countable(tally, service) and is_countable(wholes[name, None], service)
            yield TaskDay(
                day=day,
                service=name,
                verified=verified,
                late=passed - verified,
                failed=tally.graded - passed,
                pending=round(all_tasks(tally, service) or tally.named) - tally.graded,
                team=teams.get((day, name)),
                has_figure=has_figure and not tally.cost_left_out,
            )


def graded_days(rows: Sequence[TaskDay], service: Service) -> list[GradedDay]:
    days: dict[date, GradedDay] = {}
    pending_shares: list[float] = []
    for row in rows:
        tasks = row["verified"] + row["late"] + row["failed"] + row["pending"]
        if not tasks:
            continue
        # Failures are often known first. A random sample needs no such allowance.
        never_graded = median(pending_shares[-28:]) if row["pending"] and pending_shares else 0
        awaited = 0 if service.sampled else max(row["pending"] - never_graded * tasks, 0)
        pending_shares.append(row["pending"] / tasks)
        day = row["day"]
        earlier = [days[past].tasks for weeks in range(1, 5) if (past := day - weeks * WEEK) in days]
        earlier = earlier if len(earlier) > 1 else [tasks, *(one.tasks for one in days.values())][-14:]
        is_final = day + _ARRIVAL_DELAY <= rows[-1]["day"]
        usual = median_high(earlier) if is_final else max(earlier)
        missing = usual - tasks if tasks < _MIN_USUAL_SHARE * usual else 0
        counts, team = (row["verified"], row["late"], row["failed"]), row["team"] or service.team
        days[day] = GradedDay(day, tasks, *counts, awaited, missing, is_final, team, row["has_figure"])
    return [*days.values()]
