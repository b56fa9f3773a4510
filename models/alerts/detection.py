"""From daily figures to incidents."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Final, NamedTuple, TypeVar

from models.alerts.baseline import MEMORY, NEW_NORMAL, RULES, Rule
from models.alerts.budgets import over_budget
from models.alerts.figures import CostDay, Costs, CostSeries, ForecastDay, HeldDay, MissDay, TaskDay, Unheard, cost_days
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
_ORIGIN: Final = ("team", "service", "origin")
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
    forecasts: Sequence[ForecastDay] = ()


class _OfCosts(NamedTuple):
    signals: list[Signal]
    by_service: dict[str, dict[date, CostDay]]
    """The daily costs of those that have tasks."""


def incidents_in(snapshot: Snapshot, first_day: date | None = None) -> list[Incident]:
    if (calendar := calendar_of(snapshot)) is None:
        return []
    start = first_day - _RUN_UP if first_day and first_day > date.min + _RUN_UP else None
    question = (__name__, start, days.day_of(days.now(), snapshot.settings.zone))
    found = snapshot.cache.get_or_compute(question, lambda: _incidents_since(snapshot, calendar, start))
    return [one for one in found if one.day >= (first_day or one.day)]


def _incidents_since(snapshot: Snapshot, calendar: Calendar, start: date | None) -> list[Incident]:
    period = Filters(start, calendar.last_day)
    unheard = snapshot.read(Unheard, "alerts/unheard", last_day=calendar.last_day)
    names = {f"{name}s": [row[name] for row in unheard] for name in _ORIGIN}
    silent: dict[object, list[date]] = {tuple(row[name] for name in _ORIGIN): row["days"] for row in unheard}
    costs = [
        CostSeries(**row, unheard=silent.get(tuple(row[name] for name in _ORIGIN), []))
        for row in snapshot.read(Costs, "alerts/costs", period, **names)
    ]
    tasks, misses = snapshot.read(TaskDay, "alerts/tasks", period), snapshot.read(MissDay, "alerts/misses", period)
    held, feeds = snapshot.read(HeldDay, "alerts/held_days", period), snapshot.read(Feed, "alerts/feeds")
    forecasts = snapshot.read(ForecastDay, "alerts/forecasts", period)
    return detect(Figures(calendar.finished(), costs, tasks, misses, held, feeds, forecasts), snapshot.settings)


def detect(figures: Figures, settings: Settings) -> list[Incident]:
    found = _of_costs(figures, settings)
    feeds = _of_feeds(figures.feeds, figures.calendar, settings)
    return incidents([*found.signals, *_of_tasks(figures.tasks, found.by_service, settings), *feeds])


def _of_costs(figures: Figures, settings: Settings) -> _OfCosts:
    signals: list[Signal] = []
    calendar, rule = figures.calendar, _rule(settings)
    for (team, service), parts in _by(figures.costs, lambda row: (row["team"], row["service"])).items():
        # Most services are too small to rise by the least amount.
        if sum(max(0, *part["own"]) - min(0, *part["own"]) for part in parts) >= rule.least_amount:
            signals += spend_jumps(team, service, cost_days(parts, calendar), rule)
    for own in _by(figures.misses, lambda row: (row["team"], row["service"])).values():
        signals += prewarm_waste(own, calendar, rule)
    for held in _by(figures.held, lambda row: row["workload"]).values():
        signals += idle_gpus(held, rule)
    forecasts = _by(figures.forecasts, lambda row: row["team"])
    for team, parts in _by(figures.costs, lambda row: row["team"]).items():
        if (budget := settings.team(team).monthly_budget) is not None:
            signals += over_budget(forecasts.get(team, []), parts, budget, calendar, settings, rule)
    of_service, judged = _by(figures.costs, lambda row: row["service"]), {row["service"] for row in figures.tasks}
    return _OfCosts(signals, {service: cost_days(of_service.get(service, []), calendar) for service in judged})


def _of_tasks(rows: Sequence[TaskDay], costs: dict[str, dict[date, CostDay]], settings: Settings) -> Iterator[Signal]:
    for service, own in _by(rows, lambda row: row["service"]).items():
        terms, rule = settings.service(service), _rule(settings)
        tasks = graded_days(own, terms)
        yield from unit_cost_jumps(service, terms, tasks, costs[service], rule)
        yield from missed_requirements(service, terms, tasks, costs[service], rule)


def _of_feeds(feeds: Sequence[Feed], calendar: Calendar, settings: Settings) -> Iterator[Signal]:
    return stale_sources(feeds, calendar.last_day, days.day_of(days.now(), settings.zone) - days.DAY)


def _rule(settings: Settings) -> Rule:
    return RULES[settings.alerts.sensitivity]._replace(least_amount=settings.alerts.min_amount)


def _by(rows: Iterable[Row], key: Callable[[Row], Key]) -> dict[Key, list[Row]]:
    groups: dict[Key, list[Row]] = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups
