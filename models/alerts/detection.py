"""From daily figures to incidents."""

import hashlib
import pickle
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import TypeVar

from models.alerts.baseline import MEMORY, NEW_NORMAL, RULES, Rule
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
from models.published.answers import Answers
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
    question = (__name__, start, days.day_of(days.now(), snapshot.settings.zone))
    found = snapshot.answers.to(question, lambda: _incidents_since(snapshot, calendar, start))
    return [one for one in found if one.day >= (first_day or one.day)]


def _incidents_since(snapshot: Snapshot, calendar: Calendar, start: date | None) -> list[Incident]:
    period = Filters(start, calendar.last_day)
    figures = Figures(
        calendar,
        snapshot.read(CostSeries, "alerts/costs", period),
        snapshot.read(TaskDay, "alerts/tasks", period),
        snapshot.read(MissDay, "alerts/misses", period),
        snapshot.read(HeldDay, "alerts/held_days", period),
        snapshot.read(Feed, "alerts/feeds"),
    )
    return detect(figures, snapshot.settings, snapshot.queries)


def detect(figures: Figures, settings: Settings, kept: Answers | None = None) -> list[Incident]:
    rule = RULES[settings.alerts.sensitivity]._replace(least_amount=settings.alerts.min_amount)
    # Most of the work, and a new hour leaves the finished days that it reads as they were.
    read = (figures.costs, figures.misses, Calendar(figures.calendar.last_day, figures.calendar.whole, {}), rule)
    if kept:
        of_payers = kept.to((__name__, hashlib.sha256(pickle.dumps(read)).digest()), lambda: [*_payers_signals(*read)])
    else:
        of_payers = [*_payers_signals(*read)]
    return incidents([*of_payers, *_other_signals(figures, settings, rule)])


def _payers_signals(
    costs: Sequence[CostSeries], misses: Sequence[MissDay], calendar: Calendar, rule: Rule
) -> Iterator[Signal]:
    for (team, service), parts in _by(costs, lambda row: (row["team"], row["service"])).items():
        # Most services are too small to rise by the least amount.
        if sum(max(0, *part["own"]) - min(0, *part["own"]) for part in parts) >= rule.least_amount:
            yield from spend_jumps(team, service, cost_days(parts, calendar), rule)
    for own in _by(misses, lambda row: (row["team"], row["service"])).values():
        yield from prewarm_waste(own, calendar, rule)


def _other_signals(figures: Figures, settings: Settings, rule: Rule) -> Iterator[Signal]:
    calendar = figures.calendar
    of_service = _by(figures.costs, lambda row: row["service"])
    for service, rows in _by(figures.tasks, lambda row: row["service"]).items():
        terms, costs = settings.service(service), cost_days(of_service.get(service, []), calendar)
        tasks = graded_days(rows, terms)
        yield from unit_cost_jumps(service, terms, tasks, costs, rule)
        yield from missed_requirements(service, terms, tasks, costs, rule)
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
