"""From daily figures to incidents."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import TypeVar

from models.alerts.baseline import MEMORY, NEW_NORMAL, RULES
from models.alerts.budgets import over_budget
from models.alerts.figures import CostSeries, HeldDay, MissDay, TaskDay, cost_days
from models.alerts.finished import Calendar, calendar_of
from models.alerts.grading import graded_days
from models.alerts.idle import idle_gpus
from models.alerts.incidents import Incident, incidents
from models.alerts.requirements import missed_requirements
from models.alerts.signals import Signal
from models.alerts.sources import Feed, stale_sources
from models.alerts.spending import prewarm_waste, spend_jumps
from models.alerts.unit_costs import unit_cost_jumps
from models.core import days
from models.core.filters import Filters
from models.core.settings import Settings
from models.published.snapshot import Snapshot

Row = TypeVar("Row")
Key = TypeVar("Key", bound=Hashable)
_RUN_UP = 2 * (MEMORY + NEW_NORMAL)
"""How much history is read before the first day asked for. Older days have no say in any baseline."""


@dataclass(frozen=True)
class Figures:
    """Every sequence is in order of day within its subject."""

    calendar: Calendar
    costs: Sequence[CostSeries] = ()
    tasks: Sequence[TaskDay] = ()
    misses: Sequence[MissDay] = ()
    held: Sequence[HeldDay] = ()
    feeds: Sequence[Feed] = ()


def incidents_in(snapshot: Snapshot, first_day: date | None = None) -> list[Incident]:
    if (calendar := calendar_of(snapshot)) is None:
        return []
    start = first_day - _RUN_UP if first_day and first_day > date.min + _RUN_UP else None
    period = Filters(start, calendar.last_day)
    figures = Figures(
        calendar,
        snapshot.read(CostSeries, "alerts/costs", period),
        snapshot.read(TaskDay, "alerts/tasks", period),
        snapshot.read(MissDay, "alerts/misses", period),
        snapshot.read(HeldDay, "alerts/held_days", period),
        snapshot.read(Feed, "alerts/feeds"),
    )
    return [one for one in detect(figures, snapshot.settings) if one.day >= (first_day or one.day)]


def detect(figures: Figures, settings: Settings) -> list[Incident]:
    return incidents(_signals(figures, settings))


def _signals(figures: Figures, settings: Settings) -> Iterator[Signal]:
    calendar = figures.calendar
    rule = RULES[settings.alerts.sensitivity]._replace(least_amount=settings.alerts.min_amount)
    for (team, service), parts in _by(figures.costs, lambda row: (row["team"], row["service"])).items():
        yield from spend_jumps(team, service, cost_days(parts, calendar), rule)
    of_service = _by(figures.costs, lambda row: row["service"])
    for service, rows in _by(figures.tasks, lambda row: row["service"]).items():
        terms, costs = settings.service(service), cost_days(of_service.get(service, []), calendar)
        tasks = graded_days(rows, terms)
        yield from unit_cost_jumps(service, terms, tasks, costs, rule)
        yield from missed_requirements(service, terms, tasks, costs, rule)
    for misses in _by(figures.misses, lambda row: (row["team"], row["service"])).values():
        yield from prewarm_waste(misses, calendar, rule)
    for held in _by(figures.held, lambda row: row["workload"]).values():
        yield from idle_gpus(held, rule)
    for team, parts in _by(figures.costs, lambda row: row["team"]).items():
        if (budget := settings.team(team).monthly_budget) is not None:
            yield from over_budget(parts, budget, calendar, settings, rule)
    yield from stale_sources(figures.feeds, calendar.last_day, days.day_of(days.now(), settings.zone) - days.DAY)


def _by(rows: Iterable[Row], key: Callable[[Row], Key]) -> dict[Key, list[Row]]:
    groups: dict[Key, list[Row]] = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups
